"""How every reader writes what plain letters cannot show, so that all formats agree.

`gatework.text.notation` reads these forms back.
"""

import re

_RAISED = str.maketrans("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_HAS_RAISED_FORM = re.compile(r"[0-9+\-−–=()ni]+")
_HAS_LOWERED_FORM = re.compile(r"[0-9+\-−–=()]+")
_WORD_ENDING = re.compile("st|nd|rd|th|e|er|re|ère|ème|nde?|o|a|º|ª")
_CITED = re.compile(r"\d{1,3}(?: ?[,，–-] ?\d{1,3})+|[*∗†‡§¶]+")
_BRACKETED = re.compile(r"[\[［【].*[\]］】][,，]? ?")
_SCALE = re.compile(r"\s?[CF](?![A-Za-z])")
_VARIABLE = re.compile(r"[A-Za-zα-ω]$")
UNDERLINED = {"<": "≤", ">": "≥", "+": "±", "＜": "≤", "＞": "≥", "＋": "±"}
_SIGN = re.compile(r"[\W⁰¹²³⁴-⁹ºª]+|TM|SM")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")
_TEX_STYLE = re.compile(r"\{\\(?:display|text)style\s(.*)\}")
# No exponent or index is this long: such text is only set small.
_MAX_SCRIPT_CHARS = 40


def raised(text: str, before: str = "", after: str = "") -> str:
    """Write text that is set above the line, between two others: 10⁶, 2^{k/2}, 1st, [3,4], °C."""
    left, core, right = _parts(text)
    after_figure = before[-1:].isdigit()
    if not core or len(core) > _MAX_SCRIPT_CHARS or _BRACKETED.fullmatch(core):
        return text
    if core in ("o", "O", "0") and _SCALE.match(after) and not _VARIABLE.search(before[-1:] + left):
        return f"{left}°{right}"
    # After a figure, 1,5 may be a decimal exponent.
    if _CITED.fullmatch(core) and not (core[0].isdigit() and re.search(r"(?<!\d)10$", before)):
        core = note_mark(core)
    elif _HAS_RAISED_FORM.fullmatch(core):
        core = core.translate(_RAISED)
    elif not (_SIGN.fullmatch(core) or (after_figure and _WORD_ENDING.fullmatch(core))):
        core = f"^{{{core}}}"
    return left + core + right


def lowered(text: str) -> str:
    """Write text that is set below the line: H₂O, V_{max}."""
    left, core, right = _parts(text)
    if not core or len(core) > _MAX_SCRIPT_CHARS:
        return text
    if _HAS_LOWERED_FORM.fullmatch(core):
        core = core.translate(_LOWERED)
    elif not _SIGN.fullmatch(core):
        core = f"_{{{core}}}"
    return left + core + right


def underlined(text: str) -> str:
    """Write all of a stretch that is underlined. A lone <, > or + is typed so for ≤, ≥ or ±."""
    left, core, right = _parts(text)
    return left + UNDERLINED.get(core, core) + right


def note_mark(label: str) -> str:
    """Write the mark of a footnote, both in the text and at the start of the note: [3]."""
    core = " ".join(label.split()).strip("[]()［］（）【】^.: ")
    return f"[{core}]" if core else ""


def struck(text: str) -> str:
    """Write text that is crossed out: ~~not~~. Each line is closed by itself."""
    lines = map(_parts, text.replace("~~", "").split("\n"))
    return "\n".join(f"{a}~~{core}~~{b}" if core else a + b for a, core, b in lines)


def unstruck(text: str) -> str:
    """Keep a writer's own tildes, common in Chinese chat, from reading as struck text."""
    return text.replace("~~", "～～")


def formula(tex: str, *, display: bool = False) -> str:
    """Write TeX between dollars, on one line and with no space inside them, as Obsidian needs."""
    line = " ".join(_TEX_COMMENT.sub(" ", tex).split())
    if styled := _TEX_STYLE.fullmatch(line):
        line = styled[1].strip()
    # What is left of a closing "\ " would escape the dollar.
    line = re.sub(r"(?<!\\)\\$", "", line).rstrip()
    fence = "$$" if display else "$"
    return f"{fence}{line}{fence}" if line else ""


def _parts(text: str) -> tuple[str, str, str]:
    core = text.strip()
    start = text.find(core)
    return text[:start], core, text[start + len(core) :]
