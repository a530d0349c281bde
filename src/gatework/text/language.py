"""Which language a text is in, and roughly what it costs a model."""

from gatework.text.lazy_pattern import lazy_pattern
from gatework.types import Language

HAN = r"\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
_HAN = lazy_pattern(f"[{HAN}][{HAN}]*")
_KANA_OR_HANGUL = lazy_pattern(r"[\u3041-\u3096\u30a1-\u30fa\uac00-\ud7a3]")
_LATIN_WORD = lazy_pattern(r"[A-Za-z][A-Za-z]+")
_SAMPLE_CHARS = 20_000


def language_of(text: str) -> Language:
    """Return `zh` for mostly Chinese text, else `en`."""
    sample = text[:_SAMPLE_CHARS]
    han = 0 if sample.isascii() else sum(map(len, _HAN.findall(sample)))
    if not han:
        return "en"
    # Japanese and Korean borrow Chinese characters, but never write for long without their own.
    if len(_KANA_OR_HANGUL.findall(sample)) > han / 5:
        return "en"
    # Chinese technical writing is full of English names and code; the reverse is rare.
    return "zh" if han > len(_LATIN_WORD.findall(sample)) / 2 else "en"


def estimate_tokens(text: str) -> int:
    """Estimate on the high side: one token for a non-ASCII character, or for 3.5 ASCII ones."""
    narrow = len(text.encode("ascii", "ignore"))
    return len(text) - narrow + int(narrow / 3.5) + 1
