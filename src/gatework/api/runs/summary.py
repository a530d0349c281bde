"""Describes a run from its record."""

from contextlib import suppress

from gatework.agents import Card
from gatework.api.runs.kept_replays import failures_of
from gatework.api.runs.run import Run
from gatework.flow import Failure, RunRecord
from gatework.plugins.run_settings import RunSettings
from gatework.plugins.step_remarks import StepRemarks
from gatework.runtime.home import Home
from gatework.runtime.interruption import is_interrupted
from gatework.runtime.start.agent_cards import cards_of
from gatework.runtime.start.result import advice_on, result
from gatework.runtime.start.stages import pending
from gatework.runtime.waits import open_waits
from gatework.types import GateworkError, Json, Refused, say


def describe(home: Home, record: RunRecord) -> Run:
    proposals = home.proposals.of_run(record.id)
    start = home.starts.get(record.id)
    failures = failures_of(home, record)
    remarks = StepRemarks(home.db).of_run(record.id)
    begun = start is None or start.dispatched
    last = pending("result")
    there = home.machines.elsewhere(record.id)
    if begun:
        last = result(record.status, proposals, len(failures), _advice(home, record, failures))
    return Run(
        id=record.id,
        workflow=record.workflow,
        status=record.status,
        folder=home.machines.folder(record),
        outputs=_outputs(home, record) if begun else {},
        waits=open_waits(home, record.id),
        usage=home.conversations.usage(record.id),
        model=RunSettings.from_json(record.settings).model.label,
        created=record.created,
        error=record.error,
        failures=failures,
        unknown=[p.id for p in proposals if p.state == "unknown"],
        machine=there.machine if there else "",
        protocol=[*start.stages.values(), last] if start else [],
        remarks=[*dict.fromkeys(say(one) for said in remarks.values() for one in said)],
        interrupted=is_interrupted(home, record),
    )


def _outputs(home: Home, record: RunRecord) -> dict[str, Json]:
    try:
        return home.views.outputs(record, home.registry_of(record))
    except GateworkError as error:
        # Another machine's run may use a skill that is not here. It publishes at rest.
        if error.code == "unknown-plugin" and home.machines.elsewhere(record.id):
            return {}
        raise


def receipt(home: Home, run: str) -> Run:
    """Describe a run that is about to go on, without its outputs, waits and failures."""
    record = home.find_run(run)
    there = home.machines.elsewhere(record.id)
    return Run(
        id=record.id,
        workflow=record.workflow,
        status="running" if home.waits.unseen(run) else record.status,
        folder=home.machines.folder(record),
        outputs={},
        waits=[],
        usage=home.conversations.usage(run),
        model=RunSettings.from_json(record.settings).model.label,
        created=record.created,
        error=record.error,
        failures=[],
        machine=there.machine if there else "",
    )


def _advice(home: Home, record: RunRecord, failures: list[Failure]) -> list[dict[str, str]]:
    if not failures:
        return []
    registry, spoken = home.registry_of(record), home.conversations.conversations(record.id)
    cards: dict[str, Card] = {}
    # A card that is broken or gone by now must not hide the failure itself.
    with suppress(Refused):
        cards = {one.name: one for one in cards_of(home.runs.workflow(record.id), registry)}
    for agent in {one.agent for one in spoken} - cards.keys():
        with suppress(Refused):
            cards[agent] = registry.card(agent)
    return list(advice_on(failures, spoken, list(cards.values())))
