"""From a question to an answer: search, write and check."""

import re
from dataclasses import dataclass, field, replace

from gatework import (
    LANGUAGE_NAMES,
    Context,
    Coverage,
    Document,
    Found,
    GateworkError,
    Language,
    Passage,
    Phrase,
    Refused,
    plugin,
)
from gatework.text import words
from gatework.text.questions import fitting, language_asked_in

from .answers import Answer, Cited, Exchange, Row
from .citations import WRITER, Sentence, checked, extract

_MOST_CHARS = 2000
_NO_QUESTION = Phrase("The question has no words. Ask one.", "问题是空的。请输入一个问题。")
_TOO_LONG = Phrase(
    "A question has at most {most} characters. To check a long text, use `gatework verify`.",
    "问题最多 {most} 个字符。要核查长文本，请使用 `gatework verify`。",
)
_CUT_SHORT = Phrase(
    "The search was stopped at its limit, so the library may say more.",
    "搜索已达到上限，资料库中可能还有更多内容。",
)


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
        points = [await extract(library, str(n), one, language) for n, one in numbered]
        return Answer(found.likely, points, language=asked_in)

    async def judge(numbered: tuple[int, Sentence]) -> Cited:
        return await checked(ctx, library, str(numbered[0]), numbered[1], language)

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
