"""Words in both languages, and the language that is being spoken now.

Whatever a person may read is a `Phrase`. A face chooses the language once, with `speaking`, and
the choice reaches every task and `asyncio.to_thread` call below it. A plain thread starts without.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, TypeAlias

Language: TypeAlias = Literal["en", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "Chinese"}

_chosen: ContextVar[Language | None] = ContextVar("language", default=None)


@dataclass(frozen=True)
class Phrase:
    """Words for a person, made before their language is known."""

    en: str
    zh: str

    def say(self, language: Language = "en", /, **fields: object) -> str:
        """Return the words in `language`, with `{name}` filled in if fields are given.

        A field that is a `Phrase` or a `GateworkError` is said in the same language.
        """
        words = self.zh if language == "zh" else self.en
        said = {name: _field(value, language) for name, value in fields.items()}
        return words.format(**said) if fields else words

    def fill(self, **fields: object) -> "Phrase":
        """Fill in both languages."""
        return Phrase(self.say("en", **fields), self.say("zh", **fields))


SEMICOLON = Phrase("; ", "；")
SPACE = Phrase(" ", "")
NEW_LINE = Phrase("\n", "\n")


@contextmanager
def speaking(language: Language | None) -> Iterator[None]:
    """Choose the language for what is said inside. None leaves an earlier choice as it is."""
    token = _chosen.set(language or _chosen.get())
    try:
        yield
    finally:
        _chosen.reset(token)


def chosen_language() -> Language | None:
    return _chosen.get()


def spoken_language() -> Language:
    return _chosen.get() or "en"


def say(words: object, /, **fields: object) -> str:
    """Return a phrase, an error or plain text in the language that is being spoken."""
    return phrase_of(words).say(spoken_language(), **fields)


def phrase_of(words: object) -> Phrase:
    """Text that is in no language, or is a user's own, reads the same in both."""
    if isinstance(words, Exception):
        words = getattr(words, "words", words)
    return words if isinstance(words, Phrase) else Phrase(str(words), str(words))


def joined(parts: Iterable[object], between: Phrase = SEMICOLON) -> Phrase:
    """Join phrases, errors and plain text, leaving out what is empty."""
    phrases = [one for one in map(phrase_of, parts) if one.en]
    return Phrase(
        between.en.join(one.en for one in phrases), between.zh.join(one.zh for one in phrases)
    )


def _field(value: object, language: Language) -> object:
    return phrase_of(value).say(language) if isinstance(value, Phrase | Exception) else value
