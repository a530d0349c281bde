"""Processor time of `gatework notes`, offline, on a 20 MB page: against 2 MB, and against 0.1.0.

Give the kinds of page to measure, or none for all. Their text is drawn by chance from the corpus's
library, a word or a character at a time, so that it reads like prose and seldom repeats a sentence.
"""

import json
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from html import escape
from pathlib import Path

import release
from corpus import corpus
from cpu_time import cpu_seconds

from gatework.text import language_of, sentences

MEGABYTE = 1_000_000


class Writer:
    """Follows each word with one that has followed it in the library."""

    def __init__(self, language: str) -> None:
        self.chance = random.Random(1)
        self._glue = "" if language == "zh" else " "
        self._following: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted((corpus("library") / "documents").glob("*.txt")):
            text = path.read_text(encoding="utf-8")
            for start, end in sentences(text) if language_of(text) == language else ():
                units = text[start:end].split() if self._glue else list(text[start:end])
                for one, following in zip(["", *units], [*units, ""], strict=True):
                    self._following[one].append(following)

    def sentence(self) -> str:
        units = [""]
        while unit := self.chance.choice(self._following[units[-1]]):
            units.append(unit)
        return escape(self._glue.join(units[1:]), quote=False)

    def label(self) -> str:
        return self.sentence()[: 24 if self._glue else 8].replace("&", "")

    def paragraph(self) -> str:
        said = self._glue.join(self.sentence() for _ in range(self.chance.randint(2, 6)))
        link = f' <a href="/wiki/{self.chance.randrange(9999)}">{self.label()}</a>'
        return f"<p>{said}{link * (self.chance.random() < 0.2)}</p>\n"

    def row(self) -> str:
        figures = "".join(f"<td>{self.chance.randrange(10**6):,}</td>" for _ in range(3))
        return f"<tr><td>{self.label()}</td>{figures}<td>{self.sentence()}</td></tr>\n"


def prose(writer: Writer) -> Iterator[str]:
    while True:
        yield f"<h2>{writer.label()}</h2>\n"
        yield from (writer.paragraph() for _ in range(writer.chance.randint(5, 40)))


def tables_and_lists(writer: Writer) -> Iterator[str]:
    while True:
        yield f"<h2>{writer.label()}</h2>\n{writer.paragraph()}"
        rows = "".join(writer.row() for _ in range(writer.chance.choice((5, 20, 50, 600))))
        yield f"<table><tr>{f'<th>{writer.label()}</th>' * 5}</tr>\n{rows}</table>\n"
        tag, count = writer.chance.choice(("ol", "ul")), writer.chance.choice((5, 20, 90, 400))
        items = "".join(f"<li>{writer.sentence()}</li>\n" for _ in range(count))
        yield f"{writer.paragraph()}<{tag}>{items}</{tag}>\n"


KINDS: dict[str, tuple[str, Callable[[Writer], Iterator[str]]]] = {
    "english": ("en", prose),
    "chinese": ("zh", prose),
    "tables": ("en", tables_and_lists),
}


def page(kind: str, size: int) -> bytes:
    language, parts_by = KINDS[kind]
    writer = Writer(language)
    title = writer.label()
    head = f'<!doctype html><meta charset="utf-8"><title>{title}</title><article><h1>{title}</h1>'
    markup, parts = bytearray(head.encode()), parts_by(writer)
    while len(markup) < size:
        markup += next(parts).encode()
    return bytes(markup + b"</article>")


def measure(markup: bytes, env: Mapping[str, str] | None = None) -> tuple[float, str]:
    """Return the seconds, and why there was no note if there was none."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "page.html")
        path.write_bytes(markup)
        command = [sys.executable, "-m", "gatework", "notes", path, "--json", "--model=offline"]
        command += ["--home", Path(scratch, "home"), "--to", Path(scratch, "vault")]
        seconds, printed = cpu_seconds(command, env)
    outputs = json.loads(printed)["outputs"]
    return seconds, "" if outputs["notes"] else str(outputs["skipped"])


def main() -> None:
    print("page      2 MB   20 MB   0.1.0   20 MB / 2 MB   20 MB / 0.1.0")
    with tempfile.TemporaryDirectory() as scratch:
        earlier = release.environment(Path(scratch))
        for kind in sys.argv[1:] or KINDS:
            short, long = page(kind, 2 * MEGABYTE), page(kind, 20 * MEGABYTE)
            results = measure(short), measure(long), measure(long, earlier)
            (small, _), (large, _), (peer, _) = results
            print(
                f"{kind:7} {small:4.1f} s {large:5.1f} s {peer:5.1f} s"
                f" {large / small:14.1f} {large / peer:15.2f}"
            )
            for name, (_, why) in zip(("2 MB", "20 MB", "0.1.0"), results, strict=True):
                if why:
                    print(f"  {name} gave no note, so its time does not count: {why}")


if __name__ == "__main__":
    main()
