"""Chooses how one file or output of a run is shown, by its kind or its shape."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from gatework.api.runs.results import Results
from gatework.text.charset import decode_or_note
from gatework.text.markdown import escape
from gatework.text.verdicts import VERDICTS
from gatework.types import LANGUAGE_NAMES, Json, Language
from gatework.web.api.run_files import PAGES, PICTURES, TEXTS
from gatework.web.previews import Previews
from gatework.web.remedies import for_browser

MOST_CHARACTERS = 100_000
MOST_ROWS = 200


@dataclass(frozen=True)
class Choice:
    """What the address asks to see. Without `whole`, only the start of something long."""

    file: str = ""
    output: str = ""
    whole: bool = False


@dataclass(frozen=True)
class Viewed:
    """`kind` names the way to show `content`. `address` leads to the file by itself.

    `stamp` changes with the file, so that an open page loads it again.
    """

    kind: str
    content: Json = None
    file: str = ""
    output: str = ""
    address: str = ""
    stamp: int = 0
    is_cut: bool = False


def view(
    results: Results, run: str, choice: Choice, previews: Previews, language: Language
) -> Viewed | None:
    """Return what was chosen, else the run's first result."""
    file, output = choice.file, choice.output
    if not (file or output):
        if not results.pieces:
            return None
        file, output = results.pieces[0].file, results.pieces[0].output
    if file in results.files:
        viewed = _file(run, file, results.files[file], previews, whole=choice.whole)
        if viewed.kind == "markdown":
            viewed = replace(viewed, content=_with_remedies(viewed.content, results))
    elif output in results.outputs:
        viewed = replace(_output(results.outputs[output], language), output=output)
    else:
        return Viewed("absent", file or output)
    most = MOST_CHARACTERS if isinstance(viewed.content, str) else MOST_ROWS
    if choice.whole or len(viewed.content or "") <= most:
        return viewed
    return replace(viewed, content=viewed.content[:most], is_cut=True)


def lines_of(value: Json, language: Language) -> list[str]:
    """Return a summary as text: a line, a line in both languages, or a list of them."""
    parts = value if isinstance(value, list) else [] if value is None else [value]
    return [_text(part[language] if _is_phrase(part) else part) for part in parts]


def _file(run: str, name: str, path: Path, previews: Previews, *, whole: bool) -> Viewed:
    suffix, address = path.suffix.lower(), f"/api/runs/{run}/files/{quote(name)}"
    viewed = Viewed("other", file=name, address=address, stamp=path.stat().st_mtime_ns)
    if suffix in PAGES:
        # A page in a folder of its own is a site, which needs its styles and pictures. The
        # run's whole folder never gets a preview's key, since the briefs are there too.
        address = previews.url_of(path) if "/" in name else f"{address}?short=true"
        return replace(viewed, kind="page", address=address)
    if suffix in PICTURES:
        return replace(viewed, kind="picture")
    if suffix in TEXTS:
        kind = "markdown" if suffix == ".md" else "text"
        data = path.read_bytes()
        # No character takes more than four bytes, so this is longer than what will be shown.
        end = -1 if whole else data.find(b"\n", 4 * MOST_CHARACTERS)
        return replace(viewed, kind=kind, content=decode_or_note(data[: end + 1] or data, "utf-8"))
    return viewed


def _with_remedies(text: str, results: Results) -> str:
    """Reword the run's own messages where a report repeats them. The rest may be anyone's words."""
    skipped = results.outputs.get("skipped")
    rows = [*results.unread, *(skipped if isinstance(skipped, list) else ())]
    said = [
        results.outputs.get("summary"),
        [results.error, *(failure.message for failure in results.failures)],
        [row.get("reason") for row in rows if isinstance(row, dict)],
    ]
    lines = {line.strip() for one in said for to in LANGUAGE_NAMES for line in lines_of(one, to)}
    for line in sorted(lines, key=len, reverse=True):
        if (reworded := for_browser(line)) != line:
            text = text.replace(line, escape(reworded)).replace(escape(line), escape(reworded))
    return text


def _output(value: Json, language: Language) -> Viewed:
    if isinstance(value, str):
        return Viewed("markdown", _text(value))
    rows = value if isinstance(value, list) else [value]
    if rows and all(map(_is_verdict, rows)):
        return Viewed("verdicts", rows)
    if rows and all(map(_is_answer, rows)):
        return Viewed("answers", rows)
    if rows and all(isinstance(row, str) or _is_phrase(row) for row in rows):
        return Viewed("lines", lines_of(rows, language))
    return Viewed("text", _text(value))


def _is_phrase(value: Json) -> bool:
    return isinstance(value, dict) and value.keys() == {"en", "zh"}


def _is_verdict(value: Json) -> bool:
    return isinstance(value, dict) and "claim" in value and str(value.get("verdict")) in VERDICTS


def _is_answer(value: Json) -> bool:
    points = value.get("points") if isinstance(value, dict) and "question" in value else None
    return isinstance(points, list) and all(map(_is_verdict, points))


def _text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=2)
