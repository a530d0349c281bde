"""The plugins of the column skill."""

from .commits import propose
from .outputs import list_branches, report_file, summarise
from .preflight import find_source, survey
from .setup.effect import SettingsEffect
from .setup.proposal import inspect, save_settings
from .specialists import agree, edit

__all__ = [
    "SettingsEffect",
    "agree",
    "edit",
    "find_source",
    "inspect",
    "list_branches",
    "propose",
    "report_file",
    "save_settings",
    "summarise",
    "survey",
]
