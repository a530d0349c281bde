"""Unicode's compatibility forms, quickly for Chinese.

Python hands back at once a text that is already normal, and is slow with any other. Nearly every
Chinese sentence is another, but only for its punctuation.
"""

import unicodedata
from typing import Literal

_USUAL_SIGNS = [(sign, unicodedata.normalize("NFKC", sign)) for sign in "，：；（）！？…\xa0\u3000"]


def normalized(text: str, form: Literal["NFKC", "NFKD"] = "NFKC") -> str:
    """Return what `unicodedata.normalize` does."""
    if text.isascii():
        return text
    for sign, plain in _USUAL_SIGNS:
        text = text.replace(sign, plain)
    if "\n" not in text:
        return unicodedata.normalize(form, text)
    return "\n".join([unicodedata.normalize(form, line) for line in text.split("\n")])
