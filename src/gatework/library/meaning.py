"""Search by meaning in one index, with the vectors that it has so far."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.library import fill_vectors
from gatework.library.embedding import Embedding
from gatework.library.index import Index, Row, opened
from gatework.library.question import Question
from gatework.library.ranking import Likeness
from gatework.types import GateworkError, Phrase, phrase_of
from gatework.types.delays import delayed

if TYPE_CHECKING:
    from gatework.library.vectors import Shelf

# So few take about as long as the model takes to load, which a question needs anyway.
_PASSAGES_ON_THE_SPOT = 24
_NEAREST_FOREIGN, _NEAREST_OWN = 12, 4
_FILLING = Phrase(
    "Preparing the search by meaning: {done:,} of {total:,} passages. What is done is kept.",
    "正在准备语义搜索：共 {total:,} 个段落，已完成 {done:,} 个。已完成的部分会保留。",
)
_LOADING = Phrase(
    "Loading {name}. The first time, it is downloaded.", "正在加载 {name}。首次使用时需要下载。"
)


@dataclass(frozen=True)
class Reach:
    """The share of the passages that have vectors, and why there will be no more, if so."""

    share: float
    failure: Phrase | None = None


class Meaning:
    def __init__(self, file: Path, embedding: Embedding) -> None:
        self._file = file
        self._embedding = embedding
        self._shelf: tuple[object, Shelf] | None = None

    def catch_up(self) -> Reach:
        """Do a few new passages now, and leave more than that to the background."""
        name = self._embedding.name
        with opened(self._file) as index:
            ids, failure = fill_vectors.missing(index, name), fill_vectors.failure(index, name)
            total = sum(index.sizes().values())
        share = 1 - len(ids) / total if total else 1.0
        try:
            is_at_hand = self._embedding.is_at_hand()
            if is_at_hand and len(ids) <= _PASSAGES_ON_THE_SPOT:
                for _ in fill_vectors.fill(self._file, self._embedding, ids) if total else ():
                    pass
                return Reach(1.0)
            if total:
                fill_vectors.start(self._file, name)
            if is_at_hand and share:
                self._embedding.model()
        except (GateworkError, OSError) as error:
            return Reach(0.0, phrase_of(error))
        return Reach(share if is_at_hand or not total else 0.0, failure)

    async def complete(self) -> Reach:
        """Fill in all that are missing, from the other end than a process in the background."""
        with opened(self._file) as index:
            ids = fill_vectors.missing(index, self._embedding.name)[::-1]
        steps = fill_vectors.fill(self._file, self._embedding, ids)
        try:
            with delayed(_LOADING.fill(name=self._embedding.name), 5):
                done = await asyncio.to_thread(next, steps, None)
            while done is not None:
                with delayed(_FILLING.fill(done=done, total=len(ids)), 0.05):
                    done = await asyncio.to_thread(next, steps, None)
        except GateworkError as error:
            return Reach(0.0, error.words)
        await asyncio.to_thread(fill_vectors.forget_unused, self._file)
        return Reach(1.0)

    def beside(
        self, index: Index, question: Question, rows: Iterable[Row]
    ) -> tuple[list[Row], dict[int, Likeness]]:
        """Add the nearest passages to `rows`, and say how alike each is. Nothing is waited for."""
        has_vectors = index.db.execute("SELECT 1 FROM vectors LIMIT 1").fetchone()
        try:
            is_ready = has_vectors and index.fact("model") == self._embedding.name
            model = self._embedding.model() if is_ready and self._embedding.is_at_hand() else None
        except GateworkError:
            model = None  # `catch_up` has said why.
        if model is None:
            return list(rows), {}
        from gatework.library import vectors

        asked = model.vectors([question.text])[0]
        stamp = index.db.execute(
            "SELECT (SELECT max(id) FROM passages), (SELECT count(*) FROM vectors)"
        ).fetchone()
        if (kept := self._shelf) is None or kept[0] != stamp:
            kept = self._shelf = stamp, vectors.Shelf.of(index, len(asked))
        found = {row.id: row for row in rows}
        for language in kept[1].ids:
            most = _NEAREST_OWN if language == question.language else _NEAREST_FOREIGN
            found |= {row.id: row for row in index.rows(kept[1].nearest(asked, language, most))}
        return list(found.values()), vectors.likeness(index, model, asked, found.values())
