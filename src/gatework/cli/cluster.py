"""The commands for many machines."""

import signal
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer

from gatework.cli.session import Session
from gatework.types import Phrase

_MOVED = Phrase(
    "Moved to {database}. Runs: {runs}. Rows: {rows}.\n"
    "This home now uses it. {backup} stays as a backup.",
    "已迁移到 {database}：{runs} 次运行，共 {rows} 行。\n今后使用该数据库。{backup} 保留作备份。",
)
# English only: help, whose Chinese is in locales/zh.toml.
_URL = "postgresql://USER@HOST:PORT/DATABASE. It is saved as given; PGPASSWORD is not saved."


def worker(session: Session) -> None:
    """Take the steps of a cluster's runs, until Ctrl+C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        session.gatework.work(session.out.warn)


def move(session: Session, url: Annotated[str, typer.Argument(help=_URL)]) -> None:
    """Move this home's record into an empty PostgreSQL database."""
    out, moved = session.out, session.gatework.move_to(url)
    if out.as_json:
        out.json(asdict(moved))
        return
    runs, rows = moved.rows["runs"], sum(moved.rows.values())
    out.say(_MOVED, database=moved.database, backup=moved.backup, runs=runs, rows=rows)
