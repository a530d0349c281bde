"""What the user has said for one post, and which of it a piece rests on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from gatework import Context, Document, Language, Phrase, Speaker
from gatework.text import content_words, language_of, sentences

from .instructions import Stretch, stretches
from .pieces import Piece, bare, links_in

ANGLE, ANSWER = Phrase("Your angle", "你想说的话"), Phrase("Your answer", "你的回答")
_FEEDBACK, _EDIT = Phrase("Your feedback", "你的意见"), Phrase("Your edit", "你的修改")
# People leave out "I", and without this a judge could not tell who coughed.
_WHOSE = Phrase(
    "These are my own words. Where no subject is named, it is I.",
    "以下是我本人的话，省略的主语都是我。",
)
_UNUSED = Phrase("Your words that this does not state: {words}", "你的这些话没有写进正文：{words}")
_MORE = Phrase("{words} and {count} more", "{words}及另外 {count} 句")
_MOST_NAMED = 5
# Shares of the content words of one text that another must hold, to draw on it or to repeat it.
_DRAWS_ON, _REPEATS = 0.6, 0.8
_ELLIPSIS = re.compile(r"\.{3,}|…+")

Channel = Literal["angle", "notes", "feedback", "edit"]


@dataclass(frozen=True)
class Statement:
    """A sentence of the user's, or the part of one that is no instruction."""

    document: Document
    channel: Channel
    stretch: Stretch

    @cached_property
    def text(self) -> str:
        return " ".join(self.document.text[self.stretch.start : self.stretch.end].split())

    @property
    def sure(self) -> bool:
        return self.stretch.sure

    @cached_property
    def bare(self) -> str:
        return bare(self.text)


class OwnWords:
    """Instructions are kept apart from `statements`, so nothing can rest on one."""

    def __init__(self, said: Iterable[tuple[Channel, Document]]) -> None:
        self._said = list(said)
        self.documents = [document for _, document in self._said]
        self.statements: list[Statement] = []
        self.instructions: list[str] = []
        for channel, document in self._said:
            for one in _stretches(channel, document):
                if one.instructs:
                    self.instructions.append(document.text[one.start : one.end])
                else:
                    self.statements.append(Statement(document, channel, one))

    @classmethod
    def of(
        cls,
        ctx: Context,
        given: Sequence[Document],
        angle: str = "",
        feedback: Sequence[str] = (),
        pieces: Sequence[Piece] = (),
    ) -> "OwnWords":
        """Add to what was `given` at the start the feedback, and the typed ones of `pieces`."""
        # A run from before angles were sources has its angle only as an argument.
        if angle.strip() and not given:
            given = [ctx.own_words(angle, ANGLE)]
        said: list[tuple[Channel, Document]] = [(channel_of(one), one) for one in given]
        said += [("feedback", ctx.own_words(one, _FEEDBACK)) for one in feedback]
        said += [
            ("edit", replace(ctx.own_words(piece.text, _EDIT), speaker=piece.speaker))
            for piece in pieces
            if piece.typed and piece.speaker
        ]
        return cls(said)

    @cached_property
    def text(self) -> str:
        return "\n".join(one.text for one in self.statements)

    @property
    def links(self) -> list[str]:
        """An address that they gave counts even within an instruction, such as "link to …"."""
        return list(dict.fromkeys(link for one in self.documents for link in links_in(one.text)))

    def said_in(self, channel: Channel) -> list[Document]:
        return [document for one, document in self._said if one == channel]

    def speaker_of(self, link: str) -> Speaker:
        return next((one.speaker for one in self.documents if link in one.text), "")

    def quoted(self, quote: str) -> list[Statement]:
        """Return the statements that a quote copies, whole or in part, in any order."""
        whole, parts = bare(quote), quoted_parts(quote)
        exact = [one for one in self.statements if one.bare and one.bare in parts]
        parts = [part for part in parts if all(part != one.bare for one in exact)]
        return [
            one
            for one in self.statements
            if one in exact
            or (parts and one.bare and one.bare in whole)
            or any(part in one.bare for part in parts)
        ]

    def repeated(self, text: str) -> list[Statement]:
        """Return the statements that a text only says again."""
        said = bare(text)
        return [
            one
            for one in self.statements
            if one.bare and said.removeprefix("我") == one.bare.removeprefix("我")
        ] or [
            one
            for one in self.statements
            if share(text, one.text) >= _REPEATS and share(one.text, text) >= _DRAWS_ON
        ]

    def behind(self, piece: Piece) -> list[Statement]:
        """Return what a piece rests on. A writer who joins two sentences often quotes only one."""
        if not (cited := self.quoted(piece.quote) or self.repeated(piece.text)):
            return []
        rest = set(content_words(piece.text)) - set(content_words(passage(cited)))
        return [
            one
            for one in self.statements
            if one in cited
            or (share(one.text, piece.text) >= _DRAWS_ON and rest & set(content_words(one.text)))
        ]

    def is_instruction(self, piece: Piece) -> bool:
        """Say whether a piece repeats an instruction, or cites nothing else."""
        asked = [bare(one) for one in self.instructions]
        if self.behind(piece):
            return False
        quote = bare(piece.quote)
        cites = piece.kind == "own" and quote and any(quote in one or one in quote for one in asked)
        return bool(cites) or bare(piece.text) in asked

    def as_evidence(self, quotes: Iterable[str]) -> Document:
        """Return one text for the verifier, in which each quote stands in one piece."""
        language = language_of(self.text)
        joined = [quote for quote in dict.fromkeys(quotes) if quote not in self.text]
        text = "\n\n".join([_WHOSE.say(language), self.text, *joined])
        return replace(self.statements[0].document, text=text, marks=(), blocks=())

    def unused(self, pieces: Sequence[Piece], language: Language) -> list[str]:
        """Return a remark that names the statements on which no piece rests, if there are any."""
        used = "\n".join(bare(one.quote if one.speaker else one.text) for one in pieces)
        left = [one for one in self.statements if one.bare not in used]
        # What they said for this post matters more than a line of their notes.
        left.sort(key=lambda one: one.channel == "notes")
        named = list(dict.fromkeys(f"“{one.text}”" for one in left))
        words = " ".join(named[:_MOST_NAMED])
        if more := len(named[_MOST_NAMED:]):
            words = _MORE.say(language, words=words, count=more)
        return [_UNUSED.say(language, words=words)] if named else []


def channel_of(document: Document) -> Channel:
    return "angle" if document.location.startswith("user:") else "notes"


def quoted_parts(quote: str) -> list[str]:
    """Return a quote's sentences, bare. They need not have stood together."""
    parts = (part[start:end] for part in _ELLIPSIS.split(quote) for start, end in sentences(part))
    return list(filter(None, map(bare, parts)))


def passage(statements: Sequence[Statement]) -> str:
    return "\n".join(dict.fromkeys(one.text for one in statements))


def resting_on(piece: Piece, statements: Sequence[Statement]) -> Piece:
    relayed = any(one.document.speaker == "relayed" for one in statements)
    speaker: Speaker = "relayed" if relayed else "user"
    return replace(piece, kind="own", quote=passage(statements), speaker=speaker)


def share(text: str, within: str) -> float:
    """Return how much of a text's content words another text has."""
    wanted = set(content_words(text))
    return len(wanted & set(content_words(within))) / len(wanted) if wanted else 0.0


def _stretches(channel: Channel, document: Document) -> Iterator[Stretch]:
    if channel in ("angle", "feedback"):
        yield from stretches(document.text)
        return
    headings = {mark.offset for mark in document.marks if mark.kind == "heading"}
    spans = [
        (start, end)
        for start, end in sentences(document.text)
        if not document.other_voice(start, end)
    ]
    body = [span for span in spans if span[0] not in headings] or spans
    yield from (Stretch(start, end, instructs=False, sure=True) for start, end in body)
