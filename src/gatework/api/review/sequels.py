"""What came of feedback, an edit or an answer: a new version, work under way, or an error."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

from gatework.api.review import messages
from gatework.api.review.approvers import check_approver
from gatework.effects import Decider, Proposal
from gatework.flow import slot_of
from gatework.flow.journal import Journal
from gatework.flow.state import ENDED, Frame
from gatework.runtime.home import Home
from gatework.types import Refused

# `briefed` waits for a host's agent, and `ended` has left nothing to review.
Stage: TypeAlias = Literal["followed", "working", "briefed", "failed", "ended"]


@dataclass(frozen=True)
class Sequel:
    """`successor` is what took the place of `id`, if that was `followed`.

    `wrote` is the reviewer's feedback, answer or new wording.
    """

    id: str
    run: str
    stage: Stage
    successor: str = ""
    error: str = ""
    wrote: str = ""


def is_sent_back(proposal: Proposal) -> bool:
    return proposal.state == "rejected" and bool(proposal.reason)


def sequel(home: Home, id: str) -> Sequel | None:
    """Return None unless `id` is a proposal that was sent back, or an answered question."""
    record, proposal = home.waits.get(id), home.proposals.get(id)
    if record is None:
        return None
    if proposal and is_sent_back(proposal):
        found = _Run(home, proposal.run).after_redo(proposal)
        return replace(found, wrote=_wrote(home, proposal))
    if record.wait.kind == "question" and record.state == "settled":
        found = _Run(home, record.wait.run).after(id, record.key)
        return replace(found, wrote=record.answer if isinstance(record.answer, str) else "")
    return None


def redos(home: Home, turned_down: list[Proposal]) -> list[Sequel]:
    """Follow those that were sent back, in the runs where something may still come of it."""
    sent_back = [one for one in turned_down if is_sent_back(one)]
    ids = list({one.run for one in sent_back})
    troubled = home.runs.ever_failed(ids)
    runs = {
        id: _Run(home, id)
        for id in ids
        if (record := home.runs.get(id)) and (record.status != "done" or id in troubled)
    }
    return [runs[one.run].after_redo(one) for one in sent_back if one.run in runs]


def give_up(home: Home, id: str, by: Decider) -> None:
    """Drop a proposal whose redo failed or gave nothing. A file can then be restored as it was."""
    found, proposal = sequel(home, id), home.proposals.get(id)
    if not (found and proposal and found.stage in ("failed", "ended")):
        raise Refused(messages.NO_FAILED_REDO)
    check_approver(home, by, proposal.run)
    with home.db.transaction():
        home.proposals.remark(proposal, "")
        home.proposals.record_decision(proposal, "rejected", by)
        home.runs.touch(proposal.run)


class _Run:
    """One run's record, of which each part is read once, and only if it is needed."""

    def __init__(self, home: Home, id: str) -> None:
        self._home = home
        self._record = home.find_run(id)

    @cached_property
    def _proposals(self) -> list[Proposal]:
        return self._home.proposals.of_run(self._record.id)

    @cached_property
    def _journal(self) -> Journal:
        return self._home.runs.journal(self._record.id)

    def after_redo(self, proposal: Proposal) -> Sequel:
        at = [one.id for one in self._proposals].index(proposal.id)
        later = [one for one in self._proposals[at:] if one.step != proposal.step]
        found = [one for one in later if slot_of(one.step) == slot_of(proposal.step)]
        if not found:
            # In a `repeat`, the same step offers the next version from another slot.
            within, name = self._branch(proposal.step).slot, _name(proposal.step)
            found = [
                p for p in later if slot_of(p.step).startswith(within) and _name(p.step) == name
            ]
        found.sort(key=lambda one: one.draft.name != proposal.draft.name)
        # A proposal is recorded a moment before its wait, and cannot be shown until then.
        if found and (found[0].state != "pending" or self._home.waits.get(found[0].id)):
            return Sequel(proposal.id, proposal.run, "followed", found[0].id)
        return self.after(proposal.id, proposal.step)

    def after(self, id: str, step: str) -> Sequel:
        """Say where the work around `step` stands."""
        run = self._record
        if run.status == "cancelled":
            return Sequel(id, run.id, "ended")
        branch = self._branch(step)
        cells = list(branch.walk())
        busy = any(one.state in ("queued", "running") for one in cells)
        if (busy and run.status == "running") or step in self._home.waits.unseen(run.id):
            return Sequel(id, run.id, "working")
        waits = [
            one.wait
            for one in self._home.waits.open_records(run.id)
            if slot_of(one.key).startswith(branch.slot)
        ]
        if successor := next((one.id for one in waits if one.kind != "brief"), None):
            return Sequel(id, run.id, "followed", successor)
        if waits:
            return Sequel(id, run.id, "briefed")
        failures = (one for one in self._journal.failures() if one.key.startswith(branch.key))
        if failure := next(failures, None):
            return Sequel(id, run.id, "failed", error=failure.message)
        if all(one.state in ENDED for one in cells):
            return Sequel(id, run.id, "ended")
        if run.status == "failed":
            return Sequel(id, run.id, "failed", error=run.error)
        return Sequel(id, run.id, "ended" if run.status == "done" else "working")

    def _branch(self, step: str) -> Frame:
        """Return the item of a list that `step` works on, or else the whole run."""
        top, slot = self._journal.scheduler.top, slot_of(step)
        cell = next((one for one in top.walk() if one.slot == slot), None)
        around = cell.frame.items() if cell else []
        return next((frame for frame, fan in around if fan.is_list), top)


def _wrote(home: Home, proposal: Proposal) -> str:
    if not (edit := home.proposals.reviews.edit(proposal.id)):
        return proposal.reason
    shown = {point.claim for point in home.proposals.reviews.get(proposal.id).points}
    reworded = (point["claim"] for point in edit["points"] if point["claim"] not in shown)
    return edit["text"] or "\n".join(reworded)


def _name(step: str) -> str:
    return slot_of(step).rpartition(".")[2]
