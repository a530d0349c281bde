"""A job's requirements against a person's facts: one row each, checked by code."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from gatework import Document, Language, Phrase
from gatework.text import words

from ..profile import Fact, Profile, Requirement
from .lines import lines_of
from .quotes import Span, overlap, places

Kind: TypeAlias = Literal["hard_requirement", "core_capability", "bonus_signal"]

_BONUS = r"(?i)nice.to.have|bonus|prefer|a plus|desirable|加分|优先"
_HEADINGS: tuple[tuple[Kind | None, str], ...] = (
    ("bonus_signal", _BONUS),
    ("hard_requirement", r"require|qualif|must|about you|you are|you have|bring|need|looking for"
     r"|要求|资格|条件"),
    (None, r"benefit|perks|offer|about (?!the role|the job)|salary|apply"
     r"|福利|待遇|薪|关于|介绍|地点|投递"),
    ("core_capability", r"responsib|duties|you(?:'ll|’ll| will)|the role|职责|内容|描述"),
)  # fmt: skip
_DEMAND = (
    r"(?i)\b(?:must|required?|experience|you will|you have|proficien\w+|degree)\b"
    r"|熟悉|熟练|精通|具备|经验|负责|学历"
)
_EMPTY = (
    r"\b(?:a|an|and|or|the|of|in|on|to|for|with|at|as|is|are|be|you|your|we|our|will|have|must"
    r"|strong|solid|good|experience|knowledge|ability|skills?|years?|work|working|using|familiar"
    r"|proficient|plus|preferred|required)\b|熟悉|熟练|掌握|精通|具备|具有|经验|负责|能力|优先|以上|相关|良好|[的和与及有者]"
)
_SHARED = Phrase("By rules: shares {words}.", "按规则：共有词 {words}。")
_NOTHING = Phrase("By rules: no fact shares enough words.", "按规则：没有足够相近的事实。")


@dataclass(frozen=True)
class StatedRequirement:
    text: str
    span: Span
    kind: Kind


def demands(job: Document) -> list[StatedRequirement]:
    """Return the lines that ask for something. Benefits and the employer's own story do not."""
    found: list[StatedRequirement] = []
    kind: Kind | None = None
    headed = False
    for line in lines_of(job):
        title, *rest = re.split(r"[:：] ?", line.text, maxsplit=1)
        named = [name for name, pattern in _HEADINGS if re.search(pattern, title, re.I)]
        alone = line.marked or rest or len(words(title)) <= 4 + title.isascii()
        text = line.text
        if named and alone and not line.bullet and not re.search(r"is a plus|者优先", title):
            kind, headed, text = named[0], True, "".join(rest)
        elif line.marked:
            continue
        if text and (kind or (not headed and (line.bullet or re.search(_DEMAND, text)))):
            own: Kind = "bonus_signal" if re.search(_BONUS, text) else kind or "core_capability"
            found.append(StatedRequirement(text, (line.start, line.end), own))
    return found


def rows(
    job: Document, profile: Profile, language: Language, offered: list[Any]
) -> tuple[Requirement, ...]:
    """Keep a model's `offered` rows that hold. Rules answer each requirement that is left."""
    known = {fact.id: fact for fact in profile.facts}
    lines = demands(job)
    found: dict[Span, Requirement] = {}
    for row in offered:
        ids = tuple(dict.fromkeys(row["facts"])) if row["match"] != "unmatched" else ()
        if not set(ids) <= known.keys() or (row["match"] != "unmatched" and not ids):
            continue
        span = next(places(row["quote"], job.text), None)
        if span is None or any(overlap(span, taken) for taken in found):
            continue
        line = next((one for one in lines if overlap(span, one.span)), None)
        quote, span = (line.text, line.span) if line else (job.text[slice(*span)], span)
        # A row that answers part of a line does not show that all of it is met.
        part = len(words(row["quote"])) < len(words(quote))
        match: Any = "partial_match" if part and row["match"] == "strong_match" else row["match"]
        found[span] = Requirement("", quote, "", row["kind"], match, ids, (), row["reason"])
    for line in lines:
        if line.span not in found:
            found[line.span] = _by_rules(line, profile.facts, language)
    return tuple(
        replace(
            found[span],
            id=f"R{number}",
            place=job.place(span[0], language),
            evidence=evidence_of(profile, found[span].facts),
        )
        for number, span in enumerate(sorted(found), 1)
    )


def evidence_of(profile: Profile, ids: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(e for fact in profile.facts if fact.id in ids for e in fact.evidence)
    )


def terms(text: str) -> set[str]:
    """Return the words that say what is meant, without their plural."""
    found = words(re.sub(_EMPTY, " ", text, flags=re.I))
    return {re.sub(r"(?<=[a-z]{4})(?<!s)s$", "", word) for word in found if not word.isdigit()}


def _by_rules(
    demand: StatedRequirement, facts: tuple[Fact, ...], language: Language
) -> Requirement:
    wanted = terms(demand.text)
    names = terms(" ".join(re.findall(r"(?<=.)(?<![A-Za-z])[A-Z][A-Za-z+#]*", demand.text)))
    shared = {fact.id: wanted & terms(fact.text) for fact in facts if fact.kind != "link"}
    telling = [
        id
        for id, common in shared.items()
        if (common & names if names else len(common) >= max(2, len(wanted) * 0.4))
        or common == wanted != set()
    ]
    ids = tuple(sorted(telling, key=lambda id: -len(shared[id]))[:3])
    row = Requirement("", demand.text, "", demand.kind, "unmatched", (), (), _NOTHING.say(language))
    if not ids:
        return row
    covered = set().union(*(shared[id] for id in ids))
    # Rules cannot count years, so a requirement with a figure is never fully met.
    whole = covered == wanted and not re.search(r"\d|years|年", demand.text)
    reason = _SHARED.say(language, words=", ".join(sorted(covered)))
    return replace(
        row, match="strong_match" if whole else "partial_match", facts=ids, reason=reason
    )
