"""Runs gathered into printed lines, without the ruby readings above them. Pure."""

import re
from collections.abc import Iterable
from dataclasses import replace

from gatework.sources.formats.pdf.runs import Heights, Run

_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")
_TONE = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ"
_KANA_OR_BOPOMOFO = re.compile(r"[\u3041-\u30ff\u3105-\u312fˊˇˋ˙\s]+")
_PINYIN = re.compile(rf"[A-Z]?[a-zü{_TONE}\s']+")
_SPREAD = re.compile("(?<=[\u3001-\u9fff]) (?=[\u3001-\u9fff])")
_RUBY_SIZE = 0.7


def gathered(runs: Iterable[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    anchor = None
    for run in runs:
        if anchor and len(rows[-1]) == 1 and _is_drop_cap(anchor, run):
            anchor = replace(anchor, size=run.size, baseline=run.baseline, right=run.left)
            rows[-1] = [anchor]
            run.spacing = "space" if run.spacing == "space" else "none"
        if anchor and shares_line(anchor, rows[-1][-1], run):
            rows[-1].append(run)
            level = abs(run.baseline - anchor.baseline) < anchor.size * 0.2
            if run.size > anchor.size * 1.1 or (level and run.size > anchor.size * 0.9):
                anchor = run
        else:
            rows.append([anchor := run])
    return rows


def ruby(runs: list[Run]) -> dict[Run, Run]:
    """Return the runs that spell out how Chinese characters are said, each with those under it."""
    heights = Heights(run for run in runs if not run.text.isascii() and _HAN.search(run.text))
    if not heights:
        return {}
    kana, pinyin = (
        {run: base for run in runs if kind.fullmatch(run.text) and (base := _under(run, heights))}
        for kind in (_KANA_OR_BOPOMOFO, _PINYIN)
    )
    # Small English words may stand over Chinese ones too, and have no tones.
    toned = sum(any(c in _TONE for c in run.text) for run in pinyin)
    return kana | (pinyin if toned * 3 >= len(pinyin) else {})


def closed_up(text: str) -> str:
    """Take out the room that long readings made between the characters under them."""
    return _SPREAD.sub("", text)


def _under(run: Run, heights: Heights) -> Run | None:
    for base in heights.between(run.baseline - run.size * 3.5, run.baseline - run.size):
        if (
            run.size <= base.size * _RUBY_SIZE
            and 0.7 < (run.baseline - base.baseline) / base.size < 1.35
            and run.left < base.right
            and base.left < run.right
        ):
            return base
    return None


def _is_drop_cap(letter: Run, run: Run) -> bool:
    return (
        len(letter.text) == 1
        and letter.text.isalpha()
        and letter.size > run.size * 1.8
        and run.size < run.baseline - letter.baseline < letter.size
        and abs(run.left - letter.right) < run.size
    )


def shares_line(anchor: Run, last: Run, run: Run) -> bool:
    """`anchor` is the line's last run in its full size."""
    if run.angle != anchor.angle:
        return False
    small, large = sorted((anchor.size, run.size))
    shift = abs(run.baseline - anchor.baseline)
    if shift < small * 0.3:
        return True
    if run.unordered and last.unordered:
        return shift < large * 0.65
    # A lowered index may begin back under a raised one.
    beside = anchor.right - large < run.left < last.right + large * 2
    return beside and shift < min(large * (0.75 if small < large * 0.9 else 0.6), small * 1.4)
