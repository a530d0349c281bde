"""Posts in markup that no table describes, found by their shape: alike, signed and dated."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml.html import Element, HtmlElement

from gatework.sources.document_builder import clean
from gatework.sources.markup.elements import BLOCKS, names
from gatework.sources.pages.blocks import size_of

NAME = re.compile(r"[ -](author|user-?name|nick-?name|fn|name|user|poster)(-link)? ")
PROFILE = re.compile(r"/(u|users?|people|members?|profile|space)[/-]|/@|[?&](uid|userid)=")
MAX_NAME_CHARS = 40
_TIME = re.compile(
    r"\d[-/.年]\s?\d\d?[-/.月]\s?\d|\d\d-\d\d\b|\d:\d\d|\d\s*\w+ ago\b"
    r"|\d\s*(秒|分钟|小时|天|周|个月|年)前"
    r"|昨天|今天|刚刚|\b[A-Z][a-z]{2,8}\.? \d\d?(st|nd|rd|th)?,? \d{4}|\d\.? [A-Z][a-zä]{2,8} \d{4}"
)
_MAX_TIME_CHARS = 60
_MAX_LABEL_SIZE = 24
_OF_A_POST = ("p", "pre", "blockquote", "ol")
_NO_POST = re.compile(
    r"[ -](signature|sign|actions?|tool-?bar|footer|header|head|meta|info|profile|avatar)[ -]"
)

_Shape = tuple[object, str]


class Signed(NamedTuple):
    frame: HtmlElement
    speaker: str
    parts: list[HtmlElement]


def gather(post: Signed) -> HtmlElement:
    """Move a post's words out of the page, into one element."""
    body = Element("div")
    for part in post.parts:
        part.tail = None
        body.append(part)
    return body


def find(root: HtmlElement) -> list[Signed]:
    """Return the series of two or more posts that has the most text."""
    groups: defaultdict[tuple[_Shape, _Shape], list[HtmlElement]] = defaultdict(list)
    for element in root.iter("a", "span", "b", "strong", "cite", "div"):
        is_name = _is_name(names(element)) or PROFILE.search(element.get("href", ""))
        if (
            is_name
            and len(element) < 3
            and 0 < len(clean(element.text_content())) <= MAX_NAME_CHARS
        ):
            groups[_shape(element), _shape(next(element.iterancestors()))].append(element)
    series = (_series(signatures) for signatures in groups.values() if len(signatures) > 1)
    return max(
        series, key=lambda s: sum(_own_size(p) for post in s for p in post.parts), default=[]
    )


@lru_cache(maxsize=4096)
def _is_name(spelled: str) -> bool:
    return bool(NAME.search(spelled))


def _shape(element: HtmlElement) -> _Shape:
    return element.tag, re.sub(r"\d+", "", next(iter(element.get("class", "").split()), ""))


def _series(signatures: list[HtmlElement]) -> list[Signed]:
    if len({clean(name.text_content()) for name in signatures}) < 2:
        return []
    frames = dict(_frames(signatures))
    if sum(map(_is_in_a_story, frames)) * 2 > len(frames):
        return []
    fixed = {e for frame, name in frames.items() for own in (frame, name) for e in _line(own)}
    posts = []
    for frame, name in frames.items():
        parts = list(_parts(frame, name, fixed, frames))
        times = [part for part in parts if _is_time(part)]
        dated = times or any(map(_is_time, frame.iter("time", "span", "a", "small", "em", "div")))
        texts = [p for p in parts if p not in times and not _NO_POST.search(names(p))]
        body = max(texts, key=_own_size, default=None)
        if body is not None and dated and _own_size(body):
            # The paragraphs of a post need not have an element around them.
            own = [p for p in texts if p is body or p.tag in _OF_A_POST]
            posts.append(Signed(frame, clean(name.text_content()).rstrip(":："), own))
    return posts if len(posts) * 2 > len(frames) and len(posts) > 1 else []


def _is_in_a_story(frame: HtmlElement) -> bool:
    """Teasers are signed and dated too, and so are the posts that an article quotes."""
    if frame.tag in ("blockquote", "figure") or frame.xpath("../p[string-length() > 80]"):
        return True
    labels = (link for link in frame.iter("a") if size_of(link.text_content()) > _MAX_LABEL_SIZE)
    return any(not _is_time(link) and "/" not in link.text_content() for link in labels)


def _line(element: HtmlElement) -> Iterator[HtmlElement]:
    yield element
    yield from element.iterancestors()


def _frames(signatures: list[HtmlElement]) -> Iterator[tuple[HtmlElement, HtmlElement]]:
    """A post's frame is the largest element in which its signature is the first."""
    seen = set(_line(signatures[0]))
    shapes: Counter[_Shape] = Counter()
    for name in signatures[1:]:
        if fresh := [element for element in _line(name) if element not in seen]:
            shapes[_shape(fresh[-1])] += 1
        seen.update(fresh)
    taken: set[HtmlElement] = set()
    for shape, _ in shapes.most_common(1):
        for name in signatures:
            alike = [e for e in name.iterancestors() if _shape(e) == shape]
            frame = next(
                (e for e in alike if size_of(e.text_content()) > MAX_NAME_CHARS // 2), None
            )
            if frame is not None and frame not in taken:
                taken.add(frame)
                yield frame, name


def _parts(
    holder: HtmlElement, name: HtmlElement, fixed: set[HtmlElement], frames: Container[HtmlElement]
) -> Iterator[HtmlElement]:
    """Yield the largest elements of a post that hold neither its signature nor another post."""
    for child in holder:
        if child is name or child in frames or child.tag == "script":
            continue
        if child in fixed or any(part.tag in BLOCKS and _is_time(part) for part in child):
            yield from _parts(child, name, fixed, frames)
        else:
            yield child


def _is_time(element: HtmlElement) -> bool:
    if element.tag in ("time", "relative-time"):
        return True
    text = " ".join(element.text_content().split()) if len(element) < 12 else ""
    if len(text) > _MAX_TIME_CHARS or not _TIME.search(text):
        return False
    # A short reply may name a time too.
    return not re.search(r"[。！？，]|[a-z][.!?]$", text)


def _own_size(element: HtmlElement) -> int:
    controls = element.iter("a", "button", "script")
    return size_of(element.text_content()) - sum(size_of(e.text_content()) for e in controls)
