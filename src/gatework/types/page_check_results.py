"""Pictures, and what a browser found on a page."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeAlias

from gatework.types.phrases import Phrase

FaultKind: TypeAlias = Literal[
    "overflow", "contrast", "accessibility", "link", "script", "motion", "request"
]


@dataclass(frozen=True)
class Picture:
    """A JPEG, PNG, WebP or GIF image. A model is told its `name`."""

    # So that a picture can pass between steps, as JSON.
    __pydantic_config__: ClassVar = {"ser_json_bytes": "base64", "val_json_bytes": "base64"}

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class PageFault:
    """`viewport` is the first of desktop, tablet and phone that shows it; `where` is a selector."""

    kind: FaultKind
    serious: bool
    viewport: str
    where: str
    message: str


@dataclass(frozen=True)
class PageText:
    """One block. `tag` is its element, or else its attribute, `meta`, `::before` or `::after`."""

    text: str
    where: str
    tag: str


@dataclass(frozen=True)
class Look:
    """`links` are as the page writes them. With `unavailable`, nothing was checked."""

    faults: list[PageFault] = field(default_factory=list)
    texts: list[PageText] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    screenshots: list[Picture] = field(default_factory=list)
    unavailable: Phrase | None = None
