"""The table of documents that were read. `cache.py` keeps it."""

from gatework.store.tables import Table

TABLES = (Table("extractions", holds_values=False),)
