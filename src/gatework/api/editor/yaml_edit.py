"""Changes one value in YAML text, and leaves every other character as it is.

A library that loads and dumps would lay the whole file out anew. Each change is read back, and
refused unless the text then says just what was meant, as it might not with an alias.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

import yaml

from gatework.flow.workflow import Where
from gatework.store import yaml_text
from gatework.types import Json, Phrase, Refused

_UNIT = 2
_PLAIN = re.compile(r"[^\W\d][\w./-]*(?: [\w./-]+)*")
_KEYWORDS = {"true", "false", "null"}
_NO_PLACE = Phrase(
    "The form cannot make this change to the YAML as it is written. Make it in the text.",
    "按这段 YAML 现在的写法，表单无法完成这项修改。请直接在文本中修改。",
)


def set_value(text: str, where: Where, value: Json, *, after: str = "", before: str = "") -> str:
    """Set the value at `where`. A new key goes `after` or `before` another, or else last."""
    data = _read(text)
    part, depth = data, 0
    while depth < len(where) - 1 and isinstance(part.get(where[depth]), dict):
        if not part[where[depth]]:
            break
        part, depth = part[where[depth]], depth + 1
    for key in reversed(where[depth + 1 :]):
        value = {key: value}
    key, mapping = str(where[depth]), _node_at(text, where[:depth])
    known, part[key] = key in part, deepcopy(value)
    tries = (
        _replaced(text, mapping, key, written)
        if known
        else _added(text, mapping, inline(key) + written, after, before)
        for written in _spellings(value, mapping)
    )
    return _first_saying(data, tries)


def remove(text: str, where: Where) -> str:
    """Remove the key at `where`, if it is there."""
    data = part = _read(text)
    for key in where[:-1]:
        part = part.get(key) if isinstance(part, dict) else None
    if not isinstance(part, dict) or where[-1] not in part:
        return text
    del part[where[-1]]
    if not part and where[:-1]:
        return set_value(text, where[:-1], {})
    mapping = _node_at(text, where[:-1])
    at = _keys(mapping).index(str(where[-1]))
    key, value = mapping.value[at]
    start, end = key.start_mark.index, _end(text, value)
    if not mapping.flow_style:
        start, end = start - key.start_mark.column, _line_end(text, end) + 1
    elif at:
        start = _end(text, mapping.value[at - 1][1])
    elif part:
        end = mapping.value[1][0].start_mark.index
    return _first_saying(data, iter([text[:start] + text[end:]]))


def _read(text: str) -> Any:
    with suppress(yaml_text.BadYaml):
        if isinstance(data := yaml_text.read(text)[0], dict) and data:
            return data
    raise Refused(_NO_PLACE, code="no-place")


def _first_saying(data: Json, tries: Iterator[str]) -> str:
    for text in tries:
        with suppress(yaml_text.BadYaml):
            if yaml_text.read(text)[0] == data:
                return text
    raise Refused(_NO_PLACE, code="no-place")


def _node_at(text: str, where: Where) -> Any:
    try:
        node = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise Refused(_NO_PLACE, code="no-place") from error
    for key in where:
        node = node.value[_keys(node).index(str(key))][1]
    return node


def _keys(mapping: Any) -> list[str]:
    return [key.value for key, _ in mapping.value]


def _replaced(text: str, mapping: Any, name: str, written: str) -> str:
    key, old = mapping.value[_keys(mapping).index(name)]
    start, end = key.end_mark.index, _end(text, old)
    if mapping.flow_style:
        return text[:start] + written + text[end:]
    # Comments within the old value move above its key. One after it stays on the key's line.
    margin, line = " " * key.start_mark.column, key.start_mark.index - key.start_mark.column
    kept = "".join(f"{margin}{one}\n" for one in _comments(text, start, old))
    first, newline, rest = written.partition("\n")
    stop = _line_end(text, end)
    entry = text[line:start] + first + text[end:stop] + newline + rest
    return text[:line] + kept + entry + text[stop:]


def _added(text: str, mapping: Any, entry: str, after: str, before: str) -> str:
    keys = _keys(mapping)
    at = keys.index(after) if after in keys else len(keys) - 1
    if before in keys[1:]:
        at = keys.index(before) - 1
    end = _end(text, mapping.value[at][1])
    if mapping.flow_style:
        return f"{text[:end]}, {entry}{text[end:]}"
    end, margin = _line_end(text, end), " " * mapping.value[0][0].start_mark.column
    return f"{text[:end]}\n{margin}{entry}{text[end:]}"


def _end(text: str, node: Any) -> int:
    """Return where a value's own characters end. A block's mark lies at whatever follows it."""
    if node.id != "scalar" and not node.flow_style:
        last = node.value[-1]
        return _end(text, last[1] if node.id == "mapping" else last)
    return len(text[: node.end_mark.index].rstrip())


def _line_end(text: str, at: int) -> int:
    return found if (found := text.find("\n", at)) >= 0 else len(text)


def _comments(text: str, start: int, node: Any) -> Iterator[str]:
    for leaf in _leaves(node):
        yield from re.findall("#.*", text[start : leaf.start_mark.index])
        start = max(start, leaf.end_mark.index)
    yield from re.findall("#.*", text[start : _end(text, node)])


def _leaves(node: Any) -> Iterator[Any]:
    if node.id == "scalar":
        yield node
        return
    for entry in node.value:
        for part in entry if node.id == "mapping" else [entry]:
            yield from _leaves(part)


def _spellings(value: Json, mapping: Any) -> Iterator[str]:
    """Yield what may follow a key of `mapping`, the most readable first."""
    if not mapping.flow_style:
        yield _block(value, mapping.value[0][0].start_mark.column + _UNIT)
    yield f": {inline(value)}"


def _block(value: Json, indent: int) -> str:
    margin = "\n" + " " * indent
    if isinstance(value, dict) and value:
        rows = (inline(key) + _block(part, indent + _UNIT) for key, part in value.items())
        return ":" + "".join(margin + row for row in rows)
    if isinstance(value, str) and "\n" in value.strip():
        lines = value.removesuffix("\n").split("\n")
        head = ": |" if value.endswith("\n") else ": |-"
        return head + "".join(margin + line if line else "\n" for line in lines)
    return f": {inline(value)}"


def inline(value: Json) -> str:
    """Return `value` as one line of YAML."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(k)}: {inline(part)}" for k, part in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS:
        return value
    # JSON leaves as they are some characters that YAML takes for line breaks, or refuses.
    written = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff]", lambda one: f"\\u{ord(one[0]):04x}", written)
