"""Frees the values stored by hash that nothing refers to."""

import re
from collections.abc import Iterable

from gatework.store.database import Database
from gatework.store.tables import Table

# Loose about the quotes: the journal holds a list's items as JSON within JSON.
_REFERENCE = re.compile(r"\$blob\W+([0-9a-f]{64})")


def sweep(db: Database, tables: Iterable[Table]) -> int:
    """Drop the blobs that no row refers to, directly or through other blobs."""
    found: set[str] = set()
    for table in (one.name for one in tables if one.holds_values):
        for row in db.query(f"SELECT * FROM {table}"):
            found.update(_REFERENCE.findall(" ".join(map(str, row.values()))))
    unmarked = {row["hash"] for row in db.query("SELECT hash FROM blobs")}
    while found := found & unmarked:
        unmarked -= found
        found = {
            inner
            for digest in found
            for row in db.query("SELECT content FROM blobs WHERE hash = ?", (digest,))
            for inner in _REFERENCE.findall(row["content"])
        }
    db.execute_many("DELETE FROM blobs WHERE hash = ?", [(digest,) for digest in unmarked])
    return len(unmarked)
