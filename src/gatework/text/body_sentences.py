"""The sentences of a document that say something, apart from the furniture around them."""

import re
from collections.abc import Container, Iterator

from gatework.text import notation, sentence_kinds
from gatework.text.language import HAN
from gatework.text.normal_form import plain
from gatework.text.sentences import sentences
from gatework.types import Document

_HAN = re.compile(f"[{HAN}]")
_WORD = re.compile(f"[^\\W{HAN}]+")
_BLOCK = re.compile(r"[^\n]+(?:\n[^\n]+)*")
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
_FEWEST_WORDS = 4
_LONGEST_CHARS = 600
_WIDEST_WRAP = 130


def statements(document: Document, *, others: bool = False) -> list[tuple[int, int]]:
    """Return the spans of the sentences that are prose, less any bullet or dateline.

    Footnotes, sentences with struck words and those that are mostly formula never count.
    Comments and other people's answers count only with `others`.
    """
    kinds = ("code", "table") if others else ("code", "table", "comment", "answer")
    text = _unwrap(_without_footnotes(_without_blocks(document, kinds)))
    headings = {mark.offset for mark in document.marks if mark.kind == "heading"}
    labels = {mark.label for mark in document.marks if mark.kind == "heading"}
    found = []
    in_references = False
    for start, end in sentences(text):
        sentence = text[start:end]
        if sentence_kinds.REFERENCES.match(sentence) and start > len(text) / 2:
            in_references = True
        elif start in headings or sentence in labels:
            in_references = False
        elif not in_references:
            prefix = _BULLET.match(sentence) or _DATELINE.match(sentence)
            skip = prefix.end() if prefix else 0
            if _is_statement(sentence[skip:]):
                found.append((start + skip, end))
    # A note with no title of its own may have been named after its only line.
    return [(a, b) for a, b in found if text[a:b] != document.title or is_finished(text[a:b])]


def length_in_words(sentence: str) -> float:
    """Measure both languages on one scale: a word is about 1.7 Chinese characters."""
    return len(_WORD.findall(sentence)) + len(_HAN.findall(sentence)) / 1.7


def is_finished(sentence: str) -> bool:
    """Say whether `sentence` ends in the punctuation that ends one."""
    return bool(_FINISHED.search(notation.without_last_marks(sentence)[-40:]))


def _is_statement(sentence: str) -> bool:
    if len(sentence) > _LONGEST_CHARS or notation.struck(sentence):
        return False
    formulas = notation.formulas(sentence)
    displayed = any(sentence.startswith("$$", start) for start, _ in formulas)
    if displayed or sum(end - start for start, end in formulas) > len(sentence) / 2:
        return False
    if any(start == 0 for start, _ in notation.marks(sentence)):
        return False
    # A formula reads as one word, and its braces are no sign of code.
    for start, end in reversed(formulas):
        sentence = f"{sentence[:start]}X{sentence[end:]}"
    return _is_prose(plain(sentence))


def _is_prose(sentence: str) -> bool:
    return (
        length_in_words(sentence) >= _FEWEST_WORDS
        and sum(map(str.isalpha, sentence)) > len(sentence) * 0.4
        and not _QUESTION_OR_LEAD_IN.search(sentence[-8:])
        and not any(
            pattern.search(sentence)
            for pattern in (
                sentence_kinds.CODE,
                sentence_kinds.FURNITURE,
                sentence_kinds.TO_A_MODEL,
                sentence_kinds.TO_THE_READER,
            )
        )
    )


def _without_blocks(document: Document, kinds: Container[str]) -> str:
    """Blank out those kinds of block, which keeps every offset."""
    characters = list(document.text)
    for block in document.blocks:
        if block.kind in kinds:
            characters[block.start : block.end] = "\n" * (block.end - block.start)
    return _FENCED.sub(lambda code: "\n" * len(code[0]), "".join(characters))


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
    return _BLOCK.sub(lambda block: "".join(_rejoined(block[0].split("\n"))), text)


def _rejoined(lines: list[str]) -> Iterator[str]:
    widths = [len(line) + len(_HAN.findall(line)) for line in lines]
    widest = max(widths)
    wrapped = 40 <= widest <= _WIDEST_WRAP and is_finished(lines[-1].rstrip())
    for line, width, following in zip(lines, widths, lines[1:], strict=False):
        runs_on = wrapped and width > widest * 0.75 and not _BULLET.match(following.lstrip())
        yield line + (" " if runs_on else "\n")
    yield lines[-1]
