"""Posts without a model: the user's words as they stand, and the sources' own, quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gatework import Document, GateworkError, Phrase
from gatework.text import key_sentences

from .instructions import is_first_hand, stretches
from .own_words import OwnWords, Statement, resting_on
from .pieces import Piece, bare, foreign_links, without
from .removals import names, requests
from .topic_choice import Material
from .typed_pieces import end_of_body
from .writer_checks import FaultsOf, Written

_MOST = 4
# Words that fit more sentences than this name none of them clearly.
_MOST_NAMED = 3
_LABEL = Phrase("From the source:", "原文摘录：")
_TITLE, _OWN_TITLE = Phrase("Extracts", "摘录"), Phrase("A note", "随记")
OFFLINE = Phrase(
    "No model was chosen, so these are quoted extracts, not written or verified posts. "
    "For those, run `gatework setup` or pass --model.",
    "尚未选择模型，因此这是原文摘录，并非撰写并核查过的帖子。"
    "请运行 `gatework setup` 或加上 --model。",
)
AS_WRITTEN = Phrase(
    "No model was chosen, so your words stand as you wrote them. "
    "To have them made into a post, run `gatework setup` or pass --model.",
    "尚未选择模型，因此你的话按原样保留。如需改写成帖子，请运行 `gatework setup` 或加上 --model。",
)
_NOT_FOLLOWED = Phrase(
    "Rules cannot follow “{words}”. Change the text with `gatework edit ID`, or choose a model.",
    "规则无法照办“{words}”。请用 `gatework edit ID` 自行修改，或选择一个模型。",
)
_NOT_FOUND = Phrase(
    "Rules could not take out “{words}”: it names no sentence clearly, or one that the post needs. "
    "Quote the sentence, or change the text with `gatework edit ID`.",
    "规则未能删去“{words}”：看不出指的是哪一句，或者帖子少不了这一句。"
    "请引用原句，或用 `gatework edit ID` 自行修改。",
)
_TAKEN_OUT = Phrase("Taken out, as you asked: {text}", "已按你的要求删去：{text}")
_NONE_FITS = Phrase(
    "No whole sentence of the sources or of yours can stand as this post. "
    "Give fuller sources, shorter sentences, or a model.",
    "来源和你的话中都没有能独立成帖且不超长的句子。请补充来源、把句子写短，或选择一个模型。",
)


def compose(
    material: Material, own: OwnWords, about: str, faults_of: FaultsOf, *, titled: bool
) -> Written:
    """Put the user's statements first, then as many key sentences of one source as fit."""
    said = [one for one in own.statements if _can_stand(one, material)]
    asking = [*own.said_in("angle"), *own.said_in("feedback")]
    tries = [(one, [one.title, _TITLE.say(material.language)]) for one in material.documents]
    for document, titles in tries:
        for title in titles:
            head, link = [Piece("label", title, starts="title")] * titled, _link(material, document)
            head += _fitting(said, lambda more: faults_of([*head, *more, *link]))  # noqa: B023
            if quotes := _extracts(material, document, about, head, link, faults_of):
                return _written([*head, *quotes, *link], material, own, asking)
    link = [one for document in material.documents[:1] for one in _link(material, document)]
    for title in (material.topic, *_openings(said), _OWN_TITLE.say(material.language)):
        head = [Piece("label", title, starts="title")] * titled
        if body := _fitting(said, lambda more: faults_of([*head, *more, *link])):  # noqa: B023
            return _written([*head, *body, *link], material, own, asking)
    raise GateworkError(_NONE_FITS, code="unfit")


def added_to(edited: Written, material: Material, own: OwnWords, faults_of: FaultsOf) -> Written:
    """After an edit the text is the user's, so the latest feedback only adds or takes out."""
    stated = bare("".join(piece.text for piece in edited.pieces))
    feedback = own.said_in("feedback")[-1:]
    latest = [one for one in own.statements if one.document in feedback]
    new = [one for one in latest if one.sure and one.bare not in stated]
    end = end_of_body(edited.pieces)
    head, tail = edited.pieces[:end], edited.pieces[end:]
    body = _fitting(new, lambda more: faults_of([*head, *more, *tail]))
    written = _written([*head, *body, *tail], material, own, feedback)
    kept = {piece.text for piece in written.pieces}
    return replace(written, verdicts=[one for one in edited.verdicts if one.claim in kept])


def removes(feedback: str) -> bool:
    return any(removing for _, removing in requests(feedback))


def _can_stand(statement: Statement, material: Material) -> bool:
    """Beside a source, an angle such as "the cost" only steers the choice of sentences."""
    if statement.sure or statement.channel != "angle":
        return statement.sure
    is_sentence = statement.text[-1] in ".!。！" or is_first_hand(statement.text)
    return is_sentence or not material.documents


def _written(
    given: list[Piece], material: Material, own: OwnWords, asking: Sequence[Document]
) -> Written:
    """Take out what the texts in `asking` name, and say what else they ask."""
    pieces, answers = given, []
    for number, document in enumerate(asking):
        # What they state along with a request, or after it, is not what it names.
        later = {one.text for one in own.statements if one.document in asking[number:]}
        for words, removing in _asked(document, own):
            if not removing:
                answers.append(_NOT_FOLLOWED.fill(words=words))
                continue
            named = [one for one in given if one.text not in later and names(words, one.text)]
            if named and _can_go(named, pieces):
                texts = {one.text for one in named}
                pieces = without(pieces, [one for one in pieces if one.text in texts])
                answers += [_TAKEN_OUT.fill(text=one.text) for one in named]
            elif named or not any(names(words, one) for one in own.asides):
                answers.append(_NOT_FOUND.fill(words=words))
    quotes = any(piece.kind == "extract" for piece in pieces)
    if not quotes:
        label = _LABEL.say(material.language)
        pieces = without(pieces, [one for one in pieces if one.text == label and not one.typed])
    remarks = [OFFLINE] * quotes + [AS_WRITTEN] * any(piece.speaker for piece in pieces)
    said = dict.fromkeys(remark.say(material.language) for remark in [*remarks, *answers])
    return Written(pieces, remarks=[*said, *own.unused(given, material.language)])


def _asked(document: Document, own: OwnWords) -> Iterator[tuple[str, bool]]:
    for one in stretches(document.text, feedback=document in own.said_in("feedback")):
        instruction = document.text[one.start : one.end]
        if one.instructs and removes(instruction):
            yield from requests(instruction)
        elif one.instructs:
            yield instruction, False


def _can_go(named: Sequence[Piece], pieces: Sequence[Piece]) -> bool:
    body = [one for one in pieces if one.kind in ("own", "fact", "extract")]
    stays = {one.text for one in body if one.starts != "title"} - {one.text for one in named}
    return bool(stays) and len(named) <= _MOST_NAMED and all(p.starts != "title" for p in named)


def _fitting(said: Sequence[Statement], faults_of: FaultsOf) -> list[Piece]:
    """Lay out as many statements as fit. What feedback added comes last, but is the last cut."""
    added = _laid_out([one for one in said if one.channel == "feedback"], faults_of)
    given = [one for one in said if one.channel != "feedback"]
    return [*_laid_out(given, lambda more: faults_of([*more, *added])), *added]


def _laid_out(said: Sequence[Statement], faults_of: FaultsOf) -> list[Piece]:
    """Keep the user's lines and paragraphs, go on in a thread if need be, and stop when full."""
    pieces: list[Piece] = []
    for last, one in zip([None, *said], said, strict=False):
        piece = resting_on(Piece("own", one.text, starts="paragraph"), [one])
        if last and last.document is one.document:
            gap = one.document.text[last.stretch.end : one.stretch.start]
            if not gap.strip() and gap.count("\n") < 2:
                piece = replace(piece, starts="nothing", gap=gap)
        if faults_of([*pieces, piece]):
            piece = replace(piece, starts="post", gap=None)
            if faults_of([*pieces, piece]):
                break
        pieces.append(piece)
    return pieces


def _openings(said: Sequence[Statement]) -> list[str]:
    return [re.split(r"[,;] |[，；]", one.text)[0] for one in said[:1]]


def _link(material: Material, document: Document) -> list[Piece]:
    own = [link for link in [document.link or document.location] if link in material.links]
    if not own and len(material.documents) == 1:
        own = material.links[:1]
    return [Piece("link", one, starts="paragraph") for one in own]


def _extracts(
    material: Material,
    document: Document,
    about: str,
    head: list[Piece],
    link: list[Piece],
    faults_of: FaultsOf,
) -> list[Piece]:
    """Return a label and as many key sentences as fit, each whole, or nothing."""
    # The most central first, so that it is the last to be cut.
    ranked = dict.fromkeys(
        " ".join(document.text[start:end].split())
        for most in (1, 2, _MOST, 3 * _MOST)
        for start, end in key_sentences(document, most, about=about)
        if not document.other_voice(start, end)
    )
    label = Piece("label", _LABEL.say(material.language), starts="paragraph")
    quotes: list[Piece] = []
    for sentence in ranked:
        more = [*quotes, Piece("extract", f"“{sentence}”", sentence, "paragraph")]
        if not (
            len(more) > _MOST
            or foreign_links(sentence, material.text, material.links)
            or faults_of([*head, label, *more, *link])
        ):
            quotes = more
    quotes.sort(key=lambda piece: document.text.find(piece.quote))
    return [label, *quotes] if quotes else []
