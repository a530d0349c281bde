"""Takes a wish that was said at one stop to the stop that it belongs to."""

from dataclasses import replace

from gatework import Context, Language, Phrase

from . import messages
from .design import Design
from .facts import Heard, confirm, hear, refusal_line
from .profile import Profile
from .rule_based.feedback import adjust, unfollowed
from .state import Work

_FOLLOWED = Phrase("Your wish for the design is kept: “{wish}”", "已记下你对设计的要求：“{wish}”")
_NOT_APPLIED = Phrase("Not applied: {refusal}", "未生效：{refusal}")
_NOT_OURS = Phrase(
    "Not applied: “{words}”. With no model, rules cannot edit a site that a model or you wrote. "
    "Use a model or builders=self, or send it back with just “facts” to have rules lay it out "
    "anew.",
    "未生效：“{words}”。未使用模型时，规则无法修改由模型或你编写的网站。"
    "请改用模型或 builders=self，或在退回时只写“事实”，由规则重新排版。",
)


def with_looks(
    ctx: Context, design: Design, looks: tuple[str, ...]
) -> tuple[Design, tuple[Phrase, ...]]:
    """Return the design with wishes from the facts stop, and what became of each."""
    notes = []
    for wish in looks:
        if ctx.offline and design.builders != "self":
            adjusted = adjust(design, wish)
            notes += [messages.NO_RULE.fill(feedback=w) for w in unfollowed(design, wish)]
            if adjusted is None:
                continue
            design = adjusted
        design = replace(design, wishes=[*design.wishes, wish])
        notes.append(kept_for_design(wish))
    return design, tuple(notes)


def kept_for_design(wish: str) -> Phrase:
    return _FOLLOWED.fill(wish=wish)


def told_of(heard: Heard, before: Profile) -> tuple[Phrase, ...]:
    """Say what the user's words changed, and where they go against the resume."""
    fresh = (one for one in heard.reading.profile.facts if one not in before.facts)
    warned = (messages.WARNED.fill(text=f.text, warning=f.warning) for f in fresh if f.warning)
    return (*heard.notes, *heard.told, *warned)


async def take_feedback(ctx: Context, work: Work, language: Language) -> Work:
    """Change the facts as the last feedback asks. The rest of it is for the builder."""
    assert work.version and work.design
    words, before = work.feedback[-1], work.reading.profile
    heard = await hear(ctx, work.reading, words, language, built=True)
    refused = tuple(one for one in heard.refused if not one.unplaced)
    rest = (*heard.looks, *(one.said for one in heard.refused if one.unplaced))
    heard = replace(heard, looks=rest, refused=refused, ok=False)
    unchanged = replace(work, stage="result", feedback=work.feedback[:-1], notes=())
    if not heard.told and not refused:
        return replace(work, told=heard.notes)
    can_edit = not ctx.offline or work.design.builders == "self" or work.version.method == "rules"
    if heard.reading.profile != before and not can_edit:
        return replace(unchanged, told=(_NOT_OURS.fill(words=words),))
    if heard.told and not heard.sure:
        where = messages.FROM_FEEDBACK.say(language)
        heard = await confirm(ctx, work.reading, where, language, first=heard)
    told = (*(_NOT_APPLIED.fill(refusal=refusal_line(one)) for one in refused), *heard.notes)
    told += heard.told
    edits = _edits(before, heard.reading.profile)
    if not edits and not heard.looks:
        return replace(unchanged, reading=heard.reading, told=told)
    return replace(work, reading=heard.reading, told=told, looks=heard.looks, fact_edits=edits)


def _edits(before: Profile, after: Profile) -> tuple[str, ...]:
    """Say to a builder what has left the public facts, and what has joined them."""
    old, new = (
        [
            *(f"{fact.id} {fact.text}" for fact in one.facts),
            *(f"{contact.kind} {contact.text}" for contact in one.contacts if contact.public),
            *(f"picture {asset.path}" for asset in one.assets),
        ]
        for one in (before, after)
    )
    return (
        *(f"- {one}" for one in old if one not in new),
        *(f"+ {one}" for one in new if one not in old),
    )
