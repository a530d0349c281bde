"""A routine as it is shown: its plan, its next time, and how it has fared."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from gatework.agents import budgets
from gatework.api.routines import daily_budget, times
from gatework.api.routines.records import Plan, Records, Standing
from gatework.api.runs.kept_replays import failures_of
from gatework.runtime.home import Home
from gatework.runtime.machines import machine_of
from gatework.types import SPACE, Json, Phrase, Refused, joined, phrase_of, say

_HEAD = Phrase("{name}: {workflow}, {when}", "{name}：{workflow}，{when}")
_WATCHING = Phrase("when {place} changes", "当 {place} 有变化时")
_NEXT = Phrase("  Next: {time}", "  下次：{time}")
_OVERDUE = Phrase("  Due since {time}", "  已于 {time} 到期")
_MODEL = Phrase("  Model: {model}", "  模型：{model}")
_BUDGET = Phrase("  Daily budget: {limits}", "  每日预算：{limits}")
_SPENT = Phrase(
    "  Today's budget is spent, so it goes on tomorrow.", "  今天的预算已用完，明天继续。"
)
_FAILING = Phrase(
    "It has failed since {time} (tries in a row: {count}): {error}",
    "自 {time} 起一直失败（连续 {count} 次）：{error}",
)
_WARNING = Phrase("Routine {name}: {problem}", "例行任务 {name}：{problem}")
_UNTOLD = Phrase("Its last message was not delivered: {why}", "上一条通知未能送达：{why}")


@dataclass(frozen=True)
class Routine:
    """It has a `cron` expression and a `next` time, or a place to `watch`. Times are ISO 8601.

    `budget` is for one day. `last_run` has that run's `run`, `status`, `created`, and how many
    `waits` and `unread` sources. `failures` counts the tries in a row that failed, and
    `problem` says what is wrong.
    """

    name: str
    workflow: str
    inputs: dict[str, Json]
    cron: str
    watch: str
    model: str
    budget: dict[str, float]
    machine: str
    next: str | None = None
    last_run: dict[str, Json] | None = None
    budget_spent: bool = False
    failures: int = 0
    problem: Phrase | None = None

    def as_json(self) -> dict[str, Json]:
        return {**vars(self), "problem": self.problem and say(self.problem)}

    def warning(self) -> Phrase:
        return _WARNING.fill(name=self.name, problem=self.problem)

    def lines(self) -> list[Phrase]:
        """Say what it does and when, for a person."""
        when = occasion(self.cron, self.watch)
        lines = [_HEAD.fill(name=self.name, workflow=self.workflow, when=when)]
        for name, value in self.inputs.items():
            for one in value if isinstance(value, list) else [value]:
                text = one if isinstance(one, str) else json.dumps(one, ensure_ascii=False)
                lines.append(phrase_of(f"  {name} = {text}"))
        lines.append(_MODEL.fill(model=self.model))
        if self.budget:
            limits = budgets.written(self.budget)
            lines += [_BUDGET.fill(limits=limits), *[_SPENT] * self.budget_spent]
        if self.next:
            time = datetime.fromisoformat(self.next)
            lines.append((_NEXT if time > datetime.now(UTC) else _OVERDUE).fill(time=clock(time)))
        return lines


def occasion(cron: str, watch: str) -> Phrase:
    return times.in_words(cron) if cron else _WATCHING.fill(place=watch)


def clock(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


def routines(home: Home) -> list[Routine]:
    records = Records(home.db)
    found = ((plan, records.standing(plan.id)) for plan in records.plans())
    return [as_it_stands(home, plan, standing) for plan, standing in found if standing]


def as_planned(home: Home, plan: Plan, since: float) -> Routine:
    """This needs no record."""
    settings = plan.settings_over(home.settings)
    zone = zone_of(home, plan) or UTC
    time = plan.cron and times.next_time(plan.cron, datetime.fromtimestamp(since, zone))
    try:
        model, budget = settings.model_choice().label, daily_budget.daily_limits(plan, settings)
    except Refused:
        # A start says what is wrong with the model. Lists must go on working meanwhile.
        model, budget = settings.model, {}
    return Routine(
        *(plan.name, plan.workflow, plan.inputs_under(home.settings), plan.cron, plan.watch),
        *(model, budget),
        machine=plan.machine,
        next=time.isoformat() if time else None,
    )


def as_it_stands(home: Home, plan: Plan, standing: Standing) -> Routine:
    routine = as_planned(home, plan, standing.since)
    today = datetime.now(zone_of(home, plan)).date().isoformat()
    left = daily_budget.left_today(home.db, plan, routine.budget, today)
    last: dict[str, Json] | None = None
    if record := home.runs.get(standing.last_run):
        last = {"run": record.id, "status": record.status, "created": record.created}
        last |= {"waits": home.waits.count(record.id), "unread": standing.unread}
    # The user may have resumed or cancelled that run by hand.
    failing = standing.error and (not standing.failed_run or trouble_of(home, standing.failed_run))
    since = clock(datetime.fromtimestamp(standing.failing_since, UTC)) if failing else ""
    problems = [
        _FAILING.fill(time=since, count=standing.failures, error=standing.error) if failing else "",
        _UNTOLD.fill(why=standing.untold) if standing.untold and home.settings.notify else "",
    ]
    return replace(
        routine,
        last_run=last,
        budget_spent=daily_budget.is_spent(left),
        failures=standing.failures if failing else 0,
        problem=joined(problems, SPACE) if any(problems) else None,
    )


def trouble_of(home: Home, run: str) -> str:
    """Return why a run stopped, or else why one of its steps failed."""
    record = home.runs.get(run)
    if record is None or record.status == "cancelled":
        return ""
    return record.error or next((one.message for one in failures_of(home, record)), "")


def is_at_home(home: Home, plan: Plan) -> bool:
    """A record that is not shared has one machine, whose name may change with its network."""
    return not home.settings.database_url or plan.machine == machine_of(home.settings)


def zone_of(home: Home, plan: Plan) -> tzinfo | None:
    """Return the clock of the routine's own machine, if this one can tell it."""
    if is_at_home(home, plan):
        return times.local_zone()
    try:
        return ZoneInfo(plan.zone)
    except (LookupError, ValueError):
        return None
