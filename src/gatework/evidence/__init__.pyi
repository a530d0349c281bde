from .entailment import ENTAILMENT_MODEL as ENTAILMENT_MODEL
from .entailment import Entailment as Entailment
from .judge import Judge as Judge
from .judge import Judgement as Judgement
from .judge import is_usable as is_usable
from .quotes import locate as locate
from .verifier import verify as verify
