"""The real server, driven by the official client over standard input and output."""

import asyncio
import json
import os
import sqlite3
import sys
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from mcp.types import ElicitResult

from support.doubts import DOUBT, doubt
from support.mcp_host import code_in, reply, serving
from support.notes import CHINESE, RISE, landed

pytestmark = pytest.mark.anyio


@pytest.fixture
def folder(save):
    return save().parent


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "saved-elsewhere" / "diary.md"
    path.parent.mkdir()
    path.write_text("The diary says that the key is under the mat.", encoding="utf-8")
    return path


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_notes_go_through_briefs_and_land_only_on_the_typed_code(folder, tmp_path, mode):
    forms = []
    replies = [
        ElicitResult(action="accept"),
        ElicitResult(action="accept", content={}),
        ElicitResult(action="accept", content={"code": "yes"}),
        ElicitResult(action="decline"),
        ElicitResult(action="cancel"),
    ]

    async def person(_, form):
        forms.append(form)
        typed = ElicitResult(action="accept", content={"code": code_in(form)})
        return replies.pop() if replies else typed

    async with serving(folder, mode=mode, elicitation_callback=person) as host:
        run = await host.notes()
        assert [batch["agent"] for batch in run["briefs"]] == ["classifier", "note-taker"]
        assert RISE not in json.dumps(run)
        id = (await host.think(run))["run"]
        while replies:
            asked = await host("request_approval", run=id)
            assert asked["approved"] == []
            assert "gatework review" in asked["message"]
        [proposal] = (await host("show_proposals", run=id))["proposals"]
        assert proposal["state"] == "pending"
        assert landed(folder / "notes") == {}
        assert "no waiting question" in await host.refusal(
            "answer_question", run=id, id=proposal["id"], answer="yes"
        )
        done = await host("request_approval", run=id)

    [(name, note)] = landed(folder / "notes").items()
    assert (done["status"], done["approved"][0]["state"]) == ("done", "applied")
    assert RISE in note
    assert note in forms[-1].message
    assert str(folder / "notes" / name) in forms[-1].message
    assert "default" not in forms[-1].requested_schema["properties"]["code"]
    with closing(sqlite3.connect(tmp_path / "home" / "gatework.db")) as db:
        assert db.execute("SELECT face FROM decisions").fetchall() == [("mcp",)]


async def test_a_chosen_model_is_kept_and_a_client_without_forms_cannot_approve(folder):
    async with serving(folder, "--model", "offline") as host:
        run = await host.notes()
        asked = await host("request_approval", run=run["run"])
        assert "cannot show a form" in asked["message"]
        assert "gatework review" in asked["message"]
        assert (await host("show_run", run=run["run"]))["proposals"] == run["proposals"]
    assert landed(folder / "notes") == {}


async def test_a_wrong_answer_is_told_why_and_the_right_one_beside_it_is_kept(folder):
    async with serving(folder) as host:
        run = await host.notes()
        [right], [wrong] = (batch["ids"] for batch in run["briefs"])
        assert "no waiting brief" in await host.refusal(
            "get_briefs", run=run["run"], agent="classifier", ids=[right, wrong]
        )
        answers = {right: reply("classifier", ""), wrong: {"points": "none"}}
        answered = await host("answer_briefs", run=run["run"], answers=answers)
        run = await host("show_run", run=run["run"])
    assert answered["accepted"] == [right]
    assert "points" in answered["refused"][wrong]
    assert run["briefs"] == [{"agent": "note-taker", "ids": [wrong]}]


async def test_a_brief_that_is_left_out_of_its_batch_is_named(folder, save):
    save("other.md", CHINESE)
    async with serving(folder) as host:
        run = await host("start_run", workflow="notes", inputs={"sources": [str(folder)]}, key="k")
        first, second = run["briefs"][0]["ids"]
        answers = {first: reply("classifier", "")}
        answered = await host("answer_briefs", run=run["run"], answers=answers)
    assert (answered["accepted"], answered["unanswered"]) == ([first], [second])


async def test_a_key_gives_one_run_at_the_same_moment_and_after_a_restart(folder, save, opened):
    save("other.md", CHINESE)
    async with serving(folder) as one, serving(folder) as two:
        runs = await asyncio.gather(one.notes(), two.notes(), one.notes())
    async with serving(folder) as host:
        runs.append(await host.notes())
        other = {"workflow": "notes", "inputs": {"sources": ["other.md"]}}
        assert "Use a new key" in await host.refusal("start_run", **other, key="one")
    assert {run["run"] for run in runs} == {run.id for run in opened().runs()} == {runs[0]["run"]}


async def test_nothing_outside_the_given_folders_is_read(folder, secret, save, opened):
    save(".env", "TOKEN=1")
    flow = save("flow.yaml", "name: two\nsteps:\n  a: {uses: core.value, with: {value: 1}}\n")
    (folder / "sub").mkdir()
    (folder / "sub" / "out").symlink_to(secret.parent, target_is_directory=True)
    (folder / "link.md").symlink_to(secret)
    paths = [str(secret), "../saved-elsewhere/diary.md", "../*/diary.md", f"{folder}*/diary.md"]
    paths += ["link.md", "sub", "sub/out/diary.md", "s*/*/*.md", ".env"]
    requests = [("notes", {"sources": ["buses.md", path], "to": "notes"}) for path in paths]
    requests += [("notes", {"sources": "buses.md", "to": to}) for to in ("..", "sub", "sub/out/a")]
    requests += [("compare", {"old": "buses.md", "new": "link.md"})]
    requests += [("verify", {"file": str(secret), "against": ["buses.md"]})]
    async with serving(folder) as host:
        for path in paths:
            assert "gatework mcp FOLDER" in await host.refusal("extract", source=path)
        for workflow, inputs in requests:
            said = await host.refusal("start_run", workflow=workflow, inputs=inputs, key="k")
            assert "gatework mcp FOLDER" in said
        for path in (secret.as_uri(), "ab://../../saved-elsewhere/diary.md"):
            assert "is no path" in await host.refusal("extract", source=path)
        for name in (str(flow), "chat-proposals"):
            said = await host.refusal("start_run", workflow=name, inputs={}, key="k")
            assert "not on offer" in said
    assert opened().runs() == []


async def test_compare_cannot_grant_the_folder_above(folder, save):
    save("new.md", "# Night buses in Harwick\n\nRidership on the night buses fell.\n")
    async with serving(folder, "--model", "offline") as host:
        request = {"workflow": "compare", "key": "k"}
        said = await host.refusal("start_run", **request, inputs={"old": ".", "new": "new.md"})
        assert "Name a file in it" in said
        run = await host("start_run", **request, inputs={"old": "buses.md", "new": "new.md"})
        assert "fell" in (await host("read_report", run=run["run"]))["text"]
        assert "fell" in (await host("read_report", run=run["run"], name="report.md"))["text"]
        said = await host.refusal("read_report", run=run["run"], name="../../gatework.db")
        assert "report.md" in said


async def test_without_a_folder_nothing_is_read_not_even_an_earlier_run(folder, opened):
    by_hand = opened().notes(folder)
    async with serving(folder) as host:
        run = await host.notes()
        assert "not started over MCP" in await host.refusal("show_proposals", run=by_hand.id)
    async with serving() as host:
        listed = await host("list_workflows")
        assert "gatework mcp FOLDER" in await host.refusal("extract", source=str(folder))
        said = await host.refusal("get_briefs", run=run["run"], agent="classifier")
        assert "gatework mcp FOLDER" in said
    notes = next(one for one in listed["workflows"] if one["name"] == "notes")
    assert (notes["inputs"]["sources"]["type"], listed["folders"]) == ("paths", [])


async def test_a_link_from_the_client_reaches_no_private_host(folder):
    visits = []

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            visits.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Page) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        link = f"http://127.0.0.1:{site.server_port}/page"
        async with serving(folder) as host:
            read, run = await host("extract", source=link), await host.notes(link)
        site.shutdown()
    assert "allow_private" in read["reason"]
    assert "allow_private" in run["outputs"]["skipped"][0]["reason"]
    assert visits == []


async def test_a_long_text_comes_in_pages_and_a_summary_is_verified(folder, save, opened):
    long = save("long.txt", "\n\n".join(f"第{n}段说的是夜班公交的客流。" for n in range(1000)))
    save("summary.md", RISE)
    async with serving(folder) as host:
        first = await host("extract", source="long.txt")
        second = await host("extract", source="long.txt", offset=first["next_offset"])
        run = await host.think(await host("verify", file="summary.md", against=["b*.md"], key="k"))
    assert second["next_offset"] is None
    assert first["text"] + second["text"] == opened().extract(long).document.text
    assert [one["verdict"] for one in run["outputs"]["verdicts"]] == ["supported"]


async def test_the_code_of_one_proposal_approves_no_other(folder, save):
    save("other.md", CHINESE)
    codes = []

    async def person(_, form):
        codes.append(code_in(form))
        return ElicitResult(action="accept", content={"code": codes[0]})

    async with serving(folder, "--model", "offline", elicitation_callback=person) as host:
        run = await host.notes(".")
        for proposal in run["proposals"]:
            asked = await host("request_approval", run=run["run"], ids=[proposal["id"]])
    assert asked["approved"] == []
    assert list(landed(folder / "notes")) == [run["proposals"][0]["title"]]


async def test_an_installed_workflow_asks_its_question(tmp_path):
    skill = tmp_path / "home" / "skills" / "paint"
    (skill / "workflows").mkdir(parents=True)
    (skill / "plugins.py").write_text(
        "from gatework import Context, plugin\n"
        "@plugin('paint.ask')\n"
        "async def ask(ctx: Context) -> str:\n"
        "    return ctx.question('Which colour?', choices=['red', 'blue'])\n",
        encoding="utf-8",
    )
    (skill / "workflows" / "paint.yaml").write_text(
        "name: paint\nsteps:\n  a: {uses: paint.ask}\noutputs:\n  colour: '{{ a }}'\n",
        encoding="utf-8",
    )
    async with serving() as host:
        run = await host("start_run", workflow="paint", inputs={}, key="k")
        question = {"run": run["run"], "id": run["questions"][0]["id"]}
        assert "red, blue" in await host.refusal("answer_question", **question, answer="green")
        run = await host("answer_question", **question, answer="blue")
    assert (run["status"], run["outputs"]) == ("done", {"colour": "blue"})


def test_a_folder_that_is_not_there_is_refused_off_the_wire(cli):
    done = cli("mcp", "nowhere", status=2)
    assert (done.stdout, "is not a folder" in done.stderr) == ("", True)


async def test_a_request_is_routed_without_telling_what_is_on_disk(save, tmp_path):
    inside, outside = save(), tmp_path / "absent.md"
    async with serving(inside.parent) as host:
        route = await host("route", request=f'compare "{inside}" "{outside}"')

    assert (route["workflow"], route["problem"]) == ("compare", None)
    assert route["inputs"] == {"old": str(inside), "new": str(outside)}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
async def test_a_name_that_is_not_unicode_does_not_end_the_server(save):
    folder = save(os.fsdecode("公交.md".encode("gbk"))).parent

    async with serving(folder) as host:
        run = await host.think(await host.notes(source=str(folder)))
        tools = {tool.name: tool.annotations for tool in (await host.client.list_tools()).tools}

    assert len(run["proposals"]) == 1
    assert (tools["start_run"].idempotent_hint, tools["show_run"].open_world_hint) == (True, False)


async def test_doubts_and_changed_sources_reach_the_model_and_the_form(
    folder, save, opened, monkeypatch
):
    forms = []

    async def person(_, form):
        forms.append(form)
        return ElicitResult(action="accept", content={"code": code_in(form)})

    doubt(monkeypatch, "客流量")
    save("zh.md", CHINESE)
    async with serving(folder, elicitation_callback=person) as host:
        id = (await host.notes(source="."))["run"]
        # Answered in this process, whose verifier has the doubt.
        gatework = opened()
        while briefs := [wait for wait in gatework.waits() if wait.kind == "brief"]:
            agent, chinese = briefs[0].detail["agent"], "客流量" in briefs[0].detail["prompt"]
            said = CHINESE.split("\n\n")[1] if chinese else RISE
            gatework.answer(briefs[0].id, json.dumps(reply(agent, RISE)).replace(RISE, said))
        (folder / "buses.md").unlink()
        run = await host("show_run", run=id)
        doubted, moved = (await host("show_proposals", run=id))["proposals"]
        done = await host("request_approval", run=id)

    assert [one["cautions"] for one in run["proposals"]] == [["doubts"], ["changed_sources"]]
    assert "tell the user each one" in run["next"]
    assert doubted["doubts"][0]["doubts"] == [DOUBT]
    assert moved["changed_sources"][0]["state"] == "missing"
    assert DOUBT in forms[0].message
    assert "buses.md was moved, deleted or locked" in forms[0].message
    assert [one["id"] for one in done["approved_with"]] == [doubted["id"], moved["id"]]
