from gatework.types import Document
from gatework.web.pages.review_excerpts import WHOLE, Fold, cut, in_context, unfold


def pieces(parts):
    return [piece for part in parts if not isinstance(part, Fold) for piece in part.pieces]


def test_quotes_may_overlap_and_cross_paragraphs():
    found = pieces(cut(Document("a", "𠮷 one two\n\nthree"), {"a": (2, 9), "b": (6, 16)}))
    assert [(one.text, one.points) for one in found] == [
        ("𠮷 ", ()),
        ("one ", ("a",)),
        ("two", ("a", "b")),
        ("three", ("b",)),
    ]


def test_a_long_source_is_folded_around_its_quotes_and_unfolds_to_all_of_it():
    text = "\n\n".join(f"Paragraph {n} says little." for n in range(20_000))
    document, start = Document("a", text), text.index("Paragraph 15000")
    parts = cut(document, {"a": (start, start + 15)})
    assert [one.text for one in pieces(parts) if one.points] == ["Paragraph 15000"]
    assert sum(len(one.text) for one in pieces(parts)) < WHOLE

    while at := next((n for n, part in enumerate(parts) if isinstance(part, Fold)), None):
        parts[at : at + 1] = unfold(document, parts[at])
    assert "\n\n".join("".join(one.text for one in part.pieces) for part in parts) == text


def test_a_quotes_context_ends_with_its_paragraph():
    assert in_context("Before.\n\nOne two three.\n\nAfter.", 13, 16) == ("One ", "two", " three.")
