"""What holds alike in every Office format."""

import random
import re

import pytest

from gatework.sources.failures import NotRead
from gatework.sources.formats import hint_of, parse
from gatework.sources.formats.office import style_markers as office_marks

from support import office_files
from support.office_files import Nested, Run

TEXTS = ("docx", "odt", "rtf")
FORMATS = (*TEXTS, "pptx", "odp", "xlsx", "ods")
CAN_HIDE = (*TEXTS, "odp", "ods")
PHRASES = [
    ("10⁶", [Run("10"), Run("6", "raised")]),
    ("10⁻¹²", [Run("10"), Run("-", "raised"), Run("1", "raised"), Run("2", "raised")]),
    ("2^{k/2}", [Run("2"), Run("k", "raised"), Run("/2", "raised")]),
    ("1st", [Run("1"), Run("st", "raised")]),
    ("H₂O", [Run("H"), Run("2", "lowered"), Run("O")]),
    ("V_{max}", [Run("V"), Run("ma", "lowered"), Run("x", "lowered")]),
    ("is ~~not~~ liable", [Run("is "), Run("no", "struck"), Run("t ", "double"), Run("liable")]),
    ("~~5 m²~~", [Run("5 m", "struck"), Run("2", "struck raised")]),
    ("25 °C", [Run("25 "), Run("o", "raised"), Run("C")]),
    ("≤ 5 ± 1", [Run("<", "underlined"), Run(" 5 "), Run("+ ", "underlined"), Run("1")]),
    (
        "2 + 1.",
        [Run("2 ", "underlined"), Run("+", "underlined"), Run(" 1", "underlined"), Run(".")],
    ),
    ("5 μg", [Run("5 "), Run("m", "symbol"), Run("g")]),
    ("≥3", [Run("\uf0b3", "symbol"), Run("3")]),
    ("✓", [Run("ü", "wingdings")]),
    ("2‑6 hours", [Run("2‑6 ho\xadurs")]),
    ("好～～", [Run("好~~")]),
    ("a<b & {c} 😀", [Run("a<b & {c} 😀")]),
]


def read(kind, blocks):
    return parse(getattr(office_files, kind)(blocks), hint_of(f".{kind}"))


@pytest.mark.parametrize("kind", FORMATS)
def test_each_mark_is_written_in_our_notation(kind):
    document = read(kind, [runs for _, runs in PHRASES])

    assert re.split("\n+", document.text) == [text for text, _ in PHRASES]
    assert document.gaps == ()


@pytest.mark.parametrize("kind", FORMATS)
def test_known_text_marks_and_nesting_are_found_again(kind):
    for seed in range(25):
        chance = random.Random(seed)
        blocks, lines, notes = [], [], []
        for _ in range(chance.randint(1, 12)):
            runs, line = [], ""
            for _ in range(chance.randint(1, 6)):
                word = "".join(chance.choices("tea茶叶é019", k=chance.randint(1, 8)))
                text, phrase = chance.choice(PHRASES)
                runs += [Run(f" {word} "), *phrase]
                line += f" {word} {text}"
                if kind in CAN_HIDE and chance.random() < 0.2:
                    runs.append(Run("unseen", "hidden"))
                if kind in TEXTS and chance.random() < 0.2:
                    notes.append(f"[{len(notes) + 1}] On {word}.")
                    runs.append(Run(f"On {word}.", "note"))
                    line += f"[{len(notes)}]"
            holder = chance.choice(["", "list", "table"])
            blocks.append(Nested(holder, chance.randint(1, 30), runs) if holder else runs)
            lines.append(line.strip())
        document = read(kind, blocks)

        found = [line.lstrip("-| ") for line in re.split("\n+", document.text)]
        assert (found, document.gaps) == (lines + notes, ()), seed


@pytest.mark.parametrize("kind", ["docx", "odt", "odp", "ods", "rtf"])
@pytest.mark.parametrize("holder", ["list", "table"])
@pytest.mark.parametrize("depth", [80, 124, 300, 3000])
def test_nesting_is_read_whole_or_refused_with_the_limit(kind, holder, depth):
    blocks = [[Run("First")], Nested(holder, depth, [Run("Deep")]), [Run("Last")]]
    try:
        text = read(kind, blocks).text
    except NotRead as refusal:
        assert (refusal.code, depth > 80) == ("too_large", True)
        assert re.search("limit of (128|256) levels", refusal.reason.en)
    else:
        assert re.findall(r"\w+", text) == ["First", "Deep", "Last"]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_sign_that_is_not_known_is_shown_and_named(kind):
    document = read(kind, [[Run("Take 5 "), Run("\uf021", "wingdings"), Run(" daily")]])

    assert document.text == "Take 5 \ufffd daily"
    assert ["Take 5 \ufffd daily" in gap.en for gap in document.gaps] == [True]


@pytest.mark.parametrize("kind", FORMATS)
def test_text_that_does_not_come_out_of_the_parser_is_a_gap(kind, monkeypatch):
    monkeypatch.setattr(office_marks, "written", lambda text: text.replace("not ", ""))
    document = read(kind, [[Run("We agree.")], [Run("We are not liable.")]])

    assert ["We are not liable." in gap.en for gap in document.gaps] == [True]
