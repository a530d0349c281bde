"""The values that the parts hand to one another."""

from gatework.types.claims import Claim, Verdict, VerdictName
from gatework.types.documents import Block, Document, Extraction, Mark, Media, Origin, Source
from gatework.types.drafts import Draft
from gatework.types.errors import GateworkError, Halt, Problem, Refused
from gatework.types.looks import FaultKind, Look, PageFault, PageText, Picture
from gatework.types.reviews import Edit, Editable, FailedRedo, Point, Review
from gatework.types.values import LANGUAGE_NAMES, Json, Language, Phrase, derive_id
from gatework.types.waits import SentBack, Wait, Waiting, WaitKind

__all__ = [
    "LANGUAGE_NAMES",
    "Block",
    "Claim",
    "Document",
    "Draft",
    "Edit",
    "Editable",
    "Extraction",
    "FailedRedo",
    "FaultKind",
    "GateworkError",
    "Halt",
    "Json",
    "Language",
    "Look",
    "Mark",
    "Media",
    "Origin",
    "PageFault",
    "PageText",
    "Phrase",
    "Picture",
    "Point",
    "Problem",
    "Refused",
    "Review",
    "SentBack",
    "Source",
    "Verdict",
    "VerdictName",
    "Wait",
    "WaitKind",
    "Waiting",
    "derive_id",
]
