"""A wish to change a site is told apart from one to make a site."""

import pytest

from gatework.api.runs.route import installed_router
from gatework.router import Disk


@pytest.fixture(scope="module")
def router(tmp_path_factory):
    return installed_router(tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize(
    "words",
    [
        "网站换成绿色",
        "把这个网站的配色改成绿色",
        "make my site green",
        "change the font on my website, and no animation",
        "修改我的个人网站，不要黑色背景",
    ],
)
def test_a_change_goes_to_site_revise_as_its_feedback(router, words):
    decision = router.route(words, Disk())

    assert (decision.workflow, decision.inputs) == ("site-revise", {"feedback": words})
    assert decision.unused == []


@pytest.mark.parametrize("words", ["what font does my website use?", "网站的字体是什么？"])
def test_a_question_about_a_site_is_no_feedback(router, words):
    assert "feedback" not in router.route(words, Disk()).inputs


def test_a_named_folder_is_the_site(router):
    assert router.route("make my site in ./mine/ green", Disk()).inputs["to"].startswith("./mine")


@pytest.mark.parametrize(
    "words",
    [
        "把我的简历做成绿色的网站",
        "make my website from cv.pdf, in blue",
        "turn cv.pdf into my website, with a dark background",
        "把简历 cv.pdf 改成绿色的网站",
    ],
)
def test_a_new_site_with_a_wish_is_no_revision(router, words):
    assert router.route(words, Disk()).workflow != "site-revise"
