"""The second stop: one question that settles the design and the plan."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import cast, get_args

from gatework import Context, GateworkError, Phrase, Workspace

from ..profile import Profile
from ..rule_based.design_values import Builders, Design
from .answers import orders
from .choices import Choices
from .offers import offers_for
from .preview import comparison, pictures_of, sketches
from .question_text import QUESTION, opened_text, plan_text, turn_text
from .screens import Screen, Screens
from .wishes_by_model import follow_by_model
from .wishes_by_rules import follow_by_rules, refuse_all

BAD_BUILDERS = Phrase(
    "builders is {builders!r}. Use one, several or self.",
    "builders 不能是 {builders!r}。请使用 one、several 或 self。",
)
_MAY_NOT_DRAW = Phrase(
    "This run's workflow lets no model draw, so rules sketched these, and they may not match "
    "their descriptions. A new run draws real first screens.",
    "本次运行的工作流不允许模型绘制，因此这些草图由规则生成，可能与文字说明不符。"
    "重新运行即可看到真实的首屏。",
)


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
    wishes: Sequence[str] = (),
) -> DesignAnswer:
    """Recommend a design and a plan, and amend them until the user says ok.

    On a return visit, the choices made `before` stand. `wishes` were given at another stop.
    """
    if builders not in get_args(Builders):
        raise GateworkError(BAD_BUILDERS.fill(builders=builders))
    offers, language = await offers_for(ctx, profile), profile.language
    first = {decision: offered[0] for decision, offered in offers.items()}
    design = before or Design(first, [], cast(Builders, builders), language)
    design = replace(design, wishes=[*design.wishes, *wishes])
    if defaults:
        return DesignAnswer(design)
    choices, screens = Choices(profile, design, offers), Screens(ctx, profile)
    for turn in count():
        page, listing = await _compare(ctx, profile, choices, screens)
        plan = plan_text(profile, choices, offline=ctx.offline)
        body = "\n\n".join(filter(None, [where, turn_text(choices), listing, plan]))
        answer = ctx.question(QUESTION.say(language), name=f"design {turn}", body=body, page=page)
        await _follow(ctx, choices, answer, turn)
        if choices.turn.back and not choices.turn.refused:
            return DesignAnswer(None, tuple(choices.fact_wishes))
        if choices.turn.confirms:
            break
    design = choices.design
    # Looking at directions and changing nothing must not have the site built again.
    same = before and replace(design, first_screen=before.first_screen) == before
    design = replace(design, first_screen=screens.seen_as(design))
    return DesignAnswer(before if same else design, tuple(choices.fact_wishes))


async def _follow(ctx: Context, choices: Choices, answer: str, turn: int) -> None:
    choices.begin_turn()
    for_model = []
    for order in orders(answer):
        if order.verb != "wish":
            choices.follow(order)
        elif ctx.offline:
            refuse_all(choices, follow_by_rules(choices, order.value))
        else:
            for_model.append(order.value)
    if for_model:
        await follow_by_model(ctx, choices, "\n".join(for_model), turn)


async def _compare(
    ctx: Context, profile: Profile, choices: Choices, screens: Screens
) -> tuple[str, str]:
    """Return the page and the text that show the opened decision, if there is one."""
    design, decision = choices.design, choices.turn.opened
    if not decision:
        return "", ""
    offered = choices.offers[decision]
    pictures = await asyncio.to_thread(pictures_of, profile)
    drawn: list[Screen] = []
    if not ctx.offline:
        try:
            drawn = await screens.draw(design, decision, offered, pictures)
        except GateworkError as error:
            # A run that began under 0.1.0 may ask the designer alone.
            if error.code != "not-granted":
                raise
            choices.turn.notes.append(_MAY_NOT_DRAW)
    shown = list(zip(offered, drawn or sketches(profile, design, decision, offered), strict=True))
    chosen = choices.chosen(decision)
    files = await asyncio.to_thread(
        comparison, design, decision, shown, pictures, drawn=bool(drawn), chosen=chosen
    )
    site = await ctx.workspaces.write(Workspace(), files)
    folder = await ctx.workspaces.show(site, f"compare-{decision}")
    return str(folder / "index.html"), opened_text(choices, decision, shown)
