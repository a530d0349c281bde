"""What to tell the reader about pages that were not read in full."""

from collections.abc import Sequence

from gatework.sources.recognition import failures, has_ocr
from gatework.system.install_command import install_command
from gatework.types import Phrase


def gaps(unread: Sequence[int], blurred: Sequence[int]) -> tuple[Phrase, ...]:
    found = []
    if unread and has_ocr():
        found.append(failures.PAGES_UNREAD.fill(pages=_ranges(unread)))
    elif unread:
        command = install_command("media")
        found.append(failures.PAGES_NEED_OCR.fill(pages=_ranges(unread), command=command))
    if partly := [number for number in blurred if number not in unread]:
        found.append(failures.PAGES_BLURRED.fill(pages=_ranges(partly)))
    return tuple(found)


def _ranges(numbers: Sequence[int]) -> str:
    present = set(numbers)
    starts = [n for n in numbers if n - 1 not in present]
    ends = [n for n in numbers if n + 1 not in present]
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))
