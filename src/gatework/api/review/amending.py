"""Undoing and restoring change a run that has come to rest, so its outputs are made again.

A mark is on disk from before the change until they are. Whoever finds one left behind asks the
targets what happened, and publishes that.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gatework.effects.undo import BEGUN
from gatework.runtime.home import Home
from gatework.runtime.runner import publish
from gatework.types import GateworkError

_LOCK = "amending"


async def amend(home: Home, run: str, change: Callable[[], None]) -> None:
    def work() -> None:
        with home.db.lock_here(_LOCK, wait=True):
            _mark(home, run).touch()
            try:
                change()
            except GateworkError:
                with suppress(GateworkError):
                    _finish(home, run)
                raise
            _finish(home, run)

    await asyncio.to_thread(work)


async def settle(home: Home, run: str) -> None:
    """Make the record of a run true again, if an undo or a restore in it was interrupted."""

    def work() -> None:
        # Showing the run must not fail for this. The mark stays, for the next look.
        with suppress(GateworkError, OSError), home.db.lock_here(_LOCK) as is_free:
            if is_free:
                _mark(home, run).touch()
                _finish(home, run)

    is_left = _mark(home, run).exists() or home.proposals.any_has_reason(run, BEGUN)
    if is_left and not home.machines.elsewhere(run):
        await asyncio.to_thread(work)


async def settled(home: Home, run: str) -> str:
    """Settle a run that the user has named, and return its id."""
    await settle(home, id := home.find_run(run).id)
    return id


def _finish(home: Home, run: str) -> None:
    # Several may have been interrupted, one after the other.
    home.services.effects.settle(run)
    # A run may be pruned, and its proposals stay.
    if home.runs.get(run):
        publish(home, run)
    _mark(home, run).unlink()


def _mark(home: Home, run: str) -> Path:
    return home.settings.home / "locks" / f"amending-{run}"
