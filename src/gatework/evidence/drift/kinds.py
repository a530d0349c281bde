"""The kinds of drift, and how each is told to a person."""

from dataclasses import dataclass

from gatework.types import Phrase


@dataclass(frozen=True)
class Drift:
    """One way in which a claim departs from its source. A `firm` one is seldom a paraphrase."""

    kind: str
    reason: Phrase
    firm: bool


_HEADINGS = {
    "negation": Phrase("A denial was added or lost", "肯定与否定不一致"),
    "direction": Phrase("The meaning is reversed", "意思相反"),
    "hedge": Phrase("A possibility is stated as certain", "把可能说成了确定"),
    "plan": Phrase("A plan is stated as done", "把计划说成了结果"),
    "obligation": Phrase("A choice is stated as a duty", "把允许或建议说成了必须"),
    "quantifier": Phrase("The claim covers more than the source", "范围被扩大"),
    "bound": Phrase("A limit is reversed", "上下限颠倒"),
    "condition": Phrase("A condition or limit was dropped", "遗漏了条件或适用范围"),
    "exclusive": Phrase("An exclusive or superlative was added", "多了排他或最高级的说法"),
    "causation": Phrase("A link is stated as a cause", "把相关说成了因果"),
    "roles": Phrase("Two parts have changed places", "主客或因果颠倒"),
    "number": Phrase("A number belongs to something else", "数字对应的对象不符"),
    "name": Phrase("A name differs", "名称不符"),
    "attribution": Phrase("A view or rumour is stated as fact", "把观点或传闻说成了事实"),
}
KINDS = tuple(_HEADINGS)
_REASON = Phrase(
    '{heading}: the claim says "{ours}", the source "{theirs}".',
    "{heading}：论断说“{ours}”，来源说“{theirs}”。",
)
_SHOWN_CHARS = 140


def found(kind: str, ours: str, theirs: str, *, firm: bool) -> Drift:
    """Return a drift whose reason quotes the claim's words and the source's."""
    reason = _REASON.fill(heading=_HEADINGS[kind], ours=_short(ours), theirs=_short(theirs))
    return Drift(kind, reason, firm)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN_CHARS else text[:_SHOWN_CHARS] + "…"
