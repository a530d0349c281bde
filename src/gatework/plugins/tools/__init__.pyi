from .card_checks import card_problems as card_problems
from .card_checks import card_warnings as card_warnings
from .conversation_result import Answer as Answer
from .toolbox import Toolbox as Toolbox
