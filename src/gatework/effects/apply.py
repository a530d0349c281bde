"""Applies approved proposals, once, and takes them back.

Invariants:
- Only an approved proposal is applied, and only while its target is as the reviewer saw it.
- `applying` is on disk before the act. Whoever finds it there asks the target before acting.
  An undo and a restore keep their own orders, in `undo.py` and `restore.py`.
- `applied` means that the change was read back, or that a person vouched for an `unknown` one.
- On the machine that owns a run, one process at a time acts on a kind of target, under a lock
  that dies with it.
"""

import errno
from collections.abc import Callable, Mapping
from dataclasses import replace

from gatework.effects import apply_messages as messages
from gatework.effects import restore_messages
from gatework.effects.file_changes import folder_of, found_beside
from gatework.effects.gone_folders import look_at, require_folders
from gatework.effects.proposals import Proposals
from gatework.effects.restore import restore, settle_restore
from gatework.effects.types import Decider, Effect, Proposal, State
from gatework.effects.undo import BEGUN, Undo, is_half_undone
from gatework.store import Database
from gatework.system.sandbox_messages import MAY_NOT_WRITE
from gatework.system.windows_files import remedy_on_windows
from gatework.text.proposal_states import PROPOSAL_STATES
from gatework.types import (
    SPACE,
    Draft,
    GateworkError,
    Json,
    Phrase,
    Refused,
    joined,
    phrase_of,
    say,
)


class Effects:
    """These methods block, so call them in a thread.

    `find` is given a run and a kind that is not among `kinds`, when that kind is needed.
    """

    def __init__(
        self,
        db: Database,
        kinds: Mapping[str, Effect],
        find: Callable[[str, str], Effect | None] = lambda run, kind: None,
    ) -> None:
        self._find = find
        self._db = db
        self._kinds = kinds
        self._proposals = Proposals(db)

    def offer(self, run: str, step: str, slot: str, draft: Draft) -> Proposal:
        """Record a draft, bound to the present state of its target."""
        effect = self._effect(run, draft)
        found = effect.observe(draft)
        if admit := getattr(effect, "admit", None):
            admit(draft)
        around: dict[str, Json] = {}
        if draft.kind == "file":
            # One that is offered again, since its folder has gone, must not forget that folder.
            earlier = self._proposals.get(Proposals.id_of(run, step, draft.name))
            same = earlier and earlier.draft.change.get("folder") == draft.change["folder"]
            seen = earlier.around.get("folder") if earlier and same else ""
            around["folder"] = seen or look_at(folder_of(draft))
        return self._proposals.offer(run, step, slot, draft, found, around)

    def preview(self, proposal: Proposal) -> str:
        return self._effect(proposal.run, proposal.draft).preview(proposal)

    def land(self, proposal: Proposal) -> Proposal:
        """Take an approved or interrupted proposal as far as it can go; leave any other alone."""
        if proposal.state not in ("approved", "applying", "unknown"):
            return proposal
        with self._db.lock_here(f"effect-{proposal.draft.kind}", wait=True):
            proposal = self._proposals.get(proposal.id) or proposal
            if proposal.state == "approved":
                return self._apply(proposal)
            if proposal.state == "applying":
                return self._ask(proposal) or self._recover(proposal)
            if is_half_undone(proposal):
                self._undo(proposal).settle()
                return self._proposals.get(proposal.id) or proposal
            if proposal.state == "unknown":
                return self._ask(proposal) or self._to(
                    proposal, "failed", reason=say(messages.NOT_THERE)
                )
            return proposal

    def resolve(self, proposal: Proposal, happened: bool, by: Decider) -> Proposal:
        """Settle an `unknown` proposal on a person's word. Nothing is sent.

        If it happened, it is `applied` with no receipt. If not, it is `failed`, and so needs a new
        approval before it is tried again; or `undone`, if an undo had left it in doubt.
        """
        with self._db.lock_here(f"effect-{proposal.draft.kind}", wait=True):
            proposal = self._proposals.get(proposal.id) or proposal
            if proposal.state != "unknown":
                raise Refused(
                    messages.NOT_IN_DOUBT.fill(
                        id=proposal.id, state=PROPOSAL_STATES[proposal.state], run=proposal.run
                    ),
                    code="not-unknown",
                )
            words = say(
                messages.HAPPENED if happened else messages.DID_NOT_HAPPEN, person=by.person
            )
            gone: State = "undone" if is_half_undone(proposal) else "failed"
            self._proposals.decide(proposal, "applied" if happened else gone, by, words)
            return self._proposals.get(proposal.id) or proposal

    def undo(self, proposal: Proposal, by: Decider) -> None:
        with self._db.lock_here(f"effect-{proposal.draft.kind}", wait=True):
            proposal = self._proposals.get(proposal.id) or proposal
            if proposal.state == "undone":
                return
            if proposal.state != "applied" and not is_half_undone(proposal):
                raise Refused(
                    messages.NOTHING_TO_UNDO.fill(
                        id=proposal.id, state=PROPOSAL_STATES[proposal.state]
                    )
                )
            try:
                self._undo(proposal).run(by)
            except OSError as error:
                message = messages.NOT_UNDONE.fill(id=proposal.id, cause=_explain(error))
                raise GateworkError(message) from error

    def restore(self, proposal: Proposal, by: Decider) -> None:
        """Approve a file that was undone, dropped or deleted, and land it as it was."""
        with self._db.lock_here("effect-file", wait=True):
            proposal = self._proposals.get(proposal.id) or proposal
            try:
                restore(self._proposals, self._kinds["file"], proposal, by)
            except OSError as error:
                message = restore_messages.FAILED.fill(id=proposal.id, cause=_explain(error))
                raise GateworkError(message, code="not-restored") from error

    def settle(self, run: str) -> None:
        """Ask the targets of a run's interrupted undos and restores, and record what they say."""
        for id in self._proposals.undone_or_restored_in_part(run, BEGUN):
            kind = self._proposals.find(id)[0].draft.kind
            with self._db.lock_here(f"effect-{kind}", wait=True):
                proposal = self._proposals.find(id)[0]
                if is_half_undone(proposal):
                    self._undo(proposal).settle()
                else:
                    settle_restore(self._proposals, self._kinds["file"], proposal)

    def _undo(self, proposal: Proposal) -> Undo:
        effect = self._effect(proposal.run, proposal.draft)
        return Undo(self._proposals, effect, proposal, self._this_try(proposal).id)

    def _apply(self, proposal: Proposal) -> Proposal:
        effect = self._effect(proposal.run, proposal.draft)
        try:
            require_folders(self._proposals, [proposal])
            moved = effect.observe(proposal.draft) != proposal.found
            # After a crash, the files beside it may be this proposal's own already.
            if proposal.state == "approved" and proposal.draft.kind == "file":
                proposal = self._look_around(proposal)
        except (GateworkError, OSError) as error:
            return self._to(proposal, "failed", reason=say(_explain(error)))
        if moved:
            return self._to(proposal, "stale", reason=say(messages.MOVED))
        proposal = self._to(proposal, "applying")
        cause = None
        try:
            effect.apply(self._this_try(proposal))
        except (GateworkError, OSError) as error:
            # An error does not prove that nothing happened: the reply may be what was lost.
            cause = _explain(error)
        reason = say(cause or messages.NOT_THERE)
        return self._ask(proposal, cause) or self._to(proposal, "failed", reason=reason)

    def _look_around(self, proposal: Proposal) -> Proposal:
        """Record what an undo will need, and what the folder is as the file lands in it."""
        draft = proposal.draft
        seen: dict[str, Json] = {"folder": look_at(folder_of(draft))}
        if draft.change.get("beside"):
            seen["beside"] = found_beside(draft, self._proposals)
        return self._proposals.keep_around(proposal, **seen)

    def _recover(self, proposal: Proposal) -> Proposal:
        """Go on with an interrupted proposal whose change is not there."""
        if getattr(self._effect(proposal.run, proposal.draft), "all_or_nothing", False):
            return self._apply(proposal)
        # It may have been tried and have failed halfway, and one approval is for one try.
        return self._to(proposal, "failed", reason=say(messages.INTERRUPTED))

    def _ask(self, proposal: Proposal, cause: Phrase | None = None) -> Proposal | None:
        """Ask the target what happened. None means that the change is surely not there.

        `cause` is the error with which the act ended, if it is known.
        """
        try:
            receipt = self._effect(proposal.run, proposal.draft).read_back(self._this_try(proposal))
        except (GateworkError, OSError) as error:
            again = messages.ASK_AGAIN if isinstance(error, OSError) else ""
            said = dict.fromkeys([cause or "", _explain(error), again])
            return self._to(proposal, "unknown", reason=say(joined(said, SPACE)))
        if receipt is None:
            return None
        return self._to(proposal, "applied", receipt=receipt, reason="")

    def _this_try(self, proposal: Proposal) -> Proposal:
        """Give the try after a lost one its own id, since effects record what they sent by id."""
        lost = sum(one.decision == "failed" for one in self._proposals.decisions(proposal.id))
        return replace(proposal, id=f"{proposal.id}-{lost + 1}") if lost else proposal

    def _to(self, proposal: Proposal, state: State, **changes: Json) -> Proposal:
        return self._proposals.move(proposal, state, **changes) or proposal

    def _effect(self, run: str, draft: Draft) -> Effect:
        if (effect := self._kinds.get(draft.kind) or self._find(run, draft.kind)) is None:
            known = ", ".join(self._kinds)
            raise GateworkError(messages.NO_EFFECT.fill(kind=draft.kind, known=known))
        return effect


def _explain(error: Exception) -> Phrase:
    if isinstance(error, OSError) and error.filename:
        remedy = remedy_on_windows(error) or messages.CHECK_FOLDER
        if error.errno in (errno.EROFS, errno.EPERM):
            remedy = joined([remedy, MAY_NOT_WRITE], SPACE)
        return messages.FILE_FAILED.fill(file=error.filename, cause=error.strerror, remedy=remedy)
    return phrase_of(error)
