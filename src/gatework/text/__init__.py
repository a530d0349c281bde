"""Pure functions on Chinese and English text.

The names in `__all__` are public, as are those in `markdown.__all__` and `verdicts.__all__`.
"""

from typing import TYPE_CHECKING

from gatework.text import markdown, verdicts
from gatework.text.file_names import file_name
from gatework.text.front_matter import split_front_matter
from gatework.text.language import estimate_tokens, language_of
from gatework.text.markdown import printable
from gatework.text.parts import parts
from gatework.text.sentences import sentences
from gatework.text.stopwords import content_words
from gatework.text.words import words

if TYPE_CHECKING:
    from gatework.text.extractive_summary import key_sentences

__all__ = [
    "content_words",
    "estimate_tokens",
    "file_name",
    "key_sentences",
    "language_of",
    "markdown",
    "parts",
    "printable",
    "sentences",
    "split_front_matter",
    "verdicts",
    "words",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Its many patterns take long to compile, and few runs need them.
        if name == "key_sentences":
            from gatework.text.extractive_summary import key_sentences

            return key_sentences
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
