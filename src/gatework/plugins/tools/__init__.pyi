from .answers import Answer as Answer
from .card_checks import card_problems as card_problems
from .toolbox import Toolbox as Toolbox
