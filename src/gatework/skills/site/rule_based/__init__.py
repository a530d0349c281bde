"""A site made by rules: what the user gets offline, and when a build fails."""

from .feedback import adjust
from .render import render

__all__ = ["adjust", "render"]
