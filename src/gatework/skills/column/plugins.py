"""The plugins of the column skill."""

from .commits import propose
from .outputs import list_branches, report_file, summarise
from .preflight import find_source, survey
from .specialists import agree, edit

__all__ = [
    "agree",
    "edit",
    "find_source",
    "list_branches",
    "propose",
    "report_file",
    "summarise",
    "survey",
]
