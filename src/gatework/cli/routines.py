"""`gatework routines`: workflows that start by themselves."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli.jobs import Pairs, Workflow, inputs_in
from gatework.cli.output import STATUSES
from gatework.cli.routines_install import install, uninstall
from gatework.cli.session import Session
from gatework.types import Phrase

if TYPE_CHECKING:
    from gatework.api import Routine

_ADDED = Phrase(
    "Added. It changes nothing without your approval.", "已添加。未经你批准，它不会改动任何内容。"
)
_THERE = Phrase(
    "What is there already is taken too. To leave that alone, add it anew with --only-new.",
    "其中已有的内容也会处理。如果只想处理新内容，请删除后加上 --only-new 重新添加。",
)
_WHO_RUNS = Phrase(
    "Routines run while `gatework serve` is open. To have them run without it: {install}",
    "例行任务只在 `gatework serve` 开着时运行。要让它们随时运行：{install}",
)
_LAST = Phrase(
    "  Last run: {run}, {time}, {status}{waits}", "  上次运行：{run}，{time}，{status}{waits}"
)
_GO_ON = Phrase("  To go on: {resume}", "  继续运行：{resume}")
_UNREAD = Phrase(
    "  Sources that it could not read: {count}. See: {show}",
    "  未能读取的来源：{count} 个。查看：{show}",
)
_WAITS = Phrase(" ({count})", "（{count} 项）")
_NONE = Phrase(
    "There are no routines. Add one, such as: {add}", "还没有例行任务。可以添加一个，例如：{add}"
)
_REMOVED = Phrase(
    "The routine {name} is removed. Its runs stay.", "已删除例行任务 {name}。它的运行记录会保留。"
)
_NOTHING = Phrase("Nothing was due.", "没有到期的任务。")
_SPENT = Phrase(
    "Routine {name}: today's budget is spent, so it goes on tomorrow.",
    "例行任务 {name}：今天的预算已用完，明天继续。",
)
_TOLD = Phrase(
    "A trial message was sent (addresses: {count}). Routines will report there.",
    "已发送测试消息（{count} 个地址）。例行任务的通知会发到那里。",
)
_ONLY_WAITS = Phrase(
    "They report what waits or has failed. To hear of finished digests too, add --done.",
    "只在有事项等待或失败时通知。如果简报生成后也想收到通知，请加上 --done。",
)
_NOT_TOLD = Phrase("Routines will send no messages.", "例行任务不再发送通知。")

Name = Annotated[str, typer.Argument(help="The routine's name.")]


def add(
    session: Session,
    name: Name,
    workflow: Workflow,
    inputs: Pairs = None,
    at: Annotated[str, typer.Option(metavar="HH:MM", help="Every day at this local time.")] = "",
    cron: Annotated[
        str, typer.Option(metavar="EXPRESSION", help='At these local times, as "0 8 * * 1-5".')
    ] = "",
    watch: Annotated[
        str, typer.Option(metavar="FOLDER", help="When this folder or bookmarks file changes.")
    ] = "",
    only_new: Annotated[
        bool, typer.Option("--only-new", help="Leave alone what is in the watched place now.")
    ] = False,
    budget: Annotated[
        str | None,
        typer.Option(metavar="LIMITS", help="For each day; with a paid model, dollars=1."),
    ] = None,
) -> None:
    """Have a workflow start at a time, or when a folder changes."""
    given = inputs_in(inputs)
    routine = session.gatework.add_routine(
        name, workflow, given, at=at, cron=cron, watch=watch, budget=budget, only_new=only_new
    )
    show_added(session, routine, only_new=only_new)


def show_added(session: Session, routine: "Routine", *, only_new: bool = False) -> None:
    out = session.out
    if out.as_json:
        out.json(routine.as_json())
        return
    _show(session, routine)
    out.say(_ADDED)
    if routine.watch and not only_new:
        out.say(_THERE)
    _say_who_runs(session)


def _list(session: Session) -> None:
    """List the routines, with their next times and last runs."""
    out, routines = session.out, session.gatework.routines()
    if out.as_json:
        out.json([routine.as_json() for routine in routines])
        return
    for routine in routines:
        _show(session, routine)
        out.say()
    if routines:
        _say_who_runs(session)
    else:
        out.say(_NONE, add=out.command("routines add saved notes --watch FOLDER"))


def remove(session: Session, name: Name) -> None:
    """End a routine. What it has waiting stays."""
    session.gatework.remove_routine(name)
    if session.out.as_json:
        session.out.json({"removed": name})
    else:
        session.out.say(_REMOVED, name=name)


def run(
    session: Session,
    name: Annotated[str, typer.Argument(help="Run this one now, due or not.")] = "",
) -> None:
    """Do what is due, and exit."""
    out, runs = session.out, session.gatework.run_routines(name)
    routines = [
        r for r in session.gatework.routines() if name.casefold() in ("", r.name.casefold())
    ]
    if out.as_json:
        out.json([one.as_json() for one in runs])
    else:
        for one in runs:
            out.run(one)
        if not (runs or any(one.failures or one.budget_spent for one in routines)):
            out.say(_NOTHING)
    for routine in routines:
        if routine.problem:
            out.warn(routine.warning())
        if routine.budget_spent:
            out.warn(_SPENT, name=routine.name)
    if any(routine.failures for routine in routines):
        raise typer.Exit(1)


def notify(
    session: Session,
    addresses: Annotated[
        list[str] | None,
        typer.Argument(metavar="URL", help="Apprise addresses; default: those that are saved."),
    ] = None,
    done: Annotated[
        bool | None,
        typer.Option("--done/--no-done", help="Report runs that simply finish too, or do not."),
    ] = None,
    off: Annotated[bool, typer.Option("--off", help="Forget the addresses.")] = False,
) -> None:
    """Say where to be told that something waits or has failed, and send a trial message."""
    from gatework.api.routines.message import set_addresses

    out, settings = session.out, session.gatework.settings
    count = set_addresses(settings, None if off else " ".join(addresses or ()) or settings.notify)
    if done is not None:
        settings.save(notify_done=done)
    if out.as_json:
        out.json({"addresses": count})
    else:
        out.say(_TOLD if count else _NOT_TOLD, count=count)
        if count and not (settings.notify_done if done is None else done):
            out.say(_ONLY_WAITS)


def _show(session: Session, routine: "Routine") -> None:
    from gatework.api.routines.routine import clock

    out = session.out
    for line in routine.lines():
        out.say(line)
    if last := routine.last_run:
        time, waits = clock(datetime.fromisoformat(last["created"])), last["waits"]
        count = _WAITS.fill(count=waits) if waits else ""
        interrupted = last["status"] == "running" and session.gatework.show(last["run"]).interrupted
        status = STATUSES["interrupted" if interrupted else last["status"]]
        out.say(_LAST, run=last["run"], time=time, status=status, waits=count)
        if interrupted:
            out.say(_GO_ON, resume=out.command(f"resume {last['run']}"))
        if last["unread"]:
            out.say(_UNREAD, count=last["unread"], show=out.command(f"show {last['run']}"))
    if routine.problem:
        out.say(f"  {routine.problem.say(out.language)}")


def _say_who_runs(session: Session) -> None:
    from gatework.system.schedulers import installed

    if not installed(session.gatework.settings.home):
        session.out.say(_WHO_RUNS, install=session.out.command("routines install"))


COMMANDS = [add, _list, remove, run, notify, install, uninstall]
