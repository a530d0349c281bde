"""From a resume to the facts that its owner has confirmed."""

from .by_rules import read_by_rules
from .confirmation import Heard, confirm, hear, refusal_line
from .doubts import Doubt
from .steps import ResumeFacts, read
from .views import facts_markdown, public_view
from .wishes import wishes_in

__all__ = [
    "Doubt",
    "Heard",
    "ResumeFacts",
    "confirm",
    "facts_markdown",
    "hear",
    "public_view",
    "read",
    "read_by_rules",
    "refusal_line",
    "wishes_in",
]
