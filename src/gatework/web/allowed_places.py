"""Which places a request may name: public links, uploads, the vault, and folders given at start."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from gatework.api.hosts.allowed_folders import PLACES, Folders
from gatework.flow import Workflow
from gatework.runtime import Settings
from gatework.runtime.start.input_values import stated
from gatework.types import Json, Phrase

_REMEDY = Phrase(
    "Upload it, or start the console with `gatework serve --allow FOLDER`.",
    "请上传文件，或用 `gatework serve --allow 文件夹` 启动控制台。",
)


class Places(Folders):
    def __init__(self, given: Sequence[Path], settings: Settings) -> None:
        self.uploads = settings.home / "uploads"
        own = [Path(settings.vault or "notes"), self.uploads]
        super().__init__(given, settings, _REMEDY, own)

    def inputs(self, workflow: Workflow, given: Mapping[str, Json]) -> dict[str, Json]:
        """Return `given` with each place admitted.

        A place from the settings is the user's own choice. So is an output folder that the
        workflow puts below the working folder, such as `site`.
        """
        inputs = {name: value for name, value in given.items() if value is not None}
        if not any(one.type in PLACES for one in workflow.inputs.values()):
            return inputs
        usual = stated(workflow, {}, self._settings)
        for name, declared in workflow.inputs.items():
            default = usual.inputs[name]
            value = inputs.get(name, default)
            if declared.type not in PLACES or value is None:
                continue
            trusted = usual.origins.get(name) == "setting" or (
                declared.type == "folder" and default and Path.cwd() in Path(default).parents
            )
            if trusted and default in (value, _absolute(value)):
                inputs.pop(name, None)
            else:
                inputs[name] = self.admit(declared.type, value)
        return inputs


def _absolute(value: Json) -> Json:
    return os.path.normpath(Path.cwd() / value) if isinstance(value, str) else value
