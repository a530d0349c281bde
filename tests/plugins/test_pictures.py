import json
import sys
from pathlib import Path

import pytest

from gatework.plugins import page_check
from gatework.types import Look, Picture

from support.chat_server import Reply

PLUGINS = """
from gatework import Context, Picture, Workspace, plugin

@plugin("desk.see")
async def see(ctx: Context) -> list[bool]:
    shots = [Picture("top.jpg", b"\\xff\\xd8\\xff" + one * 3000) for one in (b"a", b"b")]
    return [(await ctx.converse("clerk", "Go.", pictures=[one])).saw_pictures for one in shots]

@plugin("desk.look")
async def look(ctx: Context) -> str:
    ws = await ctx.workspaces.write(Workspace(), {"index.html": "<p>Ann"})
    seen = await ctx.look(ws)
    page = await ctx.workspaces.show(ws, "preview") / "index.html"
    ctx.question("Good?", body="- One fact", page=page)
    return seen.unavailable.en if seen.unavailable else seen.screenshots[0].data.hex()
"""


@pytest.fixture(autouse=True)
def skill(desk):
    desk.card()
    desk.write("plugins.py", PLUGINS)
    for name in ("see", "look"):
        flow = {"name": name, "steps": {"it": {"uses": f"desk.{name}"}}}
        desk.write(f"workflows/{name}.yaml", json.dumps(flow | {"outputs": {"it": "{{ it }}"}}))


def pictured(request):
    return "data:image/jpeg;base64,/9j/" in json.dumps(request)


def test_pictures_reach_the_model_and_are_part_of_the_cache_key(opened, serve):
    server = serve(lambda _: "Fine.")
    gatework = opened(server)
    assert [gatework.run("see").outputs["it"] for _ in range(2)] == [[True, True]] * 2
    assert list(map(pictured, server.requests)) == [True, True]


@pytest.mark.parametrize("refusal", ["unknown variant `image_url`", "Bad request"])
def test_a_model_that_refuses_pictures_is_asked_without_from_then_on(opened, serve, refusal):
    server = serve(lambda request: Reply(400, refusal) if pictured(request) else "Fine.")
    assert opened(server).run("see").outputs["it"] == [False, False]
    assert list(map(pictured, server.requests)) == [True, False, False]


@pytest.mark.parametrize("model", ["host", "paste"])
def test_a_brief_names_its_pictures_as_files(opened, model):
    run = opened(model=model).run("see")
    (file,) = run.waits[0].detail["pictures"]
    assert Path(file).read_bytes().endswith(b"aaa")
    assert file in run.batches[0].file.read_text(encoding="utf-8")
    assert "YWFh" not in json.dumps(run.as_json())


def test_a_command_finds_the_pictures_that_its_brief_names(opened, tmp_path):
    program = tmp_path / "model.py"
    reads = "import sys; print(len(open(sys.stdin.read().split(': ')[-1].strip(), 'rb').read()))"
    program.write_text(reads, encoding="utf-8")
    run = opened(model=f'command:"{sys.executable}" "{program}"').run("see")
    assert run.outputs["it"] == [True, True]


def test_a_replayed_step_does_not_look_again(opened, monkeypatch):
    looks = [Look(screenshots=[Picture("top.jpg", b"\xff\xd8")])]

    async def once(*_):
        return looks.pop()

    monkeypatch.setattr(page_check, "look_at", once)
    gatework = opened()
    assert gatework.answer(gatework.run("look").waits[0].id, "ok").outputs["it"] == "ffd8"


def test_no_browser_is_said_and_a_question_shows_its_body_and_page(opened, cli, tmp_path):
    gatework = opened(browser=str(tmp_path / "absent"))
    run = gatework.run("look")
    listed = cli("review").stdout
    assert "- One fact" in listed
    assert f"Look at: {run.folder / 'preview' / 'index.html'}" in listed
    assert "no browser" in gatework.answer(run.waits[0].id, "ok").outputs["it"]
