import json

import pytest

from gatework import Decider, Refused
from gatework.agents.cards import SECTIONS
from gatework.plugins.tools.replace_text import replaced
from gatework.plugins.workspaces.trees import Trees

PLUGINS = """
from pathlib import Path
from gatework import Workspace, plugin

@plugin("desk.edit")
async def edit(ctx, repository: Path, knowledge: dict[str, Path]) -> Workspace:
    ws = await ctx.workspaces.open(repository)
    return (await ctx.converse("clerk", "Go.", workspace=ws, knowledge=knowledge)).workspace

@plugin("desk.land")
async def land(ctx, ws: Workspace):
    return (await ctx.propose(ctx.workspaces.commit(ws, branch="new", message="Edit"))).receipt
"""
WORKFLOW = """
name: edit
steps:
  edit: {uses: desk.edit, with: %s}
  land: {uses: desk.land, proposes: [git], with: {ws: "{{ edit }}"}}
"""


def calls(*pairs):
    return {"calls": [{"name": name, "arguments": arguments} for name, arguments in pairs]}


def edit(old, new):
    return "workspace_edit", {"path": "dos.txt", "old": old, "new": new}


@pytest.fixture
def install(tmp_path, repo):
    def install(**knowledge):
        body = "".join(f"## {section}\nNone.\n" for section in SECTIONS)
        given = json.dumps({"repository": repo.path, "knowledge": knowledge}, default=str)
        for name, text in {
            "plugins.py": PLUGINS,
            "workflows/edit.yaml": WORKFLOW % given,
            "agents/clerk.md": f"---\ndescription: Edits.\ntools: [workspace]\n---\n{body}",
        }.items():
            file = tmp_path / "home" / "skills" / "desk" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")

    return install


@pytest.fixture
def play(tmp_path, opened):
    def play(*pairs):
        script = tmp_path / "script.json"
        script.write_text(json.dumps({"clerk": [calls(*pairs), {"answer": "Done."}]}), "utf-8")
        gatework = opened(model=f"script:{script}")
        run = gatework.run("edit")
        [talk] = gatework._async._home.services.agents.conversations(run.id)
        return gatework, run, [call.result.text for call in talk.turns[0].calls]

    return play


def test_each_brief_in_a_new_process_goes_on_from_the_record(repo, install, opened, monkeypatch):
    install()
    writes, real = [], Trees.write
    monkeypatch.setattr(Trees, "write", lambda *given: writes.append(1) or real(*given))
    run = opened(model="host").run("edit")
    for reply in (
        calls(edit("one\ntwo", "one\nand\ntwo"), edit("and", "and so")),
        calls(edit("so", "so on")),
        {"answer": "Done."},
    ):
        repo.git("commit", "--allow-empty", "-m", "Meanwhile")
        opened().prune(0)
        run = opened().answer(run.waits[0].id, json.dumps(reply))

    assert opened().approve(*run.waits, by=Decider("ann", "cli", terminal=True)).status == "done"
    assert repo.git("cat-file", "blob", "new:dos.txt") == "\ufeffone\r\nand so on\r\ntwo\r"
    assert len(writes) == 3


def test_tools_work_in_batches_and_say_what_to_mend(install, play):
    install()
    _, _, told = play(
        ("workspace_write", {"path": "b.sql", "text": "SELECT 2\n"}),
        ("workspace_delete", {"path": "a.txt"}),
        ("workspace_list", {"under": "*.sql"}),
        ("workspace_search", {"query": "select"}),
        ("workspace_read", {"paths": ["dos.txt", "a.txt", "表 一.sql", ".git/config"]}),
        edit("  two", "2"),
        edit("o", "0"),
    )
    assert told[2] == "b.sql\n数据/表 一.sql"
    assert told[3] == "b.sql:1: SELECT 2\n数据/表 一.sql:1: select 1"
    for words in ("<==\none\ntwo\n", "no file a.txt", "mean 数据/表 一.sql?", "git itself"):
        assert words in told[4]
    assert "nearest passage is at line 2" in told[5]
    assert "occurs 2 times, at lines 1, 2" in told[6]


def test_knowledge_is_lent_to_one_conversation(install, play, save):
    loads = [("load_knowledge", {"path": name}) for name in ("web", "app")]
    install(web=save("web.md", "MARK-WEB"))
    assert play(*loads)[2][0] == "MARK-WEB"
    install(app=save("app.md", "MARK-APP"))
    web, app = play(*loads)[2]
    assert (web[:6], app) == ("Error:", "MARK-APP")


def test_pruning_keeps_what_a_landed_commit_names_and_frees_the_rest(repo, install, play):
    install()
    gatework, run, _ = play(edit("one", "1"), edit("two", "2"))
    [wait] = run.waits
    gatework.approve(wait)
    assert gatework.prune(0).blobs > 0

    services = gatework._async._home.services
    assert "+2\r\n" in services.effects.preview(services.proposals.get(wait.id))
    gatework.undo(wait.id)
    assert repo.git("branch") == "* main"


def test_an_edit_leaves_mixed_line_endings_elsewhere():
    assert replaced("a\r\nb\nc\r\nd\r\n", "c\nd", "\\1\ne") == "a\r\nb\n\\1\r\ne\r\n"
    with pytest.raises(Refused, match="Read the file"):
        replaced("a\n", "zebra", "")
