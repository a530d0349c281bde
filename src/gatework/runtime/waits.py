"""What waits, as it is shown."""

from gatework.runtime.brief_files import placed
from gatework.runtime.home import Home
from gatework.types import Wait


def same_question(wait: Wait) -> object:
    """Return a value that is equal for waits which one answer settles."""
    return wait.run, wait.detail.get("group") or wait.id


def open_waits(home: Home, run: str | None) -> list[Wait]:
    """Return what waits: proposals with doubts first, and otherwise the oldest."""
    return home.cautions.added(placed_waits(home, run))


def placed_waits(home: Home, run: str | None) -> list[Wait]:
    """Briefs come with their files. A question that many steps ask is listed once."""
    listed: dict[object, Wait] = {}
    for wait in home.waits.open(run):
        listed.setdefault(same_question(wait), wait)
    briefed = {wait.run for wait in listed.values() if wait.kind == "brief"}
    folders = {id: home.folder_of(id) for id in briefed}
    own = {id for id in briefed if not home.machines.elsewhere(id)}
    return [
        placed(wait, folders[wait.run], write=wait.run in own) if wait.kind == "brief" else wait
        for wait in listed.values()
    ]
