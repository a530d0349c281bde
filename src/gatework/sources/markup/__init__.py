"""HTML as text, for every format that is made of it: pages, mail, EPUB and Markdown.

`parse` gives the tree that a browser would build, with its formulas, listings, tables and
footnotes each in one shape. `compose` writes any part of that tree.
"""

from lxml.html import HtmlElement

from gatework.sources.markup import code_blocks, footnotes, formulas, tables, tree
from gatework.sources.markup.paragraphs import compose

__all__ = ["compose", "parse"]


def parse(markup: str, css: str = "", *, xml: bool = False, without: str = "") -> HtmlElement:
    """`css` holds the style sheets that the markup links to. With `xml`, it is XHTML.

    What the CSS selector `without` selects is left out, at next to no cost.
    """
    root = tree.build(markup, css, xml=xml, without=without)
    formulas.rewrite(root, markup)
    code_blocks.rewrite(root, markup)
    tables.rewrite(root, markup)
    footnotes.rewrite(root)
    return root
