"""The verifier's error rates on the held-out claims, beside word overlap and the bare model.

The two peers get the cut that serves them best on these same rows. Times are wall times a claim:
over the whole set, or with a model over a sample, with its answers not cached.
"""

import sys
import time
from collections.abc import Callable
from statistics import mean

from data import ACROSS, POINTS, SETS, Remembered, Row, rows, verdict_on

from gatework.evidence import Entailment
from gatework.evidence.entailment_premises import premise
from gatework.evidence.probability import probability
from gatework.text import words
from gatework.text.normal_form import plain

TIMED = 20
REMEMBERED = Remembered()
# Gives a claim's score, and whether it is called supported.
Method = Callable[[Row, Entailment], tuple[float, bool]]


def gatework(row: Row, entailment: Entailment | None) -> tuple[float, bool]:
    verdict = verdict_on(row, entailment)
    return verdict.score, verdict.verdict == "supported"


def word_overlap(row: Row, _: Entailment) -> float:
    known = set(words(row.source))
    return mean(word in known for word in words(row.claim))


def bare_model(row: Row, entailment: Entailment) -> float:
    claim = plain(row.claim)
    passage = " ".join(plain(row.source[start:end]) for start, end in premise(claim, row.source))
    return probability((entailment.infer(passage, claim) or {"entailment": 0})["entailment"])


def with_best_cut(peer: Callable[[Row, Entailment], float], some: list[Row]) -> Method:
    scored = [[(r, peer(r, REMEMBERED)) for r in some if r.set == name] for name in SETS]
    cut = max(
        (step / 100 for step in range(1, 100)),
        key=lambda cut: sum(balanced([(r, s >= cut) for r, s in one]) for one in scored),
    )
    return lambda row, entailment: ((score := peer(row, entailment)) - cut + 0.5, score >= cut)


def share(calls: list[tuple[Row, bool]], supported: bool) -> float:
    return mean(called for row, called in calls if row.supported == supported)


def balanced(calls: list[tuple[Row, bool]]) -> float:
    return (share(calls, True) + 1 - share(calls, False)) / 2


def auc(scored: list[tuple[Row, float]]) -> float:
    true, false = ([s for row, s in scored if row.supported == side] for side in (True, False))
    return mean((a > b) + (a == b) / 2 for a in true for b in false)


def figures(method: Method, some: list[Row], fresh: Entailment | None) -> list[float]:
    start = time.perf_counter()
    results = [(row, *method(row, REMEMBERED)) for row in some]
    seconds = (time.perf_counter() - start) / len(some)
    calls = [(row, called) for row, _, called in results]
    if fresh:
        sample, start = some[:: len(some) // TIMED], time.perf_counter()
        for row in sample:
            method(row, fresh)
        seconds = (time.perf_counter() - start) / len(sample)
    return [
        100 * balanced([(row, score >= 0.5) for row, score, _ in results]),
        100 * auc([(row, score) for row, score, _ in results]),
        100 * share(calls, False),
        100 - 100 * share(calls, True),
        1000 * seconds,
    ]


def main() -> None:
    """`--fitted` reports on the fitted rows instead, and `--untimed` spares the timing."""
    reported = [row for row in rows() if row.held_out != ("--fitted" in sys.argv)]
    fresh = None
    if "--untimed" not in sys.argv:
        fresh = Entailment()
        for text in ("Load the model.", "加载模型。"):
            fresh.infer(text, text)
    methods: dict[str, Method] = {
        "Word overlap": with_best_cut(word_overlap, reported),
        "Entailment model": with_best_cut(bare_model, reported),
        "Gatework, rules": lambda row, _: gatework(row, None),
        "Gatework, rules and entailment": gatework,
    }
    print("| Method | Set | Balanced accuracy | AUC | False passed | True refused | ms |")
    print("|---|---|---|---|---|---|---|")
    for title, method in methods.items():
        timed = fresh if "entailment" in title.lower() else None
        by_set = {n: figures(method, [r for r in reported if r.set == n], timed) for n in SETS}
        by_set["**mean**"] = [mean(column) for column in zip(*by_set.values(), strict=True)]
        for name in (POINTS, ACROSS) if title.startswith("Gatework") else ():
            by_set[name] = figures(method, [row for row in reported if row.set == name], timed)
        for name, numbers in by_set.items():
            print(f"| {title} | {name} | {' | '.join(f'{number:.1f}' for number in numbers)} |")


if __name__ == "__main__":
    main()
