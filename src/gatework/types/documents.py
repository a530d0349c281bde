"""What the user saved, and its text."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from gatework.types.phrases import Language, Phrase

Media: TypeAlias = Literal["article", "document", "video", "audio", "image", "unknown"]
Origin: TypeAlias = Literal["text", "ocr", "speech"]
MarkKind: TypeAlias = Literal["page", "slide", "sheet", "time", "heading"]
BlockKind: TypeAlias = Literal["code", "table", "description", "captions", "comment", "answer"]
Speaker: TypeAlias = Literal["", "user", "relayed"]

SPEAKERS: dict[Speaker, Phrase] = {
    "user": Phrase("Your own words", "你自己的话"),
    "relayed": Phrase("Your own words, relayed by an agent", "你自己的话，由智能体转达"),
}

_PLACES: dict[MarkKind, Phrase] = {
    "page": Phrase("page {label}", "第 {label} 页"),
    "slide": Phrase("slide {label}", "第 {label} 张幻灯片"),
    "sheet": Phrase("sheet “{label}”", "工作表「{label}」"),
    "time": Phrase("at {label}", "{label} 处"),
    "heading": Phrase("“{label}”", "「{label}」"),
}
_PARTS: dict[BlockKind, Phrase] = {
    "description": Phrase("description", "简介"),
    "captions": Phrase("captions", "字幕"),
}
_OTHERS: dict[BlockKind, Phrase] = {
    "comment": Phrase("Comment by {speaker}", "{speaker} 的评论"),
    "answer": Phrase("Answer by {speaker}", "{speaker} 的回答"),
}
_SOMEONE = Phrase("another person", "他人")
_PARAGRAPH = Phrase("paragraph {label}", "第 {label} 段")


@dataclass(frozen=True)
class Highlight:
    """Words of a source that the user marked, a `note` that they wrote, or both.

    `start:end` is where `text` stands in the document, if it was found there. A note that stands
    by itself has no `text`, and `start` is then where it was put, if anywhere.
    """

    text: str = ""
    note: str = ""
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Source:
    """Something to read. `location` is an absolute path or a link.

    An item of a list may say when it was `saved` (an ISO date), and may come with its `content`,
    as plain text or HTML, which is then read in place of the link.
    """

    location: str
    title: str = ""
    media: Media = "unknown"
    tags: tuple[str, ...] = ()
    saved: str = ""
    author: str = ""
    content: str = ""
    highlights: tuple[Highlight, ...] = ()


@dataclass(frozen=True)
class Mark:
    """A page or a section that begins at `offset` and lasts until the next mark of its kind.

    A heading's `level` is lower for a larger part, as in HTML, and 0 if it is not known.
    """

    offset: int
    kind: MarkKind
    label: str
    level: int = 0


@dataclass(frozen=True)
class Block:
    """A span of a document's text that is not the author's running prose.

    A `comment` or an `answer` holds the words of someone else, `speaker` if the page names them.
    """

    start: int
    end: int
    kind: BlockKind
    speaker: str = ""


@dataclass(frozen=True)
class Document:
    """A source's plain text, with paragraphs set apart by one blank line.

    `sha256` is the hash of the file that was read, if it was a file. `gaps` says what of the
    source is not in `text`, and why. `blocks` are its code, tables and other voices.
    With a `speaker`, these are the `user`'s own words, or those that an agent `relayed` as theirs.
    """

    location: str
    text: str
    title: str = ""
    media: Media = "unknown"
    origin: Origin = "text"
    method: str = "text"
    language: Language = "en"
    sha256: str = ""
    author: str = ""
    link: str = ""
    date: str = ""
    tags: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    gaps: tuple[Phrase, ...] = ()
    blocks: tuple[Block, ...] = ()
    highlights: tuple[Highlight, ...] = ()
    speaker: Speaker = ""

    def place(self, offset: int, language: Language = "en") -> str:
        """Say where `offset` is, so that a person can find it in the original."""
        labels = {mark.kind: mark.label for mark in self.marks if mark.offset <= offset}
        parts = [
            phrase.say(language, label=labels[kind])
            for kind, phrase in _PLACES.items()
            if labels.get(kind) not in (None, "", self.title)
        ]
        if labels.keys() <= {"heading"}:
            before = bisect_right(_paragraph_starts(self.text, id(self.text)), offset)
            parts.append(_PARAGRAPH.say(language, label=before + 1))
        around = (block for block in self.blocks if block.start <= offset < block.end)
        parts[:0] = [_PARTS[block.kind].say(language) for block in around if block.kind in _PARTS]
        return Phrase(", ", "，").say(language).join(parts)

    def other_voice(self, start: int, end: int) -> Phrase | None:
        """Say whose words `start:end` are, if any of them are not the author's."""
        for block in self.blocks:
            if block.kind in _OTHERS and block.start < end and start < block.end:
                return _OTHERS[block.kind].fill(speaker=block.speaker or _SOMEONE)
        return None


@lru_cache(maxsize=1)
def _paragraph_starts(text: str, _identity: int) -> list[int]:
    """With its identity in the key, a long text is never compared with a copy of itself."""
    return [gap.end() for gap in re.finditer("\n\n", text)]


@dataclass(frozen=True)
class Extraction:
    """A source's document, or why there is none: a stable `code` and a `reason` for a person."""

    source: Source
    document: Document | None = None
    code: str = ""
    reason: Phrase | None = None
