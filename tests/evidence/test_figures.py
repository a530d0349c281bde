import json

import pytest

from gatework.evidence import Judgement, verify
from gatework.types import Claim, Document

pytestmark = pytest.mark.anyio


async def agreeable(claims, source, questions):
    return [Judgement(claim.id, "supported") for claim in claims]


async def check(claim, source, quote=""):
    [verdict] = await verify([Claim(claim, quote)], [Document("a", source)], judge=agreeable)
    return verdict


async def passes(claim, source, quote=""):
    """Doubts about the wording are beside the point here. Those about a figure quote it."""
    verdict = await check(claim, source, quote)
    return verdict.verdict == "supported" and "“" not in "".join(verdict.doubts)


def pairs(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]


SAME = """
3万人 | 30,000 people
1.2 million users | 120万用户
三成 | 30%
三成五 | 35 per cent
百分之三十 | thirty percent
百分之三点五 | 3.5%
a third of them | 三分之一
one in five | 20%
half of them | 50%
half a million | 五十万
twenty-five | 二十五个
two hundred and five | 两百零五人
three point five percent | 3.5%
三万五 | 35k
1亿2000万 | 120 million
1.5万亿元 | 1.5 trillion yuan
$3m | 300万美元
sales doubled | 销量翻了一番
翻倍 | twice as many
翻了两番 | quadrupled
增长了一倍 | doubled
a threefold rise | 3倍
3 percentage points | 三个百分点
50 basis points | 0.5 percentage points
3 to 5 million | 300万至500万
10-20% | between 10% and 20%
March 5, 2024 | 2024年3月5日
5 Sept. 2024 | 2024-09-05
二〇二四年十二月 | December 2024
2 km | 2000米
two years | 24个月
-5 degrees | 零下5度
1.5 days | 一天半
两个半小时 | 150 minutes
20 hectares | 300亩
壹佰万元 | 100万元
"""
ROUNDED = """
about 30% | 28.7%
约3万人 | 29,512 people
over 100 people | 112人
三万多人 | 31,200 people
nearly half | 48%
不到一成 | 9%
1.2 million | 1,234,567
a third | 33%
over 4% | 4.6%
over 25 people | 27 people
about 3.1 miles | 5 km
a 50% cut | halved
9-19 percentage points | 9%-19% absolute
4K in the 2000's | 4K in the 2000s
The mayor has four children | The mayor has two sons and two daughters
sales doubled | sales rose 100%
sales doubled | sales went from 40 to 80
sales more than doubled | sales were 90, up from 40
"""
DIFFERENT = """
sales doubled | sales rose 30%
销量翻了一番 | 销量增长了30%
sales doubled | 2 shops, and 100% of staff
sales halved | sales fell 20%
twice as many | 2 more
rose 3% | rose 3 percentage points
3个百分点 | 3%
30% | 30 people
30% | 28.7%
rose about 30% | rose 40%
about 30% | 45%
over 100 people | 98 people
三万多人 | 29,000 people
3万 | 3,000
1.2 billion | 120万
四成 | 30%
十五人 | 五十人
a third of them | a quarter of them
half of them | 30%
twenty-five | 20 or 5
5 miles | 5 km
$5 | 5欧元
-5% | 5%
in April 2024 | 2024年3月4日
around 2015 | in 2019
3 to 6 million | 3 to 5 million
高于3.9% | 高于4.5%
about 4.2% | 4.5%
300公顷 | 300亩
一季度 | 第三季度
"""
NO_NUMBER = """
It is one of the best, and no one doubts it.
The second half may be a third-party job.
They double-check hundreds of files as they march on.
一些人一直十分担心，万一出事，千万不要慌。
这是一个统一的、一成不变的办法，老百姓一般都懂。
一方面要第一时间处理，另一方面下半年再说。
大部分成员三心二意，几十个人乱七八糟。
优点:1)省钱；2)省时
"""


@pytest.mark.parametrize(("one", "other"), pairs(SAME))
async def test_a_figure_is_the_same_however_it_is_spelled(one, other):
    assert await passes(one, other)
    assert await passes(other, one)
    assert not await passes(one, "Nothing was counted.")
    assert not await passes(other, "Nothing was counted.")


@pytest.mark.parametrize(("claim", "source"), pairs(ROUNDED))
async def test_honest_rounding_and_plain_ratios_pass(claim, source):
    assert await passes(claim, source)


@pytest.mark.parametrize(("claim", "source"), pairs(DIFFERENT))
async def test_a_figure_that_the_source_lacks_is_objected_to(claim, source):
    assert not await passes(claim, source)


@pytest.mark.parametrize("claim", NO_NUMBER.strip().splitlines())
async def test_words_that_only_look_like_numbers_need_no_backing(claim):
    assert await passes(claim, "Nothing was counted.")


FIRM = "Cold bread was as firm in 1 day as warm bread was in 3 days."
SOLD = "They sold 30 cars in May and 20 in June."


@pytest.mark.parametrize(
    ("source", "worked_out", "swapped"),
    [
        (FIRM, "Cold bread was firm 2 days sooner.", FIRM.replace("1 day", "2 days")),
        (FIRM, "Warm bread took 2 days more to be firm.", FIRM.replace("3 days", "4 days")),
        (SOLD, "They sold 50 cars in May and June.", SOLD.replace("30", "50")),
        (SOLD, "They sold 10 cars more in May than in June.", SOLD.replace("30", "10")),
        ("Visits rose from 10 to 30.", "Visits rose by 20.", "Visits rose from 20 to 30."),
        ("票价从10元涨到30元。", "票价涨了20元。", "票价从20元涨到30元。"),
        ("票价从10元涨到30元。", "票价涨了20元，达到30元。", "票价从10元涨到40元。"),
    ],
)
async def test_a_sum_or_difference_passes_but_not_in_the_place_of_a_figure(
    source, worked_out, swapped
):
    assert await passes(worked_out, source)
    for quote in "", source:
        assert (await check(swapped, source, quote)).verdict == "unconfirmed"


async def test_a_figure_from_elsewhere_cannot_replace_the_quoted_one():
    source = "In 2023 much changed. Sales rose 30%. Complaints doubled."

    assert not await passes("Sales doubled.", source, quote="Sales rose 30%.")
    assert not await passes("Sales doubled.", source, quote="Sales rose")
    assert await passes("In 2023 sales rose 30% and complaints doubled.", source, "Sales rose 30%")


@pytest.mark.corpus
async def test_the_rules_hardly_ever_veto_a_true_claim(corpus):
    names = ["citecheck", "ragtruth", "ragtruth_qa", "summedits", "wice"]
    texts = [(corpus / "claims" / f"{name}.jsonl").read_text(encoding="utf-8") for name in names]
    rows = [json.loads(line) for text in texts for line in text.split("\n") if line]

    verdicts = [await check(row["claim"], row["source"]) for row in rows if row["supported"]]

    assert sum(verdict.verdict != "supported" for verdict in verdicts) <= 0.003 * len(verdicts)


@pytest.mark.parametrize("figure", ["9" * 400 + " from 5", "0." + "0" * 400 + "1 million"])
async def test_a_number_too_long_for_a_float_is_no_error(figure):
    source = Document("x", f"The count went to {figure} last year.")
    (verdict,) = await verify([Claim("The count was 7 last year.")], [source])

    assert verdict.verdict == "unconfirmed"
