"""Audio and video: what is said, in paragraphs that carry their time."""

import os
from collections.abc import Iterable

from gatework.sources import line_wraps, recognition
from gatework.sources.document_builder import DocumentBuilder
from gatework.sources.place_labels import clock
from gatework.sources.recognition import failures
from gatework.system.install_command import install_command
from gatework.types import Document

# A paragraph ends with the first sentence after the shorter time, and at the longer one anyway.
_PARAGRAPH_SECONDS = (15, 45)


def read(data: bytes) -> Document:
    if not recognition.has_speech():
        raise failures.NEEDS_SPEECH(command=install_command("media"))
    # Threads that spin while they wait take the cores from the other workers.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    from gatework.sources.recognition import sound, whisper

    unclear: list[float] = []
    out = DocumentBuilder()
    for seconds, phrases in _paragraphs(
        whisper.transcribe(sound.stretches(data, unclear), unclear)
    ):
        out.timed(seconds, line_wraps.join(phrases))
    times = ", ".join(map(clock, sorted({seconds // 30 * 30 for seconds in unclear})))
    gaps = (failures.SOUND_UNCLEAR.fill(times=times),) if unclear else ()
    document = out.document("whisper", origin="speech", gaps=gaps)
    if not document.text:
        raise failures.NO_SPEECH()
    return document


def _paragraphs(phrases: Iterable[tuple[float, str]]) -> list[tuple[float, list[str]]]:
    paragraphs: list[tuple[float, list[str]]] = []
    for seconds, text in phrases:
        if paragraphs:
            start, said = paragraphs[-1]
            if seconds - start < _PARAGRAPH_SECONDS[not line_wraps.ends_sentence(said[-1])]:
                said.append(text)
                continue
        paragraphs.append((seconds, [text]))
    return paragraphs
