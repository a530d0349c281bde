"""Score the reading of saved pages beside plain trafilatura, in one run.

The corpus is the folder that GATEWORK_CORPUS names. `more-pages` and `markup` are each split in
two, by taking every other file in order of name. Work on the reader with `--working`, and leave
the other half unseen: it gives the published figures. Both readers get the same decoded text, so
decoding is timed for neither. The exit status is 1 if a target is missed.
"""

import argparse
import json
import re
import sys
import time
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from statistics import mean

import trafilatura
from corpus import corpus

from gatework.sources.decoding import decode
from gatework.sources.failures import NotRead
from gatework.sources.formats import html

MIN_LEAD, MIN_MARKUP_F1, MIN_HARD_MARKUP_F1, MAX_TIME_RATIO = 0.02, 0.95, 0.92, 1.5
HARD_MARKUP = re.compile("math|code|footnote|comment")
CODE = re.compile(r"(```.*?```|`[^`\n]*`)", re.DOTALL)
TAG = re.compile(r"</?[a-z][a-zA-Z\d]*(?: [^<>]*)?/?>")
ROUNDS = 3
GRAM = 6


@dataclass
class Page:
    name: str
    markup: str
    expected: dict
    texts: dict[str, str] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)


def gatework(markup: str) -> str:
    try:
        return html.read_markup(markup).text
    except NotRead:
        return ""


READERS: dict[str, Callable[[str], str]] = {
    "trafilatura": lambda markup: trafilatura.extract(markup) or "",
    "Gatework": gatework,
}


def letters(text: str) -> str:
    text = unicodedata.normalize("NFKC", re.sub(r"\]\([^)]*\)", "]", text))
    return "".join(filter(str.isalnum, text)).casefold()


def snippet_f1(pages: list[Page], reader: str) -> float:
    hits = wanted = noise = 0
    for page in pages:
        text = letters(page.texts[reader])
        good, bad = (
            sum(letters(snippet) in text for snippet in page.expected[key])
            for key in ("must_contain", "must_not_contain")
        )
        hits, wanted, noise = hits + good, wanted + len(page.expected["must_contain"]), noise + bad
    return 2 * hits / (hits + wanted + noise)


def overlap_f1(pages: list[Page], reader: str) -> float:
    """The mean over pages of the F1 of their character 6-grams."""
    scores = []
    for page in pages:
        got, wanted = (
            Counter(text[at : at + GRAM] for at in range(len(text) - GRAM + 1))
            for text in map(letters, (page.texts[reader], page.expected["gold"]))
        )
        total = got.total() + wanted.total()
        scores.append(2 * (got & wanted).total() / total if total else 1)
    return mean(scores)


def snippet_pages(part: str) -> list[Page]:
    folder = corpus(part)
    lines = (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    rows = sorted(map(json.loads, lines), key=lambda row: row["file"])
    return [Page(row["file"], decode((folder / row["file"]).read_bytes()), row) for row in rows]


def markup_pages() -> list[Page]:
    pages = []
    for path in sorted(corpus("markup").glob("*.html")):
        gold = path.with_suffix(".md").read_text(encoding="utf-8")
        pages.append(Page(path.name, decode(path.read_bytes()), {"gold": gold}))
    return pages


def without_tags(page: Page) -> Page:
    """The expected Markdown keeps drawings, players and some tables as HTML, which is no text."""
    parts = CODE.split(page.expected["gold"])
    parts[::2] = (TAG.sub(" ", part) for part in parts[::2])
    return replace(page, expected={"gold": "".join(parts)})


def run(pages: list[Page], rounds: int) -> None:
    for _ in range(rounds):
        for page in pages:
            for name, reader in READERS.items():
                start = time.process_time()
                page.texts[name] = reader(page.markup)
                took = time.process_time() - start
                page.seconds[name] = min(took, page.seconds.get(name, took))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--working", action="store_true", help="score the halves that may be seen")
    half = slice(0 if parser.parse_args().working else 1, None, 2)
    more, markup = snippet_pages("more-pages")[half], markup_pages()[half]
    seen = snippet_pages("pages")
    everything = [*more, *markup, *seen]
    run(everything, ROUNDS)
    sets = {
        "more-pages": (snippet_f1, more),
        "markup": (overlap_f1, markup),
        "  maths, code, footnotes, comments": (
            overlap_f1,
            [page for page in markup if HARD_MARKUP.search(page.name)],
        ),
        "  without the expected text's tags": (overlap_f1, list(map(without_tags, markup))),
        "pages (all seen)": (snippet_f1, seen),
        "  Chinese": (snippet_f1, [page for page in seen if page.expected["lang"] == "zh"]),
    }
    print(f"{'':<36}pages  trafilatura  Gatework  CPU ratio")
    scores = []
    for name, (measure, pages) in sets.items():
        theirs, ours = (measure(pages, reader) for reader in READERS)
        print(f"{name:<36}{len(pages):>5}{theirs:>13.3f}{ours:>10.3f}{time_ratio(pages):>11.2f}")
        scores.append((theirs, ours))
    ratio = time_ratio(everything)
    print(f"CPU time on all: {ratio:.2f} times trafilatura's (at most {MAX_TIME_RATIO})")
    return int(
        scores[0][1] < scores[0][0] + MIN_LEAD
        or scores[1][1] < MIN_MARKUP_F1
        or scores[2][1] < MIN_HARD_MARKUP_F1
        or ratio > MAX_TIME_RATIO
    )


def time_ratio(pages: list[Page]) -> float:
    theirs, ours = (sum(page.seconds[reader] for page in pages) for reader in READERS)
    return ours / theirs


if __name__ == "__main__":
    sys.exit(main())
