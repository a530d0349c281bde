"""Finds what is new. Nothing is marked as seen here."""

import datetime

from gatework import Context, GateworkError, Language, Phrase, Refused, plugin
from gatework.text.phrases import joined

from .rank import interests, ranked
from .same_story import merged
from .seen import SeenStories
from .source_reader import SourceReader
from .values import Gathered

_MOST_STORIES = 400
_MOST_ITEMS = 30
_BAD_DATE = Phrase(
    "date={date} is not a date. Write it like 2026-03-31.",
    "date={date} 不是日期，请写成 2026-03-31 这样。",
)
_BAD_COUNT = Phrase("Give items from 1 to {most}.", "items 应在 1 到 {most} 之间。")
_REASON = Phrase("{source}: {reason}", "{source}：{reason}")
_ALL_FAILED = Phrase("No source could be read. {reasons}", "所有来源都无法读取。{reasons}")


@plugin("content.today")
def today() -> str:
    """Return the local date."""
    return datetime.date.today().isoformat()


@plugin("content.gather")
async def gather(ctx: Context, sources: list[str], date: str, items: int) -> Gathered:
    """Read the latest evaluation and the sources, and rank the stories that no digest has seen."""
    try:
        day = datetime.date.fromisoformat(date)
    except ValueError as error:
        raise Refused(_BAD_DATE.fill(date=date)) from error
    if not 1 <= items <= _MOST_ITEMS:
        raise Refused(_BAD_COUNT.fill(most=_MOST_ITEMS))
    evaluations = [entry.value for entry in ctx.ledger.entries("evaluations", limit=7)]
    topics = [entry.value for entry in ctx.ledger.entries("topics", limit=20)]
    memory = SeenStories(ctx.ledger)
    reading = SourceReader(ctx, memory.seen)
    await reading.read(sources)
    if not reading.answered:
        failed = [_REASON.fill(source=s.source, reason=s.reason) for s in reading.skipped[:5]]
        reasons = joined(failed, Phrase(" ", " "))
        raise GateworkError(_ALL_FAILED.fill(reasons=reasons), code="no-sources")
    liked = interests(topics, evaluations)
    found = ranked(reading.stories, day, liked)
    new = [story for story in merged(found[:_MOST_STORIES]) if not memory.knows(story)]
    keys = {key for story in found for key in story.keys}.union(*reading.backlog)
    chinese = sum(story.document.language == "zh" for story in new)
    language: Language = "zh" if chinese * 2 > len(new) else "en"
    if not new and (earlier := ctx.ledger.entries("digests", limit=1)):
        language = earlier[0].value["language"]
    return Gathered(
        day.isoformat(),
        ctx.language or language,
        ranked(new, day, liked),
        sorted(keys - memory.seen),
        reading.skipped,
        len(reading.backlog) + len(found[_MOST_STORIES:]),
        evaluations[0] if evaluations else None,
    )
