"""Text from pictures and from sound, with the `media` extra. Its libraries load on first use."""

from gatework.sources.recognition.availability import has_ocr, has_speech, version, whisper_model

__all__ = ["has_ocr", "has_speech", "version", "whisper_model"]
