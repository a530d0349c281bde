"""A post as its reviewer sees it, and their own wording held to the writer's rules."""

import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace

from pydantic import TypeAdapter

from gatework import Claim, Context, Edit, Phrase, Point, Review, Verdict
from gatework.text import printable, sentences

from .pieces import Piece, classified, foreign_links, says_it_is_opinion, without
from .topic_choice import Material
from .writer_checks import FOREIGN, LEFT_OUT, Written

_NOT_USED = Phrase(
    "Your edit was not used, and this is the text from before it. {faults} You wrote: {text}",
    "你的修改未被采用，这里仍是修改前的文本。{faults} 你写的是：{text}",
)
_NOTHING_LEFT = Phrase("No sentence of it passed.", "其中没有任何句子通过核查。")
_AS_OPINION = Phrase(
    "To keep a sentence as your opinion, begin it with “I think”.",
    "若想作为个人观点保留，请以「我认为」开头。",
)


def review_of(written: Written, material: Material, text: str, titled: bool) -> Review:
    sources, verdicts = material.documents, {one.claim: one for one in written.verdicts}
    points = []
    for piece in written.pieces:
        if piece.text in verdicts:
            points.append(Point.of(verdicts[piece.text], sources))
        elif piece.kind == "opinion":
            points.append(Point("", piece.text, opinion=True))
        elif piece.kind == "extract":
            points.append(_extract(piece, material))
    points += [Point.of(verdict, sources) for verdict in written.refused]
    return Review(
        points=[replace(point, id=str(number)) for number, point in enumerate(points, 1)],
        sources=sources,
        editable="text",
        text=text,
        context=asdict(written) | {"titled": titled},
    )


async def as_edited(
    ctx: Context, material: Material, edit: Edit, faults_of: Callable[[list[Piece]], list[Phrase]]
) -> Written:
    """Verify the new sentences, and leave out those that fail. No agent writes.

    If what remains does not suit the platform, the text from before the edit is offered again.
    """
    earlier = [Piece(**one) for one in edit.context["pieces"]]
    before = TypeAdapter(list[Verdict]).validate_python(edit.context["verdicts"])
    pieces = list(_pieces(edit.text, earlier, material, edit.context["titled"]))
    language, judged = material.language, {one.claim: one for one in before}
    failed = {
        piece: FOREIGN.say(language, link=foreign[0])
        for piece in pieces
        if (foreign := foreign_links(piece.text, material.text, material.links))
    }
    facts = [piece for piece in pieces if piece.kind == "fact" and piece not in failed]
    new = [text for text in dict.fromkeys(piece.text for piece in facts) if text not in judged]
    verdicts = await ctx.verify([Claim(text) for text in new], material.documents)
    judged |= zip(new, verdicts, strict=True)
    refused = [verdict for verdict in verdicts if verdict.verdict != "supported"]
    failed |= {p: judged[p.text].reason for p in facts if judged[p.text] in refused}
    remarks = [LEFT_OUT.say(language, text=p.text, reason=why) for p, why in failed.items()]
    remarks += [_AS_OPINION.say(language)] * bool(refused)
    kept = without(pieces, list(failed))
    has_body = any(piece.starts != "title" for piece in kept)
    if faults := faults_of(kept) if has_body else [_NOTHING_LEFT]:
        said = " ".join(fault.say(language) for fault in faults)
        unused = _NOT_USED.say(language, faults=said, text=edit.text)
        return Written(earlier, before, [unused], refused)
    return Written(kept, [judged[p.text] for p in kept if p.kind == "fact"], remarks, refused)


def _pieces(text: str, earlier: list[Piece], material: Material, titled: bool) -> Iterator[Piece]:
    """Cut a text into pieces. Those that the edit left alone stay what they were."""
    # A title is shown without its full stop.
    known = {p.text.rstrip(".。"): p for p in earlier if p.starts == "title"}
    known |= {piece.text: piece for piece in earlier}
    starts = "title" if titled else "paragraph"
    for paragraph in re.split(r"\n\s*\n", text):
        if paragraph.strip() == "---":
            starts = "post"
            continue
        lines = [paragraph] if starts == "title" else paragraph.splitlines()
        for line in filter(None, (" ".join(printable(line).split()) for line in lines)):
            ends = [*[end for _, end in sentences(line) if starts != "title"][:-1], len(line)]
            at = 0
            while at < len(line):
                later = [end for end in ends if end > at]
                end = next((e for e in later[:8][::-1] if line[at:e].strip() in known), later[0])
                words = line[at:end].strip()
                yield replace(known.get(words) or _new(words, material), starts=starts)
                at, starts = end, "nothing"
        starts = "paragraph"


def _new(text: str, material: Material) -> Piece:
    """A sentence states a fact, unless it asks something or says that it is an opinion."""
    kind = "opinion" if says_it_is_opinion(text) else "question" if text[-1] in "?？" else "fact"
    return classified(Piece(kind, text), material.text, material.links)


def _extract(piece: Piece, material: Material) -> Point:
    point = Point("", piece.text, quote=piece.quote, extract=True)
    pattern = re.compile(r"\s+".join(map(re.escape, piece.quote.split())))
    for number, document in enumerate(material.documents):
        if found := pattern.search(document.text):
            place = document.place(found.start(), material.language)
            start, end = found.span()
            return replace(point, quote=found[0], source=number, start=start, end=end, place=place)
    return point
