"""Asks the writer, checks the answer and sends its faults back. What still fails is left out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from gatework import Context, GateworkError, Phrase, Verdict
from gatework.text.phrases import joined

from .own_words import OwnWords
from .piece_checks import Checker
from .pieces import Piece, marked, without
from .topic_choice import Material
from .typed_pieces import recognised, released, restored

REWRITES = 2

_NO_FACT = Phrase(
    "It has no fact that the sources support, and nothing that you said.",
    "既没有得到来源支持的事实，也没有你说过的内容。",
)
_LEFT_OUT = Phrase("Left out: {text} ({reason})", "已删去：{text}（{reason}）")
_TAKEN_OUT = Phrase(
    "Taken out of your edit, after your feedback: {text}", "按你的意见，删改了你写的这句：{text}"
)
_GAVE_UP = Phrase(
    "Nothing is proposed, as the text still fails after {count} rewrites: {faults} "
    "Try another angle, fuller sources or a stronger model.",
    "重写 {count} 次后仍未通过，因此没有提案：{faults} 请换个角度、补充来源或改用更强的模型。",
)
# English only: it is fed back to the writer.
_RELABELLED = (
    " It has a figure, a new name, an experience or a report of events, so it is checked: "
    "give its quote, or take that out."
)
# English only: it is fed back to the writer.
_UNMIX = " If it joins the user's words with a source's fact, write one sentence for each."
# English only: it is fed back to the writer.
_KEEP = "“{text}”: the user typed this. Return it word for word, as a piece of its own."

FaultsOf = Callable[[list[Piece]], list[Phrase]]


@dataclass(frozen=True)
class Written:
    """Pieces that passed, the verdicts on their facts, and what the reviewer should know.

    What rests on the user's words has no verdict here: it is a piece with a `speaker`.
    """

    pieces: list[Piece]
    verdicts: list[Verdict] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    refused: list[Verdict] = field(default_factory=list)


async def write(
    ctx: Context,
    material: Material,
    own: OwnWords,
    request: dict[str, Any],
    faults_of: FaultsOf,
    earlier: Written,
) -> Written:
    """Return a text whose statements all hold, and in which `faults_of` finds nothing.

    It keeps what the user typed into the `earlier` one.
    """
    language, feedback = material.language, request.get("feedback") or [""]
    checker = Checker(ctx, material, own, warns=request["task"] == "version")
    typed = [piece for piece in earlier.pieces if piece.typed]
    request = request | {"keep": [piece.text for piece in typed]}
    mending: dict[str, Any] = {}
    dropped: list[str] = []
    best: Written | None = None
    for _ in range(REWRITES + 1):
        answer = await ctx.ask("writer", {k: v for k, v in (request | mending).items() if v})
        given = list(recognised([_piece(one) for one in answer.get("pieces", ())], typed))
        labels = {checker.sorted(one): one.kind for one in given}
        pieces = [piece for one in given if (piece := checker.sorted(one)).text]
        failed = await checker.failures(pieces)

        dropped += answer.get("dropped", ())
        absent = [one for one in typed if all(one.text != piece.text for piece in pieces)]
        lost = [one for one in absent if not released(one, dropped, feedback[-1])]
        kept = [checker.with_cautions(piece) for piece in without(pieces, list(failed))]
        kept = marked(restored(kept, lost, earlier.pieces))
        unfit = faults_of(kept) if _states_something(kept) else [_NO_FACT]
        left_out = [_LEFT_OUT.fill(text=p.text, reason=why) for p, why in failed.items()]
        if not unfit:
            gone = [_TAKEN_OUT.fill(text=one.text) for one in absent if one not in lost]
            remarks = [one.say(language) for one in [*left_out, *gone]]
            remarks += own.unused([*kept, *absent], language)
            refused = [verdict for piece in failed if (verdict := checker.verdict(piece))]
            best = Written(kept, _verdicts(kept, checker, earlier), remarks, refused)
            if not (failed or lost):
                break
        mixes = bool(own.statements and material.documents)
        faults = [_fault(piece, why, labels[piece], mixes) for piece, why in failed.items()]
        faults += [_KEEP.format(text=piece.text) for piece in lost]
        whole = marked(restored(pieces, lost, earlier.pieces))
        faults += [one.en for one in (faults_of(whole) if _states_something(whole) else [_NO_FACT])]
        mending = {"previous": [piece.for_writer() for piece in given], "faults": faults}
    if best is None:
        reasons = joined([*unfit, *left_out[:3]], Phrase(" ", " "))
        raise GateworkError(_GAVE_UP.fill(count=REWRITES, faults=reasons), code="unfit")
    return best


def _states_something(pieces: list[Piece]) -> bool:
    return any(piece.kind in ("fact", "own") for piece in pieces)


def _verdicts(pieces: list[Piece], checker: Checker, earlier: Written) -> list[Verdict]:
    """A fact that the user typed was judged when they did."""
    before = {verdict.claim: verdict for verdict in earlier.verdicts}
    return [checker.verdict(p) or before[p.text] for p in pieces if p.kind == "fact"]


def _fault(piece: Piece, why: str, label: str, may_mix: bool) -> str:
    checked = piece.kind in ("fact", "own")
    relabelled = piece.kind == "fact" and label not in ("fact", "own")
    return f"“{piece.text}”: {why}" + _RELABELLED * relabelled + _UNMIX * (checked and may_mix)


def _piece(answer: dict[str, str]) -> Piece:
    return Piece(
        answer["kind"], answer["text"], answer.get("quote", ""), answer.get("starts", "nothing")
    )
