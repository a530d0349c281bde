import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatework.text.word_differences import differences


def unmarked(text):
    return text.replace("<", "").replace(">", "")


def marked(claim, passage, **options):
    return tuple(
        "".join(f"<{words}>" if differs else words for words, differs in pieces)
        for pieces in differences(unmarked(claim), unmarked(passage), **options)
    )


@pytest.mark.parametrize(
    "pair",
    [
        ("Use rose by <80%> after the cut.", "Use of buses rose by <30%> after the city's cut."),
        ("Sleep is <always> the <only> factor.", "Sleep is <generally> the <main> factor in it."),
        ("The drug is safe for children.", "The drug is <not> safe for children under five."),
        ("<Acme> bought <Zeta> in 2020.", "<Zeta> bought <Acme> in 2020."),
        ("Sales peaked in <2021>.[3]", "Sales peak in <2020>, the firm said."),
        ("Route: N2; riders: <820>", "Route N2 had <280> riders."),
        ("失业率高于<3.9%>。", "他预计失业率将高于<4.5%>，而去年为3.9%。"),
        ("这一决定<出乎>普遍预期。", "美联储这一决定<符合>普遍预期。"),
        ("该药对儿童安全。", "该药对儿童<不>安全。"),
        ("客流量增长了<80%>。", "Ridership rose by <30%> in the year."),
        ("Bananas are yellow fruit from warm farms.", "Ridership on the buses rose by 30%."),
    ],
)
def test_only_the_words_that_depart_from_the_passage_are_marked(pair):
    assert marked(*pair) == pair


@pytest.mark.parametrize(
    ("one", "same", "other"),
    [
        ("30%", "thirty per cent", "30"),
        ("三成", "百分之三十", "13%"),
        ("1.2 million", "1,200,000", "1.2 billion"),
        ("一百二十万", "120万", "12万"),
        ("三点五亿", "350 million", "35亿"),
        ("10⁶", "a million", "106"),
        ("twenty-five", "２５", "-25"),
        ("二〇二〇", "2020", "2002"),
        ("$5m", "$5 million", "$5"),
    ],
)
def test_a_figure_in_another_spelling_is_no_difference(one, same, other):
    def differs(figure):
        claim, _ = differences(
            f"The total came to {one} there.", f"The total came to {figure} there."
        )
        return any(flag for _, flag in claim)

    assert (differs(same), differs(other)) == (False, True)


def test_a_citation_is_no_difference():
    pair = "Use <fell> (Smith, 2020).", "Use <rose>."

    assert marked(*pair, checked="Use fell.") == pair


TEXTS = st.lists(
    st.sampled_from([*"一十点万成〇两5.,^-²[]~$%e ", "百分之", "a million", "not", "ſix", "٣", "K"])
).map("".join)


@given(TEXTS, TEXTS)
def test_marking_changes_no_word(claim, passage):
    pieces = differences(claim, passage)

    assert ["".join(words for words, _ in side) for side in pieces] == [claim, passage]
