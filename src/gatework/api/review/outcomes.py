"""What a decision really did, read from the record after it was taken."""

from dataclasses import dataclass

from gatework.api.review import messages
from gatework.effects import Proposal
from gatework.effects.restore import is_note, why_not_restorable
from gatework.runtime.home import Home
from gatework.types import Phrase, Refused

_MOST_LISTED = 10
_SAVED = Phrase("Saved as {path}", "已保存为 {path}")
_COMMITTED = Phrase("Committed to the branch {branch}.", "已提交到分支 {branch}。")
_CARRIED_OUT = Phrase("It was carried out.", "已执行。")
_UNDER_WAY = Phrase("It has not been carried out yet.", "尚未执行。")
_NO_POINT = Phrase(
    "No point was supported, and none was kept.", "没有要点得到支持，也没有保留任何一条。"
)
_SAVED_ALREADY = Phrase("Another run has saved it already.", "另一次运行已经保存过它。")
_WITHDRAWN = Phrase(
    "It was replaced, or its run was cancelled.", "它已被新的版本取代，或所属的运行已取消。"
)


@dataclass(frozen=True)
class Outcome:
    """`state` is the proposal's, and `detail` says where it landed or why it did not.

    `note` is the path of the note that now stands, which another run may have saved. A
    `restorable` proposal can be landed again once it is dropped or undone.
    """

    id: str
    run: str
    title: str
    state: str
    detail: Phrase | str
    note: str
    restorable: bool


def outcome(home: Home, id: str) -> Outcome:
    if (proposal := home.proposals.get(id)) is None:
        raise Refused(messages.NO_PROPOSAL.fill(id=id), code="unknown-proposal")
    return outcome_of(home, proposal)


def outcome_of(home: Home, proposal: Proposal) -> Outcome:
    standing = proposal if proposal.state == "applied" else _rival(home, proposal)
    heading = home.proposals.reviews.heading(proposal.id)
    return Outcome(
        id=proposal.id,
        run=proposal.run,
        title=heading.title if heading else proposal.draft.title,
        state=proposal.state,
        detail=_SAVED_ALREADY if standing and standing is not proposal else _detail(proposal),
        note=_received(standing, "path") if standing and is_note(standing) else "",
        restorable=why_not_restorable(proposal) is None,
    )


def restorable(home: Home, turned_down: list[Proposal]) -> list[Outcome]:
    """Return the latest that were dropped or undone and can be restored, newest first."""
    gone = [one for one in turned_down if why_not_restorable(one) is None]
    decided = {one.id: home.proposals.decisions(one.id) for one in gone}
    gone.sort(key=lambda one: [each.decided for each in decided[one.id][-1:]], reverse=True)
    return [outcome_of(home, one) for one in gone[:_MOST_LISTED]]


def _rival(home: Home, proposal: Proposal) -> Proposal | None:
    """Return what another run landed in the place of a proposal that came too late."""
    if proposal.state not in ("stale", "superseded") or not proposal.draft.subject:
        return None
    landed = home.proposals.landed(proposal.draft.subject)
    return next((one for one in reversed(landed) if one.run != proposal.run), None)


def _detail(proposal: Proposal) -> Phrase | str:
    match proposal.state:
        case "applied":
            if branch := _received(proposal, "branch"):
                return _COMMITTED.fill(branch=branch)
            path = _received(proposal, "path")
            return _SAVED.fill(path=path) if path else _CARRIED_OUT
        case "approved" | "applying":
            return _UNDER_WAY
        case "superseded":
            return _WITHDRAWN
        case "rejected" if proposal.draft.needs_option and not proposal.reason:
            return _NO_POINT
    return proposal.reason


def _received(proposal: Proposal, name: str) -> str:
    """A skill's own effect may give any receipt."""
    value = proposal.receipt.get(name) if isinstance(proposal.receipt, dict) else None
    return value if isinstance(value, str) else ""
