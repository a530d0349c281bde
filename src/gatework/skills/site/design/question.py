"""The second stop: one question that settles the design and the plan."""

import asyncio
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, cast

from gatework import LANGUAGE_NAMES, Context, GateworkError, Phrase
from gatework.text.phrases import joined

from ..pictures import published
from ..profile import Profile
from ..rule_based.design_values import DECISIONS, TITLES, Builders, Design, Direction
from ..rule_based.feedback import adjust
from ..rule_based.style_tokens import checked
from .answers import Instruction, goes_back, orders
from .preview import comparison
from .question_text import BEYOND_RULES, NO_SUCH, QUESTION, opened_text, plan_text
from .rules import directions

BAD_BUILDERS = Phrase(
    "builders is {builders!r}. Use one, several or self.",
    "builders 不能是 {builders!r}。请使用 one、several 或 self。",
)
_DESIGNERS = "designer-"
_NO_DESIGNER = Phrase(
    "Rules chose the design, as the designer failed: {error}",
    "设计智能体失败，改由规则设计：{error}",
)
_UNUSABLE = Phrase(
    "Rules chose these, as none of the designer's directions could be rendered: {names}.",
    "设计智能体给出的方案都无法渲染，以下各项改由规则决定：{names}。",
)


def proposed(profile: Profile, decision: str, answer: list[dict[str, Any]]) -> list[Direction]:
    """Keep the designer's directions that are safe to render. Rules make up a shortfall."""
    kept: list[Direction] = []
    for one in answer:
        tokens = checked(decision, one["tokens"])
        if tokens and (profile.assets or tokens.get("media") != "pictures"):
            key = f"{_DESIGNERS}{len(kept) + 1}"
            kept.append(Direction(key, one["name"], one["description"], tokens, one["reason"]))
    if len(kept) < 2:
        taken = [one.tokens for one in kept]
        kept += [one for one in directions(profile, decision) if one.tokens not in taken]
    return kept[:3]


async def _offers(ctx: Context, profile: Profile) -> dict[str, list[Direction]]:
    answer: Any = {}
    if not ctx.offline:
        sections = {entry.id: entry.section for entry in profile.entries}
        lines = [
            f"{sections.get(fact.entry, 'top')} {fact.kind}: {fact.text}" for fact in profile.facts
        ]
        asked = {
            "language": LANGUAGE_NAMES[profile.language],
            "facts": "\n".join(lines),
            "pictures": len(profile.assets),
        }
        try:
            answer = await ctx.ask("designer", dict(asked))
        except GateworkError as error:
            if error.code not in ("bad-answer", "context-too-small", "filtered", "incomplete"):
                raise
            ctx.remark(_NO_DESIGNER.fill(error=error))
    offers = {one: proposed(profile, one, answer.get(one, [])) for one in DECISIONS}
    ruled = [TITLES[one] for one in DECISIONS if not offers[one][0].id.startswith(_DESIGNERS)]
    if answer and ruled:
        names = joined(ruled, Phrase(", ", "、"))
        ctx.remark(_UNUSABLE.fill(names=names))
    return offers


def _pictures(profile: Profile) -> dict[str, bytes]:
    sources = {asset.path: Path(asset.source) for asset in profile.assets}
    return {path: published(source).data for path, source in sources.items() if source.is_file()}


async def _show(ctx: Context, profile: Profile, files: dict[str, str], name: str) -> str:
    pictures = await asyncio.to_thread(_pictures, profile)
    site = await ctx.workspaces.write(await ctx.workspaces.open(None), {**files, **pictures})
    return str(await ctx.workspaces.show(site, name) / "index.html")


@dataclass(frozen=True)
class DesignAnswer:
    """`design` is None if the user went back. `fact_wishes` are theirs, and not yet carried out."""

    design: Design | None
    fact_wishes: tuple[str, ...] = ()


async def ask_design(
    ctx: Context,
    profile: Profile,
    defaults: bool = False,
    builders: str = "one",
    where: str = "",
    before: Design | None = None,
) -> DesignAnswer:
    return DesignAnswer(await decide(ctx, profile, defaults, builders, where, before))


async def decide(
    ctx: Context,
    profile: Profile,
    defaults: bool = False,
    builders: str = "one",
    where: str = "",
    before: Design | None = None,
) -> Design | None:
    """Recommend a design and a plan, and amend them until the user says ok.

    On a return visit, the choices made `before` stand. None means that the user went back.
    """
    if builders not in ("one", "several", "self"):
        raise GateworkError(BAD_BUILDERS.fill(builders=builders))
    offers, language = await _offers(ctx, profile), profile.language
    first = {decision: offered[0] for decision, offered in offers.items()}
    design = before or Design(first, [], cast(Builders, builders), language)
    if defaults:
        return design
    opened, notes = "", list[Phrase]()
    for turn in count():
        parts, page = [where, *(note.say(language) for note in notes)], ""
        if opened:
            parts.append(opened_text(design, opened, offers[opened]))
            files = comparison(profile, design, opened, offers[opened])
            page = await _show(ctx, profile, files, f"compare-{opened}")
        parts.append(plan_text(profile, design, offers, offline=ctx.offline))
        body = "\n\n".join(filter(None, parts))
        answer = ctx.question(QUESTION.say(language), name=f"design {turn}", body=body, page=page)
        if goes_back(answer):
            return None
        given = orders(answer)
        design, opened, notes = _amended(design, given, offers, opened, offline=ctx.offline)
        if any(order.verb == "ok" for order in given) and not (opened or notes):
            break
    return design


def _amended(
    design: Design,
    given: list[Instruction],
    offers: dict[str, list[Direction]],
    shown: str,
    *,
    offline: bool,
) -> tuple[Design, str, list[Phrase]]:
    """Return the design after an answer, the decision to open next, and what to tell the user."""
    opened, notes = "", list[Phrase]()
    for order in given:
        if order.verb == "open":
            opened = order.value
        elif order.verb == "builders":
            design = replace(design, builders=cast(Builders, order.value))
        elif order.verb == "pick":
            decision = order.value or shown
            if 1 <= order.number <= len(offers.get(decision, [])):
                design = design.choose(decision, offers[decision][order.number - 1])
            else:
                opened, notes = decision, [*notes, NO_SUCH]
        elif order.verb == "wish":
            # A model's builder reads the wish itself, and better than rules do.
            adjusted = adjust(design, order.value) if offline else design
            notes += [] if adjusted else [BEYOND_RULES]
            design = replace(adjusted or design, wishes=[*design.wishes, order.value])
    return design, opened, notes
