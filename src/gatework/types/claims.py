"""Statements, and what the verifier made of them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gatework.types.documents import Origin

VerdictName: TypeAlias = Literal["supported", "unconfirmed", "contradicted"]


@dataclass(frozen=True)
class Claim:
    """A statement, with the words of the source that its writer says it rests on.

    `written_by` names the agent that wrote it, if one did. That agent never verifies it.
    """

    claim: str
    quote: str = ""
    id: str = ""
    written_by: str = ""


@dataclass(frozen=True)
class Verdict:
    """One claim held against its source.

    `quote` is cut from the text of `source` at `start:end`; it is never the writer's copy, and is
    empty if nothing was found. `score` is the probability that the source supports the claim.
    `layers` names the checks that decided. `doubts` holds what any layer objects to, whichever
    way the claim was decided. An `unconfirmed` claim with none was only not shown to hold.
    """

    id: str
    claim: str
    verdict: VerdictName
    score: float
    quote: str
    reason: str
    source: str = ""
    start: int | None = None
    end: int | None = None
    place: str = ""
    layers: tuple[str, ...] = ()
    origin: Origin = "text"
    doubts: tuple[str, ...] = ()
