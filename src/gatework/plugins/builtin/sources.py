"""Plugins that list and read sources. Neither calls a model."""

from dataclasses import dataclass
from pathlib import Path

from gatework.plugins.context import Context
from gatework.plugins.definition import plugin
from gatework.sources import Collection, Selection
from gatework.types import Document, GateworkError, Phrase, Source

_UNREAD = Phrase("{source} could not be read: {reason}", "无法读取 {source}：{reason}")


@dataclass(frozen=True)
class Read:
    success: bool
    document: Document | None
    code: str
    reason: Phrase | None


@plugin("sources.collect")
async def collect(
    ctx: Context,
    paths: list[str],
    exclude: tuple[Path, ...] = (),
    selection: Selection | None = None,
) -> Collection:
    """List the sources in files, folders, lists and links, and what was left out and why."""
    return await ctx.collect(paths, exclude=exclude, selection=selection)


@plugin("sources.read")
async def read(ctx: Context, source: Source | str, required: bool = False) -> Read:
    """Extract the text of one source, full path or link, or say why there is none."""
    found = await ctx.read(source)
    if required and found.document is None:
        words = _UNREAD.fill(source=found.source.location, reason=found.reason)
        raise GateworkError(words, code=found.code)
    return Read(found.document is not None, found.document, found.code, found.reason)
