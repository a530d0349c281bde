import re
from pathlib import Path

import pytest

from gatework import GateworkError, Refused
from gatework.plugins.registry.skills import BUILT_IN

GOAL = "Shout a text into a file"
SHOUT = """name: shout
description: Write a text in capitals.
triggers:
  keywords: [shout, 大声喊]
  patterns: ['shout (?P<text>\\w+)']
  examples: [shout hello]
inputs:
  text: {type: text, ask: "Which text?"}
  to: {type: folder, default: out}
steps:
  loud: {uses: core.value, with: {value: "{{ inputs.text | upper }}"}}
  save:
    uses: files.write
    with: {folder: "{{ inputs.to }}", path: loud.txt, text: "{{ loud }}"}
"""
CHECK = '{uses: evidence.verify, with: {claims: ["{{ loud }}"], against: text%s}}'
CARD = (BUILT_IN / "plan/agents/planner.md").read_text(encoding="utf-8")
EXAMPLE, TITLER = re.findall(r"(?s)```(?:yaml|markdown)\n(.*?)```", CARD)


def changed(old, new):
    return {"workflow": SHOUT.replace(old, new)}


def with_step(step):
    return {"workflow": f"{SHOUT}  more: {step}\n"}


def with_card(name, text=TITLER):
    return {"workflow": SHOUT, "cards": [{"name": name, "text": text}]}


@pytest.fixture
def skills(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home" / "skills"


@pytest.fixture
def plan(serve, opened, skills):
    """Plan with a model that gives these answers in turn, and then the last one again."""

    def plan(*answers, goal=GOAL):
        left = list(answers)
        server = serve(lambda _: left.pop(0) if left[1:] else left[0])
        gatework = opened(server)
        return gatework, gatework.run("plan", {"goal": goal}), server.requests

    return plan


def test_the_planner_is_shown_what_is_installed_and_has_no_tools(plan):
    _, _, [request] = plan({"workflow": SHOUT})

    plugins = request.field("plugins")
    assert "files.write(folder: Path, path: str, text: str) -> Written{state: str" in plugins
    assert plugins.index("user.ask(") < plugins.index("compare.read(")
    assert "classifier: " in request.field("agents")
    assert request.tools == []


def test_a_plan_is_shown_as_a_graph_saved_on_approval_and_removed_by_undo(plan, skills):
    gatework, run, _ = plan({"workflow": SHOUT})

    [wait] = run.waits
    assert "save: files.write  <- loud" in wait.detail["preview"]
    assert "save: write loud.txt in {{ inputs.to }}" in wait.detail["preview"]
    assert "s1 --> s2" in (run.folder / "graph.mmd").read_text(encoding="utf-8")
    assert not skills.exists()

    assert gatework.approve(wait).status == "done"
    assert (skills / "shout/workflows/shout.yaml").read_text(encoding="utf-8") == SHOUT

    gatework.undo(wait.id)
    assert list(skills.iterdir()) == []
    with pytest.raises(Refused, match="no workflow"):
        gatework.run("shout", {"text": "hi"})


def test_a_saved_plan_is_routed_and_run_with_no_planning_call(plan, tmp_path):
    gatework, run, requests = plan({"workflow": SHOUT})
    gatework.approve(*run.waits)

    gatework.do("shout hello")
    gatework.approve(*gatework.waits())

    assert (tmp_path / "out/loud.txt").read_text(encoding="utf-8") == "HELLO"
    assert len(requests) == 1


def test_the_example_in_the_planners_card_passes_and_runs(plan, save, tmp_path):
    answer = {"workflow": EXAMPLE, "cards": [{"name": "titler", "text": TITLER}]}
    gatework, run, _ = plan(answer, {"title": "Buses"})
    gatework.approve(*run.waits)

    titled = gatework.run("title-documents", {"sources": [str(save())]})
    gatework.approve(*titled.waits)

    assert (tmp_path / "out/titles.md").read_text(encoding="utf-8") == "- Buses\n"


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (changed("files.write", "files.writ"), ":13: Unknown plugin 'files.writ'"),
        (changed("name: shout", "name: verify-batch"), "'verify-batch' is taken"),
        (changed("name: shout", "name: ../shout"), "cannot name a workflow"),
        (changed("  examples: [shout hello]\n", ""), "No request could reach it"),
        ({"workflow": "steps: ["}, "workflow.yaml:"),
        (with_step("{uses: agents.ask, with: {agent: nobody, input: x}}"), "no agent 'nobody'"),
        (with_step("{uses: agents.ask, with: {agent: comparer, input: {}}}"), "needs 'changes'"),
        (with_step("{uses: mcp.call, with: {server: mail, tool: send}}"), "no MCP server 'mail'"),
        (with_step("{workflow: other.yaml}"), "'other.yaml' is no installed workflow"),
        (with_step("{uses: core.value, needs: [loud, save], with: {value: 1}}"), "'join: all'"),
        (with_step(CHECK % ""), "Give it 'require_supported: true'"),
        (with_step(CHECK % ", require_supported: true"), "Add it to the 'needs' of 'save'"),
        (with_card("classifier"), "'classifier' is installed"),
        (with_card("../plugins.py"), "cannot name an agent"),
        (with_card("titler", TITLER.replace("## Steps", "")), "Add the section `## Steps`"),
    ],
)
def test_faults_go_back_to_the_planner(plan, answer, problem):
    _, run, [_, second] = plan(answer, {"workflow": SHOUT})

    assert problem in " ".join(second.field("problems"))
    assert second.field("earlier")["workflow"].strip() == answer["workflow"].strip()
    assert [wait.kind for wait in run.waits] == ["approval"]


def test_the_outline_shows_a_gate_and_its_join(plan):
    gated = with_step(CHECK % ", require_supported: true")["workflow"]
    gated = gated.replace("  save:\n", "  save:\n    needs: [loud, more]\n    join: all\n")

    _, run, [_] = plan({"workflow": gated})

    preview = run.waits[0].detail["preview"]
    assert "<- loud, more  [only if all of loud, more succeed]" in preview
    assert "<- loud  [fails unless every claim is supported]" in preview


def test_a_planner_that_never_mends_is_stopped(plan, skills):
    _, run, requests = plan(changed("core.value", "core.magic"))

    assert (run.status, len(requests), run.waits) == ("failed", 4, [])
    assert "core.magic" in run.error
    assert not skills.exists()


def test_a_planner_may_say_what_is_missing(plan):
    _, run, [_] = plan({"workflow": "", "note": "There is no fax server."})

    assert "There is no fax server." in run.error


def test_feedback_replans_from_the_rejected_plan_and_a_bare_no_saves_nothing(plan, skills):
    gatework, run, requests = plan({"workflow": SHOUT}, changed("loud.txt", "big.txt"))

    [wait] = gatework.reject(*run.waits, why="Call it big.txt").waits

    assert requests[1].field("feedback") == ["Call it big.txt"]
    assert requests[1].field("earlier")["workflow"] == SHOUT
    assert "write big.txt" in wait.detail["preview"]
    assert gatework.reject(wait).status == "done"
    assert not skills.exists()


def test_a_name_that_was_just_saved_is_taken(plan):
    gatework, run, requests = plan({"workflow": SHOUT})
    gatework.approve(*run.waits)

    assert gatework.run("plan", {"goal": "Shout again"}).status == "failed"
    assert "'shout' is taken" in requests[-1].field("problems")[0]


def test_undo_leaves_a_skill_that_the_user_has_added_to(plan, skills):
    gatework, run, _ = plan({"workflow": SHOUT})
    gatework.approve(*run.waits)
    Path(skills, "shout/mine.md").write_text("mine", encoding="utf-8")

    with pytest.raises(GateworkError, match="was edited"):
        gatework.undo(run.waits[0].id)
    assert (skills / "shout/workflows/shout.yaml").exists()


def test_a_chinese_goal_is_shown_in_chinese(plan):
    _, run, _ = plan({"workflow": SHOUT}, goal="把一段文字改成大写并保存")

    assert "它可能提议的操作" in run.waits[0].detail["preview"]


def test_offline_is_one_refusal_with_the_remedy(cli, opened):
    assert "gatework setup" in cli("plan", GOAL, status=2).stderr
    assert opened().runs() == []


def test_the_planner_is_told_what_each_output_holds(plan):
    _, _, [request] = plan({"workflow": SHOUT})

    [digest] = (one for one in request.field("workflows").splitlines() if one.startswith("digest:"))
    assert '"digest":"The digest\'s name, such as 2026-03-31, not its text.' in digest
    assert '"text":"The whole digest, as Markdown."' in digest
    assert "assistant: " in request.field("agents")


def test_the_outline_names_only_what_a_called_job_may_propose(plan):
    step = '{workflow: notes, with: {sources: "{{ inputs.text }}"}}'
    _, run, _ = plan(with_step(step))

    proposed, done = run.waits[0].detail["preview"].split("It does without asking:")
    assert "more.propose: changes of the kind file, by notes.propose" in proposed
    assert "notes.collect" not in proposed + done
    assert "more: run notes" in done
