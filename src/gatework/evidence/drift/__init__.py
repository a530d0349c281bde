"""Rules that notice when a claim says something other than the source it restates."""

from gatework.evidence.drift.kinds import KINDS, Drift
from gatework.evidence.drift.rules import drifts

__all__ = ["KINDS", "Drift", "drifts"]
