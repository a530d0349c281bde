"""The plugins of the site skill."""

from .build import build
from .facts import read
from .first_questions import admit, begin, find_repository, settle_design, settle_facts
from .outputs import describe_versions, output
from .versions import list_versions, offer, publish, reopen, restore

__all__ = [
    "admit",
    "begin",
    "build",
    "describe_versions",
    "find_repository",
    "list_versions",
    "offer",
    "output",
    "publish",
    "read",
    "reopen",
    "restore",
    "settle_design",
    "settle_facts",
]
