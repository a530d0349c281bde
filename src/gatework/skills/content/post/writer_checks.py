"""Asks the writer, checks the answer and sends its faults back. What still fails is left out."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from gatework import Claim, Context, GateworkError, Phrase, Verdict
from gatework.text.phrases import joined

from .pieces import Piece, classified, foreign_links, marked, without
from .topic_choice import Material

REWRITES = 2

_NO_FACT = Phrase("It has no fact that the sources support.", "没有任何得到来源支持的事实。")
FOREIGN = Phrase("{link} is not a source's link.", "{link} 不是来源的链接。")
LEFT_OUT = Phrase("Left out: {text} ({reason})", "已删去：{text}（{reason}）")
_GAVE_UP = Phrase(
    "Nothing is proposed, as the text still fails after {count} rewrites: {faults} "
    "Try another angle, fuller sources or a stronger model.",
    "重写 {count} 次后仍未通过，因此没有提案：{faults} 请换个角度、补充来源或改用更强的模型。",
)
# English only: it is fed back to the writer.
_RELABELLED = (
    " It has a figure, a new name or a report of events, so it counts as a fact: "
    "give its quote, or take that out."
)


@dataclass(frozen=True)
class Written:
    """Pieces that passed, the verdicts on their facts, and what the reviewer should know."""

    pieces: list[Piece]
    verdicts: list[Verdict] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    refused: list[Verdict] = field(default_factory=list)


async def write(
    ctx: Context,
    material: Material,
    request: dict[str, Any],
    faults_of: Callable[[list[Piece]], list[Phrase]],
) -> Written:
    """Return a text whose facts are all supported, and in which `faults_of` finds nothing."""
    source, links, language = material.text, material.links, material.language
    judged: dict[tuple[str, str], Verdict] = {}
    mending: dict[str, Any] = {}
    best: Written | None = None
    for _ in range(REWRITES + 1):
        answer = await ctx.ask("writer", {k: v for k, v in (request | mending).items() if v})
        given = [_piece(one) for one in answer.get("pieces", ())]
        labels = {classified(one, source, links): one.kind for one in given}
        pieces = [p for one in given if (p := classified(one, source, links)).text]
        failed = {
            piece: FOREIGN.say(language, link=foreign[0])
            for piece in pieces
            if (foreign := foreign_links(piece.text, source, links))
        }
        facts = [piece for piece in pieces if piece.kind == "fact" and piece not in failed]
        if new := [key for key in dict.fromkeys(map(_key, facts)) if key not in judged]:
            claims = [Claim(text, quote, written_by="writer") for text, quote in new]
            verdicts = await ctx.verify(claims, material.documents, require_quote=True)
            judged |= zip(new, verdicts, strict=True)
        failed |= {
            p: judged[_key(p)].reason for p in facts if judged[_key(p)].verdict != "supported"
        }

        kept = marked(without(pieces, list(failed)))
        passed = [judged[_key(piece)] for piece in kept if piece.kind == "fact"]
        unfit = faults_of(kept) if passed else [_NO_FACT]
        left_out = [LEFT_OUT.fill(text=p.text, reason=why) for p, why in failed.items()]
        if not unfit:
            refused = [judged[_key(piece)] for piece in facts if piece in failed]
            best = Written(kept, passed, [one.say(language) for one in left_out], refused)
            if not failed:
                break
        faults = [
            f"“{piece.text}”: {why}" + _RELABELLED * (piece in facts and labels[piece] != "fact")
            for piece, why in failed.items()
        ]
        faults += (
            [one.en for one in faults_of(marked(pieces))] if facts else [_NO_FACT.say(language)]
        )
        mending = {"previous": [asdict(piece) for piece in given], "faults": faults}
    if best is None:
        reasons = joined([*unfit, *left_out[:3]], Phrase(" ", " "))
        raise GateworkError(_GAVE_UP.fill(count=REWRITES, faults=reasons), code="unfit")
    return best


def _piece(answer: dict[str, str]) -> Piece:
    return Piece(
        answer["kind"], answer["text"], answer.get("quote", ""), answer.get("starts", "nothing")
    )


def _key(piece: Piece) -> tuple[str, str]:
    return piece.text, piece.quote
