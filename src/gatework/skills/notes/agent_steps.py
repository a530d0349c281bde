"""The two steps that ask an agent, or use rules when no model was chosen."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gatework import (
    LANGUAGE_NAMES,
    Claim,
    Context,
    Document,
    Edit,
    GateworkError,
    Halt,
    Phrase,
    plugin,
)
from gatework.text import estimate_tokens, key_sentences, parts

from .categories import CATEGORIES, classify_by_rules
from .distilled import Distilled
from .overview import overview
from .redo import checked_or_earlier

MOST_POINTS = 5
_FEWEST_POINTS = 3
_SMALLEST_PART_TOKENS = 300
_TOO_LONG = "context-too-small"
_REFILE = re.compile(
    r"(?:category|file (?:it )?(?:under|as|in)|分类|归类|类别|归到|归入|放到)"
    r"(?:\W|should be|is|to|应该|应|改|是|为|成|到)*(\w+)",
    re.I,
)

_THIN = Phrase(
    "The source is thin: only {count} of its passages could stand as a point.",
    "原文内容较少：只有 {count} 处能独立成为要点。",
)
_NO_STATEMENT = Phrase("No passage of it could stand as a point.", "原文没有能独立成为要点的段落。")
_UNEXPLAINED = Phrase(
    "The note-taker gave few points ({count}), and no reason. The source may hold more.",
    "笔记智能体给出的要点较少（{count} 条），且未说明原因。原文可能还有更多内容。",
)
_UNREAD = Phrase(
    "Part {number} of {count} ({place}) gave no points: {error}",
    "第 {number}/{count} 部分（{place}）未能提炼：{error}",
)
_FELL_BACK = Phrase(
    "{reason} (By rules, as the model failed: {error})", "{reason}（模型失败，改用规则：{error}）"
)
_BY_RULES = Phrase(
    "Rules chose a category, as the classifier failed: {error}",
    "分类智能体失败，改由规则分类：{error}",
)
# English only: it goes to a model.
_ONE_PART = "One part of a longer source. The other parts are read separately."
# English only: it goes to a model.
_SHORTLIST = "The key passages of a long source, in order. Choose so that all of it is covered."


@dataclass(frozen=True)
class Classified:
    category: str
    reason: str
    by_rules: bool


@plugin("notes.classify", anywhere=True)
async def classify(ctx: Context, document: Document) -> Classified:
    """Say what a source is good for."""
    failure = None
    budget = 0 if ctx.offline else ctx.input_budget("classifier")
    while not ctx.offline:
        try:
            answer = await ctx.ask("classifier", _input(ctx, document, overview(document, budget)))
            return Classified(answer["category"], answer["reason"], by_rules=False)
        except Halt:
            raise
        except GateworkError as error:
            budget = min(budget, estimate_tokens(document.text)) // 2
            if error.code != _TOO_LONG or budget < _SMALLEST_PART_TOKENS:
                failure = error
                break
    category, phrase = classify_by_rules(document)
    language = ctx.language_for(document)
    reason = phrase.say(language)
    if failure:
        reason = _FELL_BACK.say(language, reason=reason, error=failure)
        ctx.remark(_BY_RULES.fill(error=failure))
    return Classified(category, reason, by_rules=True)


@plugin("notes.distil", anywhere=True)
async def distil(
    ctx: Context, document: Document, feedback: list[str], edit: Edit | None = None
) -> Distilled:
    """Take a source's points. A source longer than the context is read in parts, all of them.

    After the reviewer's `edit`, the points are theirs and no writer is asked.
    """
    taking = _take(ctx, document, feedback, edit)
    if edit or feedback:
        return await checked_or_earlier(ctx, document, taking, edit or feedback[-1])
    return await taking


async def _take(
    ctx: Context, document: Document, feedback: list[str], edit: Edit | None
) -> Distilled:
    if edit:
        return _as_edited(edit)
    if ctx.offline:
        spans = key_sentences(document, MOST_POINTS, about=" ".join(feedback))
        return Distilled([], spans, _thin(len(spans)), refile=_refile(feedback))
    reading = _Reading(ctx, document, feedback)
    answers = await reading.whole()
    points = _points(answers)
    while len(answers) > 1 and len(points) > MOST_POINTS:
        answers = await reading.ask("\n\n".join(point.quote for point in points), _SHORTLIST)
        chosen = _points(answers)
        # A context too small to narrow the list any further must not loop for ever.
        points = chosen if 0 < len(chosen) < len(points) else _spread(points)
    said = answers[0].get("why_fewer", "") if len(answers) == 1 else ""
    why_fewer, gaps = _why_fewer(len(points), said), tuple(reading.gaps)
    return Distilled(points, [], why_fewer, gaps, _refile(feedback), model=ctx.model)


def _as_edited(edit: Edit) -> Distilled:
    return Distilled(
        points=[Claim(point.claim, point.quote) for point in edit.points if not point.extract],
        extracts=[(point.start or 0, point.end or 0) for point in edit.points if point.extract],
        gaps=tuple(Phrase(**gap) for gap in edit.context["gaps"]),
        refile=edit.category,
    )


class _Reading:
    """The note-taker's passes over one document."""

    def __init__(self, ctx: Context, document: Document, feedback: list[str]) -> None:
        self._ctx = ctx
        self._document = document
        self._feedback = feedback
        self._budget = ctx.input_budget("note-taker") - estimate_tokens(" ".join(feedback))
        self.gaps: list[Phrase] = []

    async def whole(self) -> list[Any]:
        text = self._document.text
        spans = parts(text, max(self._budget, _SMALLEST_PART_TOKENS))
        if len(spans) == 1:
            return await self.ask(text, "")

        async def read(span: tuple[int, int]) -> list[Any] | GateworkError:
            try:
                return await self.ask(text[span[0] : span[1]], _ONE_PART)
            except Halt:
                raise
            except GateworkError as error:
                return error

        outcomes = await self._ctx.map(read, spans)
        errors = {n: error for n, error in enumerate(outcomes) if isinstance(error, GateworkError)}
        if len(errors) == len(spans):
            raise errors[0]
        for number, error in errors.items():
            place = self._document.place(spans[number][0], self._ctx.language_for(self._document))
            self.gaps.append(
                _UNREAD.fill(number=number + 1, count=len(spans), place=place, error=error)
            )
        return [answer for part in outcomes if isinstance(part, list) for answer in part]

    async def ask(self, text: str, scope: str) -> list[Any]:
        """Return one answer, or several if the text proves too long for one request."""
        tokens = estimate_tokens(text)
        if tokens <= max(self._budget, _SMALLEST_PART_TOKENS):
            input = _input(self._ctx, self._document, text, scope=scope, feedback=self._feedback)
            try:
                return [await self._ctx.ask("note-taker", input)]
            except GateworkError as error:
                if error.code != _TOO_LONG or tokens < 2 * _SMALLEST_PART_TOKENS:
                    raise
        pieces = [text[start:end] for start, end in parts(text, tokens * 3 // 5)]
        halves = await self._ctx.map(lambda piece: self.ask(piece, scope or _ONE_PART), pieces)
        return [answer for half in halves for answer in half]


def _input(ctx: Context, document: Document, text: str, **more: Any) -> dict[str, Any]:
    # A title taken from the file's name would make a renamed file cost its calls again.
    title = "" if document.title == Path(document.location).stem else document.title
    fields = {"language": LANGUAGE_NAMES[ctx.language_for(document)], "title": title, **more}
    return {name: value for name, value in fields.items() if value} | {"source": text}


def _points(answers: list[Any]) -> list[Claim]:
    listed = (point for answer in answers for point in answer["points"])
    distinct = {point["claim"].strip(): point["quote"] for point in listed}
    return [
        Claim(claim, quote, written_by="note-taker") for claim, quote in distinct.items() if claim
    ]


def _spread(points: list[Claim]) -> list[Claim]:
    last = len(points) - 1
    return [points[step * last // (MOST_POINTS - 1)] for step in range(MOST_POINTS)]


def _why_fewer(count: int, said: str) -> Phrase | None:
    if count >= _FEWEST_POINTS:
        return None
    if said.strip():
        return Phrase(said, said)
    return _UNEXPLAINED.fill(count=count)


def _thin(count: int) -> Phrase | None:
    if count >= _FEWEST_POINTS:
        return None
    return _THIN.fill(count=count) if count else _NO_STATEMENT


def _refile(feedback: list[str]) -> str:
    """Feedback such as "category: borrow" or "归到借鉴" overrules the classifier."""
    category = ""
    for named in _REFILE.findall("\n".join(feedback)):
        for key, name in CATEGORIES.items():
            if named.lower() == key or named.startswith(name.zh):
                category = key
    return category
