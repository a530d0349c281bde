"""A check's verdicts for a terminal or a pipe, the likely errors first."""

import re
from collections.abc import Callable, Iterator

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from gatework.api import Verification
from gatework.cli.output import Output
from gatework.text.markdown import printable
from gatework.text.verdict_list import (
    HEADINGS,
    LABELS,
    CheckedWording,
    ListedVerdict,
    grouped,
    standing_of,
)
from gatework.text.word_differences import Pieces
from gatework.types import Phrase

_COLOURS = {"error": "red", "doubted": "magenta", "unconfirmed": "yellow", "supported": "green"}
_KEY = Phrase(
    "[[Brackets]] mark the words that differ between claim and passage.",
    "[[双括号]]标出论断与原文不同的字词。",
)
# Either end of a mark may be on another line.
_MARKED = r"\[\[.*?(?:\]\]|$)|^[^\[]*\]\]"
_LABEL_CELLS = 11


def show_findings(out: Output, result: Verification, name_of: Callable[[str], str]) -> None:
    """Print each group under its heading. `name_of` shortens a source's location."""
    readings = [CheckedWording(**one) for one in result.run.outputs.get("readings", ())]
    groups, language = grouped(result.verdicts, readings), out.language
    for kind, findings in groups.items():
        heading = HEADINGS[kind].say(language, count=len(findings))
        out.console.print(Text(f"== {heading} ==", f"bold {_COLOURS[kind]}"), soft_wrap=True)
        out.say()
        for finding in findings:
            if kind == "supported":
                _brief(out, finding)
            else:
                _full(out, finding, name_of(finding.verdict.source))
        if kind == "supported":
            out.say()
    shown = (one for findings in groups.values() for one in findings)
    if any(differs for one in shown for _, differs in (*one.claim, *one.read_as, *one.passage)):
        out.say(_KEY)


def _full(out: Output, finding: ListedVerdict, source: str) -> None:
    verdict = finding.verdict
    standing = standing_of(verdict, out.language), _COLOURS[finding.kind]
    out.console.print(Text.assemble(printable(f"{verdict.id}. "), standing), soft_wrap=True)
    for label, pieces in finding.fields(source, out.language):
        _field(out, set_cell_size(f"  {label.say(out.language)}", _LABEL_CELLS), pieces)
    out.say()


def _brief(out: Output, finding: ListedVerdict) -> None:
    _field(out, printable(f"{finding.verdict.id}. "), finding.claim)
    if finding.read_as:
        label = f"  {LABELS['read_as'].say(out.language)}"
        _field(out, set_cell_size(label, _LABEL_CELLS), finding.read_as)


def _field(out: Output, label: str, pieces: Pieces) -> None:
    # The brackets are ASCII, which a pipe in any encoding keeps.
    marked = "".join(f"[[{words}]]" if differs else words for words, differs in pieces)
    indent = cell_len(label)
    lines = _wrap(printable(" ".join(marked.split())), max(20, out.console.width - indent))
    for number, line in enumerate(lines):
        text = Text(line)
        if any(differs for _, differs in pieces):
            text.highlight_regex(_MARKED, "bold")
        out.console.print(Text.assemble(" " * indent if number else label, text), soft_wrap=True)


def _wrap(text: str, width: int) -> Iterator[str]:
    """Break between words, and between Chinese characters but never before their punctuation."""
    line = ""
    closers = r"(?:[，。、；：！？”）」》]|\]\])*"
    for piece in re.findall(rf" ?(?:[“（「《]|\[\[)*(?:[!-\u2017]+|.){closers}", text):
        if line and cell_len(line + piece) > width:
            yield line
            line = ""
        line = (line + piece).lstrip()
    if line:
        yield line
