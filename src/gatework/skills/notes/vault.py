"""What the user's notes folder already holds, and whether a source still needs a note."""

import asyncio
import os
from dataclasses import dataclass
from pathlib import Path

from gatework import Context, Document, Phrase, plugin

from .saved_note import SavedNote, identify, text_id
from .source_match import Identity

_DUPLICATE = Phrase("Duplicate: it has the same text as {other}.", "重复：与 {other} 的正文相同。")
NOTED = Phrase(
    "Already noted in {path}. Use --again to redo it.", "已有笔记：{path}。要重做，请加 --again。"
)
_JUDGED = Phrase(
    "Already noted in {path}, to judge by that note's quotes. Use --again to redo it.",
    "从引文判断，已有笔记：{path}。要重做，请加 --again。",
)


@dataclass(frozen=True)
class Admission:
    """Whether to make the note `id`. `earlier` are the notes that the vault has of this source.

    `release` is the one that read the source, unless that was 0.1.0.
    """

    id: str
    wanted: bool
    earlier: tuple[SavedNote, ...] = ()
    code: str = ""
    reason: Phrase | None = None
    release: str = ""


@plugin("notes.survey")
def survey(folder: Path) -> dict[str, list[SavedNote]]:
    """Find the vault's notes by id, wherever the user has moved or renamed them."""
    notes: dict[str, list[SavedNote]] = {}
    for parent, folders, files in os.walk(folder):
        # Obsidian keeps deleted notes in `.trash`.
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(".md") and (found := identify(Path(parent, name))):
                notes.setdefault(found[0], []).append(found[1])
    return notes


@plugin("notes.admit")
async def admit(ctx: Context, document: Document, vault: dict[str, list[SavedNote]]) -> Admission:
    """Turn away duplicates and sources already noted, before anything is spent on them."""
    release, location = _release(), document.location
    identity = Identity(ctx, document, release)
    # What was not read may differ, so the text of a source with gaps does not tell it by itself.
    is_partial = bool(document.gaps and document.sha256)
    id = text_id(document.text + document.sha256) if is_partial else identity.text_id
    if (first := ctx.reserve(id, location)) != location:
        return Admission(id, False, code="duplicate", reason=_DUPLICATE.fill(other=first))
    notes = await asyncio.to_thread(_completed, vault)
    match = await asyncio.to_thread(
        identity.find, _possible(notes, document) if is_partial else notes
    )
    # Two texts must not share one note.
    if match is None or (ctx.reserve(f"note {match.id}", location) != location and match.id != id):
        return Admission(id, True, release=release)
    earlier = tuple(vault[match.id])
    if any(note.release != release for note in earlier):
        identity.remember(match.id)
    if standing := standing_note(ctx, earlier):
        reason = (_JUDGED if match.judged else NOTED).fill(path=standing.path)
        return Admission(match.id, False, code="noted", reason=reason)
    return Admission(match.id, True, earlier, release=release)


def standing_note(ctx: Context, notes: tuple[SavedNote, ...]) -> SavedNote | None:
    """Return the note that makes another needless. An extract gives way once there is a model."""
    if ctx.again:
        return None
    return next((note for note in notes if ctx.offline or not note.extract), None)


def _possible(vault: dict[str, list[SavedNote]], document: Document) -> dict[str, list[SavedNote]]:
    """Return the notes of these very bytes, or else those not known to be of another source."""
    exact = {id: ns for id, ns in vault.items() if any(n.sha256 == document.sha256 for n in ns)}
    return exact or {
        id: notes
        for id, notes in vault.items()
        if any(not note.sha256 or note.source == document.location for note in notes)
    }


def _completed(vault: dict[str, list[SavedNote]]) -> dict[str, list[SavedNote]]:
    """A run that 0.1.0 began has recorded no more of each note than its path and kind."""
    if all(notes[0].source is not None for notes in vault.values() if notes):
        return vault
    return {
        id: [found[1] for note in notes if (found := identify(Path(note.path)))]
        for id, notes in vault.items()
    }


def _release() -> str:
    from importlib.metadata import version

    return version("gatework")
