"""Which models a resumed run goes on with. It keeps its own, unless others are named."""

import logging
from contextlib import suppress
from dataclasses import asdict, replace

from gatework.agents import Account, ModelChoice, budgets
from gatework.flow import RunRecord
from gatework.plugins.judge_choice import check_models
from gatework.plugins.run_settings import RunSettings
from gatework.runtime.home import Home
from gatework.runtime.settings import Settings
from gatework.runtime.start import gate
from gatework.runtime.start.gate_settings import rules_for
from gatework.types import Phrase, Refused, say

_HALF_OFFLINE = Phrase(
    "Run {run} began with {old} and cannot go on with {new}, since offline work is of another "
    "kind. Start it anew with --model and --again.",
    "运行 {run} 开始时使用 {old}，不能改用 {new} 继续，因为离线处理是另一种做法。"
    "请加上 --model 和 --again 重新启动。",
)
_KEPT = Phrase(
    "Run {run} goes on with {old}, which it began with, and not with {new}. "
    "To change that: `gatework resume {run} {flag} {name}`.",
    "运行 {run} 将继续使用开始时的 {old}，而不是 {new}。"
    "如需更换：`gatework resume {run} {flag} {name}`。",
)
_CHANGED = Phrase(
    "Run {run} goes on with {model}. Finished steps stay as they are; to redo one, reject its "
    "proposal with --why, or start anew with --again.",
    "运行 {run} 改用 {model} 继续。已完成的步骤保持不变；如需重做，"
    "请用 --why 退回相应提案，或加上 --again 重新启动。",
)
_log = logging.getLogger(__name__)


def choose_models(
    home: Home, record: RunRecord, model: str | None, judge: str | None, override: str
) -> RunRecord:
    """Return the run with the models that it goes on with, and say which. Hold its lock."""
    kept = RunSettings.from_json(record.settings)
    wanted = _with_models(record.id, kept, home.settings, model, judge)
    pairs = ((kept.model, wanted.model), (kept.judge.model, wanted.judge.model))
    if changed := [new.label for old, new in pairs if old.label != new.label]:
        _change(home, record, wanted, gate.reason_of(override))
        _log.warning(say(_CHANGED, run=record.id, model=changed[0]))
    elif wanted != kept:
        home.runs.restate(record.id, record.inputs, asdict(wanted))
    if not (model or judge):
        for words in _passed_over(record.id, wanted, home.settings):
            _log.warning(say(words))
    return home.find_run(record.id)


def other_model(record: RunRecord, now: Settings) -> str:
    """Name the model of the settings, if the run has another and could go on with this one."""
    kept = RunSettings.from_json(record.settings).model
    with suppress(Refused):
        chosen = now.model_choice()
        if not (kept.offline or chosen.offline) and chosen.label != kept.label:
            return chosen.label
    return ""


def _change(home: Home, record: RunRecord, settings: RunSettings, override: str) -> None:
    """Only to models with which the run could have begun."""
    run, models = record.id, [settings.model, settings.judge.model]
    check_models(settings.model, settings.judge, home.model_keys)
    limits = Account(home.db, run).limits()
    budgets.check_priced(limits, models)
    # A run that is not dispatched has its gate still ahead.
    if (start := home.starts.get(run)) and start.dispatched:
        rules = rules_for(home.settings.gate, record.workflow)
        spending = gate.budget_checks(rules, limits, gate.unpriced_among(rules, models))
        start = gate.passed_later(start, [*gate.model_checks(rules, models), *spending], override)
    with home.db.transaction():
        if start:
            home.starts.put(run, start)
        home.runs.restate(run, record.inputs, asdict(settings))
        # With no answer, so that each step that waits for a brief asks its model anew.
        for wait in home.waits.listed(run):
            if wait.kind == "brief":
                home.waits.settle(wait.id, None)


def _with_models(
    run: str, kept: RunSettings, now: Settings, model: str | None, judge: str | None
) -> RunSettings:
    """A judge that was the writer's model follows it. Addresses come from the settings."""
    now = replace(now, model=model or now.model, verifier_model=judge or now.verifier_model)
    writer = now.model_choice() if model else _refitted(kept.model, now)
    if writer.offline != kept.model.offline:
        raise Refused(_HALF_OFFLINE.fill(run=run, old=kept.model.label, new=writer.label))
    if judge:
        return replace(kept, model=writer, judge=now.judge_choice())
    own = kept.judge if kept.judge.named else replace(kept.judge, model=writer)
    return replace(kept, model=writer, judge=own)


def _passed_over(run: str, kept: RunSettings, now: Settings) -> list[Phrase]:
    """Say which of the models in the settings the run will not use."""
    pairs = []
    if now.model and not (kept.model.offline or now.model_choice().offline):
        pairs.append((kept.model, now.model_choice(), "--model"))
    if now.verifier_model:
        pairs.append((kept.judge.model, now.judge_choice().model, "--verifier-model"))
    return [
        _KEPT.fill(run=run, old=old.label, new=new.label, flag=flag, name=new.name)
        for old, new, flag in pairs
        if old.label != new.label
    ]


def _refitted(model: ModelChoice, now: Settings) -> ModelChoice:
    """Setting context_tokens is the remedy for an input that did not fit, so it counts at once."""
    if now.context_tokens and now.model == model.name:
        return replace(model, context_tokens=now.context_tokens)
    return model
