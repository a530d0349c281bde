"""Effects whose target cannot be asked whether they happened, so its reply is the only receipt.

A call is recorded before it is made. One without a recorded reply stays unknown, and is not made
again, until a person says what became of it.
"""

from abc import ABC, abstractmethod

from gatework.effects import Proposal
from gatework.store import Database, Values
from gatework.types import Draft, GateworkError, Json, Phrase, Refused, derive_id

LIMIT_BYTES = 5_000_000
_NO_REPLY = Phrase(
    "The call was sent to {target} and no reply came. "
    "It will not be sent again: look there yourself.",
    "调用已发往 {target}，但没有收到回复。不会再次发送，请自行到那里查看。",
)
_NO_UNDO = Phrase(
    "A call to {target} cannot be undone. Take it back there yourself.",
    "对 {target} 的调用无法撤销。请自行到那里撤回。",
)


class NotDone(GateworkError):
    """The call is known to have failed, so it may be proposed again."""


class CallEffect(ABC):
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    @abstractmethod
    def target(self, change: Json) -> str:
        """Name what is called."""

    @abstractmethod
    def preview(self, proposal: Proposal) -> str:
        """Show exactly what would be called."""

    @abstractmethod
    def prepare(self, change: Json) -> None:
        """Raise whatever can be known to go wrong before the call is made."""

    @abstractmethod
    def call(self, change: Json, key: str) -> Json:
        """Return the reply. Any error but `NotDone` leaves the outcome unknown.

        `key` is the same whenever this call is tried again.
        """

    def read(self, change: Json) -> Json:
        """Make a call that changes nothing, and so needs no record."""
        self.prepare(change)
        return self.call(change, "")

    def receipt(self, reply: Json) -> Json:
        return reply

    def observe(self, draft: Draft) -> Json:
        return None

    def apply(self, proposal: Proposal) -> None:
        self.prepare(proposal.draft.change)
        self._db.execute("INSERT INTO effect_calls (proposal) VALUES (?)", (proposal.id,))
        key = derive_id(proposal.run, proposal.step, proposal.digest, length=32)
        try:
            reply = self.call(proposal.draft.change, key)
        except NotDone:
            self._db.execute("DELETE FROM effect_calls WHERE proposal = ?", (proposal.id,))
            raise
        with self._db.transaction():
            self._db.execute(
                "UPDATE effect_calls SET reply = ? WHERE proposal = ?",
                (self._values.dump(reply), proposal.id),
            )

    def read_back(self, proposal: Proposal) -> Json | None:
        row = self._db.one("SELECT reply FROM effect_calls WHERE proposal = ?", (proposal.id,))
        if row and row["reply"] is None:
            raise GateworkError(_NO_REPLY.fill(target=self.target(proposal.draft.change)))
        return row and self.receipt(self._values.load(row["reply"]))

    def undo(self, proposal: Proposal) -> None:
        target = self.target(proposal.draft.change)
        raise Refused(_NO_UNDO.fill(target=target))
