"""Takes a request through the stages up to dispatch, and records them with its run."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from gatework.agents import Account, Budget, Card, budgets
from gatework.flow import RunRecord, RunStatus, Workflow
from gatework.plugins.judge_choice import check_models
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import translated_for
from gatework.plugins.run_settings import RunSettings
from gatework.runtime.home import Home
from gatework.runtime.run_meters import lift_called_budgets
from gatework.runtime.run_outputs import new_folder, topic_of
from gatework.runtime.senders import keep_if_relayed
from gatework.runtime.settings import Settings
from gatework.runtime.start import agent_cards, gate, input_values, stages
from gatework.runtime.start.duplicate_keys import holds_target, key_of, target_of
from gatework.runtime.start.gate_settings import Rules, rules_for
from gatework.runtime.start.input_types import convert_given, typed_links
from gatework.runtime.start.records import Request, Start
from gatework.runtime.start.stages import Stage
from gatework.system.current_user import current_user
from gatework.types import SPACE, Json, Phrase, Refused, joined, say

# The waits that ask for inputs belong to no step.
_NO_STEP = ""
_EXISTS = Phrase(
    "Run {run} already has {key}, so nothing new was started. --again starts another.",
    "运行 {run} 已在处理或已完成 {key}，因此没有重复启动。如需重做，请加 --again。",
)
_NEEDS = Phrase("{workflow} needs {name}=VALUE.", "{workflow} 需要 {name}=值。")
_OFFLINE = Phrase(
    "{workflow} needs a model. Run `gatework setup`, or add --model host in your own agent.",
    "{workflow} 需要模型。请运行 `gatework setup`，或在你的智能体中加上 --model host。",
)


class Exists(Refused):
    """The target is in progress or done, in the run whose id is `run`."""

    code = "exists"

    def __init__(self, run: str, key: str) -> None:
        super().__init__(_EXISTS.fill(run=run, key=key))
        self.run = run


@dataclass(frozen=True)
class Prepared:
    """A start as far as it could go. Nothing of it is recorded."""

    workflow: Workflow
    inputs: dict[str, Json]
    settings: RunSettings
    limits: dict[str, float]
    start: Start

    @property
    def missing(self) -> list[str]:
        return list(self.start.stages["collect"].facts["missing"])


class Starter:
    def __init__(self, home: Home, settings: Settings | None = None) -> None:
        self._home = home
        self._settings = settings or home.settings

    def create(
        self,
        workflow: str | Path,
        given: Mapping[str, Json],
        *,
        again: bool,
        budget: Budget | None,
        override: str,
        ask: bool = False,
        routed: Json = None,
    ) -> RunRecord:
        """Record a run, having refused whatever can be refused before work begins."""
        prepared = self.prepare(
            workflow, given, again=again, budget=budget, override=override, routed=routed
        )
        self.refuse_unready(prepared, ask=ask)
        return self.record(prepared)

    def preview(
        self, workflow: str | Path, given: Mapping[str, Json]
    ) -> tuple[dict[str, Json], list[str]]:
        definition, skill = self._home.catalogue.workflow(workflow)
        known = input_values.stated(definition, convert_given(definition, given), self._settings)
        registry = self._home.catalogue.registry(skill)
        found = input_values.completed(definition, known, self._settings, registry)
        return found.inputs, found.missing

    def prepare(
        self,
        workflow: str | Path,
        given: Mapping[str, Json],
        *,
        again: bool,
        in_person: bool = True,
        budget: Budget | None = None,
        override: str = "",
        routed: Json = None,
    ) -> Prepared:
        """Raises `Exists`, and `Refused` for what is broken. It may wait for the gate's alerts.

        Links that the user gives `in_person` may lead to private hosts. `override` is the reason
        for passing a closed gate, and `routed` is the router's decision.
        """
        definition, skill = self._home.catalogue.workflow(workflow)
        request = Request(
            convert_given(definition, given), current_user(), in_person, gate.reason_of(override)
        )
        model, judge = self._settings.model_choice(), self._settings.judge_choice()
        check_models(model, judge, self._home.model_keys)
        # An installed skill is kept by name: an upgrade or a moved home changes its path.
        kept = skill.name if skill in self._home.catalogue.skills() else str(skill.folder)
        presets = input_values.presets(definition, self._settings)
        settings = RunSettings(model, judge, self._settings.lang, again, kept, [], presets)
        limits = _limits(definition.budget, budget, settings)
        registry = self._home.catalogue.registry(skill)
        return self._follow(definition, registry, request, settings, limits, routed)

    def refuse_unready(self, prepared: Prepared, *, ask: bool) -> None:
        """Raise if the gate is closed, or if an input is missing and nobody can be asked."""
        if not ask:
            refuse_missing(prepared.workflow, prepared.missing)
        gate.refuse_closed(prepared.start.stages["gate"])

    def record(self, prepared: Prepared) -> RunRecord:
        """Make the run. Of two that race for one target, the second gets `Exists`."""
        home, workflow = self._settings.home, prepared.workflow
        with self._home.db.transaction():
            self._refuse_twin(prepared.start, prepared.settings)
            folder = new_folder(home / "runs", topic_of(workflow, prepared.inputs))
            record = self._home.runs.create(
                workflow,
                prepared.inputs,
                settings=asdict(prepared.settings),
                # Relative, so that a home can be moved.
                folder=folder.relative_to(home).as_posix(),
                id=secrets.token_hex(4),
            )
            self._keep(record.id, prepared)
            given = prepared.start.request.given.values()
            keep_if_relayed(self._home, record.id, (one for one in given if isinstance(one, str)))
        return self._home.runs.get(record.id) or record

    def go_on(self, record: RunRecord, start: Start) -> None:
        """Follow the stages again for a run that is not yet dispatched. Hold its lock."""
        run, waits, workflow = record.id, self._home.waits, self._home.runs.workflow(record.id)
        answers = {
            name: waits.answer(input_values.question_id(run, name)) for name in workflow.inputs
        }
        answers = {name: value for name, value in answers.items() if value is not None}
        request = replace(start.request, given=start.request.given | answers, asked=[*answers])
        settings, routed = (
            RunSettings.from_json(record.settings),
            start.stages["load"].facts["routed"],
        )
        limits = Account(self._home.db, run).limits()
        registry = self._home.registry_of(record)
        try:
            prepared = self._follow(workflow, registry, request, settings, limits, routed, run)
            with self._home.db.transaction():
                if self._home.runs.status(run) != "cancelled":
                    self._refuse_twin(prepared.start, settings, run)
                    self._home.runs.restate(run, prepared.inputs, asdict(prepared.settings))
                    self._keep(run, prepared)
        except Refused as error:
            # An answer cannot be taken back, so a refused one ends the run.
            with self._home.db.transaction():
                status: RunStatus = "cancelled" if isinstance(error, Exists) else "failed"
                self._home.runs.set_status(run, status, say(error))
                waits.close(run)
                if isinstance(error, Exists) and (holder := self._home.starts.get(error.run)):
                    key = holder.stages["key"].facts["key"]
                    taken = {"key": stages.keyed(key, again=False, holder=error.run)}
                    self._home.starts.put(run, replace(start, stages=start.stages | taken))
            raise

    def reopen(self, record: RunRecord, budget: Budget | None, override: str) -> None:
        """Ready a run to be resumed, with a new budget or an override. Hold its lock."""
        override, by = gate.reason_of(override), current_user()
        settings, account = (
            RunSettings.from_json(record.settings),
            Account(self._home.db, record.id),
        )
        limits, start = (
            _limits(account.limits(), budget, settings),
            self._home.starts.get(record.id),
        )
        if start and not start.dispatched and override:
            start = replace(start, request=replace(start.request, override=override, by=by))
        elif start and start.dispatched and budget is not None:
            rules = rules_for(self._settings.gate, record.workflow)
            unpriced = gate.unpriced_among(rules, [settings.model, settings.judge.model])
            limits = gate.capped(rules, limits, unpriced)
            checks = gate.budget_checks(rules, limits, unpriced)
            start = gate.passed_later(start, checks, override)
        with self._home.db.transaction():
            if start:
                if record.status == "failed":
                    self._refuse_twin(start, settings, record.id)
                self._home.starts.put(record.id, start)
            account.set_limits(limits)
            lift_called_budgets(self._home.db, record.id, budgets.given(budget))

    def _follow(
        self,
        workflow: Workflow,
        registry: Registry,
        request: Request,
        settings: RunSettings,
        limits: dict[str, float],
        routed: Json,
        run: str = "",
    ) -> Prepared:
        agents, today = agent_cards.cards_of(workflow, registry), date.today()
        agent_cards.refuse_broken(agents, registry, self._settings.servers())
        rules = rules_for(self._settings.gate, workflow.name)
        found = input_values.stated(workflow, request.given, self._settings)
        # Before inference too, which may well refuse a target that exists.
        key = key_of(workflow, found.inputs, found.unsettled, today)
        self._refuse_held(workflow.name, key, settings, run)
        if settings.model.offline and agent_cards.needs_model(workflow):
            # Not a check of the gate, since no override could make it work.
            message = _OFFLINE.fill(workflow=workflow.name)
            raise Refused(message, code="needs-model")
        found = input_values.completed(workflow, found, self._settings, registry)
        if key is None:
            key = key_of(workflow, found.inputs, found.unsettled, today)
            self._refuse_held(workflow.name, key, settings, run)
        checked, owner = stages.pending("gate"), stages.pending("dispatch")
        if not found.missing:
            checked, limits = self._gate(rules, workflow, agents, request, settings, limits)
            if checked.state != "blocked":
                owner = stages.dispatched(workflow.name, registry.skills[0].name)
        followed = [
            stages.loaded(workflow.name, [card.name for card in agents], routed),
            stages.keyed(key, again=settings.again),
            stages.collected(found.origins | dict.fromkeys(request.asked, "asked")),
            stages.inferred(found.inputs, found.origins),
            checked,
            owner,
        ]
        start = Start(target_of(workflow.name, key), request, {one.name: one for one in followed})
        own = {
            n: None if found.origins.get(n) == "inferred" else v for n, v in found.inputs.items()
        }
        typed = typed_links(workflow, own) if request.in_person else []
        return Prepared(workflow, found.inputs, replace(settings, typed=typed), limits, start)

    def _gate(
        self,
        rules: Rules,
        workflow: Workflow,
        agents: Sequence[Card],
        request: Request,
        settings: RunSettings,
        limits: Mapping[str, float],
    ) -> tuple[Stage, dict[str, float]]:
        models = [settings.model, settings.judge.model]
        models += [self._home.services.agents.model_for(card, settings.model) for card in agents]
        unpriced = gate.unpriced_among(rules, models)
        capped = gate.capped(rules, limits, unpriced)
        checks = [
            *gate.alert_checks(self._alerts(rules)),
            *gate.model_checks(rules, models),
            *gate.budget_checks(rules, capped, unpriced),
        ]
        return gate.decide(checks, rules.reviewer, request.override, request.by), capped

    def _alerts(self, rules: Rules) -> list[gate.Alerts]:
        if not (rules.alerts_file or rules.alerts_command or rules.alertmanager):
            return []
        from gatework.runtime.start.alert_sources import read_alerts

        return read_alerts(rules, self._settings.home)

    def _keep(self, run: str, prepared: Prepared) -> None:
        start, waits = prepared.start, self._home.waits
        self._home.starts.put(run, start)
        Account(self._home.db, run).set_limits(prepared.limits)
        asks = (input_values.question(run, prepared.workflow, n) for n in prepared.missing)
        waits.record(run, _NO_STEP, list(asks))
        self._home.machines.place(run, prepared.settings.skill, dispatched=start.dispatched)
        if start.dispatched:
            waits.mark_seen(run, _NO_STEP)
            self._home.runs.set_status(run, "running")
        elif prepared.missing:
            self._home.runs.set_status(run, "waiting")
        else:
            closed = gate.refusal(start.stages["gate"], f"gatework resume {run} --override")
            self._home.runs.set_status(run, "failed", say(closed))

    def _refuse_twin(self, start: Start, settings: RunSettings, run: str = "") -> None:
        workflow, key = start.stages["load"].facts["workflow"], start.stages["key"].facts.get("key")
        self._refuse_held(workflow, key, settings, run)

    def _refuse_held(self, workflow: str, key: str | None, settings: RunSettings, run: str) -> None:
        if settings.again or not key:
            return
        others = (
            self._home.runs.get(id) for id in self._home.starts.aimed_at(target_of(workflow, key))
        )
        for other in sorted(filter(None, others), key=lambda one: one.created, reverse=True):
            states = (one.state for one in self._home.proposals.of_run(other.id))
            if other.id != run and holds_target(other.status, states):
                raise Exists(other.id, key)


def refuse_missing(workflow: Workflow, missing: Sequence[str]) -> None:
    needs: list[Phrase] = []
    for name in missing:
        needs.append(_NEEDS.fill(workflow=workflow.name, name=name))
        needs.append(translated_for(workflow.file, workflow.inputs[name].ask))
    if needs:
        raise Refused(joined(needs, SPACE))


def _limits(
    base: Mapping[str, float], budget: Budget | None, settings: RunSettings
) -> dict[str, float]:
    limits = budgets.changed(base, budget)
    budgets.check_priced(limits, [settings.model, settings.judge.model])
    return limits
