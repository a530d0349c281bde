import pytest

from gatework.cli import build_app

LOOK = """
from gatework import Gatework, plugin

@plugin("desk.look")
def look():
    with Gatework() as gatework:
        return [(t.stage, t.step, t.owner, t.role) for t in gatework.board().tasks]
"""
MIXED = """
name: mixed
inputs: {to: {type: folder}}
steps:
  ask: {uses: user.ask, with: {question: "Which day?"}}
  save: {uses: files.write, with: {folder: "{{ inputs.to }}", path: a.md, text: A}}
  each:
    each: [relative.md]
    steps:
      read: {uses: files.read, owner: classifier, with: {path: "{{ item }}"}}
"""


@pytest.fixture
def workflow(tmp_path):
    def write(text):
        file = tmp_path / "desk" / "job.yaml"
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return file

    return write


def test_each_task_has_one_owner_and_the_command_that_moves_it_on(opened, workflow, save, vault):
    briefed = opened(model="host").notes(save())
    run = opened().run(workflow(MIXED), {"to": str(vault)})
    [question] = [wait for wait in run.waits if wait.kind == "question"]

    assert [(t.stage, t.skill, t.step, t.owner, t.command) for t in opened().board().tasks] == [
        ("agent", "notes", "study[0].classify", "classifier", f"briefs {briefed.id}"),
        ("agent", "notes", "study[0].distil", "note-taker", f"briefs {briefed.id}"),
        ("answer", "desk", "ask", "user", f"answer {question.id} ANSWER"),
        ("approval", "desk", "save", "user", f"review {run.id}"),
        ("failed", "desk", "each[0].read", "classifier", f"resume {run.id}"),
    ]
    opened().cancel(run.id)
    assert {task.run for task in opened().board().tasks} == {briefed.id}


def test_a_run_under_way_shows_its_step(opened, workflow):
    file = workflow("name: job\nsteps: {look: {uses: desk.look}}\noutputs: {seen: '{{ look }}'}")
    file.with_name("plugins.py").write_text(LOOK, encoding="utf-8")

    assert opened().run(file).outputs["seen"] == [["working", "look", "desk", "rules"]]


def test_older_runs_are_counted_and_all_shows_them(opened, workflow):
    gatework = opened()
    file = workflow("name: job\nsteps: {a: {uses: core.value, with: {value: 1}}}")
    runs = [gatework.run(file).id for _ in range(12)]

    board = gatework.board()
    assert ([task.run for task in board.stage("done")], board.older) == (runs[:1:-1], 2)
    assert len(gatework.board(all=True).tasks) == 12


@pytest.mark.parametrize(("lang", "words"), [("en", "Owner: you | step ask"), ("zh", "负责：你")])
def test_the_command_speaks_both_languages(opened, workflow, vault, capsys, lang, words):
    opened().run(workflow(MIXED), {"to": str(vault)})
    build_app()(["board", "--lang", lang], standalone_mode=False)

    assert words in capsys.readouterr().out


def test_review_names_no_step_when_feedback_redoes_only_the_proposing_one(
    opened, workflow, vault, capsys
):
    text = MIXED.replace("uses: files.write,", "uses: files.write, on_reject: {back_to: save},")
    opened().run(workflow(text), {"to": str(vault)})
    build_app()(["review", "--lang", "en"], standalone_mode=False)

    said = capsys.readouterr().out
    assert "a.md" in said
    assert "redoes" not in said
