"""Long-term memory, and the effect `memory`, which alone writes to it.

A change is `{"agent", "text"}`.
"""

from gatework.effects import Proposal
from gatework.store import Database, Values, now
from gatework.types import Draft, Json


class Memory:
    all_or_nothing = True

    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    def of(self, agent: str) -> dict[str, str]:
        """Return an agent's memories, newest first, each with the day on which it was kept."""
        kept: dict[str, str] = {}
        sql = "SELECT content, created FROM memories WHERE agent = ? ORDER BY created DESC"
        for row in self._db.query(sql, (agent,)):
            kept.setdefault(self._values.load(row["content"]), row["created"][:10])
        return kept

    def observe(self, draft: Draft) -> Json:
        # A memory is only ever added, so nothing that it was approved against can move.
        return None

    def preview(self, proposal: Proposal) -> str:
        return str(proposal.draft.change["text"])

    def apply(self, proposal: Proposal) -> None:
        change = proposal.draft.change
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO memories (proposal, agent, content, created) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO NOTHING",
                (proposal.id, change["agent"], self._values.dump(change["text"]), now()),
            )

    def read_back(self, proposal: Proposal) -> Json | None:
        row = self._db.one("SELECT agent, content FROM memories WHERE proposal = ?", (proposal.id,))
        return row and {"agent": row["agent"], "text": self._values.load(row["content"])}

    def undo(self, proposal: Proposal) -> None:
        self._db.execute("DELETE FROM memories WHERE proposal = ?", (proposal.id,))
