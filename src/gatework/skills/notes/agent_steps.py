"""The two steps that ask an agent, or use rules when no model was chosen."""

import asyncio
import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from gatework import (
    Claim,
    Context,
    Document,
    Edit,
    GateworkError,
    Halt,
    Phrase,
    plugin,
)
from gatework.text import estimate_tokens

from .categories import CATEGORIES, classify_by_rules
from .distilled import IN_SECTION, SUMMARY, Distilled, EarlierPoint, is_main
from .extracts import extracted
from .labels import offered, title_for, topic_tags
from .outline import Depth, outline_of
from .overview import overview
from .reading import SMALLEST_PART_TOKENS, TOO_LONG, Reading, agent_input
from .redo import checked_or_earlier

_REFILE = re.compile(
    r"(?P<denied>(?:n['’]t|\bnot|\bnever|不要|不该|不应该?|不能|不用|别)\s*(?:把它)?)?"
    r"(?:category|file (?:it )?(?:under|as|in)|分类|归类|类别|归到|归入|放[到进在]?)"
    r"(?:\W|should be|is|to|应该|应|改|是|为|成|到)*(\w+)",
    re.I,
)

_FELL_BACK = Phrase(
    "{reason} (By rules, as the model failed: {error})", "{reason}（模型失败，改用规则：{error}）"
)
_HIGHLIGHTED = Phrase("Only your highlights of it are known.", "只有你在其中做的标注。")
_BY_RULES = Phrase(
    "Rules chose a category, as the classifier failed: {error}",
    "分类智能体失败，改由规则分类：{error}",
)


@dataclass(frozen=True)
class Classified:
    category: str
    reason: str
    by_rules: bool


@plugin("notes.classify", anywhere=True)
async def classify(ctx: Context, document: Document) -> Classified:
    """Say what a source is good for."""
    if _is_only_highlights(document):
        return Classified("learn", _HIGHLIGHTED.say(ctx.language_for(document)), by_rules=True)
    failure = None
    budget = 0 if ctx.offline else ctx.input_budget("classifier")
    while not ctx.offline:
        try:
            answer = await ctx.ask(
                "classifier", agent_input(ctx, document, overview(document, budget))
            )
            return Classified(answer["category"], answer["reason"], by_rules=False)
        except Halt:
            raise
        except GateworkError as error:
            budget = min(budget, estimate_tokens(document.text)) // 2
            if error.code != TOO_LONG or budget < SMALLEST_PART_TOKENS:
                failure = error
                break
    category, phrase = await asyncio.to_thread(classify_by_rules, document)
    language = ctx.language_for(document)
    reason = phrase.say(language)
    if failure:
        reason = _FELL_BACK.say(language, reason=reason, error=failure)
        ctx.remark(_BY_RULES.fill(error=failure))
    return Classified(category, reason, by_rules=True)


@plugin("notes.distil", anywhere=True)
async def distil(
    ctx: Context,
    document: Document,
    feedback: list[str],
    edit: Edit | None = None,
    depth: Depth = "normal",
    vault_tags: tuple[str, ...] = (),
    related: tuple[EarlierPoint, ...] = (),
) -> Distilled:
    """Take a source's summary, points and tags. A long one is read in parts, all of them.

    After the reviewer's `edit`, the points are theirs and no writer is asked.
    """

    async def take() -> Distilled:
        if edit:
            return _as_edited(edit)
        if _is_only_highlights(document):
            return Distilled([], [], refile=_refile(feedback), model="offline")
        outline = await asyncio.to_thread(outline_of, document, depth)
        if ctx.offline:
            made = await asyncio.to_thread(extracted, document, outline, feedback)
        else:
            reading = Reading(ctx, document, feedback, offered(document, vault_tags), related)
            made = await reading.distil(outline)
        title = title_for(document, made, ctx.language_for(document))
        tags = topic_tags(document, made.tags, vault_tags)
        return replace(made, title=title, tags=tags, refile=_refile(feedback))

    if edit or feedback:
        return await checked_or_earlier(ctx, document, take(), edit or feedback[-1])
    return await take()


def outlasting_an_edit(distilled: Distilled) -> dict[str, Any]:
    """Return what goes to the reviewer with the points, and comes back with their edit."""
    fields = asdict(replace(distilled, points=[], verdicts=[]))
    return {
        name: fields[name]
        for name in ("gaps", "title", "tags", "sections", "most", "disagreements")
    }


def _is_only_highlights(document: Document) -> bool:
    """Of a book in an export, nothing else is known but its title."""
    return bool(document.highlights) and document.text == document.title


def _as_edited(edit: Edit) -> Distilled:
    spans = {p.id: (p.start or 0, p.end or 0) for p in edit.points if p.extract}
    written = [point for point in edit.points if not point.extract]
    points = [
        Claim(
            p.claim,
            p.quote,
            p.id if p.id == SUMMARY else f"{'' if is_main(p.id) else IN_SECTION}{n}",
        )
        for n, p in enumerate(sorted(written, key=lambda point: point.id == SUMMARY), 1)
    ]
    return replace(
        TypeAdapter(Distilled).validate_python(edit.context | {"points": [], "extracts": []}),
        points=points,
        lead=spans.get(SUMMARY),
        extracts=[span for id, span in spans.items() if is_main(id)],
        details=[span for id, span in spans.items() if id.startswith(IN_SECTION)],
        refile=edit.category,
    )


def _refile(feedback: list[str]) -> str:
    """Feedback such as "category: borrow" or "归到借鉴" overrules the classifier."""
    category = ""
    for denied, named in _REFILE.findall("\n".join(feedback)):
        for key, name in CATEGORIES.items():
            if not denied and (named.lower() == key or named.startswith(name.zh)):
                category = key
    return category
