"""Holds one sentence against its own source, and says where that is."""

from dataclasses import dataclass, replace
from datetime import date

from gatework import (
    LANGUAGE_NAMES,
    Claim,
    Context,
    Document,
    Language,
    Library,
    Passage,
    Phrase,
    Verdict,
)
from gatework.text.dates import spelled_out
from gatework.text.questions import columns_at

from .answers import Cited, cited

WRITER = "librarian"
# Enough for an article. Of a book, the judge reads what bears on the sentence.
_SOURCE_TOKENS = 6000
_EXTRACT = Phrase("An extract, word for word.", "原文摘录，逐字引用。")
_UNSEEN = Phrase("Its quote is in no passage that was found.", "它的引文不在任何已找到的段落中。")
_GONE = Phrase(
    "Its source has left the library since the search. Ask again.",
    "搜索之后，它的来源已不在资料库中。请重新提问。",
)


@dataclass(frozen=True)
class Sentence:
    """`passage` is the one that it says it rests on, if it was shown such a one."""

    claim: str
    quote: str
    passage: Passage | None
    disputed: bool = False


async def checked(
    ctx: Context, library: Library, id: str, sentence: Sentence, language: Language
) -> Cited:
    passage = sentence.passage
    document = await library.document(passage) if passage else None
    if passage is None or document is None:
        reason = (_GONE if passage else _UNSEEN).say(language)
        return Cited(id, sentence.claim, "unconfirmed", 0.0, "", reason, layers=("rules",))
    [verdict] = await ctx.verify(
        [Claim(sentence.claim, sentence.quote, id, written_by=WRITER)],
        [_with_label(document, passage)],
        require_quote=True,
        language=language,
        source_tokens=_SOURCE_TOKENS,
    )
    verdict = _where_cited(verdict, passage, document, language)
    if verdict.start is not None and verdict.start >= len(document.text):
        verdict = replace(verdict, start=None, end=None, place="")
    elif passage.place != Phrase(*(document.place(passage.start, one) for one in LANGUAGE_NAMES)):
        # The library knows better than the text where a note's quotes and additions are.
        verdict = replace(verdict, place=passage.place.say(language))
    start, end = verdict.start or 0, verdict.end or 0
    at = replace(
        passage, voice=document.other_voice(start, end), columns=columns_at(document, start)
    )
    return cited(verdict, at, language, await library.caution(passage), disputed=sentence.disputed)


async def extract(library: Library, id: str, passage: Passage, language: Language) -> Cited:
    verdict = Verdict(
        *(id, passage.text, "supported", 1.0, passage.text, _EXTRACT.say(language)),
        source=passage.source,
        start=passage.start,
        end=passage.start + len(passage.text),
        place=passage.place.say(language),
        layers=("rules",),
        origin=passage.origin,
    )
    return cited(verdict, passage, language, await library.caution(passage), extract=True)


# English only: part of a prompt.
def _with_label(document: Document, passage: Passage) -> Document:
    """The judge must know what the writer was told of the source. Put last, it moves nothing."""
    title = "" if document.text.startswith(document.title) else document.title
    about = {
        "Title": title,
        "File name": passage.name,
        "Date": _spelled(document.date),
        "Written by": "you, the reader" * passage.own,
        "Columns of the table": passage.columns,
    }
    lines = "\n".join(f"{name}: {value}" for name, value in about.items() if value)
    return replace(document, text=f"{document.text}\n\n{lines}") if lines else document


def _where_cited(
    verdict: Verdict, passage: Passage, document: Document, language: Language
) -> Verdict:
    """A diary has the same line on many days. The verifier finds the first, not the one cited."""
    within = passage.text.find(verdict.quote) if verdict.quote else -1
    start = passage.start + within
    if within < 0 or not document.text.startswith(verdict.quote, start):
        return verdict
    place = document.place(start, language)
    return replace(verdict, start=start, end=start + len(verdict.quote), place=place)


def _spelled(day: str) -> str:
    try:
        return f"{day} ({spelled_out(date.fromisoformat(day))})"
    except ValueError:
        return day
