"""A page's characters as PDFium gives them, gathered into runs.

A call into PDFium costs more than all else that is done with a character, so places are asked for
only at the ends of a run, until something needs the run taken apart.
"""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress, pairwise, repeat
from operator import ne
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from gatework.sources import line_wraps
from gatework.sources.formats.pdf import composed_glyphs, glyphs
from gatework.sources.formats.pdf.runs import CELL_GAP_EMS, Box, Run, Spacing, turned

DOWNWARDS = 270
# The text under a scan follows the tilt of the paper.
_MAX_TILT_DEGREES = 4
_LINE_END_HYPHEN = "\x02"
_SPACES = re.compile(" +")


def _direct(function: Any, result: type[Any]) -> Callable[..., Any]:
    """Without the checks of its arguments, a function of PDFium's is twice as quick to call."""
    return ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)


_unicode = _direct(raw.FPDFText_GetUnicode, ctypes.c_uint)
_object = _direct(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_is_unmapped = _direct(raw.FPDFText_HasUnicodeMapError, ctypes.c_int)
_font = _direct(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
_font_size = _direct(raw.FPDFText_GetFontSize, ctypes.c_double)
_matrix = _direct(raw.FPDFText_GetMatrix, ctypes.c_int)
_origin = _direct(raw.FPDFText_GetCharOrigin, ctypes.c_int)
_loose_box = _direct(raw.FPDFText_GetLooseCharBox, ctypes.c_int)


class Characters:
    """Valid while its page is open."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = ctypes.cast(self._page.raw, ctypes.c_void_p)
        self._floats = (ctypes.c_float * 6)()
        self._x, self._y = (ctypes.c_double * 1)(), (ctypes.c_double * 1)()
        self._fonts: dict[int | None, str] = {}
        self._indexes = range(self._page.count_chars())
        self._given = "".join([chr(c) if c < 0x110000 else "\0" for c in self._each(_unicode)])
        # What each character truly shows, which may be nothing or several letters.
        self._signs = list(self._given)
        self._spans = list(self._objects())
        self._mend_glyphs()
        composed_glyphs.combine(self._signs, self._box)

    def runs(self) -> list[Run]:
        """Return the runs in the order in which they are drawn."""
        runs = []
        before = 0
        for start, stop, font in self._stretches():
            run = self._run(start, stop, self._fonts.get(font, ""))
            # A damaged number can put text infinitely far off the page.
            if run and math.isfinite(run.left + run.right + run.baseline + run.size):
                run.spacing = self._spacing(before, run.start)
                before = run.stop
                runs += self._cut_at_gaps(run)
        return self._in_columns(runs) or runs

    def glyphs(self, run: Run) -> list[Run]:
        """Take a run apart. The letters of a ligature stay together."""
        found: list[Run] = []
        before = run.start
        last = None
        for index in range(run.start, run.stop):
            if not (sign := self._signs[index]).strip():
                continue
            place, right = self._place(index), self._box(index).turned(run.angle).right
            if place == last:
                glyph = found[-1]
                glyph.stop, glyph.right = index + 1, max(glyph.right, right)
                glyph.text = self._text(glyph.start, glyph.stop)
            else:
                left = turned(*place, run.angle)[0]
                spaced = index > before and self._text(before, index)
                spacing: Spacing = "space" if spaced else "none" if found else run.spacing
                glyph = Run(sign, left, right, run.baseline, run.size, run.angle, spacing, index)
                glyph.stop = index + 1
                found.append(glyph)
            last, before = place, index + 1
        return found or [run]

    def is_spelled_out(self, glyph: Run) -> bool:
        """Whether the file gives the letters of a ligature itself, and not through its font."""
        return self._box(glyph.start) != self._box(glyph.stop - 1)

    def lightness(self, run: Run) -> float:
        """Return how it looks on white paper, from 0 for black to 1."""
        channels = [ctypes.c_uint() for _ in "RGBA"]
        raw.FPDFText_GetFillColor(self._page, run.start, *channels)
        red, green, blue, alpha = (channel.value / 255 for channel in channels)
        return 1 - alpha * (1 - 0.3 * red - 0.59 * green - 0.11 * blue)

    def _each(self, function: Callable[..., Any]) -> Iterator[Any]:
        return map(function, repeat(self._handle), self._indexes)

    def _objects(self) -> Iterator[tuple[int, int, int | None]]:
        """Yield where each piece of text that is drawn in one go starts and stops, and its font."""
        addresses = list(self._each(_object))
        starts = [0, *compress(self._indexes[1:], map(ne, addresses, addresses[1:]))]
        for start, stop in pairwise([*starts, len(addresses)] if addresses else []):
            if addresses[start]:
                yield start, stop, _font(ctypes.c_void_p(addresses[start]))

    def _stretches(self) -> Iterator[tuple[int, int, int | None]]:
        """Glyphs that are drawn one by one in a row, as Chinese often is, are measured as one."""
        first = last = 0
        font: int | None = None
        style: tuple[float, float] | None = None
        x = reach = 0.0
        for start, stop, own_font in self._spans:
            before, style, previous_x = style, None, x
            if stop - start == 1:
                x, y = self._place(start)
                style = _font_size(self._handle, start), y
            if not (style and style == before and start == last and abs(x - previous_x) < reach):
                yield first, last, font
                first, font = start, own_font
                reach = self._size_and_angle(start)[0] * 1.2 if style else 0.0
            last = stop
        yield first, last, font

    def _font_name(self, index: int) -> str:
        name = ctypes.create_string_buffer(256)
        raw.FPDFText_GetFontInfo(self._page, index, name, len(name), None)
        return name.value.decode("latin-1")

    def _mend_glyphs(self) -> None:
        unmapped = list(self._each(_is_unmapped))
        any_unmapped = 1 in unmapped
        by_font = defaultdict(list)
        for start, stop, font in self._spans:
            by_font[font].append(slice(start, stop))
        for font, spans in by_font.items():
            name = self._fonts[font] = self._font_name(spans[0].start)
            sample = "".join([self._given[span] for span in spans])
            if glyphs.are_boxes(
                sample, (self._given[max(0, s.start - 1) : s.stop + 1] for s in spans)
            ):
                name = "Wingdings"
            all_mapped = not any_unmapped or not any(1 in unmapped[span] for span in spans)
            if all_mapped and glyphs.is_plain(name, sample):
                continue
            indexes = [i for span in spans for i in self._indexes[span]]
            codes = "".join(self._given[i] for i in indexes if unmapped[i] == 1)
            reader = glyphs.Font(name, codes)
            for index in indexes if not all_mapped else reader.doubtful(indexes, sample):
                given = self._given[index]
                if given == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(self._page, index):
                    self._signs[index] = "-"
                elif given in "\xad‐" and index and self._given[index - 1] in "-\xad":
                    self._signs[index] = ""  # macOS gives one glyph all three kinds of hyphen.
                elif given in glyphs.TOLD_BY_SHAPE:
                    self._signs[index] = reader.by_shape(given, *self._shape(index))
                else:
                    self._signs[index] = reader.read(given, mapped=unmapped[index] != 1)

    def _shape(self, index: int) -> tuple[float, float, str]:
        left, bottom, right, top = self._page.get_charbox(index)
        size = self._size_and_angle(index)[0]
        return (right - left) / size, (top - bottom) / size, self._given[index - 1 : index + 2]

    def _run(self, start: int, stop: int, font: str) -> Run | None:
        while start < stop and not self._signs[start].strip():
            start += 1
        while start < stop and not self._signs[stop - 1].strip():
            stop -= 1
        if start == stop:
            return None
        size, angle = self._size_and_angle(start)
        left, baseline = turned(*self._place(start), angle)
        text = self._text(start, stop)
        if glyphs.hangs(font, text):
            # Tall signs are centred on the axis of a formula, a quarter of the size above its line.
            ink = Box(*self._page.get_charbox(start)).turned(angle)
            baseline = (ink.bottom + ink.top) / 2 - size / 4
        right = self._box(stop - 1).turned(angle).right
        return Run(text, left, right, baseline, size, angle, "unknown", start, stop)

    def _part(self, run: Run, start: int, stop: int) -> Run:
        left = turned(*self._place(start), run.angle)[0]
        right = self._box(stop - 1).turned(run.angle).right
        text = self._text(start, stop)
        return Run(text, left, right, run.baseline, run.size, run.angle, run.spacing, start, stop)

    def _cut_at_gaps(self, run: Run) -> list[Run]:
        """The cells of a row may be drawn in one go, and so may a line and its number."""
        edges = [run.start]
        for space in _SPACES.finditer(self._given, run.start, run.stop):
            before, after = space.start() - 1, space.end()
            if before < run.start or after >= run.stop:
                continue
            gap = (
                turned(*self._place(after), run.angle)[0]
                - self._box(before).turned(run.angle).right
            )
            is_text = self._signs[before].strip() and self._signs[after].strip()
            if gap >= run.size * CELL_GAP_EMS and is_text:
                edges += space.span()
        if len(edges) == 1:
            return [run]
        spans = zip(edges[::2], [*edges[1::2], run.stop], strict=True)
        first, *rest = (self._part(run, start, stop) for start, stop in spans)
        return [first, *(replace(part, spacing="space") for part in rest)]

    def _in_columns(self, runs: list[Run]) -> list[Run]:
        """If Chinese or Japanese runs down the page, return it as lines that are turned."""
        wide = [run for run in runs if not run.angle and line_wraps.is_wide(run.text[0])]
        tall = sum(len(r.text) for r in wide if len(r.text) > 2 and r.right - r.left < r.size * 1.5)
        stacked = sum(
            len(a.text) == 1
            and abs(a.left - b.left) < a.size * 0.3
            and 0.5 < (a.baseline - b.baseline) / a.size < 1.3
            for a, b in pairwise(wide)
        )
        if (tall + stacked) * 2 <= sum(len(run.text) for run in runs):
            return []
        columns = list(runs)
        for at, run in enumerate(runs):
            if not run.angle and run.right - run.left < run.size * 1.5:
                last = self._place(run.stop - 1)[1]
                columns[at] = replace(run, angle=DOWNWARDS, baseline=run.left)
                columns[at].left, columns[at].right = -run.baseline - run.size, -last
        return columns

    def _spacing(self, start: int, stop: int) -> Spacing:
        if start == stop:
            return "none"
        between = self._given[start:stop]
        if between.strip() or between == "\r\n":
            return "unknown"
        return "gap" if raw.FPDFText_IsGenerated(self._page, start) else "space"

    def _text(self, start: int, stop: int) -> str:
        text = "".join(self._signs[start:stop])
        if text.isascii():
            return text
        # Characters beyond the first plane may come as two halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _size_and_angle(self, index: int) -> tuple[float, int]:
        _matrix(self._handle, index, self._floats)
        a, b, c, d = self._floats[:4]
        size = _font_size(self._handle, index)
        if not b and a * size > 0:
            return max(round(abs(size * d), 1), 1.0), 0
        angle = round(math.degrees(math.atan2(b * size, a * size)))
        square = round(angle / 90) * 90
        height = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        angle = square if abs(angle - square) <= _MAX_TILT_DEGREES else angle
        return max(round(height, 1), 1.0), angle % 360

    def _place(self, index: int) -> tuple[float, float]:
        _origin(self._handle, index, self._x, self._y)
        return self._x[0], self._y[0]

    def _box(self, index: int) -> Box:
        _loose_box(self._handle, index, self._floats)
        left, top, right, bottom = self._floats[:4]
        return Box(left, bottom, right, top)
