"""A post as the writer's pieces. Its text is made from these alone, so no sentence goes unseen.

The writer's label is not trusted: whatever looks checkable is a fact, whatever it was called.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gatework import Phrase, Speaker
from gatework.text import language_of, printable, sentences

_LINK = re.compile(
    r"(?:[a-z][a-z0-9+]{0,30}://|www\.)[^\s<>\"“”，。；！？、（）「」]+"
    r"|(?<![a-z0-9.-])(?:[a-z0-9-]+\.)+"
    r"(?:[a-z]{2,}/[!-~]*|(?:com|org|net|io|ai|co|cn|dev|app|me|ly|xyz|info|gov|edu)(?![a-z]))",
    re.I,
)
_TAGS = re.compile(r"(?:[#＃]\w{1,40}[#＃]?\s*)+")
_MARKED = re.compile(
    r"\bI(?:['’]d|['’]m (?:not )?(?:sure|convinced)| (?:\w+ |don['’]t )?"
    r"(?:think|believe|suspect|doubt|feel|reckon|would|like|prefer|expect|find|hope))\b"
    r"|\bmy (?:\w+ )?(?:take|view|opinion|guess|bet|advice|read|hunch)\b|\b(?:to|for) me\b"
    r"|我(?:个人|倒|还是|更|不)?(?:觉得|认为|感觉|猜|建议|倾向|看好|会)|在我看来|依我看"
    r"|我的(?:看法|观点|建议|判断|感受|理解)|个人(?:觉得|认为|看法|观点)",
    re.I,
)
_MARKER = Phrase("My take: ", "在我看来，")
_NUMBERED_NAME = re.compile(r"[A-Z][A-Za-z]*[ -]?\d+(?:\.\d+)*(?![\d.,]*\s?%)")
_FIGURE = re.compile(
    r"\d|\b(?:three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty"
    r"|fifty|sixty|seventy|eighty|ninety|half|twice|doubled|tripled|halved|\w+fold|per ?cent"
    r"|(?:dozen|hundred|thousand|million|billion)s?)\b"
    r"|百分之|翻了?[一两]?[倍番]|[一减过]半|[二两三四五六七八九十百千万亿]+(?:[倍元年天人家名]|个月)"
    r"|[一二两三四五六七八九]成|[二两三四五六七八九十数上][十百千万亿]",
    re.I,
)
_REPORT = re.compile(
    r"\b(?:according to|announced|admitted|acquired|banned|confirmed|reported|resigned|sued|died"
    r"|launched|released|rose|fell|laid off|went bankrupt|(?:was|were|been) (?:fired|arrested"
    r"|fined|hacked)|last (?:week|month|year)|yesterday"
    r"|(?:stud(?:y|ies)|research|surveys?|data) (?:shows?|showed|found|proves?))\b"
    r"|据(?:报道|统计|说|悉)|(?:研究|数据|调查)(?:表明|显示|发现)|宣布|去年|上个月|昨天"
    r"|(?:发布|推出|收购|增长|下降|上涨|辞职|倒闭|裁员|起诉)了|被(?:捕|罚|起诉)",
    re.I,
)
# Something that happened to the author, which only their own words can show.
_EXPERIENCE = re.compile(
    r"(?i:\b(?:I|we)(?: (?:have|had)|['’]ve)?(?: (?:just|once|recently|already|never|\w+ly))? "
    r"(?:(?!(?:need|liked|expected|asked|wanted)\b)\w{2,}ed|been|was|were|had|quit|spent|bought"
    r"|paid|went|got|took|taken|ran|saw|seen|met|made|built|wrote|rode|drove|lost|won|left|gave"
    r"|did(?:n['’]t)?)\b"
    r"|\bin my (?:own )?experience\b|\b(?:my|our) (?:own )?(?:wife|husband|partner|kids?|son"
    r"|daughter|mum|mom|dad|friends?|boss|team|doctor|clients?|colleagues?)\b)"
    r"|亲测|亲身|我(?:们|自己)?(?:也|就|还|都|已经|曾经?|之前|以前|最近|上周|当时|刚刚?)*"
    r"(?![觉认感猜建倾看会想说的])[^\W的]{1,2}[了过]|我的?(?:朋友|同事|老婆|老公|孩子|妈|爸|家)"
)
_NAME = re.compile(
    r"@\w+|(?:(?<=[a-z,] )|(?<=[\u4e00-\u9fff])|(?<=[\u4e00-\u9fff] ))[A-Z][a-z]\w+", re.A
)


@dataclass(frozen=True)
class Piece:
    """`kind` is fact, own, opinion, question, tags or link; or, made by code, extract or label.

    A piece with a `speaker` rests on the user's words, which are then its `quote`. It is never
    verified: `doubts` are about its rewording, and a `warning` quotes a source that disagrees.
    One that they `typed` in an edit stays as it is, as does the white space before it, its `gap`.
    """

    kind: str
    text: str
    quote: str = ""
    starts: str = "nothing"
    speaker: Speaker = ""
    doubts: tuple[str, ...] = ()
    warning: str = ""
    typed: bool = False
    gap: str | None = None

    def for_writer(self) -> dict[str, str]:
        return {"kind": self.kind, "text": self.text, "quote": self.quote, "starts": self.starts}


def classified(piece: Piece, source: str, links: Sequence[str]) -> Piece:
    """Return the piece on one line, under the kind that its words show it to be."""
    text, kind = printable(" ".join(piece.text.split())), piece.kind
    if text in links:
        kind = "link"
    elif _TAGS.fullmatch(text):
        kind = "tags" if all(n in source for n in re.findall(r"\d+", text)) else "fact"
    elif kind in ("link", "tags") or (kind != "own" and _checkable(text, source, links)):
        kind = "fact"
    elif kind == "question" and not all(text[end - 1] in "?？" for _, end in sentences(text)):
        kind = "opinion"
    return replace(piece, kind=kind, text=text)


def foreign_links(text: str, source: str, links: Sequence[str]) -> list[str]:
    """Return the addresses that are no source's own. A site that a source names is only a name."""
    own = {link.rstrip("/") for link in links}
    return [
        address
        for found in _LINK.findall(text)
        if own.isdisjoint({found.rstrip("/.,;:!?"), address := found.rstrip("/.,;:!?)'")})
        and ("/" in address or address.casefold() not in source.casefold())
    ]


def links_in(text: str) -> list[str]:
    found = (one.rstrip(".,;:!?'") for one in _LINK.findall(text))
    return [one if "(" in one else one.rstrip(")") for one in found]


def says_it_is_opinion(sentence: str) -> bool:
    return bool(_MARKED.search(sentence))


def tells_experience(text: str) -> bool:
    return bool(_EXPERIENCE.search(text))


def bare(text: str) -> str:
    """Return a text without code's marker, in a form that ignores case, spaces and punctuation."""
    text = text.removeprefix(_MARKER.en).removeprefix(_MARKER.zh)
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def marked(pieces: Sequence[Piece]) -> list[Piece]:
    """Make the writer's first opinion say that it is one, if no sentence of the text does.

    Code marks once at most: a marker on every paragraph reads like a machine's.
    """
    if any(says_it_is_opinion(one.text) for one in pieces if one.kind in ("opinion", "own")):
        return list(pieces)
    opinions = [at for at, piece in enumerate(pieces) if piece.kind == "opinion"]
    # A title has no room for it, so one in the body is preferred.
    first = min(opinions, key=lambda at: pieces[at].starts == "title", default=None)
    return [
        replace(piece, text=_MARKER.say(language_of(piece.text)) + piece.text)
        if at == first
        else piece
        for at, piece in enumerate(pieces)
    ]


def without(pieces: Sequence[Piece], dropped: Sequence[Piece]) -> list[Piece]:
    """Drop pieces. A paragraph or a post that one of them began begins with the next instead."""
    kept, owed = [], ""
    for piece in pieces:
        if piece in dropped:
            owed = (
                piece.starts if piece.starts in ("paragraph", "post") and owed != "post" else owed
            )
        else:
            inherits = owed and piece.starts != "post"
            kept.append(replace(piece, starts=owed, gap=None) if inherits else piece)
            owed = ""
    return kept


def assemble(pieces: Sequence[Piece], *, titled: bool, thread: bool) -> tuple[str, list[str]]:
    """Return the title and the parts. There is one part, unless a `thread` is possible."""
    title, parts = "", list[str]()
    last = None
    for piece in pieces:
        if titled and piece.starts == "title" and not title:
            title = piece.text if piece.typed else piece.text.removesuffix(".").removesuffix("。")
            continue
        if last is None or (thread and piece.starts == "post"):
            parts.append(piece.text)
        else:
            parts[-1] += _between(last, piece) + piece.text
        last = piece
    return title, parts


def _between(last: Piece, piece: Piece) -> str:
    if piece.gap is not None:
        return piece.gap
    if piece.starts != "nothing" or last.starts == "title":
        return "\n\n"
    if {last.kind, piece.kind} & {"link", "tags"}:
        return " " if last.kind == piece.kind == "tags" else "\n"
    return "" if last.text[-1] in "。！？；：，」）" else " "


def _checkable(text: str, source: str, links: Sequence[str]) -> bool:
    known = source.casefold()
    for link in links:
        text = text.replace(link, " ")
    text = unicodedata.normalize("NFKC", text)
    # The digits of "Python 3.13" are part of a name, and state nothing.
    text = _NUMBERED_NAME.sub(lambda name: " " if name[0] in source else name[0], text)
    names = (name.casefold() for name in _NAME.findall(text))
    states = any(sign.search(text) for sign in (_FIGURE, _REPORT, _EXPERIENCE))
    return states or any(name not in known for name in names)
