"""Decisions on proposals: approve, reject, edit, undo and resolve."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from gatework.api.review import messages
from gatework.api.review.amending import amend, settle
from gatework.api.review.approvers import check_approver
from gatework.api.review.edits import checked
from gatework.api.runs.control import drive, go_on, show
from gatework.api.runs.run import Run
from gatework.effects import Decider, Proposal
from gatework.effects.gone_folders import require_folders
from gatework.effects.restore import latest_version
from gatework.effects.reviews import doubted
from gatework.effects.undo import is_half_undone
from gatework.runtime.home import Home
from gatework.runtime.senders import keep_if_relayed
from gatework.runtime.waits import open_waits
from gatework.system import processes
from gatework.system.current_user import current_user
from gatework.text.proposal_states import PROPOSAL_STATES
from gatework.types import SPACE, GateworkError, Json, Phrase, Refused, Wait, joined, say


class NotLanded(GateworkError):
    """Something approved did not land. The rest did, and `run` shows what waits again."""

    code = "not-landed"

    def __init__(self, message: Phrase | str, run: Run) -> None:
        super().__init__(message)
        self.run = run


async def approve(
    home: Home,
    *shown: str | Wait,
    keep: Sequence[str] = (),
    by: Decider | None = None,
    wait: bool = True,
) -> Run:
    if keep and len(shown) > 1:
        raise Refused(messages.KEEP_ONE)
    proposals = []
    with home.db.transaction():
        for one in shown:
            proposal = _proposal(home, one)
            check_approver(home, by or _program(), proposal.run)
            home.proposals.approve(proposal, by or _program(), tuple(keep))
            done = ("approved", "applying", "applied")
            if proposal.state not in ("pending", *done):
                raise _too_late(proposal, "approved")
            home.waits.settle(proposal.id, None)
            proposals.append(_proposal(home, proposal.id))
        # Another machine's target is left to that machine's worker, which the decision wakes.
        theirs = [one for one in proposals if home.machines.elsewhere(one.run)]
        ours = [one for one in proposals if one not in theirs]
        # Inside the transaction, so that a refusal leaves them all waiting.
        require_folders(home.proposals, (one for one in ours if one.state == "approved"))
    # Before they land, since a proposal may rewrite its own source.
    cautions = await asyncio.to_thread(_cautions, home, proposals)
    landed = [await processes.in_thread(home.services.effects.land, one) for one in ours]
    runs, fine = [one.run for one in proposals], ("applied", "rejected")
    run = await go_on(home, runs, wait or any(one.state not in fine for one in landed))
    landed += [_proposal(home, one.id) for one in theirs if wait]
    lost = {one.id for one in landed if one.state in ("stale", "failed")}
    run = replace(run, approved_with=[one for one in cautions if one["id"] not in lost])
    if all(one.state in fine for one in landed):
        return run
    # A stale proposal that its step no longer offers, since another run landed it, is fine.
    offered = {one.id for one in home.waits.listed()}
    missed = [p for p in landed if p.state in ("failed", "unknown") or p.id in offered]
    if missed:
        raise NotLanded(_why_not_landed(missed, run.id), run)
    return run


async def approve_all(home: Home, run: str, *, by: Decider | None = None) -> Run:
    id = home.find_run(run).id
    waits = [one for one in await asyncio.to_thread(open_waits, home, id) if one.kind == "approval"]
    if waits:
        return await approve(home, *waits, by=by)
    # An earlier command may have recorded its yes, and have ended before acting on it.
    return await (go_on(home, [id]) if home.waits.unseen(id) else show(home, id))


async def reject(
    home: Home, *shown: str | Wait, why: str = "", by: Decider | None = None, wait: bool = True
) -> Run:
    proposals = []
    with home.db.transaction():
        for one in shown:
            proposal = _proposal(home, one)
            if proposal.state not in ("pending", "rejected"):
                raise _too_late(proposal, "rejected")
            record = home.waits.get(proposal.id)
            if why.strip() and record and not record.wait.detail["redos_left"]:
                raise Refused(messages.NO_REDO.fill(id=proposal.id))
            home.proposals.decide(proposal, "rejected", by or _program(), why.strip())
            keep_if_relayed(home, proposal.run, [why])
            home.waits.settle(proposal.id, None)
            proposals.append(proposal)
    return await go_on(home, [one.run for one in proposals], wait)


async def edit(
    home: Home,
    shown: str | Wait,
    edit: str | Mapping[str, Json],
    *,
    by: Decider | None = None,
    wait: bool = True,
) -> Run:
    proposals = home.proposals
    with home.db.transaction():
        proposal = _proposal(home, shown)
        if proposal.state != "pending":
            raise _too_late(proposal, "edited")
        made = checked(edit, proposals.reviews.get(proposal.id))
        proposals.reviews.keep_edit(proposal.id, made)
        keep_if_relayed(home, proposal.run, [made.text, *(point.claim for point in made.points)])
        proposals.decide(proposal, "rejected", by or _program(), say(messages.EDITED))
        home.waits.settle(proposal.id, None)
    return await go_on(home, [proposal.run], wait)


async def undo(home: Home, id: str, *, by: Decider | None = None) -> Run | None:
    proposal = to_undo(home, id)
    home.machines.require_here(proposal.run)
    # A file that an interrupted restore has brought back is to be undone too.
    await settle(home, proposal.run)
    await amend(home, proposal.run, partial(home.services.effects.undo, proposal, by or _program()))
    return await _unless_pruned(home, proposal.run)


async def restore(home: Home, id: str, *, by: Decider | None = None) -> Run | None:
    proposal, by = to_restore(home, id), by or _program()
    home.machines.require_here(proposal.run)
    check_approver(home, by, proposal.run)
    # Repeating a restore that was interrupted at its very end is no mistake.
    await settle(home, proposal.run)
    if not _is_restored(home, proposal):
        await amend(home, proposal.run, partial(home.services.effects.restore, proposal, by))
    return await _unless_pruned(home, proposal.run)


def to_undo(home: Home, id: str) -> Proposal:
    versions = home.proposals.offered(id) if id else []
    landed = [one for one in versions if one.state == "applied" or is_half_undone(one)]
    return landed[-1] if landed else _proposal(home, id)


def to_restore(home: Home, id: str) -> Proposal:
    return (latest_version(home.proposals, id) if id else None) or _proposal(home, id)


async def resolve(home: Home, id: str, *, happened: bool, by: Decider | None = None) -> Run:
    proposal, by = _proposal(home, id), by or _program()
    if proposal.state != "unknown":
        raise _too_late(proposal, "resolved")
    check_approver(home, by, proposal.run)
    await asyncio.to_thread(home.services.effects.resolve, proposal, happened, by)
    await drive(home, home.find_run(proposal.run), retry_failed=True)
    return await show(home, proposal.run)


def _is_restored(home: Home, gone: Proposal) -> bool:
    return gone.state in ("rejected", "undone") and _proposal(home, gone.id).state == "applied"


async def _unless_pruned(home: Home, run: str) -> Run | None:
    return await show(home, run) if home.runs.get(run) else None


def _cautions(home: Home, proposals: Sequence[Proposal]) -> list[dict[str, Json]]:
    approved = [one for one in proposals if one.state == "approved"]
    found, listed = home.cautions.of({one.id: one.run for one in approved}), []
    for one in approved:
        cautions = found.get(one.id, {})
        cautions.pop("failed_redo", None)
        points = home.proposals.reviews.get(one.id).points if one.kept else ()
        if kept := doubted(point for point in points if point.option in one.kept):
            cautions["doubts"] = [*cautions.get("doubts", ()), *kept]
        record = home.waits.get(one.id)
        if record and "upstream" in record.wait.detail:
            cautions["upstream"] = record.wait.detail["upstream"]
        if cautions:
            listed.append({"id": one.id, "title": one.draft.title, **cautions})
    return listed


def _proposal(home: Home, shown: str | Wait) -> Proposal:
    id = shown if isinstance(shown, str) else shown.id
    found = home.proposals.find(id) if id else []
    if len(found) != 1:
        words = messages.SEVERAL if found else messages.NO_PROPOSAL
        if id and home.runs.get(id):
            words = messages.IS_A_RUN
        raise Refused(joined([words.fill(id=id), messages.LISTS], SPACE), code="unknown-proposal")
    if isinstance(shown, Wait) and shown.detail["digest"] != found[0].digest:
        raise Refused(messages.CHANGED.fill(id=id), code="stale")
    return found[0]


def _why_not_landed(missed: Sequence[Proposal], run: str) -> Phrase:
    first = missed[0]
    words = messages.MAYBE_NOT_LANDED if first.state == "unknown" else messages.NOT_LANDED
    parts = [words.fill(id=first.id, reason=first.reason)]
    parts += [messages.OTHERS_NOT_LANDED.fill(count=len(missed) - 1)] if missed[1:] else []
    unknown = next((one.id for one in missed if one.state == "unknown"), None)
    remedy = messages.ASK_TARGET.fill(run=run, id=unknown) if unknown else messages.SEE_REVIEW
    return joined([*parts, remedy], SPACE)


def _too_late(proposal: Proposal, verb: str) -> Refused:
    remedy = messages.UNDO.fill(id=proposal.id) if proposal.state == "applied" else messages.LISTS
    state = PROPOSAL_STATES[proposal.state]
    words = messages.TOO_LATE.fill(id=proposal.id, state=state, verb=messages.VERBS[verb])
    return Refused(joined([words, remedy], SPACE))


def _program() -> Decider:
    return Decider(current_user(), "python")
