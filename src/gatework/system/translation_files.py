"""Makes a `Phrase` of words that stand where none can be written: in YAML, or in a docstring.

`locales/zh.toml` and `locales/en.toml` in a folder give, for words as they are written, the same
in that language.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from gatework.system.files import read_text
from gatework.types import LANGUAGE_NAMES, Language, Phrase, Refused

_BROKEN = Phrase(
    '{path} cannot be used: {cause}. Write each line as "words as written" = "translation".',
    '无法使用 {path}：{cause}。请把每一行写成 "原文" = "译文"。',
)
_NOT_TEXT = Phrase("the translation of {words!r} is not text", "{words!r} 的译文不是文本")


def translated(words: str, folders: Iterable[Path]) -> Phrase:
    """The first folder that has a translation gives it. Without one, the words stay as written."""
    found: dict[Language, str] = {}
    for folder in folders:
        for language, path in locale_files(folder).items():
            # `gatework check` reports a broken file, which must not hide the words themselves.
            with suppress(Refused):
                if translation := read_locale(path).get(words):
                    found.setdefault(language, translation)
    return Phrase(found.get("en", words), found.get("zh", words))


def locale_files(folder: Path) -> dict[Language, Path]:
    paths = {language: folder / "locales" / f"{language}.toml" for language in LANGUAGE_NAMES}
    return {language: path for language, path in paths.items() if path.is_file()}


def read_locale(path: Path) -> dict[str, str]:
    try:
        return _parsed(read_text(path))
    except ValueError as error:
        raise Refused(_BROKEN.fill(path=path, cause=error.args[0]), code="bad-locale") from error


@lru_cache(maxsize=32)
def _parsed(text: str) -> dict[str, str]:
    import tomllib

    table = tomllib.loads(text)
    for words, translation in table.items():
        if not isinstance(translation, str):
            raise ValueError(_NOT_TEXT.fill(words=words))
    return table
