import pytest

from gatework.skills.content.post.instructions import stretches
from gatework.skills.content.post.pieces import (
    Piece,
    assemble,
    classified,
    foreign_links,
    marked,
    without,
)
from gatework.skills.content.post.reviewer_edits import cut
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
        ("I tried it and never looked back.", "fact"),
        ("My wife loves it.", "fact"),
        ("我也试过，很管用。", "fact"),
        ("I'd wait, as we need proof.", "opinion"),
        ("我觉得太贵了。", "opinion"),
    ],
)
def test_an_opinion_with_something_to_check_is_a_fact(text, kind):
    assert classified(Piece("opinion", text), SOURCE, LINKS).kind == kind


@pytest.mark.parametrize(
    ("given", "texts"),
    [
        ([("opinion", "值得一试。"), ("opinion", "别急。")], ["在我看来，值得一试。", "别急。"]),
        ([("own", "I quit."), ("opinion", "Wait.")], ["I quit.", "My take: Wait."]),
        ([("opinion", "It is early."), ("opinion", "I'd wait.")], ["It is early.", "I'd wait."]),
        ([("own", "不值得买。")], ["不值得买。"]),
    ],
)
def test_code_marks_one_opinion_at_most_and_never_the_users_words(given, texts):
    pieces = [Piece(kind, text, starts="paragraph") for kind, text in given]

    assert [piece.text for piece in marked(marked(pieces))] == texts


@pytest.mark.parametrize(
    ("words", "stated"),
    [
        ("Too long, and drop the hashtags.", []),
        ("I want it shorter", []),
        ("don't mention that I quit, and that I hated it", []),
        ("focus on the cost", []),
        ("太长了，语气轻松点", []),
        ("别提我辞职的事", []),
        ("Shorter, and say that I quit after 2 months", ["I quit after 2 months"]),
        ('Add "Never again."', ["Never again."]),
        ("add the link https://me.example/log at the end", ["https://me.example/log"]),
        ("再短一点，加上我咳了2个月", ["我咳了2个月"]),
        ("加一句：司机都很喜欢", ["司机都很喜欢"]),
        ("Cut sugar and you will sleep better.", None),
        ("The opening of the new line was a mess", None),
        ("加班到十点，回家只能坐夜班车", None),
        ("写了三年代码，终于转行了", None),
        ("医生语气很凶，我再也不去了", None),
    ],
)
def test_an_instruction_is_told_from_a_statement(words, stated):
    found = [words[one.start : one.end] for one in stretches(words) if not one.instructs]

    assert found == ([words] if stated is None else stated)


@pytest.mark.parametrize(
    ("words", "states"),
    [
        ("Way too corporate.", False),
        ("This doesn't sound like me", False),
        ("太像广告了", False),
        ("分成3点", False),
        ("actually it was 3 months, not 2", True),
        ("The drivers love it", True),
        ("司机都很喜欢", True),
    ],
)
def test_feedback_asks_unless_it_shows_that_it_states(words, states):
    assert [not one.instructs for one in stretches(words, feedback=True)] == [states]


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
    pieces = cut("\x1b\nI think so.", [], titled=False, thread=False)
    assert [piece.text for piece in pieces] == ["I think so."]
