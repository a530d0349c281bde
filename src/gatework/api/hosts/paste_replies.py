"""Finds each task's answer in what was copied from a chat window.

An answer counts only if the model itself closed every string and bracket. That is decided here,
before the repair library sees it, because the library would close whatever is open.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from gatework.types import Json

LAST_LINE = "=== END OF TASKS ==="

_LABEL = re.compile(r"(?<![A-Za-z0-9])T[0-9a-f]{6}(?![A-Za-z0-9])", re.I)
_TAG = "(?:think|thinking|thought|reasoning)"
_THINKING = re.compile(rf"^[ \t]*\\?<{_TAG}\\?>.*?(?:</{_TAG}\\?>|\Z)", re.S | re.M)
_UNOPENED = re.compile(rf"^</{_TAG}>|</{_TAG}>[ \t]*$", re.M)
_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
_OPENING = re.compile("[{｛]")
# Room for a heading and a code block's buttons between a label and its answer.
_GAP_CHARS = 120
_PLAIN = str.maketrans("｛｝［］，：\u00a0\u3000", "{}[],:  ", "\\")
_CLOSERS = {"{": "}", "[": "]"}
_DOUBLE = '"“”＂'
_QUOTES = dict.fromkeys(_DOUBLE, _DOUBLE) | dict.fromkeys("'‘’", "'‘’")
_KEY = rf"""(?:[{_DOUBLE}'‘][\w\\ -]{{1,60}}[{_DOUBLE}'’]\s*[:：])"""
_SHUT = r"\s*(?:[,，]\s*)?\\?[}\]｝］][ \t]*(?:[,，}\]｝］\\`\n]|\Z)"
_COMMENT = r"\s*(?:[,，]\s*)?//[^\n]*\n"
# What must follow a quote for it to end its string, rather than be part of it.
_ENDS = {
    "key": re.compile(r"\s*[:：]"),
    "{": re.compile(rf"{_SHUT}|{_COMMENT}|\s*(?:[,，]\s*)?{_KEY}|,\s*[a-z_]+:\s*[\"'\[{{]"),
    "[": re.compile(rf"{_SHUT}|{_COMMENT}|\s*[,，]\s*[{_DOUBLE}'‘{{\[\d]"),
}
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[nrt]|\\[!-/:-@\[-`{-~]")


def find_answers(reply: str, labels: Sequence[str]) -> dict[str, Json]:
    """Return the last answer under each label that has one, or None if it is unfinished.

    The answer to a single task needs no label.
    """
    # Selecting the whole page copies the question too.
    text = _THINKING.sub("", _INVISIBLE.sub("", reply).rpartition(LAST_LINE)[2])
    text = _UNOPENED.split(text.replace("\r\n", "\n"))[-1]
    marks = list(_LABEL.finditer(text))
    if not marks and len(labels) == 1 and (opening := re.search(rf"[{{｛]\s*{_KEY}", text)):
        return {labels[0]: _object(text[opening.start() :])}
    found = {}
    bounds = pairwise([*(mark.start() for mark in marks), len(text)])
    for mark, (start, end) in zip(marks, bounds, strict=True):
        label = mark[0].capitalize()
        opening = _OPENING.search(text, start, min(end, start + _GAP_CHARS))
        if opening and label in labels:
            found[label] = _object(text[opening.start() : end])
    return found


def _object(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder(strict=False).raw_decode(text)[0]
    if whole := _closed(text):
        import json_repair

        with suppress(ValueError, RecursionError):
            return json_repair.loads(whole)
    return None


def _closed(text: str) -> str:
    """Return the object that opens `text`, in JSON's own punctuation, or "" if it never closes."""
    out: list[str] = []
    open: list[str] = []
    position, last = 0, ""
    while position < len(text):
        char = text[position].translate(_PLAIN)
        if char in _QUOTES:
            place = "key" if open[-1] == "{" and last != ":" else open[-1]
            end = _string_end(text, position, place)
            if end is None:
                return ""
            body = _ESCAPE.sub(_unescaped, text[position + 1 : end])
            char, position = json.dumps(body, ensure_ascii=False), end
        elif text.startswith("//", position):
            char, position = "", (text + "\n").index("\n", position)
        elif text.startswith(("`", "...", "…"), position):
            # The code block ended early, or the model left something out.
            return ""
        elif char in _CLOSERS:
            open.append(char)
        elif char in _CLOSERS.values() and _CLOSERS[open.pop()] != char:
            return ""
        out.append(char)
        if not open:
            return "".join(out)
        position, last = position + 1, char.strip() or last
    return ""


def _string_end(text: str, start: int, place: str) -> int | None:
    quotes, nested = _QUOTES[text[start]], 0
    for found in re.compile(rf"\\.|\{{(?=\s*[{quotes}])|\}}|[{quotes}]").finditer(text, start + 1):
        if found[0] == "{":
            # An object quoted inside the string has quotes and brackets that end nothing.
            nested += 1
        elif found[0] == "}":
            nested = max(nested - 1, 0)
        elif found[0] in quotes and not nested and _ENDS[place].match(text, found.end()):
            return found.start()
    return None


def _unescaped(escape: re.Match[str]) -> str:
    """JSON's escapes mean what they say; before punctuation, a backslash is Markdown's."""
    return str(json.loads(f'"{escape[0]}"')) if escape[0][1] in "unrt" else escape[0][1]
