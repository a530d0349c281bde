"""`do`: a request in words."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli import completion
from gatework.cli.jobs import Again, Budget, Override, finish
from gatework.cli.routines import show_added
from gatework.cli.session import Session
from gatework.cli.setup import offer_found_key
from gatework.text.markdown import printable
from gatework.types import Phrase, Refused

if TYPE_CHECKING:
    from gatework.api import Route
    from gatework.api.runs.routed_routine import RoutedRoutine

_WHICH = Phrase("Which one? (a number; Enter for none) ", "选哪一个？（输入序号，回车放弃）")
_MISSING = Phrase("It would ask for: {names}", "还会询问：{names}")
_PROBLEM = Phrase("It would not start: {problem}", "无法开始：{problem}")
_WOULD_ADD = Phrase("With your yes, it would add this routine:", "经你确认后，会添加这个例行任务：")
_ADD = Phrase("Add this routine? [y/N] ", "添加这个例行任务吗？[y/N] ")
_GO_ON = Phrase(
    "That could change the result. Go on without it? [y/N] ",
    "这可能影响结果。忽略它并继续吗？[y/N] ",
)
_WHEN = Phrase(
    "When? (such as tomorrow 9am, or now; Enter for none) ",
    "什么时候？（例如 明天上午9点 或 现在；回车放弃）",
)
_LANGUAGES = {
    "en": Phrase("  Language: English", "  语言：英文"),
    "zh": Phrase("  Language: Chinese", "  语言：中文"),
}
_ONLY_NEW = Phrase(
    "  Only new files: what is there now is left alone.", "  只处理新文件：现有文件不动。"
)
_YES = ("y", "yes", "是", "好", "是的", "好的")
_NOT_ADDED = Phrase("Nothing was added or started.", "没有添加或启动任何内容。")
_ONE_RUN = Phrase(
    "--again and --override are for one run, and this asks for a routine. Leave them out.",
    "--again 和 --override 只适用于单次运行，而这是一个例行任务。请去掉它们。",
)


def do(
    session: Session,
    request: Annotated[list[str], typer.Argument(help="What you want, in English or Chinese.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the decision and why; start nothing.")
    ] = False,
    workflow: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            autocompletion=completion.workflows,
            help="Choose the workflow yourself.",
        ),
    ] = None,
    yes: Annotated[
        bool,
        typer.Option(
            "--yes",
            "-y",
            help="Add a routine, or go on despite unused words, without asking.",
        ),
    ] = False,
    again: Again = False,
    budget: Budget = None,
    override: Override = "",
) -> None:
    """Say what you want, and the workflow for it starts."""
    # The shell has taken the quotes off a path with spaces.
    words = " ".join(f'"{w}"' if request[1:] and _is_spaced_path(w) else w for w in request)
    if dry_run:
        _show(session, _budgeted(session, session.gatework.route(words, workflow=workflow), budget))
        return
    route = session.gatework.route(words, workflow=workflow)
    if session.interactive and not (route.workflow or route.problem):
        workflow = _ask(session, route)
        route = session.gatework.route(words, workflow=workflow)
    if session.interactive and route.unclear_time:
        words, route = _ask_time(session, words, route)
        workflow = route.workflow
    if route.cron or route.watch:
        can_confirm = route.code == "needs-yes" and (yes or session.interactive)
        if can_confirm or (route.code == "needs-input" and session.interactive):
            if again or override:
                raise Refused(_ONE_RUN)
            offer_found_key(session)
            _add_routine(session, route, budget, yes=yes)
            return
    elif route.unused and (
        not route.problem or (route.code == "needs-yes" and (yes or session.interactive))
    ):
        session.out.warn(_notice(route))
        if route.problem and not yes:
            _require_yes(session, _GO_ON)
            yes = True
    offer_found_key(session)
    with session.out.progress() as progress:
        started = session.gatework.do(
            words,
            workflow=workflow,
            again=again,
            budget=budget,
            override=override,
            on_progress=progress,
            yes=yes,
        )
    finish(session, started)


def _is_spaced_path(argument: str) -> bool:
    return " " in argument and os.path.lexists(argument)


def _ask(session: Session, route: "Route") -> str:
    _show(session, route)
    numbered = {str(number): name for number, name in enumerate(route.choices, 1)}
    with suppress(EOFError):
        while answer := input(_WHICH.say(session.out.language)).strip():
            if (name := numbered.get(answer, answer)) in route.choices:
                return name
    raise typer.Exit(2)


def _routed(session: Session, route: "Route") -> "RoutedRoutine":
    from gatework.api.runs.routed_routine import RoutedRoutine

    return RoutedRoutine.of(session.home, route)


def _notice(route: "Route") -> Phrase:
    from gatework.api.runs.unused_words import notice

    return notice(route.unused)


def _ask_time(session: Session, words: str, route: "Route") -> tuple[str, "Route"]:
    """Return the request with a time that is clear. The last KEY=VALUE for a time counts."""
    settled = words
    while route.unclear_time:
        session.out.warn(route.unclear_time)
        if not (answer := _typed(_WHEN.say(session.out.language)).replace('"', "")):
            session.out.say(_NOT_ADDED)
            raise typer.Exit(2)
        settled = f'{words} {route.missing[0]}="{answer}"'
        route = session.gatework.route(settled, workflow=route.workflow)
    return settled, route


def _require_yes(session: Session, question: Phrase) -> None:
    if _typed(question.say(session.out.language)).lower() not in _YES:
        session.out.say(_NOT_ADDED)
        raise typer.Exit(2)


def _terms(route: "Route") -> list[Phrase]:
    """Return what the words settled besides the inputs."""
    language = [_LANGUAGES[route.language]] if route.language else []
    return language + ([_ONLY_NEW] if route.only_new else [])


def _budgeted(session: Session, route: "Route", budget: str | None) -> "Route":
    if route.routine and budget:
        return replace(route, routine=_routed(session, route).planned(budget))
    return route


def _add_routine(session: Session, route: "Route", budget: str | None, *, yes: bool) -> None:
    out, routed = session.out, _routed(session, route)
    while session.interactive and (missing := routed.missing()):
        if not (answer := _typed(f"{printable(routed.question(missing[0]))} > ")):
            break
        try:
            routed = routed.given(missing[0], answer)
        except Refused as error:
            out.warn(error.words)
    if route.unused:
        out.warn(_notice(route))
    if not yes:
        for line in (*routed.planned(budget).lines(), *_terms(route)):
            out.say(line)
        _require_yes(session, _ADD)
    show_added(session, routed.add(budget))


def _typed(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        return ""


def _show(session: Session, route: "Route") -> None:
    out = session.out
    if out.as_json:
        out.json(route.as_json(out.language))
        return
    if route.problem and not route.workflow:
        out.say(_PROBLEM, problem=route.problem)
        return
    out.say(route.why)
    for number, (name, description) in enumerate(route.choices.items(), 1):
        out.say(f"  {number}. {name}  {description}")
    if route.routine:
        for line in (_WOULD_ADD, *route.routine.lines(), *_terms(route)):
            out.say(line)
        if route.unused:
            out.say(_notice(route))
        return
    for name, value in route.inputs.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        out.say(f"  {name} = {text}")
    for line in _terms(route):
        out.say(line)
    if route.unused:
        out.say(_notice(route))
    if route.missing:
        out.say(_MISSING, names=", ".join(route.missing))
    if route.problem:
        out.say(_PROBLEM, problem=route.problem)
