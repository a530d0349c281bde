"""Finds the text of an answer that is not in the language that was asked for. No I/O."""

import re
from collections.abc import Iterator, Sequence

from gatework.text.language import HAN, language_of
from gatework.types import LANGUAGE_NAMES, Json, Language

_HAN = re.compile(f"[{HAN}]")
# Tags, links and code are no words.
_WORD = re.compile(r"(?<!\S)[A-Za-z][A-Za-z'’-]*[,.;:!?]?(?!\S)")
# Less may be a name or a term, which stays as it is in any language.
_FEWEST_WORDS, _FEWEST_HAN = 4, 6


def asked_for(input: dict[str, Json] | str) -> Language | None:
    """Return the language that a card's input names under `language`."""
    named = "" if isinstance(input, str) else str(input.get("language", "")).casefold()
    spelled = ((code, name.casefold()) for code, name in LANGUAGE_NAMES.items())
    return next((both[0] for both in spelled if named in both), None)


def fields_not_in(language: Language, output: Json, fields: Sequence[str]) -> list[str]:
    """Return those of `fields` that hold a sentence in the other language, at any depth."""
    wrong = (name for name, text in _texts(output) if name in fields and _is_other(text, language))
    return list(dict.fromkeys(wrong))


def _is_other(text: str, language: Language) -> bool:
    han = len(_HAN.findall(text))
    if language == "en":
        return han >= _FEWEST_HAN and language_of(text) == "zh"
    # An English sentence may hold a Chinese name, and a Chinese one many English terms.
    return len(_WORD.findall(text)) >= _FEWEST_WORDS + 2 * han


def _texts(value: Json, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, name)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _texts(item, key)
