"""From a question to an answer: search, write, and check each sentence against its own source."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from gatework import (
    LANGUAGE_NAMES,
    Claim,
    Context,
    Coverage,
    Document,
    Found,
    GateworkError,
    Language,
    Library,
    Passage,
    Phrase,
    Refused,
    Verdict,
    plugin,
)
from gatework.text import words
from gatework.text.dates import spelled_out
from gatework.text.questions import columns_at, fitting, language_asked_in

from .answers import Answer, Cited, Exchange, Row, cited

WRITER = "librarian"
_MOST_CHARS = 2000
# Enough for an article. Of a book, the judge reads what bears on the sentence.
_SOURCE_TOKENS = 6000
_NO_QUESTION = Phrase("The question has no words. Ask one.", "问题是空的。请输入一个问题。")
_TOO_LONG = Phrase(
    "A question has at most {most} characters. To check a long text, use `gatework verify`.",
    "问题最多 {most} 个字符。要核查长文本，请使用 `gatework verify`。",
)
_EXTRACT = Phrase("An extract, word for word.", "原文摘录，逐字引用。")
_UNSEEN = Phrase("Its quote is in no passage that was found.", "它的引文不在任何已找到的段落中。")
_GONE = Phrase(
    "Its source has left the library since the search. Ask again.",
    "搜索之后，它的来源已不在资料库中。请重新提问。",
)
_CUT_SHORT = Phrase(
    "The search was stopped at its limit, so the library may say more.",
    "搜索已达到上限，资料库中可能还有更多内容。",
)


@dataclass(frozen=True)
class Sentence:
    """`passage` is the one that it says it rests on, if it was shown such a one."""

    claim: str
    quote: str
    passage: Passage | None
    disputed: bool = False


@dataclass(frozen=True)
class Written:
    sentences: list[Sentence] = field(default_factory=list)
    cut_short: bool = False


@plugin("ask.update")
async def update(ctx: Context, within: list[str], question: str) -> Coverage:
    """Bring the library up to date. Vectors that are missing are not waited for."""
    _admit(question)
    return await ctx.library(within).update()


@plugin("ask.update_for_rows")
async def update_for_rows(ctx: Context, within: list[str], rows: list[Row]) -> Coverage:
    """Bring the library up to date, with all of its vectors."""
    for row in rows:
        _admit(row.question)
    return await ctx.library(within).update(wait=True)


@plugin("ask.search")
async def search(ctx: Context, question: str, within: list[str], earlier: list[Exchange]) -> Found:
    """The first search needs no model, and is recorded, so that the writer's input stands still."""
    before = " ".join(one.question for one in earlier[-2:])
    found = await ctx.library(within).search(question, earlier=before)
    return replace(found, passages=[]) if ctx.offline else found


@plugin("ask.write")
async def write(
    ctx: Context,
    question: str,
    within: list[str],
    earlier: list[Exchange],
    found: Found,
    languages: list[Language],
) -> Written:
    """Have the librarian answer. It may search again."""
    if ctx.offline or not languages:
        return Written()
    shown = fitting(found.passages, ctx.input_budget(WRITER) // 3)
    # English only: part of a prompt.
    input = {
        "language": LANGUAGE_NAMES[language_asked_in(question)],
        "question": question,
        "library": " and ".join(LANGUAGE_NAMES[one] for one in languages),
        "passages": "\n\n".join(passage.labelled for passage in shown) or "None was found.",
    }
    if earlier:
        said = (f"Q: {one.question}\nA: {' '.join(one.answer) or '-'}" for one in earlier)
        input["earlier"] = "\n".join(said)
    reply = await ctx.converse(WRITER, input, library=ctx.library(within))
    if reply.output is None:
        raise GateworkError(reply.missing, code="incomplete")
    seen = [*shown, *reply.passages]
    sentences = [
        Sentence(one["claim"], one["quote"], _passage(one, seen), bool(one.get("disputed")))
        for one in reply.output["sentences"]
        if one["claim"].strip()
    ]
    return Written(sentences, cut_short=bool(reply.missing))


@plugin("ask.check")
async def check(
    ctx: Context, question: str, within: list[str], found: Found, written: Written
) -> Answer:
    """Hold each sentence against its own source. Without a model, give extracts."""
    library, asked_in = ctx.library(within), language_asked_in(question)
    language = ctx.language or asked_in
    if ctx.offline:
        numbered = enumerate(found.sentences, 1)
        points = [await _extract(library, str(n), one, language) for n, one in numbered]
        return Answer(found.likely, points, language=asked_in)

    async def judge(numbered: tuple[int, Sentence]) -> Cited:
        return await _judged(ctx, library, str(numbered[0]), numbered[1], language)

    judged = await ctx.map(judge, enumerate(written.sentences, 1))
    points = [one for one in judged if one.verdict == "supported"]
    cautions = [_CUT_SHORT] * written.cut_short
    cautions += filter(None, [ctx.entailment_unavailable if judged else None])
    refused = [one for one in judged if one not in points]
    return Answer(bool(points), points, refused, cautions, asked_in)


@plugin("ask.gather")
async def gather(
    ctx: Context, within: list[str], found: Found, written: Written, answer: Answer
) -> list[Document]:
    """Return the texts that the answer rests on, to show beside it at review."""
    library, cited = ctx.library(within), {point.source for point in answer.points}
    passages = [*found.sentences, *(one.passage for one in written.sentences if one.passage)]
    used = {passage.source: passage for passage in passages if passage.source in cited}
    return [one for passage in used.values() if (one := await library.document(passage))]


def _admit(question: str) -> None:
    if len(question) > _MOST_CHARS:
        raise Refused(_TOO_LONG.fill(most=_MOST_CHARS))
    if not any(map(str.isalnum, question)):
        raise Refused(_NO_QUESTION)


def _passage(sentence: dict[str, str], seen: list[Passage]) -> Passage | None:
    """A small model often copies the quote well and the id badly, so the quote counts first."""
    quoted, named = set(words(sentence["quote"])), re.sub(r"[\[\]\s]", "", sentence["passage"])

    def fit(passage: Passage) -> tuple[bool, bool]:
        return bool(quoted) and quoted <= set(words(passage.text)), passage.id == named

    best = max(seen, key=fit, default=None)
    return best if best and any(fit(best)) else None


async def _judged(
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
    start = passage.start + passage.text.find(verdict.quote)
    if not (
        verdict.quote and start >= passage.start and document.text.startswith(verdict.quote, start)
    ):
        return verdict
    place = document.place(start, language)
    return replace(verdict, start=start, end=start + len(verdict.quote), place=place)


def _spelled(day: str) -> str:
    try:
        return f"{day} ({spelled_out(date.fromisoformat(day))})"
    except ValueError:
        return day


async def _extract(library: Library, id: str, passage: Passage, language: Language) -> Cited:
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
