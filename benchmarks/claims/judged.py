"""The verifier with a model as judge, on 200 held-out claims whose labels it is not shown.

python benchmarks/claims/judged.py > rows.jsonl
gatework verify --batch rows.jsonl --model MODEL --json > verdicts.json
python benchmarks/claims/judged.py verdicts.json
"""

import json
import random
import sys
from pathlib import Path

from data import SETS, Row, rows
from report import auc, balanced, share

PAIRS = 20


def sample() -> list[Row]:
    """As many true claims as false ones from each set, in an order that gives nothing away."""
    chance, held_out = random.Random(0), [row for row in rows() if row.held_out]
    chosen = [
        row
        for name in SETS
        for side in (True, False)
        for row in chance.sample(
            [r for r in held_out if (r.set, r.supported) == (name, side)], PAIRS
        )
    ]
    chance.shuffle(chosen)
    return chosen


def main() -> None:
    chosen = sample()
    if not sys.argv[1:]:
        for number, row in enumerate(chosen):
            print(json.dumps({"id": number, "source": row.source, "claim": row.claim}))
        return
    verdicts = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    print("| Set | Balanced accuracy | AUC | False passed | True refused |\n|---|---|---|---|---|")
    for name in (*SETS, "all"):
        some = [(r, v) for r, v in zip(chosen, verdicts, strict=True) if name in (r.set, "all")]
        calls = [(row, verdict["verdict"] == "supported") for row, verdict in some]
        figures = (
            balanced([(row, verdict["score"] >= 0.5) for row, verdict in some]),
            auc([(row, verdict["score"]) for row, verdict in some]),
            share(calls, False),
            1 - share(calls, True),
        )
        print(f"| {name} | {' | '.join(f'{100 * figure:.1f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
