"""The tables of proposals, and of what reviewers saw and decided."""

from gatework.store.tables import Table

TABLES = (
    Table("decisions", "proposal = ?", "proposal"),
    Table("reviews", "proposal = ?", "proposal"),
    Table("proposals", "id = ?", "proposal"),
)
