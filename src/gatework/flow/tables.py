"""The tables of runs, their journals and waits, and of the cluster."""

from gatework.store.tables import Table

TABLES = (
    Table("run_events", "run = ?"),
    Table("waits", "run = ?"),
    Table("placements", "run = ?", "spent_run"),
    Table("runs", "id = ?"),
    Table("workers", holds_values=False),
)
