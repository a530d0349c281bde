"""The six decisions about a site's look, and the question that settles them."""

from ..rule_based.design_values import DECISIONS, Design, Direction
from ..rule_based.style_tokens import FONTS
from .question import DesignAnswer, ask_design
from .rules import directions, recommend

__all__ = [
    "DECISIONS",
    "FONTS",
    "Design",
    "DesignAnswer",
    "Direction",
    "ask_design",
    "directions",
    "recommend",
]
