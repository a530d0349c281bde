"""What would start a program, load a model or wait, for each victim anew. None keeps any state."""

import zlib

import numpy as np
from faults.log import note
from faults.points import reach

from gatework.api.routines import due, tending, watched_files
from gatework.library import update
from gatework.library.embedding import Embedding
from gatework.sources import formats, reader
from gatework.system import notifications

_DIMENSIONS = 16


class ParsersInProcess(reader.Pool):
    def parse(self, data, hint, *_, **__):
        return formats.parse(data, hint)


class HashedWords:
    def __init__(self):
        self.unrelated = dict.fromkeys(("en", "zh"), np.zeros(_DIMENSIONS, np.float32))

    def vectors(self, texts):
        made = np.full((len(texts), _DIMENSIONS), 0.1, np.float32)
        for row, text in zip(made, texts, strict=True):
            for word in text.split():
                row[zlib.crc32(word.encode()) % _DIMENSIONS] += 1
        return made / np.linalg.norm(made, axis=1, keepdims=True)


def _send(_addresses, title, body):
    reach("before the message")
    note("message", title, body=body)
    reach("after the message")
    return []


def install():
    reader.Pool, notifications.send = ParsersInProcess, _send
    Embedding.is_at_hand, Embedding.model = lambda _: True, lambda _: HashedWords()
    watched_files.being_written = lambda _: set()
    due.SETTLE_SECONDS, tending.RETRY_SECONDS = 0, (0,) * 1000
    # So that a small library takes several commits, as a large one does.
    update._FILES_AT_ONCE = 4
