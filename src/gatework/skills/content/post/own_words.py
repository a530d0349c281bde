"""What the user has said for one post, and which of it a piece rests on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from gatework import Context, Document, Language, Phrase, Speaker
from gatework.text import content_words, language_of, sentences

from .asides import asides
from .instructions import Stretch, stretches
from .pieces import Piece, bare, links_in

ANGLE, ANSWER = Phrase("Your angle", "你想说的话"), Phrase("Your answer", "你的回答")
_FEEDBACK, _EDIT = Phrase("Your feedback", "你的意见"), Phrase("Your edit", "你的修改")
# People leave out "I" and say "it", so without this a judge could not tell who played what.
_WHOSE = Phrase(
    "These are my own words, on the subject “{topic}”. Where no person is named, it is I.",
    "以下是我本人的话，谈的是“{topic}”。省略的主语都是我。",
)
_UNUSED = Phrase("Your words that this does not state: {words}", "你的这些话没有写进正文：{words}")
_GUESSED = Phrase(
    "“{words}” was taken as an instruction. To have it said, write “add: …”.",
    "“{words}”被当作对写法的要求。如果要写进去，请说「加一句：……」。",
)
_ASIDES = Phrase(
    "Left out, as meant for you alone: {words} To have one said, use `gatework edit ID`.",
    "这些话像是写给你自己的，未写入正文：{words}如果要写进去，请用 `gatework edit ID`。",
)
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
    """Instructions and `asides` are kept apart from `statements`, so nothing can rest on one.

    `notes` are the user's files with their asides blanked out.
    """

    def __init__(self, said: Iterable[tuple[Channel, Document]]) -> None:
        self._said = list(said)
        self.documents = [document for _, document in self._said]
        self.statements: list[Statement] = []
        self.instructions: list[str] = []
        self._guessed: list[str] = []
        self.asides: list[str] = []
        self.notes: list[Document] = []
        for channel, document in self._said:
            private = self._set_aside(document) if channel == "notes" else set()
            for one in _stretches(channel, document):
                if one.instructs:
                    self.instructions.append(document.text[one.start : one.end])
                    self._guessed += self.instructions[-1:] * one.guessed
                elif (one.start, one.end) not in private:
                    self.statements.append(Statement(document, channel, one))

    def _set_aside(self, note: Document) -> set[tuple[int, int]]:
        spans, text = asides(note, list(sentences(note.text))), note.text
        for start, end in spans:
            self.asides.append(" ".join(text[start:end].split()))
            text = text[:start] + " " * (end - start) + text[end:]
        is_private = spans and note.title not in text and note.title in note.text
        self.notes.append(replace(note, text=text, title="" if is_private else note.title))
        return set(spans)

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
        said = [*(one for channel, one in self._said if channel != "notes"), *self.notes]
        return list(dict.fromkeys(link for one in said for link in links_in(one.text)))

    def said_in(self, channel: Channel) -> list[Document]:
        return [document for one, document in self._said if one == channel]

    def speaker_of(self, link: str) -> Speaker:
        return next((one.speaker for one in self.documents if link in one.text), "")

    def quoted(self, quote: str) -> list[Statement]:
        """Return the statements that a quote copies, whole or in part, in any order."""
        whole, parts = bare(quote), quoted_parts(quote)
        exact = {one.bare for one in self.statements} & set(parts)
        parts = [part for part in parts if part not in exact]
        holders = {
            next((one.bare for one in self.statements if part in one.bare), None) for part in parts
        }
        return [
            one
            for one in self.statements
            if one.bare and (one.bare in exact | holders or (parts and one.bare in whole))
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
        rest = _words(piece.text) - _words(passage(cited))
        supplied = {one.text: rest & _words(one.text) for one in self.statements}
        most = max(supplied, key=lambda text: len(supplied[text]))
        return [
            one
            for one in self.statements
            if one in cited
            or (supplied[one.text] and share(one.text, piece.text) >= _DRAWS_ON)
            or (one.text == most and 0 < len(rest) <= 2 * len(supplied[most]))
        ]

    def is_instruction(self, piece: Piece) -> bool:
        """Say whether a piece repeats an instruction, or cites nothing else."""
        asked = [bare(one) for one in [*self.instructions, *self.asides]]
        if self.behind(piece):
            return False
        quote = bare(piece.quote)
        cites = piece.kind == "own" and quote and any(quote in one or one in quote for one in asked)
        return bool(cites) or bare(piece.text) in asked

    def as_evidence(self, topic: str, quotes: Iterable[str]) -> Document:
        """Return one text for the verifier, in which each quote stands in one piece."""
        # Notes go whole, since their headings say what a line is about.
        said = [one.text for one in self.notes]
        said += [one.text for one in self.statements if one.channel != "notes"]
        said += [quote for quote in dict.fromkeys(quotes) if bare(quote) not in bare("".join(said))]
        text = "\n\n".join(filter(None, [_WHOSE.say(language_of(self.text), topic=topic), *said]))
        return replace(self.statements[0].document, text=text, marks=(), blocks=())

    def unused(self, pieces: Sequence[Piece], language: Language) -> list[str]:
        """Return remarks that name what they stated, or may have, and no piece rests on."""
        used = "\n".join(bare(one.quote if one.speaker else one.text) for one in pieces)
        left = [one for one in self.statements if one.bare not in used]
        # What they said for this post matters more than a line of their notes.
        left.sort(key=lambda one: one.channel == "notes")
        named = list(dict.fromkeys(f"“{one.text}”" for one in left))
        words = " ".join(named[:_MOST_NAMED])
        if more := len(named[_MOST_NAMED:]):
            words = _MORE.say(language, words=words, count=more)
        guesses = [_GUESSED.say(language, words=one) for one in self._guessed]
        private = " ".join(f"“{one}”" for one in self.asides if bare(one) not in used)
        remarks = [_ASIDES.say(language, words=private)] * bool(private)
        return remarks + [_UNUSED.say(language, words=words)] * bool(named) + guesses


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
    wanted = _words(text)
    return len(wanted & _words(within)) / len(wanted) if wanted else 0.0


@lru_cache(maxsize=16384)
def _words(text: str) -> frozenset[str]:
    return frozenset(content_words(text))


def _stretches(channel: Channel, document: Document) -> Iterator[Stretch]:
    if channel in ("angle", "feedback"):
        yield from stretches(document.text, feedback=channel == "feedback")
        return
    spans = [
        (start, end)
        for start, end in sentences(document.text)
        if not document.other_voice(start, end)
    ]
    is_title = document.marks and len(spans) > 1 and document.text[: spans[0][1]] == document.title
    body = spans[1:] if is_title else spans
    yield from (Stretch(start, end, instructs=False, sure=True) for start, end in body)
