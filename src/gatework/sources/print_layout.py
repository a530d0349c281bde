"""Paragraphs and headings from printed lines, by their size and position. Pure."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from gatework.sources import line_wraps, running_headers
from gatework.sources.document_builder import DocumentBuilder
from gatework.sources.printed_line import Line, body_size

__all__ = ["Line", "compose", "write"]

_NUMBERED_SECTION = re.compile(r"\d{1,2}(\.\d+)*\.? ")
_OPEN_HYPHEN = re.compile(r"\d[-‑–]$")
_NOTE_MARKS = re.compile(r"(?<=\S)(?:\[(?:[\d,]+|[*∗†‡§¶]+)\])+$")
_RAISED = re.compile(r"[²³¹⁰-ⁿ]|\^\{|\S\[\d")
_LOWERED = re.compile(r"[₀-₎]|_\{")
_STRUCK = "~~"
_MAX_HEADING_COLUMNS = 160
# How many footnotes, captions and table rows may stand in the middle of a sentence.
_MAX_INTERRUPTIONS = 40


def compose(pages: Sequence[Sequence[Line]], out: DocumentBuilder) -> str:
    """Add the pages' text to `out` without their furniture, and return the title."""
    return write(running_headers.sorted_out(pages)[0], out)


def write(pages: Sequence[Sequence[Line]], out: DocumentBuilder) -> str:
    """Add the pages' text to `out`, and return the first page's largest heading."""
    lines, asides = _flow(pages)
    body = body_size(lines)
    printed = "\n".join(" ".join(line.cells) or line.text for line in lines)
    known = line_wraps.vocabulary(printed.replace(_STRUCK, ""))
    headings = []
    _write_asides(asides[None], known, out)
    for paragraph in _mended(_paragraphs(lines, body), body) if lines else ():
        out.page(str(paragraph[0].page))
        if paragraph[0].cells:
            out.table([_cell(cell, known) for cell in line.cells] for line in paragraph)
        elif _is_heading(paragraph, body):
            headings.append(replace(paragraph[0], text=line_wraps.join(p.text for p in paragraph)))
            out.heading(headings[-1].text)
        else:
            _write(paragraph, known, out)
        _write_asides([a for line in paragraph for a in asides.get(id(line), ())], known, out)
    opening = [
        h for h in headings if h.page == lines[0].page and not _NUMBERED_SECTION.match(h.text)
    ]
    title = max(opening, key=lambda heading: heading.size).text if opening else ""
    return _NOTE_MARKS.sub("", title)


def _flow(pages: Sequence[Sequence[Line]]) -> tuple[list[Line], dict[int | None, list[Line]]]:
    """Return the body's lines, and the asides by the `id` of the line that they follow."""
    lines: list[Line] = []
    asides: dict[int | None, list[Line]] = defaultdict(list)
    for page in pages:
        measured = iter(_measured(_upright([line for line in page if line.role == "body"])))
        for line in page:
            if line.role == "body":
                lines.append(next(measured))
            else:
                asides[id(lines[-1]) if lines else None].append(line)
    return lines, asides


def _write_asides(lines: list[Line], known: set[str], out: DocumentBuilder) -> None:
    """Text that is set sideways may be a paragraph of several lines."""
    paragraphs: list[list[Line]] = []
    for line in lines:
        before = paragraphs[-1][-1] if paragraphs else None
        if (
            before
            and before.page == line.page
            and 0 < before.baseline - line.baseline < line.size * 1.7
            and line.text[0].islower()
        ):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for paragraph in paragraphs:
        _write(paragraph, known, out)


def _upright(page: list[Line]) -> list[Line]:
    """Chinese and Japanese that is set in vertical columns reads from right to left."""
    vertical = sum(
        len(line.text) > 3
        and line_wraps.is_wide(line.text[0])
        and 0 < line.right - line.left < line.size * 2
        for line in page
    )
    if vertical * 2 <= len(page):
        return page
    # Each tier of columns arrives from left to right.
    tiers = [[page[0]]]
    for before, line in pairwise(page):
        if line.left < before.left:
            tiers.append([])
        tiers[-1].append(line)
    return [line for tier in tiers for line in reversed(tier)]


def _measured(page: list[Line]) -> list[Line]:
    """Mark the lines that had no room for the next word."""
    measured = []
    for index, line in enumerate(page):
        margin = max(
            other.right
            for other in page[max(0, index - 3) : index + 4]
            if _same_size(line, other) and abs(other.left - line.left) < line.size * 4
        )
        following = page[index + 1].text if index + 1 < len(page) else "a longer"
        needed = (line_wraps.width(line_wraps.first_word(following)) * 0.6 + 2.5) * line.size
        long = line.right - line.left > line.size * 10 and not line.filled
        measured.append(replace(line, full=True) if long and margin - line.right < needed else line)
    return measured


def _paragraphs(lines: list[Line], body: float) -> list[list[Line]]:
    steps = Counter(
        round((a.baseline - b.baseline) / body, 1)
        for a, b in pairwise(lines)
        if a.full
        and a.size == b.size == body
        and a.baseline - b.baseline > body * 0.8
        and not line_wraps.ends_sentence(a.text)
    )
    leading = steps.most_common(1)[0][0] if steps else 1.3
    paragraphs = [[lines[0]]]
    for before, line in pairwise(lines):
        if _continues(before, line, leading, body):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _continues(before: Line, line: Line, leading: float, body: float) -> bool:
    step = (before.baseline - line.baseline) / line.size
    same_page = before.page == line.page
    if before.cells or line.cells:
        return same_page and len(before.cells) == len(line.cells) and step > 0
    if same_page and abs(step) < 0.6 and line.left > before.left:
        return True  # One line was drawn in two goes.
    if _OPEN_HYPHEN.search(before.text) and line.text[0].isdigit() and _same_size(before, line):
        return line.page - before.page <= 1 and (before.full or 0 < step < leading * 1.25)
    if not _same_size(before, line) or line_wraps.starts_item(line.text):
        return False
    ended, first = line_wraps.ends_sentence(before.text), line.text.lstrip("~")[:1]
    if line.filled and not first.islower():
        return False
    if line.text[0] in ",;，。、；" or (before.full and not ended and first.islower()):
        return line.page - before.page <= 1
    if not same_page or step < 0:
        runs_on = before.full or first.islower()
        return runs_on and not ended and line.page - before.page <= 1
    # Raised and lowered text pushes lines apart.
    tall = _RAISED.search(line.text) or _LOWERED.search(before.text)
    pushed = tall and before.full and before.text[-1].isalpha()
    if step > leading * 1.25 + (0.5 if pushed else 0.05):
        return False
    if ended:
        return before.full and line.left - before.left < line.size * 0.7
    return before.full or first.islower() or line.size > body * 1.15


def _mended(paragraphs: list[list[Line]], body: float) -> list[list[Line]]:
    """Finish a sentence before the footnotes and captions that were printed in the middle of it."""
    mended: list[list[Line]] = []
    unfinished: list[Line] | None = None
    interruptions = 0
    for paragraph in paragraphs:
        first, last = paragraph[0], paragraph[-1]
        in_body = abs(first.size - body) <= body * 0.05
        if unfinished and in_body and not first.cells and _resumes(unfinished[-1], first):
            unfinished += paragraph
            current = unfinished
        else:
            mended.append(current := paragraph)
        interruptions += 1
        if in_body:
            is_open = last.full and len(current) > 1 and not line_wraps.ends_sentence(last.text)
            is_open &= not last.cells
            unfinished, interruptions = current if is_open else None, 0
        elif interruptions > _MAX_INTERRUPTIONS or _is_heading(paragraph, body):
            unfinished = None
    return mended


def _resumes(last: Line, first: Line) -> bool:
    if first.page - last.page > 1 or line_wraps.starts_item(first.text):
        return False
    new_column = first.page > last.page or first.baseline > last.baseline
    return first.text[0].islower() or (new_column and first.full)


def _write(paragraph: list[Line], known: set[str], out: DocumentBuilder) -> None:
    texts = [line.text for line in paragraph]
    for at in range(1, len(texts)):
        # One stroke goes on across the end of a line.
        if texts[at - 1].endswith(_STRUCK) and texts[at].startswith(_STRUCK):
            texts[at - 1], texts[at] = texts[at - 1][:-2], texts[at][2:]
    glue = None
    for line, whole, following in zip(paragraph, texts, [*texts[1:], ""], strict=True):
        broken = line_wraps.hyphen_is_a_break(whole, following, known)
        text = whole[:-1] if broken else whole
        out.page(str(line.page))
        if glue is not None:
            out.extend(text, glue)
        elif line_wraps.starts_item(text):
            out.item(re.sub("^[•●○◦▪■◆·\uf0a7\uf0b7] ?", "- ", text))
        else:
            out.paragraph(text)
        glue = "" if broken else line_wraps.glue(text, following)


def _cell(lines: str, known: set[str]) -> str:
    text = ""
    for line, following in pairwise([*lines.split("\n"), ""]):
        is_broken = line_wraps.hyphen_is_a_break(line, following, known)
        text += line[:-1] if is_broken else line + line_wraps.glue(line, following)
    return text


def _is_heading(paragraph: list[Line], body: float) -> bool:
    if paragraph[0].size <= body * 1.08 or paragraph[0].filled or paragraph[0].cells:
        return False
    text = " ".join(line.text for line in paragraph)
    return (
        paragraph[0].right - paragraph[0].left > paragraph[0].size  # Not set sideways.
        and 3 < line_wraps.width(text) <= _MAX_HEADING_COLUMNS
        and not text.endswith((".", "。", ",", "，"))
        and any(c.isalpha() for c in text)
    )


def _same_size(a: Line, b: Line) -> bool:
    return abs(a.size - b.size) <= max(a.size, b.size) * 0.06
