"""Which models a resumed run goes on with. It keeps its own, unless others are named."""

from dataclasses import replace

from gatework.agents import ModelChoice
from gatework.plugins.run_settings import RunSettings
from gatework.runtime.settings import Settings
from gatework.types import Phrase, Refused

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


def with_models(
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


def passed_over(run: str, kept: RunSettings, now: Settings) -> list[Phrase]:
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
