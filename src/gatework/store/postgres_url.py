"""Reads a PostgreSQL URL, and connects. No error repeats the URL, which may hold a password."""

import re
from dataclasses import dataclass, field
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import IntLoader

from gatework.types import Phrase, Refused

# Each side notices within a minute that the other has vanished, and so its locks are freed.
_DEFAULTS: dict[str, Any] = {
    "application_name": "gatework",
    "connect_timeout": "5",
    "keepalives_idle": "20",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "50000",
}
_SESSION = (
    "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;"
    # A snapshot taken before the writers' lock is granted would miss the last writer's rows.
    " SET default_transaction_isolation = 'read committed'"
)

_UNREADABLE = Phrase(
    "The database URL cannot be read. Write postgresql://USER@HOST:PORT/DATABASE. "
    "Give the password in PGPASSWORD, or percent-encoded after `USER:`.",
    "无法解析数据库 URL。请写成 postgresql://USER@HOST:PORT/DATABASE。"
    "密码可放在 PGPASSWORD 中，或经百分号编码后写在 `USER:` 之后。",
)


@dataclass(frozen=True)
class Address:
    parts: dict[str, Any] = field(repr=False)

    @classmethod
    def of(cls, url: str) -> "Address":
        # libpq wants the second `=` of `options=-csearch_path=x` escaped; people do not write so.
        url = re.sub(r"(?<=[?&]options=)[^&]*", lambda at: at[0].replace("=", "%3D"), url)
        try:
            parts = conninfo_to_dict(url)
        except (psycopg.Error, UnicodeError):
            parts = None
        if (
            parts is None
            # An unescaped `@` or `/` spills the rest of a password into the parts that are shown.
            or not re.fullmatch(r"postgres(ql)?://([^@/\0]*@)?[^@\0]*", url)
            or not re.fullmatch(r"[0-9,]*", str(parts.get("port", "")))
        ):
            raise Refused(_UNREADABLE, code="database-url")
        return cls(parts)

    def __str__(self) -> str:
        host, port = self.parts.get("host", "localhost"), self.parts.get("port", 5432)
        return f"PostgreSQL at {host}:{port}/{self.parts.get('dbname', '')}".rstrip("/")

    def connect(self) -> psycopg.Connection[Any]:
        options: dict[str, Any] = _DEFAULTS | self.parts | {"client_encoding": "utf8"}
        connection = psycopg.connect(
            autocommit=True,
            cursor_factory=psycopg.RawCursor,
            # A prepared `SELECT *` fails once a newer worker has added a column.
            prepare_threshold=None,
            **options,
        )
        # No column is numeric: only the sum of whole numbers is.
        connection.adapters.register_loader("numeric", IntLoader)
        connection.execute(_SESSION)
        return connection
