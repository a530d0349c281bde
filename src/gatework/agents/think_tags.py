"""Keeps what stands between <think> tags out of a model's text. A tag after a backtick is text."""

import re

_OPEN, _CLOSE = "<think>", "</think>"
_OPENING = re.compile(f"(?<!`){_OPEN}")
_UNDECIDED = re.compile(r"`?(<(t(h(i(nk?)?)?)?)?)?\Z")
_CLOSING_LINE = re.compile(f"^{_CLOSE}|{_CLOSE}$", re.MULTILINE)


class ThinkTagFilter:
    """Takes a text in pieces, and returns each part once it is known not to be thinking."""

    def __init__(self) -> None:
        self._begun = False
        self._held = ""

    def feed(self, piece: str) -> str:
        said, rest = "", self._held + piece
        while opening := _OPENING.search(rest):
            said, rest = said + rest[: opening.start()], rest[opening.start() :]
            if _CLOSE not in rest:
                self._held = rest
                return self._say(said)
            rest = rest.partition(_CLOSE)[2]
        end = next(_UNDECIDED.finditer(rest)).start()
        self._held = rest[end:]
        return self._say(said + rest[:end])

    def end(self, *, finished: bool) -> str:
        """Return what was held back. A finished answer may mention the tag and never close it."""
        thinking = self._held.startswith(_OPEN) and not (finished and self._begun)
        return "" if thinking else self._say(self._held)

    def _say(self, text: str) -> str:
        text = text if self._begun else text.lstrip()
        self._begun = self._begun or bool(text)
        return text


def without_thinking(text: str, *, finished: bool = True) -> str:
    speech = ThinkTagFilter()
    return speech.feed(text[unopened_chars(text) :]) + speech.end(finished=finished)


def unopened_chars(text: str) -> int:
    """Return the length of thinking whose opening tag the chat template put in the prompt."""
    closing = _CLOSING_LINE.search(text)
    return closing.end() if closing and _OPEN not in text[: closing.start()] else 0
