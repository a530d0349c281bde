"""Runs: each with its outcome, time, calls, tokens and cache hits, to search and to filter."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.api.review.queue import count_waiting
from gatework.api.runs.outcome import FAILED, INCOMPLETE
from gatework.api.runs.run_list import search_runs
from gatework.flow import RunFilter
from gatework.types import Phrase
from gatework.web.render import render
from gatework.web.request_context import Console

router = APIRouter(include_in_schema=False)
PAGE = 50
STATUSES = {
    "running": Phrase("Running", "运行中"),
    "waiting": Phrase("Waiting", "等待中"),
    "done": Phrase("Done", "已完成"),
    "failed": Phrase("Failed", "失败"),
    "cancelled": Phrase("Cancelled", "已取消"),
}
OUTCOMES = STATUSES | {
    "interrupted": Phrase("Interrupted", "已中断"),
    "partly_failed": Phrase("Partly failed", "部分失败"),
    "partly_done": Phrase("Partly done", "部分完成"),
    "skipped": Phrase("Skipped", "已跳过"),
    "dropped": Phrase("Dropped", "已放弃"),
}
_FILTERS = STATUSES | {
    "incomplete": Phrase("Skipped or dropped", "有跳过或放弃"),
    "dismissed": Phrase("Dismissed", "已忽略"),
}
_OUTCOMES_OF = {"done": ("done",), "failed": FAILED, "incomplete": INCOMPLETE}
_LONGEST_SEARCH = 200


@router.get("/runs")
async def runs(
    request: Request,
    console: Console,
    q: str = "",
    status: str = "",
    workflow: str = "",
    before: str = "",
) -> HTMLResponse:
    status, words = status if status in _FILTERS else "", q.strip()[:_LONGEST_SEARCH]
    wanted = RunFilter(
        status=status if status in STATUSES and status not in _OUTCOMES_OF else "",
        workflow=workflow,
        outcomes=_OUTCOMES_OF.get(status, ()),
        words=words,
        # Whoever looks for a run by name finds it, even if it was dismissed.
        dismissed=True if status == "dismissed" else None if words else False,
    )
    home = console.home
    rows = await asyncio.to_thread(search_runs, home, wanted, limit=PAGE + 1, before=before)
    asked = {"q": words, "status": status, "workflow": workflow}
    return render(
        request,
        "runs.html",
        rows=rows[:PAGE],
        older=rows[PAGE - 1].id if rows[PAGE:] else "",
        asked={name: value for name, value in asked.items() if value},
        before=before,
        filters=_FILTERS,
        workflows=home.runs.workflows_run(),
        outcomes=OUTCOMES,
        duration=duration,
    )


@router.get("/waiting")
async def waiting(console: Console) -> dict[str, int]:
    """The number beside Review in the top bar."""
    return {"waiting": await asyncio.to_thread(count_waiting, console.home)}


def duration(seconds: float) -> Phrase:
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return Phrase("{s} s", "{s} 秒").fill(s=f"{seconds:.1f}")
    if minutes < 60:
        return Phrase("{m} min {s} s", "{m} 分 {s} 秒").fill(m=minutes, s=rest)
    return Phrase("{h} h {m} min", "{h} 小时 {m} 分").fill(h=minutes // 60, m=minutes % 60)
