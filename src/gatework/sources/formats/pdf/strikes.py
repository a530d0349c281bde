"""Text that is crossed out, by a line that the page draws or by an annotation."""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from gatework.sources.formats.pdf.runs import Box, Heights, Run, around

_MAX_RULE_POINTS = 4.0
_MIN_RULE_POINTS = 2.0
# A path with more is a drawing.
_MAX_SEGMENTS = 400
_MAX_DEPTH = 15
_MAX_TYPE_POINTS = 72
# Underlines lie below this band above the baseline, and the bars of fractions and roots above it.
_THROUGH_EMS = (0.15, 0.5)


def rules(page: pdfium.PdfPage, angle: int) -> list[Box]:
    """Return the thin lines that run along text at `angle`."""
    found = _paths(page, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, pdfium.PdfMatrix(), 0)
    return [rule for part, to_page in found for rule in _rules(part, to_page, angle)]


def marked(
    runs: list[Run],
    drawn: Sequence[Box],
    annotated: Sequence[Box],
    glyphs: Callable[[Run], list[Run]],
) -> list[Run]:
    """Return `runs`, with those that are crossed taken apart and their glyphs marked."""
    if not drawn and not annotated:
        return runs
    heights = Heights(runs)
    largest = min(max((run.size for run in runs), default=0), _MAX_TYPE_POINTS)
    crossing: dict[Run, list[Box]] = defaultdict(list)
    for rule in drawn:
        for run in _crossed(rule, heights.between(rule.bottom - largest / 2, rule.top)):
            crossing[run].append(rule)
    for box in annotated:
        for run in heights.between(box.bottom - largest / 2, box.top):
            if box.bottom <= run.baseline + run.size * 0.3 <= box.top and _overlap(run, box) > 0:
                crossing[run].append(box)
    parts = {run: glyphs(run) for run in crossing}
    for run, boxes in crossing.items():
        for glyph in parts[run]:
            middle = (glyph.left + glyph.right) / 2
            glyph.struck = any(box.left <= middle <= box.right for box in boxes)
    return [part for run in runs for part in parts.get(run, [run])]


def _crossed(rule: Box, near: list[Run]) -> list[Run]:
    middle = (rule.bottom + rule.top) / 2
    crossed = [
        run
        for run in near
        if _THROUGH_EMS[0] < (middle - run.baseline) / run.size < _THROUGH_EMS[1]
        and rule.top - rule.bottom < run.size * 0.25
        and _overlap(run, rule) > 0
    ]
    if not any(c.isalnum() for run in crossed for c in run.text):
        return []
    # A line that goes on far beyond the text belongs to a chart or a frame, and passes behind it.
    start = max(rule.left, min(run.left for run in crossed))
    stop = min(rule.right, max(run.right for run in crossed))
    beyond = rule.right - rule.left - (stop - start)
    return crossed if beyond < max(crossed[0].size * 1.5, (stop - start) * 0.4) else []


def _overlap(run: Run, box: Box) -> float:
    return min(run.right, box.right) - max(run.left, box.left)


def _paths(
    holder: Any, count: Any, get: Any, to_page: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[Any, pdfium.PdfMatrix]]:
    for index in range(count(holder)):
        part = get(holder, index)
        kind = raw.FPDFPageObj_GetType(part)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield part, to_page
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MAX_DEPTH:
            inner = _matrix(part).multiply(to_page)
            yield from _paths(
                part, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner, depth + 1
            )


def _rules(path: Any, to_page: pdfium.PdfMatrix, angle: int) -> list[Box]:
    if raw.FPDFPageObj_GetType(path) == raw.FPDF_PAGEOBJ_IMAGE:
        return _stretched_dot(path, to_page, angle)
    count = raw.FPDFPath_CountSegments(path)
    if count > _MAX_SEGMENTS:
        return []
    x, y = ctypes.c_float(), ctypes.c_float()
    figures: list[list[tuple[float, float]]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append((x.value, y.value))
    matrix = _matrix(path).multiply(to_page)
    boxes = (Box(*matrix.on_rect(*around(points))).turned(angle) for points in figures)
    thin = [
        box
        for box in boxes
        if box.top - box.bottom < _MAX_RULE_POINTS and box.right - box.left > _MIN_RULE_POINTS
    ]
    return thin if thin and _is_seen(path) else []


def _stretched_dot(image: Any, to_page: pdfium.PdfMatrix, angle: int) -> list[Box]:
    """TeX's dvips draws its lines as pictures of one pixel."""
    width, height = ctypes.c_uint(), ctypes.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(image, width, height)
    box = Box(*_matrix(image).multiply(to_page).on_rect(0, 0, 1, 1)).turned(angle)
    is_thin = box.top - box.bottom < 1 < box.right - box.left
    return [box] if is_thin and width.value == height.value == 1 else []


def _is_seen(path: Any) -> bool:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    colour = raw.FPDFPageObj_GetStrokeColor if stroked.value else raw.FPDFPageObj_GetFillColor
    channels = [ctypes.c_uint() for _ in "RGBA"]
    colour(path, *channels)
    *rgb, alpha = (channel.value for channel in channels)
    return bool(filled.value or stroked.value) and alpha > 50 and min(rgb) < 215


def _matrix(part: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(part, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)
