"""A post as its reviewer sees it: each statement beside what it rests on."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace

from gatework import SPEAKERS, Document, Language, Phrase, Point, Review

from .own_words import OwnWords
from .pieces import Piece, bare
from .topic_choice import Material
from .writer_checks import Written

_FACTS = Phrase("Facts supported by the sources: {count}", "有来源支持的事实：{count} 条")
_OPINION = Phrase("Opinion, not verified: {text}", "观点，未作核查：{text}")
_OWN = Phrase("{speaker}: {text}", "{speaker}：{text}")
_REWORDED = Phrase(
    "{speaker}: {text} (reworded from “{said}”)", "{speaker}：{text}（改写自“{said}”）"
)


def remarks_on(written: Written) -> list[Phrase]:
    """Count the facts, and list all that is not verified."""
    remarks = [_FACTS.fill(count=len(written.verdicts))] * bool(written.verdicts)
    remarks += [own_line(piece) for piece in written.pieces if piece.speaker]
    return remarks + [_OPINION.fill(text=p.text) for p in written.pieces if p.kind == "opinion"]


def own_line(piece: Piece) -> Phrase:
    line = _OWN if bare(piece.text) == bare(piece.quote) else _REWORDED
    said = piece.quote.replace("\n", " / ")
    return line.fill(speaker=SPEAKERS[piece.speaker], text=piece.text, said=said)


def review_of(
    written: Written, material: Material, own: OwnWords, text: str, titled: bool
) -> Review:
    sources, language = [*material.documents, *own.documents], material.language
    verdicts = {one.claim: one for one in written.verdicts}
    points = []
    for piece in written.pieces:
        if piece.speaker:
            doubts = tuple(filter(None, (piece.warning, *piece.doubts)))
            point = Point("", piece.text, quote=piece.quote, doubts=doubts, speaker=piece.speaker)
            points.append(_located(point, sources, language))
        elif piece.text in verdicts:
            points.append(Point.of(verdicts[piece.text], sources))
        elif piece.kind == "opinion":
            points.append(Point("", piece.text, opinion=True))
        elif piece.kind == "extract":
            point = Point("", piece.text, quote=piece.quote, extract=True)
            points.append(_located(point, sources, language))
    for verdict in written.refused:
        point = Point.of(verdict, sources)
        if verdict.source in {one.location for one in own.documents}:
            # Its offsets are those of the joined text that the verifier read.
            point = _located(replace(point, start=None, end=None, place=""), sources, language)
        points.append(point)
    return Review(
        points=[replace(point, id=str(number)) for number, point in enumerate(points, 1)],
        sources=sources,
        editable="text",
        text=text,
        context=asdict(written) | {"titled": titled},
    )


def _located(point: Point, sources: Sequence[Document], language: Language) -> Point:
    """Point to the first line of its quote, in the user's words unless it is an extract."""
    pattern = re.compile(r"\s+".join(map(re.escape, point.quote.partition("\n")[0].split())))
    for number, document in enumerate(sources):
        if bool(document.speaker) != point.extract and (found := pattern.search(document.text)):
            place = document.title if document.speaker else document.place(found.start(), language)
            start, end = found.span()
            return replace(point, quote=found[0], source=number, start=start, end=end, place=place)
    return point
