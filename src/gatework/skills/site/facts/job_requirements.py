"""A job's requirements against a person's facts: one row each, checked by code."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from gatework import Document, Language, Phrase
from gatework.text import sentences, words

from ..profile import Fact, Profile, Requirement
from .lines import Line, lines_of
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
_MUST = r"(?i)\b(?:must|required|essential)\b|必须|须"
_OWN_STORY = r"(?i)(?:we(?: are|['’]re) an?|we offer|founded)\b|(?:我们|公司)(?:是|提供|成立)"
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
    """Return the sentences that ask for something. Benefits and the employer's own story do not."""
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
            for said, span in _sentences_of(text, line, job):
                own = kind or ("hard_requirement" if re.search(_MUST, said) else "core_capability")
                own = "bonus_signal" if re.search(_BONUS, said) else own
                found.append(StatedRequirement(said, span, own))
    return found


def _sentences_of(text: str, line: Line, job: Document) -> list[tuple[str, Span]]:
    """Return each sentence with its place in the job, or the line if it cannot be divided."""
    found, at, whole = [], line.start, [(text, (line.start, line.end))]
    for said in (text[start:end] for start, end in sentences(text)):
        span = next(places(said, job.text[at : line.end]), None)
        if span is None:
            return whole
        found.append((said, (at + span[0], at + span[1])))
        at += span[1]
    return [one for one in found if not re.match(_OWN_STORY, one[0])] if found[1:] else whole


def unusable(job: Document, profile: Profile, offered: list[Any]) -> list[str]:
    """Return the quotes of a model's rows that are not in the job, or that rest on no fact."""
    return [row["quote"] for row in offered if _place_of(row, job, profile) is None]


def _place_of(row: Any, job: Document, profile: Profile) -> Span | None:
    known = {fact.id for fact in profile.facts}
    holds = row["match"] == "unmatched" or (row["facts"] and set(row["facts"]) <= known)
    return next(places(row["quote"], job.text), None) if holds else None


def rows(
    job: Document, profile: Profile, language: Language, offered: list[Any]
) -> tuple[Requirement, ...]:
    """Keep a model's `offered` rows that hold. Rules answer each requirement that is left."""
    found: dict[Span, Requirement] = {}
    for row in offered:
        if span := _place_of(row, job, profile):
            ids = tuple(dict.fromkeys(row["facts"])) if row["match"] != "unmatched" else ()
            quote = " ".join(job.text[slice(*span)].split())
            made = Requirement("", quote, "", row["kind"], row["match"], ids, (), row["reason"])
            found.setdefault(span, made)
    for line in demands(job):
        spans = [span for span in found if overlap(span, line.span)]
        quoted = " ".join(found[span].quote for span in spans)
        if len(spans) == 1 and len(words(quoted)) <= len(words(line.text)):
            found[line.span] = _widened(found.pop(spans[0]), line)
        elif not spans or not terms(line.text) <= terms(quoted):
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


def _widened(row: Requirement, line: StatedRequirement) -> Requirement:
    """A row that answers part of a requirement does not show that all of it is met."""
    part = len(words(row.quote)) < len(words(line.text))
    match = "partial_match" if part and row.match == "strong_match" else row.match
    return replace(row, quote=line.text, match=match)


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
