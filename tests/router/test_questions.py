"""A plain question goes to `ask`, if there is a library to ask."""

import pytest

from gatework.api.runs.route import installed_router
from gatework.router import Disk

from support.ask import QUESTION
from support.notes import ARTICLE, RISE

WITH_LIBRARY = Disk(exists=lambda path: path == "~/papers", has_library=lambda: True)


@pytest.fixture(scope="module")
def router(tmp_path_factory):
    return installed_router(tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize(
    ("words", "with_library", "without"),
    [
        ("美联储为什么暂停加息", "ask", None),
        ("why did the Fed pause its rate hikes", "ask", None),
        ("is it true that bread stales faster in the fridge?", "ask", None),
        ("what do my notes say about sleep?", "ask", "ask"),
        ("查一下我的笔记，房租是多少", "ask", "ask"),
        ("帮我查一下房租多少", "ask", None),
        ("老王还钱了没", "ask", None),
        ("what's the weather tomorrow?", None, None),
        ("can you book me a flight?", None, None),
        ("what changed between a.md and b.md?", "compare", "compare"),
        ("这篇文章讲了什么 a.pdf", "notes", "notes"),
    ],
)
def test_which_requests_are_questions(router, words, with_library, without):
    assert router.route(words, WITH_LIBRARY).workflow == with_library
    assert router.route(words, Disk()).workflow == without


def test_a_question_in_another_jobs_words_offers_both(router):
    decision = router.route("what changed in the tax rules in 2024?", WITH_LIBRARY)

    assert decision.close and [one.workflow for one in decision.candidates] == ["ask", "compare"]


def test_places_are_where_to_look_and_names_stay_in_the_question(router):
    decision = router.route("when did ~/papers say Node.js was released? save=true", WITH_LIBRARY)

    assert decision.inputs == {
        "question": "when did say Node.js was released?",
        "within": ["~/papers"],
        "save": "true",
    }


@pytest.mark.parametrize(
    ("words", "question", "within"),
    [
        ("docs 里赵芳的分机是多少？", "赵芳的分机是多少？", ["docs"]),
        ("what is the hotel limit in docs?", "what is the hotel limit ?", ["docs"]),
        ("who writes the docs?", "who writes the docs?", None),
    ],
)
def test_a_folders_plain_name_counts_where_it_is_said_to_be_one(router, words, question, within):
    disk = Disk(["docs"], lambda path: path == "docs", lambda: True)

    inputs = router.route(words, disk).inputs

    assert (inputs["question"], inputs.get("within")) == (question, within)


def test_do_answers_a_question_once_the_vault_has_a_note(opened, vault):
    gatework = opened()
    assert gatework.route(QUESTION).workflow is None
    vault.mkdir()
    (vault / "buses.md").write_text(ARTICLE, encoding="utf-8")

    assert gatework.do(QUESTION).outputs["points"][0]["quote"] == RISE
