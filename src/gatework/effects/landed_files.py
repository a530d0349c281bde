"""The files that proposals have written, and that have not been undone."""

from typing import NamedTuple

from gatework.store import Database, Values


class LandedFile(NamedTuple):
    """`path` is where it landed, and `sha256` the hash of what was written."""

    proposal: str
    subject: str
    path: str
    sha256: str
    searchable: bool


def landed_files(db: Database) -> list[LandedFile]:
    """Return them oldest first, without loading any draft."""
    rows = db.query(
        "SELECT id, subject, receipt, searchable FROM proposals LEFT JOIN reviews ON proposal = id"
        " WHERE state = 'applied' ORDER BY created"
    )
    values = Values(db)
    return [
        LandedFile(row["id"], row["subject"], got["path"], got["sha256"], bool(row["searchable"]))
        for row in rows
        if isinstance(got := values.load(row["receipt"]), dict) and got.keys() == {"path", "sha256"}
    ]
