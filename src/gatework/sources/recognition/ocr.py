"""One picture's lines, by RapidOCR, whose package holds its models."""

import cmath
import functools
from dataclasses import dataclass
from statistics import median

from PIL.Image import Image, Transpose
from rapidocr import RapidOCR
from rapidocr.utils.output import RapidOCROutput

from gatework.sources.document_builder import clean
from gatework.sources.print_layout import Line
from gatework.sources.progress import progress
from gatework.sources.recognition import reading_order

_SIDE_PIXELS = 2000
_OVERLAP_PIXELS = 200
_LEGIBLE = 0.75
_SURELY_UPRIGHT = 0.9


@dataclass(frozen=True)
class OcrResult:
    """`blurred` says that a noticeable share of the writing was left out as illegible."""

    lines: list[Line]
    blurred: bool


@dataclass(frozen=True)
class _Find:
    """Points are complex numbers; `along` and `across` are the sides of the box."""

    text: str
    score: float
    centre: complex
    along: complex
    across: complex


def read(picture: Image, page: int) -> OcrResult:
    """Read an RGB picture, whichever way up it is."""
    finds = _find(picture)
    if finds and _confidence(finds) < _SURELY_UPRIGHT:
        finds = max(finds, _find(picture.transpose(Transpose.ROTATE_180)), key=_confidence)
    legible = [find for find in finds if find.score >= _LEGIBLE and find.text]
    blurred = _length(legible) < _length(finds) * 0.9
    return OcrResult(reading_order.lines(_straightened(legible), page), blurred)


@functools.cache
def _engine() -> RapidOCR:
    # Turning single lines over would leave an upside-down page's lines in reverse order.
    options = {"use_cls": False, "text_score": 0.0, "log_level": "error"}
    return RapidOCR(params={f"Global.{name}": value for name, value in options.items()})


def _find(picture: Image) -> list[_Find]:
    """A long screenshot is read in strips, because shrinking it whole would blur its text."""
    if picture.width > _SIDE_PIXELS:
        picture = picture.resize(
            (_SIDE_PIXELS, max(1, picture.height * _SIDE_PIXELS // picture.width))
        )
    is_long = picture.height > max(_SIDE_PIXELS, picture.width * 2)
    step = _SIDE_PIXELS - 2 * _OVERLAP_PIXELS if is_long else picture.height
    finds = []
    for start in range(0, picture.height, step):
        top = max(0, start - _OVERLAP_PIXELS)
        bottom = min(picture.height, start + step + _OVERLAP_PIXELS)
        strip = _find_in(picture.crop((0, top, picture.width, bottom)), top)
        finds += [find for find in strip if start <= find.centre.imag < start + step]
        progress()
    return finds


def _find_in(strip: Image, top: int) -> list[_Find]:
    # The detector enlarges the short side, which would make a sliver enormous.
    if min(strip.size) < 8 or strip.height > strip.width * 20:
        return []
    result = _engine()(strip)
    if not isinstance(result, RapidOCROutput) or result.boxes is None:
        return []
    finds = []
    for box, text, score in zip(result.boxes, result.txts or (), result.scores or (), strict=True):
        a, b, c, d = (complex(x, y + top) for x, y in box)
        along, across = b - a, d - a
        if len(text) > 2 and abs(across) >= abs(along) * 1.5:
            along, across = across, along  # A vertical line, or a page on its side.
        finds.append(_Find(clean(text), score, (a + c) / 2, along, across))
    return finds


def _straightened(finds: list[_Find]) -> list[reading_order.Box]:
    if not finds:
        return []
    turn = cmath.rect(1, -median(cmath.phase(find.along) for find in finds for _ in find.text))
    boxes = []
    for find in finds:
        centre, half = find.centre * turn, abs(find.along) / 2
        left, right = centre.real - half, centre.real + half
        boxes.append(
            reading_order.Box(find.text, left, right, centre.imag, max(1, abs(find.across)))
        )
    return boxes


def _length(finds: list[_Find]) -> float:
    return sum(abs(find.along) for find in finds)


def _confidence(finds: list[_Find]) -> float:
    return sum(find.score * abs(find.along) for find in finds) / (_length(finds) or 1)
