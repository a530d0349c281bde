"""The effects behind the general plugins, by kind."""

from collections.abc import Mapping

from gatework.effects import Effect
from gatework.plugins.effect_kinds.command import CommandEffect
from gatework.plugins.effect_kinds.http import HttpEffect
from gatework.plugins.effect_kinds.skill import SkillEffect
from gatework.plugins.effect_kinds.sql import SqlEffect
from gatework.store import Database


def general_effects(
    db: Database, environ: Mapping[str, str], *, allow_private: bool
) -> dict[str, Effect]:
    return {
        "http": HttpEffect(db, environ, allow_private=allow_private),
        "sql": SqlEffect(db),
        "command": CommandEffect(db, environ),
        "skill": SkillEffect(),
    }
