"""The writer's steps: the master draft, a version for one platform, and its proposal."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gatework import (
    LANGUAGE_NAMES,
    Context,
    Document,
    Draft,
    Edit,
    FailedRedo,
    GateworkError,
    Phrase,
    SentBack,
    plugin,
)
from gatework.text import estimate_tokens, key_sentences, parts

from .. import publishing
from .asides import forbids
from .own_words import OwnWords
from .pieces import Piece, assemble, links_in
from .redo import keep, last_sent_back
from .review import remarks_on, review_of
from .reviewer_edits import as_edited
from .source_conflicts import with_warnings
from .topic_choice import Material, text_of
from .topics import subject_of
from .without_model import added_to, compose, removes
from .writer_checks import FaultsOf, Written, write

_NO_LINKS = Phrase(
    "Links are not wanted on {platform}. Yours was kept, as you typed it.",
    "{platform}不宜放链接。你写的链接已按原样保留。",
)
_ONLINE = Phrase(
    "Already online from an earlier try: {urls}. Opening parts that are unchanged are not sent "
    "again. Nothing is deleted, whatever you decide.",
    "先前的尝试已发布：{urls}。开头未改动的部分不会重发。无论如何决定，都不会删除已发布的内容。",
)
_SHORTENED = Phrase(
    "The sources or notes are long, so the writer read only their key passages.",
    "来源或笔记较长，写作时只读了其中的关键段落。",
)


@dataclass(frozen=True)
class Post:
    """A text ready to show. `lengths` has one count for each part, as its platform counts.

    With a `failed_redo`, it is the earlier version.
    """

    written: Written
    title: str
    parts: list[str]
    lengths: list[int]
    failed_redo: FailedRedo | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, [self.title, "\n\n---\n\n".join(self.parts)]))


@plugin("content.write_draft", anywhere=True)
async def write_draft(ctx: Context, material: Material, angle: str) -> Post:
    """Write and verify the master draft."""
    own = OwnWords.of(ctx, material.own, angle)
    if ctx.offline:
        written = compose(material, own, f"{material.topic} {angle}", lambda _: [], titled=True)
    else:
        written = await _ask(ctx, material, own, {"task": "draft"}, None, Written([]))
    title, body = assemble(written.pieces, titled=True, thread=False)
    return Post(written, title, body, [len(part) for part in body])


@plugin("content.write_version")
async def write_version(
    ctx: Context,
    material: Material,
    draft: Post,
    platform: str,
    at: str,
    angle: str,
    feedback: list[str],
    edit: Edit | None = None,
) -> Post:
    """Write and verify the version for one platform, knowing nothing of the others."""
    chosen = publishing.at_time(ctx, publishing.platforms(ctx)[platform], at or None)
    if not chosen.links:
        material = replace(material, links=[])
    earlier = last_sent_back(ctx, platform) if edit or feedback else None
    failed = None
    try:
        if edit:
            faults_of = partial(_faults, chosen)
            written = await as_edited(ctx, material, edit, faults_of, thread=chosen.thread)
        else:
            written = await _fitted(ctx, material, draft, chosen, angle, feedback, earlier)
    except GateworkError as error:
        if not earlier:
            raise
        written, failed = earlier, FailedRedo.of(error, edit or feedback[-1])
    version = _version(chosen, written.pieces)
    lengths = [publishing.length(chosen, part) for part in version.parts]
    return Post(written, version.title, list(version.parts), lengths, failed)


@plugin("content.propose_post")
async def propose(
    ctx: Context,
    material: Material,
    post: Post,
    platform: str,
    at: str,
    outbox: str,
    feedback: list[str],
) -> list[str]:
    """Show one version's final text, and wait for the user's decision.

    Returns the addresses of parts that a halted thread left online, and that no landed post owns.
    """
    try:
        if not (done := await ctx.decided(platform)):
            own = OwnWords.of(ctx, material.own, "", feedback, post.written.pieces)
            done = await ctx.propose(_draft(ctx, material, own, post, platform, at, outbox))
    except SentBack:
        keep(ctx, platform, post.written)
        raise
    if done.state == "applied" and not done.receipt:
        # A person said that it landed, so which parts are its own is not known.
        return []
    owned = (done.receipt or {}).get("ids", ())
    return [url for id, url in publishing.sent_parts(ctx, platform).items() if id not in owned]


def _draft(
    ctx: Context, material: Material, own: OwnWords, post: Post, platform: str, at: str, outbox: str
) -> Draft:
    written, language = post.written, material.language
    online = publishing.sent_parts(ctx, platform)
    remarks = [_ONLINE.fill(urls=", ".join(online.values()))] * bool(online)
    remarks += remarks_on(written)
    chosen = publishing.platforms(ctx)[platform]
    if not chosen.links and _has_typed_link(written.pieces):
        remarks.append(_NO_LINKS.fill(platform=chosen.title))
    draft = publishing.draft(
        ctx,
        _allowing(chosen, written.pieces),
        publishing.Version(post.title, post.parts),
        topic=material.topic,
        at=at or None,
        outbox=outbox,
        remarks=[*(r.say(language) for r in [*remarks, *material.unread]), *written.remarks],
    )
    review = review_of(written, material, own, post.text, titled=bool(post.title))
    review = replace(review, failed_redo=post.failed_redo)
    return replace(draft, name=platform, subject=subject_of(ctx.job_id, platform), review=review)


async def _fitted(
    ctx: Context,
    material: Material,
    draft: Post,
    platform: publishing.Platform,
    angle: str,
    feedback: list[str],
    earlier: Written | None,
) -> Written:
    earlier = earlier or Written([])
    own = OwnWords.of(ctx, material.own, angle, feedback, earlier.pieces)
    if not ctx.offline:
        request = {
            "task": "version",
            "draft": draft.text,
            "platform": _brief(platform),
            "feedback": feedback,
            "previous": [piece.for_writer() for piece in earlier.pieces],
        }
        return await _ask(ctx, material, own, request, platform, earlier)
    faults_of = partial(_faults, platform)
    if any(piece.typed for piece in earlier.pieces):
        written = added_to(earlier, material, own, faults_of)
    else:
        about = " ".join(one for one in feedback if not removes(one))
        about = about or f"{material.topic} {angle}"
        written = compose(material, own, about, faults_of, titled=bool(platform.title_limit))
    return replace(written, pieces=await with_warnings(ctx, material, written.pieces))


async def _ask(
    ctx: Context,
    material: Material,
    own: OwnWords,
    request: dict[str, Any],
    platform: publishing.Platform | None,
    earlier: Written,
) -> Written:
    language = (platform and platform.language) or material.language
    if not platform or platform.links:
        material = replace(material, links=list(dict.fromkeys([*material.links, *own.links])))
    request = request | {
        "language": LANGUAGE_NAMES[language],
        "topic": material.topic,
        "angle": "\n".join(one.text for one in own.said_in("angle")),
        "voice": material.voice,
        "links": material.links,
        "own_words": [one.text for one in own.statements if one.channel != "notes"],
        "leave_out": [one for one in own.asides if forbids(one)],
    }
    # A third is kept free for the answer that a rewrite sends back, and its faults.
    budget = max(300, (ctx.input_budget("writer") - estimate_tokens(str(request))) * 2 // 3)
    texts = {"sources": material.documents, "notes": own.notes}
    whole = sum(estimate_tokens(text_of(documents)) for documents in texts.values()) <= budget
    total = sum(map(len, texts.values()))
    for name, documents in texts.items():
        if whole or not documents:
            request[name] = text_of(documents)
        else:
            share = budget * len(documents) // total
            request[name] = _key_passages(documents, material.topic, share)
    faults_of: FaultsOf = partial(_faults, platform) if platform else lambda _: []
    written = await write(ctx, material, own, request, faults_of, earlier)
    remarks = [*written.remarks, *[_SHORTENED.say(material.language)] * (not whole)]
    return replace(written, remarks=remarks)


def _key_passages(documents: list[Document], topic: str, budget: int) -> str:
    share, passages = budget // len(documents), []
    for document in documents:
        text = document.text
        if estimate_tokens(text) > share:
            spans = key_sentences(document, max(3, share // 60), about=topic)
            text = "\n[…]\n".join(text[start:end] for start, end in spans) or text
        passages.append(f"{document.title}\n\n{text[: parts(text, share)[0][1]]}")
    return "\n\n".join(passages)


# English only: it goes to a model.
def _brief(platform: publishing.Platform) -> str:
    shape = "Each post of a thread holds" if platform.thread else "One post, which holds"
    title = f"A title of at most {platform.title_limit}" if platform.title_limit else "No title"
    return f"{platform.title}. {shape} at most {platform.limit}. {title}.\n\n{platform.guidance}"


def _version(platform: publishing.Platform, pieces: list[Piece]) -> publishing.Version:
    title, body = assemble(pieces, titled=bool(platform.title_limit), thread=platform.thread)
    return publishing.Version(title, body)


def _faults(platform: publishing.Platform, pieces: list[Piece]) -> list[Phrase]:
    return publishing.faults(_allowing(platform, pieces), _version(platform, pieces))


def _allowing(platform: publishing.Platform, pieces: list[Piece]) -> publishing.Platform:
    """A ban on links is an editorial choice, and so binds the writer but not the user's edit."""
    return platform.model_copy(update={"links": True}) if _has_typed_link(pieces) else platform


def _has_typed_link(pieces: list[Piece]) -> bool:
    return any(piece.typed and links_in(piece.text) for piece in pieces)
