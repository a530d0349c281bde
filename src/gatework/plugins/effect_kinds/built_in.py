"""The kinds of effect that come with Gatework. A skill's own are found by `from_skills`."""

from collections.abc import Mapping

from gatework.effects import Effect
from gatework.plugins.effect_kinds.command import CommandEffect
from gatework.plugins.effect_kinds.file import FileEffect
from gatework.plugins.effect_kinds.folder import FolderEffect
from gatework.plugins.effect_kinds.git import GitEffect
from gatework.plugins.effect_kinds.http import HttpEffect
from gatework.plugins.effect_kinds.mcp import McpEffect
from gatework.plugins.effect_kinds.memory import Memory
from gatework.plugins.effect_kinds.skill import SkillEffect
from gatework.plugins.effect_kinds.sql import SqlEffect
from gatework.plugins.mcp import Servers
from gatework.store import Database


def built_in_kinds(
    db: Database, environ: Mapping[str, str], servers: Servers, *, allow_private: bool
) -> dict[str, Effect]:
    return {
        "command": CommandEffect(db, environ),
        "file": FileEffect(),
        "folder": FolderEffect(db),
        "git": GitEffect(db),
        "http": HttpEffect(db, environ, allow_private=allow_private),
        "mcp": McpEffect(db, servers),
        "memory": Memory(db),
        "skill": SkillEffect(),
        "sql": SqlEffect(db),
    }
