"""An answer, and the sentences that it is made of."""

from dataclasses import dataclass, field
from typing import Any

from gatework import Language, Passage, Phrase, Verdict


@dataclass(frozen=True)
class Row:
    question: str
    id: Any = None


@dataclass(frozen=True)
class Exchange:
    """An earlier question, and the sentences that answered it."""

    question: str
    answer: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Cited(Verdict):
    """A verdict, with what a reader needs to know of its source.

    `own` says that the source is the user's own note, and `extract` that the sentence is the
    source's, word for word. `voice` names a commenter. `note` is the note made of the source.
    `columns` heads the quote's table. `caution` says if the source has changed since its note.
    """

    title: str = ""
    date: str = ""
    link: str = ""
    own: bool = False
    voice: str = ""
    note: str = ""
    columns: str = ""
    caution: str = ""
    extract: bool = False
    disputed: bool = False


@dataclass(frozen=True)
class Answer:
    """`cautions` say what limits it."""

    found: bool
    points: list[Cited]
    refused: list[Cited] = field(default_factory=list)
    cautions: list[Phrase] = field(default_factory=list)
    language: Language = "en"

    @property
    def is_extracted(self) -> bool:
        return any(point.extract for point in self.points)

    @property
    def is_disputed(self) -> bool:
        return sum(point.disputed for point in self.points) > 1


def cited(
    verdict: Verdict,
    passage: Passage,
    language: Language,
    caution: Phrase | None,
    *,
    extract: bool = False,
    disputed: bool = False,
) -> Cited:
    return Cited(
        **vars(verdict),
        title=passage.title,
        date=passage.date,
        link=passage.link,
        own=passage.own,
        voice=passage.voice.say(language) if passage.voice else "",
        note=passage.note,
        columns=passage.columns,
        caution=caution.say(language) if caution else "",
        extract=extract,
        disputed=disputed,
    )
