import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import fromstring
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from gatework import Document
from gatework.text import key_sentences, notation, sentences, words
from gatework.text.body_sentences import statements
from gatework.text.markdown import escape, escape_prose, unescape_prose
from gatework.text.normal_form import normal

PLAIN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
WITH_MATHS = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(dollarmath_plugin, allow_space=False, allow_digits=True, double_inline=True)
)


def found(finder, text):
    return [text[start:end] for start, end in finder(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "Fares rose.<[3]> Use fell<[1,2]>, as said <[4], [5]>.",
        "It rose<[a]> and<[note 1]> fell<[*][iv]>.",
        "上涨<[注 1]>，存在<[1,2]>差异<³>。",
        "It rose<³> in 2020<⁴> by 5%<¹²>, they said.<³⁻⁵>",
        "It cost $500<²> (Smith 2020)<³> for 1,200<⁴> with vitamin D<⁵> in the US<⁶>.",
        "It rose<^{a}> to 5.2<^{b}>, they said<$^{3}$>.",
        "<³> The survey ran in May.",
        "5 m²<[3]> of CO₂<⁴> weigh 5 mg<⁷>",
        "x², mc², R², 5 cm³, 5米², 10⁶, 2¹⁰, 2^{k}, (a+b)², sin², χ², Ca²⁺, mol⁻¹ and ¹⁴C",
        "in [0, 1], on [1, 2], x[1], y[i][j], 在[1,5]之间, [T]he, - [x] done, $f[3]$",
    ],
)
def test_marks_are_told_from_powers_indices_and_intervals(marked):
    text = marked.replace("<", "").replace(">", "")

    assert found(notation.marks, text) == [one.split(">")[0] for one in marked.split("<")[1:]]


@pytest.mark.parametrize(
    ("text", "formulas", "struck"),
    [
        (r"So $a~~b~~c$ and $$\sum_i x$$.", ["$a~~b~~c$", r"$$\sum_i x$$"], []),
        (r"5$\times$10, the $n$th, 设$x$为", [r"$\times$", "$n$", "$x$"], []),
        ("$5 and $6, $5-$6\n5$/6$\nUS$5 or HK$\n价格$5，折合US$。", [], []),
        ("$HOME/$USER, $MY_DIR/${X}, $a:$b, $$ or $$$", [], []),
        ("~~$90~~$60, ~~a~~~~b~~ and $x$", ["$x$"], ["~~$90~~", "~~a~~", "~~b~~"]),
        ("~~~~~~ a ~~ b ~~\n~~c\nd~~", [], []),
    ],
)
def test_formulas_and_struck_words_are_told_from_prices_and_tildes(text, formulas, struck):
    assert (found(notation.formulas, text), found(notation.struck, text)) == (formulas, struck)


@pytest.mark.parametrize(
    "cut",
    [
        "Fares rose.³ |Then use fell.[1,2] |It ended.[note 1] |Why?[a] |Nobody knows. [4] |So.",
        "票价上涨。[3]|他说，客流下降。³|随后恢复。[注 1]|完。",
        "It rose. |[3] shows why.",
        r"Take $n! \cdot A. B$ and $[0, 1)$. |Then stop. |设$$x. Y。z$$为真。|完。",
        "~~It was free. It is not now.~~ |It costs more. |~~旧句。~~|新句。",
    ],
)
def test_sentences_end_after_their_marks_and_never_inside_a_formula(cut):
    assert found(sentences, cut.replace("|", "")) == [one.strip() for one in cut.split("|")]


def test_words_keep_a_mark_or_an_exponent_from_joining_its_neighbour():
    assert words("rose³ to 10⁶ m² of CO₂") == ["rose", "to", "10", "6", "m2", "of", "co2"]


def test_extracts_are_whole_standing_sentences_and_no_footnote_or_display_formula():
    wanted = [
        "The ferry fleet burned less fuel after the new hulls were fitted.³",
        "Fuel use of the ferry fleet grows with $v^{3}$ at any speed above ten knots.[1]",
        "The ferry fleet will get two more hulls in the spring.",
    ]
    text = (
        f"{wanted[0]} {wanted[1]}\n\n"
        f"~~The ferry fleet is to be sold. The fleet burned more fuel than ever.~~ {wanted[2]}\n\n"
        "The ferry fleet is ~~not~~ allowed to burn heavy fuel in the harbour.\n\n"
        "$$ferry + fleet + fuel + hulls = speed + knots + spring.$$\n\n"
        "Why did the ferry fleet burn so much fuel on the old hulls?[2]\n\n"
        "[1] The ferry fleet logs its fuel daily. The fuel logs of the fleet are public."
    )

    assert [text[a:b] for a, b in statements(Document("a", text))] == wanted
    assert [text[a:b] for a, b in key_sentences(Document("a", text), 2)] == wanted[:2]


def test_formulas_are_drawn_and_struck_words_are_shown_struck():
    line = r"At $5, *so* $\{a_i\}*b_j$ is ~~not~~ 原价~~$90~~元 $$x^2$$"

    page = fromstring(WITH_MATHS.render(escape_prose(line)))

    assert page.xpath("//*[contains(@class, 'math')]/text()") == [r"\{a_i\}*b_j", "x^2"]
    assert page.xpath("//s/text() | //del/text()") == ["not", "$90"]
    assert page.text_content().startswith("At $5, *so* ")
    assert unescape_prose(escape_prose(line)) == line


@pytest.mark.parametrize("text", ["$5 and $6", "$HOME/$USER", "1. a_b *c* <i> [[d]] ~~ e", "x[3]"])
def test_all_else_stays_text(text):
    assert escape_prose(text) == escape(text)
    assert fromstring(WITH_MATHS.render(escape_prose(text))).text_content() == text


@pytest.mark.parametrize("tex", [r"\href{a}{b}", r"\url{a}", r"\def\a{b}", "a`b`", "a%%b"])
def test_a_formula_that_would_link_define_or_hide_is_shown_as_its_source(tex):
    page = fromstring(WITH_MATHS.render(escape_prose(f"So ${tex}$.")))

    assert (len(page), page.text) == (0, f"So ${tex}$.")


PIECES = ["$", "$", "$$", "~~", " ", "a", "5", "\\", "^", "|", "<b>", "<del>", "`", "!", "[", "]"]
PIECES += ["[[n]]", "[t](u)", "(", "<", ">", "\\alpha", "{", "}", "³", "中", "[3]", "\n"]
LINES = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, max_examples=400)
@given(LINES)
def test_nothing_in_a_formula_acts_in_a_renderer_that_knows_no_formulas(tex):
    written = escape_prose(f"So $x^2{tex}y$ holds.")

    page = fromstring(PLAIN.render(written))

    assert {element.tag for element in page.iter()} <= {"p", "s", "del"}
    assert "[[" not in written
    if "$" not in tex and found(notation.formulas, written):
        assert "|" not in written


@settings(derandomize=True, max_examples=400)
@given(LINES)
def test_the_normal_form_points_back_into_the_text_in_order(text):
    said = normal(text)
    spans = [said.span(at, at + 1) for at in range(len(said.text))]

    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)


@pytest.mark.parametrize("piece", ["$a", "$$a ", "~~a ", "[1]", "a³ ", "^{", "\\$", "x. [1] "])
def test_a_long_line_of_notation_takes_linear_time(piece):
    def seconds(count):
        started = time.process_time()
        for function in (normal, sentences, escape_prose):
            function(piece * count)
        return time.process_time() - started

    assert seconds(16_000) < 24 * seconds(2_000) + 0.2
