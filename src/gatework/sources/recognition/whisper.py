"""What is said in a recording, and when, by faster-whisper."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from faster_whisper import WhisperModel
from faster_whisper.vad import get_speech_timestamps
from filelock import FileLock, Timeout

from gatework.sources.progress import progress, shown
from gatework.sources.recognition import failures, whisper_conversion, whisper_model
from gatework.sources.recognition.sound import Samples
from gatework.store import model_downloads

# Unprompted, Whisper writes Chinese with no punctuation, and often in traditional characters.
_STYLES = {"zh": "以下是普通话的句子，使用简体中文。"}
# Text that compresses this well is the model repeating itself.
_LOOPING_RATIO = 3.0
# Below this mean log probability the model is guessing, and may echo its prompt.
_GUESSING = -1.0


def transcribe(
    stretches: Iterable[tuple[float, Samples]], unclear: list[float]
) -> Iterator[tuple[float, str]]:
    """Yield each phrase with the second it starts at. Times of what is left out go in `unclear`."""
    with ExitStack() as stack:
        model = None
        for start, samples in stretches:
            progress()
            # Given silence or music, Whisper makes sentences up.
            if not get_speech_timestamps(samples):
                continue
            if model is None:
                stack.enter_context(_turn())
                model = _load(whisper_model())
            language = "en"
            if model.model.is_multilingual:
                language = model.detect_language(samples, vad_filter=True)[0]
            progress()
            segments, _ = model.transcribe(
                samples,
                language=language,
                hotwords=_STYLES.get(language),
                vad_filter=True,
                # No sampling, so the same file gives the same words; no echo of earlier mistakes.
                temperature=0.0,
                condition_on_previous_text=False,
            )
            for segment in segments:
                progress()
                if segment.compression_ratio > _LOOPING_RATIO or segment.avg_logprob < _GUESSING:
                    unclear.append(start + segment.start)
                else:
                    yield start + segment.start, segment.text.strip()


@contextmanager
def _turn() -> Iterator[None]:
    """One worker at a time fetches, converts or runs the model, which takes gigabytes."""
    try:
        lock = FileLock(model_downloads.cache_folder() / "whisper.lock")
        while not lock.is_locked:
            with suppress(Timeout):
                lock.acquire(timeout=1)
            progress()
    except OSError as error:
        raise failures.NO_MODEL(model=whisper_model(), cause=error) from error
    try:
        yield
    finally:
        lock.release()


def _load(name: str) -> WhisperModel:
    try:
        folder = _converted(name)
        threads = min(4, os.cpu_count() or 1)
        return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)
    except model_downloads.ModelUnavailable as error:
        raise failures.NO_MODEL(model=name, cause=error.cause) from error
    # Each library has its own errors for a damaged file, or a model of another kind.
    except Exception as error:
        raise failures.NO_MODEL(model=name, cause=type(error).__name__) from error


def _converted(name: str) -> Path:
    if (Path(name).expanduser() / "model.bin").is_file():
        return model_downloads.model_folder(name, ("model.bin", "config.json", "tokenizer.json"))
    with shown():
        source = model_downloads.model_folder(name, whisper_conversion.FILES, on_progress=progress)
    target = model_downloads.derived(source, "ctranslate2-int8")
    if not target.is_dir():
        whisper_conversion.convert(source, target)
    return target
