from .card_checks import card_problems as card_problems
from .conversation_result import Answer as Answer
from .toolbox import Toolbox as Toolbox
