"""Which words differ between two passages."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Indel, Levenshtein

from gatework.text import notation
from gatework.text.notation import RAISED

from .findings import Span

_UNSPACED = r"\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_TOKEN = re.compile(
    rf"""\.\.\. | -{{2,3}} | \[[ xX]\](?=\s)
    | \d+(?:[.,]\d+)*(?:[{RAISED}]+|\^\{{[^{{}}]{{1,40}}\}})?
    | [^\W\d_{_UNSPACED}]+(?:"[^\W\d_{_UNSPACED}]+)?
    | [^\s\u00ad\u200b\u2060\ufeff\ufe0e\ufe0f↩]""",
    re.VERBOSE,
)
BAR = "|"
# Signs that one format writes with one character, and another with several.
_FORMS = {"...": "…", "--": "-", "---": "-", "[ ]": "☐"} | dict.fromkeys(("[x]", "[X]", "☒"), "☑")
_WHOLE = re.compile(".+")
# One character for one, so offsets hold. NFKC would also make 10² equal to 102.
_FOLD = str.maketrans(
    {chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("'‘’“”„«»「」『』＇", '"')
    | dict.fromkeys("‐‑–—−", "-")
    | {"。": "."}
)
# Indel marks words best, but keeps a table of this many cells in memory.
_MOST_CELLS = 100_000_000
# The tokens that differ: where they start and end in the old text, and then in the new.
_Run = tuple[int, int, int, int]


def tokens(text: str) -> list[str]:
    """Return every word, number, sign and Chinese character, in one style of punctuation."""
    return [_FORMS.get(word, word) for word in _TOKEN.findall(text.translate(_FOLD))]


def placed_tokens(text: str) -> list[tuple[str, Span]]:
    """Return the tokens, each with its span."""
    found = _TOKEN.finditer(text.translate(_FOLD))
    return [(_FORMS.get(word[0], word[0]), word.span()) for word in found]


def likeness(old: Sequence[str], new: Sequence[str]) -> float:
    """Return the share of tokens that both have in the same order."""
    return Indel.normalized_similarity(old, new)


def edits(
    old: str, new: str, wholes: Callable[[str], list[Span]] | None = None
) -> list[tuple[Span, Span]]:
    """Return what was struck from `old` and what took its place in `new`. Either may be empty.

    An edit takes in the rest of any of a text's `wholes` that it touches.
    """
    before, after = _words(old), _words(new)
    if before and after and (f" {BAR} " in old) != (f" {BAR} " in new):
        # Only one was read as a row of a table. Its bars matter only if nothing else differs.
        bare = [[word for word in side if word[0] != BAR] for side in (before, after)]
        before, after = bare if _forms(bare[0]) != _forms(bare[1]) else (before, after)
    differ = Indel.opcodes if len(before) * len(after) < _MOST_CELLS else Levenshtein.opcodes
    runs: list[_Run] = []
    for step in differ(_forms(before), _forms(after)):
        if step.tag == "equal":
            continue
        i, j = step.src_start, step.dest_start
        between = before[runs[-1][1] : i] if runs else None
        # A lone comma or character that happens to match would cut one edit into crumbs.
        if between is not None and sum(len(word[0]) for word in between) <= 1:
            i, _, j, _ = runs.pop()
        runs.append((i, step.src_end, j, step.dest_end))
    if wholes and before and after:
        runs = _widened(runs, _inner(before, wholes(old)), _inner(after, wholes(new)))
    return [(_span(before, i, k), _span(after, j, m)) for i, k, j, m in runs]


def shortened(text: str, most: int) -> str:
    """Return `text` on one line, cut to about `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else re.sub(r" [!-~]{0,20}$", "", line[:most]) + "…"


def _words(text: str) -> list[re.Match[str]]:
    """Return the tokens, of which a struck stretch is one: its words are no longer the same."""
    folded, at = text.translate(_FOLD), 0
    found: list[re.Match[str]] = []
    for start, end in notation.struck(text):
        found += [*_TOKEN.finditer(folded, at, start), *_WHOLE.finditer(folded, start, end)]
        at = end
    return [*found, *_TOKEN.finditer(folded, at)]


def _forms(words: list[re.Match[str]]) -> list[str]:
    return [_FORMS.get(word[0], word[0]) for word in words]


def _inner(words: list[re.Match[str]], wholes: list[Span]) -> set[int]:
    """Return the indexes of the tokens that lie in one of `wholes`, and do not open it."""
    inner: set[int] = set()
    for start, end in wholes:
        first = bisect_right(words, start, key=re.Match.end)
        inner.update(range(first + 1, bisect_left(words, end, key=re.Match.start)))
    return inner


def _widened(runs: list[_Run], old: set[int], new: set[int]) -> list[_Run]:
    """Move each run's edges outwards, in both texts alike, until none is at an inner token."""
    wide: list[_Run] = []
    for at, run in enumerate(runs):
        i, k, j, m = run
        floor = wide[-1][1] if wide else 0
        ceiling = runs[at + 1][0] if at + 1 < len(runs) else None
        while i > floor and (i in old or j in new):
            i, j = i - 1, j - 1
        while k != ceiling and (k in old or m in new):
            k, m = k + 1, m + 1
        if wide and i == floor:
            i, _, j, _ = wide.pop()
        wide.append((i, k, j, m))
    return wide


def _span(words: list[re.Match[str]], first: int, last: int) -> Span:
    if first < last:
        return words[first].start(), words[last - 1].end()
    at = words[first - 1].end() if first else 0
    return at, at
