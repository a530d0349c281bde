"""Fit the verifier's scales on the rows that are not held out, and write them into the package.

Each public set, and its true and false claims, weigh the same. A weight may only have the sign that
its signal suggests, so that a quirk of these sets cannot reward a doubtful claim.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import product
from statistics import mean

import numpy as np
from data import SETS, Remembered, Row, rows

from gatework.evidence import Entailment, figure_checks
from gatework.evidence.claim_case import Case, find_evidence
from gatework.evidence.probability import SCALES_FILE, Scale
from gatework.evidence.quote_check import with_right_quote
from gatework.evidence.signals import Signals, measure, nearest
from gatework.evidence.vetoes import verbatim, veto
from gatework.types import Claim, Document

REASSURING = ("entailment", "weakest", "typical", "alignment", "least_aligned")
# Beside the English model, the other signals of wording only add noise under cross-validation.
ONLY = {"entailment-en": (*REASSURING, "figure_doubted", "firm_drift", "en_opposite_word")}
RIDGE = 4.0
# A model-labelled set counts for less than one of real claims.
MADE_UP_WEIGHT = 0.25
# Shares of the public sets' claims, and of the model-labelled ones. They leave room for other data.
FALSE_PASSES = 0.075, 0.1
TRUE_DOUBTED = 0.085, 0.13


@dataclass(frozen=True)
class Sample:
    """A rule has `objected` to it, or else it may be a `copy` of whole sentences."""

    row: Row
    signals: Signals
    objected: bool
    copy: bool


def sample(row: Row, entailment: Entailment | None) -> Sample:
    documents = [Document(row.id, row.source)]
    quote = find_evidence(row.quote, documents)
    case = Case(Claim(row.claim, row.quote), documents, quote, as_written=documents)
    case = with_right_quote(case, entailment)
    figures = any(figure_checks.objections(case, nearest(case)))
    signals = measure(case, entailment, figure_doubted=figures)
    copy = bool(verbatim(case))
    objected = veto(case) or figures or case.unrelated or signals.values["firm_drift"]
    return Sample(row, signals, bool(objected) and not copy, copy)


def regress(samples: list[Sample], names: list[str]) -> Scale:
    x = np.array([[one.signals.values[name] for name in names] for one in samples])
    y = np.array([one.row.supported for one in samples], float)
    groups = [(one.row.set, one.row.supported) for one in samples]
    sizes = Counter(groups)
    share = np.array([(1 if g[0] in SETS else MADE_UP_WEIGHT) / sizes[g] for g in groups])
    share /= share.sum()
    centre, spread = x.mean(0), x.std(0) + 1e-9
    signs = np.array([1 if name in REASSURING else -1 for name in names])
    z, weights, bias = signs * (x - centre) / spread, np.zeros(len(names)), 0.0
    for _ in range(3000):
        error = share * (1 / (1 + np.exp(-(z @ weights + bias))) - y)
        weights = np.maximum(0, weights - 0.3 * (error @ z + RIDGE / len(y) * weights))
        bias -= 0.3 * error.sum()
    raw = signs * weights / spread
    kept = {name: round(float(w), 4) for name, w in zip(names, raw, strict=True) if abs(w) > 1e-4}
    return Scale(kept, round(float(bias - raw @ centre), 4))


def merit(
    samples: list[Sample], marks: Callable[[Sample], bool], wanted: bool, most: tuple[float, float]
) -> float:
    """Return the share marked of the claims whose label is `wanted`, if few others are marked."""
    marked = defaultdict(list)
    for one in samples:
        marked[one.row.set, one.row.supported].append(marks(one))
    total = 0.0
    for is_public, limit in zip((True, False), most, strict=True):
        if sets := {name for name, _ in marked if (name in SETS) == is_public}:
            right, wrong = (mean(mean(marked[n, s]) for n in sets) for s in (wanted, not wanted))
            total += right if wrong <= limit else -10 * wrong
    return total


def with_bars(scale: Scale, samples: list[Sample]) -> Scale:
    """Of equally good bars, those that pass least and doubt least come first, and are taken."""

    def passing(scale: Scale) -> float:
        def passes(one: Sample) -> bool:
            return one.copy or (not one.objected and scale.passes(one.signals))

        return merit(samples, passes, True, FALSE_PASSES)

    def doubting(scale: Scale) -> float:
        def doubts(one: Sample) -> bool:
            return one.objected or (not one.copy and scale.doubts(one.signals))

        return merit(samples, doubts, False, TRUE_DOUBTED)

    is_entailed = samples[0].signals.entailed
    bars = product(range(95, 49, -1), range(5, -7, -1) if is_entailed else [0])
    scale = max(
        (replace(scale, threshold=a / 100, least_entailment=b) for a, b in bars), key=passing
    )
    bars = product(range(50), range(-8, 2) if is_entailed else [0])
    doubted = (replace(scale, doubted_score=a / 100, doubted_entailment=b) for a, b in bars)
    return max(doubted, key=doubting)


def main() -> None:
    groups, fitted = defaultdict(list), [row for row in rows() if not row.held_out]
    for entailment in (None, Remembered()):
        for one in (sample(row, entailment) for row in fitted):
            # A claim that is too long for the model is among those without it already.
            if one.signals.entailed == bool(entailment):
                groups[one.signals.scale].append(one)
    del groups["rules-across"]
    scales = {}
    for name, samples in sorted(groups.items()):
        # A stray claim of a set in another language would weigh as much as a whole set.
        sizes = Counter(one.row.set for one in samples)
        group = [one for one in samples if sizes[one.row.set] > 20]
        # Not every model that a setting may name has that label.
        names = ONLY.get(name) or [n for n in group[0].signals.values if n != "contradiction"]
        scales[name] = asdict(with_bars(regress(group, list(names)), group))
        print(name, len(group), scales[name])
    SCALES_FILE.write_text(json.dumps(scales, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
