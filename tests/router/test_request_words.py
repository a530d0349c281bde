"""A request's words fill an input, or are listed as unused. The clock is a Wednesday's, 15:00."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.api.runs.route import installed_router
from gatework.flow import InvalidWorkflow, parse_workflow
from gatework.router import Disk, Router
from gatework.router.one_off_times import find_time

NOW = datetime(2027, 1, 6, 15, tzinfo=ZoneInfo("Asia/Shanghai"))
STEPS = "steps: {only: {uses: greet.hello}}\n"


@pytest.fixture(scope="module")
def route(tmp_path_factory):
    router = installed_router(tmp_path_factory.mktemp("home"))
    return lambda words, chosen=None: router.route(words, Disk(), chosen, NOW)


@pytest.mark.parametrize(
    ("when", "at"),
    [
        ("tomorrow at 9am", "01-07T09:00"),
        ("明早九点", "01-07T09:00"),
        ("next Monday 14:00", "01-11T14:00"),
        ("下周五下午两点半", "01-15T14:30"),
        ("on Friday at noon", "01-08T12:00"),
        ("tonight at 9", "01-06T21:00"),
        ("at 5", "01-06T17:00"),
        ("明晚八点定时发", "01-07T20:00"),
        ("明晚12点", "01-08T00:00"),
        ("the day after tomorrow at 7:45", "01-08T07:45"),
        ("in half an hour", "01-06T15:30"),
        ("一个半小时后", "01-06T16:30"),
        ("on 12 Feb at 6:30 pm", "02-12T18:30"),
        ("2月1日上午10点", "02-01T10:00"),
        ("2027-02-01 09:00", "02-01T09:00"),
        ('tomorrow at="Friday 9am"', "01-08T09:00"),
        ("at=2027-02-01T09:00+08:00", "02-01T09:00"),
        ("now", None),
        ("tomorrow at=now", None),
    ],
)
def test_a_time_is_read_on_the_given_clock(route, when, at):
    decision = route(f"post item 1 on X {when}")

    assert decision.inputs.pop("at", None) == (at and f"2027-{at}:00+08:00")
    assert (decision.inputs, decision.unused) == ({"pick": "1", "platforms": "X"}, [])


@pytest.mark.parametrize(
    ("when", "why"),
    [
        ("today at 9am", "has passed"),
        ("yesterday at 9am", "has passed"),
        ("on Jan 2 at 9am", "has passed"),
        ("tomorrow", "no hour"),
        ("later", "no hour"),
        ("下周", "no hour"),
        ("tomorrow at 9", "morning or evening"),
        ("明天3点", "morning or evening"),
        ("next Friday at 9am", "which day"),
        ("on 3/4 at 9am", "which day"),
        ("tomorrow at 9am EST", "no zone"),
        ("tomorrow at 9am or 10am", "more than one"),
        ("on Feb 30 at 9am", "no such"),
        ("at=whenever", "not understood"),
    ],
)
def test_a_past_or_ambiguous_time_is_never_guessed(route, when, why):
    reading = route(f"post item 1 on X {when}").reading

    assert why in reading.unclear_time.why.en
    assert "at" not in reading.inputs and reading.unused == [reading.unclear_time.words]


def test_times_keep_to_the_zone_across_a_change_of_clocks():
    now = datetime(2027, 3, 13, 23, tzinfo=ZoneInfo("America/New_York"))

    assert find_time("tomorrow at 9am", now).at.isoformat() == "2027-03-14T09:00:00-04:00"
    assert find_time("in 4 hours", now).at.isoformat() == "2027-03-14T04:00:00-04:00"
    assert "clocks change" in find_time("tomorrow at 2:30am", now).problem.en


def test_a_date_early_in_the_year_is_next_years_in_december():
    assert find_time("Jan 5 at 9am", NOW.replace(month=12)).at.year == 2028


def test_a_time_that_ends_what_is_to_be_said_is_asked_about(route):
    reading = route("tweet that the shop opens tomorrow at 9am").reading

    assert reading.inputs == {"platforms": "x", "angle": "the shop opens tomorrow at 9am"}
    assert reading.unclear_time.words == "tomorrow at 9am"


@pytest.mark.parametrize(
    ("words", "inputs"),
    [
        ("write a post from a.md", {"sources": ["a.md"]}),
        ("write a post about a.md", {"sources": ["a.md"]}),
        ("write a post from a.md in the voice of b.md", {"sources": ["a.md"], "voice": "b.md"}),
        (
            "write a post from a.md and my notes trip.md",
            {"sources": ["a.md"], "notes": ["trip.md"]},
        ),
        ("根据我的笔记 trip.md 写一篇小红书", {"notes": ["trip.md"], "platforms": "小红书"}),
        ("把今天日报第2条写成推特", {"pick": "2", "platforms": "推特"}),
        ("昨天日报的第二条写成推文", {"pick": "2027-01-05#2", "platforms": "x"}),
        ("turn the second item into a LinkedIn post", {"pick": "2", "platforms": "LinkedIn"}),
        ("write a tweet and a LinkedIn post on item 3", {"pick": "3", "platforms": "x,LinkedIn"}),
        ("from a.md write a LinkedIn post", {"sources": ["a.md"], "platforms": "LinkedIn"}),
        ("把这篇公众号文章 a.md 改写成小红书", {"sources": ["a.md"], "platforms": "小红书"}),
        ("write a post about Node.js for X", {"topic": "Node.js", "platforms": "X"}),
        ("write a post about tomorrow's launch", {"topic": "tomorrow's launch"}),
        ("write a post about the end of Twitter", {"topic": "the end of Twitter"}),
        ("写一篇小红书：咳了2个月", {"platforms": "小红书", "angle": "咳了2个月"}),
        ('write a post saying "we open at 9am"', {"angle": "we open at 9am"}),
        ("write a post saying I run daily and sleep well", {"angle": "I run daily and sleep well"}),
        (
            "write a post saying we launched, tomorrow at 9am, thanks",
            {"angle": "we launched", "at": "2027-01-07T09:00:00+08:00"},
        ),
    ],
)
def test_what_a_post_is_given(route, words, inputs):
    decision = route(words)

    assert (decision.workflow, decision.inputs, decision.unused) == ("post", inputs, [])


@pytest.mark.parametrize(
    ("words", "workflow", "inputs"),
    [
        ("每日简报", "digest", {}),
        ("给我 ~/rss/feeds.xml 的摘要", "digest", {"sources": ["~/rss/feeds.xml"]}),
        ("make my digest with five stories", "digest", {"items": "5"}),
        (
            "rate yesterday's digest, I liked 1 and 3",
            "evaluate",
            {"date": "2027-01-05", "picks": "1,3"},
        ),
        ("briefly summarise a.md", "notes", {"sources": ["a.md"], "depth": "brief"}),
        ("Hi, could you please sum up this long report for me? Thanks!", "notes", {}),
        ("麻烦帮我总结一下这篇论文 a.pdf，谢谢", "notes", {"sources": ["a.pdf"]}),
        ("don't compare them, just summarise a.pdf", "notes", {"sources": ["a.pdf"]}),
        ("compare the two leases a.md b.md", "compare", {"old": "a.md", "new": "b.md"}),
        (
            "对比 a.md 和 b.md，违约金变了吗？",
            "compare",
            {"old": "a.md", "new": "b.md", "question": "违约金变了吗？"},
        ),
        (
            "ask my notes why we left and save the answer",
            "ask",
            {"question": "ask my notes why we left", "save": "true"},
        ),
    ],
)
def test_politeness_and_the_jobs_own_words_are_not_listed(route, words, workflow, inputs):
    decision = route(words)

    assert (decision.workflow, decision.inputs, decision.unused) == (workflow, inputs, [])


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("summarise a.md in Chinese", "zh"),
        ("用英文总结 a.md", "en"),
        ("summarise a.md and translate it into Chinese", "zh"),
        ("what do my notes say about tea? answer in Chinese", "zh"),
        ("总结这篇英文论文 a.pdf", None),
        ("summarise this Chinese article a.md", None),
        ("what do my notes say tea is called in Chinese?", None),
        ("plan a workflow that puts my notes into Chinese", None),
    ],
)
def test_the_language_is_that_of_the_result(route, words, language):
    decision = route(words)

    assert (decision.reading.language, decision.unused) == (language, [])
    assert ("Chinese" in str(decision.inputs)) == (
        not language and words.endswith(("?", "Chinese"))
    )


@pytest.mark.parametrize(
    ("words", "unused", "asks"),
    [
        ("summarise a.md and email it to bob@example.com", "email it to bob@example.com", False),
        ("summarise a.md and compare it with b.md", "compare it with b.md", False),
        ("总结 a.md 然后发给张总", "发给张总", False),
        ("summarise a.md for my boss", "for my boss", False),
        ("what do my notes say about tea and email it to Bob", "email it to Bob", False),
        ("verify a.md against b.md, only the dates", "only the dates", False),
        ("summarise a.md, only the first three chapters", "only the first three chapters", True),
        ("summarise a.md in French", "in French", True),
        ("summarise a.md tomorrow at 8am", "tomorrow at 8am", True),
        ("总结 a.md，不超过300字", "不超过300字", True),
        ("compare a.md b.md c.md", "c.md", True),
        ("write a post from a.md for Instagram", "for Instagram", True),
        ("post item 1 on Foobook", "on Foobook", True),
        ("把第2条发到虎扑", "虎扑", True),
        ("post item 1 on X at Christmas", "at Christmas", True),
        ("post item 1 on X after the keynote", "after the keynote", True),
        ("把 a.md 写成推文，然后转发给老王", "转发给老王", False),
        ("post items 1 and 2 on X", "items 1 and 2", True),
        ("write a post from a.md but don't name the client", "don't name the client", True),
        ("根据我的笔记写一篇小红书", "我的笔记", True),
    ],
)
def test_the_rest_is_listed_and_needs_a_yes_if_it_could_change_what_lands(
    route, words, unused, asks
):
    reading = route(words).reading

    assert (reading.unused, reading.weighty) == ([unused], [unused] if asks else [])


def test_a_second_jobs_file_is_not_the_firsts(route):
    assert route("summarise a.md and compare it with b.md").inputs == {"sources": ["a.md"]}


@pytest.mark.parametrize(
    "words", ["watch ~/a in Chinese, only new files", "监控 ~/a，只处理新文件，用中文做笔记"]
)
def test_a_watch_keeps_its_language_and_only_new_files(route, words):
    decision = route(words)

    assert (decision.workflow, decision.reading.language, decision.unused) == ("notes", "zh", [])
    assert decision.schedule.only_new


def test_any_workflow_can_declare_what_it_takes():
    text = f"""name: remind
triggers:
  keywords: [remind]
  time: when
  lists: [by]
  values: {{by: {{sms: 'by text', mail: 'by post'}}, times: {{"{{number}}": '{{number}} times'}}}}
  unsupported: [by pigeon]
inputs: {{when: {{}}, by: {{}}, times: {{}}}}
{STEPS}"""
    router = Router({"remind": parse_workflow(text, "f")}, {"": "order a pizza"})
    words = "remind me three times by text, by post, by pigeon at 6pm in weeks"

    reading = router.route(words, Disk(), now=NOW).reading

    assert reading.inputs == {"by": "sms,mail", "times": "3", "when": "2027-01-06T18:00:00+08:00"}
    assert (reading.unused, reading.weighty[0]) == (["by pigeon", "in weeks"], "by pigeon")


@pytest.mark.parametrize(
    ("trigger", "said"),
    [
        ("time: whom", "Did you mean 'who'"),
        ("lists: [whom]", "Did you mean 'who'"),
        ("values: {whom: {a: b}}", "Did you mean 'who'"),
        ("values: {who: {a: 'b('}}", "no regular expression"),
        ("unsupported: ['b(']", "no regular expression"),
    ],
)
def test_a_bad_declaration_is_reported(trigger, said):
    with pytest.raises(InvalidWorkflow, match=f"f:3: .*{said}"):
        parse_workflow(f"name: a\ntriggers:\n  {trigger}\ninputs: {{who: {{}}}}\n{STEPS}", "f")


PIECES = [
    *"明 天 早 晚 下 周 五 第 二 条 点 半 月 号 0 9 31 99".split(),  # noqa: SIM905
    *"小时后 说 ： ， 用英文 然后 发 推特".split(),  # noqa: SIM905
    *(f" {w} " for w in "at on next Friday tomorrow Feb pm item saying about and email".split()),  # noqa: SIM905
    *(" a.md ", " at=", " in Chinese", "2027-13-45", "/", ":", ",", '"', "?", "İ", "٣", "\n"),
]


@settings(max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["post", "ask", "compare"]))
def test_any_words_are_read_and_give_no_time_in_the_past(route, pieces, workflow):
    decision = route("".join(pieces), workflow)

    assert all(decision.unused)
    if "at" in decision.inputs:
        assert datetime.fromisoformat(decision.inputs["at"]) > NOW
