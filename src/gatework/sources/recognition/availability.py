"""What is installed and chosen. Answering loads none of the libraries."""

import os
from importlib.util import find_spec

# The larger models hear better, but fall behind the recording on a modest processor.
_WHISPER_MODEL = "openai/whisper-small"


def has_ocr() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def has_speech() -> bool:
    return all(map(find_spec, ("faster_whisper", "safetensors")))


def whisper_model() -> str:
    return os.environ.get("GATEWORK_WHISPER_MODEL", "").strip() or _WHISPER_MODEL


def version() -> str:
    """Changes when the same file would be read differently, so it belongs in a cache's key."""
    return f"{has_ocr()} {has_speech() and whisper_model()}"
