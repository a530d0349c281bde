"""Words that look like something else: amounts like hours, exclusions like sources, and so on."""

from datetime import UTC, datetime

import pytest

from gatework.api.runs.route import installed_router
from gatework.router import Disk

NOW = datetime(2027, 1, 6, 9, tzinfo=UTC)
HERE = ("saved", "inbox", "notes", "收藏", "蜜蜂.md")
DISK = Disk(HERE, {*HERE, "收藏/蜜蜂.md"}.__contains__)


@pytest.fixture(scope="module")
def route(tmp_path_factory):
    router = installed_router(tmp_path_factory.mktemp("home"))
    return lambda words: router.route(words, DISK, now=NOW)


@pytest.mark.parametrize(
    "wish",
    ["短一点", "语气轻松一点", "突出这一点", "列出三点", "给两点建议", "有一点长", "分3点建议"],
)
def test_an_amount_is_no_hour_and_is_listed(route, wish):
    now = route(f"把蜜蜂.md写成推文，{wish}")
    later = route(f"明早十点把蜜蜂.md发到公众号，{wish}")

    assert "at" not in now.inputs and later.inputs["at"] == "2027-01-07T10:00:00+00:00"
    assert now.unused == later.unused and now.unused[0] in wish


@pytest.mark.parametrize("when", ["下午一点发", "一点发", "今天一点发", "在一点发", "一点钟发"])
def test_one_oclock_is_still_an_hour(route, when):
    assert route(f"把蜜蜂.md写成推文，{when}").inputs["at"] == "2027-01-06T13:00:00+00:00"


def test_a_bit_earlier_names_no_hour(route):
    assert "no hour" in route("把蜜蜂.md写成推文，早一点发").reading.unclear_time.why.en


@pytest.mark.parametrize(
    ("words", "cron"),
    [
        ("每天总结 saved，一点就好", "0 8 * * *"),
        ("每天早上总结 saved，三点建议", "0 8 * * *"),
        ("每天总结 saved，一时半会看不完", "0 8 * * *"),
        ("每天早一点总结 saved", "0 8 * * *"),
        ("每天十分详细地总结 saved", "0 8 * * *"),
        ("每天早上八点十分总结 saved", "10 8 * * *"),
        ("每周一下午一点总结 saved，简单一点", "0 13 * * 1"),
    ],
)
def test_an_amount_sets_no_schedule(route, words, cron):
    assert route(words).schedule.cron == cron


@pytest.mark.parametrize(
    ("words", "sources", "excluded"),
    [
        ("summarise saved and a.md", ["saved", "a.md"], ""),
        ("summarise saved, inbox and a.md", ["saved", "inbox", "a.md"], ""),
        ("summarise a.md and the saved folder", ["a.md", "saved"], ""),
        ("总结 收藏 和 蜜蜂.md", ["收藏", "蜜蜂.md"], ""),
        ("write a post from saved", ["saved"], ""),
        ("summarise the saved article a.md", ["a.md"], ""),
        ("take notes, a.md", ["a.md"], ""),
        ("don't compare a.md and b.md, just summarise them", ["a.md", "b.md"], ""),
        ("summarise saved except saved/a.md", ["saved"], "except saved/a.md"),
        ("summarise saved without a.md, b.md and c.md", ["saved"], "without a.md, b.md and c.md"),
        ("summarise ./all except inbox", ["./all"], "except inbox"),
        ("don't summarise a.md, summarise b.md", ["b.md"], "don't summarise a.md"),
        ("总结 收藏，除了 收藏/蜜蜂.md", ["收藏"], "除了 收藏/蜜蜂.md"),
        ("总结 收藏，蜜蜂.md 除外", ["收藏"], "蜜蜂.md 除外"),
    ],
)
def test_each_place_is_a_source_unless_it_is_excluded(route, words, sources, excluded):
    reading = route(words).reading

    assert reading.inputs == {"sources": sources}
    assert reading.unused == reading.weighty == ([excluded] if excluded else [])


def test_a_question_does_not_look_in_an_excluded_place(route):
    reading = route("what do my notes say about bees in ./saved except saved/a.md?").reading

    assert (reading.inputs["within"], reading.weighty) == (["./saved"], ["except saved/a.md"])


def test_a_file_in_a_folder_does_not_make_that_the_destination(route):
    reading = route("summarise the newest file in ./saved").reading

    assert reading.inputs == {"sources": ["./saved"]} and "newest" in reading.weighty[0]


@pytest.mark.parametrize(
    ("words", "column", "dataset", "left"),
    [
        ("add columns tip_eur and dist_m to fct_trips", "tip_eur", "fct_trips", "and dist_m"),
        ("add tip and dist_m columns to fct_trips", "tip", "fct_trips", "and dist_m"),
        ("add a column tip to fct_trips and stg_trips", "tip", "fct_trips", "and stg_trips"),
        ("add a column tip to trips and orders", "tip", "trips", "and orders"),
        ("add tip, tax and fare to the trips table", "tip", "trips", "tax and fare"),
        ("add a column tip to trips after fare_eur", "tip", "trips", "after fare_eur"),
        ("给 trips 表加 tip 和 fare 字段", "fare", "trips", "tip"),
    ],
)
def test_a_name_that_no_input_took_needs_a_yes(route, words, column, dataset, left):
    reading = route(words).reading

    assert (reading.inputs, reading.weighty) == ({"column": column, "dataset": dataset}, [left])


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        (
            "add a column d to trips, the trip length in metres",
            "meaning",
            "the trip length in metres",
        ),
        ("给 trips 加一个 dist 字段，行程长度，单位米", "meaning", "行程长度，单位米"),
        ("add a column dist to trips, the default is 0", "meaning", None),
        ("add a column tip to analytics.fct_trips", "column", "tip"),
        ("use paper.pdf to fact-check summary.md", "file", "summary.md"),
    ],
)
def test_an_input_gets_the_words_that_are_meant_for_it(route, words, name, value):
    assert route(words).inputs.get(name) == value


@pytest.mark.parametrize(
    "words",
    [
        "compare the new b.md against the old a.md",
        "compare b.md with the previous version a.md",
        "compare b.md (new) with a.md",
        "compare this year's b.md with last year's a.md",
        "compare the old and new versions a.md and b.md",
        "compare new and old b.md a.md",
        "对比新版 b.md 和旧版 a.md",
        "对比 b.md（新）和 a.md（旧）",
        "对比新旧版本 a.md b.md",
    ],
)
def test_new_and_old_beat_the_order(route, words):
    assert route(words).inputs == {"old": "a.md", "new": "b.md"}


@pytest.mark.parametrize(
    ("words", "platforms", "asked"),
    [
        ("write a LinkedIn post, not a tweet, from a.md", "LinkedIn", []),
        ("write a tweet instead of a LinkedIn post from a.md", "x", []),
        ("write a post from a.md for X but not for Instagram", "X", []),
        ("把今天日报第三条写成推文，不要发小红书", "x", []),
        ("把蜜蜂.md写成推文，不要发小红书、公众号", "x", []),
        ("把蜜蜂.md发到公众号，小红书就不发了", "公众号", []),
        ("把蜜蜂.md写成推文，不要提小红书", "x", ["不要提小红书"]),
        ("post a.md everywhere except X", None, ["except X"]),
        ("write a post from a.md, not on LinkedIn", None, ["not on LinkedIn"]),
        ("write two tweets from a.md", "x", ["two"]),
    ],
)
def test_a_denied_platform_needs_a_yes_only_without_a_list(route, words, platforms, asked):
    decision = route(words)

    assert (decision.workflow, decision.inputs.get("platforms")) == ("post", platforms)
    assert decision.unused == decision.reading.weighty == asked


@pytest.mark.parametrize(
    "words",
    ["migrate the orders dataset from old_db to new_db", "把 orders 从 old_db 迁移到 new_db"],
)
def test_naming_the_source_that_a_dataset_leaves_needs_no_yes(route, words):
    decision = route(words)

    assert (decision.inputs, decision.unused) == ({"dataset": "orders", "source": "new_db"}, [])


@pytest.mark.parametrize(
    ("asked", "story"),
    [
        ("帮我根据蜜蜂.md写一篇小红书，我想说：", "我以前每天下午四点喝一杯冷萃，总是失眠"),
        ("写一篇小红书：", "我戒了咖啡，以前天天凌晨两点才睡着，现在上午十点就不困了，真的很值"),
        ("write a tweet saying: ", "for a year, every morning at 6, the dog woke me up"),
    ],
)
def test_a_habit_in_a_dictated_story_is_no_schedule(route, asked, story):
    decision = route(asked + story)

    assert (decision.workflow, decision.schedule) == ("post", None)
    assert (decision.inputs["angle"], decision.unused) == (story, [])
