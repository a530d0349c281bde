"""Claims held against their sources: rules first, then a judge who cannot overrule them.

The rules load on first use, so that a run which checks no claim does not wait for them.
"""

import importlib
from typing import TYPE_CHECKING

from gatework.evidence.entailment import ENTAILMENT_MODEL, Entailment

if TYPE_CHECKING:
    from gatework.evidence.judge import Judge, Judgement, is_usable
    from gatework.evidence.quotes import locate
    from gatework.evidence.verifier import verify

__all__ = ["ENTAILMENT_MODEL", "Entailment", "Judge", "Judgement", "is_usable", "locate", "verify"]

_MODULES = dict.fromkeys(("Judge", "Judgement", "is_usable"), "judge")
_MODULES |= {"locate": "quotes", "verify": "verifier"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _MODULES:
            return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
