"""Splitting anyone's text into the statements that it makes, by rule."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from gatework import Claim, Document
from gatework.text import estimate_tokens, sentences, split_front_matter
from gatework.text.markdown import unescape_prose
from gatework.text.normal_form import plain, standing

_LINE = re.compile(r"[^\n]+")
_MARKER = re.compile(
    r"\A(?:(?:[-*+•·▪◦]|\d{1,3}[.)])\s+|[•▪◦]|(?:\d{1,3}|[一二三四五六七八九十]+)、"
    r"|[（(]\d{1,3}[)）]\s*)(?:\[[ xX]\]\s+)?"
)
_LINK = re.compile(r"(?:https?://|www\.)[!-~]+")
_LABEL = re.compile(r"[^\d,，.。:：]+[:：]")
_LABEL_TOKENS = 6
_CELL = re.compile(r"(?:^| )\|(?= |$)")
_NOTE_ID = re.compile(r"""^id:[ \t]*["']?gw-[0-9a-f]{12}\b""", re.M)
_REMARK = re.compile(r"\*[^*].*\*|> \[!warning\].*(?:\n>.*)*")
_KEPT = re.compile(r"\s+\*\*(?:Unconfirmed\*\*, kept by you|未证实\*\*，由你保留)")
_PLACE = re.compile(r"\s*>\s*— ")
_FENCED = re.compile(r"^(`{3,}+|~{3,}+).*?^\1.*?$", re.S | re.M)


@dataclass(frozen=True)
class Split:
    """`passed_over` holds the first line of each heading, label, listing, bare link and
    struck line."""

    claims: list[Claim]
    passed_over: list[str]


def split_claims(document: Document) -> Split:
    """Take each sentence, and each table row with its header, as one claim."""
    found, text = Split([], []), document.text
    headings = {mark.offset: mark.label for mark in document.marks if mark.kind == "heading"}
    blocks = {block.start: block for block in document.blocks if block.kind in ("code", "table")}
    done = 0
    for line in _LINE.finditer(text):
        if line.start() < done:
            continue
        block = blocks.get(line.start())
        if block and block.kind == "table":
            found.claims.extend(map(Claim, filter(None, _rows(text[block.start : block.end]))))
        elif block or headings.get(line.start()) == line[0]:
            found.passed_over.append(line[0])
        else:
            _add_prose(line[0], found)
        done = block.end if block else done
    return found


def split_note(markdown: str) -> Split | None:
    """Take the points of one of Gatework's notes with their quotes. None for any other text."""
    front, body = split_front_matter(markdown)
    if not _NOTE_ID.search(front or ""):
        return None
    found = Split([], [listing[0].split("\n")[1] for listing in _FENCED.finditer(body)])
    for block in re.split(r"\n\s*\n", _FENCED.sub("", body).strip()):
        if not found.claims and _REMARK.fullmatch(block):
            found.passed_over.append(_plain(block.split("\n")[0]))
            continue
        pointless = False
        for line in block.split("\n"):
            # The quote of a struck point would be taken for that of the point above.
            if not (pointless and line.startswith(" ")):
                count = len(found.passed_over)
                _add_note_line(line, found)
                pointless = line.startswith("- ") and len(found.passed_over) > count
    return found


def _add_note_line(line: str, found: Split) -> None:
    words = _plain(line)
    if not words or _KEPT.match(line) or _PLACE.match(line):
        return
    if re.match(r"#+ ", line):
        found.passed_over.append(words.lstrip("# "))
    elif "~~" in words and not standing(words).text.strip("- "):
        found.passed_over.append(words.lstrip("- "))
    elif line.startswith(">"):
        found.claims.append(Claim(words, words))
    elif line.lstrip().startswith(">") and found.claims:
        point = found.claims.pop()
        found.claims.append(Claim(point.claim, f"{point.quote} {words}".strip()))
    elif line.startswith("- "):
        found.claims.append(Claim(words[2:]))
    else:
        _add_prose(words, found)


def _plain(line: str) -> str:
    return unescape_prose(line.strip().removeprefix(">").strip())


def _add_prose(line: str, found: Split) -> None:
    written = _MARKER.sub("", line.strip())
    line = _MARKER.sub("", standing(line).text.strip() + " ").strip()
    if line != written and not re.search(r"[^\W_]", line):
        found.passed_over.append(written)
    for start, end in sentences(line):
        sentence = line[start:end]
        words = _LINK.sub("", plain(sentence)).strip()
        label = _LABEL.fullmatch(words) and estimate_tokens(words) <= _LABEL_TOKENS
        if re.search(r"[^\W_]", words) and not label:
            found.claims.append(Claim(sentence))
        elif re.search(r"[^\W_]", sentence):
            found.passed_over.append(sentence)


def _rows(table: str) -> Iterator[str]:
    header, *rows = (
        [standing(cell).text.strip() for cell in _CELL.split(row)] for row in table.split("\n")
    )
    if not rows:
        yield "; ".join(filter(None, header))
    for row in rows:
        pairs = zip_longest(header, row, fillvalue="")
        yield "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
