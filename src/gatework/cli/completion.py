"""What the shell offers after Tab. Whatever goes wrong, it offers nothing and says nothing."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from gatework.api import Gatework

_Offers = Iterable[tuple[str, str]]
_NEWEST = 20


def _completer(
    offers: Callable[["Gatework"], _Offers], *, recorded: bool = True
) -> Callable[[typer.Context, str], _Offers]:
    def complete(ctx: typer.Context, incomplete: str) -> _Offers:
        from gatework.api import Gatework
        from gatework.text import printable

        home = ctx.params.get("home") or ctx.find_root().params.get("home")
        with suppress(Exception), Gatework(home) as gatework:
            # Pressing Tab must not make a home.
            if not recorded or gatework.settings.home.is_dir():
                return [
                    (word, printable(" ".join(about.split())))
                    for word, about in offers(gatework)
                    if word.startswith(incomplete)
                ]
        return []

    return complete


def _runs(gatework: "Gatework") -> _Offers:
    from gatework.api.blocking import home_behind
    from gatework.api.runs.run_list import run_list

    rows = run_list(home_behind(gatework), limit=_NEWEST)
    return [("last", ""), *((row.id, f"{row.workflow}, {row.status}") for row in rows)]


def _waits(*kinds: str) -> Callable[["Gatework"], _Offers]:
    return lambda gatework: ((w.id, w.title) for w in gatework.waits() if w.kind in kinds)


def _workflows(gatework: "Gatework") -> _Offers:
    return ((name, skill.name) for skill in gatework.skills() for name in skill.workflows)


def _agents(gatework: "Gatework") -> _Offers:
    from gatework.api.blocking import home_behind
    from gatework.api.chat import installed_agents

    return installed_agents(home_behind(gatework)).items()


runs = _completer(_runs)
approvals = _completer(_waits("approval"))
questions = _completer(_waits("question", "brief"))
workflows = _completer(_workflows, recorded=False)
agents = _completer(_agents, recorded=False)
