"""The `verify` command."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli.jobs import Again, Budget, Override
from gatework.cli.output import Output
from gatework.cli.session import Session
from gatework.text.markdown import printable
from gatework.text.verdicts import VERDICTS, layers_of
from gatework.types import Phrase, Refused, Verdict

if TYPE_CHECKING:
    from gatework.api import Verification

_STDIN = "-"
_COLOURS = {"supported": "green", "unconfirmed": "yellow", "contradicted": "red"}
_FIELDS = Phrase("Claim|Reason|Passage|Source", "论断|理由|原文|来源")
_BY = Phrase("  score {score:.2f}  by {layers}", "  得分 {score:.2f}  判定：{layers}")
_WAITS = Phrase(
    "Nothing is checked yet: the run waits for you. Next: {review}",
    "尚未核查：运行正在等待你的答复。下一步：{review}",
)
_LABEL_CELLS = 11


def verify(
    session: Session,
    file: Annotated[
        str | None, typer.Argument(help="The text to check; - for standard input.")
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="SOURCE...", help="Files, folders and links.")
    ] = None,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE.jsonl", help="Rows of id, source and claim.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 unless all is read and supported.")
    ] = False,
    again: Again = False,
    budget: Budget = None,
    override: Override = "",
) -> None:
    """Check anyone's text against its sources, claim by claim."""
    if (file or against) if batch else not (file and against):
        raise Refused(
            "Use either `verify FILE --against SOURCE...` or `verify --batch FILE.jsonl`."
        )
    out, gatework = session.out, session.gatework
    given = [batch or file or "", *(against or ())]
    with _piped(given, ".jsonl" if batch else ".md") as piped, out.progress() as progress:
        first, *sources = (piped if name == _STDIN else name for name in given)
        if batch:
            result = gatework.verify_batch(
                first, again=again, budget=budget, override=override, on_progress=progress
            )
        else:
            result = gatework.verify(
                first, sources, again=again, budget=budget, override=override, on_progress=progress
            )
    _report(out, result, piped)
    if strict and not result.passed:
        raise typer.Exit(1)


@contextmanager
def _piped(given: list[str], suffix: str) -> Iterator[str]:
    """Hold standard input as a file, so that it is read like any other."""
    if _STDIN not in given:
        yield _STDIN
        return
    if given.count(_STDIN) > 1:
        raise Refused("Standard input can be read only once. Give - once, and files for the rest.")
    with TemporaryDirectory() as folder:
        path = Path(folder, f"stdin{suffix}")
        with path.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
        yield str(path)


def _report(out: Output, result: "Verification", piped: str) -> None:
    if out.as_json and result.run.waits:
        # An empty list would read as "nothing was refused".
        out.json(result.run.as_json())
    elif out.as_json:
        rows = result.as_json()
        out.json([row | {"source": _STDIN} if row["source"] == piped else row for row in rows])
    else:
        for verdict in result.verdicts:
            _show(out, verdict, _STDIN if verdict.source == piped else _near(verdict.source))
    lines = [notice.say(out.language).replace(piped, _STDIN) for notice in result.notices]
    if result.run.waits and (out.as_json or not result.run.batches):
        lines.append(_WAITS.say(out.language, review=out.command(f"review {result.run.id}")))
    for line in lines:
        (out.warn if out.as_json else out.say)(line)
    if not out.as_json:
        out.briefs(result.run.waits)


def _near(source: str) -> str:
    path = Path(source)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else source


def _show(out: Output, verdict: Verdict, source: str) -> None:
    from rich.cells import set_cell_size
    from rich.text import Text

    language, console = out.language, out.console
    name = VERDICTS[verdict.verdict].say(language), f"bold {_COLOURS[verdict.verdict]}"
    by = _BY.say(language, score=verdict.score, layers=layers_of(verdict, language))
    console.print(Text.assemble(printable(f"{verdict.id}. "), name, by))
    where = Phrase(", ", "，").say(language).join(filter(None, [source, verdict.place]))
    values = (verdict.claim, verdict.reason, verdict.quote, where if verdict.quote else "")
    for label, value in zip(_FIELDS.say(language).split("|"), values, strict=True):
        words = printable(" ".join(value.split()))
        for number, line in enumerate(_wrap(words, max(20, console.width - _LABEL_CELLS))):
            out.say(set_cell_size("" if number else f"  {label}", _LABEL_CELLS) + line)
    out.say()


def _wrap(text: str, width: int) -> Iterator[str]:
    """Break between words, and between Chinese characters but never before their punctuation."""
    from rich.cells import cell_len

    line = ""
    for piece in re.findall(r" ?[“（「《]*(?:[!-\u2017]+|.)[，。、；：！？”）」》]*", text):
        if line and cell_len(line + piece) > width:
            yield line
            line = ""
        line = (line + piece).lstrip()
    if line:
        yield line
