"""What code alone can establish: both versions, the files they point to, and every difference."""

import asyncio
from dataclasses import dataclass, field, replace
from pathlib import Path

from gatework import Context, Document, Language, Phrase, Refused, plugin

from .alignment import align
from .findings import Change, Comparison, Shared, Unread
from .linked_files import Reference, references, version_of

_MAX_REFERENCES = 20
_FAILED = Phrase("Reading failed.", "读取失败。")
_TOO_MANY = Phrase(
    "Only {count} referenced files are followed. Compare this one separately.",
    "最多跟进 {count} 个被引用的文件。请单独对比这个文件。",
)
_ALONE = Phrase(
    "{name} was read, but its counterpart was not, so what changed in it is not known.",
    "已读取 {name}，但未能读取另一版本的对应文件，因此无法得知其中的变化。",
)
_ONE_COPY = Phrase(
    "Both versions refer to this one file, so whether it changed is not known. "
    "Put each version in a folder with its own copy.",
    "两个版本引用的是同一个文件，无法得知它是否有变化。请把每个版本连同其副本放入单独的文件夹。",
)
_STRAY = Phrase(
    "{name} names version {theirs}, but {document} is version {ours}. "
    "It may belong to another version.",
    "{name} 标注的版本是 {theirs}，而 {document} 的版本是 {ours}，它可能属于另一个版本。",
)
_CAUSE = Phrase("{file}: {reason}", "{file}：{reason}")
_NEITHER = Phrase("Neither version could be read. {old} {new}", "两个版本都无法读取。{old} {new}")


@dataclass(frozen=True)
class Version:
    """A file's document, or the reason why there is none."""

    location: str
    document: Document | None = None
    reason: Phrase = _FAILED


@dataclass(frozen=True)
class Pair:
    """One file in both versions, aligned. `source` is "" for the versions themselves."""

    source: str
    old: Document
    new: Document
    changes: list[Change]
    shared: list[Shared]
    renumbered: list[Change] = field(default_factory=list)


@dataclass(frozen=True)
class RuleDiff:
    """The report as it stands without an agent, and the pairs that it rests on."""

    comparison: Comparison
    pairs: list[Pair]


@plugin("compare.read")
async def read(ctx: Context, location: str) -> Version:
    """Read one file or link. One that cannot be read is a finding, not a failure."""
    found = await ctx.read(location)
    return Version(location, found.document, found.reason or _FAILED)


@plugin("compare.align")
async def lay_floor(ctx: Context, old: Version, new: Version, question: str) -> RuleDiff:
    """Align the versions and the files that they point to, and list whatever was not read."""
    if not (either := new.document or old.document):
        first, second = (_CAUSE.fill(file=one.location, reason=one.reason) for one in (old, new))
        raise Refused(_NEITHER.fill(old=first, new=second))
    language = ctx.language_for(either)
    unread = _unread([old, new], language)
    pairs, warnings = [], []
    if old.document and new.document:
        found = await asyncio.to_thread(align, old.document, new.document, language)
        pairs.append(
            Pair("", old.document, new.document, found.changes, found.shared, found.renumbered)
        )
        warnings += found.warnings
        for before, after in await _referenced(ctx, old.document, new.document):
            sides = [one for one in (before, after) if one]
            unread += _unread(sides, language)
            warnings += _strays(before, old.document) + _strays(after, new.document)
            if not all(one.document for one in sides):
                warnings += [_ALONE.fill(name=_name(one.location)) for one in sides if one.document]
            elif not (before and after and before.location == after.location):
                was, now = (one.document if one else None for one in (before, after))
                pairs.append(await pair_up(was, now, language))
            elif old.location != new.location:
                unread.append(Unread(before.location, _ONE_COPY.say(language)))
    else:
        warnings.append(_ALONE.fill(name=_name(either.location)))
    comparison = Comparison(
        old.document,
        new.document,
        old.location,
        new.location,
        question=question.strip(),
        changes=[change for pair in pairs for change in pair.changes],
        shared=[shared for pair in pairs for shared in pair.shared],
        unread=list(dict.fromkeys(unread)),
        warnings=warnings,
        language=language,
        renumbered=[one for pair in pairs for one in pair.renumbered],
    )
    return RuleDiff(comparison, pairs)


async def pair_up(old: Document | None, new: Document | None, language: Language) -> Pair:
    """Align two copies of a referenced file. If one version has none, all of it is a change."""
    old, new = old or Document("", ""), new or Document("", "")
    source = Path(new.location or old.location).name
    found = await asyncio.to_thread(align, old, new, language)
    changes = [replace(change, source=source) for change in found.changes]
    shared = [replace(one, place=f"{source}, {one.place}") for one in found.shared]
    renumbered = [replace(one, source=source) for one in found.renumbered]
    return Pair(source, old, new, changes, shared, renumbered)


async def _referenced(
    ctx: Context, old: Document, new: Document
) -> list[tuple[Version | None, Version | None]]:
    """Read what the versions point to, side by side. None stands for "not pointed to"."""
    own = (old.location, new.location)
    before, after = (
        {one.key: one for one in references(document) if one.source not in own}
        for document in (old, new)
    )
    keys = list(before | after)

    async def follow(reference: Reference | None) -> Version | None:
        if reference is None:
            return None
        if reference.fault:
            return Version(reference.source, reason=reference.fault)
        if keys.index(reference.key) >= _MAX_REFERENCES:
            return Version(reference.source, reason=_TOO_MANY.fill(count=_MAX_REFERENCES))
        return await read(ctx, reference.source)

    return [(await follow(before.get(key)), await follow(after.get(key))) for key in keys]


def _unread(versions: list[Version], language: Language) -> list[Unread]:
    return [
        Unread(one.location, reason.say(language))
        for one in versions
        for reason in (one.document.gaps if one.document else [one.reason])
    ]


def _strays(appendix: Version | None, document: Document) -> list[Phrase]:
    if not (appendix and appendix.document):
        return []
    theirs, ours = version_of(appendix.document), version_of(document)
    if not (theirs and ours) or theirs == ours:
        return []
    names = {"name": _name(appendix.location), "document": _name(document.location)}
    return [_STRAY.fill(theirs=theirs, ours=ours, **names)]


def _name(location: str) -> str:
    """The two versions' files often differ only by their folder."""
    return location if "://" in location else "/".join(Path(location).parts[-2:])
