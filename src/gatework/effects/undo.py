"""Takes a landed change back.

Before the act the proposal becomes `unknown`, with who began the undo, so it never says `applied`
of a change that has gone. After a crash or an error the target is asked: the proposal is then
`undone`, `applied` again, or, if the change is neither gone nor whole, `unknown` until the undo
is repeated.
"""

from contextlib import suppress
from dataclasses import asdict, replace

from gatework.effects import apply_messages as messages
from gatework.effects.gone_folders import require_folders
from gatework.effects.proposals import Proposals
from gatework.effects.types import Decider, Effect, Proposal
from gatework.types import GateworkError, say

# The reason of an undo whose target has not been asked since it began.
BEGUN = (messages.UNDOING.en, messages.UNDOING.zh)


def is_half_undone(proposal: Proposal) -> bool:
    """Release 0.1.0 left such a proposal `applied`, and changed only its reason."""
    if proposal.state == "applied":
        return proposal.reason in BEGUN
    return proposal.state == "unknown" and "undo" in proposal.around


class Undo:
    """Use it under the lock for the proposal's kind. The effect knows the proposal as `try_id`."""

    def __init__(
        self, proposals: Proposals, effect: Effect, proposal: Proposal, try_id: str
    ) -> None:
        self._proposals = proposals
        self._effect = effect
        self._proposal = proposal
        found = None if proposal.around.get("vacant") else proposal.found
        state = "unknown" if is_half_undone(proposal) else proposal.state
        self._shown = replace(proposal, id=try_id, found=found, state=state)

    def run(self, by: Decider) -> None:
        """Begin it, or finish one that was interrupted."""
        before, is_repeated = self._proposal, is_half_undone(self._proposal)
        require_folders(self._proposals, [before])
        self._begin(by, was_whole=self._was_whole if is_repeated else self._is_whole())
        try:
            # Asked first, or a copy of a file that has gone would be taken for the file, moved.
            if not (is_repeated and self._was_whole and self._is_gone()):
                self._effect.undo(self._shown)
        except (GateworkError, OSError) as error:
            is_edited = isinstance(error, GateworkError) and error.code == "edited"
            # An interrupted undo leaves what looks like the user's own removal.
            if not ((self._was_whole or (is_repeated and is_edited)) and self._is_gone()):
                if self._is_whole() or not (is_repeated or self._was_whole):
                    reason = "" if is_repeated else before.reason
                    self._proposals.move(self._proposal, "applied", reason=reason)
                else:
                    self._leave_unfinished()
                raise
        self._proposals.decide(self._proposal, "undone", by)

    def settle(self) -> None:
        """Record what an interrupted undo has left. Nothing is changed but the record."""
        if self._proposal.state == "applied":
            self._begin(None, was_whole=False)
        by = self._proposal.around["undo"]["by"]
        if self._is_whole():
            reason = say(messages.UNDO_DID_NOTHING, id=self._proposal.id)
            self._proposals.move(self._proposal, "applied", reason=reason)
        # A file that had been moved was missing from its place all along.
        elif self._was_whole and self._is_gone():
            self._proposals.decide(self._proposal, "undone", Decider(**by))
        else:
            self._leave_unfinished()

    @property
    def _was_whole(self) -> bool:
        """Whether the change was as it had landed when the undo began."""
        begun = self._proposal.around["undo"] if self._proposal.state == "unknown" else {}
        return bool(begun.get("was_whole"))

    def _begin(self, by: Decider | None, *, was_whole: bool) -> None:
        begun = {"by": by and asdict(by), "was_whole": was_whole}
        self._proposal = self._proposals.begin_undo(self._proposal, begun, say(messages.UNDOING))

    def _leave_unfinished(self) -> None:
        self._proposals.remark(self._proposal, say(messages.UNDO_UNFINISHED, id=self._proposal.id))

    def _is_whole(self) -> bool:
        with suppress(GateworkError, OSError):
            receipt = self._effect.read_back(self._shown)
            return receipt is not None and receipt == self._shown.receipt
        return False

    def _is_gone(self) -> bool:
        with suppress(GateworkError, OSError):
            # On a disk that is not connected, everything looks gone.
            require_folders(self._proposals, [self._proposal])
            is_as_found = self._effect.observe(self._shown.draft) == self._shown.found
            return is_as_found and self._effect.read_back(self._shown) is None
        return False
