"""Carries what the user typed in an edit through the writer's later rounds, word for word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gatework.text import content_words

from .pieces import Piece, bare

_TAKES_BACK = re.compile(
    r"\b(?:remove|delete|drop|cut|omit|(?:take|leave) (?:\w+ ){0,4}out|replace|change|fix|correct"
    r"|reword|rephrase|translate|in (?:English|Chinese)|do not|don['’]t|actually|instead)\b"
    r"|删|去掉|拿掉|不要|别[提写说]|改|换|翻译|用[中英]文|其实",
    re.I,
)
_STEM = 4


def released(piece: Piece, dropped: Sequence[str], feedback: str) -> bool:
    """A sentence of theirs may go if the writer says so, and their feedback can have meant it.

    "Shorter" cannot: it neither takes anything back nor names the sentence.
    """
    if bare(piece.text) not in map(bare, dropped):
        return False
    named = {word[:_STEM] for word in content_words(feedback)}
    mentions = any(word[:_STEM] in named for word in content_words(piece.text))
    return mentions or bool(_TAKES_BACK.search(feedback))


def recognised(pieces: Sequence[Piece], typed: Sequence[Piece]) -> Iterator[Piece]:
    """Give the user's sentences back their standing, even where the writer ran them together."""
    for piece in pieces:
        rest, starts = piece.text.strip(), piece.starts
        while found := _first_in(rest, typed):
            at, own = found
            if before := rest[:at].strip():
                yield replace(piece, text=before, starts=starts)
                starts = "nothing"
            gap = own.gap if own.gap and starts == own.starts else None
            yield replace(own, starts=starts, gap=gap)
            rest, starts = rest[at + len(own.text) :].strip(), "nothing"
        if rest:
            yield replace(piece, text=rest, starts=starts)


def restored(
    pieces: Sequence[Piece], lost: Sequence[Piece], earlier: Sequence[Piece]
) -> list[Piece]:
    """Put each lost sentence in the place of its rewording, or else about where it stood."""
    done = list(pieces)
    for piece in lost:
        back = replace(piece, gap=piece.gap or None)
        if piece.starts == "title":
            done = [back, *(one for one in done if one.starts != "title")]
        elif (at := _rewording(done, piece)) is not None:
            done[at] = replace(piece, starts=done[at].starts, gap=None)
        else:
            done.insert(_place(done, earlier[: earlier.index(piece)]), back)
    return done


def _first_in(text: str, typed: Sequence[Piece]) -> tuple[int, Piece] | None:
    """Only a whole sentence counts, so "I never said: " cannot be put before theirs."""
    found = [
        (match.end() - len(one.text), one)
        for one in typed
        if (match := re.search(rf"(?:^|[.!?] |[。！？]){re.escape(one.text)}", text))
        and (match.end() == len(text) or one.text[-1] in ".!?。！？")
    ]
    return min(found, key=lambda pair: (pair[0], -len(pair[1].text)), default=None)


def _rewording(pieces: Sequence[Piece], lost: Piece) -> int | None:
    for at, one in enumerate(pieces):
        if (
            not one.typed
            and one.starts != "title"
            and bare(lost.text) in (bare(one.quote), bare(one.text))
        ):
            return at
    return None


def _place(pieces: Sequence[Piece], before: Sequence[Piece]) -> int:
    texts = [piece.text for piece in pieces]
    before = [piece for piece in before if piece.starts != "title"]
    if neighbour := next((one for one in reversed(before) if one.text in texts), None):
        return texts.index(neighbour.text) + 1
    if not before:
        return sum(piece.starts == "title" for piece in pieces[:1])
    return end_of_body(pieces)


def end_of_body(pieces: Sequence[Piece]) -> int:
    """Return the place before the links and tags that close a post."""
    end = len(pieces)
    while end and pieces[end - 1].kind in ("link", "tags"):
        end -= 1
    return end
