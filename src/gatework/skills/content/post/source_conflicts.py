"""Warnings for words of the user's that a source disagrees with. The words stay."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gatework import Claim, Context, Language, Phrase, Verdict

from .instructions import is_first_person
from .own_words import share
from .pieces import Piece, bare, links_in, says_it_is_opinion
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
_SAME_SUBJECT, _HALF = 0.6, 0.5
_CITED = re.compile(r'["“「]([^"”」]+)["”」]')
_TAG = re.compile(r"(?<!\w)[#＃][^\W\d]\w*[#＃]?")
_CLAUSES = re.compile(r"[,;:] |[，；：]| (?:and|but) ")


async def against_sources(
    ctx: Context, material: Material, texts: Sequence[str]
) -> dict[str, Verdict]:
    if not (material.documents and (texts := list(dict.fromkeys(texts)))):
        return {}
    claims = [Claim(_prose(text) or text) for text in texts]
    verdicts = await ctx.verify(claims, material.documents, language=material.language)
    return {text: replace(one, claim=text) for text, one in zip(texts, verdicts, strict=True)}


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
    if verdict is None or (verdict.verdict == "supported" and "judge" in verdict.layers):
        return ""
    quote = " ".join(verdict.quote.split())
    if verdict.verdict == "contradicted":
        return _CONTRADICTS.say(language, text=verdict.claim, quote=quote or verdict.reason)
    # Rules never call a claim contradicted, so their doubts are read.
    for clause in _CLAUSES.split(_prose(verdict.claim)):
        if says_it_is_opinion(clause) or not is_first_person(clause):
            for doubt in verdict.doubts:
                if _disagrees(clause, quote, doubt):
                    return _DIFFERS.say(language, text=verdict.claim, quote=quote, reason=doubt)
    return ""


def _disagrees(clause: str, quote: str, doubt: str) -> bool:
    """The doubt must be about this clause, and the source must say something in its place.

    A doubt that quotes no words is only a low score, as any remark of their own would get.
    """
    cited = [bare(one) for one in _CITED.findall(doubt)]
    ours = [one for one in cited if one in bare(clause) or bare(clause) in one]
    if not ours:
        return False
    # The words in dispute say nothing about whether the subject is the same.
    subject = clause
    for one in _CITED.findall(doubt):
        if len(one) < len(clause) / 2:
            subject = subject.replace(one, " ")
    if share(subject, quote) < _SAME_SUBJECT:
        return False
    if any(one in bare(quote) and one not in bare(clause) for one in cited):
        return True
    # The doubt only misses something in the source, which matters where that has another figure.
    return any(
        share(theirs, clause) >= _HALF and _figures(theirs) - _figures(clause)
        for theirs in _CLAUSES.split(quote)
    )


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d+", text))


def _prose(text: str) -> str:
    """Links and tags state nothing, and would hide how close a sentence is to a source's."""
    for link in links_in(text):
        text = text.replace(link, " ") if "/" in link else text
    return " ".join(_TAG.sub(" ", text).split())
