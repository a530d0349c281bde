"""The tables of spans that a collector has, and of the console's tokens."""

from gatework.store.tables import Table

TABLES = (Table("exported_spans", "run = ?"), Table("console_tokens", holds_values=False))
