"""The effect `sql`: one statement on a SQLite file, in a transaction of its own.

A change is `{"database", "sql", "parameters", "timeout_seconds", "read_only"}`.
"""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from gatework.effects import Proposal
from gatework.plugins.effect_kinds.recorded_call import LIMIT_BYTES, CallEffect, NotDone
from gatework.types import Json, Phrase

_NO_DATABASE = Phrase(
    "There is no database {database}. Check the path.", "找不到数据库 {database}。请检查路径。"
)
_FAILED = Phrase(
    "{database} was left as it is: {cause}. {remedy}", "{database} 未被改动：{cause}。{remedy}"
)
_SAME_NAME = Phrase(
    "Two columns of the result have the same name. Rename one with AS.",
    "结果中有两列同名。请用 AS 给其中一列改名。",
)
_TOO_LARGE = Phrase(
    "The result is over {megabytes} MB. Add a LIMIT.", "结果超过 {megabytes} MB。请加上 LIMIT。"
)
_ALLOW_LONGER = Phrase("Raise timeout_seconds.", "请调大 timeout_seconds。")
_MEND = Phrase("Mend the statement or its parameters.", "请修改语句或其参数。")


class SqlEffect(CallEffect):
    def target(self, change: Json) -> str:
        return str(change["database"])

    def preview(self, proposal: Proposal) -> str:
        change = proposal.draft.change
        parameters = json.dumps(change["parameters"], ensure_ascii=False)
        return f"{change['database']}\n{change['sql']}\n{parameters}"

    def prepare(self, change: Json) -> None:
        creates = not change["read_only"] and change["sql"].lstrip().upper().startswith("CREATE")
        if not creates and not Path(change["database"]).is_file():
            raise NotDone(_NO_DATABASE.fill(database=change["database"]))

    def call(self, change: Json, key: str) -> Json:
        seconds, mode = change["timeout_seconds"], "ro" if change["read_only"] else "rwc"
        # SQLite takes no host in a URI, so that of a Windows share goes into the path.
        uri = re.sub("^file://(?!/)", "file:////", Path(change["database"]).as_uri())
        deadline = time.monotonic() + seconds
        try:
            with closing(
                sqlite3.connect(f"{uri}?mode={mode}", seconds, uri=True, isolation_level=None)
            ) as connection:
                # ATTACH and VACUUM INTO would reach other files, even from a read-only connection.
                connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
                connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("BEGIN" if change["read_only"] else "BEGIN IMMEDIATE")
                cursor = connection.execute(change["sql"], change["parameters"])
                rows = _rows(cursor)
                connection.commit()
                return {"rows": rows, "changed": max(cursor.rowcount, 0)}
        except (sqlite3.Error, OverflowError, UnicodeError) as error:
            late = time.monotonic() > deadline
            remedy = _ALLOW_LONGER if late else _MEND
            cause = str(error).rstrip(".")
            raise NotDone(
                _FAILED.fill(database=change["database"], cause=cause, remedy=remedy)
            ) from error


def _rows(cursor: sqlite3.Cursor) -> list[dict[str, Json]]:
    names = [column[0] for column in cursor.description or ()]
    if len(set(names)) < len(names):
        raise NotDone(_SAME_NAME)
    rows, size = [], 0
    for row in cursor:
        values = [value.hex() if isinstance(value, bytes) else value for value in row]
        rows.append(dict(zip(names, values, strict=True)))
        if (size := size + len(str(rows[-1]))) > LIMIT_BYTES:
            raise NotDone(_TOO_LARGE.fill(megabytes=LIMIT_BYTES // 10**6))
    return rows
