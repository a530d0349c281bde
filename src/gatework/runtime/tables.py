"""The tables of how runs began, and of what they published."""

from gatework.store.tables import Table

TABLES = tuple(
    Table(name, "run = ?") for name in ("starts", "start_keys", "outputs", "saved_views")
)
