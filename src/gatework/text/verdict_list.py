"""Verdicts in the order in which a reader needs them, with their differences marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gatework.text.verdicts import VERDICTS, layers_of
from gatework.text.word_differences import Pieces, differences
from gatework.types import Language, Phrase, Verdict

Kind = Literal["error", "doubted", "unconfirmed", "supported"]

HEADINGS: dict[Kind, Phrase] = {
    "error": Phrase("Likely errors ({count})", "可能有误（{count} 条）"),
    "doubted": Phrase("Supported, with doubts ({count})", "有依据，但有疑点（{count} 条）"),
    "unconfirmed": Phrase("Could not be confirmed ({count})", "未能证实（{count} 条）"),
    "supported": Phrase("Supported ({count})", "有依据（{count} 条）"),
}
LABELS = {
    "claim": Phrase("Claim", "论断"),
    "read_as": Phrase("Read as", "理解为"),
    "reason": Phrase("Reason", "理由"),
    "doubt": Phrase("Doubt", "疑点"),
    "passage": Phrase("Passage", "原文"),
    "source": Phrase("Source", "来源"),
}
_STANDING = Phrase(
    "{name} (score {score:.2f}, by {layers})", "{name}（得分 {score:.2f}，判定：{layers}）"
)


@dataclass(frozen=True)
class CheckedWording:
    """The claim `id` as it was `checked`: without its citations, and with any `subject`."""

    id: str
    checked: str
    subject: str = ""


@dataclass(frozen=True)
class ListedVerdict:
    """`read_as` is empty unless the claim was given a subject. `doubts` omit the reason."""

    kind: Kind
    verdict: Verdict
    claim: Pieces
    read_as: Pieces
    passage: Pieces
    doubts: list[str]

    def fields(self, source: str, language: Language) -> list[tuple[Phrase, Pieces]]:
        """Return what is shown of it, label by label. `source` is the name to show."""
        reason, place = self.verdict.reason, place_of(self.verdict, source, language)
        shown = [
            ("claim", self.claim),
            ("read_as", self.read_as),
            ("passage", self.passage),
            ("source", [(place, False)] if place else []),
            ("reason", [(reason, False)] if reason else []),
            *(("doubt", [(doubt, False)]) for doubt in self.doubts),
        ]
        return [(LABELS[name], pieces) for name, pieces in shown if pieces]


def standing_of(verdict: Verdict, language: Language) -> str:
    """Name the verdict, its score and the layers that decided."""
    name, layers = VERDICTS[verdict.verdict], layers_of(verdict, language)
    return _STANDING.say(language, name=name, score=verdict.score, layers=layers)


def place_of(verdict: Verdict, source: str, language: Language) -> str:
    parts = filter(None, [source, verdict.place] if verdict.quote else [])
    return Phrase(", ", "，").say(language).join(parts)


def kind_of(verdict: Verdict) -> Kind:
    if verdict.verdict == "supported":
        return "doubted" if verdict.doubts else "supported"
    return "error" if verdict.doubts or verdict.verdict == "contradicted" else "unconfirmed"


def grouped(
    verdicts: Sequence[Verdict], readings: Sequence[CheckedWording] = ()
) -> dict[Kind, list[ListedVerdict]]:
    """Return the groups that are not empty. Errors and doubts come worst first."""
    read = {reading.id: reading for reading in readings}
    groups: dict[Kind, list[ListedVerdict]] = {kind: [] for kind in HEADINGS}
    for verdict in verdicts:
        finding = _finding(verdict, read.get(verdict.id, CheckedWording(verdict.id, "")))
        groups[finding.kind].append(finding)
    for kind in ("error", "doubted"):
        groups[kind].sort(key=lambda finding: finding.verdict.score)
    return {kind: findings for kind, findings in groups.items() if findings}


def _finding(verdict: Verdict, reading: CheckedWording) -> ListedVerdict:
    kind = kind_of(verdict)
    claim = [(verdict.claim, False)]
    passage = [(verdict.quote, False)] if verdict.quote else []
    read_as = [(reading.checked, False)] if reading.subject else []
    if kind in ("error", "doubted"):
        claim, passage = differences(verdict.claim, verdict.quote, checked=reading.checked)
        if read_as:
            read_as, passage = differences(reading.checked, verdict.quote)
    doubts = [doubt for doubt in verdict.doubts if doubt not in verdict.reason]
    return ListedVerdict(kind, verdict, claim, read_as, passage, doubts)
