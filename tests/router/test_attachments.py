"""Files that come with a request: what their names mean, and which input each goes to."""

from pathlib import PurePath

import pytest

from gatework.api.client import AsyncGatework, home_of
from gatework.api.runs import text_in_request
from gatework.api.runs.route import route
from gatework.router import Attachment

UPLOADS = PurePath("/home/an user/uploads")
DAY = 86400


@pytest.fixture
def home():
    return home_of(AsyncGatework())


def file(name, **facts):
    return Attachment(str(UPLOADS / name), **facts)


def short(value):
    if isinstance(value, list):
        return [short(one) for one in value]
    is_upload = PurePath(value).is_relative_to(UPLOADS)
    return "@" + PurePath(value).relative_to(UPLOADS).as_posix() if is_upload else value


@pytest.fixture
def ask(home):
    def ask(request, *files, unused=()):
        files = [file(one) if isinstance(one, str) else one for one in files]
        found = route(home, request, look=False, attachments=files)
        assert found.unused == list(unused)
        return {name: short(value) for name, value in found.inputs.items()}

    return ask


@pytest.mark.parametrize(
    ("request_", "old", "new"),
    [
        ("compare old.md with new.md", "old.md", "new.md"),
        ("compare new.md with old.md", "old.md", "new.md"),
        ("Compare my lease.PDF with their offer (1).pdf.", "My Lease.pdf", "their offer (1).pdf"),
        ('compare "a b.md" and "c d.md"', "a b.md", "c d.md"),
        ("compare old=a b.md new=c d.md", "a b.md", "c d.md"),
        ("对比甲.md和乙.md", "甲.md", "乙.md"),
        ("请 对比租房 合同.docx和房东的报价单.docx", "租房 合同.docx", "房东的报价单.docx"),
        ("比较《甲 方.md》与《乙 方.md》", "甲 方.md", "乙 方.md"),
        ("compare them, the original is new.md", "new.md", "old.md"),
        ("对比一下，乙.md是旧版", "乙.md", "甲.md"),
        ("what changed from v2.md to v1.md", "v2.md", "v1.md"),
        ("compare this with the old version", "old.md", "new.md"),
    ],
)
def test_the_words_say_which_upload_is_which(ask, request_, old, new):
    expected = {"old": f"@{old}", "new": f"@{new}"}
    assert ask(request_, old, new) == ask(request_, new, old) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("old.md", "new.md"),
        ("lease.md", "lease_revised.md"),
        ("LeaseDraft.md", "LeaseFinal.md"),
        ("plan v9.md", "plan v10.md"),
        ("plan final v1.2.md", "plan v1.10.md"),
        ("terms 2025-12-01.md", "terms 2026-1-5.md"),
        ("handbook 2025.pdf", "handbook 2026.pdf"),
        ("offer.pdf", "offer (1).pdf"),
        ("合同旧版.md", "合同新版.md"),
        ("论文初稿.md", "论文终稿.md"),
        ("方案第二版.md", "方案第三版.md"),
    ],
)
def test_names_tell_the_old_from_the_new_whatever_the_dates(ask, old, new):
    files = file(old, modified=9 * DAY), file(new, modified=DAY)
    expected = {"old": f"@{old}", "new": f"@{new}"}
    assert ask("compare these", *files) == ask("对比这两份", *files[::-1]) == expected


def test_dates_tell_only_if_they_are_apart_and_the_request_gives_no_order(ask):
    late, early = file("news.md", modified=2 * DAY), file("gold.md", modified=DAY)
    assert ask("compare these", late, early)["old"] == "@gold.md"
    assert ask("compare news.md with gold.md", late, early)["old"] == "@news.md"
    assert ask("compare these", late, file("gold.md", modified=2 * DAY - 5))["old"] == "@news.md"


def test_two_uploads_of_one_name_stay_two(ask):
    files = file("b/lease.md", modified=2 * DAY), file("a/lease.md", modified=DAY)
    assert ask("compare these", *files) == {"old": "@a/lease.md", "new": "@b/lease.md"}


def test_a_pasted_text_is_what_the_work_is_done_on(ask):
    pasted, expected = file("Buses.md", pasted=True), {"file": "@Buses.md", "against": ["@a.md"]}
    for request in ("verify this", "verify this against a.md", "对照a.md核实这份摘要"):
        assert ask(request, "a.md", pasted) == expected


def test_a_file_goes_to_the_input_that_it_is_named_for(ask):
    found = ask("build my personal website", file("Wanted.md", pasted=True), "张三简历.pdf")
    assert found == {"resume": "@张三简历.pdf", "job": "@Wanted.md"}


def test_a_folder_is_meant_whole_unless_its_files_are_named(ask):
    folder = file("notes", members=("a.md", "2026/b c.md"))
    assert ask("turn these into notes", folder) == {"sources": ["@notes"]}
    found = ask("compare notes/a.md with b c.md", folder)
    assert found == {"old": "@notes/a.md", "new": "@notes/2026/b c.md"}
    assert ask("summarise all except a.md", folder, unused=["except a.md"])["sources"] == ["@notes"]


def test_a_word_that_is_also_a_files_name_stays_in_the_question(ask):
    found = ask("Does sleep help memory?", "sleep.md")
    assert found == {"question": "Does sleep help memory?", "within": ["@sleep.md"]}


def test_an_upload_that_fits_no_input_is_listed_by_its_name(ask):
    ask("compare a.md with b.md", "a.md", "b.md", "C d.md", unused=['"C d.md"'])


def test_any_number_of_files_reach_the_input(ask):
    names = [f"a long name for article {number}.md" for number in range(200)]
    assert ask("make notes", *names) == {"sources": [f"@{name}" for name in names]}


@pytest.mark.parametrize(
    ("request_", "order"),
    [
        ("verify this against a.md: Buses run all night, at 2:30 too.", "verify this against a.md"),
        ("总结一下：夜班公交开通后，客流增长了三成。", "总结一下"),
        ("make notes\nNode.js 22 starts faster than its forerunner.", "make notes"),
        ("Buses run all night. " * 100, ""),
        ("summarise these: a.md and b.md, and leave out all of the jokes", None),
        ("summarise a.md: I only care about what the fares will be", None),
        ("write a workflow: list the items that are low in stock", None),
    ],
)
def test_a_text_inside_a_request_is_told_from_the_order(home, request_, order):
    found = text_in_request.split(home, request_, [], None)
    text = request_.removeprefix(order or "").strip(":： \n")
    assert found == (None if order is None else (order, text))
