"""A run's failures as a person tells them: by their cause and their item, not by a step's key."""

from gatework.api.runs.kept_replays import failures_of, replayed
from gatework.api.runs.titles import name_of
from gatework.runtime.home import Home
from gatework.types import Json

_LONGEST = 80
_NAMING = ("location", "source", "path", "title", "name")


def cause_of(home: Home, run: str, error: str) -> str:
    """Return a run's `error` without the keys of the steps that lead to its cause."""
    failures = failures_of(home, home.find_run(run)) if error else []
    own = (one.message for one in failures if error.endswith(f"{one.key}: {one.message}"))
    return next(own, error)


def failed_items(home: Home, run: str) -> dict[str, str]:
    """Return, by a failure's key, the name of its item. One outside any list has none."""
    names = {}
    with replayed(home, home.find_run(run)) as replay:
        for cell in (one for top in replay.scheduler.top.cells.values() for one in top.failures()):
            frames = reversed(cell.frame.items())
            items = (_name(replay.item(frame)) for frame, fan in frames if fan.is_list)
            if name := " / ".join(filter(None, items)):
                names[cell.key] = name
    return names


def _name(item: Json) -> str:
    """Return nothing for an item that has no words of its own."""
    if isinstance(item, dict):
        return next(filter(None, (_name(item.get(key)) for key in _NAMING)), "")
    if not isinstance(item, str | int | float):
        return ""
    text = str(item)
    is_place = "://" in text or text.startswith(("/", "\\\\")) or text[1:3] in (":\\", ":/")
    name = name_of(text) if is_place else text
    return name if len(name) <= _LONGEST else f"{name[:_LONGEST]}…"
