"""Proposals: approve, apply once, read back, undo."""

from gatework.effects.apply import Effects
from gatework.effects.proposals import Proposals
from gatework.effects.reviews import Heading
from gatework.effects.types import Decider, Decision, Effect, Proposal, State

__all__ = [
    "Decider",
    "Decision",
    "Effect",
    "Effects",
    "Heading",
    "Proposal",
    "Proposals",
    "State",
]
