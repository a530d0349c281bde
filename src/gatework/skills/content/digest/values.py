"""What passes between the digest's steps."""

from dataclasses import dataclass
from typing import Any

from gatework import Document, Language, Phrase, Verdict


@dataclass(frozen=True)
class Mention:
    title: str
    link: str
    source: str


@dataclass(frozen=True)
class Story:
    """`keys` are its identities, any of which marks it as seen. `also` are its other tellings."""

    document: Document
    source: str
    keys: tuple[str, ...]
    also: tuple[Mention, ...] = ()

    @property
    def mention(self) -> Mention:
        return Mention(self.document.title, self.document.link, self.source)


@dataclass(frozen=True)
class Skipped:
    source: str
    reason: Phrase


@dataclass(frozen=True)
class Gathered:
    """`stories` are in the order that the rules give. `backlog` counts the older ones left out."""

    date: str
    language: Language
    stories: list[Story]
    keys: list[str]
    skipped: list[Skipped]
    backlog: int
    evaluation: dict[str, Any] | None


@dataclass(frozen=True)
class Chosen:
    """`dropped` counts the points that the story's own text did not support."""

    story: Story
    points: list[Verdict]
    dropped: int


@dataclass(frozen=True)
class Edited:
    chosen: list[Chosen]
    others: list[Mention]
    by_rules: bool
