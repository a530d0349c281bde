"""Joining phrases, for skills, which cannot import the floor where that is defined."""

from gatework.types import NEW_LINE, SPACE, joined

__all__ = ["NEW_LINE", "SPACE", "joined"]
