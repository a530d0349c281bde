"""Saving settings and keys, once they are known to work."""

import os
from collections.abc import Mapping
from dataclasses import replace

from gatework.agents import key_variable, probe
from gatework.runtime.home import Home
from gatework.runtime.model_keys import ModelKeys
from gatework.runtime.settings import Settings
from gatework.runtime.start.input_types import writable_folder
from gatework.system.credentials import NO_STORE, has_store, keep_secret
from gatework.types import Json, Phrase, Refused

_NOT_IN_USE = Phrase(
    "No chosen model uses {name}. Choose the model together with its key.",
    "所选模型都不使用 {name}。请在保存密钥的同时选择对应的模型。",
)


async def set_up(
    settings: Settings, changes: Mapping[str, Json], keys: Mapping[str, str]
) -> Settings:
    """Save `changes` and `keys`, but only once the model has answered and the vault is usable."""
    wanted, changes = changed(settings, changes)
    new = {name: key.strip() for name, key in keys.items() if key.strip()}
    for name in new:
        if name not in key_variables(wanted):
            raise Refused(_NOT_IN_USE.fill(name=name))
        if not has_store():
            raise Refused(NO_STORE.fill(name=name), code="no-credential-store")
    # Whoever only removes keys has no key left to test with.
    if changes or new or not keys:
        await try_models(wanted, new)
    if keys:
        for name in keys:
            keep_secret(name, new.get(name, ""))
        kept = {*settings.kept_keys.split()} - {*keys} | {*new}
        wanted = replace(wanted, kept_keys=" ".join(sorted(kept)))
        changes["kept_keys"] = wanted.kept_keys
    settings.save(**changes)
    return wanted


async def try_models(settings: Settings, keys: Mapping[str, str]) -> None:
    environ = ModelKeys(settings, {**os.environ, **keys})
    if not (model := settings.model_choice()).offline:
        await probe(model, environ)
    if (judge := settings.judge_choice()).named and not judge.model.offline:
        await judge.probe(environ)


def changed(settings: Settings, changes: Mapping[str, Json]) -> tuple[Settings, dict[str, Json]]:
    """Return the settings as they would be, and what to write for that."""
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
    return replace(settings, **defaults | values), changes | values


def key_variables(settings: Settings) -> dict[str, bool]:
    """Name the variable of each key that the model and the judge take, and say if it is needed."""
    found = key_variable(settings.model_choice(), os.environ)
    return found | settings.judge_choice().key_variable(os.environ)


def is_first_visit(home: Home) -> bool:
    """Whether nothing has been chosen or run in this home yet."""
    settings = home.settings
    return not (
        settings.model or settings.vault or settings.file.exists() or home.runs.list(limit=1)
    )
