"""The plugins of the ask skill."""

from .outputs import list_answers, list_unread, summarise, summarise_batch
from .saved_answer import propose
from .steps import check, gather, search, update, update_for_rows, write

__all__ = [
    "check",
    "gather",
    "list_answers",
    "list_unread",
    "propose",
    "search",
    "summarise",
    "summarise_batch",
    "update",
    "update_for_rows",
    "write",
]
