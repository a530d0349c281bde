"""Labelled claims, their split by source, and a cache of the entailment models' answers."""

import asyncio
import hashlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from gatework.evidence import Entailment, Judge, verify
from gatework.types import Claim, Document, Verdict, derive_id

sys.path.append(str(Path(__file__).resolve().parents[1]))
from corpus import corpus

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SETS = ("citecheck", "ragtruth", "ragtruth_qa", "summedits", "wice")
# Model-labelled. `points` have quotes, and `distortions` are only fitted on.
POINTS, DISTORTIONS, ACROSS = "points", "distortions", "across"
_RUNNER = asyncio.Runner()


@dataclass(frozen=True)
class Row:
    """A `held_out` row is never fitted on, nor is any other row about its source."""

    id: str
    set: str
    source: str
    claim: str
    supported: bool
    held_out: bool
    quote: str = ""


def rows() -> list[Row]:
    found = []
    for name in SETS:
        for row in _lines(corpus("claims") / f"{name}.jsonl"):
            held_out = hashlib.sha256(row["source"].encode()).digest()[1] % 2 == 1
            found.append(
                Row(row["id"], name, row["source"], row["claim"], row["supported"], held_out)
            )
    for name in (POINTS, DISTORTIONS):
        for row in _lines(HERE / f"{name}.jsonl"):
            held_out, quote = name == POINTS and _is_even(row), row.get("quote", "")
            found += [
                Row(row["id"], name, row["source"], row[side], side == "faithful", held_out, quote)
                for side in ("faithful", "distorted")
            ]
    for row in _lines(HERE / f"{ACROSS}.jsonl"):
        # Half of the sources are checked as a note's points are, and half without quotes.
        for one in row["claims"]:
            quote = one["quote"] if int(row["id"].rpartition("-")[2]) % 4 < 2 else ""
            found.append(
                Row(
                    row["id"],
                    ACROSS,
                    row["source"],
                    one["claim"],
                    one["supported"],
                    _is_even(row),
                    quote,
                )
            )
    return found


def verdict_on(row: Row, entailment: Entailment | None, judge: Judge | None = None) -> Verdict:
    claims, documents = [Claim(row.claim, row.quote)], [Document(row.id, row.source)]
    return _RUNNER.run(verify(claims, documents, entailment=entailment, judge=judge))[0]


def _is_even(row: dict) -> bool:
    return int(row["id"].rpartition("-")[2]) % 2 == 0


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


class Remembered(Entailment):
    """Reading every claim takes a quarter of an hour. Delete .cache/ after changing the model."""

    def infer(self, premise: str, claim: str) -> dict[str, float] | None:
        key = derive_id(self.model_for(premise, claim), premise, claim, length=32)
        path = ROOT / ".cache" / "entailment" / key
        if not path.is_file():
            signals = super().infer(premise, claim)
            if self.unavailable:
                raise SystemExit(self.unavailable.en)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(signals), encoding="utf-8")
        return json.loads(path.read_text(encoding="utf-8"))
