"""Where a quote stands in a text: all of it, or nothing."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from gatework.evidence.folded_text import Folded, Span, fold, fold_source
from gatework.evidence.per_source import per_source
from gatework.text import notation
from gatework.text.normal_form import INDEX, standing

# The most letters that one ellipsis may stand for.
_MAX_OMITTED = 400
_ELLIPSIS = re.compile(r"(?:\. ?){2,}\.|[…⋯]+|。{3,}|·{3,}")
_SPELLED = re.compile(r"[0-9a-z\u00c0-\u052f\[\]]")
_INSIDE_WORD = re.compile(r"|'|-|-[ \t]*\r?\n\s*")
_BEFORE_SCRIPT = re.compile(rf"\)?[\^{INDEX}]\(?")
_OPERATORS = frozenset(f"+-=<>×÷/^{INDEX}")
_NUMERAL = re.compile("[零〇一二两三四五六七八九十百千万亿]{2}|][%‰百千万亿]")
_CLOSING = re.compile(r"""(?:[.!?。！？”")）」』》\]]|['’](?![a-zA-Z]))*""")
_PAUSES = tuple(",;:，；：、")
_PAIRS = dict(zip('“‘"(（「『《[', '”’")）」』》]', strict=True))


def locate(quote: str, text: str) -> Span | None:
    """Return the offsets of the whole quote in `text`, with its closing punctuation.

    Width, case, punctuation, white space and hyphenation may differ, and an ellipsis may stand
    for a short stretch. Letters, numbers, signs and the boundaries of words may not. Footnote marks
    and struck words count on neither side.
    """
    pieces = locate_pieces(quote, text)
    return (pieces[0][0], pieces[-1][1]) if pieces else None


def locate_pieces(quote: str, text: str) -> list[Span]:
    """Like `locate`, but return a span for each stretch between the quote's ellipses."""
    whole, pieces = _folded_quote(quote)
    if not pieces:
        return []
    source = fold_source(text)
    # The ellipsis may be the source's own.
    found = _chain([whole], source) or (_chain(pieces, source) if pieces[1:] else [])
    spans = [source.span(*span) for span in found]
    if spans:
        start, end = _with_punctuation(quote, text, spans[0][0], spans[-1][1])
        spans[0] = (start, spans[0][1])
        spans[-1] = (spans[-1][0], end)
    return spans


# A quote is looked for in one source after another.
@lru_cache(maxsize=4)
def _folded_quote(quote: str) -> tuple[Folded, list[Folded]]:
    """Return all of it, and the stretches between its ellipses."""
    pieces = map(fold, _ELLIPSIS.split(standing(quote).text))
    return fold(quote), [piece for piece in pieces if piece.text]


def _chain(pieces: list[Folded], source: Folded) -> list[Span]:
    """Return the tightest run of the pieces in order; of equals, the first."""
    if len(pieces) == 1:
        first = next(_occurrences(pieces[0], source), None)
        return [first] if first else []
    chains = [[span] for span in _occurrences(pieces[-1], source)]
    for piece in reversed(pieces[:-1]):
        starts = [chain[0][0] for chain in chains]
        chains = [
            [span, *chains[after]]
            for span in _occurrences(piece, source)
            if (after := bisect_left(starts, span[1])) < len(starts)
            and starts[after] - span[1] <= _MAX_OMITTED
        ]
        if not chains:
            break
    return min(chains, key=lambda chain: chain[-1][1] - chain[0][0], default=[])


def _occurrences(piece: Folded, source: Folded) -> Iterator[Span]:
    start = -1
    while (start := source.text.find(piece.text, start + 1)) >= 0:
        end = start + len(piece.text)
        whole = _may_cut(source, start) and _may_cut(source, end)
        if whole and _same_words(piece, source, start) and _same_marks(piece, source, start):
            yield start, end


def _may_cut(source: Folded, at: int) -> bool:
    if at in (0, len(source.text)):
        return True
    pair, [gap] = source.text[at - 1 : at + 1], source.gaps(at - 1, at + 1)
    if _BEFORE_SCRIPT.fullmatch(gap):
        return False
    if _NUMERAL.fullmatch(pair):
        return bool(gap)
    if not all(map(_SPELLED.match, pair)) or (gap, pair[1]) == ("'", "s"):
        return True
    return not _INSIDE_WORD.fullmatch(gap)


def _same_words(piece: Folded, source: Folded, start: int) -> bool:
    """Tell "not able" from "notable", and a+b from a-b. A hyphen may stand for a space or none."""
    size = len(piece.text)
    gaps = zip(piece.gaps(0, size), source.gaps(start, start + size), strict=True)
    for at, (ours, theirs) in enumerate(gaps, 1):
        if ours != theirs and _other_operator(ours, theirs):
            return False
        pair = piece.text[at - 1 : at + 1]
        if bool(ours) != bool(theirs) and pair.isalpha() and all(map(_SPELLED.match, pair)):
            gap = ours or theirs
            if "-" not in gap and any(map(str.isspace, gap)):
                return False
    return True


def _other_operator(ours: str, theirs: str) -> bool:
    mine, other = _OPERATORS.intersection(ours), _OPERATORS.intersection(theirs)
    # At the start of a line these are bullets, and between words a slash is much like a dash.
    in_prose = "\n" in ours + theirs or mine | other <= set("-/")
    return bool(mine and other) and mine.isdisjoint(other) and not in_prose


def _same_marks(piece: Folded, source: Folded, start: int) -> bool:
    """What may be a power or a list can be left out as a mark is, but cannot be changed."""
    return all(ours <= source.doubtful.get(start + at, ours) for at, ours in piece.doubtful.items())


@per_source
def _marks(text: str) -> dict[int, int]:
    return dict(notation.marks(text))


def _past_closing(text: str, at: int) -> int:
    closing = _CLOSING.match(text, at)
    return closing.end() if closing else at


def _with_punctuation(quote: str, text: str, start: int, end: int) -> Span:
    end = _past_closing(text, end)
    kept = notation.without_last_marks(quote.rstrip()) != quote.rstrip()
    while mark := _marks(text).get(end + text.startswith(" ", end)):
        if not kept and _past_closing(text, mark) == mark:
            break
        end = _past_closing(text, mark)
    if quote.rstrip().endswith(_PAUSES) and text.startswith(_PAUSES, end):
        end += 1
    while start and _PAIRS.get(text[start - 1], "\0") in text[start:end]:
        start -= 1
    return start, end
