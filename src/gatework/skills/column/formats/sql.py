"""Tables as one file's CREATE TABLE and ALTER TABLE leave them, read by sqlglot."""

import logging
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from .tables import Table, Unreadable

if TYPE_CHECKING:
    from sqlglot import exp

_DIALECTS = ("postgres", "mysql", "sqlite", "tsql", "bigquery", "snowflake", "spark", "clickhouse")


def read(path: str, text: str) -> list[Table]:
    from sqlglot import exp

    dialect, statements = _parsed(text)
    tables: dict[str, Table] = {}
    for statement in statements:
        if not isinstance(statement, exp.Create | exp.Alter) or statement.kind != "TABLE":
            continue
        named = statement.find(exp.Table)
        columns = {
            one.name: one.kind.sql(dialect) if one.kind else ""
            for one in statement.find_all(exp.ColumnDef)
            # Not the members of a struct.
            if not one.find_ancestor(exp.DataType)
        }
        full = ".".join(filter(None, (named.db, named.name))) if named else ""
        if not named or not (columns or full in tables):
            continue
        drops = (one for one in statement.find_all(exp.Drop) if one.kind == "COLUMN")
        dropped = {one.name for drop in drops for one in drop.find_all(exp.Identifier)}
        table = tables.get(full) or Table(named.name, path, {}, "", aliases=(full,))
        written = statement.sql(dialect, comments=False)
        kept = {name: type for name, type in table.columns.items() if name not in dropped}
        tables[full] = replace(table, columns=kept | columns, text=f"{table.text}{written};\n")
    return list(tables.values())


@cache
def data_type(written: str) -> "exp.DataType | None":
    """Return a type as sqlglot knows it, so that INT and integer are one."""
    from sqlglot import exp

    for dialect in _DIALECTS:
        try:
            found = exp.DataType.build(written, dialect=dialect, udt=False)
        except Exception:  # Not all of the parser's failures are its own errors.
            continue
        if found.this != exp.DataType.Type.USERDEFINED:
            return found
    return None


def _parsed(text: str) -> tuple[str, list["exp.Expr"]]:
    """Return the first dialect that understands every table, and the statements."""
    import sqlglot
    from sqlglot import errors, exp

    # It warns of each statement that it passes over, such as a GRANT.
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    causes = []
    for dialect in _DIALECTS:
        try:
            statements = [one for one in sqlglot.parse(text, read=dialect) if one]
            # It reads some nonsense that it then fails to write.
            for statement in statements:
                if isinstance(statement, exp.Create | exp.Alter) and statement.kind == "TABLE":
                    statement.sql(dialect)
        except errors.ParseError as error:
            first = error.errors[0] if error.errors else {}
            causes.append(f"{first.get('line', '')}: {first.get('description', error)}")
        except Exception as error:  # Some text that is no SQL trips the parser itself.
            causes.append(str(error))
        else:
            passed_over = (one.sql() for one in statements if isinstance(one, exp.Command))
            missed = [one for one in passed_over if one.upper().split()[:2] == ["CREATE", "TABLE"]]
            if not missed:
                return dialect, statements
            causes.append(missed[0][:200])
    raise Unreadable(causes[0])
