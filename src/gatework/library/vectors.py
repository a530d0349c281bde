"""The vectors of an index's passages and sentences: making them, and finding the nearest.

They are kept by the hash of the passage, so a moved file or an edited neighbour costs nothing.
Each number is one byte, since only a vector's direction counts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gatework.library.index import Index, Row
from gatework.library.ranking import Likeness
from gatework.library.sentence_model import SentenceModel
from gatework.system.onnx_transformer import Array
from gatework.text import sentences
from gatework.types import Language

_ROWS_AT_ONCE = 8192


def made(model: SentenceModel, text: str) -> tuple[bytes, bytes]:
    """Return the vector of a passage, and those of its sentences."""
    each = model.vectors([text[start:end] for start, end in sentences(text)] or [""])
    return _packed(each.mean(0)), _packed(each)


@dataclass(frozen=True)
class Shelf:
    """The vectors of all passages, in memory, by language."""

    ids: dict[Language, Array]
    vectors: dict[Language, Array]

    @classmethod
    def of(cls, index: Index, size: int) -> "Shelf":
        ids, vectors = {}, {}
        for language in index.sizes():
            rows = index.db.execute(
                "SELECT id, vector FROM passages INDEXED BY passages_by_digest"
                " CROSS JOIN vectors USING (digest) WHERE language = ?",
                (language,),
            ).fetchall()
            ids[language] = np.array([id for id, _ in rows], np.int64)
            packed = b"".join(vector for _, vector in rows)
            vectors[language] = np.frombuffer(packed, np.int8).reshape(-1, size)
        return cls(ids, vectors)

    def nearest(self, question: Array, language: Language, most: int) -> list[int]:
        vectors = self.vectors[language]
        pieces = np.array_split(vectors, len(vectors) // _ROWS_AT_ONCE + 1)
        alike = np.concatenate([_cosines(piece, question) for piece in pieces])
        return [int(id) for id in self.ids[language][np.argsort(-alike)[:most]]]


def likeness(
    index: Index, model: SentenceModel, question: Array, rows: Iterable[Row]
) -> dict[int, Likeness]:
    found = {}
    for row in rows:
        packed: Sequence[bytes] | None = index.db.execute(
            "SELECT vector, vectors FROM vectors JOIN sentence_vectors USING (digest)"
            " WHERE digest = ?",
            (row.digest,),
        ).fetchone()
        if packed is None:
            continue
        floor = float(model.unrelated[row.language] @ question)
        vectors = np.frombuffer(b"".join(packed), np.int8).reshape(-1, len(question))
        whole, *each = ((_cosines(vectors, question) - floor) / (1 - floor)).tolist()
        # Vectors outlive an upgrade, which may part the sentences differently.
        count = len(sentences(row.text))
        found[row.id] = Likeness(whole, each if len(each) == count else [whole] * count)
    return found


def _packed(vectors: Array) -> bytes:
    scaled = vectors * 127 / np.abs(vectors).max(-1, keepdims=True)
    return bytes(np.rint(scaled).astype(np.int8).tobytes())


def _cosines(packed: Array, question: Array) -> Array:
    vectors = packed.astype(np.float32)
    # einsum wakes no BLAS threads, which would spin beside the runtime's own.
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(np.einsum("ij,j->i", vectors, question) / lengths)
