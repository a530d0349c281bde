"""The settings that the console's owner chooses: a model with its key, folders and a language."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gatework.agents import PROVIDERS, ModelChoice, key_variable
from gatework.agents.providers import endpoint
from gatework.api.admin.setup import changed, set_up, try_models
from gatework.flow import Input, Workflow
from gatework.runtime.settings import Settings
from gatework.runtime.start.input_types import writable_folder
from gatework.system.credentials import has_store
from gatework.system.files import absolute
from gatework.types import Json, Phrase, Refused

OFFLINE, SERVER, OTHER = "offline", "server", "other"
_NO_NAME = Phrase(
    "Give the server's address, and the name of the model on it.",
    "请填写服务器的地址，以及它上面的模型名称。",
)
_NOT_FULL = Phrase(
    "{path} is not a full path. Write one such as {example}.",
    "{path} 不是完整路径。请写成 {example} 这样的形式。",
)
_NO_FOLDER = Phrase(
    "{path} is not a folder on this computer. Check the path.",
    "{path} 不是这台电脑上的文件夹。请检查路径。",
)


@dataclass(frozen=True)
class ModelForm:
    """`provider` is a provider's name, `offline`, one's own `server`, or some `other` kind."""

    provider: str
    name: str = ""
    address: str = ""

    @classmethod
    def of(cls, settings: Settings) -> "ModelForm":
        if settings.model in ("", OFFLINE):
            return cls(OFFLINE)
        if not ModelChoice(settings.model).served:
            return cls(OTHER, settings.model)
        if settings.base_url:
            return cls(SERVER, settings.model, settings.base_url)
        try:
            found = endpoint(ModelChoice(settings.model), {})
        except Refused:
            return cls(OTHER, settings.model)
        return cls(found.provider.name, "" if settings.model == found.provider.name else found.name)

    def changes(self) -> dict[str, Json]:
        name, address = self.name.strip(), self.address.strip()
        if self.provider in PROVIDERS:
            return {"model": f"{self.provider}:{name}" if name else self.provider, "base_url": ""}
        if self.provider != SERVER:
            return {"model": OFFLINE, "base_url": ""}
        if not (name and address):
            raise Refused(_NO_NAME)
        return {"model": name, "base_url": address}


def key_origin(settings: Settings, variable: str) -> Literal["environment", "store", ""]:
    if os.environ.get(variable, "").strip():
        return "environment"
    return "store" if variable in settings.kept_keys.split() else ""


async def choose_model(settings: Settings, form: ModelForm, key: str) -> bool:
    """Save the model once it has answered. Returns whether a new key will outlast this process."""
    changes, key = form.changes(), key.strip()
    wanted = changed(settings, changes)[0]
    variable = next(iter(key_variable(wanted.model_choice(), os.environ)), "")
    keys = {variable: key} if key and variable else {}
    if is_kept := not keys or has_store():
        await set_up(settings, changes, keys)
    else:
        await try_models(wanted, keys)
        settings.save(**changes)
    # A variable beats the store, so one that is set would go on hiding the new key.
    if keys and (not is_kept or key_origin(settings, variable) == "environment"):
        os.environ.update(keys)
    return is_kept


def output_folders(workflows: Iterable[Workflow]) -> dict[str, tuple[Workflow, Input]]:
    """Find the settings in which skills keep the folders that they write to."""
    return {
        one.setting: (workflow, one)
        for workflow in workflows
        for one in workflow.inputs.values()
        if one.type == "folder" and one.setting.startswith("skills.")
    }


def choose_places(
    settings: Settings, *, vault: str, folders: Sequence[str], lang: str, outputs: Mapping[str, str]
) -> Mapping[str, Json]:
    """Save these without calling the model, which may well be down. Returns what was saved."""
    listed = [full_path(one) for one in folders if one.strip()]
    for folder in listed:
        if not Path(folder).is_dir():
            raise Refused(_NO_FOLDER.fill(path=folder))
    wanted = {"vault": vault.strip() and full_path(vault), "lang": lang}
    changes = changed(settings, wanted | {"console_folders": "\n".join(listed)})[1]
    own = {name: one.strip() and writable_folder(full_path(one)) for name, one in outputs.items()}
    settings.save(**changes, **own)
    return changes


def full_path(typed: str) -> str:
    """A browser has no working folder. Windows puts quotes around a path that it copies."""
    path = typed.strip().strip('"')
    if not (path.startswith("~") or Path(path).is_absolute()):
        raise Refused(_NOT_FULL.fill(path=path, example=Path.home() / "Notes"))
    return str(absolute(path))
