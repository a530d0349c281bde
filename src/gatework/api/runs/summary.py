"""Describes a run from its record."""

from contextlib import suppress

from gatework.agents import Card
from gatework.api.runs.run import Run
from gatework.flow import Failure, RunRecord
from gatework.plugins import RunSettings
from gatework.runtime.runner import Runner
from gatework.runtime.start.agent_cards import cards_of
from gatework.runtime.start.result import advice_on, result
from gatework.runtime.start.stages import pending
from gatework.types import GateworkError, Json, Refused


def describe(runner: Runner, record: RunRecord) -> Run:
    proposals = runner.services.proposals.of_run(record.id)
    start = runner.starter.starts.get(record.id)
    failures = runner.runs.failures(record.id) if runner.runs.ever_failed([record.id]) else []
    begun = start is None or start.dispatched
    last = pending("result")
    there = runner.placing.elsewhere(record.id)
    if begun:
        last = result(record.status, proposals, len(failures), _advice(runner, record, failures))
    return Run(
        id=record.id,
        workflow=record.workflow,
        status=record.status,
        folder=runner.placing.folder(record),
        outputs=_outputs(runner, record) if begun else {},
        waits=runner.open_waits(record.id),
        usage=runner.services.agents.usage(record.id),
        model=RunSettings.from_json(record.settings).model.label,
        created=record.created,
        error=record.error,
        failures=failures,
        unknown=[p.id for p in proposals if p.state == "unknown"],
        machine=there.machine if there else "",
        protocol=[*start.stages.values(), last] if start else [],
    )


def _outputs(runner: Runner, record: RunRecord) -> dict[str, Json]:
    try:
        return runner.views.outputs(record, runner.registry(record))
    except GateworkError as error:
        # Another machine's run may use a skill that is not here. It publishes at rest.
        if error.code == "unknown-plugin" and runner.placing.elsewhere(record.id):
            return {}
        raise


def receipt(runner: Runner, run: str) -> Run:
    """Describe a run that is about to go on, without its outputs, waits and failures."""
    record = runner.find(run)
    there = runner.placing.elsewhere(record.id)
    return Run(
        id=record.id,
        workflow=record.workflow,
        status="running" if runner.waits.unseen(run) else record.status,
        folder=runner.placing.folder(record),
        outputs={},
        waits=[],
        usage=runner.services.agents.usage(run),
        model=RunSettings.from_json(record.settings).model.label,
        created=record.created,
        error=record.error,
        failures=[],
        machine=there.machine if there else "",
    )


def _advice(runner: Runner, record: RunRecord, failures: list[Failure]) -> list[dict[str, str]]:
    if not failures:
        return []
    registry, spoken = runner.registry(record), runner.services.agents.conversations(record.id)
    cards: dict[str, Card] = {}
    # A card that is broken or gone by now must not hide the failure itself.
    with suppress(Refused):
        cards = {one.name: one for one in cards_of(runner.runs.workflow(record.id), registry)}
    for agent in {one.agent for one in spoken} - cards.keys():
        with suppress(Refused):
            cards[agent] = registry.card(agent)
    return list(advice_on(failures, spoken, list(cards.values())))
