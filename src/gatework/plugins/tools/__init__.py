"""The tools that a card can name. None changes anything: one that would, returns a draft."""

from gatework.plugins.tools.answers import Answer
from gatework.plugins.tools.card_checks import card_problems
from gatework.plugins.tools.toolbox import Toolbox

__all__ = ["Answer", "Toolbox", "card_problems"]
