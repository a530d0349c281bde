"""From a resume to the facts that its owner has confirmed."""

from .by_rules import read_by_rules
from .doubts import Doubt
from .steps import ResumeFacts, confirm, read
from .views import facts_markdown, public_view
from .wishes import wishes_in

__all__ = [
    "Doubt",
    "ResumeFacts",
    "confirm",
    "facts_markdown",
    "public_view",
    "read",
    "read_by_rules",
    "wishes_in",
]
