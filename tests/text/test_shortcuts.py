"""Each quick way gives what the plain way would."""

import math
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatework.text import extractive_summary, key_sentences
from gatework.text.body_sentences import without_blocks
from gatework.text.compatibility_forms import normalized
from gatework.text.extractive_summary import has_key_sentence
from gatework.text.pieces import in_pieces
from gatework.text.wordings import Wordings
from gatework.text.words import length_in_words
from gatework.types import Document
from gatework.types.documents import Block

SUBJECTS = ("City bees", "They", "Farm hives", "My bees", "However, mites", "Gardens")
VERBS = ("found", "carry", "reduce", "need", "lose")
OBJECTS = ("30% more honey", "pollen (and wax", "spring flowers", "3 weeks of winter food")


@pytest.mark.parametrize("seed", range(5))
def test_rating_only_the_sentences_that_could_win_changes_no_choice(seed, monkeypatch):
    chance = random.Random(seed)
    said = (
        " ".join([*map(chance.choice, (SUBJECTS, VERBS, OBJECTS)), *chance.sample(OBJECTS, n % 3)])
        for n in range(80)
    )
    document = Document("x", ".\n\n".join(said) + ".", title="Bees")
    chosen = key_sentences(document, 8, about="winter")

    monkeypatch.setattr(extractive_summary, "_BEST_WORDING", math.inf)

    assert len(chosen) >= 3
    assert key_sentences(document, 8, about="winter") == chosen


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Home\n\nSubscribe to our newsletter today.", False),
        ("It is what it is.\n\nWe are who we are.\n\nThey do what they do.", False),
        ("City bees make more honey.", True),
        ("City bees make more honey. " * 5, True),
    ],
)
def test_whether_there_is_a_key_sentence_is_known_without_choosing_it(text, expected):
    document = Document("x", text)

    assert has_key_sentence(document) == bool(key_sentences(document)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read on, friend", True),
        ("Do read on", False),
        ("CLICK HERE", True),
        ("请Click here吧", True),
        ("doubleclick here", False),
        ("a | b", True),
        ("| b", False),
        ("京ICP备1号", True),
    ],
)
def test_wordings_count_only_where_their_kind_does(text, expected):
    wordings = Wordings(opening=["read on"], words=[r"click here\b"]) | Wordings(
        signs=[r"\|(?<=\s\|)", "备(?<=icp备)"]
    )

    assert wordings.found_in(text) == expected


@given(st.text("中，：…\xa0\u3000\n e\u0301Ａ①ﬁ\u1100\u1161"), st.sampled_from(["NFKC", "NFKD"]))
def test_a_compatibility_form_is_unicodes_own(text, form):
    assert normalized(text, form) == unicodedata.normalize(form, text)


def test_words_and_chinese_characters_are_counted_on_one_scale():
    assert length_in_words("snake_case isn't 3.5") == length_in_words("snake_case isn’t 3.5") == 5
    assert length_in_words("用Python写，好") == pytest.approx(1 + 3 / 1.7)


def test_a_long_text_is_cut_into_pieces_at_line_ends_only():
    text = "城市 bees\n" * 30_000 + "x" * 200_000

    *pieces, last = in_pieces(text)

    assert len(pieces) > 1
    assert all(piece.endswith("\n") for piece in pieces)
    assert "".join([*pieces, last]) == text
    assert length_in_words(text) == 30_001 + 60_000 / 1.7


def test_blocks_are_blanked_in_any_order_and_inside_one_another():
    blocks = Block(6, 8, "code"), Block(1, 5, "comment"), Block(2, 3, "code"), Block(8, 9, "table")

    blanked = without_blocks(Document("x", "0123456789", blocks=blocks), ("code", "comment"))

    assert blanked == "0\n\n\n\n5\n\n89"
