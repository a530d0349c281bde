import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatework import Document
from gatework.skills.verify.claims import split_claims
from gatework.skills.verify.layout import layout

STALE = "Bread goes stale faster in the fridge."
STYLED = [
    "Smith, J., & Doe, A. B. (2020). Why bread goes stale. Nature Food, 1(2), 3-4.",
    "Smith, J. (2020). Bread is not what it was. Penguin.",
    "World Health Organization. (2021). Healthy diet. https://who.example/diet",
    "van der Berg, K. (n.d.). Starch and water. Retrieved from https://example.org/a",
    "[1] Smith, J. On Bread. Nature 2020.",
    "[1] Smith, J. Why bread is stale. Food Review 2024.",
    "1. Smith J, Doe A, et al. Staling of white bread. J Cereal Sci. 2020;12(3):45-50.",
    "[2] A. Vaswani, N. Shazeer, “Attention is all you need,” in Proc. NeurIPS, 2017, pp. 1-11.",
    "Smith, John. The Book of Bread. Oxford University Press, 2019.",
    "[3] 张三, 李四. 面包老化研究[J]. 食品科学, 2020, 41(3): 45-50.",
    "国家统计局. 2023年统计公报[EB/OL]. (2024-02-29)[2024-05-01]. https://stats.example/a.",
    "王五：《面包史》，商务印书馆，2018年，第12页。",
    "张三、李四（2020）。面包为什么会变硬。食品科学，41(3)，45-50。",
    "[4] Smith 2020, p. 3.",
    "[5] Ibid., pp. 4-5.",
    "① 同上，第3页。",
    "- Bread Storage Guide - https://example.org/guide",
    "- Why bread goes stale: https://example.org/why",
    "- 面包保存指南：https://example.org/zh",
    "Source: Office for National Statistics, 2021.",
    "数据来源：国家统计局",
]
LISTED = [
    "- Keeping bread fresh at home",
    "- Annual report 2023",
    "- Prices rose 5% in March, Reuters https://example.org/a",
    "2. Reuters. Bakers raise their prices. 3 March 2021.",
    "- 中国面包行业发展报告",
    "3. Northern Bakers, Annual report 2024, Leeds.",
]
CLAIMS = [
    "[1] The figure excludes taxes.",
    "[2] Prices rose 5% in 2020.",
    "[3] 该数字不含税。",
    "[4] 2020年，公司在上海开设首家门店。",
    "Smith (2020) thinks that cold speeds up staling.",
    "Smith, J. was appointed director in 2020.",
    "张三：《面包史》于2018年出版，是第一部专著。",
    "- Oranges contain 50 mg of vitamin C",
    "- The survey was run in 2020",
    "- 客流量增长了三成",
    "Most of these studies were paid for by bakers.",
    "Paris, France, hosted the games in 2024.",
    "The data for 2020 can be had at https://example.org/data.",
]


def split(text, links=()):
    found = split_claims(Document("a", text), links)
    return [claim.claim for claim in found.claims], found.passed_over


@pytest.mark.parametrize("entry", STYLED)
def test_a_reference_in_a_known_style_is_no_claim_even_without_a_heading(entry):
    claims, [passed] = split(f"{STALE}\n\n{entry}")

    assert claims == [STALE]
    assert entry.endswith(passed)


@pytest.mark.parametrize("heading", ["References", "Sources:", "六、参考文献", "【参考资料】"])
def test_under_its_heading_a_title_is_enough(heading):
    claims, passed = split(f"{STALE}\n\n{heading}\n\n" + "\n".join(LISTED + STYLED))

    assert (claims, len(passed)) == ([STALE], 1 + len(LISTED + STYLED))


@pytest.mark.parametrize("heading", ["", "References\n\n"])
@pytest.mark.parametrize("line", CLAIMS)
def test_what_asserts_something_is_a_claim_wherever_it_stands(line, heading):
    [claim], passed = split(heading + line)

    assert line.endswith(claim)
    assert passed == heading.split()


def test_prose_ends_a_list_of_references():
    text = f"Sources\n\n- Annual report\n\n{STALE}\n\n- Freezing slows staling"

    assert split(text) == ([STALE, "Freezing slows staling"], ["Sources", "Annual report"])


def test_entries_that_markdown_joined_are_told_apart():
    line = "Sources: [1] Smith, J. On Bread. Nature 2020. [2] Taxes are left out. [3] Ibid."

    assert split(line) == (
        ["Taxes are left out."],
        ["Sources: [1] Smith, J. On Bread. Nature 2020.", "[3] Ibid."],
    )


def test_a_remark_beside_a_reference_is_a_claim():
    text = (
        "[1] Smith, J. On Bread. Nature 2020. The study covered only white bread.\n\n"
        "[2] The figure excludes taxes. See Doe 2019, p. 3."
    )

    assert split(text) == (
        ["The study covered only white bread.", "The figure excludes taxes."],
        ["[1] Smith, J. On Bread. Nature 2020.", "See Doe 2019, p. 3."],
    )


@pytest.mark.parametrize(
    "mark",
    [
        *(" [3]", "[1, 2]", "[1][2]", " [4-6]", "[^note]", " [cite: 1, 2]", " [Source 2]"),
        *("【3†source】", "【4:0†report 2021.pdf】", " (Smith et al., 2020)", " (Smith 2020)"),
        *(" (Smith & Doe, 2020, p. 3; see Lee, 2019a)", " (World Health Organization, 2021)"),
        *(" (Source: ONS (2021), table 4)", " (https://example.org/2021/5)", " (p. 12)"),
        *("（张三等，2020）", "（张三、李四，2020）", "（来源：新华社2021年报道）", "［12］"),
        " [1, p. 4]",
    ],
)
def test_a_citation_is_taken_out_before_or_after_the_full_stop(mark):
    text = f"Bread goes stale{mark}. Toast keeps.{mark} Rye lasts."

    found = split_claims(Document("a", text))

    assert [one.claim for one in found.claims] == [
        "Bread goes stale.",
        "Toast keeps.",
        "Rye lasts.",
    ]
    assert " ".join(own.words for own in found.written) == text


@pytest.mark.parametrize(
    "sentence",
    [
        "Sales peaked (March 2020).",
        "The firm (Founded 1999) grew (up 5%, 2020).",
        "The old system (Windows 2000) still runs.",
        "Titanic (1997) won.",
        "The value lies in [0, 1].",
        "The function returns [1, 2, 3].",
        "The plot has 50 m² (about 540 sq ft).",
        "客流量增长（截至2020年）。",
    ],
)
def test_brackets_that_say_something_stay(sentence):
    assert split(sentence) == ([sentence], [])


@pytest.mark.parametrize(
    "sentence",
    [
        "Smith et al.{} saw mould.",
        "Smith{} found mould.",
        "According to Smith and Doe{}, bread moulds.",
        "林志强{}说，面包会发霉。",
    ],
)
@pytest.mark.parametrize("year", [" (2020)", "（2020）", " (2020, p. 3)"])
def test_the_authors_whom_a_sentence_is_about_stay_without_their_year(sentence, year):
    assert split(sentence.format(year))[0] == [sentence.format("")]


def test_a_citations_figures_are_not_held_against_the_source(opened, save):
    cited = STALE.replace(".", " (Smith et al., 2020) ([Reuters](https://example.org/r)).")
    text = f"{cited}\n\n- [Fed lifts rates by 2%](https://example.org/f)\n\n## References\n\n"

    result = opened().verify(save("text.md", text + STYLED[0]), save("source.txt", STALE))

    assert result.passed
    assert result.verdicts[0].claim == STALE.replace(".", " (Smith et al., 2020) (Reuters).")
    assert any(notice.en.endswith("not checked: 3") for notice in result.notices)
    assert STYLED[0] in (result.run.folder / "verification.md").read_text(encoding="utf-8")


BITS = [*STYLED[3:9], *CLAIMS[:4], "Sources:", "[1]", "[2] ", "~~", "- ", " ", "\n", "(", ")", "。"]


@given(st.lists(st.sampled_from(BITS), max_size=10).map("".join))
def test_the_report_loses_and_repeats_no_word_and_places_every_claim(text):
    document = Document("a", text)
    found = split_claims(document)

    lines = [line for part in layout(document, found.written) for line in part.lines]

    shown = "".join(line.marker + "".join(one.words for one in line.stretches) for line in lines)
    assert "".join(shown.replace("•", "-").split()) == "".join(text.split())
    placed = [one.claim for line in lines for one in line.stretches if one.claim is not None]
    assert placed == list(range(len(found.claims)))


@pytest.mark.parametrize(
    "piece", ["(A ", "Smith, ", "[1] a. ", "(Aa Bb Cc, ", "张三，", "Up [1]. "]
)
def test_a_long_line_is_split_quickly(piece):
    began = time.process_time()

    split(piece * 10_000)

    assert time.process_time() - began < 5
