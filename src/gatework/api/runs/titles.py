"""What a run is called: by its files, or by what was asked."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath

from gatework.flow import Workflow, evaluate
from gatework.runtime.run_outputs import UPLOAD_FOLDER
from gatework.types import Json

_NAMES_SHOWN = 3
_LONGEST = 200


def title_of(workflow: Workflow, inputs: Mapping[str, Json], names: list[str], request: str) -> str:
    """A title that the workflow makes of its inputs, such as a question, says the most."""
    short = {
        name: name_of(value) if isinstance(value, str) and _is_place(workflow, name) else value
        for name, value in inputs.items()
    }
    own = str(evaluate(workflow.title, {"inputs": short}, partial=True) or "")
    more = f" +{len(names) - _NAMES_SHOWN}" if names[_NAMES_SHOWN:] else ""
    files = ", ".join(names[:_NAMES_SHOWN]) + more
    title = (own if own != workflow.title else "") or files or request or own or workflow.name
    line = " ".join(title.split())
    return line if len(line) <= _LONGEST else line[:_LONGEST] + "…"


def file_names(workflow: Workflow, given: Mapping[str, Json]) -> list[str]:
    """Return the names of the files, folders and links that a run was given to read."""
    locations = [
        location
        for name, declared in workflow.inputs.items()
        if declared.type in ("path", "paths") and (value := given.get(name))
        for location in (value if isinstance(value, list) else [value])
    ]
    return [name for location in locations for name in _names(str(location))]


def name_of(location: str) -> str:
    """Return a link without its scheme, or the last part of a path of any system."""
    if "://" in location:
        return re.sub(r"^\w+://(www\.)?", "", location).rstrip("/")
    return PureWindowsPath(location).name or location


def _names(location: str) -> Iterator[str]:
    if UPLOAD_FOLDER.fullmatch(name := name_of(location)):
        yield from sorted(one.name for one in Path(location).glob("[!.]*"))
    else:
        yield name


def _is_place(workflow: Workflow, name: str) -> bool:
    return name in workflow.inputs and workflow.inputs[name].type in ("path", "folder")
