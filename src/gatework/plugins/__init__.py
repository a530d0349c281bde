"""The bridge between workflows and everything else: plugins, and the `Context` they receive."""

from gatework.plugins.context import Context
from gatework.plugins.definition import Plugin, effect, plugin, tool
from gatework.plugins.effect_kinds.from_skills import EffectTools
from gatework.plugins.ledger import Entry, Ledger
from gatework.plugins.registry.plugins import Registry, Skill
from gatework.plugins.services import RunSettings, Services
from gatework.plugins.tools import Answer
from gatework.plugins.workspaces import Ran, Workspaces
from gatework.plugins.workspaces.trees import Workspace
from gatework.sources import Fetched

__all__ = [
    "Answer",
    "Context",
    "EffectTools",
    "Entry",
    "Fetched",
    "Ledger",
    "Plugin",
    "Ran",
    "Registry",
    "RunSettings",
    "Services",
    "Skill",
    "Workspace",
    "Workspaces",
    "effect",
    "plugin",
    "tool",
]
