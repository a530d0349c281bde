"""A claim with its evidence, and what a check can say about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from gatework.evidence.folded_text import Span
from gatework.evidence.quotes import locate_pieces
from gatework.types import Claim, Document, Phrase, VerdictName


@dataclass(frozen=True)
class Evidence:
    """A quote as found: one piece of the document for each stretch between its ellipses."""

    document: Document
    pieces: tuple[Span, ...]

    @property
    def start(self) -> int:
        return self.pieces[0][0]

    @property
    def end(self) -> int:
        return self.pieces[-1][1]

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]


@dataclass(frozen=True)
class Objection:
    """What one layer holds against a claim.

    A `final` one is proved, and a `strong` one is seldom wrong: either refuses the claim whatever
    a judge says. A `firm` one refuses it only where there is no judge, and is otherwise a doubt.
    """

    reason: Phrase
    force: Literal["final", "strong", "firm"]


@dataclass(frozen=True)
class Case:
    """A claim, the sources it is held against, and its quote if that was found.

    Struck words are gone from the claim and from `documents`. The sources `as_written` have them.
    For a claim with no quote, `cited` is the passage that the judge gave. `unrelated` objects to
    a quote that is about something else.
    """

    claim: Claim
    documents: Sequence[Document]
    evidence: Evidence | None
    needs_quote: bool = False
    as_written: Sequence[Document] = ()
    cited: Evidence | None = None
    unrelated: Objection | None = None

    @cached_property
    def copied(self) -> Evidence | None:
        """Where the claim's own words stand in the source, if they do."""
        documents = [self.evidence.document] if self.evidence else self.documents
        return find_evidence(self.claim.claim, documents)


@dataclass(frozen=True)
class LayerResult:
    """What one layer made of a case."""

    verdict: VerdictName
    score: float
    reason: Phrase


def find_evidence(quote: str, documents: Sequence[Document]) -> Evidence | None:
    """Return the quote in the first document that holds all of it."""
    for document in documents:
        if pieces := locate_pieces(quote, document.text):
            return Evidence(document, tuple(pieces))
    return None
