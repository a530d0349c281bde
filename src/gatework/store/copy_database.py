"""Copies a SQLite record into an empty database."""

from gatework.store.database import Database
from gatework.types import GateworkError, Phrase, Refused

_ROWS_AT_ONCE = 200

_NOT_EMPTY = Phrase(
    "{database} already holds a record. Give an empty database or schema.",
    "{database} 中已有记录。请指定一个空的数据库或 schema。",
)
_ROWS_LOST = Phrase(
    "{database} kept {copied} of the {count} rows of {table}, so nothing was moved. "
    "Give a database that nothing else changes.",
    "表 {table} 共 {count} 行，{database} 中却是 {copied} 行，因此没有迁移任何数据。"
    "请指定一个不会被其他程序改动的数据库。",
)


def copy_record(source: Database, target: Database) -> dict[str, int]:
    """Copy all rows or none, and return how many each table has."""
    tables = [table for table in source.tables() if table != "migrations"]
    with target.transaction():
        if any(target.one(f"SELECT 1 AS found FROM {table} LIMIT 1") for table in tables):
            raise Refused(_NOT_EMPTY.fill(database=target.name), code="not-empty")
        for table in tables:
            _copy_rows(source, target, table)
        counts = {table: _count(source, table) for table in tables}
        for table, count in counts.items():
            if (copied := _count(target, table)) != count:
                raise GateworkError(
                    _ROWS_LOST.fill(database=target.name, copied=copied, count=count, table=table),
                    code="store",
                )
    return counts


def _copy_rows(source: Database, target: Database, table: str) -> None:
    select = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_ROWS_AT_ONCE}"
    last = 0
    while rows := source.query(select, (last,)):
        last = rows[-1]["rowid"]
        names = [*rows[0]][1:]
        target.execute_many(
            f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
            [[row[name] for name in names] for row in rows],
        )


def _count(db: Database, table: str) -> int:
    return int(db.query(f"SELECT count(*) AS n FROM {table}")[0]["n"])
