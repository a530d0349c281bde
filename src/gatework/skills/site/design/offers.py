"""The directions on offer: the designer's, or else those of rules."""

from typing import Any

from gatework import LANGUAGE_NAMES, Context, Phrase
from gatework.text.phrases import joined

from ..agent_calls import ask_once
from ..profile import Profile
from ..rule_based.design_values import DECISIONS, TITLES, Direction
from ..rule_based.style_tokens import checked
from .rules import directions

_DESIGNERS = "designer-"
_GIVES_UP = ("bad-answer", "context-too-small", "filtered", "incomplete")
_NO_DESIGNER = Phrase(
    "Rules chose the design, as the designer failed: {error}",
    "设计智能体失败，改由规则设计：{error}",
)
_UNUSABLE = Phrase(
    "Rules chose these, as none of the designer's directions could be rendered: {names}.",
    "设计智能体给出的方案都无法渲染，以下各项改由规则决定：{names}。",
)


async def offers_for(ctx: Context, profile: Profile) -> dict[str, list[Direction]]:
    """Return two or three directions for each decision. The first is the recommendation."""
    answer: Any = {}
    if not ctx.offline:
        answer = await ask_once(
            ctx, "designer", _brief(profile), raising=lambda code: code not in _GIVES_UP
        )
    if isinstance(answer, Phrase):
        ctx.remark(_NO_DESIGNER.fill(error=answer))
        answer = {}
    offers = {one: _proposed(profile, one, answer.get(one, [])) for one in DECISIONS}
    ruled = [TITLES[one] for one in DECISIONS if not offers[one][0].id.startswith(_DESIGNERS)]
    if answer and ruled:
        ctx.remark(_UNUSABLE.fill(names=joined(ruled, Phrase(", ", "、"))))
    return offers


def _brief(profile: Profile) -> dict[str, Any]:
    sections = {entry.id: entry.section for entry in profile.entries}
    lines = [
        f"{sections.get(fact.entry, 'top')} {fact.kind}: {fact.text}" for fact in profile.facts
    ]
    brief: dict[str, Any] = {
        "language": LANGUAGE_NAMES[profile.language],
        "facts": "\n".join(lines),
        "pictures": len(profile.assets),
    }
    if profile.requirements:
        # The job's own words stay out: the builder reads what the designer writes.
        brief["job_match"] = [
            {
                "kind": row.kind,
                "match": row.match,
                "shown_by": [fact.text for fact in profile.facts if fact.id in row.facts],
            }
            for row in profile.requirements
        ]
    return brief


def _proposed(profile: Profile, decision: str, answer: list[dict[str, Any]]) -> list[Direction]:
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
