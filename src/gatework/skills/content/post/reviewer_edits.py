"""The reviewer's own wording of a post. It stays word for word, and no agent writes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pydantic import TypeAdapter

from gatework import Context, Edit, Phrase, Verdict
from gatework.text import printable, sentences

from .instructions import is_first_hand
from .pieces import Piece, bare, classified, links_in
from .source_conflicts import against_sources, warning
from .topic_choice import Material
from .writer_checks import FaultsOf, Written

_NOT_USED = Phrase(
    "Your edit was not used, and this is the text from before it. {faults} You wrote: {text}",
    "你的修改未被采用，这里仍是修改前的文本。{faults} 你写的是：{text}",
)
_PARTS = Phrase(
    "A line that holds only `---` begins the next post of a thread.",
    "单独一行 `---` 表示串文的下一条从这里开始。",
)
_SPLIT = Phrase(
    "Your edit was too long for one post, so it was split between sentences.",
    "你的修改超出了单条的长度，已在句子之间分条。",
)
_AGAIN = Phrase("Try again with `gatework edit ID`.", "请用 `gatework edit ID` 再改一次。")
_BLANK_LINE = re.compile(r"\n\s*\n")


async def as_edited(
    ctx: Context, material: Material, edit: Edit, faults_of: FaultsOf, *, thread: bool
) -> Written:
    """Hold the new sentences against the sources, only to say which agree and which do not.

    If the platform would not take the text, the one from before the edit is offered again.
    """
    earlier, language = TypeAdapter(Written).validate_python(edit.context), material.language
    pieces = list(cut(edit.text, earlier.pieces, titled=edit.context["titled"], thread=thread))
    remarks = []
    if thread and faults_of(pieces) and not faults_of(split := _threaded(pieces, faults_of)):
        pieces, remarks = split, [f"{_SPLIT.say(language)} {_PARTS.say(language)}"]
    if faults := faults_of(pieces):
        said = " ".join(one.say(language) for one in [*faults, *[_PARTS] * thread, _AGAIN])
        unused = _NOT_USED.say(language, faults=said, text=edit.text)
        return Written(earlier.pieces, earlier.verdicts, [unused])
    pieces = [_named(piece, material) if piece.kind == "new" else piece for piece in pieces]
    found = await against_sources(ctx, material, [p.text for p in pieces if p.kind == "new"])
    pieces = [
        _settled(ctx, material, piece, found.get(piece.text))
        if piece.typed and not piece.quote
        else piece
        for piece in pieces
    ]
    judged = {one.claim: one for one in earlier.verdicts} | found
    verdicts = [judged[piece.text] for piece in pieces if piece.kind == "fact"]
    return Written(pieces, verdicts, remarks)


def _threaded(pieces: list[Piece], faults_of: FaultsOf) -> list[Piece]:
    """Begin a new post wherever one is full: at its last paragraph, or else at the sentence."""
    done: list[Piece] = []
    for piece in pieces:
        done.append(piece)
        if not faults_of(done):
            continue
        opening = max(at for at, one in enumerate(done) if at == 0 or one.starts != "nothing")
        for at in (opening, len(done) - 1):
            tried = [*done[:at], replace(done[at], starts="post", gap=None), *done[at + 1 :]]
            if done[at].starts != "title" and not faults_of(tried):
                done = tried
                break
    return done


def cut(text: str, earlier: list[Piece], *, titled: bool, thread: bool) -> Iterator[Piece]:
    """Cut a text into pieces. Those left alone stay what they were, and others are `new`."""
    text = printable(text).strip()
    # A title is shown without its full stop.
    known = {p.text.rstrip(".。"): p for p in earlier if p.starts == "title" and not p.typed}
    known |= {piece.text: piece for piece in earlier}
    starts, done = "title" if titled else "paragraph", 0
    for start, end in _spans(text, list(known), titled=titled):
        words, gap, done = text[start:end], text[done:start], end
        if starts == "nothing" and _BLANK_LINE.search(gap):
            starts = "paragraph"
        if thread and words == "---":
            starts = "post"
            continue
        piece = known.get(words) or Piece("new", words, typed=True)
        if piece.text != words and starts != "title":
            piece = Piece("new", words, typed=True)
        yield replace(piece, starts=starts, gap=gap if starts in ("nothing", "paragraph") else None)
        starts = "paragraph" if starts == "title" else "nothing"


def _spans(text: str, known: list[str], *, titled: bool) -> Iterator[tuple[int, int]]:
    """Yield the title, then each known piece or else each sentence."""
    done = 0
    if titled and text:
        done = len(text.partition("\n")[0].rstrip())
        yield 0, done
    ends = [end for _, end in sentences(text)]
    known = sorted(filter(None, known), key=len, reverse=True)
    while rest := text[done:].lstrip():
        start = len(text) - len(rest)
        whole = (
            start + len(one)
            for one in known
            if rest.startswith(one)
            and (start + len(one) in ends or rest[len(one) :].lstrip().startswith(tuple(known)))
        )
        done = next(whole, None) or next((end for end in ends if end > start), len(text))
        yield start, done


def _named(piece: Piece, material: Material) -> Piece:
    """Set apart what states nothing: a link, tags, or a mere mark."""
    if not bare(piece.text):
        return replace(piece, kind="label")
    if links_in(piece.text) == [piece.text]:
        return replace(piece, kind="link")
    is_tags = classified(piece, piece.text, material.links).kind == "tags"
    return replace(piece, kind="tags") if is_tags else piece


def _settled(ctx: Context, material: Material, piece: Piece, verdict: Verdict | None) -> Piece:
    """It is the user's word, unless it is impersonal and a source says the same beyond doubt."""
    if piece.kind == "label":
        return piece
    agrees = verdict and verdict.verdict == "supported" and not verdict.doubts
    if verdict and agrees and not (is_first_hand(piece.text) or links_in(piece.text)):
        return replace(piece, kind="fact", quote=verdict.quote or piece.text)
    return replace(
        piece,
        kind="own" if piece.kind == "new" else piece.kind,
        quote=piece.text,
        speaker=ctx.own_words(piece.text).speaker,
        warning=warning(verdict, material.language),
    )
