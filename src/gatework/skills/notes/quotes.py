"""Whether the quotes in a note are still in its source, once another release has read it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

Fate = Literal["same", "trimmed", "changed", "absent"]

QUOTE = re.compile(r"^ *> (.+)\n *> *\n *> — .*", re.M)
_FORMULA = re.compile(r"\$\$[^$\n]+\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$(?!\d)")
_NOTE_MARK = re.compile(r"\[([^\[\]\s]{1,12})\]")
# What readers write today, and what 0.1.0 made of the same thing.
_AS_FIRST_READ = (
    (re.compile(r"[\^_]\{([^{}\n]*)\}"), r"\1"),
    (_NOTE_MARK, r"\1"),
    (_NOTE_MARK, ""),
    (_FORMULA, ""),
    (re.compile("~~"), ""),
    # A page's headline.
    (re.compile(r"\A.*\n\n"), ""),
    (re.compile("\u2011"), ""),
    (re.compile("[µμ]"), ""),
)
# A symbol font's Greek letter, or a ligature, may have been read as another sign or as none.
_NOT_COMPARED = re.compile(r"[\W_]+|(?<![α-ω])[α-ω](?![α-ω])|ff[il]?|f[il]")
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff][\u0590-\u08ff\s]*")
_FIGURES = re.compile(r"\d+")
_PROBE_CHARS = 16
_NEAR_PERCENT = 70
_MOST_READ_CHARS = 20_000_000


def first_readings(text: str) -> Iterator[str]:
    """Yield what 0.1.0 may have read where `text` has a mark, a formula or a sign."""
    readings = [text]
    for pattern, earlier in _AS_FIRST_READ:
        for reading in readings[: _MOST_READ_CHARS // (len(text) + 1) // len(_AS_FIRST_READ) + 1]:
            if (other := pattern.sub(earlier, reading)) not in readings:
                readings.append(other)
                yield other


def folded(text: str) -> str:
    """Return the letters and digits of `text`, as far as readers agree on them."""
    text = unicodedata.normalize("NFKC", text).casefold()
    text = _RIGHT_TO_LEFT.sub(lambda run: "".join(sorted(run[0])), text)
    return _NOT_COMPARED.sub("", text)


def _prose(text: str) -> str:
    """Fold `text` without its formulas and the marks of its footnotes."""
    return folded(_NOTE_MARK.sub("", _FORMULA.sub("", text)))


def probe(quote: str) -> str:
    """Return the opening of a quote, without figures, which may be the numbers of lines."""
    return _FIGURES.sub("", _prose(quote))[:_PROBE_CHARS]


class Passages:
    """A source's text, in which to look for quotes."""

    def __init__(self, text: str) -> None:
        self._whole, self._prose = folded(text), _prose(text)

    def among(self, probes: set[str]) -> set[str]:
        """Return the `probes` that the text has, in one pass however many they are."""
        text = _FIGURES.sub("", self._prose)
        return probes.intersection(text[at : at + _PROBE_CHARS] for at in range(len(text)))

    def agree(self, quotes: Sequence[str], *, strictly: bool) -> bool:
        """A few quotes may be absent, since another part of a page may count as its article.

        Unless `strictly`, they may also gain or lose letters, such as a line number or a ruby.
        """
        fates = Counter(map(self._fate, quotes))
        if fates["changed"] or (strictly and fates["trimmed"]):
            return False
        return fates["absent"] * 2 < len(quotes) + (not strictly)

    def _fate(self, quote: str) -> Fate:
        from rapidfuzz.fuzz import partial_ratio_alignment

        words = _prose(quote)
        if folded(quote) in self._whole or words in self._prose:
            return "same"
        near = partial_ratio_alignment(words, self._prose, score_cutoff=_NEAR_PERCENT)
        if near is None:
            return "absent"
        margin = len(words) // 4
        there = self._prose[max(0, near.dest_start - margin) : near.dest_end + margin]
        # The first and the last edit are the margins.
        edits = SequenceMatcher(None, f"^{words}$", f"<{there}>", autojunk=False).get_opcodes()[
            1:-1
        ]
        return "changed" if any(edit[0] == "replace" for edit in edits) else "trimmed"
