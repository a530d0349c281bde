"""Frees old answers from the cache."""

from gatework.store import Database


def forget_answers(db: Database, before: str) -> int:
    """Drop the cached answers from before then that no remaining conversation has used."""
    return db.execute(
        "DELETE FROM cached_answers WHERE created < ?"
        " AND request_hash NOT IN (SELECT request_hash FROM turns)",
        (before,),
    )
