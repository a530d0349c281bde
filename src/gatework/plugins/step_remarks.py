"""What steps say beside their results, such as that rules stood in for a model."""

from collections.abc import Sequence
from dataclasses import asdict

from gatework.flow import StepCall
from gatework.store import Database, Values
from gatework.types import Phrase


class StepRemarks:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)

    def keep(self, call: StepCall, remarks: Sequence[Phrase]) -> None:
        """Put these in the place of what the step said in an earlier try or round."""
        where, step = "FROM step_remarks WHERE run = ? AND slot = ?", (call.run, call.slot)
        # Nearly every step has nothing to say, and must not pay for a commit.
        if not remarks and not self._db.one(f"SELECT slot {where}", step):
            return
        with self._db.transaction():
            self._db.execute(f"DELETE {where}", step)
            if remarks:
                self._db.execute(
                    "INSERT INTO step_remarks (run, slot, step_key, remarks) VALUES (?, ?, ?, ?)",
                    (*step, call.key, self._values.dump([*map(asdict, remarks)])),
                )

    def of_run(self, run: str) -> dict[str, list[Phrase]]:
        """Return the remarks by their step's key."""
        sql = "SELECT step_key, remarks FROM step_remarks WHERE run = ? ORDER BY step_key"
        return {
            row["step_key"]: [Phrase(**one) for one in self._values.load(row["remarks"])]
            for row in self._db.query(sql, (run,))
        }
