"""What the queue shows of decisions already taken: redos, and what can be restored."""

from dataclasses import dataclass

from gatework.api.review.outcomes import Outcome, outcome, restorable
from gatework.api.review.sequels import Sequel, redos
from gatework.runtime.home import Home


@dataclass(frozen=True)
class Aftermath:
    """`redoing` has each unfinished redo with its title. `replaced` goes from new id to old."""

    redoing: list[tuple[Sequel, str]]
    replaced: dict[str, str]
    restorable: list[Outcome]


def aftermath(home: Home, run: str | None = None) -> Aftermath:
    """This blocks. `run` is a run's id, or its beginning."""
    turned_down = [one for one in home.proposals.turned_down() if one.run.startswith(run or "")]
    sequels = redos(home, turned_down)
    unfinished = [one for one in sequels if one.stage not in ("followed", "ended")]
    return Aftermath(
        redoing=[(one, outcome(home, one.id).title) for one in unfinished],
        replaced={one.successor: one.id for one in sequels if one.successor},
        restorable=restorable(home, turned_down),
    )
