"""The tables of conversations, budgets and the cache of answers. Chats belong to no run."""

from gatework.store.tables import Table

_OF_RUN = "conversation IN (SELECT id FROM conversations WHERE run = ?)"
# A called workflow's account is under the run's id, a dot and an id of its own.
_OF_ITS_JOBS = "run || '.' LIKE ? || '.%'"
# In the order in which their rows can go.
TABLES = (
    Table("tool_calls", _OF_RUN),
    Table("turns", _OF_RUN),
    Table("unanswered_calls", "run = ?"),
    Table("conversations", "run = ?"),
    Table("budgets", _OF_ITS_JOBS),
    Table("spending", _OF_ITS_JOBS),
    Table("cached_answers"),
    Table("rate_slots", holds_values=False),
    Table("context_limits", holds_values=False),
)
