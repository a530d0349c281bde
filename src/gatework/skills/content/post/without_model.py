"""Posts without a model: the sources' own sentences, quoted and labelled."""

from collections.abc import Callable

from gatework import GateworkError, Phrase
from gatework.text import key_sentences

from .pieces import Piece, foreign_links
from .topic_choice import Material
from .writer_checks import Written

_MOST = 4
_LABEL = Phrase("From the source:", "原文摘录：")
_TITLE = Phrase("Extracts", "摘录")
OFFLINE = Phrase(
    "No model was chosen, so these are quoted extracts, not written or verified posts. "
    "For those, run `gatework setup` or pass --model.",
    "尚未选择模型，因此这是原文摘录，并非撰写并核查过的帖子。"
    "请运行 `gatework setup` 或加上 --model。",
)
_NONE_FITS = Phrase(
    "No whole sentence of the sources can stand as this post. Give fuller sources, or a model.",
    "来源中没有能独立成帖且不超长的句子。请补充来源，或选择一个模型。",
)


def extract(
    material: Material,
    about: str,
    faults_of: Callable[[list[Piece]], list[Phrase]],
    *,
    titled: bool,
) -> Written:
    """Quote as many key sentences as fit, each whole, from the first source that has any."""
    language = material.language
    for document in material.documents:
        own = [document.link or document.location]
        own = [link for link in own if link in material.links]
        if not own and len(material.documents) == 1:
            own = material.links[:1]
        link = [Piece("link", one, starts="paragraph") for one in own]
        # The most central first, so that it is the last to be cut.
        ranked = dict.fromkeys(
            " ".join(document.text[start:end].split())
            for most in (1, 2, _MOST, 3 * _MOST)
            for start, end in key_sentences(document, most, about=about)
            if not document.other_voice(start, end)
        )
        for title in (document.title, _TITLE.say(language)):
            head = [Piece("label", title, starts="title")] * titled
            head.append(Piece("label", _LABEL.say(language), starts="paragraph"))
            quotes: list[Piece] = []
            for sentence in ranked:
                more = [*quotes, Piece("extract", f"“{sentence}”", sentence, "paragraph")]
                if not (
                    len(more) > _MOST
                    or foreign_links(sentence, material.text, material.links)
                    or faults_of([*head, *more, *link])
                ):
                    quotes = more
            if quotes:
                quotes.sort(key=lambda piece: document.text.find(piece.quote))
                return Written([*head, *quotes, *link], remarks=[OFFLINE.say(language)])
    raise GateworkError(_NONE_FITS, code="unfit")
