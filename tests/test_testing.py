"""The test kit, with an agent that is asked several times."""

import json

import pytest

from gatework.testing import ScriptMismatch, run_scripted

CARD = """---
description: Helps.
tools: [{tools}]
---
## Knowledge
## Before starting
## Steps
## Discovery
## Troubleshooting
"""
WORKFLOW = """name: desk
inputs:
  topics: {type: json}
steps:
  all:
    each: "{{ inputs.topics }}"
    steps:
      lead: {uses: agents.ask, with: {agent: editor, input: "{{ item }}"}}
outputs:
  said: "{{ all | map(attribute='lead.output') | list }}"
"""


@pytest.fixture
def play(tmp_path):
    folder = tmp_path / "desk"
    files = {
        "agents/editor.md": CARD.format(tools='"agent:critic"'),
        "agents/critic.md": CARD.format(tools=""),
        "workflows/desk.yaml": WORKFLOW,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")

    def play(replies, topics=("tea",)):
        workflow = folder / "workflows/desk.yaml"
        return run_scripted(workflow, {"topics": list(topics)}, replies, home=tmp_path / "home")

    return play


def says(text, **conditions):
    return {**conditions, "replies": [{"answer": text}]}


def asks(*messages):
    calls = [{"name": "ask_critic", "arguments": {"message": one}} for one in messages]
    return [*({"calls": [call]} for call in calls), {"answer": "Done."}]


def heard(gatework, run):
    """What each conversation of the editor was told by the critic."""
    records = gatework._async._home.conversations.conversations(run.id)
    editors = (one for one in records if one.agent == "editor")
    return [[call.result.text for turn in one.turns for call in turn.calls] for one in editors]


@pytest.mark.parametrize(
    ("critic", "told"),
    [
        ([{"answer": "Fine."}], ["Fine.", "Fine."]),
        ([says("No."), says("Yes.")], ["No.", "Yes."]),
        ([says("Yes.", when="second"), says("No.")], ["No.", "Yes."]),
    ],
)
def test_a_sub_agent_answers_each_of_several_askers_alike(play, opened, critic, told):
    run = play({"editor": asks("first", "second"), "critic": critic}, ["tea", "jam", "rye"])

    assert heard(opened(), run) == [told] * 3


def test_conversations_that_run_at_once_are_told_apart_by_input_or_step(play):
    editor = [says("A", when="果酱"), says("B", step="all[2].lead"), says("C", step="lead")]

    assert play({"editor": editor}, ["tea", "果酱", "rye", "ham"]).outputs["said"] == list("CABC")


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        (
            {"editor": asks("one", "two", "three"), "critic": [says("No."), says("No.")]},
            "Unexpected call: No conversation of critic is left .* 'three'",
        ),
        (
            {"editor": asks("one"), "critic": [says("No."), says("Yes.")]},
            "Unused conversation: critic was never asked for number 2",
        ),
        (
            {"editor": [{"calls": [{"name": "critic"}]}]},
            "^Unknown tool: reply 1 of editor calls 'critic', but its card gives it ask_critic",
        ),
        (
            {"editor": asks("one"), "critic": [{"calls": [{"name": "read_file"}]}]},
            "^Unknown tool: reply 1 of critic calls 'read_file', but its card gives it no tools",
        ),
    ],
)
def test_a_mismatch_is_named_for_what_it_is(play, replies, words):
    with pytest.raises(ScriptMismatch, match=words):
        play(replies)


def test_a_script_file_that_ends_on_an_unknown_tool_names_it(play, opened, tmp_path):
    script = tmp_path / "script.json"
    script.write_text(json.dumps({"editor": [{"calls": [{"name": "critic"}]}]}), encoding="utf-8")

    run = opened(model=f"script:{script}").run(
        tmp_path / "desk/workflows/desk.yaml", {"topics": ["a"]}
    )

    assert "Unknown tool: reply 1 of editor calls 'critic'" in run.failures[0].message


def test_an_unknown_tool_in_a_script_that_otherwise_fits_is_a_warning(play):
    with pytest.warns(UserWarning, match="reply 1 of editor calls 'critic'"):
        run = play({"editor": [{"calls": [{"name": "critic"}]}, {"answer": "Done."}]})

    assert run.status == "done"
