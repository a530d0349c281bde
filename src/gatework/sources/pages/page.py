"""A parsed page, and the ways in which rules look at it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lxml.html import HtmlElement

from gatework.sources import metadata
from gatework.sources.document_builder import clean
from gatework.sources.markup import parse
from gatework.sources.markup.elements import names

_SAVED_FROM = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with \w+\s+url: )(\S+)")
# Menus are most of a page's elements. One that is never closed holds the article too.
_MENUS = ":is(nav, [role=navigation], li.menu-item):not(:has(p, h1, main, article, pre, table))"
_CLASS = re.compile(r"\{([\w-]+)\}")


@dataclass(frozen=True)
class Page:
    """`link` is the address that the page states, and `url` the one that it was shown at.

    `schema` holds the things that its JSON-LD describes at the top level.
    """

    tree: HtmlElement
    markup: str
    url: str
    link: str
    schema: tuple[dict[str, Any], ...]

    def described_as(self, kind: str) -> dict[str, Any]:
        """Return the first thing whose schema.org type matches the pattern `kind`."""
        return next((t for t in self.schema if re.search(kind, str(t.get("@type")))), {})

    def meta(self, name: str) -> str:
        path = "string(//meta[@property=$name or @name=$name]/@content)"
        return str(self.tree.xpath(path, name=name)).strip()


def load(markup: str, url: str, css: str = "") -> Page:
    tree = parse(markup, css, without=_MENUS)
    saved = _SAVED_FROM.findall(markup[:4096])
    stated = texts(tree, "//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content")
    link = next(filter(None, map(metadata.web_link, [*stated, *saved, url])), "")
    return Page(tree, markup, url or next(iter(saved), link), link, tuple(_schema(tree)))


def select(root: HtmlElement, path: str) -> list[Any]:
    """Run an XPath in which `{name}` tests for the class `name`."""
    test = (
        r"(contains(@class, '\1') and contains(concat(' ', normalize-space(@class), ' '), ' \1 '))"
    )
    return list(root.xpath(_CLASS.sub(test, path)))


def texts(root: HtmlElement, *paths: str) -> list[str]:
    """Return the text of all that the paths select, in their order, leaving out what is empty."""
    nodes = (node for path in paths if path for node in select(root, path))
    found = (clean(_text(node)) for node in nodes)
    return list(filter(None, found))


def first_text(root: HtmlElement, *paths: str) -> str:
    return next((text for path in paths for text in texts(root, path)), "")


def named(root: HtmlElement, *tags: str) -> Iterator[tuple[HtmlElement, str]]:
    """Yield the elements under `root` with these tags that have names, and the names."""
    return ((e, spelled) for e in root.iterdescendants(*tags) if (spelled := names(e)))


def _text(node: HtmlElement | str) -> str:
    if isinstance(node, str):
        return node
    return str(node.get("content", "") if node.tag == "meta" else node.text_content())


def _schema(tree: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, RecursionError):
            data = json.loads(script, strict=False)
            things = data.get("@graph", data) if isinstance(data, dict) else data
            listed = things if isinstance(things, list) else [things]
            yield from (thing for thing in listed if isinstance(thing, dict))
