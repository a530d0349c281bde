"""A formula as people would type it, and as it can safely stand in Markdown."""

import re
import unicodedata

from gatework.text.lazy_pattern import lazy_pattern

_SIGNS = {
    "times": "×",
    "cdot": "·",
    "div": "÷",
    "pm": "±",
    "approx": "≈",
    "sim": "~",
    "circ": "°",
    "in": "∈",
    "lt": "<",
    "gt": ">",
    "vert": "|",
    "Vert": "|",
    **dict.fromkeys(("le", "leq", "leqslant"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant"), "≥"),
    **dict.fromkeys(("ne", "neq"), "≠"),
    **dict.fromkeys((",", ";", ":", " ", "\\", "quad", "qquad"), " "),
    **dict.fromkeys(("!", "left", "right", "displaystyle", "textstyle", "rm", "bf", "it"), ""),
}
_TYPEFACE = lazy_pattern(r"(?:math|text)(?:rm|bf|it|sf|tt|normal)?|operatorname|mbox|boldsymbol")
_COMMAND = lazy_pattern(r"\\(?:([A-Za-z]+) ?|(.))")
_FRACTION = lazy_pattern(r"\\[dt]?frac ?\{(\w{1,9})\} ?\{(\w{1,9})\}")
_THOUSANDS = lazy_pattern(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3}(?!\d))")
_SCRIPT = lazy_pattern(r" ?([\^_]) ?(?:\{((?:[^{}]|\{[^{}]{0,40}\}){1,60})\}|(\d+|[^\s{]))")

_TEXT_ONLY = lazy_pattern(
    r"[`@]|://|www\.|(?<!\\)[%$]|\\(?:text[a-z]*|mbox) ?\{[^{}]*\|"
    r"|\\(?:href|url|includegraphics|html[A-Z][a-z]*|style|class|cssId|data|bbox|unicode|mmlToken"
    r"|require|[egx]?def|let|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![A-Za-z])"
)
_COLUMNS = lazy_pattern(r"\\begin\{array\} ?\{[lcr| ]{1,80}\}")
_BAR = lazy_pattern(r"\\.|\|")
_BARS = {"|": r"\vert ", r"\|": r"\Vert "}


def typed(tex: str) -> str:
    r"""Return `tex` in plain signs, with every script in braces: `3\times10^8` gives 3×10^{8}."""
    line = _FRACTION.sub(r" \1/\2", _THOUSANDS.sub(",", tex.replace("~", " ")))
    line = _COMMAND.sub(_sign, line).replace("}{", "} {")
    pieces, at = [], 0
    for script in _SCRIPT.finditer(line):
        body = re.sub("[{} ]", "", script[2] or script[3])
        pieces += [
            _bare(line[at : script.start()]),
            body if body == "°" else f"{script[1]}{{{body}}}",
        ]
        at = script.end()
    return " ".join("".join([*pieces, _bare(line[at:])]).split())


def inert(tex: str) -> str | None:
    """Return TeX that draws the same, and is no HTML, link, embed, field or table bar.

    None if there is no such spelling, or if the formula would itself link, load or define.
    """
    if _TEXT_ONLY.search(tex):
        return None
    # An array's rules have no other spelling, and say nothing.
    line = _COLUMNS.sub(lambda columns: columns[0].replace("|", ""), tex)
    line = _BAR.sub(lambda sign: _BARS.get(sign[0], sign[0]), line)
    line = re.sub(r"(?<=\])(?=[(\[:])|(?<=\[)(?=[\[^])|(?<=:)(?=:)", "{}", line)
    return re.sub(r"(?<=<)(?=[^\s=])|(?<=\^)(?=\[)|(?<=~)(?=~)", " ", line).rstrip()


def _bare(tex: str) -> str:
    return tex.replace("{", "").replace("}", "")


def _sign(command: re.Match[str]) -> str:
    name = command[1] or command[2]
    if name in _SIGNS:
        return _SIGNS[name]
    if _TYPEFACE.fullmatch(name) or name in "{}":
        return ""
    if command[2]:
        return name
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return unicodedata.lookup(
            f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}"
        )
    except KeyError:
        return f" {name} "
