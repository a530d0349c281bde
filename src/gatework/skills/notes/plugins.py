"""The plugins of the notes skill."""

from .agent_steps import classify, distil
from .outputs import list_notes, list_skipped, summarise
from .proposal import propose
from .stage_reports import stage_files
from .vault import admit, survey

__all__ = [
    "admit",
    "classify",
    "distil",
    "list_notes",
    "list_skipped",
    "propose",
    "stage_files",
    "summarise",
    "survey",
]
