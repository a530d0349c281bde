from dataclasses import replace

import pytest
from lxml.html import fromstring
from markdown_it import MarkdownIt

from gatework import Document, Phrase
from gatework.skills.compare.findings import Change, Comparison, Shared, Unread
from gatework.skills.compare.report_html import html
from gatework.skills.compare.report_markdown import markdown

OLD, NEW = Document("old.md", "Pay in 30 days."), Document("new.md", "Pay in 14 days.")
SAME = Comparison(OLD, OLD, "old.md", "new.md")
CHANGE = Change("changed", "Less time", OLD.text, NEW.text, weight=("number",))


@pytest.fixture(params=["markdown", "html"])
def shown(request):
    """A report as its reader sees it."""

    def shown(**fields):
        comparison = replace(SAME, **fields)
        if request.param == "html":
            return fromstring(html(comparison)).find("body")
        return fromstring(MarkdownIt().render(markdown(comparison)))

    return shown


def test_changed_words_are_marked(shown):
    page = shown(changes=[CHANGE])
    assert (page.xpath("//del/text()"), page.xpath("//ins/text()")) == (["30"], ["14"])
    assert "Pay in 14 days." in page.text_content()


@pytest.mark.parametrize(
    "lacking",
    [
        {"new": None},
        {"unread": [Unread("appendix.md", "It is locked.")]},
        {"new": replace(OLD, gaps=(Phrase("Page 2 is a scan.", "第 2 页是扫描件。"),))},
    ],
)
@pytest.mark.parametrize(
    ("language", "same", "unread"),
    [("en", "no change", "Could not be read"), ("zh", "没有变化", "未能读取")],
)
def test_anything_unread_comes_first_and_rules_out_no_change(
    shown, lacking, language, same, unread
):
    assert same in shown(language=language).text_content().lower()
    page = shown(language=language, **lacking)
    assert same not in page.text_content().lower()
    assert page.xpath("//h1/following::h2/text()")[0] == unread


def test_verdicts_are_shown_and_unexplained_changes_set_apart(shown):
    explained = replace(CHANGE, explained=True, verdict="contradicted", reason="It says 14.")
    page = shown(model="qwen", changes=[replace(CHANGE, summary="By rule"), explained])
    assert page.xpath("//h2/text() | //h3/text()") == [
        "Changes",
        "1. Less time",
        "Changes that the agent did not explain",
        "2. By rule",
    ]
    assert "contradicted" in page.text_content()
    assert "It says 14." in page.text_content()


@pytest.mark.parametrize(
    ("model", "words"), [("", "rules alone"), ("script:a.json", "Scripted"), ("qwen", "model qwen")]
)
def test_a_report_says_what_made_it(shown, model, words):
    assert words in shown(model=model).text_content()


def test_text_stays_text(shown):
    text = "<script>x()</script> <img src=a> [b](c) *d* {{ 1 }}"
    page = shown(
        old_location=text,
        question=text,
        answer=text,
        model=text,
        changes=[Change("changed", text, text, f"{text} e", text, text, reason=text, source=text)],
        shared=[Shared("Both", text, text)],
        unread=[Unread(text, text)],
        warnings=[Phrase(text, text)],
    )
    assert page.xpath("//script | //img | //a | //em | //link") == []
    assert page.text_content().count(text) == 16
