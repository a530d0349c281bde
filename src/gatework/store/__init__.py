"""The connection, the migrations and values stored by hash. Each part owns its own queries."""

from gatework.store.atomic_write import write_atomically
from gatework.store.copy_database import copy_record
from gatework.store.database import Database, LockLost, Row, Unavailable, now, now_ms
from gatework.store.factory import open_database
from gatework.store.values import Values

__all__ = [
    "Database",
    "LockLost",
    "Row",
    "Unavailable",
    "Values",
    "copy_record",
    "now",
    "now_ms",
    "open_database",
    "write_atomically",
]
