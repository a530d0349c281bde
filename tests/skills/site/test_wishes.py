"""What rules make of a user's words about the facts."""

import re
from functools import cache
from pathlib import Path

import pytest

from gatework import Document
from gatework.skills.site.design import recommend
from gatework.skills.site.design.answers import Instruction, orders
from gatework.skills.site.fact_check import omitted
from gatework.skills.site.facts import public_view, read_by_rules, wishes_in
from gatework.skills.site.facts.amendments import amend
from gatework.skills.site.facts.doubts import Doubt
from gatework.skills.site.facts.wishes_by_rules import read_by_rule
from gatework.skills.site.rule_based import render
from gatework.skills.site.rule_based.feedback import adjust, unfollowed

EXAMPLES = Path(__file__).parents[3] / "examples" / "resumes"
LINES = Path(__file__).with_name("wishes.txt").read_text("utf-8").splitlines()
WISHES = [line.split("|") for line in LINES if not line.startswith("#")]


@cache
def person(language):
    name = {"en": "mara-okafor.md", "zh": "林晓雨.txt"}[language]
    return read_by_rules(Document(name, (EXAMPLES / name).read_text("utf-8"), language=language))


def effects(language, answer):
    """Return what an answer does, in the notation of wishes.txt."""
    before = person(language)
    heard = read_by_rule(before, answer)
    amended = amend(before, [], heard.changes)
    old, new = ({one.id: one.text for one in p.public()} for p in (before, amended.profile))
    known = {one.id for one in before.contacts}
    found = {f"-{id}" for id in old.keys() - new.keys()}
    found |= {f"+{id if id in known else new[id]}" for id in new.keys() - old.keys()}
    found |= {f"{id}={new[id]}" for id in old.keys() & new.keys() if old[id] != new[id]}
    refused = heard.refused or amended.refused or heard.undo
    flags = {"look": heard.looks, "ok": heard.ok, "refused": refused}
    return found | {name for name, raised in flags.items() if raised}


def outcome(language, answer, wanted):
    """A wish that is `missed` is refused by name, and does nothing that was not asked for."""
    found, wanted = effects(language, answer), set(wanted.split(" & "))
    if found == wanted:
        return "right"
    return "missed" if "refused" in found and found - {"refused"} <= wanted else "wrong"


@pytest.mark.parametrize(("half", "at_least"), [("worked-on", 0.9), ("held-out", 0.8)])
def test_common_wishes_are_taken_and_the_rest_are_refused(half, at_least):
    outcomes = {row[2]: outcome(*row[1:]) for row in WISHES if row[0] == half}
    assert [wish for wish, result in outcomes.items() if result == "wrong"] == []
    assert list(outcomes.values()).count("right") >= at_least * len(outcomes)


@pytest.mark.parametrize(
    ("language", "answer", "wanted"),
    [
        ("en", "F2: Senior Engineer; please hide my email; ok", "F2=Senior Engineer & -C1 & ok"),
        ("en", "Drop f5, F6; F2: Chief; show my phone\nhide email; OK.",
         "-F5 & -F6 & F2=Chief & +C2 & -C1 & ok"),
        ("zh", "删除F5-F6；F2：总监；显示电话；隐藏邮箱，确认",
         "-F5 & -F6 & F2=总监 & +C4 & -C3 & ok"),
        ("en", 'F7: "Moved it; please note"; ok', "F7=Moved it; please note & ok"),
        ("en", "F7: Moved 3,000 rows, no downtime; ok", "F7=Moved 3,000 rows, no downtime & ok"),
        ("en", "F7: delete", "-F7"),
        ("en", "Think of the sea. ok", "refused & ok"),
        ("en", "remove Go; remove Python", "F27=Languages: SQL"),
        ("zh", "加上我的电话", "+C4"),
        ("zh", "邮箱也不想让人看到", "-C3"),
        ("zh", "邮箱我不希望被别人看见", "-C3"),
        ("en", "I'd rather people didn't see my email.", "-C1"),
        ("en", "F27: Python, Go", "F27=Python, Go"),
    ],
)  # fmt: skip
def test_a_plain_answer_needs_no_second_look(language, answer, wanted):
    assert effects(language, answer) == set(wanted.split(" & "))
    assert read_by_rule(person(language), answer).sure


@pytest.mark.parametrize(
    "answer",
    [
        "F2: Chief; frobnicate",
        "F2: Chief, tone down the rest",
        "F2: Chief please hide my email",
        "F2: Chief hide my email",
        "F2: Chief, darker colours",
        "F7: Chief; max 2 pages",
        "add: Chief and put it at the top",
        "add: make it darker",
        "my name should be bigger",
        "the summary should be at the bottom",
        "F2：Chief 隐藏邮箱",
        "F2：Chief，其余你看着办",
        "简介改成英文",
        "加上我的照片",
    ],
)
def test_a_wish_never_becomes_a_fact(answer):
    before = person("en")
    after = amend(before, [], read_by_rule(before, answer).changes).profile
    assert {fact.text for fact in after.facts if fact not in before.facts} <= {"Chief"}


@pytest.mark.parametrize(
    "line",
    [
        "hide emial",
        "drop F999",
        "drop F1",
        "not ok",
        "Q7: yes",
        "don't remove Slowpoke",
        "drop the engineer job",
        "show everything",
        "don't add https://other.example/x",
        "add javascript:alert(1)",
        "add that I was born in 1990",
        "不要删除F7",
    ],
)
def test_what_is_unclear_or_unsafe_changes_nothing_and_is_refused(line):
    assert effects("en", line) == {"refused"}


@pytest.mark.parametrize(
    "answer", ["F7: Led the move; cut costs", "F2: Chief, zany stuff", "drop the Northlight job"]
)
def test_a_guess_is_shown_before_it_counts(answer):
    heard = read_by_rule(person("en"), answer)
    assert (len(heard.changes), heard.refused, heard.sure) == (1, [], False)


def test_an_answer_gives_a_date_but_a_reason_for_a_gap_stays_off_the_site():
    doubts = [Doubt("Q1", "When?", "N4", wants="period"), Doubt("Q2", "Gap?", "N4")]
    heard = read_by_rule(person("en"), "Q1: it was 2019-2021; Q2: illness")
    amended = amend(person("en"), doubts, heard.changes)
    assert (amended.profile.text("period", "N4"), amended.doubts) == ("2019-2021", [])
    assert "illness" not in str(public_view(amended.profile))


@pytest.mark.parametrize(
    ("answer", "about_facts"),
    [
        ("colour 2; please hide my email; ok", ["please hide my email"]),
        ("配色 2，隐藏邮箱，确认", ["隐藏邮箱"]),
        ("remove the drawing and drop the Slowpoke project", ["drop the Slowpoke project"]),
        ("show colour; make it look like https://other.example", []),
    ],
)
def test_wishes_about_facts_are_told_from_those_about_the_look(answer, about_facts):
    assert wishes_in(answer) == about_facts


def test_a_page_is_searched_for_each_fact_and_a_shortened_one_is_there():
    profile = person("en")
    shown = [one.text for one in profile.public() if one.id not in ("F7", "F10", "F20", "C3")]
    shown.append("Led the move of the ledger to PostgreSQL")
    page = "".join(f"<p>{text}</p>" for text in shown)
    assert [one.id for one in omitted(profile, {"index.html": page})] == ["F10", "F20", "C3"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_rules_leave_no_fact_out(language):
    profile = person(language)
    assert omitted(profile, render(profile, recommend(profile))) == []


def test_feedback_is_followed_clause_by_clause_and_the_rest_is_named():
    design, feedback = recommend(person("zh")), "颜色深一点，字体不变，再唱首歌"
    assert adjust(design, feedback).choices["colour"].id == "night"
    assert unfollowed(design, feedback) == ["再唱首歌"]


@pytest.mark.parametrize(
    ("answer", "agreed"),
    [
        ("Yes that's lovely, thanks. Carry on", True),
        ("Looks great to me! Go ahead", True),
        ("I'm happy with that", True),
        ("No changes, thank you", True),
        ("挺好的，就这样吧", True),
        ("嗯，没问题，继续", True),
        ("thanks", False),
        ("not good", False),
        ("is it ok", False),
        ("good but long", False),
        ("不太好", False),
        ("可以吗？", False),
    ],
)
def test_both_stops_take_the_same_words_for_agreement(answer, agreed):
    assert (effects("en", answer) == {"ok"}) is agreed
    assert (set(orders(answer)) == {Instruction("ok")}) is agreed


@pytest.mark.parametrize("answer", ["undo that", "改回去", "不是这个意思"])
def test_both_stops_take_the_same_words_for_undo(answer):
    assert read_by_rule(person("en"), answer).undo and orders(answer) == [Instruction("undo")]


@pytest.mark.parametrize(
    ("language", "answer", "text", "section"),
    [
        ("zh", "另外我2023年拿过区优秀班主任", "2023年拿过区优秀班主任", "award"),
        ("zh", "我还做过两年志愿者", "做过两年志愿者", "volunteer"),
        ("en", "I won Baker of the Year.", "I won Baker of the Year", "award"),
        ("en", "I won a big client", "I won a big client", "other"),
    ],
)
def test_a_statement_is_offered_as_a_fact_in_its_section(language, answer, text, section):
    heard = read_by_rule(person(language), answer)
    after = amend(person(language), [], heard.changes).profile
    assert (after.facts[-1].text, heard.sure) == (text, False)
    assert [one.section for one in after.entries if one.id == after.facts[-1].entry] == [section]


@pytest.mark.parametrize(
    "answer", ["drop F7, I worked on it for a day", "我觉得写过头了", "我没拿过奖", "I hate it"]
)
def test_a_reason_or_an_opinion_is_no_fact(answer):
    assert effects("en", answer) - {"-F7"} == {"refused"}


@pytest.mark.parametrize(
    ("point", "answer", "left"),
    [
        ("担任班主任，带 42 名学生。", "删掉带 42 名学生", ["担任班主任。"]),
        ("担任班主任，带42名学生。", "别写我带多少学生", ["担任班主任。"]),
        ("担任班主任，带 42 名学生。", "删掉担任班主任", ["带 42 名学生。"]),
        ("担任班主任，带 42 名学生。", "删掉班主任那一条", []),
        ("Ran 3,000 tests and trained 4 cooks.", "drop ran 3,000 tests", ["Trained 4 cooks."]),
        ("Ran tests, trained 4 cooks.", "don't mention how many cooks I trained", ["Ran tests."]),
        ("Trained 4 cooks.", "drop trained 4 cooks", []),
    ],
)
def test_only_the_clause_that_is_named_is_taken_out(point, answer, left):
    resume = f"Ann Lee\n\n## Experience\n\nTutor, Elm Ltd 2017-2019\n\n- {point}"
    before = read_by_rules(Document("cv.md", resume))
    heard = read_by_rule(before, answer)
    after = amend(before, [], heard.changes).profile
    assert ([one.text for one in after.facts if one.kind == "point"], heard.sure) == (left, False)


@pytest.mark.parametrize(
    ("feedback", "size"),
    [
        ("挺好的，字再大一点", "112"),
        ("the text is too small", "112"),
        ("字太大了", "90"),
        ("名字大一点", None),
        ("don't make the text bigger", None),
    ],
)
def test_rules_change_the_size_of_text(feedback, size):
    design = recommend(person("zh"))
    style = render(person("zh"), adjust(design, feedback) or design)["style.css"]
    assert re.findall(r"(?m)^  font-size: (\d+)%", style) == ([size] if size else [])
    assert bool(unfollowed(design, feedback)) is (size is None)
