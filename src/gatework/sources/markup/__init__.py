"""HTML as text, for every format that is made of it: pages, mail, EPUB and Markdown.

`parse` gives the tree that a browser would build, with its formulas, listings and footnotes each
in one shape. `compose` writes any part of that tree.
"""

from lxml.html import HtmlElement

from gatework.sources.markup import footnotes, formulas, listings, tree
from gatework.sources.markup.paragraphs import compose

__all__ = ["compose", "parse"]


def parse(markup: str, css: str = "", *, xml: bool = False) -> HtmlElement:
    """`css` holds the style sheets that the markup links to. With `xml`, it is XHTML."""
    root = tree.build(markup, css, xml=xml)
    formulas.rewrite(root, markup)
    listings.rewrite(root, markup)
    footnotes.rewrite(root)
    return root
