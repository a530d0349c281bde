"""What verdicts and the verifier's layers are called for a reader."""

from collections.abc import Iterable

from gatework.types import Language, Phrase, Verdict

__all__ = ["DOUBTS", "LAYERS", "VERDICTS", "doubt_lines", "layers_of"]

VERDICTS = {
    "supported": Phrase("supported", "有依据"),
    "unconfirmed": Phrase("unconfirmed", "未证实"),
    "contradicted": Phrase("contradicted", "与原文矛盾"),
}
LAYERS = {
    "rules": Phrase("rules", "规则"),
    "entailment": Phrase("entailment", "蕴含模型"),
    "judge": Phrase("model", "模型"),
}
DOUBTS = {
    "label": Phrase("Doubt", "疑点"),
    "supported": Phrase("supported, with doubts", "有依据，但存疑"),
}
_DOUBTED = Phrase("{label}: {doubt}", "{label}：{doubt}")


def doubt_lines(doubts: Iterable[str], language: Language, reason: str = "") -> list[str]:
    """Label each doubt, but for one that the `reason` shown beside it already gives."""
    unsaid = (doubt for doubt in doubts if doubt not in reason)
    return [_DOUBTED.say(language, label=DOUBTS["label"], doubt=doubt) for doubt in unsaid]


def markdown_doubt_line(doubt: str, language: Language, indent: str) -> str:
    """Return the line that sets a doubt, already escaped, under its point in a note."""
    label = DOUBTS["label"].say(language)
    return indent + _DOUBTED.say(language, label=f"**{label}**", doubt=doubt)


def layers_of(verdict: Verdict, language: Language) -> str:
    """Name the layers that decided."""
    return " + ".join(LAYERS[layer].say(language) for layer in verdict.layers)
