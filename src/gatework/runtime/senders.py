"""Who is giving Gatework words just now. Each face says so once, as it does with the language."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Literal, TypeAlias

if TYPE_CHECKING:
    from gatework.runtime.home import Home

Sender: TypeAlias = Literal["person", "agent", "program"]
_SENDER: ContextVar[Sender] = ContextVar("sender", default="program")


@contextmanager
def sent_by(sender: Sender) -> Iterator[None]:
    token = _SENDER.set(sender)
    try:
        yield
    finally:
        _SENDER.reset(token)


def keep_if_relayed(home: "Home", run: str, words: Iterable[str]) -> None:
    """A program that drives a run in host mode is taken for the host."""
    from gatework.plugins.own_words import RelayedWords

    sender, record = _SENDER.get(), home.runs.get(run)
    hosted = record is not None and record.settings["model"]["name"] == "host"
    if sender == "agent" or (sender == "program" and hosted):
        RelayedWords(home.db, run).add(words)
