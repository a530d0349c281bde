"""Scores `ask` with no model on the corpus's library, beside plain BM25.

    python benchmarks/ask.py [--half published|working] [--home DIR]

The questions are split by a hash of their id. The weights were fitted on the working half.
With the `verify` extra it runs twice: by words alone, and by meaning too. `--home` keeps the
vectors from one run to the next.
"""

import argparse
import hashlib
import json
import sqlite3
import tempfile
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from corpus import corpus

from gatework import Gatework
from gatework.text import sentences, words

Question = dict[str, Any]


class Result(NamedTuple):
    extracts: list[tuple[str, str]]
    found: bool


def questions_of(half: str) -> list[Question]:
    lines = (corpus("library") / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    rest = ("working", "published").index(half)
    return [
        one
        for one in map(json.loads, lines)
        if hashlib.sha256(one["id"].encode()).digest()[0] % 2 == rest
    ]


def by_gatework(questions: Sequence[Question], home: Path, **settings: str) -> list[Result]:
    with Gatework(home, model="offline", **settings) as gatework:
        run = gatework.ask_batch(questions, within=corpus("library") / "documents")
    return [
        Result([(Path(p["source"]).name, p["quote"]) for p in one["points"]], one["found"])
        for one in run.outputs["answers"]
    ]


def by_bm25(questions: Sequence[Question], share_answered: float) -> list[Result]:
    """FTS5 over sentences: any term, Porter's stems, and Chinese as pairs of characters.

    It declines by the best score for each term, at the cut that answers the same share.
    """
    db = sqlite3.connect(":memory:")
    db.execute(
        "CREATE VIRTUAL TABLE s USING fts5(w, file UNINDEXED, text UNINDEXED, tokenize=porter)"
    )
    for path in sorted((corpus("library") / "documents").iterdir()):
        text = path.read_text(encoding="utf-8")
        rows = [(" ".join(words(text[a:b])), path.name, text[a:b]) for a, b in sentences(text)]
        db.executemany("INSERT INTO s VALUES (?, ?, ?)", rows)
    extracts, scores = [], []
    for question in questions:
        terms = set(words(question["question"]))
        match = " OR ".join(f'"{term}"' for term in terms)
        query = "SELECT file, text, -rank FROM s WHERE s MATCH ? ORDER BY rank LIMIT 3"
        best = db.execute(query, (match,)).fetchall()
        extracts.append([(file, text) for file, text, _ in best])
        scores.append(best[0][2] / len(terms) if best else 0)
    plain = sorted(s for q, s in zip(questions, scores, strict=True) if q["kind"] in ("en", "zh"))
    cut = plain[round((1 - share_answered) * len(plain))]
    return [Result(one, score >= cut) for one, score in zip(extracts, scores, strict=True)]


def is_right(question: Question, result: Result) -> bool:
    return any(
        file == question["source"] and letters(answer) in letters(text)
        for file, text in result.extracts
        for answer in question["answers"]
    )


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def figures(questions: Sequence[Question], results: Sequence[Result]) -> dict[str, float]:
    def of(*kinds: str) -> list[tuple[Question, Result]]:
        return [(q, r) for q, r in zip(questions, results, strict=True) if q["kind"] in kinds]

    return {
        **{kind: mean(is_right(*one) for one in of(kind)) for kind in ("en", "zh", "across")},
        "declined": mean(not result.found for _, result in of("none")),
        "answered": mean(result.found for _, result in of("en", "zh")),
        "with across": mean(result.found for _, result in of("en", "zh", "across")),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=("published", "working"), default="published")
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    questions = questions_of(options.half)
    with tempfile.TemporaryDirectory() as folder:
        home = options.home or Path(folder)
        scored = {"words": figures(questions, by_gatework(questions, home, embedding_model="off"))}
        if Gatework(home).settings.embedding():
            scored["words and meaning"] = figures(questions, by_gatework(questions, home))
    scored["plain BM25"] = figures(questions, by_bm25(questions, scored["words"]["answered"]))
    kinds = [one["kind"] for one in questions]
    print(", ".join(f"{kinds.count(kind)} {kind}" for kind in sorted(set(kinds))))
    print(f"{'':18}" + "".join(f"{name:>13}" for name in scored["words"]))
    for method, row in scored.items():
        print(f"{method:18}" + "".join(f"{value:13.1%}" for value in row.values()))


if __name__ == "__main__":
    main()
