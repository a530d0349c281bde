"""What each platform takes, and the effect that publishes a post."""

from gatework.skills.content.publishing.effect import PostEffect
from gatework.skills.content.publishing.mastodon import sent_parts
from gatework.skills.content.publishing.platforms import (
    Platform,
    Version,
    faults,
    length,
    platforms,
)
from gatework.skills.content.publishing.proposal import at_time, check, draft

__all__ = [
    "Platform",
    "PostEffect",
    "Version",
    "at_time",
    "check",
    "draft",
    "faults",
    "length",
    "platforms",
    "sent_parts",
]
