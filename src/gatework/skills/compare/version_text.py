"""One version, cut into passages and clauses, and what to call a place in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gatework import Document, Language

from .clauses import Clause, Clauses
from .findings import Span
from .passages import passages

_LONGEST_RUN = 600


class VersionText:
    def __init__(
        self, document: Document, language: Language, flat_rows: Sequence[Span] = ()
    ) -> None:
        self.document, self.language = document, language
        self.passages = passages(document, flat_rows)
        self.clauses = Clauses(self.passages)
        marks = sorted(document.marks, key=lambda mark: mark.offset)
        self._offsets = [mark.offset for mark in marks]
        self._breaks = [found.end() for found in re.finditer("\n\n", document.text)]
        self._in_force = [document.marks[:0]]
        for mark in marks:
            others = (other for other in self._in_force[-1] if other.kind != mark.kind)
            self._in_force.append((*others, replace(mark, offset=0)))

    @property
    def printed(self) -> bool:
        """Whether its rows and columns were made out from where the words stand on a page."""
        return self.document.method == "pdf" or self.document.origin == "ocr"

    def place(self, offset: int) -> str:
        # Document.place reads all the text and marks before the offset, which is too slow for
        # thousands of changes. It is given only what decides the answer.
        breaks = "\n\n" * bisect_right(self._breaks, offset)
        marks = self._in_force[bisect_right(self._offsets, offset)]
        skeleton = Document("", breaks, self.document.title, marks=marks)
        return skeleton.place(len(breaks), self.language)

    def cut(self, span: Span | None) -> tuple[str, str]:
        return (self.document.text[span[0] : span[1]], self.place(span[0])) if span else ("", "")

    def span(self, index: int) -> Span:
        return self.passages[index].start, self.passages[index].end

    def clause(self, index: int) -> str:
        """Return the number of the clause that holds a passage, as a reader would cite it."""
        return self.clauses.around[index].name().say(self.language)

    def title(self, index: int) -> str:
        """Return the nearest title over a passage, unless it is that of the whole document."""
        titled = (one for one in self.clauses.around[index].lineage() if one.title)
        if own := next((one for one in titled if not self._is_whole(one)), None):
            return own.title
        under = self.passages[index].under
        return self.passages[under].text.rstrip(":：") if under > 0 else ""

    def is_title(self, index: int) -> bool:
        """Whether a passage only names what follows it: a clause's title, or a header row."""
        passage, clause = self.passages[index], self.clauses.around[index]
        if passage.cells:
            heads = any(below.table == index for below in self.passages[index + 1 : index + 2])
            return heads and not any(map(str.isdigit, passage.text))
        return passage.titles and clause.first == index < clause.last

    def _is_whole(self, clause: Clause) -> bool:
        spans_all = (clause.first, clause.last) == (0, len(self.passages) - 1)
        return not clause.label and (spans_all or clause.title == self.document.title)

    def repeats_a_header(self, index: int) -> bool:
        """Whether a row is the header that a table gets again at the top of each page."""
        row = self.passages[index]
        if not (row.cells and self.printed):
            return False
        opens_page = any(
            one.kind == "page" and one.offset == row.start for one in self.document.marks
        )
        heads = (self.passages[one.table] for one in self.passages[:index] if one.cells)
        return opens_page and any(head.tokens == row.tokens for head in heads)

    def runs(self, indexes: list[int]) -> Iterator[tuple[int, Span]]:
        """Join neighbours in one paragraph, and a heading with what it heads."""
        run: list[int] = []
        for index in [*indexes, -1]:
            if run and not (index == run[-1] + 1 and self._continues(run[0], index)):
                yield run[0], (self.passages[run[0]].start, self.passages[run[-1]].end)
                run = []
            run.append(index)

    def _continues(self, first: int, index: int) -> bool:
        above, passage = self.passages[index - 1], self.passages[index]
        heads = above.heading or (above.titles and any(one.is_numbered for one in above.labels))
        joined = heads or "\n" not in self.document.text[above.end : passage.start]
        return joined and passage.end - self.passages[first].start <= _LONGEST_RUN
