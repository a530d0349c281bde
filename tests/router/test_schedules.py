"""A recurring time or a watched place in a request.

The rows of schedules.jsonl are model-labelled. Those with an odd hash were held out.
"""

import json
import re
from datetime import datetime
from hashlib import sha256
from pathlib import Path

import pytest
from cronsim import CronSim
from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.api.runs.route import UNRELATED, installed_router
from gatework.flow import parse_workflow
from gatework.plugins.registry.skills import BUILT_IN
from gatework.router import Disk, Router
from gatework.router.schedules import find_schedule

WITH_LIBRARY = Disk(has_library=lambda: True)
LINES = Path(__file__).with_name("schedules.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def router(tmp_path_factory):
    return installed_router(tmp_path_factory.mktemp("home"))


def label(schedule):
    return schedule and ("refused" if schedule.problem else schedule.cron or schedule.watch.value)


@pytest.mark.parametrize("half", [0, 1], ids=["worked on", "held out"])
def test_the_labelled_requests(router, half):
    rows = [json.loads(line) for line in LINES]
    rows = [row for row in rows if sha256(row["request"].encode()).digest()[0] % 2 == half]

    def found(row):
        decision = router.route(row["request"], WITH_LIBRARY)
        named = {"workflow": decision.workflow} if "workflow" in row else {}
        return row | {"schedule": label(decision.schedule)} | named

    assert len(rows) > 30 and list(map(found, rows)) == rows


@pytest.mark.parametrize(
    ("when", "cron"),
    [
        ("every morning and evening", "0 8,19 * * *"),
        ("every day at 8 in the morning and 6 in the evening", "0 8,18 * * *"),
        ("at 8 every evening", "0 20 * * *"),
        ("twice daily at 9 and 5", "0 9,17 * * *"),
        ("3 times a day at 8, 12 and 18", "0 8,12,18 * * *"),
        ("every morning at 8, 5 stories", "0 8 * * *"),
        ("every day at quarter to eight", "45 7 * * *"),
        ("every day at 12am", "0 0 * * *"),
        ("every day after work", "0 19 * * *"),
        ("every week on Mon, Wed and Fri at seven thirty", "30 7 * * 1,3,5"),
        ("every Friday to Monday at 9", "0 9 * * 0,1,5,6"),
        ("every day but not on weekends", "0 8 * * 1-5"),
        ("every 15 min on weekdays", "*/15 * * * 1-5"),
        ("once a week", "0 8 * * 1"),
        ("every 15th of the month", "0 8 15 * *"),
        ("每天早晚8点", "0 8,20 * * *"),
        ("每天8点和晚上9点", "0 8,21 * * *"),
        ("每天凌晨12点半", "30 0 * * *"),
        ("每天中午1点", "0 13 * * *"),
        ("每周五六点", "0 6 * * 5"),
        ("每周一次", "0 8 * * 1"),
        ("每星期一至五早上七点三刻", "45 7 * * 1-5"),
        ("每個禮拜六上午十點", "0 10 * * 6"),
        ("每月1号和15号", "0 8 1,15 * *"),
        ("每月十五日早上八点零五分", "5 8 15 * *"),
        ("每两小时", "0 */2 * * *"),
    ],
)
def test_a_time_becomes_a_cron_expression(when, cron):
    assert find_schedule(f"make my digest {when}", Disk()).cron == cron


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("make my digest every other week", "“every other week”.*cannot count.*--cron"),
        ("make my digest every day at 8 EST", "time zone.*--cron"),
        ("make my digest every day at 8 for two weeks", "span"),
        ("每天8点出日报，节假日除外", "holidays"),
        ("每天25点出日报", "“每天25点”.*no such time"),
        ("每月32号出日报", "no such time or day"),
        ("make my digest every day at 8:00 and 18:30", "differ in their minutes"),
        ("make my digest weekdays at 8 and weekends at 10", "more than one schedule"),
        ("make my digest every 45 minutes", "evenly"),
        ("make my digest twice a day", "does not say when"),
        ("每周五晚上12点出日报", "which day"),
        ("watch ~/a and take notes every evening", "has both.*--cron"),
        ("watch ~/a and ~/b", "one folder"),
        ("watch my Downloads folder", "by its path"),
        ("whenever https://example.com/a changes, summarise it", "one folder"),
        ("stop watching ~/a", "routines remove"),
        ("取消每天早上8点的日报", "routines remove"),
    ],
)
def test_what_cannot_be_expressed_is_refused_by_name(words, said):
    schedule = find_schedule(words, Disk())

    assert re.search(said, schedule.problem.en)
    assert not (schedule.cron or schedule.watch)


@pytest.mark.parametrize(
    ("words", "schedule", "workflow", "inputs"),
    [
        (
            "every day summarise ~/a at 8 to ~/b",
            "0 8 * * *",
            "notes",
            {"sources": ["~/a"], "to": "~/b"},
        ),
        ("每天把 ~/a 总结成3点", "0 8 * * *", "notes", {"sources": ["~/a"]}),
        ("make my daily digest at 7am", "0 7 * * *", "digest", {}),
        ("I want a digest every morning", "0 8 * * *", "digest", {}),
        ("每天早上8点给我出日报好吗？", "0 8 * * *", "digest", {}),
        (
            "every day ask my notes what is due",
            "0 8 * * *",
            "ask",
            {"question": "ask my notes what is due"},
        ),
        ("watch ~/a to ~/b depth=brief", "~/a", "notes", {"to": "~/b", "depth": "brief"}),
        ("watch ~/a and make a digest", "~/a", "digest", {}),
        ("~/a 有新文件时做笔记", "~/a", "notes", {}),
        ("watch ~/a and delete old files", "~/a", None, {}),
    ],
)
def test_the_other_words_choose_the_job(router, words, schedule, workflow, inputs):
    decision = router.route(words, WITH_LIBRARY)

    assert (label(decision.schedule), decision.workflow) == (schedule, workflow)
    assert decision.inputs == inputs


@pytest.mark.parametrize(
    "words",
    [
        "make my daily digest tomorrow at 8am",
        "summarise the weekly sync notes from 10:00 a.md",
        "summarise every other file in ~/a",
        "check a.md against b.md, it is updated daily",
        "summarise a.md and when finished put the notes in ~/vault",
        "summarise the monitor ~/docs/spec",
        "帮我查一下每天要喝多少水",
    ],
)
def test_words_of_time_that_ask_for_no_routine(router, words):
    assert router.route(words, WITH_LIBRARY).schedule is None


def test_no_example_request_has_a_schedule(router):
    files = [UNRELATED, *BUILT_IN.glob("*/workflows/*.requests.txt")]
    texts = (file.read_text(encoding="utf-8").replace("{path}", "~/a") for file in files)
    requests = [line for text in texts for line in text.splitlines()]

    assert len(requests) > 500
    assert [one for one in requests if router.route(one, WITH_LIBRARY).schedule] == []


def test_a_plain_name_is_watched_if_it_is_there(router):
    disk = Disk(["Saved", "notes"], lambda path: path in ("Saved", "notes"))

    assert label(router.route("watch Saved and take notes", disk).schedule) == "Saved"
    assert router.route("watch Saved and take notes", Disk()).schedule is None


def test_a_workflow_declares_that_it_is_for_watching_and_two_are_a_choice():
    def decide(*names):
        text = "triggers: {watch: true}\ninputs: {a: {type: paths}}\nsteps: {b: {uses: c.d}}"
        workflows = {name: parse_workflow(f"name: {name}\n{text}", "f") for name in names}
        return Router(workflows, {"": "order a pizza"}).route("watch ~/a", Disk())

    assert decide("file").workflow == "file"
    assert (decide("file", "scan").workflow, decide("file", "scan").close) == (None, True)


PIECES = [
    *"每天 每周 每月 每隔 周一 一 十 两 〇 0 8 24 99 点 半 刻 分".split(),  # noqa: SIM905
    *"号 次 到 、 和 早上 晚 小时 除了 监控".split(),  # noqa: SIM905
    *(f" {word} " for word in "every day at and Monday night pm to past twice watch ~/a".split()),  # noqa: SIM905
    *(":", ".", ",", '"', "İ", "８", "٣", "\ue000", "\n"),
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=10))
def test_any_words_give_a_valid_expression_a_place_or_a_problem(pieces):
    schedule = find_schedule("每" + "".join(pieces), Disk())

    if schedule:
        assert sum(map(bool, (schedule.cron, schedule.watch, schedule.problem))) == 1
        assert not schedule.cron or next(CronSim(schedule.cron, datetime(2030, 1, 1)))


@pytest.mark.parametrize(
    ("words", "goal"),
    [
        ("写一个新工作流：每周把笔记汇总成周报", "每周把笔记汇总成周报"),
        ("设计一个每天早上8点汇总工单的工作流", "每天早上8点汇总工单"),
        (
            "write a workflow that lists late orders every Monday",
            "that lists late orders every Monday",
        ),
    ],
)
def test_a_schedule_inside_a_goal_is_that_goals(router, words, goal):
    decision = router.route(words, Disk())

    assert (decision.workflow, decision.inputs, decision.schedule) == ("plan", {"goal": goal}, None)
