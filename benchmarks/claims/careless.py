"""What is caught when the judge agrees to everything, on the held-out claims.

`--fitted` reports on the fitted rows instead.
"""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import mean

from data import ACROSS, POINTS, SETS, Remembered, Row, rows, verdict_on

from gatework.evidence import Entailment, Judgement
from gatework.types import Claim


async def agreeing(claims: Sequence[Claim], _: str, __: Mapping[str, str]) -> list[Judgement]:
    return [Judgement(claim.id, "supported") for claim in claims]


def shares(some: list[Row], entailment: Entailment | None) -> list[float]:
    """Return the per cent refused or doubted of false and of true claims, then refused alone."""
    found = [(row.supported, verdict_on(row, entailment, agreeing)) for row in some]
    false, true = ([v for label, v in found if label == side] for side in (False, True))
    marked = [mean(v.verdict != "supported" or bool(v.doubts) for v in s) for s in (false, true)]
    refused = [mean(v.verdict != "supported" for v in side) for side in (false, true)]
    return [100 * share for share in (*marked, *refused)]


def main() -> None:
    reported = [row for row in rows() if row.held_out != ("--fitted" in sys.argv)]
    sets = {name: [row for row in reported if row.set == name] for name in (*SETS, POINTS, ACROSS)}
    sets[f"{POINTS}, unquoted"] = [replace(row, quote="") for row in sets[POINTS]]
    print("| Layers | Set | False marked | True marked | False refused | True refused |")
    print("|---|---|---|---|---|---|")
    for title, entailment in (("Rules", None), ("Rules and entailment", Remembered())):
        table = {name: shares(some, entailment) for name, some in sets.items()}
        public = zip(*(table[name] for name in SETS), strict=True)
        table["**public mean**"] = [mean(column) for column in public]
        for name, numbers in table.items():
            print(f"| {title} | {name} | {' | '.join(f'{number:.1f}' for number in numbers)} |")


if __name__ == "__main__":
    main()
