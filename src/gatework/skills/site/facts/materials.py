"""What the user gave besides the resume: texts are evidence, and pictures are assets."""

import asyncio
import re
from dataclasses import dataclass, replace
from os.path import realpath
from pathlib import Path

from gatework import Context, Document, Language, Phrase, Selection, Source
from gatework.text import sentences, words

from ..pictures import SUFFIXES, published
from ..profile import Asset, Evidence, Profile
from .doubts import Doubt
from .job_requirements import terms

MAX_PICTURE_MEGABYTES = 10
_FIGURE = r"(?<![A-Za-z\d.])(?!(?:19|20)\d\d(?!\d))\d+(?:,\d{3})*(?:\.\d+)?"
_BAD_PICTURE = Phrase(
    "It is not a PNG, JPEG, GIF or WebP of at most {limit} MB. Save it as one.",
    "不是 {limit} MB 以内的 PNG、JPEG、GIF 或 WebP 图片。请另存后再试。",
)
_UNUSED = Phrase(
    "{source} (bears out no fact of the resume)", "{source}（没有与简历事实对应的内容）"
)
_DIFFERS = Phrase(
    "The resume says “{fact}”, but {source} says “{quote}”. Which is right? "
    "To change the site's wording, amend {id}.",
    "简历写的是“{fact}”，而 {source} 写的是“{quote}”。哪个正确？如需改动，请修改 {id}。",
)


@dataclass(frozen=True)
class Unread:
    source: str
    reason: str


@dataclass(frozen=True)
class Gathered:
    profile: Profile
    doubts: list[Doubt]
    left_out: list[str]
    unread: list[Unread]


async def gather(
    ctx: Context, profile: Profile, materials: list[str], own: list[str], language: Language
) -> Gathered:
    """`own` are the resume and the job, which are no evidence even if they lie among materials."""
    listed = await ctx.collect(materials, selection=Selection(read_as="article"))
    doubts: list[Doubt] = []
    left_out: list[str] = []
    unread: list[Unread] = []
    skipped = {one.source.location: one for one in listed.skipped}
    # Unlike `Path.resolve`, this does not raise at a loop of links.
    taken = set(map(realpath, own))
    for source in [*listed.sources, *(one.source for one in listed.skipped)]:
        path = Path(source.location)
        if realpath(path) in taken:
            continue
        if path.suffix.lower() in SUFFIXES and path.is_file():
            if asset := await asyncio.to_thread(_asset, path, profile):
                profile = replace(profile, assets=(*profile.assets, asset))
            else:
                reason = _BAD_PICTURE.say(language, limit=MAX_PICTURE_MEGABYTES)
                unread.append(Unread(source.location, reason))
            continue
        found = skipped.get(source.location) or await ctx.read(source)
        if found.document:
            before = profile
            profile, raised = weigh(profile, found.document, language)
            doubts += raised
            if profile == before:
                left_out.append(_UNUSED.say(language, source=_name(source)))
        else:
            reason = found.reason.say(language) if found.reason else found.code
            unread.append(Unread(source.location, reason))
    return Gathered(profile, doubts, left_out, unread)


def weigh(profile: Profile, material: Document, language: Language) -> tuple[Profile, list[Doubt]]:
    """A sentence that repeats a point is evidence for it, or a doubt if its figures differ."""
    source = _name(Source(material.location))
    said = {span: terms(material.text[slice(*span)]) for span in sentences(material.text)}
    facts, evidence, doubts = [], list(profile.evidence), []
    for fact in profile.facts:
        wanted = terms(fact.text) if fact.kind in ("point", "summary") else set()
        span = max(said, key=lambda span: len(said[span] & wanted), default=None)
        if span is None or len(said[span] & wanted) < max(3, len(wanted) * 0.5):
            facts.append(fact)
            continue
        quote, id = material.text[slice(*span)], f"E{len(evidence) + 1}"
        evidence.append(Evidence(id, quote, material.place(span[0], language), source, "material"))
        ours, theirs = _figures(fact.text), _figures(quote)
        if ours - theirs and theirs - ours:
            question = _DIFFERS.say(
                language, fact=fact.text, source=source, quote=quote, id=fact.id
            )
            doubts.append(Doubt("", question, fact.entry, fact.id))
            facts.append(fact)
        else:
            facts.append(replace(fact, evidence=(*fact.evidence, id)))
    return replace(profile, facts=tuple(facts), evidence=tuple(evidence)), doubts


def _figures(text: str) -> set[float]:
    return {float(figure.replace(",", "")) for figure in re.findall(_FIGURE, text)}


def _name(source: Source) -> str:
    return source.location if "://" in source.location else Path(source.location).name


def _asset(path: Path, profile: Profile) -> Asset | None:
    if path.stat().st_size > MAX_PICTURE_MEGABYTES * 2**20:
        return None
    try:
        picture = published(path)
    except OSError:
        return None
    # A file's name may hold anything, so only its plain letters reach the site.
    stem = "-".join(re.findall("[a-z]+", path.stem.lower()))[:40] or "picture"
    name = f"assets/{len(profile.assets) + 1}-{stem}{path.suffix.lower()}"
    return Asset(str(path), name, picture.width, picture.height, _entry_named(path, profile))


def _entry_named(path: Path, profile: Profile) -> str:
    """Return the entry whose title or organisation is in the picture's name or its folder's."""
    named = set(words(f"{path.parent.name} {path.stem}".replace("_", " ")))
    for fact in profile.facts:
        own = set(words(fact.text))
        if fact.kind in ("title", "organisation") and own and len(own & named) * 2 > len(own):
            return fact.entry
    return ""
