"""Doubts, changed sources and failed checks, as the reviewer of notes meets them."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing

import pytest
import yaml
from markdown_it import MarkdownIt

from gatework import Decider
from gatework.text import split_front_matter

from support.chat_server import Reply
from support.doubts import DOUBT, Flaky, doubt
from support.notes import ARTICLE, CHINESE, INVENTION, RISE, agent_of, agents, landed

TRUE = "Night bus ridership rose by 30% after the fare cut."
RISEN = "票价降到一元之后，夜班公交的客流量增长了30%。"


def test_a_doubt_stands_under_its_point_and_marks_the_note(opened, serve, save, vault, monkeypatch):
    doubt(monkeypatch, "客流量")
    gatework = opened(serve())
    run = gatework.approve_all(gatework.notes(save(), save("zh.md", CHINESE)).id)

    clean, doubted = landed(vault).values()
    front, body = split_front_matter(doubted)
    assert yaml.safe_load(front)["doubts"] == 1
    point = MarkdownIt().render(body).split("<li>")[1]
    said = "<strong>疑点</strong>：The source says *about* that, not &lt;b&gt;exactly&lt;/b&gt;."
    assert point.index(RISEN) < point.index(said) < point.index("<blockquote>")
    assert "doubts:" not in clean
    assert f"- {RISE}\n  > {RISE}" in clean
    table = (run.folder / "03-verification.md").read_text(encoding="utf-8")
    [row] = [line for line in table.splitlines() if "Doubt: The source says" in line]
    assert f"{RISEN} | supported, with doubts" in row


def test_notes_with_doubts_come_first_and_are_named_at_approval(
    opened, serve, save, cli, monkeypatch
):
    doubt(monkeypatch, "客流量")
    gatework = opened(serve())
    gatework.notes(save("older.md", ARTICLE.replace("Harwick", "Leith")))
    run = gatework.notes(save(), save("zh.md", CHINESE))

    first, *others = cli("review", "--json")
    assert first["doubts"] == [{"point": "1", "claim": RISEN, "doubts": [DOUBT]}]
    assert ["doubts" in wait for wait in others] == [False, False]
    assert [one.doubts for one in gatework.queue().items] == [1, 0, 0]
    assert gatework.queue(limit=1).items[0].id == run.waits[0].id == first["id"]
    assert f"要点 1：{RISEN}\n      疑点：{DOUBT}" in cli("review", "--lang", "zh").stdout
    said = cli("approve", "--all", run.id).stdout
    named = said.partition("Approved with doubts or changed sources: 1\n")[2]
    assert named.startswith(f"  {first['id']}  {first['title']}\n    Point 1: {RISEN}")
    assert DOUBT in named


def test_a_refused_point_shows_its_doubt_and_counts_only_if_kept(
    opened, serve, save, vault, monkeypatch
):
    doubt(monkeypatch, "doubled")
    gatework = opened(serve(extra=[INVENTION | {"quote": "Nowhere."}]))
    [wait] = gatework.notes(save()).waits
    assert "doubts" not in wait.detail
    assert DOUBT in wait.detail["options"]["4"]

    [approved] = gatework.approve(wait, keep=["4"]).approved_with

    assert [point["point"] for point in approved["doubts"]] == ["4"]
    assert "  **Doubt**: The source says" in landed(vault)[wait.title]


def test_a_host_is_told_to_show_the_doubts_before_it_asks(opened, save, cli, monkeypatch):
    doubt(monkeypatch, "Ridership")
    gatework = opened(model="host")
    run = gatework.notes(save())
    answers = {
        "classifier": {"category": "learn", "reason": "Useful."},
        "note-taker": {"points": [{"claim": RISE, "quote": RISE}]},
        "verifier": {"verdicts": [{"id": "1", "verdict": "supported"}]},
    }
    while (wait := run.waits[0]).kind == "brief":
        run = gatework.answer(wait.id, json.dumps(answers[wait.detail["agent"]]))

    for command in (["show", run.id], ["review", run.id, "--full"]):
        said = cli(*command).stdout
        assert said.index(DOUBT) < said.index("before you ask for a yes") < said.index("--relayed")
    assert gatework.approve(wait, by=Decider("me", "cli", relayed="yes")).approved_with


@pytest.mark.parametrize("state", ["changed", "missing"])
def test_a_source_that_changed_or_moved_is_said_and_blocks_nothing(opened, save, cli, vault, state):
    source = save()
    run = opened().notes(source, save("zh.md", CHINESE))
    if state == "changed":
        before = source.stat()
        source.write_text(ARTICLE.replace("30%", "40%"), encoding="utf-8")
        os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns + 1000))
    else:
        source.rename(source.with_name("elsewhere.md"))
    changed = [{"source": str(source), "state": state}]

    [said] = [wait for wait in cli("review", "--json") if "changed_sources" in wait]
    assert said["changed_sources"] == changed
    assert f"{source} 在读取之后已被" in cli("review", "--lang", "zh").stdout
    [approved] = cli("approve", "--all", run.id, "--json")["approved_with"]
    assert (approved["id"], approved["changed_sources"]) == (said["id"], changed)
    assert len(landed(vault)) == 2


def test_a_source_is_read_again_only_once_after_it_was_touched(opened, save, monkeypatch):
    source, read, digest = save(), [], hashlib.file_digest
    opened().notes(source)
    monkeypatch.setattr(hashlib, "file_digest", lambda *given: read.append(1) or digest(*given))

    opened().waits()
    assert read == []
    os.utime(source, (1, 1))
    assert ["changed_sources" in opened().waits()[0].detail for _ in range(2)] == [False, False]
    assert read == [1]


@pytest.mark.sqlite
def test_a_note_that_0_1_0_left_waiting_has_its_source_looked_at(opened, save, tmp_path):
    opened().notes(save())
    with closing(sqlite3.connect(tmp_path / "home" / "gatework.db")) as db, db:
        db.execute(
            "UPDATE reviews SET heading = json_remove(heading, '$.files', '$.doubts', "
            "'$.failed_redo')"
        )
    save().unlink()

    assert opened().waits()[0].detail["changed_sources"][0]["state"] == "missing"


def test_a_failed_judge_fails_the_command_and_resume_asks_again(opened, serve, save, cli, vault):
    judge = Flaky(agents(), fails_on="客流量")
    model = ["--model", "m", "--base-url", serve(judge).url, "--to", vault]

    said = cli("notes", save(), save("zh.md", CHINESE), *model, status=1).stdout

    [wait] = opened().waits()
    assert "0 refused" in said
    assert f"gatework resume {wait.run}" in said
    cli("resume", wait.run, status=1)
    cli("approve", wait.id)
    judge.fails_on = None
    assert len(cli("resume", wait.run, "--json")["waits"]) == 1


@pytest.mark.parametrize("again", [False, True])
def test_an_edit_whose_check_fails_leaves_the_earlier_note(opened, serve, save, vault, again):
    judge = Flaky(agents())
    gatework = opened(serve(judge))
    [first] = gatework.notes(save(), again=again).waits
    edit = {"points": [{"id": "1", "claim": TRUE}], "category": "learn"}
    judge.fails_on = ""

    [wait] = gatework.edit(first, edit).waits

    failed = wait.detail["failed_redo"]
    assert (wait.title, wait.detail["preview"]) == (first.title, first.detail["preview"])
    assert (failed["edit"], failed["wrote"]) == (edit, [TRUE])
    run = gatework.approve(wait)
    assert (run.status, run.failures) == ("done", [])
    assert landed(vault) == {first.title: first.detail["preview"]}


def test_the_kept_edit_can_be_sent_again_and_is_then_the_one_that_stands(opened, serve, save):
    judge = Flaky(agents())
    gatework = opened(serve(judge))
    [wait] = gatework.notes(save()).waits
    judge.fails_on = ""
    [wait] = gatework.edit(wait, {"points": [{"id": "1", "claim": TRUE}]}).waits
    judge.fails_on = None

    run = gatework.edit(wait, wait.detail["failed_redo"]["edit"])

    [edited] = run.waits
    assert "failed_redo" not in edited.detail
    assert [point["claim"] for point in run.outputs["notes"][0]["points"]] == [TRUE]
    judge.fails_on = ""
    [wait] = gatework.edit(edited, {"points": [{"id": "1", "claim": RISE}]}).waits
    assert wait.detail["preview"] == edited.detail["preview"]


@pytest.mark.parametrize("failing", ["note-taker", "verifier"])
def test_a_redo_that_fails_is_said_and_leaves_the_earlier_note(opened, serve, save, cli, failing):
    server = serve()
    [first] = opened(server).notes(save()).waits
    redo = agents(points=lambda _: [{"claim": TRUE, "quote": RISE}])
    server.respond = lambda asked: Reply(401, "no") if agent_of(asked) == failing else redo(asked)

    done = cli("reject", first.id, "--why", "Shorter, please", status=1)

    [wait] = opened().waits()
    assert wait.detail["preview"] == first.detail["preview"]
    assert "could not be redone" in done.stdout
    assert "You wrote: Shorter, please" in done.stdout
    assert f"gatework review {wait.id}" in done.stderr


@pytest.mark.parametrize(
    ("text", "word"), [(ARTICLE, "Ridership"), (CHINESE, "客流量")], ids=["en", "zh"]
)
def test_a_note_is_not_found_by_the_words_of_a_doubt(
    opened, serve, save, vault, monkeypatch, text, word
):
    doubt(monkeypatch, word)
    gatework = opened(serve())
    gatework.approve_all(gatework.notes(save("a.md", text)).id)

    [note] = landed(vault).values()
    assert "exactly" in note
    assert "note" in {hit.kind for hit in gatework.search(word)}
    assert gatework.search("exactly") == []
