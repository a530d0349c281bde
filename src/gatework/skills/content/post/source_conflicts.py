"""Warnings for words of the user's that a source disagrees with. The words stay."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gatework import Claim, Context, Language, Phrase, Verdict

from .instructions import is_first_person
from .own_words import share
from .pieces import Piece, says_it_is_opinion
from .topic_choice import Material

_CONTRADICTS = Phrase(
    "Warning: a source contradicts “{text}”. It says: “{quote}” Your words were kept.",
    "注意：“{text}”与来源矛盾。来源说的是：“{quote}”你的话已保留。",
)
_DIFFERS = Phrase(
    "Warning: “{text}” may differ from a source, which says: “{quote}” {reason} "
    "Your words were kept.",
    "注意：“{text}”可能与来源不符。来源说的是：“{quote}”{reason}你的话已保留。",
)
_SAME_SUBJECT = 0.6
_CLAUSES = re.compile(r"[,;:] |[，；：]| (?:and|but) ")


async def against_sources(
    ctx: Context, material: Material, texts: Sequence[str]
) -> dict[str, Verdict]:
    if not (material.documents and (texts := list(dict.fromkeys(texts)))):
        return {}
    claims = [Claim(text) for text in texts]
    verdicts = await ctx.verify(claims, material.documents, language=material.language)
    return dict(zip(texts, verdicts, strict=True))


async def with_warnings(ctx: Context, material: Material, pieces: list[Piece]) -> list[Piece]:
    """Warn of the user's statements. Those that they typed were checked at the time."""
    texts = [piece.text for piece in pieces if piece.kind == "own" and not piece.typed]
    found = await against_sources(ctx, material, texts)
    return [
        replace(piece, warning=warning(found[piece.text], material.language))
        if piece.text in found
        else piece
        for piece in pieces
    ]


def warning(verdict: Verdict | None, language: Language) -> str:
    """A source that is silent on the user's life is no conflict; one that says otherwise is."""
    if verdict is None or verdict.verdict == "supported":
        return ""
    quote = " ".join(verdict.quote.split())
    if verdict.verdict == "contradicted":
        return _CONTRADICTS.say(language, text=verdict.claim, quote=quote or verdict.reason)
    # Rules never call a claim contradicted. Their objection counts where it restates the source.
    restates = any(
        share(clause, quote) >= _SAME_SUBJECT and len(clause) > len(quote) / 8
        for clause in _CLAUSES.split(verdict.claim)
        if says_it_is_opinion(clause) or not is_first_person(clause)
    )
    # An objection that quotes no words is only a low score, as any remark of their own would get.
    differences = [doubt for doubt in verdict.doubts if re.search('["“「]', doubt)]
    if restates and differences:
        return _DIFFERS.say(language, text=verdict.claim, quote=quote, reason=differences[0])
    return ""
