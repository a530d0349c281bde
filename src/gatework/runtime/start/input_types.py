"""A run's inputs, checked before anything is recorded or paid for."""

import glob
import json
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from gatework import sources
from gatework.flow import Workflow
from gatework.runtime.settings import TRUTH
from gatework.runtime.start.stages import NONE
from gatework.system.files import absolute
from gatework.system.sandbox_messages import MAY_NOT_WRITE
from gatework.types import Json, Phrase, Refused

Places = str | Path | Sequence[str | Path]

# Searched for, not matched: share text from a phone has words around its link.
_LINK = re.compile(r"[A-Za-z]{2,}://")
_NO_INPUT = Phrase(
    "{workflow} has no input {name!r}. Its inputs: {known}.",
    "{workflow} 没有名为 {name!r} 的输入。它的输入有：{known}。",
)
_BAD_INPUT = Phrase(
    "The input {name} is {value!r:.200}. Give {expected}.",
    "输入 {name} 的值是 {value!r:.200}。应为：{expected}。",
)
_NOR_OTHERS = Phrase(" (nor do the {count} other paths)", "（另外 {count} 个路径也不存在）")
_MISSING = Phrase(
    "{path} does not exist{others}. Check the path.", "{path} 不存在{others}。请检查路径。"
)
_NO_FOLDER = Phrase(
    "{path} is not a folder, so nothing can be saved in it. Choose another.",
    "{path} 不是文件夹，无法在其中保存内容。请另选一个。",
)
_NOT_WRITABLE = Phrase(
    "You may not write to {path}. Choose another folder. {sandbox}",
    "你没有权限写入 {path}。请另选一个文件夹。{sandbox}",
)


def convert_given(workflow: Workflow, given: Mapping[str, Json]) -> dict[str, Json]:
    """Return the inputs that have a value, each as its declared type."""
    for name in given.keys() - workflow.inputs.keys():
        known = ", ".join(workflow.inputs) or NONE
        raise Refused(_NO_INPUT.fill(workflow=workflow.name, name=name, known=known))
    return {
        name: converted(name, declared.type, given[name])
        for name, declared in workflow.inputs.items()
        if given.get(name) is not None and not (given[name] == declared.default == [])
    }


def converted(name: str, type: str, value: Json) -> Json:
    """Convert a value, which may be text as typed at a command line."""
    convert, expected = _TYPES[type]
    try:
        return convert(value)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise Refused(_BAD_INPUT.fill(name=name, value=value, expected=expected)) from error


def require_any(*locations: str | Path) -> None:
    """Refuse unless one of these files or links may be there."""
    converted("source", "paths", locations)


def typed_links(workflow: Workflow, inputs: Mapping[str, Json]) -> list[str]:
    """Return the links that the user gave in person, as opposed to those inside a list."""
    given = [inputs[name] for name, one in workflow.inputs.items() if one.type in ("path", "paths")]
    locations = (one for value in given for one in (value if isinstance(value, list) else [value]))
    links = [location for location in locations if location and _LINK.search(location)]
    return [source.location for source in sources.collect(links).sources] if links else []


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
        others = _NOR_OTHERS.fill(count=len(locations) - 1) if locations[1:] else ""
        raise Refused(_MISSING.fill(path=locations[0], others=others), code="missing")
    return locations


def _is_there(location: str) -> bool:
    if _LINK.search(location) or os.path.lexists(location):
        return True
    return any(glob.iglob(location, recursive=True))  # noqa: PTH207 - the pattern is absolute


def writable_folder(value: Json) -> str:
    folder = Path(_location(value))
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise Refused(_NO_FOLDER.fill(path=nearest))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Refused(_NOT_WRITABLE.fill(path=nearest, sandbox=MAY_NOT_WRITE))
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


_TYPES: dict[str, tuple[Callable[[Json], Json], Phrase]] = {
    "text": (_text, Phrase("text", "文本")),
    "number": (_number, Phrase("a number", "数字")),
    "integer": (lambda value: int(str(value)), Phrase("a whole number", "整数")),
    "boolean": (lambda value: TRUTH[str(value).lower()], Phrase("true or false", "true 或 false")),
    "path": (_location, Phrase("one path", "一个路径")),
    "paths": (_paths, Phrase("one or more paths", "一个或多个路径")),
    "folder": (writable_folder, Phrase("one folder", "一个文件夹")),
    "json": (_json, Phrase("JSON", "JSON")),
}
