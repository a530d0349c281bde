"""The writer's steps: the master draft, a version for one platform, and its proposal."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from gatework import (
    LANGUAGE_NAMES,
    Context,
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
from .pieces import Piece, assemble
from .redo import keep, last_sent_back
from .reviewer_edits import as_edited, review_of
from .topic_choice import Material
from .topics import CLOSED, OFFERED, subject_of
from .without_model import extract
from .writer_checks import Written, write

_OPINION = Phrase("Opinion, not verified: {text}", "观点，未作核查：{text}")
_FACTS = Phrase("Facts supported by the sources: {count}", "有来源支持的事实：{count} 条")
_ONLINE = Phrase(
    "Already online from an earlier try: {urls}. Opening parts that are unchanged are not sent "
    "again. Nothing is deleted, whatever you decide.",
    "先前的尝试已发布：{urls}。开头未改动的部分不会重发。无论如何决定，都不会删除已发布的内容。",
)
_SHORTENED = Phrase(
    "The sources are long, so the writer read only their key passages.",
    "来源较长，写作时只读了其中的关键段落。",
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
    if ctx.offline:
        written = extract(material, f"{material.topic} {angle}", lambda _: [], titled=True)
    else:
        written = await _ask(ctx, material, {"task": "draft", "angle": angle}, None)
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
    earlier = None
    if feedback:
        key = f"{subject_of(ctx.run_id, platform)}/{len(feedback) - 1}"
        ctx.ledger.add(CLOSED, key, "sent back")
        earlier = ctx.ledger.get(OFFERED, key)
    failed = None
    try:
        if edit:
            written = await as_edited(ctx, material, edit, lambda pieces: _faults(chosen, pieces))
        elif ctx.offline:
            written = extract(
                material,
                " ".join(feedback) or f"{material.topic} {angle}",
                lambda pieces: _faults(chosen, pieces),
                titled=bool(chosen.title_limit),
            )
        else:
            request = {
                "task": "version",
                "angle": angle,
                "draft": draft.text,
                "platform": _brief(chosen),
                "feedback": feedback,
                "previous": earlier.value if earlier else None,
            }
            written = await _ask(ctx, material, request, chosen)
    except GateworkError as error:
        if not ((edit or feedback) and (standing := last_sent_back(ctx, platform))):
            raise
        written, failed = standing, FailedRedo.of(error, edit or feedback[-1])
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
    key = f"{subject_of(ctx.run_id, platform)}/{len(feedback)}"
    try:
        if not (done := await ctx.decided(platform)):
            draft = _draft(ctx, material, post, platform, at, outbox)
            ctx.ledger.add(OFFERED, key, [asdict(piece) for piece in post.written.pieces])
            done = await ctx.propose(draft)
    except SentBack:
        keep(ctx, platform, post.written)
        raise
    ctx.ledger.add(CLOSED, key, "decided")
    if done.state == "applied" and not done.receipt:
        # A person said that it landed, so which parts are its own is not known.
        return []
    owned = (done.receipt or {}).get("ids", ())
    return [url for id, url in publishing.sent_parts(ctx, platform).items() if id not in owned]


def _draft(
    ctx: Context, material: Material, post: Post, platform: str, at: str, outbox: str
) -> Draft:
    written, language = post.written, material.language
    online = publishing.sent_parts(ctx, platform)
    remarks = [_ONLINE.fill(urls=", ".join(online.values()))] * bool(online)
    remarks += [_FACTS.fill(count=len(written.verdicts))] * bool(written.verdicts)
    remarks += [_OPINION.fill(text=p.text) for p in written.pieces if p.kind == "opinion"]
    draft = publishing.draft(
        ctx,
        publishing.platforms(ctx)[platform],
        publishing.Version(post.title, post.parts),
        topic=material.topic,
        at=at or None,
        outbox=outbox,
        remarks=[*(r.say(language) for r in [*remarks, *material.unread]), *written.remarks],
    )
    review = review_of(written, material, post.text, titled=bool(post.title))
    review = replace(review, failed_redo=post.failed_redo)
    return replace(draft, name=platform, subject=subject_of(ctx.run_id, platform), review=review)


async def _ask(
    ctx: Context, material: Material, request: dict[str, Any], platform: publishing.Platform | None
) -> Written:
    language = (platform and platform.language) or material.language
    request = request | {
        "language": LANGUAGE_NAMES[language],
        "topic": material.topic,
        "voice": material.voice,
        "links": material.links,
    }
    # A third is kept free for the answer that a rewrite sends back, and its faults.
    budget = max(300, (ctx.input_budget("writer") - estimate_tokens(str(request))) * 2 // 3)
    whole = estimate_tokens(material.text) <= budget
    request["sources"] = material.text if whole else _key_passages(material, budget)
    written = await write(
        ctx, material, request, lambda pieces: _faults(platform, pieces) if platform else []
    )
    remarks = [*written.remarks, *[_SHORTENED.say(material.language)] * (not whole)]
    return replace(written, remarks=remarks)


def _key_passages(material: Material, budget: int) -> str:
    share, passages = budget // len(material.documents), []
    for document in material.documents:
        text = document.text
        if estimate_tokens(text) > share:
            spans = key_sentences(document, max(3, share // 60), about=material.topic)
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
    return publishing.faults(platform, _version(platform, pieces))
