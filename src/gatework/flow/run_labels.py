"""What a list says of each run, kept beside the run so that thousands can be searched.

A label is derived. It stands for as long as its run has not moved since it was made.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from gatework.store import Database
from gatework.types import Json

DISMISSED = "(dismissed = updated)"
_IDS_PER_QUERY = 500


@dataclass(frozen=True)
class RunFilter:
    """A run must fit every part that is given. `words` are looked for in its label."""

    status: str = ""
    workflow: str = ""
    outcomes: tuple[str, ...] = ()
    words: str = ""
    dismissed: bool | None = None

    @property
    def reads_labels(self) -> bool:
        return bool(self.outcomes or self.words)

    def conditions(self) -> tuple[list[str], list[str]]:
        """Return conditions on the table of runs, and their parameters."""
        where, parameters = ["1 = 1"], []
        for column, value in (("status", self.status), ("workflow", self.workflow)):
            if value:
                where.append(f"{column} = ?")
                parameters.append(value)
        if self.outcomes:
            where.append(f"outcome IN ({', '.join('?' * len(self.outcomes))})")
            parameters += self.outcomes
        for word in _searchable(self.words).split():
            where.append("words LIKE ? ESCAPE '!'")
            parameters.append("%" + re.sub("[!%_]", r"!\g<0>", word) + "%")
        if self.dismissed is not None:
            where.append(DISMISSED if self.dismissed else f"NOT {DISMISSED}")
        return where, parameters


@dataclass(frozen=True)
class KeptLabel:
    """`label` is None if it has to be made, which is then kept under `moved`."""

    moved: int
    label: Json
    dismissed: bool


class RunLabels:
    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, ids: Sequence[str]) -> dict[str, KeptLabel]:
        found = {}
        for start in range(0, len(ids), _IDS_PER_QUERY):
            some = ids[start : start + _IDS_PER_QUERY]
            select = f"SELECT id, moved, labelled, label, {DISMISSED} AS hidden FROM runs"
            for row in self._db.query(f"{select} WHERE id IN ({', '.join('?' * len(some))})", some):
                label = json.loads(row["label"]) if row["labelled"] == row["moved"] else None
                found[row["id"]] = KeptLabel(row["moved"], label, bool(row["hidden"]))
        return found

    def outdated(self) -> list[str]:
        return [row["id"] for row in self._db.query("SELECT id FROM runs WHERE labelled <> moved")]

    def keep(self, id: str, moved: int, label: Json, *, outcome: str, words: str) -> None:
        self._db.execute(
            "UPDATE runs SET labelled = ?, label = ?, outcome = ?, words = ? WHERE id = ?",
            (moved, json.dumps(label), outcome, _searchable(words), id),
        )


def _searchable(words: str) -> str:
    """Fold case here, since the two databases do it differently. Neither takes every character."""
    return words.casefold().replace("\0", " ").encode(errors="replace").decode()
