"""Frees what agents have recorded. Chats belong to no run, and stay."""

from gatework.store import Database

_OF_RUN = "conversation IN (SELECT id FROM conversations WHERE run = ?)"
# Each table with the condition that picks a run's rows, in the order in which they can go.
RUN_ROWS = {
    "tool_calls": _OF_RUN,
    "turns": _OF_RUN,
    "conversations": "run = ?",
    "budgets": "run = ?",
    "spending": "run = ?",
}


def forget_answers(db: Database, before: str) -> int:
    """Drop the cached answers from before then that no remaining conversation has used."""
    return db.execute(
        "DELETE FROM cached_answers WHERE created < ?"
        " AND request_hash NOT IN (SELECT request_hash FROM turns)",
        (before,),
    )
