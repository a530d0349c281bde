"""What a reviewer should see beside a change, and how they may edit it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self, TypeAlias

from gatework.types.claims import Verdict, VerdictName
from gatework.types.documents import Document, Speaker
from gatework.types.phrases import Phrase
from gatework.types.values import Json

Editable: TypeAlias = Literal["points", "text", ""]


@dataclass(frozen=True)
class Point:
    """One statement, with its quote at `start:end` in the text of the source numbered `source`.

    A `refused` point is not part of the change; `option` is the key by which it may be kept.
    An `opinion` and an `extract` (the source's own words) were not verified. Nor is a point with a
    `speaker`: it rests on the user's own words, and its verdict says only that it keeps to them.
    """

    id: str
    claim: str
    verdict: VerdictName = "unconfirmed"
    reason: str = ""
    quote: str = ""
    source: int = 0
    start: int | None = None
    end: int | None = None
    place: str = ""
    refused: bool = False
    option: str | None = None
    opinion: bool = False
    extract: bool = False
    doubts: tuple[str, ...] = ()
    speaker: Speaker = ""

    @classmethod
    def of(cls, verdict: Verdict, sources: Sequence[Document], option: str | None = None) -> Self:
        """It is refused if it is not supported, or if it is only an `option`."""
        at = next((n for n, one in enumerate(sources) if one.location == verdict.source), 0)
        speakers = {one.location: one.speaker for one in sources}
        return cls(
            *(verdict.id, verdict.claim, verdict.verdict, verdict.reason, verdict.quote),
            *(at, verdict.start, verdict.end, verdict.place),
            refused=verdict.verdict != "supported" or option is not None,
            option=option,
            doubts=verdict.doubts,
            speaker=speakers.get(verdict.source, "") if verdict.verdict == "supported" else "",
        )


@dataclass(frozen=True)
class FailedRedo:
    """Why a version is offered again, though its reviewer sent it back.

    `wrote` is their feedback, or what their edit reworded. `edit` is that edit, in the shape in
    which it can be sent again, or None after feedback.
    """

    error: str
    wrote: tuple[str, ...] = ()
    edit: Json = None

    @classmethod
    def of(cls, error: Exception, asked: "Edit | str", shown: Sequence[str] = ()) -> Self:
        """`asked` is the edit or the feedback, and `shown` the claims as they read before."""
        if isinstance(asked, str):
            return cls(str(error), (asked,))
        if asked.text:
            return cls(str(error), (asked.text,), {"text": asked.text})
        points = [{"id": point.id, "claim": point.claim} for point in asked.points]
        wrote = tuple(point.claim for point in asked.points if point.claim not in shown)
        return cls(str(error), wrote, {"points": points, "category": asked.category})


@dataclass(frozen=True)
class Review:
    """It never lands, and is no part of what an approval is bound to.

    `categories` are the choices, with their labels. `text` is what an edit of the text starts
    from. `context` is the skill's own, and comes back to it with an edit. A `searchable` file is
    found by `search` once it has landed, as are its sources. `warnings` are those of the draft's
    remarks that should stand out.
    """

    title: str = ""
    points: Sequence[Point] = ()
    sources: Sequence[Document] = ()
    category: str = ""
    categories: dict[str, Phrase] = field(default_factory=dict)
    editable: Editable = ""
    text: str = ""
    context: Json = None
    searchable: bool = False
    failed_redo: FailedRedo | None = None
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Edit:
    """A reviewer's version, which a workflow reads as `edited`. Nothing in it is verified.

    `points` are those that were kept, as now worded. A reworded one is no longer an `extract`.
    """

    points: list[Point] = field(default_factory=list)
    category: str = ""
    text: str = ""
    context: Json = None
