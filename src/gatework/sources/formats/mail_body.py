"""The body of a mail, in HTML or plain text. Earlier mail that it quotes is another's words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from gatework.sources.formats import plain
from gatework.sources.formats.html import read_whole
from gatework.text import language_of
from gatework.types import Block, Document, Mark

_QUOTED = re.compile(r"(?:> ?)*")
# Outlook and the Chinese mail services indent nothing: all below such a line is the earlier mail.
_EARLIER = re.compile(
    r"^(?:-{2,20} ?(?:Original Message|Forwarded message|(?:原始|转发的?|回复的原)邮件(?:信息)?"
    r"|原始郵件|轉寄的?郵件) ?-{2,20}|Begin forwarded message:"
    r"|(?:From|发件人|寄件者) ?[:：].{1,200}?\s{1,2}(?:Sent|发送时间|寄件日期) ?[:：])",
    re.IGNORECASE | re.MULTILINE,
)
_SENDER = re.compile(r"(?:From|发件人|寄件者) ?[:：] ?\"?([^\n<\"\[;]{1,80})")
_SENDER_CHARS = 300
_UNSEEN = re.compile(
    r"(?<![\w-])(?:opacity\s*:\s*0(?![.\d])|display\s*:\s*none)"
    r"|^(?=.*overflow\s*:\s*hidden).*(?<![\w-])(?:max-)?height\s*:\s*0(?![.\d])",
    re.IGNORECASE | re.DOTALL,
)
_CLASS_SELECTOR = re.compile(r"\s*([a-z]*\.[\w-]+)\s*")
# What pads a preview, so that the inbox shows nothing after it.
_PADDING = re.compile(r"(?:[\u200c\u034f](?:&nbsp;|[\s\xad\u200b\ufeff])*+){2,}")
_MAX_LONE_CELL_CHARS = 40


def from_html(markup: str) -> Document:
    tree = LexborHTMLParser(markup)
    hidden = {name for sheet in tree.css("style") for name in _hidden_classes(sheet.text())}
    for node in tree.css("body [style], body [class]"):
        style, classes = (node.attributes.get(name) or "" for name in ("style", "class"))
        selectors = [f"{tag}.{name}" for name in classes.split() for tag in ("", node.tag)]
        if _UNSEEN.search(style) or ("display" not in style and not hidden.isdisjoint(selectors)):
            node.attrs["style"] = "display:none"
        elif "yahoo_quoted" in classes:
            node.attrs["type"] = "cite"
    for table in tree.css("table"):
        if _is_layout(table):
            table.attrs["role"] = "presentation"
    return _with_earlier_mail(read_whole(_PADDING.sub(" ", tree.html or "")))


def from_plain(text: str, *, flowed: bool = False, delete_space: bool = False) -> Document:
    lines = [_unquoted(line) for line in text.split("\n")]
    if flowed:
        lines = list(_unflowed(lines, delete_space))
    runs = []
    for quoted, run in groupby(lines, key=lambda line: line[0] > 0):
        read = plain.read("\n".join(line for _, line in run).encode())
        # A greeting is no heading.
        runs.append(replace(spoken(read) if quoted else read, marks=()))
    return _with_earlier_mail(joined(runs))


def spoken(document: Document, speaker: str = "", start: int = 0) -> Document:
    """Make the text from `start` on someone else's words."""
    block = Block(start, len(document.text), "comment", speaker)
    # The first block that holds a passage names its speaker.
    named = [one for one in document.blocks if one.speaker or one.start < start]
    rest = [one for one in document.blocks if not one.speaker and one.start >= start]
    return replace(document, blocks=(*named, block, *rest))


def joined(documents: Iterable[Document]) -> Document:
    parts, at = list(documents), 0
    marks: list[Mark] = []
    blocks: list[Block] = []
    for part in parts:
        if part.text:
            marks += [replace(mark, offset=mark.offset + at) for mark in part.marks]
            blocks += [replace(one, start=one.start + at, end=one.end + at) for one in part.blocks]
            at += len(part.text) + len("\n\n")
    text = "\n\n".join(part.text for part in parts if part.text)
    return Document(
        "",
        text,
        method="mail",
        language=language_of(text),
        marks=tuple(marks),
        blocks=tuple(blocks),
        gaps=tuple(dict.fromkeys(gap for part in parts for gap in part.gaps)),
    )


def _with_earlier_mail(document: Document) -> Document:
    """Inside a marked quotation such a line says nothing new, and the reply may go on below."""
    quoted = iter([block for block in document.blocks if block.kind == "comment"])
    block = next(quoted, None)
    for line in _EARLIER.finditer(document.text):
        while block and block.end <= line.start():
            block = next(quoted, None)
        if not block or line.start() < block.start:
            sender = _SENDER.search(document.text, line.start(), line.start() + _SENDER_CHARS)
            return spoken(document, sender[1].strip() if sender else "", line.start())
    return document


def _unquoted(line: str) -> tuple[int, str]:
    marks = _QUOTED.match(line)
    assert marks is not None
    return marks[0].count(">"), line[marks.end() :]


def _unflowed(lines: list[tuple[int, str]], delete_space: bool) -> Iterator[tuple[int, str]]:
    """RFC 3676: a line that ends in a space goes on in the next of the same depth."""
    for depth, run in groupby(lines, key=lambda line: line[0]):
        pieces: list[str] = []
        for _, stuffed in run:
            line = stuffed if depth else stuffed.removeprefix(" ")
            goes_on = line.endswith(" ") and line != "-- "
            pieces.append(line[:-1] if goes_on and delete_space else line)
            if not goes_on:
                yield depth, "".join(pieces)
                pieces = []
        if pieces:
            yield depth, "".join(pieces)


def _hidden_classes(css: str) -> Iterator[str]:
    """Rules inside @media are for other screens, so only those at the top count."""
    depth, selectors, declarations = 0, "", ""
    for piece in re.split("([{}])", re.sub(r"/\*(?s:.*?)(?:\*/|\Z)", "", css)):
        if piece in ("{", "}"):
            depth = max(0, depth + (1 if piece == "{" else -1))
            if (
                not depth
                and not selectors.lstrip().startswith("@")
                and _UNSEEN.search(declarations)
            ):
                found = map(_CLASS_SELECTOR.fullmatch, selectors.split(","))
                yield from (selector[1] for selector in found if selector)
        elif depth:
            declarations = piece
        else:
            selectors = piece.rpartition(";")[2]


def _is_layout(table: LexborNode) -> bool:
    """Mail lays out pictures and columns in tables. Values have a header, or rows that align."""
    sections = [part for part in table.iter() if part.tag in ("thead", "tbody", "tfoot")]
    rows = [list(row.iter()) for section in sections for row in section.iter()]
    inner = (node for row in rows for cell in row for node in cell.traverse())
    if any(node.tag in ("table", "h3", "h4") for node in inner):
        return True
    filled = ([text for cell in row if (text := cell.text(strip=True))] for row in rows)
    wide = [row for row in filled if len(row) > 1]
    return not wide or (len(wide) == 1 and max(map(len, wide[0])) > _MAX_LONE_CELL_CHARS)
