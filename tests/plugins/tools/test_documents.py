import os
import re

import openpyxl
import pytest

from gatework.plugins.tools.read_scope import Scope
from gatework.sources.failures import NotRead


@pytest.fixture
def docs(save):
    save("private.md", "The door code is 4711.")
    save("docs-old/private.md", "The door code is 4711.")
    save("docs/.drafts/plan.md", "The door code is 4711.")
    save("docs/附录/甲.md", "导出功能需要联网。")
    return save("docs/guide.md", "Exports need a connection.").parent


def link(path, target):
    try:
        path.symlink_to(target)
    except OSError:
        pytest.skip("this account cannot make links")


@pytest.mark.parametrize(
    "path",
    [
        "docs/../private.md",
        "docs/../docs-old/private.md",
        "docs\\..\\private.md",
        "docs/.. /private.md",
        "../private.md",
        "{saved}/private.md",
        "{saved}/docs/guide.md",
        "docs/C:/private.md",
        "docs/C:private.md",
        "\\\\?\\C:\\private.md",
        "docs/guide.md:stream",
        "docs/guide.md.",
        "docs/NUL.txt",
        "docs/.drafts/plan.md",
        "docs/a\0b",
        "",
    ],
)
def test_a_path_outside_the_grant_is_refused(docs, tmp_path, path):
    with pytest.raises(NotRead) as refusal:
        Scope({"docs": docs}, tmp_path / "home").locate(path.format(saved=docs.parent))
    assert refusal.value.code == "outside-grant"


def test_a_link_is_judged_by_where_it_leads(docs, tmp_path):
    for name, target in {"out": "..", "plan.md": ".drafts/plan.md", "in.md": "guide.md"}.items():
        link(docs / name, target)
    link(docs / "again", ".")
    scope = Scope({"docs": docs}, tmp_path / "home")

    assert list(scope.files("docs")) == ["docs/guide.md", "docs/in.md", "docs/附录/甲.md"]
    assert scope.locate("docs\\in.md") == (docs / "guide.md").resolve()
    for path in ("docs/out/private.md", "docs/plan.md"):
        with pytest.raises(NotRead):
            scope.locate(path)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_names_with_spaces_and_colons_are_read_where_they_exist(save, tmp_path):
    scope = Scope({"My notes (2)": save("Notes: May.md").parent}, tmp_path / "home")
    assert list(scope.files("My notes (2)")) == ["My notes (2)/Notes: May.md"]


def test_the_home_is_not_granted_with_a_folder_that_holds_it(docs):
    with pytest.raises(NotRead):
        Scope({"docs": docs}, home=docs / "附录").locate("docs/附录/甲.md")


def test_an_agent_lists_searches_and_reads_and_its_caller_learns_what_was_not_read(desk, docs):
    book = openpyxl.Workbook()
    book.active.append(["Seats", "forty chairs"])
    book.save(docs / "rooms.xlsx")
    (docs / "broken.pdf").write_bytes(b"%PDF-1.7 cut")
    desk.card(tools=["list_files", "read_file", "search_files"])

    run = desk.ask(
        ("list_files", {}),
        ("read_file", {"path": "docs/rooms.xlsx"}),
        ("search_files", {"query": "联网"}),
        ("search_files", {"query": "door code"}),
        ("read_file", {"path": "docs/../private.md"}),
        ("read_file", {"path": "docs/gone.md"}),
        ("read_file", {"path": "docs"}),
        grants={"docs": docs},
    )

    listed, sheet, found, nothing, refused, _, folder = desk.told()
    assert "is a folder" in folder
    assert listed == "docs/broken.pdf\ndocs/guide.md\ndocs/rooms.xlsx\ndocs/附录/甲.md"
    assert "forty chairs" in sheet
    assert found.startswith("docs/附录/甲.md, page 1:\n导出功能需要联网。")
    assert nothing.startswith("No passage")
    assert "docs/broken.pdf was not searched" in nothing
    assert "outside what was granted" in refused
    asked = run.outputs["asked"]
    assert asked["read"] == [str(docs / "rooms.xlsx"), str(docs / "附录" / "甲.md")]
    assert [one["code"] for one in asked["unread"]][1:] == ["outside-grant", "missing"]
    assert docs.parent.parent.name not in repr(desk.conversations()[0].turns[-1].request)


def test_a_long_document_comes_in_pages_and_a_search_names_the_page(desk, save):
    text = " ".join(f"Rule {n} holds for every member of the club." for n in range(400))
    grants = {"rules": save("rules.txt", f"{text} Zebras are barred.")}
    desk.card(tools=["read_file", "search_files"])
    desk.ask(("search_files", {"query": "zebra"}), grants=grants)
    last = int(re.match(r"rules, page (\d+)", desk.told()[0])[1])

    pages = [("read_file", {"path": "rules", "page": page}) for page in range(1, last + 2)]
    desk.ask(*pages, grants=grants)

    *read, beyond = desk.told()
    assert read[0].startswith(f"[Page 1 of {last}. Ask for page 2")
    assert "".join(page.partition("\n")[2] for page in read) == f"{text} Zebras are barred."
    assert f"The last is page {last}" in beyond
