"""The values that the parts hand to one another."""

from gatework.types.claims import Claim, Verdict, VerdictName
from gatework.types.documents import (
    SPEAKERS,
    Block,
    Document,
    Extraction,
    Highlight,
    Mark,
    Media,
    Origin,
    Source,
    Speaker,
)
from gatework.types.drafts import Draft
from gatework.types.errors import GateworkError, Halt, Problem, Refused
from gatework.types.page_check_results import FaultKind, Look, PageFault, PageText, Picture
from gatework.types.passages import Disagreement, Found, Passage, Related
from gatework.types.phrases import (
    LANGUAGE_NAMES,
    NEW_LINE,
    SEMICOLON,
    SPACE,
    Language,
    Phrase,
    chosen_language,
    joined,
    phrase_of,
    say,
    speaking,
    spoken_language,
)
from gatework.types.reviews import Edit, Editable, FailedRedo, Point, Review
from gatework.types.values import Json, derive_id
from gatework.types.waits import SentBack, Wait, Waiting, WaitKind

__all__ = [
    "LANGUAGE_NAMES",
    "NEW_LINE",
    "SEMICOLON",
    "SPACE",
    "SPEAKERS",
    "Block",
    "Claim",
    "Disagreement",
    "Document",
    "Draft",
    "Edit",
    "Editable",
    "Extraction",
    "FailedRedo",
    "FaultKind",
    "Found",
    "GateworkError",
    "Halt",
    "Highlight",
    "Json",
    "Language",
    "Look",
    "Mark",
    "Media",
    "Origin",
    "PageFault",
    "PageText",
    "Passage",
    "Phrase",
    "Picture",
    "Point",
    "Problem",
    "Refused",
    "Related",
    "Review",
    "SentBack",
    "Source",
    "Speaker",
    "Verdict",
    "VerdictName",
    "Wait",
    "WaitKind",
    "Waiting",
    "chosen_language",
    "derive_id",
    "joined",
    "phrase_of",
    "say",
    "speaking",
    "spoken_language",
]
