"""A claim's figures, held against its passage: what that proves wrong, and what it only lacks."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, permutations

from gatework.evidence.claim_case import Case, Evidence, Objection
from gatework.evidence.drift.clauses import read, weight
from gatework.evidence.entailment_premises import share_held
from gatework.evidence.figure_match import backs, rivals, same_sort
from gatework.evidence.passages import sentences_around
from gatework.evidence.quantities import Measure, Quantity, quantities
from gatework.evidence.source_figures import figures
from gatework.evidence.struck_text import STRUCK
from gatework.text import notation
from gatework.types import Phrase

_DIFFERS = Phrase(
    "The claim says “{ours}”, but the quoted passage says “{theirs}”.",
    "论断说“{ours}”，所引原文说的却是“{theirs}”。",
)
_LACKS = Phrase("The source does not give the figure “{ours}”.", "原文中没有“{ours}”这个数。")
# How much of a claim a passage that code found must hold, to count as the one that it restates.
_SAME_STATEMENT = 0.8
_NEAR_WORDS = 3
_OPPOSED = {"over", "under"}
_MAX_OPERANDS = 8
_MAX_ELSEWHERE = 50
# It has too many spellings to be sure that a source lacks it.
_HALF = Measure("percent", 50)
# So few things may have been counted by the writer.
_MAX_COUNTED = 12
_CLAUSE_END = re.compile(r"[,;.!?](?!\d)|[，；。！？\n]")
_TOKEN = re.compile(r"[a-z\d]+|\w")
_BETWEEN_THINGS = re.compile(r"[,;.，；。、和与及\n]+|\b(?:and|or)\b")


def objections(case: Case, passage: Evidence | None) -> Iterator[Objection]:
    """`passage` is the claim's quote, or else the sentences that are most like it."""
    claim = case.claim.claim
    claimed = quantities(claim)
    if not any(ours.firm for ours in claimed):
        return
    text = passage.document.text if passage else ""
    start, end = sentences_around(passage) if passage else (0, 0)
    stated = figures(text).within(start, end)
    unused = [each for each in stated if not any(backs(each, ours) for ours in claimed)]
    is_own = case.evidence is not None
    is_restated = share_held(claim, text[start:end]) >= _SAME_STATEMENT
    for ours in claimed:
        same = [each for each in stated if backs(each, ours)]
        if ours.firm and same and all({each.bound, ours.bound} == _OPPOSED for each in same):
            theirs = _with_bound(text, same[0])
            yield Objection(_DIFFERS.fill(ours=_with_bound(claim, ours), theirs=theirs), "firm")
        if not ours.firm or same:
            continue
        words = claim[ours.start : ours.end]
        if _follows(ours, stated):
            if swapped := _swapped_for(ours, claim, unused, text):
                reason = _DIFFERS.fill(ours=words, theirs=text[swapped.start : swapped.end])
                yield Objection(reason, "strong" if is_own or is_restated else "firm")
            continue
        place = _place(claim, ours)
        elsewhere = any(figures(source.text).has(ours) for source in case.documents)
        fits = [(_fit(place, _place(text, e)), e) for e in unused if same_sort(e, ours)]
        fit, rival = max(fits, key=lambda pair: pair[0], default=(0, None))
        if rival and not _has_its_digits(text[rival.start : rival.end], words):
            reason = _DIFFERS.fill(ours=words, theirs=text[rival.start : rival.end])
            # A figure from elsewhere in the source may not take the place of the quoted one.
            in_its_place = (is_own or is_restated) and _fits_best(fit, ours, place, case)
            if in_its_place or (is_own and not elsewhere and rivals(rival, ours)):
                yield Objection(reason, "final" if is_own or not elsewhere else "firm")
                continue
        if not elsewhere and (struck := _struck_out(ours, case)):
            yield Objection(STRUCK.fill(words=struck), "final")
        elif not elsewhere:
            # A point promises that its quote bears it out, and nothing in the source does.
            is_excused = _may_be_counted(ours, text) or _has_its_digits(text, words)
            is_invented = is_own and not is_excused and ours.readings[0] != _HALF
            yield Objection(_LACKS.fill(ours=words), "strong" if is_invented else "firm")


def _fits_best(fit: float, ours: Quantity, place: tuple[set[str], set[str]], case: Case) -> bool:
    """Tell whether no figure in the sources that backs ours stands in a more similar place."""
    return fit >= 1 and all(
        fit >= _fit(place, _place(source.text, each))
        for source in case.documents
        for each in islice(figures(source.text).backing(ours), _MAX_ELSEWHERE)
    )


def _struck_out(ours: Quantity, case: Case) -> str | None:
    pieces = (d.text[a + 2 : b - 2] for d in case.as_written for a, b in notation.struck(d.text))
    return next((one for one in pieces if any(backs(e, ours) for e in quantities(one))), None)


def _with_bound(text: str, figure: Quantity) -> str:
    before = re.search(
        r"(?:[a-z]+ ){0,2}\W{0,2}$" if text.isascii() else ".{0,4}$", text[: figure.start][-30:]
    )
    return f"{before[0] if before else ''}{text[figure.start : figure.end]}".strip()


def _place(text: str, figure: Quantity) -> tuple[set[str], set[str]]:
    """Return the words just before a figure, and those just after it."""
    start = max(0, figure.start - 80)
    around = text[start : figure.end + 80]
    for _, sentence in read(around):
        if (
            sentence.words[0].start < figure.end - start
            and figure.start - start < sentence.words[-1].end
        ):
            words = [word for word in sentence.words if word.key and not word.key[0].isdigit()]
            reach = _NEAR_WORDS if around.isascii() else 2 * _NEAR_WORDS
            before = [word.key for word in words if word.end <= figure.start - start]
            after = [word.key for word in words if word.start >= figure.end - start]
            # The very next word tells what is counted, so it counts again.
            return set(before[-reach:]), {*after[:reach], *(f"next {key}" for key in after[:1])}
    return set(), set()


def _fit(ours: tuple[set[str], set[str]], theirs: tuple[set[str], set[str]]) -> float:
    return weight(ours[0] & theirs[0]) + weight(ours[1] & theirs[1])


def _follows(ours: Quantity, stated: Sequence[Quantity]) -> bool:
    """Tell whether it is the sum or the difference of two figures, or one's share of the other."""
    if ours.readings[0].kind in ("month", "day"):
        return False
    readings = [each.readings[0] for each in stated if each.firm][:_MAX_OPERANDS]
    for (kind, a), (other, b) in permutations(readings, 2):
        if kind != other or not b or kind in ("month", "day"):
            continue
        results = [Measure(kind, a + b), Measure("points" if kind == "percent" else kind, a - b)]
        if kind != "percent":
            results += [Measure("percent", 100 * a / b), Measure("percent", abs(100 * (a - b) / b))]
        if any(
            backs(replace(ours, readings=(one,)), ours)
            for one in results
            if math.isfinite(one.value)
        ):
            return True
    return False


def _swapped_for(
    ours: Quantity, claim: str, unused: Sequence[Quantity], text: str
) -> Quantity | None:
    """Return the figure whose very place it takes: then the arithmetic is mere chance.

    A total of figures that the claim leaves out may well stand where the first of them stood.
    """
    alike = [each for each in unused if same_sort(each, ours)]
    kind, total = ours.readings[0].kind, ours.readings[0].value
    values = [
        one.readings[0].value for one in alike[:_MAX_OPERANDS] if one.readings[0].kind == kind
    ]
    if any(math.isclose(a + b, total) for a, b in combinations(values, 2)):
        return None
    return next((one for one in alike if _beside(text, one) == _beside(claim, ours)), None)


def _beside(text: str, figure: Quantity) -> tuple[list[str], list[str]]:
    """Return the word before a figure and the two after it, small words too, within its clause."""
    before = _CLAUSE_END.split(text[max(0, figure.start - 40) : figure.start])[-1]
    after = _CLAUSE_END.split(text[figure.end : figure.end + 40])[0]
    return _TOKEN.findall(before.lower())[-1:], _TOKEN.findall(after.lower())[:2]


def _may_be_counted(figure: Quantity, text: str) -> bool:
    kind, value = figure.readings[0]
    most = len(_BETWEEN_THINGS.split(text, _MAX_COUNTED - 1))
    return kind == "count" and value <= most and value == int(value)


def _has_its_digits(text: str, figure: str) -> bool:
    """A rule may misread a unit or an ending, as of "4K" or "the 2000's", but not the digits."""
    digits = re.fullmatch(
        r"\D*(\d[\d.,]*)(?:k|['’]?s|[- ]?(?:percentage )?points?)", figure.lower()
    )
    return bool(digits and re.search(rf"(?<![\d.]){re.escape(digits[1])}(?!\.?\d)", text))
