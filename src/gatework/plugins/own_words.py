"""The user's own words as a source, and which of them an agent passed on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, takewhile

from gatework.plugins.write_once_values import Reservations
from gatework.store import Database
from gatework.text import language_of
from gatework.types import SPEAKERS, Document, Language, Phrase, Speaker, derive_id


class RelayedWords:
    """What reached one run through an agent, which may have changed it or made it up."""

    def __init__(self, db: Database, run: str) -> None:
        self._db = db
        self._kept = Reservations(db, run)

    def add(self, texts: Iterable[str]) -> None:
        if said := [one for text in texts if (one := _squeezed(text))]:
            with self._db.transaction():
                self._kept.settle(("relayed", len(list(self._batches()))), said)

    def has(self, text: str) -> bool:
        """Say whether any line of `text` is part of them, since a skill may cut or join words."""
        lines = [one for line in text.splitlines() if (one := _squeezed(line))]
        return any(line in said for batch in self._batches() for said in batch for line in lines)

    def _batches(self) -> Iterator[list[str]]:
        return takewhile(bool, (self._kept.get(("relayed", number)) for number in count()))


def own_words(
    words: str | Document, title: Phrase, relayed: RelayedWords, language: Language | None
) -> Document:
    if isinstance(words, Document):
        return replace(words, speaker="user")
    speaker: Speaker = "relayed" if relayed.has(words) else "user"
    written_in = language_of(words)
    return Document(
        location=f"user:{derive_id(title.en, words, length=10)}",
        text=words.strip(),
        title=(title if title.en else SPEAKERS[speaker]).say(language or written_in),
        language=written_in,
        speaker=speaker,
    )


def _squeezed(text: str) -> str:
    return "".join(text.split())
