"""What every format is read into."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gatework import GateworkError
from gatework.text.charset import decode

_NOT_OWN = ("node_modules", "site-packages", "dbt_packages", "__pycache__")


class Unreadable(ValueError):
    """A parser refused a file. The text is the parser's own."""


@dataclass(frozen=True)
class Table:
    """One dataset's declaration. `text` is all of it, less layout and comments where possible.

    `code` is the separate file that computes it, and `reads` names the tables that it draws on.
    One that is `abstract` only lends its columns to others.
    """

    name: str
    file: str
    columns: dict[str, str]
    text: str
    source: str = ""
    aliases: tuple[str, ...] = ()
    code: str = ""
    reads: tuple[str, ...] = ()
    abstract: bool = False


@dataclass
class Declared:
    """A repository's tables, and for each file that could not be read, the cause."""

    tables: list[Table] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)

    def add(self, top: Path, path: str, read: Callable[[str, str], Iterable[Table]]) -> None:
        """Add what `read` finds, given a file's path and its text."""
        try:
            self.tables += list(read(path, file_text(top / path)))
        except (Unreadable, OSError, GateworkError, RecursionError) as error:
            cause = getattr(error, "strerror", None) or str(error).replace(str(top / path), path)
            self.unreadable[path] = " ".join(cause.split())

    def datasets(self) -> list[Table]:
        return [table for table in self.tables if not table.abstract]

    def called(self, name: str) -> list[Table]:
        """Return the datasets with exactly this name, or else those that answer to it."""
        return [one for one in self.datasets() if one.name == name] or [
            one
            for one in self.datasets()
            if name.casefold() in map(str.casefold, (one.name, *one.aliases))
        ]

    def upstream(self, table: Table) -> list[Table]:
        """Return all that `table` draws on, nearest first."""
        by_name = {one.name: one for one in self.tables}
        names = list(table.reads)
        for name in names:
            reads = by_name[name].reads if name in by_name else ()
            names += [one for one in reads if one not in names]
        return [by_name[name] for name in names if name in by_name]


def file_text(path: Path) -> str:
    return re.sub("\r\n?", "\n", decode(path.read_bytes(), path))


def own_files(top: Path, under: str = "") -> Iterator[str]:
    """Return paths from `top`, passing over hidden folders and installed packages."""
    for folder, folders, files in os.walk(top / under):
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name in _NOT_OWN)
            and not Path(folder, name, "pyvenv.cfg").exists()
        )
        yield from (Path(folder, name).relative_to(top).as_posix() for name in sorted(files))
