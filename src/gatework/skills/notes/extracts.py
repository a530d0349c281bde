"""A note's parts without a model: sentences of the source, chosen by rule."""

import re
from dataclasses import replace
from itertools import islice

from gatework import Block, Document, Phrase
from gatework.text import content_words, sentences
from gatework.text.body_sentences import length_in_words
from gatework.text.extractive_summary import ranked_sentences, stands_alone

from .distilled import Distilled, Span
from .listed_items import NUMBERED
from .opening import opening_sentences, part_of
from .outline import MOST_POINTS, Outline
from .whole_thoughts import CONCLUDES, completed, stressed, with_its_caveat

FEWEST_POINTS = 3
_THIN = Phrase(
    "The source is thin: only {count} of its passages could stand as a point.",
    "原文内容较少：只有 {count} 处能独立成为要点。",
)
_NO_STATEMENT = Phrase("No passage of it could stand as a point.", "原文没有能独立成为要点的段落。")
_ANNOUNCES = re.compile(
    r"\b(?:this (?:paper|article|report|study|book|guide|talk|video|post|essay|document|work)"
    r"|we (?:propose|present|introduce|describe|report|show|study|investigate))\b"
    r"|本文|本书|本报告|本研究|本指南|这篇文章|这本书|本期|这期",
    re.I,
)
_SUMS_UP = re.compile(rf"abstract|摘\s*要|{CONCLUDES.pattern}", re.I)
_OPENING_SENTENCES, _OPENING_CHARS = 12, 200
_SENTENCES_OF_A_LEAD, _SUBJECT_CHARS = 3, 60
_BARE_ITEM_WORDS, _WHOLE_ITEM_WORDS = 10, 50


def extracted(document: Document, outline: Outline, feedback: list[str]) -> Distilled:
    """What the user wrote draws the choice towards its words. A highlight is not repeated."""
    about = " ".join([*feedback, *(one.note for one in document.highlights)])
    lead = (span := _lead(document)) and with_its_caveat(document.text, *span)
    if outline.items:
        main = [_item(document, *item) for item in outline.items]
        is_above = lead and lead[1] <= outline.items[0][0]
        return Distilled([], main, lead=lead if is_above else None, most=outline.most)
    marked = [words for one in document.highlights for words in (one.text, one.note) if words]
    taken = marked + ([document.text[lead[0] : lead[1]]] if lead else [])
    first = _free(document, stressed(document), taken)
    taken += [document.text[start:end] for start, end in first]
    main = first + _best(_summing_up(document, outline), MOST_POINTS - len(first), about, taken)
    if len(main) < FEWEST_POINTS:
        main = first + _best(document, MOST_POINTS - len(first), about, taken)
    if len(main) < FEWEST_POINTS:
        # So short a note needs no line on top.
        lead, main = None, _best(document, MOST_POINTS, about, marked)
    thin, main = None if marked else _thin(len(main)), completed(document, main)
    taken += [document.text[start:end] for start, end in main]
    details = []
    for section in outline.sections:
        part = replace(part_of(document, section.start, section.end), title=section.title)
        for start, end in _best(part, section.points, about, taken):
            details.append((start + section.start, end + section.start))
            taken.append(part.text[start:end])
    details = completed(document, details)
    return Distilled([], main, thin, lead=lead, details=details, sections=outline.sections)


def _summing_up(document: Document, outline: Outline) -> Document:
    """Mask all but where a long source states its main points.

    That is its abstract and its conclusion, or else the opening of each section.
    """
    if not any(one.title for one in outline.sections):
        return document
    has_summary = any(_SUMS_UP.search(one.title) for one in outline.sections)
    start = next(iter(opening_sentences(document, 1)), (0, 0))[0]
    masks = [Block(0, start, "table")]
    for one in outline.sections:
        if one.title and not _SUMS_UP.search(one.title):
            cut = document.text.find("\n", one.start + _OPENING_CHARS, one.end)
            first = one.start if has_summary or not one.points else one.end if cut < 0 else cut
            masks.append(Block(first, one.end, "table"))
    return replace(document, blocks=(*document.blocks, *masks))


def _best(document: Document, count: int, about: str, taken: list[str]) -> list[Span]:
    """Return the best sentences that are not taken, in reading order."""
    ranked = ranked_sentences(document, about=about)
    return sorted(islice((span for span in ranked if _free(document, [span], taken)), count))


def _free(document: Document, spans: list[Span], taken: list[str]) -> list[Span]:
    def is_taken(words: str) -> bool:
        return any(words in one or (one in words and len(one) > len(words) / 2) for one in taken)

    return [(start, end) for start, end in spans if not is_taken(document.text[start:end])]


def _lead(document: Document) -> Span | None:
    """Return the sentence in which the source says what it is, else the best of its first."""
    opening = opening_sentences(document, _OPENING_SENTENCES)
    whole = [span for span in opening if stands_alone(document.text[span[0] : span[1]])]
    for span in whole:
        if _ANNOUNCES.search(document.text[span[0] : span[1]][:_SUBJECT_CHARS]):
            return span
    named = set(content_words(document.title))

    def fit(span: Span) -> float:
        sentence = document.text[span[0] : span[1]]
        return (1 + len(named & set(content_words(sentence)))) * min(length_in_words(sentence), 14)

    return max(whole[:_SENTENCES_OF_A_LEAD], key=fit, default=None)


def _item(document: Document, start: int, end: int) -> Span:
    """Return a short item, or else its opening: a few bare words get the sentence after them."""
    text = document.text
    if numbered := NUMBERED.match(text, start):
        start = numbered.end()
    spans = sentences(text[start:end]) or [(0, end - start)]
    if length_in_words(text[start:end]) <= _WHOLE_ITEM_WORDS:
        return start + spans[0][0], start + spans[-1][1]
    is_bare = length_in_words(text[start : start + spans[0][1]]) < _BARE_ITEM_WORDS
    return start + spans[0][0], start + spans[: 1 + is_bare][-1][1]


def _thin(count: int) -> Phrase | None:
    if count >= FEWEST_POINTS:
        return None
    return _THIN.fill(count=count) if count else _NO_STATEMENT
