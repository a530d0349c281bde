"""What passes from stop to stop, and is kept with each accepted version."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from gatework import Phrase, Verdict, Workspace

from .design import Design
from .facts import ResumeFacts

Builders: TypeAlias = Literal["one", "several", "self"]
Stage: TypeAlias = Literal["facts", "design", "build", "revise", "result", "accepted", "dropped"]
PAGE = "index.html"


@dataclass(frozen=True)
class Checks:
    """`serious` and `unverified` bar a version, so a stored one has neither.

    `no_browser` is why no browser looked at it.
    """

    serious: tuple[Phrase, ...] = ()
    unverified: tuple[str, ...] = ()
    minor: tuple[str, ...] = ()
    no_browser: Phrase | None = None
    reviewer: Literal["none", "source", "screenshots"] = "none"
    review: tuple[str, ...] = ()
    doubted: tuple[Verdict, ...] = ()

    @property
    def barring(self) -> tuple[Phrase, ...]:
        return (*(Phrase(one, one) for one in self.unverified), *self.serious)


@dataclass(frozen=True)
class Version:
    """`method` says who wrote the files. `fallback` is why rules did so in a model's place."""

    files: Workspace
    checks: Checks
    method: Literal["model", "rules", "self"]
    fallback: str = ""


@dataclass(frozen=True)
class Work:
    """`stage` is what comes next. `notes` tell the user what became of their last request.

    `unasked` is true while the facts have only been accepted by default. `edited` is the
    accepted version with the user's edits by hand, from which their draft starts.

    `fact_wishes` and `looks` are the user's words, on their way to the facts and to the design.
    `told` is what became of their words, for the next screen. `fact_edits` are how the facts now
    differ from those of `version`.
    """

    stage: Stage
    reading: ResumeFacts
    builders: Builders = "one"
    design: Design | None = None
    version: Version | None = None
    feedback: tuple[str, ...] = ()
    notes: tuple[Phrase, ...] = ()
    defaults: bool = False
    unasked: bool = False
    edited: Workspace | None = None
    fact_wishes: tuple[str, ...] = ()
    looks: tuple[str, ...] = ()
    told: tuple[Phrase, ...] = ()
    fact_edits: tuple[str, ...] = ()
