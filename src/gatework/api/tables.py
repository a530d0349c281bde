"""The tables of spans that a collector has, of the console's tokens and chats, and of routines."""

from gatework.store.tables import Table

TABLES = (
    Table("exported_spans", "run = ?"),
    Table("console_tokens", holds_values=False),
    Table("chats", holds_values=False),
    Table("chat_exchanges"),
    Table("routines"),
    Table("routine_marks", holds_values=False),
    Table("routine_runs", "run = ?"),
)
