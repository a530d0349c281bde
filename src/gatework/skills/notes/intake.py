"""The start and the end of a run: which sources are new, and what all of their notes share."""

import asyncio
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from gatework import Context, Extraction, GateworkError, Language, Phrase, Selection, Source, plugin
from gatework.text.phrases import spoken_language
from gatework.text.vault_links import root_of

from .admission import book_of_ids
from .history import Known, known
from .outline import Depth
from .saved_note import is_ours
from .shelves import choose_shelves
from .style import Style, load_style
from .vault import Vault, surveyed

_MOST_TAGS = 300
_NO_LIBRARY = Phrase(
    "The library's index could not be updated, so related notes may be missed: {error}",
    "无法更新资料库的索引，因此可能漏掉相关笔记：{error}",
)


@dataclass(frozen=True)
class Intake:
    """A collection, less the `known` sources. `tags` are the vault's, the commonest first.

    `spoken` is the language of the face that started the run.
    """

    sources: list[Source]
    skipped: list[Extraction]
    left_out: int = 0
    known: list[Known] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    style: Style = field(default_factory=Style)
    listed_at: float = 0
    spoken: Language = "en"


@plugin("notes.collect")
async def collect(
    ctx: Context,
    paths: list[str],
    folder: Path,
    selection: Selection,
    depth: Depth = "normal",
    keep_text: bool = False,
) -> Intake:
    """List the sources that may need a note. One that is known and unchanged is not opened.

    A wrong `depth` or template, or a vault that has gone, stops the run here, before it spends.
    """
    ctx.require_folder(folder)
    style, listed_at = load_style(ctx, keep_text), time.time()
    whole, joins = replace(selection, limit=None), selection.read_as != "article"
    found = await ctx.collect(paths, exclude=[folder], selection=whole, join_highlights=joins)
    # A link that the user names is looked at afresh. One in a list is known by its entry there.
    typed = (await ctx.collect([path for path in paths if "://" in path])).sources
    root = root_of(folder)
    vault = await asyncio.to_thread(surveyed, ctx.run_id, root)
    new, old = await asyncio.to_thread(_sift, ctx, found.sources, typed, vault, root)
    taken = new[: selection.limit]
    await choose_shelves(ctx, folder, taken)
    if taken and vault.files:
        await index(ctx, folder)
    tags = sorted(vault.tags, key=lambda tag: (-vault.tags[tag], tag))[: _MOST_TAGS if taken else 0]
    left_out = found.left_out + len(new) - len(taken)
    return Intake(taken, found.skipped, left_out, old, tags, style, listed_at, spoken_language())


@plugin("notes.index")
async def index(ctx: Context, folder: Path) -> None:
    """Bring the library's index of words up to date, so that it finds related notes."""
    try:
        await ctx.library().prepare(folder)
    except (GateworkError, OSError) as error:
        ctx.remark(_NO_LIBRARY.fill(error=error))


def _sift(
    ctx: Context, sources: list[Source], typed: list[Source], vault: Vault, root: Path
) -> tuple[list[Source], list[Known]]:
    ids = {entry.key: entry.value for entry in ctx.ledger.entries(book_of_ids())}
    ours = {note.path for notes in vault.notes.values() for note in notes}
    new, old = [], []
    for source in sources:
        where, past = source.location, None
        if id := source not in typed and ids.get(ctx.stamp(source)):
            past = known(ctx, where, id, vault.notes.get(id, ()), root)
        elif where in ours or is_ours(where):
            past = Known(where, "own")
        if past:
            old.append(past)
        else:
            new.append(source)
    return new, old
