"""Reading the text to be checked, and the sources that it is held against."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from os.path import realpath
from pathlib import Path

from gatework import (
    Claim,
    Collection,
    Context,
    Document,
    Extraction,
    Halt,
    Phrase,
    Refused,
    Source,
    plugin,
)
from gatework.text.charset import decode

from .claims import Written, link_words, split_claims, split_note
from .subjects import with_subject

_SUBJECT_REACH_CHARS = 300
_NOTHING = Phrase(
    "No source could be read, so nothing was checked. {cause}",
    "所有来源都无法读取，因此没有核查任何内容。{cause}",
)
_UNREAD = Phrase("{source}: {reason}", "{source}：{reason}")
_ANOTHER = Phrase("Name another source.", "请指定其他来源。")
_FAILED = Phrase("Reading failed.", "读取失败。")


@dataclass(frozen=True)
class Text:
    """Runs that release 0.1.0 began have no `written` and no `document`."""

    location: str
    claims: list[Claim]
    passed_over: list[str]
    gaps: tuple[Phrase, ...]
    written: list[Written] = field(default_factory=list)
    document: Document | None = None


@dataclass(frozen=True)
class Read:
    document: Document | None
    reason: Phrase | None


@dataclass(frozen=True)
class ReadStep:
    item: Source
    read: Read | None = None


@dataclass(frozen=True)
class Unread:
    source: str
    reason: Phrase


@dataclass(frozen=True)
class Sources:
    documents: list[Document]
    unread: list[Unread]


@plugin("verify.claims")
async def claims(ctx: Context, file: str) -> Text:
    """Read a text in any format, and split it into claims."""
    found = await ctx.read(file)
    if (document := found.document) is None:
        raise Halt(_UNREAD.fill(source=file, reason=found.reason or found.code), code=found.code)
    markdown = ""
    if document.method == "markdown" and "://" not in file:
        # Only the file itself still shows its links, and which quote belongs to which point.
        with suppress(Refused):  # Its text was read, and can be split without them.
            markdown = re.sub("\r\n?", "\n", decode(Path(file).read_bytes(), file))
    if note := split_note(markdown):
        split = replace(note, written=list(_placed(note.written, document.text)))
    else:
        split = split_claims(document, link_words(markdown))
    return Text(file, split.claims, split.passed_over, document.gaps, split.written, document)


def _placed(points: list[Written], text: str) -> Iterator[Written]:
    at = 0
    for point in points:
        start = text.find(point.words, at)
        at = at if start < 0 else start + len(point.words)
        yield Written(point.words) if start < 0 else Written(point.words, start, at)


@plugin("verify.give_subjects", anywhere=True)
def give_subjects(text: Text, documents: list[Document]) -> Text:
    """Put its subject in place of the pronoun that opens a sentence, within one paragraph."""
    claims, written = list(text.claims), list(text.written)
    whole = text.document.text if text.document else ""
    before = ""
    for n, (claim, own) in enumerate(zip(text.claims, text.written, strict=True)):
        follows = n and own.end and not whole[written[n - 1].end : own.start].strip(" ")
        found = with_subject(claim.claim, before) if follows and not claim.quote else None
        before = found.sentence if found else claim.claim
        if found and not any(_copies(claim.claim, found.subject, one.text) for one in documents):
            claims[n] = replace(claim, claim=found.sentence)
            written[n] = replace(own, subject=found.subject)
    return replace(text, claims=claims, written=written)


def _copies(sentence: str, subject: str, source: str) -> bool:
    """Say whether the source has this very sentence about this subject, which rules can confirm."""
    at = source.find(sentence)
    near = source[max(0, at - _SUBJECT_REACH_CHARS) : max(0, at)]
    return subject.removeprefix("The ").casefold() in near.casefold()


@plugin("verify.others")
async def others(ctx: Context, paths: list[str], file: str) -> Collection:
    """List the sources. A text that lies in a folder of them is no evidence for itself."""
    found = await ctx.collect(paths)

    def wanted(source: Source) -> bool:
        # Unlike `Path.resolve`, this does not raise at a loop of links.
        return file in paths or realpath(source.location) != realpath(file)

    skipped = [one for one in found.skipped if wanted(one.source)]
    return Collection([*filter(wanted, found.sources)], skipped)


@plugin("verify.gather", anywhere=True)
def gather(skipped: list[Extraction], reading: list[ReadStep]) -> Sources:
    """Part the sources that were read from those that were not."""
    documents = [one.read.document for one in reading if one.read and one.read.document]
    unread = [Unread(one.source.location, one.reason) for one in skipped if one.reason]
    for one in reading:
        if not (one.read and one.read.document):
            reason = (one.read and one.read.reason) or _FAILED
            unread.append(Unread(one.item.location, reason))
    if not documents:
        causes = (_UNREAD.fill(source=one.source, reason=one.reason) for one in unread)
        raise Halt(_NOTHING.fill(cause=next(causes, _ANOTHER)), code="no-source")
    return Sources(documents, unread)
