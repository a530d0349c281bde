from types import SimpleNamespace

import pytest

from gatework.skills.content.post.pieces import (
    Piece,
    assemble,
    classified,
    foreign_links,
    marked,
    without,
)
from gatework.skills.content.post.reviewer_edits import _pieces
from gatework.skills.content.post.topics import alike

SOURCE = "Python 3.13 is 5% faster, says Python.org."
LINKS = ["https://example.org/a"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I think Python 3.13 is worth a try.", "opinion"),
        ("I think Python 3.14 is worth a try.", "fact"),
        ("I think it is 5% slower.", "fact"),
        ("我觉得这一点十分重要。", "opinion"),
        ("我觉得成本降了三成。", "fact"),
        ("我觉得Google也在用。", "fact"),
    ],
)
def test_an_opinion_with_something_to_check_is_a_fact(text, kind):
    assert classified(Piece("opinion", text), SOURCE, LINKS).kind == kind


def test_each_run_of_opinions_is_marked_once():
    pieces = [
        Piece("opinion", "值得一试。"),
        Piece("opinion", "别急着上线。"),
        Piece("opinion", "I'd wait.", starts="post"),
        Piece("opinion", "It is early.", starts="post"),
    ]

    assert assemble(marked(pieces), titled=False, thread=True) == (
        "",
        ["在我看来，值得一试。别急着上线。", "I'd wait.", "My take: It is early."],
    )


def test_a_dropped_piece_hands_on_the_post_that_it_began():
    a, b, c = Piece("fact", "A."), Piece("fact", "B.", starts="post"), Piece("fact", "C.")

    assert assemble(without([a, b, c], [b]), titled=False, thread=True)[1] == ["A.", "C."]


def test_only_a_source_s_own_link_passes():
    text = (
        "See https://example.org/a. Python.org, Node.js, https://example.org/ab and 见other.com。"
    )

    assert foreign_links(text, SOURCE, LINKS) == ["https://example.org/ab", "other.com"]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("The colour of night buses", "night bus color", True),
        ("夜班公交降价试点", "夜班公交的降价试点", True),
        ("Python 3.13 released", "Python 3.14 released", False),
        ("Night buses in Harwick", "Parking in Harwick", False),
    ],
)
def test_topics_are_alike_by_spelling(one, other, same):
    assert alike(one, other) == same


def test_a_line_of_control_characters_in_an_edit_makes_no_piece():
    pieces = _pieces("\x1b\nI think so.", [], SimpleNamespace(text="", links=[]), False)
    assert [piece.text for piece in pieces] == ["I think so."]
