"""A run's inputs, checked before anything is recorded or paid for."""

import glob
import json
import math
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from gatework.flow import Workflow
from gatework.runtime.settings import TRUTH, absolute
from gatework.sources import collect
from gatework.types import Json, Refused

# Searched for, not matched: share text from a phone has words around its link.
_LINK = re.compile(r"[A-Za-z]{2,}://")


def convert_given(workflow: Workflow, given: Mapping[str, Json]) -> dict[str, Json]:
    """Return the inputs that have a value, each as its declared type."""
    for name in given.keys() - workflow.inputs.keys():
        known = ", ".join(workflow.inputs) or "none"
        raise Refused(f"{workflow.name} has no input {name!r}. Its inputs: {known}.")
    return {
        name: converted(name, declared.type, given[name])
        for name, declared in workflow.inputs.items()
        if given.get(name) is not None
    }


def converted(name: str, type: str, value: Json) -> Json:
    """Convert a value, which may be text as typed at a command line."""
    convert, expected = _TYPES[type]
    try:
        return convert(value)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Refused(f"The input {name} is {value!r:.200}. Give {expected}.") from error


def require_any(*locations: str | Path) -> None:
    """Refuse unless one of these files or links may be there."""
    converted("source", "paths", locations)


def typed_links(workflow: Workflow, inputs: Mapping[str, Json]) -> list[str]:
    """Return the links that the user gave in person, as opposed to those inside a list."""
    given = [inputs[name] for name, one in workflow.inputs.items() if one.type in ("path", "paths")]
    locations = (one for value in given for one in (value if isinstance(value, list) else [value]))
    links = [location for location in locations if location and _LINK.search(location)]
    return [source.location for source in collect(links).sources] if links else []


def _location(value: Json) -> str:
    text = os.fspath(value)
    if not text.strip() or "\0" in text:
        raise ValueError
    # Absolute, so that the run can be resumed from any folder.
    return str(text if _LINK.search(text) else absolute(text))


def _paths(value: Json) -> list[str]:
    locations = [_location(one) for one in (value if isinstance(value, list | tuple) else [value])]
    if not locations:
        raise ValueError
    # One missing path among others is that source's problem; with none there, nothing can be done.
    if not any(map(_is_there, locations)):
        others = f" (nor do the {len(locations) - 1} other paths)" if locations[1:] else ""
        raise Refused(f"{locations[0]} does not exist{others}. Check the path.", code="missing")
    return locations


def _is_there(location: str) -> bool:
    if _LINK.search(location) or os.path.lexists(location):
        return True
    return any(glob.iglob(location, recursive=True))  # noqa: PTH207 - the pattern is absolute


def writable_folder(value: Json) -> str:
    folder = Path(_location(value))
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise Refused(f"{nearest} is not a folder, so nothing can be saved in it. Choose another.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Refused(f"You may not write to {nearest}. Choose another folder.")
    return str(folder)


def _text(value: Json) -> str:
    if isinstance(value, list | dict):
        raise TypeError
    return str(value)


def _number(value: Json) -> Json:
    number = json.loads(str(value))
    if isinstance(number, bool) or not math.isfinite(number):
        raise ValueError
    return number


def _json(value: Json) -> Json:
    parsed = json.loads(value) if isinstance(value, str) else value
    # Python reads NaN and Infinity, which no other reader of a run's JSON would.
    json.dumps(parsed, allow_nan=False, default=str)
    return parsed


_TYPES: dict[str, tuple[Callable[[Json], Json], str]] = {
    "text": (_text, "text"),
    "number": (_number, "a number"),
    "integer": (lambda value: int(str(value)), "a whole number"),
    "boolean": (lambda value: TRUTH[str(value).lower()], "true or false"),
    "path": (_location, "one path"),
    "paths": (_paths, "one or more paths"),
    "folder": (writable_folder, "one folder"),
    "json": (_json, "JSON"),
}
