"""Saving settings, once they are known to work."""

import os
from collections.abc import Mapping
from dataclasses import replace

from gatework.agents import probe
from gatework.runtime.settings import Settings
from gatework.runtime.start.input_types import writable_folder
from gatework.types import Json


async def set_up(settings: Settings, changes: Mapping[str, Json]) -> Settings:
    """Save `changes`, but only once the model has answered and the vault is usable."""
    changes = dict(changes)
    if "model" in changes:
        # An address that was saved for the last model would swallow the new one.
        changes.setdefault("base_url", os.environ.get("GATEWORK_BASE_URL", ""))
    if "verifier_model" in changes:
        changes.setdefault("verifier_base_url", os.environ.get("GATEWORK_VERIFIER_BASE_URL", ""))
    if changes.get("vault"):
        changes["vault"] = writable_folder(changes["vault"])
    loaded = Settings.load({"home": settings.home, **changes}, {})
    # None removes a setting, while loading would find the line that is still there.
    values = {name: getattr(loaded, name) for name, one in changes.items() if one is not None}
    defaults = {name: getattr(Settings(settings.home), name) for name in changes}
    wanted = replace(settings, **defaults | values)
    if not (model := wanted.model_choice()).offline:
        await probe(model, os.environ)
    if (judge := wanted.judge_choice()).named and not judge.model.offline:
        await judge.probe(os.environ)
    settings.save(**changes | values)
    return wanted
