"""Versions that were sent back, kept so that one can be offered again if its redo fails."""

from itertools import count

from pydantic import TypeAdapter

from gatework import Context

from .topics import subject_of
from .writer_checks import Written

_SENT_BACK = "posts-sent-back"


def keep(ctx: Context, platform: str, written: Written) -> None:
    ctx.ledger.add(_SENT_BACK, _key(ctx, platform, _times_sent_back(ctx, platform)), written)


def last_sent_back(ctx: Context, platform: str) -> Written | None:
    entry = ctx.ledger.get(_SENT_BACK, _key(ctx, platform, _times_sent_back(ctx, platform) - 1))
    return TypeAdapter(Written).validate_python(entry.value) if entry else None


def _times_sent_back(ctx: Context, platform: str) -> int:
    return next(n for n in count() if not ctx.ledger.get(_SENT_BACK, _key(ctx, platform, n)))


def _key(ctx: Context, platform: str, number: int) -> str:
    return f"{subject_of(ctx.job_id, platform)}/{number}"
