"""Splitting anyone's text into the statements that it makes, by rule."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from gatework import Claim, Document
from gatework.text import estimate_tokens, sentences, split_front_matter
from gatework.text.markdown import unescape_prose
from gatework.text.normal_form import Rewritten, plain, standing
from gatework.text.notation import masked

from . import references
from .citations import citations

LINE = re.compile(r"[^\n]+")
MARKER = re.compile(
    r"\A(?:(?:[-*+•·▪◦]|\d{1,3}[.)])\s+|[•▪◦]|(?:\d{1,3}|[一二三四五六七八九十]+)、"
    r"|[（(]\d{1,3}[)）]\s*)(?:\[[ xX]\]\s+)?"
)
_LINK = re.compile(r"(?:https?://|www\.)[!-~]+")
_LINKED = re.compile(r"(?<!!)\[([^\[\]\n]{1,300})\]\(<?https?://")
_NOTE_NUMBER = re.compile(r"(?:[\[［【]\^?\d{1,3}[\]］】]:?|[①-⑳]|[¹²³⁴-⁹][⁰¹²³⁴-⁹]?(?= ))\s*")
_WORD = re.compile(r"[^\W_]")
_LABEL = re.compile(r"[^\d,，.。:：]+[:：]")
_LABEL_TOKENS = 6
_CELL = re.compile(r"(?:^| )\|(?= |$)")
_NOTE_ID = re.compile(r"""^id:[ \t]*["']?gw-[0-9a-f]{12}\b""", re.M)
_REMARK = re.compile(r"\*[^*].*\*|> \[!warning\].*(?:\n>.*)*")
# A line of links to the source or to related notes, or what the reader wrote beside a highlight.
_ASIDE = re.compile(r"\*[^*\n]*\]\(.*\*|> \[!note\].*(?:\n>.*)*")
_SUMMARY = "> [!summary]"
_UNDER_POINT = re.compile(
    r"\s+\*\*[^*]+\*\*(?:, kept by you|，由你保留)|[\s>]+\*\*(?:Doubt\*\*:|疑点\*\*：)"
)
_PLACE = re.compile(r"\s*>\s*— ")
_FENCED = re.compile(r"^(`{3,}+|~{3,}+).*?^\1.*?$", re.S | re.M)


@dataclass(frozen=True)
class Written:
    """A claim in the writer's own `words`, at `start:end` of the text if its place is known.

    `subject` is what its opening pronoun was taken to mean.
    """

    words: str
    start: int = 0
    end: int = 0
    subject: str = ""


@dataclass(frozen=True)
class Split:
    """`claims` are as they will be checked, and `written` has each as it stands in the text.

    `passed_over` holds each heading, label, reference, bare link and struck line, and the first
    line of each listing.
    """

    claims: list[Claim] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)

    def add(self, claim: Claim, written: Written | None = None) -> None:
        self.claims.append(claim)
        self.written.append(written or Written(claim.claim))


def split_claims(document: Document, links: Container[str] = ()) -> Split:
    """Take each sentence, and each table row with its header, as one claim.

    `links` are the words of the text's links, which `document` no longer shows to be links.
    """
    found, text = Split(), document.text
    headings = {mark.offset: mark.label for mark in document.marks if mark.kind == "heading"}
    blocks = {block.start: block for block in document.blocks if block.kind in ("code", "table")}
    done, listing = 0, False
    for line in LINE.finditer(text):
        if line.start() < done:
            continue
        block = blocks.get(line.start())
        announces = not block and references.is_heading(line[0])
        if block and block.kind == "table":
            _add_rows(text[block.start : block.end], block.start, found, links)
        elif block or announces or headings.get(line.start()) == line[0]:
            found.passed_over.append(line[0])
            listing = announces
        else:
            listing = _add_line(line[0], line.start(), found, listing, links)
        done = block.end if block else done
    return found


def link_words(markdown: str) -> set[str]:
    return {words.strip("*_ ") for words in _LINKED.findall(markdown)}


def cells_of(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL.split(row)]


def split_note(markdown: str) -> Split | None:
    """Take the points of one of Gatework's notes with their quotes. None for any other text."""
    front, body = split_front_matter(markdown)
    if not _NOTE_ID.search(front or ""):
        return None
    body = "\n".join(line.rstrip() for line in body.split("\n"))
    found = Split(passed_over=[listing[0].split("\n")[1] for listing in _FENCED.finditer(body)])
    pointless = has_points = False
    for block in re.split(r"\n\s*\n", _FENCED.sub("", body).strip()):
        lines = block.split("\n")
        if _ASIDE.fullmatch(block) or (not has_points and _REMARK.fullmatch(block)):
            found.passed_over.append(_plain(lines[0]))
            continue
        if block.startswith(_SUMMARY):
            said = (line for line in lines[1:] if not _UNDER_POINT.match(line))
            for words in filter(None, map(_plain, said)):
                found.add(Claim(words))
            continue
        has_points = has_points or not block.startswith("#")
        for line in lines:
            # The quote of a struck point would be taken for that of the point above.
            if not (pointless and line.startswith(" ")):
                count = len(found.passed_over)
                _add_note_line(line, found)
                pointless = line.startswith("- ") and len(found.passed_over) > count
    return found


def _add_note_line(line: str, found: Split) -> None:
    words = _plain(line)
    if not words or _UNDER_POINT.match(line) or _PLACE.match(line):
        return
    if re.match(r"#+ ", line):
        found.passed_over.append(words.lstrip("# "))
    elif "~~" in words and not standing(words).text.strip("- "):
        found.passed_over.append(words.lstrip("- "))
    elif line.startswith(">"):
        found.add(Claim(words, words))
    elif line.lstrip().startswith(">") and found.claims:
        point = found.claims.pop()
        found.claims.append(Claim(point.claim, f"{point.quote} {words}".strip()))
    elif line.startswith("- "):
        found.add(Claim(words[2:]))
    else:
        _add_line(words, 0, found)


def _plain(line: str) -> str:
    return unescape_prose(re.sub(r"^==(.*)==$", r"\1", line.strip().removeprefix(">").strip()))


def _add_line(
    line: str, offset: int, found: Split, listing: bool = False, links: Container[str] = ()
) -> bool:
    """Add a line that begins at `offset`. Return whether a list of references is still open."""
    kept = standing(line)
    marker = MARKER.match(kept.text.rstrip() + " ")
    start = min(marker.end(), len(kept.text)) if marker else 0
    if kept.text != line and not _WORD.search(kept.text, start):
        found.passed_over.append(MARKER.sub("", line.strip()))
        return listing
    lead = references.lead_of(kept.text[start:])
    count, body = len(found.claims), kept.text[start + lead :]
    numbered = None
    for first, last in references.entries(body):
        numbered = _NOTE_NUMBER.match(body, first)
        words = body[numbered.end() if numbered else first : last].strip()
        expected = bool(listing or lead or numbered)
        length = references.reference_length(words, expected=expected, links=links)
        # What is no reference keeps its label: "Source: coal, at 40%" needs it.
        begin = start + (lead + first if first else 0)
        if length:
            end = kept.text.index(words, start + lead + first) + length
            found.passed_over.append(kept.text[begin:end])
            begin = end
        elif numbered and words:
            begin = start + lead + numbered.end()
        _add_sentences(kept, begin, start + lead + last, offset, found, links)
    is_prose = len(found.claims) > count and not (marker or numbered or line.endswith((":", "：")))
    return listing and not is_prose


def _add_sentences(
    line: Rewritten, begin: int, end: int, offset: int, found: Split, links: Container[str]
) -> None:
    text = line.text[begin:end]
    # With citations blanked, "rose.【3†source】 It" is two sentences, and "(p. 3)" ends none.
    starts = [start for start, _ in sentences(masked(text, citations(text, links), " "))]
    for first, last in pairwise([0, *starts[1:], len(text)]):
        sentence = text[first:last].strip()
        checked = _uncited(sentence, links)
        words = _LINK.sub("", plain(checked)).strip()
        label = _LABEL.fullmatch(words) and estimate_tokens(words) <= _LABEL_TOKENS
        if _WORD.search(words) and not (label or _only_cites(checked)):
            at = begin + text.index(sentence, first)
            start, stop = line.span(at, at + len(sentence))
            found.add(Claim(checked), Written(sentence, offset + start, offset + stop))
        elif _WORD.search(sentence):
            found.passed_over.append(sentence)


def _only_cites(sentence: str) -> bool:
    lead = references.lead_of(sentence)
    rest = sentence[lead:]
    named = lead and references.reference_length(rest.rstrip(".。"), expected=True)
    return bool(named) or references.is_pointer(sentence)


def _uncited(words: str, links: Container[str]) -> str:
    pieces, at = [], 0
    for start, end in citations(words, links):
        pieces += [words[at:start], " " * bool(re.match("[A-Za-z0-9]", words[end : end + 1]))]
        at = end
    return "".join([*pieces, words[at:]]).strip()


def _add_rows(table: str, offset: int, found: Split, links: Container[str]) -> None:
    header, *rows = LINE.finditer(table)
    names = [standing(cell).text.strip() for cell in cells_of(header[0])] if rows else []
    for row in rows or [header]:
        cells = (standing(cell).text.strip() for cell in cells_of(row[0]))
        pairs = [(name, cell) for name, cell in zip_longest(names, cells, fillvalue="") if cell]
        checked = _row([(_uncited(name, links), _uncited(cell, links)) for name, cell in pairs])
        if checked:
            found.add(
                Claim(checked), Written(_row(pairs), offset + row.start(), offset + row.end())
            )


def _row(pairs: list[tuple[str, str]]) -> str:
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
