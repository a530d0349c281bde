"""Decides what each of the writer's pieces rests on, and holds it against that alone.

A fact never meets the user's words, nor their words a source's support, so neither can pass as the
other. A sentence that mixes the two fails both ways, and goes back to be split.
"""

from collections.abc import Sequence
from dataclasses import replace

from gatework import Claim, Context, Phrase, Verdict

from .own_words import OwnWords, quoted_parts, resting_on
from .pieces import Piece, bare, classified, foreign_links, links_in
from .source_conflicts import against_sources, warning
from .topic_choice import Material

_FOREIGN = Phrase(
    "{link} is neither a source's link nor one that you gave.",
    "{link} 既不是来源的链接，也不是你给出的链接。",
)
_INSTRUCTION = Phrase(
    "That was an instruction about the post, and no statement. To have it said, write “add: …”.",
    "这是对写法的要求，不是要发布的内容。如果要写进去，请说「加一句：……」。",
)
_NOT_SAID = Phrase("You did not say this.", "你没有说过这句话。")
_NOT_AS_SAID = Phrase("It does not keep to your words. {reason}", "与你的原话不符。{reason}")


class Checker:
    """Remembers its verdicts, so a rewrite pays only for the pieces that changed.

    If it `warns`, what rests on the user's words is also held against the sources.
    """

    def __init__(self, ctx: Context, material: Material, own: OwnWords, *, warns: bool) -> None:
        self._ctx, self._material, self._own, self._warns = ctx, material, own, warns
        self._known = "\n".join([material.text, material.topic, own.text])
        self._sources = bare(material.text)
        self._judged: dict[tuple[str, str, str], Verdict] = {}
        self._conflicts: dict[str, Verdict] = {}

    def sorted(self, piece: Piece) -> Piece:
        """Return a piece under its true kind. Where its quote stands counts, and not its label."""
        if piece.typed:
            return piece
        piece, own = classified(piece, self._known, self._material.links), self._own
        if piece.kind == "link" and piece.text in own.links:
            return replace(piece, quote=piece.text, speaker=own.speaker_of(piece.text))
        if piece.kind in ("link", "tags"):
            return piece
        parts = quoted_parts(piece.quote)
        in_sources = bool(parts) and all(part in self._sources for part in parts)
        if in_sources and piece.kind == "fact":
            return piece
        is_theirs = piece.kind == "own" and all(part in bare(own.text) for part in parts)
        if behind := own.behind(piece) if is_theirs or not in_sources else own.repeated(piece.text):
            return resting_on(piece, behind)
        return replace(piece, kind="fact") if in_sources and piece.kind == "own" else piece

    async def failures(self, pieces: Sequence[Piece]) -> dict[Piece, str]:
        """Return why each piece that cannot stay fails."""
        language = self._material.language
        pieces = [piece for piece in pieces if not piece.typed]
        failed = {piece: why.say(language) for piece in pieces if (why := self._by_rule(piece))}
        claims = [p for p in pieces if p.kind in ("fact", "own") and p not in failed]
        facts, own = ([p for p in claims if p.kind == kind] for kind in ("fact", "own"))
        # Side by side, so that a host gets all three in one round.
        checks = [(self._verify, facts), (self._verify, own), (self._compare, own * self._warns)]
        await self._ctx.map(lambda check: check[0](check[1]), checks)
        for piece in claims:
            if (verdict := self._judged[_key(piece)]).verdict != "supported":
                as_said = _NOT_AS_SAID.say(language, reason=verdict.reason)
                failed[piece] = as_said if piece.speaker else verdict.reason
        return failed

    def verdict(self, piece: Piece) -> Verdict | None:
        return self._judged.get(_key(piece))

    def with_cautions(self, piece: Piece) -> Piece:
        if piece.typed or piece.kind != "own":
            return piece
        said = warning(self._conflicts.get(piece.text), self._material.language)
        return replace(piece, doubts=self._judged[_key(piece)].doubts, warning=said)

    def _by_rule(self, piece: Piece) -> Phrase | None:
        if foreign := foreign_links(piece.text, self._known, self._material.links):
            return _FOREIGN.fill(link=foreign[0])
        if not links_in(piece.text) and self._own.is_instruction(piece):
            return _INSTRUCTION
        if piece.kind == "own" and not piece.speaker:
            return _NOT_SAID
        return _NOT_SAID if piece.kind == "fact" and not self._material.documents else None

    async def _verify(self, pieces: list[Piece]) -> None:
        if not (
            new := [key for key in dict.fromkeys(map(_key, pieces)) if key not in self._judged]
        ):
            return
        documents = self._material.documents
        if pieces[0].kind == "own":
            documents = [self._own.as_evidence(self._material.topic, (key[2] for key in new))]
        claims = [Claim(text, quote, written_by="writer") for _, text, quote in new]
        verdicts = await self._ctx.verify(
            claims, documents, require_quote=True, language=self._material.language
        )
        self._judged |= zip(new, verdicts, strict=True)

    async def _compare(self, pieces: list[Piece]) -> None:
        new = [piece.text for piece in pieces if piece.text not in self._conflicts]
        self._conflicts |= await against_sources(self._ctx, self._material, new)


def _key(piece: Piece) -> tuple[str, str, str]:
    return piece.kind, piece.text, piece.quote
