"""The command that shows every skill's work by stage."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli.output import Output
from gatework.cli.session import Session
from gatework.types import Phrase

if TYPE_CHECKING:
    from gatework.api import Task

_STAGES = {
    "working": Phrase("Working ({count})", "进行中（{count}）"),
    "agent": Phrase("Waiting for an agent ({count})", "等待智能体（{count}）"),
    "answer": Phrase("Waiting for an answer ({count})", "等待回答（{count}）"),
    "approval": Phrase("Waiting for approval ({count})", "等待批准（{count}）"),
    "failed": Phrase("Failed ({count})", "失败（{count}）"),
    "done": Phrase("Ended ({count})", "已结束（{count}）"),
}
_OWNERS = {
    "user": Phrase("you", "你"),
    "agent": Phrase("{name}", "{name}"),
    "rules": Phrase("{name} (rules)", "{name}（规则）"),
}
# Of any other, the stage says all.
_OUTCOMES = {
    "interrupted": Phrase(": interrupted", "：已中断"),
    "partly_failed": Phrase(": partly failed", "：部分失败"),
    "partly_done": Phrase(": partly done", "：部分完成"),
    "skipped": Phrase(": skipped", "：已跳过"),
    "dropped": Phrase(": dropped", "：已放弃"),
}
_RUN = Phrase("  {title}  ({job}, run {run}){outcome}", "  {title}（{job}，运行 {run}）{outcome}")
_TASK = Phrase("    Owner: {owner}{step}{what}", "    负责：{owner}{step}{what}")
_STEP = Phrase(" | step {step}", " | 步骤 {step}")
_NEXT = Phrase("    Next: {command}", "    下一步：{command}")
_IF_STOPPED = Phrase("    If its process has stopped: {command}", "    如果进程已停止：{command}")
_MORE = Phrase("    …and {count} more", "    ……另有 {count} 项")
_OLDER = Phrase(
    "Older runs: {count}. See them: {command}", "更早的运行：{count} 个。查看：{command}"
)
_EMPTY = Phrase("Nothing is under way, and nothing waits.", "没有进行中或等待中的任务。")
_SHOWN = 5


def board(
    session: Session,
    all: Annotated[bool, typer.Option("--all", help="Every task, and older runs too.")] = False,
) -> None:
    """Show the work of every skill by stage: who owns each task, and what it waits for."""
    out, found = session.out, session.gatework.board(all=all)
    if out.as_json:
        out.json(found.as_json())
        return
    for routine in found.routines:
        out.say(routine.warning())
        out.say()
    if not found.tasks:
        out.say(_EMPTY)
    for number, (stage, grouped) in enumerate(groupby(found.tasks, lambda task: task.stage)):
        tasks = list(grouped)
        if number:
            out.say()
        out.say(_STAGES[stage], count=len(tasks))
        for _, of_run in groupby(tasks, lambda task: task.run):
            _show_run(out, list(of_run), None if all else _SHOWN)
    if found.older:
        out.say()
        out.say(_OLDER, count=found.older, command=out.command("board --all"))


def _show_run(out: Output, tasks: "list[Task]", most: int | None) -> None:
    first, shown = tasks[0], tasks[:most]
    job = "/".join(dict.fromkeys((first.skill, first.workflow)))
    outcome = _OUTCOMES.get(first.outcome, "")
    out.say(_RUN, title=first.label, job=job, run=first.run, outcome=outcome)
    if first.stage == "done":
        return
    for command, alike in groupby(shown, lambda task: task.command):
        for task in alike:
            # A brief's title only repeats its agent and its step.
            what = "" if task.stage == "agent" else " ".join(task.waits_for.split())
            out.say(
                _TASK,
                owner=_OWNERS[task.role].say(out.language, name=task.owner),
                step=task.step and _STEP.say(out.language, step=task.step),
                what=what and f" | {what}",
            )
        may_be_at_work = first.stage == "working" and first.outcome != "interrupted"
        out.say(_IF_STOPPED if may_be_at_work else _NEXT, command=out.command(command))
    if len(tasks) > len(shown):
        out.say(_MORE, count=len(tasks) - len(shown))
