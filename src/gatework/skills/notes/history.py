"""What became of a source's note, if that makes another needless."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from gatework import Context, Document, Highlight, Phrase, Proposal
from gatework.text import words

from .note_markdown import HIGHLIGHT
from .quotes import folded
from .saved_note import SavedNote, fields_of

# The name of a draft that only adds highlights to a note.
ADDITION = "highlights"
_FEW_LINES_CHARS = 400
# With less text in common, a file is another that has taken the name.
_STILL_THERE = 0.7
_OPEN = ("pending", "approved", "applying", "failed", "unknown")
_REASONS = {
    "noted": Phrase(
        "Already noted in {about}. Use --again to redo it.",
        "已有笔记：{about}。要重做，请加 --again。",
    ),
    "waiting": Phrase(
        "Its note is already waiting for you: `gatework review {about}`.",
        "它的笔记已在等你确认：`gatework review {about}`。",
    ),
    "rejected": Phrase(
        "You rejected its note. `gatework restore {about}` saves it after all; --again redoes it.",
        "你驳回过它的笔记。`gatework restore {about}` 可按原样保存；要重做，请加 --again。",
    ),
    "undone": Phrase(
        "You undid its note. `gatework restore {about}` brings it back; --again redoes it.",
        "你撤销过它的笔记。`gatework restore {about}` 可按原样恢复；要重做，请加 --again。",
    ),
    "deleted": Phrase(
        "Its note was deleted from the vault. `gatework restore {about}` brings it back; "
        "--again redoes it.",
        "它的笔记已从笔记库中删除。`gatework restore {about}` 可按原样恢复；要重做，请加 --again。",
    ),
    "own": Phrase(
        "Gatework wrote this file, and takes no notes of its own notes.",
        "这个文件是 Gatework 写的，它不会为自己的笔记再做笔记。",
    ),
}


@dataclass(frozen=True)
class Known:
    """A source that needs no note. `about` is its note's path, or its proposal's id."""

    source: str
    code: str
    about: str = ""

    @property
    def reason(self) -> Phrase:
        return _REASONS[self.code].fill(about=self.about)


def known(
    ctx: Context, source: str, id: str, notes: Sequence[SavedNote], root: Path | None
) -> Known | None:
    """`notes` are those that the vault has of this source now. No `root`, no proposals."""
    if ctx.again:
        return None
    if standing := standing_note(ctx, notes):
        return Known(source, "noted", standing.path)
    offered = versions(ctx, id, root) if root else []
    # One that stays stale found a note in its place, and was not offered again.
    others = [one for one in offered if one.run != ctx.run_id and one.state != "stale"]
    if not others:
        return None
    last = others[-1]
    if last.state in _OPEN:
        return None if gives_way(ctx, last) else Known(source, "waiting", last.id)
    if last.state == "applied":
        return None if notes else Known(source, "deleted", last.id)
    # One that was sent back with a reason was not turned down.
    return None if last.state == "rejected" and last.reason else Known(source, last.state, last.id)


def standing_note(ctx: Context, notes: Sequence[SavedNote]) -> SavedNote | None:
    """Return the note that makes another needless. An extract gives way once there is a model."""
    if ctx.again:
        return None
    return next((note for note in notes if ctx.offline or not note.extract), None)


def versions(ctx: Context, id: str, root: Path) -> list[Proposal]:
    """Return the whole notes that were offered for this vault, and not withdrawn."""
    return [one for one in offered_here(ctx, id, root) if one.draft.name != ADDITION]


def offered_here(ctx: Context, id: str, root: Path) -> list[Proposal]:
    offered = (one for one in ctx.offered(id) if one.state != "superseded")
    return [one for one in offered if Path(one.draft.change["folder"]).is_relative_to(root)]


def gives_way(ctx: Context, waiting: Proposal) -> bool:
    is_extract = fields_of(waiting.draft.change["text"]).get("kind") == "extract"
    return waiting.state == "pending" and (ctx.again or (is_extract and not ctx.offline))


def with_earlier_highlights(ctx: Context, document: Document, id: str, root: Path) -> Document:
    """Those that came with an export must outlive a redo for which it was not given again."""
    standing = (one for one in offered_here(ctx, id, root) if one.state in ("applied", "pending"))
    known = {folded(one.text or one.note): one for one in document.highlights}
    for earlier in (source for one in standing for source in ctx.sources_of(one)):
        for one in earlier.highlights:
            is_placed = one.start is not None and document.text.startswith(one.text, one.start)
            known.setdefault(
                folded(one.text or one.note), one if is_placed else Highlight(one.text, one.note)
            )
    more = [one for one in known.values() if one not in document.highlights]
    every = sorted(
        [*document.highlights, *more], key=lambda one: (one.start is None, one.start or 0)
    )
    return replace(document, highlights=tuple(every))


def grown_from(ctx: Context, document: Document, vault: Mapping[str, Sequence[SavedNote]]) -> str:
    """Return the id of this clipping's note, if the user has only added a few lines to it since."""
    for id, notes in vault.items():
        if any(note.source == document.location for note in notes):
            for earlier in (
                source for one in ctx.landed(id)[-1:] for source in ctx.sources_of(one)
            ):
                new, old = iter(words(document.text)), words(earlier.text)
                if (
                    all(word in new for word in old)
                    and _own_size(document) - _own_size(earlier) <= _FEW_LINES_CHARS
                ):
                    return id
    return ""


def remember_place(ctx: Context, document: Document, id: str) -> None:
    ctx.ledger.add(_book_of(document), id, True)


def offered_earlier(ctx: Context, document: Document, root: Path) -> str:
    """Return the id of a note of this very source, if it has this text or waits with a part of it.

    A download that stalled, or a draft that is saved again, must not leave a note for each state.
    """
    for entry in ctx.ledger.entries(_book_of(document)):
        for last in versions(ctx, entry.key, root)[-1:]:
            if [one.text for one in ctx.sources_of(last)] == [document.text]:
                return entry.key
            if last.state == "pending" and is_outgrown(ctx, last, document):
                return entry.key
    return ""


def is_outgrown(ctx: Context, note: Proposal, document: Document) -> bool:
    """Whether `document` is a later state of the source that this note was made from."""
    for earlier in ctx.sources_of(note):
        if _book_of(earlier) == _book_of(document) and earlier.text != document.text:
            old, new = (set(pairwise(words(one.text))) for one in (earlier, document))
            return len(old & new) >= _STILL_THERE * min(len(old), len(new))
    return False


def captured_at(document: Document) -> str:
    """A captured page gets another file with each highlight, so its address tells it."""
    return document.link if document.method.startswith("capture:") else ""


def _book_of(document: Document) -> str:
    return f"offered {captured_at(document) or document.location}"


def _own_size(document: Document) -> int:
    return len(document.text) - sum(len(one.text) for one in document.highlights)


def lacking(highlights: Sequence[Highlight], notes: Sequence[str]) -> list[Highlight]:
    """Return the highlights that none of these texts has, with only the comments that they lack."""
    lines = [line for text in notes for line in text.splitlines()] if highlights else []
    marked = {folded(line) for line in lines if line.startswith(HIGHLIGHT)}
    written, new = folded(" ".join(lines)), []
    for one in highlights:
        if one.text and folded(one.text) not in marked:
            new.append(one)
        elif said := [line for line in one.note.splitlines() if folded(line) not in written]:
            new.append(replace(one, note="\n".join(said)))
    return new
