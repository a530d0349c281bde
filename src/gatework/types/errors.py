"""Errors that a person can act on. Each message names the cause and the remedy."""

from dataclasses import dataclass

from gatework.types.phrases import Phrase, phrase_of, say


class GateworkError(Exception):
    """Something failed. `code` is stable, for programs to match.

    `words` has the message in both languages. As text, it is in the one spoken when it was raised.
    """

    code = "failed"

    def __init__(self, message: Phrase | str, *, code: str | None = None) -> None:
        self.words = phrase_of(message)
        super().__init__(say(message))
        if code is not None:
            self.code = code


class Refused(GateworkError):
    """The request or its input is wrong, and nothing was done."""

    code = "refused"


class Halt(GateworkError):
    """Every other step would fail the same way (a bad key, say), so the whole run stops."""

    code = "halted"


@dataclass(frozen=True)
class Problem:
    """A fault in a workflow or card file. With a `warning`, the file works as it is."""

    file: str
    line: int
    code: str
    message: str
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"
