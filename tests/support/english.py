"""Finds the sentences in the source that stand without their Chinese.

Run it with files or folders to list them. Text that no person reads, such as a prompt, is excused
by "English only:" and its reason: in a comment above its statement or function, or in the
docstring of its module.
"""

import ast
import re
import sys
from itertools import pairwise
from pathlib import Path
from string import Formatter

EXCUSE = "English only:"
HAN = re.compile("[\u4e00-\u9fff]")
_SMALL = "a|an|and|are|be|by|can|cannot|could|did|does|for|has|have|in|is|it|its|may|must|needs"
_SMALL += "|no|not|of|on|or|than|that|the|this|to|was|were|with|you|your"
_WORD = r"(?:[A-Za-z']+|\{\})"
_SENTENCE = re.compile(
    rf"(?:^|\s){_WORD} [a-z']{{2,}}.*[.?!]\s*(?:\{{\}})?$"
    rf"|(?:^|\s)(?:(?:{_SMALL}) {_WORD} {_WORD}|{_WORD} (?:{_SMALL}) {_WORD}"
    rf"|{_WORD} {_WORD} (?:{_SMALL})\b)",
    re.S,
)
_CODE = re.compile(
    r"\b(SELECT|INSERT|UPDATE|DELETE|CREATE|PRAGMA|WHERE|AND|OR|ON|SET|VALUES|BEGIN)\b"
    r"|\(\?[:<!=]|\\[bsw]|\w\|\w|//\w+\[|\[@|self::"
)
# Typer's help has its Chinese in cli/locales; the JSON API's schema is for programmers.
_DECLARED = {"help", "rich_help_panel", "description"}
_SAYERS = re.compile(r"Refused|Halt|GateworkError|NotDone|Problem|say|warn|warning")


def sources(*paths):
    return [one for path in map(Path, paths) for one in sorted(path.rglob("*.py")) or [path]]


def one_language(text):
    """Yield the line and the words of each English sentence that has no Chinese beside it."""
    tree, lines = ast.parse(text), text.split("\n")
    if EXCUSE not in (ast.get_docstring(tree) or ""):
        yield from _walk(tree, lines, said=False)


def pairs(text):
    """Yield the line and both texts of each phrase that is written out."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call) and _name(node) == "Phrase":
            both = [_text(one) for one in (*node.args, *(k.value for k in node.keywords))]
            if None not in both:
                yield node.lineno, *both


def is_sentence(words):
    return bool(_SENTENCE.search(re.sub(r"\{[^{}]*\}", "{}", words))) and not HAN.search(words)


def fields(words):
    return {name for _, name, _, _ in Formatter().parse(words) if name}


def _walk(node, lines, *, said):
    if _is_excused(node, lines):
        return
    if (words := _text(node)) is not None:
        worded = said and re.search("[A-Za-z]{3} | [a-z]{3}", words) and not HAN.search(words)
        if worded or (is_sentence(words) and not _CODE.search(words)):
            yield node.lineno, words
        if not isinstance(node, ast.JoinedStr):
            return
    children = [
        one
        for one in ast.iter_child_nodes(node)
        if not (isinstance(node, ast.JoinedStr) and isinstance(one, ast.Constant))
    ]
    paired = {
        one
        for one, following in pairwise(children)
        if _text(one) is not None and HAN.search(_text(following) or "")
    }
    sayer = isinstance(node, ast.Call) and _SAYERS.fullmatch(_name(node))
    for child in children:
        if child not in paired:
            yield from _walk(child, lines, said=bool(sayer) and child in node.args)


def _is_excused(node, lines):
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return True
    if isinstance(node, ast.Call):
        return _name(node) == "AttributeError"
    if isinstance(node, ast.keyword):
        return node.arg in _DECLARED
    if not isinstance(node, ast.stmt):
        return False
    above = min(one.lineno for one in (node, *getattr(node, "decorator_list", ()))) - 2
    while above >= 0 and lines[above].lstrip().startswith("#"):
        if EXCUSE in lines[above]:
            return True
        above -= 1
    return False


def _text(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(one.value if isinstance(one, ast.Constant) else "{}" for one in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _name(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


if __name__ == "__main__":
    for file in sources(*sys.argv[1:]):
        for line, words in one_language(file.read_text(encoding="utf-8")):
            print(f"{file}:{line}: {words!r:.100}")
