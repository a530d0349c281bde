"""Records the digest. Only this last step marks anything as seen."""

from dataclasses import asdict
from itertools import count
from typing import Any

from gatework import Context, Phrase, plugin

from .archive import RECENT
from .seen import SeenStories
from .values import Chosen, Edited, Gathered

_NOTHING_NEW = Phrase(
    "No digest was made, as nothing is new since the last one.",
    "上一期简报之后没有新内容，因此没有生成简报。",
)
_TEXTS = ("document", "feed_text")


@plugin("content.record_digest")
def record(ctx: Context, gathered: Gathered, edited: Edited) -> dict[str, Any]:
    """Keep the digest in the ledger and return it. One without items takes no key."""
    recent = ctx.ledger.entries("digests", limit=RECENT)
    own = (one for one in recent if one.value.get("job", one.run) == ctx.job_id)
    if entry := next(own, None):
        issue = dict(entry.value)
    else:
        # Another digest may have been made while this one waited for its editor.
        memory = SeenStories(ctx.ledger)
        chosen = [one for one in edited.chosen if not memory.knows(one.story)]
        key = _free_key(ctx, gathered.date) if chosen else ""
        issue = {
            "key": key,
            "date": gathered.date,
            "language": gathered.language,
            "by_rules": edited.by_rules,
            "items": [_item(key, number, one) for number, one in enumerate(chosen, 1)],
            "others": [asdict(one) for one in edited.others],
            "backlog": gathered.backlog,
            "dropped": sum(one.dropped for one in chosen),
            "skipped": [asdict(one) for one in gathered.skipped],
            "evaluation": gathered.evaluation,
        }
        if chosen:
            ctx.ledger.add("digests", key, issue | {"job": ctx.job_id})
    # Run by itself, the digest says so in its summary.
    if not issue["items"] and ctx.job_id != ctx.run_id:
        ctx.remark(_NOTHING_NEW)
    ctx.ledger.add("seen", ctx.job_id, gathered.keys)
    items = [{name: item[name] for name in item if name not in _TEXTS} for item in issue["items"]]
    return issue | {"items": items}


def _free_key(ctx: Context, day: str) -> str:
    keys = (day if number == 1 else f"{day}-{number}" for number in count(1))
    return next(key for key in keys if ctx.ledger.get("digests", key) is None)


def _item(key: str, number: int, chosen: Chosen) -> dict[str, Any]:
    story = chosen.story
    return {
        "digest": key,
        "number": number,
        **asdict(story.mention),
        "date": story.document.date[:10],
        "also": [asdict(one) for one in story.also],
        "points": [asdict(point) for point in chosen.points],
        "headline_only": not story.fullest.text,
        "opened": bool(story.page),
        "unopened": story.unopened and asdict(story.unopened),
        "page_gaps": [asdict(gap) for gap in story.page.gaps] if story.page else [],
        "document": asdict(story.fullest),
        **({"feed_text": story.document.text} if story.page else {}),
    }
