"""What the lines that a PDF draws over, under and between signs make of them."""

import pytest

from support.pdfs import font, line, read, rule, show, text_of

MATH = {"F": font("Math", unicode={0x41: "√", 0x42: "∈", 0x43: "∑"})}


def sign(code, x, y=700):
    return show(code, x, y, font="F")


def stacked(over, under, x, width):
    def centred(text, y):
        return show(text, x + (width - len(text) * 6) / 2, y)

    return centred(over, 706.8) + rule(x, 702.5, width) + centred(under, 693.2)


@pytest.mark.parametrize(("width", "expected"), [(18, "√(x+1)"), (6, "√x+1")])
def test_a_root_reaches_as_far_as_its_bar(width, expected):
    page = show("It is", 60, 700) + sign("A", 96) + show("x+1 wide.", 102, 700)

    assert text_of(page + rule(102, 709, width), fonts=MATH) == f"It is {expected} wide."


@pytest.mark.parametrize(
    ("over", "under", "after", "expected"),
    [
        ("a+b", "c-d", "", "E = (a+b)/(c-d)"),
        ("100", "2c", "", "E = 100/(2c)"),
        ("100", "7", "x", "E = (100/7)x"),
    ],
)
def test_a_stacked_fraction_is_written_on_the_line(over, under, after, expected):
    page = show("E =", 60, 700) + stacked(over, under, 82, 18) + show(after, 101, 700)

    assert text_of(page) == expected


def test_a_sum_keeps_its_limits():
    limits = show("n", 82.9, 712, 7) + sign("C", 82) + show("i=1", 78.7, 689, 7)

    assert text_of(show("E =", 56, 700) + limits, fonts=MATH) == "E = ∑_{i=1}ⁿ"


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        (rule(108, 708, 6), "It is 0.3\u0305 or < 5."),
        ("q 6 0 0 0.4 108 708 cm BI /IM true /W 1 /H 1 ID \0 EI Q", "It is 0.3\u0305 or < 5."),
        (rule(108, 708, 6) + rule(108, 698, 6), "It is 0.3 or < 5."),
        (rule(138, 698.8, 6), "It is 0.3 or ≤ 5."),
        (rule(138, 698.8, 18), "It is 0.3 or < 5."),
    ],
)
def test_a_line_that_fits_a_sign_changes_it(drawn, expected):
    assert text_of(line("It is 0.3 or < 5.") + drawn) == expected


@pytest.mark.parametrize(("over", "under"), [("Results", "Fares"), ("1,200", "3,400")])
def test_a_line_under_a_heading_or_over_a_total_makes_no_fraction(over, under):
    assert text_of(stacked(over, under, 60, len(over) * 6)).split() == [over, under]


def test_a_line_through_a_list_item_makes_no_fraction():
    first = show("1.", 40, 713) + show("Pay in May.", 60, 713)
    second = show("2.", 40, 700) + line(("~", "Pay a penalty."))

    assert text_of(first + second) == "1. Pay in May.\n2. ~~Pay a penalty.~~"


def test_a_stroke_through_the_sign_for_an_element_negates_it():
    page = show("x", 60, 700) + show("/", 73, 700) + sign("B", 72) + show("S", 84, 700)

    assert text_of(page, fonts=MATH) == "x ∉ S"


@pytest.mark.parametrize(
    "formula",
    [
        sign("A", 82) + show("x + 1", 88, 700),
        show("a", 82, 706.8) + rule(82, 702.5, 30) + show("b+c+d", 82, 693.2),
    ],
)
def test_a_root_or_a_fraction_that_cannot_be_read_is_named_in_a_gap(formula):
    (gap,) = read(line("It is so."), show("E =", 60, 700) + formula, fonts=MATH).gaps

    assert "pages: 2" in gap.en and "第 2 页" in gap.zh
