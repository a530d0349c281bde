"""The sentences of a document that say something, apart from the furniture around them."""

import re
import string
from collections.abc import Callable, Container, Iterator

from gatework.text import notation, sentence_kinds
from gatework.text.language import HAN
from gatework.text.normal_form import plain
from gatework.text.sentences import each_sentence
from gatework.text.words import length_in_words as length_in_words
from gatework.types import Document

_HAN = re.compile(f"[{HAN}]")
_BLANK_LINES = re.compile(r"(\n\n\n*)")
_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_BULLET = re.compile(
    r"(?:[-*+>] +(?:\[[ x]\] )?|[•·●▪◆■] *|__+(?![!-~])|\d{1,3}(?:[.)] +|[.、．）](?!\d) *)"
    r"|[（(][\d一二三四五六七八九十a-z]{1,2}[）)] *|[一二三四五六七八九十]{1,2}、|[①-⑳] *)"
)
_DATELINE = re.compile(
    r"(?:[A-Z][A-Z .,'-]{2,40}(?:[A-Z][a-z.]+ )?(?:\([A-Za-z]+\) )?[—–-]{1,2} |[—–] ?)(?=[A-Z])"
    r"|(?:本报|[^，。]{2,14}\d日)[电讯](?:\s*[（(][^）)]{2,30}[）)]\s*|\s+)"
)
_FINISHED = re.compile(r"""[。｡.!！?？][”’」』）"')\]]*$""")
_QUESTION_OR_LEAD_IN = re.compile(r"""(?:[?？][!！]?[”’」"')）]*|[:：,，、]|…|\.\.\.)$""")
_ASCII_LETTERS = string.ascii_letters.encode()
_FEWEST_WORDS = 4
_LONGEST_CHARS = 600
_WIDEST_WRAP = 130


def statements(document: Document, *, others: bool = False) -> list[tuple[int, int]]:
    """Return the spans of the sentences that are prose, less any bullet or dateline.

    Footnotes, sentences with struck words and those that are mostly formula never count.
    Comments and other people's answers count only with `others`.
    """
    return list(each_statement(document, others=others))


def each_statement(
    document: Document, *, others: bool = False, only: Callable[[str], object] = bool
) -> Iterator[tuple[int, int]]:
    """As `statements`, for a caller that needs the first few, or `only` those of some wording."""
    kinds = ("code", "table") if others else ("code", "table", "comment", "answer")
    text = _unwrap(_without_footnotes(_without_fenced(without_blocks(document, kinds))))
    headings = {mark.offset for mark in document.marks if mark.kind == "heading"}
    labels = {mark.label for mark in document.marks if mark.kind == "heading"}
    in_references = False
    for start, end in each_sentence(text):
        sentence = text[start:end]
        if start > len(text) / 2 and sentence_kinds.REFERENCES.match(sentence):
            in_references = True
        elif start in headings or sentence in labels:
            in_references = False
        elif not in_references:
            prefix = _BULLET.match(sentence) or _DATELINE.match(sentence)
            said = sentence[prefix.end() :] if prefix else sentence
            # A note with no title of its own may have been named after its only line.
            is_title = said == document.title and not is_finished(said)
            if not is_title and only(document.text[end - len(said) : end]) and _is_statement(said):
                yield end - len(said), end


def is_finished(sentence: str) -> bool:
    """Say whether `sentence` ends in the punctuation that ends one."""
    if sentence.endswith((".", "。")):
        return True
    return bool(_FINISHED.search(notation.without_last_marks(sentence)[-40:]))


def without_blocks(document: Document, kinds: Container[str]) -> str:
    """Return the text with those kinds of block blanked out, which keeps every offset."""
    spans, reached = [], 0
    for start, end in sorted((b.start, b.end) for b in document.blocks if b.kind in kinds):
        if end > max(start, reached):
            spans.append((max(start, reached), end))
            reached = end
    return notation.masked(document.text, spans, "\n")


def _is_statement(sentence: str) -> bool:
    if len(sentence) > _LONGEST_CHARS or notation.struck(sentence):
        return False
    if formulas := notation.formulas(sentence):
        displayed = any(sentence.startswith("$$", start) for start, _ in formulas)
        if displayed or sum(end - start for start, end in formulas) > len(sentence) / 2:
            return False
    if (marks := notation.marks(sentence)) and marks[0][0] == 0:
        return False
    # A formula reads as one word, and its braces are no sign of code.
    for start, end in reversed(formulas):
        sentence = f"{sentence[:start]}X{sentence[end:]}"
    return _is_prose(plain(sentence))


def _is_prose(sentence: str) -> bool:
    return (
        length_in_words(sentence) >= _FEWEST_WORDS
        and _letters_in(sentence) > len(sentence) * 0.4
        and not _QUESTION_OR_LEAD_IN.search(sentence[-8:])
        and not sentence_kinds.NO_PROSE.found_in(sentence)
    )


def _letters_in(sentence: str) -> int:
    if sentence.isascii():
        return len(sentence) - len(sentence.encode().translate(None, _ASCII_LETTERS))
    return sum(map(str.isalpha, sentence))


def _without_fenced(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    return _FENCED.sub(lambda code: "\n" * len(code[0]), text)


def _without_footnotes(text: str) -> str:
    """Blank out each line that opens with a mark which the text above it has used."""
    used: set[str] = set()
    notes = []
    for start, end in notation.marks(text):
        labels = set(re.findall(r"\w+|[*†‡§]+", text[start:end]))
        if text[start - 1 : start] not in "\n":
            used |= labels
        elif labels & used:
            notes.append((start, stop if (stop := text.find("\n", start)) > 0 else len(text)))
    return notation.masked(text, notes, "\n")


def _unwrap(text: str) -> str:
    """Turn the line breaks of hard-wrapped paragraphs into spaces, which keeps every offset."""
    return "".join(map(_unwrapped, _BLANK_LINES.split(text)))


def _unwrapped(piece: str) -> str:
    block = piece.strip("\n")
    if "\n" not in block:
        return piece
    return piece.replace(block, "".join(_rejoined(block.split("\n"))), 1)


def _rejoined(lines: list[str]) -> Iterator[str]:
    if max(map(len, lines)) > _WIDEST_WRAP:
        yield "\n".join(lines)
        return
    widths = [len(line) + len(_HAN.findall(line)) for line in lines]
    widest = max(widths)
    wrapped = 40 <= widest <= _WIDEST_WRAP and is_finished(lines[-1].rstrip())
    for line, width, following in zip(lines, widths, lines[1:], strict=False):
        runs_on = wrapped and width > widest * 0.75 and not _BULLET.match(following.lstrip())
        yield line + (" " if runs_on else "\n")
    yield lines[-1]
