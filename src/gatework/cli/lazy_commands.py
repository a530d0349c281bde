"""Commands that are built when they are named. Typer would build all fifty to run one."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import typer
from typer.main import get_group

from gatework.cli.parser import Group

Adders = Mapping[str, Callable[[typer.Typer], None]]


def with_commands(adders: Adders) -> type[Group]:
    """Return a group with these commands. Each function adds that of its name to an app."""

    class Root(Group):
        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings)
            self.commands = _Commands(adders)  # type: ignore[assignment]

    return Root


class _Commands(Mapping[str, Any]):
    def __init__(self, adders: Adders) -> None:
        self._adders = adders
        self._built: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._built:
            app = typer.Typer()
            self._adders[name](app)
            self._built[name] = get_group(app).commands[name]
        return self._built[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._adders)

    def __len__(self) -> int:
        return len(self._adders)
