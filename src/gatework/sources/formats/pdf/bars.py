"""What a short line means in a formula: a fraction, a root, an overline, or the stroke of ≤. Pure.

Each becomes one run that is written on the line, such as (a + b)/c and √(x + 1).
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from gatework.sources import inline_notation
from gatework.sources.formats.pdf import scripts
from gatework.sources.formats.pdf.runs import Box, Heights, Run

_ROOT, _OVERLINE = "√", "\u0305"
_BRACKETS = ")]}"
_TALL = frozenset("∑∏∐∫∮⋃⋂∪∩" + _BRACKETS)
_TERM = re.compile(r"[\d.,]+|[^\W\d_](?:[^\W\d_]{2,})?[⁰-ₜ²³¹]*|√(?:\w|\([^()]*\))")
_WORD = re.compile(r"[^\W\d_]{4}|[\u2e80-\u9fff]")
_FACTOR = re.compile(r"(?![a-z]{2})[0-9A-Za-zα-ω𝐀-𝟋(√∑∏∫❑]")
_GOES_ON = re.compile(r"[0-9A-Za-zα-ω𝐀-𝟋.]+ ?[-+−/·×]")
# A fraction's bar stands this far above the line. Lengths are compared with the size of the type.
_AXIS_EMS = 0.27
_FIT_EMS = 0.3
_MAX_OVERLINED = 12
_MAX_BAR_POINTS = 400
_REACH_POINTS = 40
# A page with more is a drawing.
_MAX_BARS = 500


def read(
    runs: list[Run], rules: Sequence[Box], glyphs: Callable[[Run], list[Run]]
) -> tuple[list[Run], bool]:
    """Return the runs, and whether there is a formula among them that could not be read."""
    short = (rule for rule in set(rules) if rule.right - rule.left < _MAX_BAR_POINTS)
    # The shorter first, since they may stand inside the longer.
    bars = sorted(short, key=lambda bar: (bar.right - bar.left, bar))[:_MAX_BARS]
    page = _Formulas(runs, bars, glyphs)
    page.attach_limits()
    for bar in bars:
        page.read(bar)
    roots = (b for a, b in pairwise(page.runs) if a.text == _ROOT and b.left - a.right < 1)
    return page.runs, page.unread or any(_GOES_ON.match(run.text) for run in roots)


class _Formulas:
    def __init__(
        self, runs: list[Run], bars: list[Box], glyphs: Callable[[Run], list[Run]]
    ) -> None:
        self.runs, self.unread = list(runs), False
        self._bars, self._waiting, self._glyphs = bars, set(bars), glyphs
        self._heights = Heights(runs)

    def attach_limits(self) -> None:
        """Write what stands high and low at a sum, an integral or a tall bracket as its indices."""
        for sign in [run for run in self.runs if run.text in _TALL][:_MAX_BARS]:
            if sign not in self.runs:
                continue
            limits = self._around(sign, partial(_is_limit, sign), skips=0)
            over = [run for run in limits if run.baseline > sign.baseline]
            under = [run for run in limits if run.baseline < sign.baseline]
            if (over or under) and all(_is_at(sign, part) for part in (over, under) if part):
                lowered = inline_notation.lowered(scripts.formula(under)) if under else ""
                raised = inline_notation.raised(scripts.formula(over)) if over else ""
                self._put(limits, sign.text + lowered + raised, sign)

    def read(self, bar: Box) -> None:
        self._waiting.discard(bar)
        y = (bar.bottom + bar.top) / 2
        reached = [
            run
            for run in self._heights.between(y - _REACH_POINTS, y + _REACH_POINTS)
            if run.left - run.size * 1.5 < bar.right and bar.left < run.right + run.size * 1.5
            if not (run.struck or run.unordered)
        ]
        near = [run for run in reached if abs(run.baseline - y) < run.size * 2]
        root = next((r for r in reached if r.text.endswith(_ROOT) and _leaves(bar, r)), None)
        # A fraction under a root begins at its sign too, and so may a line in the text above.
        rivals = [b for b in self._waiting if _leaves(b, root)] if root else []
        if root and any(b.top < y - root.size for b in rivals):
            root = None
        if (rivals or not root) and self._fraction(bar, y, near):
            return
        if root:
            self._root(bar, y, root, near)
        else:
            self._sign(bar, y, near)

    def _root(self, bar: Box, y: float, sign: Run, near: list[Run]) -> None:
        self._swap({r: self._glyphs(r) for r in near if _crosses(r, bar.right) and r.baseline < y})
        low, whole = sign.baseline - max(y - sign.baseline, sign.size), bar._replace(left=sign.left)
        parts = self._around(sign, lambda run: _is_within(run, whole) and low < run.baseline < y)
        under = [run for run in parts if run is not sign and _is_within(run, bar)]
        index = [run for run in parts if run is not sign and run not in under]
        if not under or not _is_row(under) or bar.right - under[-1].right > sign.size * 0.6:
            self.unread = True
            return
        text = scripts.formula(under)
        is_bare = (len(text) == 1 or text.isdecimal()) and not self._is_touched(parts, bar)
        degree = inline_notation.raised(scripts.formula(index)) if index else ""
        text = degree + sign.text + (text if is_bare else f"({text})")
        self._put(parts, text, scripts.main_run(under)).spacing = "gap" if index else "unknown"

    def _fraction(self, bar: Box, y: float, near: list[Run]) -> bool:
        above = [run for run in near if _is_within(run, bar) and run.baseline > y]
        if not above:
            return False
        lowest = min(above, key=lambda run: run.baseline)
        stack = self._around(
            lowest, lambda r: _is_within(r, bar) and abs(r.baseline - y) < max(r.size, 8) * 2.2
        )
        over, under = [r for r in stack if r.baseline > y], [r for r in stack if r.baseline < y]
        if not under or scripts.main_run(over).baseline - y < lowest.size * 0.1:
            return False
        main = scripts.main_run(under)
        if main.struck or y - main.baseline < main.size * 0.5:
            return False  # It passes through the words.
        em = max(run.size for run in stack)
        start, stop = self.runs.index(stack[0]), self.runs.index(stack[-1]) + 1
        drawn_beside = (r for r in self.runs[max(0, start - 2) : stop + 2] if r not in stack)
        beside = [r for r in drawn_beside if r in near and 0.1 < (y - r.baseline) / r.size < 0.5]
        texts = scripts.formula(over), scripts.formula(under)
        is_snug = bar.right - bar.left - max(map(_width, (over, under))) < em * 0.6
        if not is_snug or not (beside or _is_algebra("".join(texts))):
            return False
        middle = (bar.left + bar.right) / 2
        if not all(_is_row(p) and abs(_middle(p) - middle) < em * _FIT_EMS for p in (over, under)):
            self.unread |= bool(beside)
            return False
        text = "/".join(t if _TERM.fullmatch(t) else f"({t})" for t in texts)
        like = max(beside, key=lambda run: run.size, default=None)
        like = like or replace(lowest, baseline=y - em * _AXIS_EMS, size=em)
        whole = self._put(stack, f"({text})" if self._is_touched(stack, bar) else text, like)
        # 2 1/2 is not 21/2.
        if start and self.runs[start - 1].text[-1].isalnum():
            whole.spacing = "gap"
        return True

    def _sign(self, bar: Box, y: float, near: list[Run]) -> None:
        """Read a line that fits a few glyphs within their sentence."""
        crossed = [run for run in near if run.left < bar.right - 1 and bar.left + 1 < run.right]
        if not crossed or bar.right - bar.left > crossed[0].size * _MAX_OVERLINED * 0.6:
            return
        underlined = [run for run in crossed if -0.05 < (run.baseline - y) / run.size < 0.25]
        if underlined and not any(
            c in run.text for run in underlined for c in inline_notation.UNDERLINED
        ):
            return
        own = underlined or [run for run in crossed if 0.5 < (y - run.baseline) / run.size < 1]
        parts = {run: self._glyphs(run) for run in own}
        covered = [g for glyphs in parts.values() for g in glyphs if _is_within(g, bar)]
        if not covered or bar.right - bar.left - _width(covered) > covered[0].size * _FIT_EMS:
            return
        if underlined:
            texts = [inline_notation.underlined(glyph.text) for glyph in covered] * (
                len(covered) == 1
            )
        elif not self._is_frame(bar, covered) and any(
            not _is_within(run, bar) and 0 < y - run.baseline < run.size for run in near
        ):
            texts = ["".join(c + _OVERLINE * (c != " ") for c in g.text) for g in covered]
        else:
            return
        for glyph, text in zip(covered, texts, strict=False):
            glyph.text, glyph.stop = text, glyph.start
        self._swap(parts)

    def _is_frame(self, bar: Box, glyphs: list[Run]) -> bool:
        """Whether it is over a word, or has its like below."""
        text = "".join(glyph.text for glyph in glyphs)
        if _WORD.search(text) or re.search("[a-z]{3}", text) or not any(map(str.isalnum, text)):
            return True
        below = (b for b in self._bars if 1 < bar.top - b.top < glyphs[0].size * 1.5)
        return any(abs(b.left - bar.left) + abs(b.right - bar.right) < 1 for b in below)

    def _around(self, run: Run, belongs: Callable[[Run], bool], skips: int = 2) -> list[Run]:
        """Return `run`, and those that belong and are drawn next to it, but for a few between."""
        at = self.runs.index(run)
        found = [at]
        for step in (-1, 1):
            last = other = at
            while 0 <= (other := other + step) < len(self.runs) and abs(other - last) <= skips + 1:
                if belongs(self.runs[other]):
                    found.append(last := other)
        return [self.runs[index] for index in sorted(found)]

    def _is_touched(self, parts: list[Run], bar: Box) -> bool:
        """Whether what comes next could be taken for more of the same term."""
        return any(
            -1 < run.left - bar.right < run.size * _FIT_EMS
            and run.spacing != "space"
            and _FACTOR.match(run.text)
            for run in self.runs[self.runs.index(parts[-1]) + 1 :][:1]
        )

    def _swap(self, parts: dict[Run, list[Run]]) -> None:
        for run, glyphs in parts.items():
            at = self.runs.index(run)
            self.runs[at : at + 1] = glyphs
            self._heights.swap([run], glyphs)

    def _put(self, old: list[Run], text: str, like: Run) -> Run:
        left, right = min(run.left for run in old), max(run.right for run in old)
        whole = Run(text, left, right, like.baseline, like.size, like.angle)
        start, stop = self.runs.index(old[0]), self.runs.index(old[-1]) + 1
        for following in self.runs[stop : stop + 1]:
            following.spacing = "space" if following.spacing == "space" else "unknown"
        self.runs[start:stop] = [whole, *(r for r in self.runs[start:stop] if r not in old)]
        self._heights.swap(old, [whole])
        return whole


def _leaves(bar: Box, root: Run) -> bool:
    is_above = 0.45 < (bar.bottom - root.baseline) / root.size < 4
    return is_above and abs(root.right - bar.left) < root.size * _FIT_EMS


def _is_limit(sign: Run, run: Run) -> bool:
    return (
        run.size < sign.size * 0.9
        and 0.7 < abs(run.baseline - sign.baseline) / sign.size < 2
        and abs(_middle([run]) - _middle([sign])) < sign.size * 3
    )


def _is_at(sign: Run, limit: list[Run]) -> bool:
    is_centred = abs(_middle(limit) - _middle([sign])) < sign.size * 0.2
    follows = abs(limit[0].left - sign.right) < sign.size * 0.5
    return follows or (is_centred and sign.text not in _BRACKETS)


def _is_within(run: Run, bar: Box) -> bool:
    slack = min(run.size * _FIT_EMS, (run.right - run.left) / 2)
    return bar.left - slack < run.left and run.right < bar.right + slack


def _crosses(run: Run, x: float) -> bool:
    return run.left < x - 1 and x + 1 < run.right


def _is_row(runs: list[Run]) -> bool:
    main = scripts.main_run(runs)
    return all(abs(run.baseline - main.baseline) < main.size * 0.8 for run in runs)


def _is_algebra(text: str) -> bool:
    """A heading may have a line under it too, and a column of figures one over its total."""
    return not _WORD.search(text) and any(c.isalpha() or c in "+−×√" for c in text)


def _middle(runs: list[Run]) -> float:
    return (min(run.left for run in runs) + max(run.right for run in runs)) / 2


def _width(runs: list[Run]) -> float:
    return max(run.right for run in runs) - min(run.left for run in runs)
