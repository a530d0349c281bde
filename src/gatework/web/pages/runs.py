"""Runs: each with its time, calls, tokens and cache hits."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from gatework.api.review.queue import queue
from gatework.api.runs.run_list import run_list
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


@router.get("/runs")
async def runs(
    request: Request, console: Console, status: str = "", before: str = ""
) -> HTMLResponse:
    status = status if status in STATUSES else ""
    rows = run_list(console.home, limit=PAGE + 1, before=before or None, status=status or None)
    return render(
        request,
        "runs.html",
        rows=rows[:PAGE],
        older=rows[PAGE - 1].id if rows[PAGE:] else "",
        status=status,
        before=before,
        statuses=STATUSES,
        duration=duration,
    )


@router.get("/waiting")
async def waiting(console: Console) -> dict[str, int]:
    """The number beside Review in the top bar."""
    return {"waiting": (await queue(console.home, limit=1)).total}


def duration(seconds: float) -> Phrase:
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return Phrase("{s} s", "{s} 秒").fill(s=f"{seconds:.1f}")
    if minutes < 60:
        return Phrase("{m} min {s} s", "{m} 分 {s} 秒").fill(m=minutes, s=rest)
    return Phrase("{h} h {m} min", "{h} 小时 {m} 分").fill(h=minutes // 60, m=minutes % 60)
