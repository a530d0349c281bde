import json

import pytest

from gatework import Gatework, GateworkError
from gatework.agents.cards import SECTIONS

PLUGINS = """
from pathlib import Path
from gatework import Context, Draft, GateworkError, effect, plugin
from gatework.plugins.builtin.privileges import _carry_out
from gatework.plugins.context import step_of

@effect("shop.sign", owner="clerk")
class Sign:
    def __init__(self, tools):
        self.tools, self.file = tools, Path(tools.settings["sign"])
    def observe(self, draft):
        return None
    def preview(self, proposal):
        return proposal.draft.change["text"]
    def apply(self, proposal):
        self.tools.remember(proposal, self.tools.key(proposal))
        self.file.write_text(self.tools.secret("SIGN_KEY"), encoding="utf-8")
    def read_back(self, proposal):
        if proposal.draft.change["text"] == "lost":
            raise GateworkError("No reply.")
        return self.tools.recall(proposal) if self.file.exists() else None
    def undo(self, proposal):
        assert self.tools.recall(proposal) == self.tools.key(proposal) == proposal.receipt
        self.file.unlink()

@plugin("shop.offer")
async def offer(ctx: Context, kind: str, text: str = "Open", allowed: bool = False) -> str:
    folder = str(Path(ctx.settings["sign"]).parent)
    draft = Draft(kind, "Sign", {"text": text, "folder": folder, "path": "sign.txt"})
    if allowed:
        return (await _carry_out(step_of(ctx), draft, "approved"))[0]
    return (await ctx.propose(draft)).state

@plugin("shop.ask")
async def ask(ctx: Context, agent: str):
    return await ctx.ask(agent, "Go.")

@plugin("shop.note")
def note(ctx: Context, key: str, value: str):
    stands = ctx.ledger.add("sales", key, value)
    return [stands[:5], len(stands), [e.key for e in ctx.ledger.entries("sales", limit=2)]]
"""
SIGN = {"uses": "shop.offer", "owner": "clerk", "proposes": ["shop.sign"]}


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """Write a step as a workflow of a skill that is not installed, and return the file."""
    folder, home = tmp_path / "shop", tmp_path / "home"
    (folder / "agents").mkdir(parents=True)
    home.mkdir()
    (folder / "plugins.py").write_text(PLUGINS, encoding="utf-8")
    body = "".join(f"## {section}\nNone.\n" for section in SECTIONS)
    for name in ("clerk", "porter"):
        card = f"---\ndescription: Helps.\n---\n{body}"
        (folder / "agents" / f"{name}.md").write_text(card, encoding="utf-8")
    settings = f"[skills.shop]\nsign = '{tmp_path / 'sign.txt'}'\n"
    (home / "gatework.toml").write_text(settings, encoding="utf-8")
    monkeypatch.setenv("SIGN_KEY", "hush")

    def write(step, **given):
        steps = {"it": step | {"with": given}}
        text = json.dumps({"name": "job", "steps": steps, "outputs": {"it": "{{ it }}"}})
        (folder / "job.yaml").write_text(text, encoding="utf-8")
        return folder / "job.yaml"

    return write


@pytest.mark.parametrize("allowed", [False, True])
@pytest.mark.parametrize(
    ("step", "kind"),
    [
        ({"uses": "shop.offer"}, "file"),
        (SIGN, "file"),
        ({"uses": "shop.offer", "owner": "clerk"}, "shop.sign"),
    ],
)
def test_a_kind_that_was_not_granted_is_never_recorded(shop, opened, tmp_path, step, kind, allowed):
    gatework = opened()
    run = gatework.run(shop(step, kind=kind, allowed=allowed))

    assert [failure.code for failure in run.failures] == ["not-granted"]
    assert gatework.proposals(run.id) == []
    assert not (tmp_path / "sign.txt").exists()


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"owner": "porter"}, "not-granted"),
        ({"owner": None}, "not-granted"),
        ({"owner": "clerc", "proposes": []}, "unknown-agent"),
        ({"proposes": ["shop.sing"]}, "unknown-effect"),
    ],
)
def test_check_finds_a_grant_that_cannot_hold(shop, opened, change, code):
    assert [one.code for one in opened().check(shop(SIGN | change, kind="file"))] == [code]


def test_the_run_holds_an_owner_that_an_effect_gained_after_the_check(shop, opened, monkeypatch):
    monkeypatch.setattr("gatework.plugins.registry.workflows.grant_problems", lambda *_: [])
    run = opened().run(shop(SIGN | {"owner": "porter"}, kind="shop.sign"))

    assert "Only the steps of clerk" in run.failures[0].message


def test_an_owned_step_asks_its_owner_and_nobody_else(shop, opened):
    gatework, step = opened(model="host"), {"uses": "shop.ask", "owner": "clerk"}

    assert gatework.run(shop(step, agent="clerk")).waits[0].kind == "brief"
    assert gatework.run(shop(step, agent="porter")).failures[0].code == "not-granted"
    general = shop(step | {"uses": "agents.ask"}, agent="porter", input="Go.")
    assert [problem.code for problem in gatework.check(general)] == ["not-granted"]


def test_a_skills_effect_lands_after_a_restart_and_is_undone_after_a_prune(shop, opened, tmp_path):
    [wait] = opened().run(shop(SIGN, kind="shop.sign")).waits
    assert wait.detail["preview"] == "Open"

    run = opened().approve(wait.id)
    assert (run.outputs["it"], (tmp_path / "sign.txt").read_text("utf-8")) == ("applied", "hush")
    assert opened().prune(0).runs == [run.id]

    opened().undo(wait.id)
    assert not (tmp_path / "sign.txt").exists()


def test_an_unknown_outcome_is_the_users_task_until_it_is_resolved(shop, opened):
    [wait] = opened().run(shop(SIGN, kind="shop.sign", text="lost")).waits
    with pytest.raises(GateworkError):
        opened().approve(wait.id)

    [task] = opened().board().tasks
    assert (task.stage, task.owner, task.command.split()[:2]) == (
        "failed",
        "user",
        ["resolve", wait.id],
    )
    assert opened().resolve(wait.id, happened=True).status == "done"


def test_the_ledger_keeps_the_first_value_for_a_key_even_after_a_prune(shop):
    def note(key, value):
        with Gatework() as gatework:
            said = gatework.run(shop({"uses": "shop.note"}, key=key, value=value)).outputs["it"]
            gatework.prune(0)
            return said

    assert note("一", "first" * 20_000) == ["first", 100_000, ["一"]]
    assert note("一", "second") == ["first", 100_000, ["一"]]
    note("b", "x")
    assert note("a", "y") == ["y", 1, ["a", "b"]]
