"""The work of every skill by stage. It is read off the runs, so nobody keeps it up to date."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

from gatework.api.routines.routine import Routine, routines
from gatework.api.runs.kept_replays import failures_of, replayed
from gatework.api.runs.labels import Label, labels_of
from gatework.flow import RunRecord, WaitRecord
from gatework.runtime.home import Home
from gatework.runtime.waits import same_question
from gatework.types import Json

BoardStage: TypeAlias = Literal["working", "agent", "answer", "approval", "failed", "done"]
STAGES: tuple[BoardStage, ...] = ("working", "agent", "answer", "approval", "failed", "done")
_RECENT = timedelta(days=7)
_MOST_FAILED = 20
_MOST_DONE = 10


@dataclass(frozen=True)
class Task:
    """A run, or a step of one that waits or failed.

    `owner` is an agent's name if `role` is `agent`, the skill's name for `rules`, and else `user`.
    `waits_for` is the wait's title or the failure. `command` follows `gatework` and moves it on.
    `title` is the name of the run's folder, and `label` its files or request. `outcome` is how the
    whole run stands, such as `partly_failed`, `skipped`, `dropped` or `interrupted`.
    """

    stage: BoardStage
    run: str
    skill: str
    workflow: str
    title: str
    step: str
    owner: str
    role: Literal["user", "agent", "rules"]
    waits_for: str
    command: str
    updated: str
    label: str = ""
    outcome: str = ""


@dataclass(frozen=True)
class Board:
    """`older` counts the failed and finished runs that were left off.

    `routines` are those that have a problem. One that cannot start has no run to show for it.
    `cancelled` has a task for each run that was lately cancelled, which is in no stage.
    """

    tasks: list[Task]
    older: int
    routines: list[Routine] = field(default_factory=list)
    cancelled: list[Task] = field(default_factory=list)

    def stage(self, name: BoardStage) -> list[Task]:
        return [task for task in self.tasks if task.stage == name]

    def as_json(self) -> dict[str, Json]:
        stages = {name: list(map(asdict, self.stage(name))) for name in STAGES}
        failing = [routine.as_json() for routine in self.routines]
        return {"stages": stages, "older": self.older, "routines": failing}


def board(home: Home, everything: bool) -> Board:
    runs = home.runs
    since = "" if everything else (datetime.now(UTC) - _RECENT).isoformat()
    ended = [
        *runs.with_status("failed", limit=None if everything else _MOST_FAILED),
        *runs.with_status("done", since=since, limit=None if everything else _MOST_DONE),
    ]
    records = [*runs.with_status("running"), *runs.with_status("waiting"), *ended]
    # A run that moves on between two of these queries is seen twice.
    latest = {record.id: record for record in records}
    waits: defaultdict[str, list[WaitRecord]] = defaultdict(list)
    for one in home.waits.open_steps():
        waits[one.wait.run].append(one)
    troubled = runs.ever_failed(list(latest))
    cancelled = runs.with_status("cancelled", since=since, limit=None if everything else _MOST_DONE)
    labels = labels_of(home, [*latest, *(record.id for record in cancelled)])
    tasks = [
        task
        for id, record in latest.items()
        if id in labels
        for task in _tasks(home, record, _whole(record, labels[id]), waits[id], id in troubled)
    ]
    tasks.sort(key=lambda task: STAGES.index(task.stage))
    return Board(
        tasks,
        older=max(0, runs.count("failed") + runs.count("done") - len(ended)),
        routines=[routine for routine in routines(home) if routine.problem],
        cancelled=[_whole(one, labels[one.id]) for one in cancelled if one.id in labels],
    )


def _whole(record: RunRecord, label: Label) -> Task:
    return Task(
        stage="done",
        run=record.id,
        skill=Path(record.settings["skill"]).name,
        workflow=record.workflow,
        title=Path(record.folder).name,
        step="",
        owner="user",
        role="user",
        waits_for="",
        command=f"show {record.id}",
        updated=record.updated,
        label=label.title,
        outcome=label.outcome.name,
    )


def _tasks(
    home: Home, record: RunRecord, whole: Task, waits: list[WaitRecord], troubled: bool
) -> Iterator[Task]:
    to_resume = replace(whole, command=f"resume {record.id}")
    failed = list(_failed(home, record, to_resume)) if troubled else []
    yield from _waiting(whole, waits)
    yield from failed
    if record.status == "running" or (record.status == "waiting" and not waits):
        with replayed(home, record) as replay:
            step = next(iter(replay.running()), "")
        yield _of_step(home, replace(to_resume, stage="working"), step)
    elif record.status == "failed" and not failed:
        yield replace(to_resume, stage="failed", waits_for=record.error)
    elif record.status == "done":
        yield whole


def _waiting(whole: Task, waits: list[WaitRecord]) -> Iterator[Task]:
    """A question that many steps ask is one task, as are a step's briefs for one agent."""
    questions: dict[object, WaitRecord] = {}
    for one in waits:
        questions.setdefault(same_question(one.wait), one)
    tasks: dict[object, Task] = {}
    for one in questions.values():
        wait = one.wait
        task_of = partial(replace, whole, step=one.key, waits_for=wait.title)
        if wait.kind == "brief":
            task = task_of(stage="agent", owner=wait.detail["agent"], role="agent")
            tasks.setdefault((one.key, task.owner), replace(task, command=f"briefs {wait.run}"))
        elif wait.kind == "question":
            tasks[wait.id] = task_of(stage="answer", command=f"answer {wait.id} ANSWER")
        else:
            tasks[wait.id] = task_of(stage="approval", command=f"review {wait.run}")
    yield from tasks.values()


def _failed(home: Home, record: RunRecord, whole: Task) -> Iterator[Task]:
    failures = failures_of(home, record)
    proposals = home.proposals.of_run(whole.run) if failures else []
    unknown = {one.step: one.id for one in proposals if one.state == "unknown"}
    for failure in failures:
        task = replace(whole, stage="failed", step=failure.key, waits_for=failure.message)
        if id := unknown.get(failure.key):
            # Only a person can say what became of it, and either way needs its own flag.
            yield replace(task, command=f"resolve {id} --happened|--not-happened")
        else:
            yield _of_step(home, task, failure.key)


def _of_step(home: Home, task: Task, key: str) -> Task:
    if key and (owner := home.runs.workflow(task.run).step_at(key).owner):
        return replace(task, step=key, owner=owner, role="agent")
    return replace(task, step=key, owner=task.skill, role="rules")
