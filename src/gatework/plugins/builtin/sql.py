"""`sql.query` and `sql.execute`, on a SQLite file."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

from gatework.plugins.builtin.privileges import Scalar, Seconds, act, as_written
from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.types import Draft, Json, Phrase, Refused, say

Parameters: TypeAlias = list[Scalar] | dict[str, Scalar] | None
_NOT_WRITTEN = Phrase(
    "The SQL is built by an expression. Write it out, with ? or :name for each value, and give "
    "the values as `parameters`.",
    "SQL 是由表达式拼出来的。请直接写出 SQL，每个值用 ? 或 :name 代替，并通过 `parameters` "
    "给出这些值。",
)
_TITLE = Phrase("Change {path}", "修改 {path}")


@dataclass(frozen=True)
class Rows:
    state: str
    rows: list[dict[str, Json]] = field(default_factory=list)
    changed: int = 0


@plugin("sql.query")
async def query(
    ctx: Context,
    database: Path,
    sql: str,
    parameters: Parameters = None,
    timeout_seconds: Seconds = 30,
) -> Rows:
    """Return rows from a SQLite file, which is opened read-only."""
    draft = _statement(ctx, database, sql, parameters, timeout_seconds)
    return await act(
        step_of(ctx), replace(draft, change=draft.change | {"read_only": True}), "read", Rows
    )


@plugin("sql.execute")
async def execute(
    ctx: Context,
    database: Path,
    sql: str,
    parameters: Parameters = None,
    timeout_seconds: Seconds = 30,
) -> Rows:
    """Propose one statement that changes a SQLite file."""
    draft = _statement(ctx, database, sql, parameters, timeout_seconds)
    return await act(
        step_of(ctx),
        draft,
        step_of(ctx).services.allow.database(Path(draft.change["database"])),
        Rows,
    )


def _statement(
    ctx: Context, database: Path, sql: str, parameters: Parameters, timeout_seconds: float
) -> Draft:
    if sql not in as_written(step_of(ctx), "sql"):
        raise Refused(_NOT_WRITTEN, code="not-written")
    path = ctx.outside_home(database)
    change = {"database": str(path), "sql": sql, "parameters": parameters or []}
    limits = {"timeout_seconds": timeout_seconds, "read_only": False}
    return Draft("sql", say(_TITLE, path=path), change | limits)
