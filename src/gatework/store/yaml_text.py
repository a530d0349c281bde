"""YAML 1.2 text as JSON values, with the line of each. Workflows and cards are read alike."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

import yaml
from yaml.composer import Composer

from gatework.types import Json, Phrase, say

_Where: TypeAlias = tuple[str | int, ...]

# Aliases let a short file stand for an enormous one.
_MOST_VALUES = 500_000
_DEEPEST = 50
_TAG = "tag:yaml.org,2002:"
_DIGITS = r"[0-9][0-9_]*"
# In YAML 1.2, `no` and `1:30` are text. So here are dates, `.inf` and `.nan`, which JSON lacks.
_PLAIN = re.compile(
    r"(?P<null>~|null|Null|NULL|)|(?P<bool>true|True|TRUE|false|False|FALSE)"
    rf"|(?P<int>[-+]?(?:{_DIGITS}|0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+))"
    rf"|(?P<float>[-+]?(?:{_DIGITS}(?:\.[0-9_]*)?|\.{_DIGITS})(?:[eE][-+]?[0-9]+)?)"
)
_READERS: dict[str, Callable[[str], Json]] = {
    f"{_TAG}null": lambda _: None,
    f"{_TAG}bool": lambda text: {"true": True, "false": False}[text.lower()],
    f"{_TAG}int": lambda text: int(text.replace("_", ""), 0 if re.search("[box]", text) else 10),
    f"{_TAG}float": lambda text: float(text.replace("_", "")),
}
# libyaml parses ten times as fast, but PyYAML can be built without it. Composing stays in Python,
# where deep nesting raises an error; in C it ends the process.
_BASES: Any = (Composer, yaml.CBaseLoader) if yaml.__with_libyaml__ else (yaml.BaseLoader,)

_TOO_DEEP = Phrase(
    "Values are nested more than {most} deep. Flatten them.",
    "值的嵌套超过了 {most} 层。请减少层级。",
)
_NOT_UNICODE = Phrase(
    "This is not valid Unicode. Save it as UTF-8.", "内容不是有效的 Unicode。请以 UTF-8 编码保存。"
)
_NOT_YAML = Phrase(
    "This is not valid YAML: {cause}. Check indentation, quotes and brackets.",
    "内容不是有效的 YAML：{cause}。请检查缩进、引号和括号。",
)
_TOO_MANY = Phrase(
    "The file holds over {most:,} values. Pass data as inputs.",
    "文件中的值超过了 {most:,} 个。请把数据作为输入传入。",
)
_UNREADABLE = Phrase(
    "{value!r} cannot be read. Put quotes around it.", "无法解析 {value!r}。请给它加上引号。"
)
_KEY_NOT_TEXT = Phrase(
    'A key must be plain text. Put quotes around an expression, as in "{{ step.result }}".',
    '键必须是纯文本。表达式要加上引号，例如 "{{ step.result }}"。',
)
_TWICE = Phrase(
    "{key!r} appears twice. Rename or remove one.", "{key!r} 出现了两次。请将其中一个改名或删除。"
)


class BadYaml(ValueError):
    def __init__(self, line: int, words: Phrase) -> None:
        super().__init__(say(words))
        self.words = words
        self.line = line


def read(text: str) -> tuple[Json, dict[_Where, int]]:
    """Return the value and its lines, or raise `BadYaml`. Keys stay text."""
    try:
        root = _Loader(text).get_single_node()
    except RecursionError:
        raise BadYaml(1, _TOO_DEEP.fill(most=_DEEPEST)) from None
    except UnicodeError:
        raise BadYaml(1, _NOT_UNICODE) from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.encode().count(b"\n", 0, getattr(error, "position", 0))
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise BadYaml(line + 1, _NOT_YAML.fill(cause=cause)) from None
    lines: dict[_Where, int] = {}
    return (None if root is None else _value(root, (), lines)), lines


class _Loader(*_BASES):  # type: ignore[misc]
    def __init__(self, text: str) -> None:
        _BASES[-1].__init__(self, text)
        Composer.__init__(self)

    def resolve(self, kind: Any, value: str | None, implicit: Any) -> str:
        match = _PLAIN.fullmatch(value) if value is not None and implicit[0] else None
        return f"{_TAG}{match.lastgroup if match else 'str'}"


def _value(node: Any, where: _Where, lines: dict[_Where, int]) -> Json:
    line = lines.setdefault(where, node.start_mark.line + 1)
    if len(where) > _DEEPEST:
        raise BadYaml(line, _TOO_DEEP.fill(most=_DEEPEST))
    if len(lines) > _MOST_VALUES:
        raise BadYaml(line, _TOO_MANY.fill(most=_MOST_VALUES))
    if node.id == "mapping":
        return _mapping(node, where, lines)
    if node.id == "sequence":
        return [_value(part, (*where, index), lines) for index, part in enumerate(node.value)]
    with suppress(ValueError, KeyError, OverflowError):
        value = _READERS.get(node.tag, str)(node.value)
        if not isinstance(value, int | float) or math.isfinite(value):
            return value
    raise BadYaml(line, _UNREADABLE.fill(value=node.value[:60]))


def _mapping(node: Any, where: _Where, lines: dict[_Where, int]) -> dict[str, Json]:
    mapping = {}
    for key, part in node.value:
        line = key.start_mark.line + 1
        if key.id != "scalar":
            raise BadYaml(line, _KEY_NOT_TEXT)
        if key.value in mapping:
            raise BadYaml(line, _TWICE.fill(key=key.value))
        lines[(*where, key.value)] = line
        mapping[key.value] = _value(part, (*where, key.value), lines)
    return mapping
