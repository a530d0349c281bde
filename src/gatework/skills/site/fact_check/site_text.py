"""Finds the words and the links in a site's files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# English only: these are HTML tags.
_INLINE = frozenset(
    "a abbr b bdi br cite code data del em i ins kbd mark q s small span strong sub sup time "  # noqa: SIM905
    "tspan u wbr".split()
)
_SPOKEN = ("alt", "title", "aria-label", "aria-description", "placeholder")
_TECHNICAL = ("xmlns", "type", "rel", "style", "name", "d", "role")
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`"""
_SCRIPT = re.compile(rf"(?P<comment>/\*.*?\*/|//[^\n]*)|(?<!\\)(?:{_STRING})", re.DOTALL)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})")


@dataclass(frozen=True)
class Block:
    """Words that a visitor meets together. `parts` are those of its inline elements."""

    text: str
    where: str
    tag: str
    element: "Element | None" = None
    parts: tuple["Block", ...] = ()


@dataclass
class Contents:
    """`literals` are the strings of scripts; `asides` are comments and attributes."""

    blocks: list[Block] = field(default_factory=list)
    literals: list[Block] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)
    links: list[Block] = field(default_factory=list)


def unescaped(script: str) -> str:
    return _ESCAPE.sub(lambda match: _character(match[1] or match[2]), script)


def _character(code: str) -> str:
    """Half of an emoji, as a script escapes one, is no text that could be stored or sent."""
    return chr(int(code, 16)).encode(errors="ignore").decode()


def read(files: Mapping[str, str]) -> Contents:
    """Return what the files hold, whether or not a browser shows it at first."""
    contents = Contents()
    shown = {name for text in files.values() for name in re.findall(r"attr\(\s*([\w-]+)", text)}
    for path, text in files.items():
        suffix = path.lower().rpartition(".")[2]
        if suffix in ("html", "htm", "svg"):
            _markup(text, path, (*_SPOKEN, *sorted(shown)), contents)
        elif suffix == "css":
            _style(text, path, contents)
        elif suffix in ("js", "mjs", "json"):
            _script(text, path, contents)
        else:
            contents.asides.append(Block(text, path, "file"))
    return contents


def _markup(text: str, path: str, spoken: tuple[str, ...], contents: Contents) -> None:
    from lxml import etree

    root = etree.fromstring(text.encode() or b" ", etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return
    contents.blocks += _blocks(root, path)
    contents.asides += [Block(c, path, "comment") for c in re.findall(r"(?s)<!--(.*?)-->", text)]
    for element in root.iter(etree.Element):
        where = f"{path}:{element.sourceline}"
        if element.tag == "script":
            _script(element.text or "", where, contents)
        elif element.tag == "style":
            _style(element.text or "", where, contents)
        about = element.get("name") or element.get("property") or ""
        described = element.tag == "meta" and about.endswith(("description", "title", "keywords"))
        for name, value in element.items():
            block = Block(value, f"{where} {name}", "attribute")
            if name in spoken or (described and name == "content"):
                contents.blocks.append(block)
            elif name in ("href", "action", "xlink:href"):
                contents.links.append(block)
            elif name.startswith("on"):
                _script(value, where, contents)
            elif not name.startswith(_TECHNICAL[0]) and name not in _TECHNICAL:
                contents.asides.append(block)


def _is_inline(element: "Element") -> bool:
    return all(one.tag in _INLINE or not "".join(_texts(one)).strip() for one in element.iter())


def _texts(element: "Element") -> Iterator[str]:
    if isinstance(element.tag, str) and element.tag not in ("script", "style"):
        yield element.text or ""
        for child in element:
            yield from _texts(child)
            yield child.tail or ""


def _joined(texts: list[str]) -> str:
    """Elements are set apart, except single letters, which are a drop capital or an animation."""
    spaced = (t if len(t) == 1 and t.isalpha() else f"{t} " for t in texts if t)
    return " ".join("".join(spaced).split())


def _blocks(element: "Element", path: str) -> Iterator[Block]:
    if not isinstance(element.tag, str) or element.tag in ("script", "style"):
        return
    where, tag = f"{path}:{element.sourceline} <{element.tag}>", element.tag
    texts, loose = [element.text or ""], [element.text or ""]
    parts: list[Block] = []
    for child in (*element, None):
        if child is not None and _is_inline(child):
            texts += _texts(child)
            parts += _blocks(child, path)
        else:
            if text := _joined(texts):
                # Beside loose words, an inline element is a part of their sentence.
                apart = not any(char.isalnum() for char in "".join(loose))
                yield Block(text, where, tag, element, tuple(parts) if apart else ())
            texts, loose, parts = [], [], []
            if child is not None:
                yield from _blocks(child, path)
        if child is not None:
            texts.append(child.tail or "")
            loose.append(child.tail or "")


def _style(text: str, where: str, contents: Contents) -> None:
    contents.asides += [Block(c, where, "comment") for c in re.findall(r"(?s)/\*(.*?)\*/", text)]
    for value in re.findall(rf"(?<![\w-])content\s*:((?:{_STRING}|[^;}}{{])*)", text):
        said = " ".join(string[1:-1] for string in re.findall(_STRING, value))
        said = re.sub(r"\\([0-9a-fA-F]{1,5}) ?", lambda match: _character(match[1]), said)
        if said.strip("0 "):
            contents.blocks.append(Block(said, f"{where} content", "attribute"))


def _script(text: str, where: str, contents: Contents) -> None:
    for match in _SCRIPT.finditer(text):
        if match["comment"]:
            contents.asides.append(Block(match[0], where, "comment"))
            continue
        said = re.sub(r"\$\{[^}]*\}|<[^>]*>|\\[nt]", " ", unescaped(match[0][1:-1])).strip()
        if not re.match(r"(?:https?:)?//|mailto:", said):
            contents.literals.append(Block(said, where, "script"))
        elif not re.match(r"https?://(?:www\.w3\.org|schema\.org)(?:/|$)", said):
            contents.links.append(Block(said, where, "script"))
