"""What a comparison found.

`align(old, new, language) -> Alignment` (alignment.py) is the floor that code sets.
`markdown(comparison)` (report_markdown.py) and `html(comparison)` (report_html.py) show the whole.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, TypeAlias

from gatework import Document, Language, Phrase

Kind: TypeAlias = Literal["added", "removed", "changed"]
Span: TypeAlias = tuple[int, int]

_COMMA = Phrase(", ", "，")
_COLON = Phrase(": ", "：")


class Rank(IntEnum):
    """How soon a change is told."""

    REFERENCE = 0
    BINDING = 1  # What was forbidden is allowed, or the like.
    TERM = 2  # A figure or a deadline changed, or a duty came or went.
    DUTY = 3  # Other words in a duty.
    STAMP = 4  # The document's own date or version.
    WORDING = 5


@dataclass(frozen=True)
class Change:
    """A passage that differs. The side that lacks it has an empty quote and no span.

    A span is the quote's start and end in its document's text. `weight` names which of "number",
    "date", "obligation" and "reference" changed. The summary is an agent's if `explained`, and
    `verdict`, `reason` and `doubts` then say how it fared against the quotes. `source` names the
    file that the quotes come from, when that is not one of the two versions. `rank` is the
    value of a `Rank`.
    """

    kind: Kind
    summary: str
    old_quote: str = ""
    new_quote: str = ""
    old_place: str = ""
    new_place: str = ""
    old_span: Span | None = None
    new_span: Span | None = None
    weight: tuple[str, ...] = ()
    explained: bool = False
    verdict: str = ""
    reason: str = ""
    source: str = ""
    doubts: tuple[str, ...] = ()
    clause: str = ""
    subject: str = ""
    rank: int = Rank.WORDING.value

    @property
    def repointed(self) -> bool:
        """Whether it is a reference that leads elsewhere, though its words may be the same."""
        return "reference" in self.weight

    def headed(self, language: Language) -> str:
        """Return the summary, after its clause and subject."""
        heading = _COMMA.say(language).join(filter(None, (self.clause, self.subject)))
        return heading + _COLON.say(language) + self.summary if heading else self.summary


@dataclass(frozen=True)
class Shared:
    """A condition that both versions state, quoted from the new one."""

    summary: str
    quote: str
    place: str = ""
    verdict: str = ""
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Unread:
    """Something that belongs to the comparison and could not be read."""

    source: str
    reason: str


@dataclass(frozen=True)
class Alignment:
    """Every changed passage, weightiest first, and the main conditions that stayed.

    `renumbered` are the references whose numbers only followed their clauses.
    """

    changes: list[Change]
    shared: list[Shared]
    warnings: list[Phrase]
    renumbered: list[Change]


@dataclass(frozen=True)
class Comparison:
    """All that a report says. A version that could not be read is None.

    `model` is "" when only rules were used, and begins with "script" when an agent's choices
    were played from a script.
    """

    old: Document | None
    new: Document | None
    old_location: str
    new_location: str
    question: str = ""
    answer: str = ""
    changes: list[Change] = field(default_factory=list)
    shared: list[Shared] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    warnings: list[Phrase] = field(default_factory=list)
    model: str = ""
    language: Language = "en"
    renumbered: list[Change] = field(default_factory=list)
