import json
from pathlib import Path

import pytest

from gatework import Gatework, Refused
from gatework.flow import InvalidWorkflow, given_keys, parse_workflow
from gatework.plugins.registry.skills import BUILT_IN

from support.notes import ARTICLE, CHINESE, landed

EXAMPLES = Path(__file__).parents[2] / "examples"
ASKING = """
name: asking
budget: {calls: 1}
inputs:
  about: {type: text}
steps:
  one: {uses: agents.ask, with: {agent: assistant, input: "First {{ inputs.about }}"}}
  two: {uses: agents.ask, needs: [one], with: {agent: assistant, input: "Then {{ inputs.about }}"}}
outputs:
  said: "{{ two.output }}"
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(steps, outputs="{}", name="caller"):
        path = tmp_path / f"{name}.yaml"
        listed = "".join(f"  {key}: {json.dumps(one, default=str)}\n" for key, one in steps.items())
        path.write_text(f"name: {name}\nsteps:\n{listed}outputs: {outputs}\n", encoding="utf-8")
        return path

    return write


def call(workflow, **given):
    return {"workflow": workflow, "with": given}


def test_each_call_of_notes_gives_its_own_notes_and_files(write, opened, save, vault):
    first, second = save(), save("公交.md", CHINESE)
    steps = {"all": {"each": [first, second], "steps": {"n": call("notes", sources="{{ item }}")}}}
    file = write(steps, "{made: \"{{ all | map(attribute='n') | list }}\"}")

    run = opened().run(file)
    waiting = Path(run.folder, "steps", "all-1.n", "00-intake.md").read_text(encoding="utf-8")
    run = opened().approve_all(run.id)

    assert "buses.md" in waiting
    assert "公交" not in waiting
    notes = [[(n["source"], n["state"]) for n in one["notes"]] for one in run.outputs["made"]]
    assert notes == [[(str(first), "applied")], [(str(second), "applied")]]
    assert len(landed(vault)) == 2
    assert "buses.md" in run.outputs["made"][0]["views"]["00-intake.md"]


def test_a_late_call_has_the_settings_and_folder_that_the_run_began_with(
    write, opened, save, tmp_path, monkeypatch
):
    steps = {
        "go": {"uses": "user.ask", "with": {"question": "Go?"}},
        "n": call("notes", sources=save()) | {"needs": ["go"]},
        "p": call("post", sources=save(), platforms="x") | {"needs": ["go"]},
    }
    run = opened().run(write(steps))
    monkeypatch.chdir(save().parent)

    with Gatework() as without_vault:
        without_vault.answer(run.waits[0].id, "yes")
        assert without_vault.approve_all(run.id).status == "done"

    assert len(landed(tmp_path / "vault")) == 1
    assert list((tmp_path / "outbox").rglob("*.md"))


def test_a_digest_is_saved_whole_and_each_call_makes_its_own(write, opened, tmp_path):
    feeds = sorted((EXAMPLES / "feeds").iterdir())
    saved = {"folder": tmp_path / "out", "path": "{{ a.digest }}.md", "text": "{{ a.text }}"}
    steps = {
        "a": call("digest", sources=feeds[0], open_links=False),
        "b": call("digest", sources=feeds[1], open_links=False) | {"needs": ["a"]},
        "save": {"uses": "files.write", "with": saved},
    }
    run = opened().approve_all(opened().run(write(steps, '{a: "{{ a }}", b: "{{ b }}"}')).id)

    a, b = run.outputs["a"], run.outputs["b"]
    [text] = landed(tmp_path / "out").values()
    assert a["items"][0]["title"] in text
    assert text == a["views"]["digest.md"] == Path(a["report"]).read_text(encoding="utf-8")
    assert b["digest"] == f"{a['digest']}-2"
    assert b["items"][0]["title"] not in text


def test_two_posts_in_one_run_keep_apart(write, opened, save):
    steps = {
        "a": call("post", sources=save(), platforms="x"),
        "b": call("post", sources=save("公交.md", CHINESE), platforms="x"),
    }
    run = opened().run(write(steps, '{a: "{{ a.versions }}", b: "{{ b.versions }}"}'))
    english, chinese = sorted(run.waits, key=lambda wait: "夜班" in wait.detail["preview"])
    opened().approve(english.id)
    run = opened().reject(chinese.id)

    assert [run.outputs[one][0]["state"] for one in "ab"] == ["applied", "rejected"]


def test_a_site_gives_its_page(write, opened, tmp_path):
    steps = {"s": call("site", resume=EXAMPLES / "resumes/mara-okafor.md", defaults=True)}
    run = opened().run(write(steps, '{page: "{{ s.page }}", facts: "{{ s.facts | length }}"}'))
    run = opened().approve_all(run.id)

    assert run.outputs["page"] == str(tmp_path / "site" / "index.html")
    assert "Mara Okafor" in Path(run.outputs["page"]).read_text(encoding="utf-8")
    assert run.outputs["facts"] > 5


def test_reports_are_there_before_the_next_step_runs(write, opened, save):
    old, new = save(), save("new.md", ARTICLE.replace("30%", "45%"))
    steps = {
        "c": call("compare", old=old, new=new),
        "v": call("verify", file=new, against=old),
        "a": call("ask", question="How much did ridership rise?", within=[old]),
    }
    outputs = opened().run(write(steps, '{c: "{{ c }}", v: "{{ v }}", a: "{{ a }}"}')).outputs

    assert "45" in Path(outputs["c"]["report"]).read_text(encoding="utf-8")
    assert Path(outputs["v"]["page"]).is_file()
    assert outputs["v"]["verdicts"][0]["verdict"] != "supported"
    assert "30%" in outputs["a"]["points"][0]["claim"]


def test_a_called_workflows_budget_holds_for_each_call(write, opened, serve, tmp_path):
    (tmp_path / "asking.yaml").write_text(ASKING, encoding="utf-8")
    steps = {"a": call("asking.yaml", about="tea"), "b": call("asking.yaml", about="rice")}
    server = serve(lambda request: f"Heard: {request.user}")

    run = opened(server).run(write(steps, '{said: "{{ a.said }}"}'))

    assert "asking, which this run calls, has reached its own budget of calls=1" in run.error
    assert f"gatework resume {run.id} --budget calls=N" in run.error
    assert "calls=1" in opened(server).resume(run.id).error
    assert "budget of calls=3" in opened(server).resume(run.id, budget="calls=3").error
    assert len(server.requests) == 3
    run = opened(server).resume(run.id, budget="calls=4")
    assert run.outputs["said"] == "Heard: Then tea"
    assert len(server.requests) == 4


def test_pruning_a_run_frees_the_accounts_of_its_calls(write, opened, serve, tmp_path):
    (tmp_path / "asking.yaml").write_text(ASKING.replace("calls: 1", "calls: 2"), encoding="utf-8")
    gatework = opened(serve(lambda _: "Yes."))
    run = gatework.run(write({"a": call("asking.yaml", about="tea")}))
    accounts = lambda: gatework._async._home.db.query("SELECT run FROM spending")  # noqa: E731
    assert (run.status, len(accounts())) == ("done", 2)

    gatework.prune(0)

    assert accounts() == []


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (call("digest"), "Pass it under 'with', or set skills.content.sources"),
        (call("plan", goal="Shout."), "needs a model"),
    ],
)
def test_a_call_that_cannot_work_is_refused_before_the_run(write, opened, step, words):
    with pytest.raises(Refused, match=words):
        opened().run(write({"a": step}))

    assert opened().runs() == []


def test_what_a_job_did_not_read_or_make_is_said(write, opened, save, tmp_path):
    feed = next((EXAMPLES / "feeds").iterdir())
    opened().run("digest", {"sources": [feed], "open_links": False})
    saved = {"folder": tmp_path / "out", "path": "count.txt", "text": "{{ a.found }}!"}
    steps = {
        "d": call("digest", sources=feed, open_links=False),
        "a": call("ask", question="Who paid?", within=[save(), save("bad.pdf", "%PDF-1.7 cut")]),
        "save": {"uses": "files.write", "with": saved},
    }

    run = opened().run(write(steps))

    assert "No digest was made, as nothing is new since the last one." in run.remarks
    [remark] = [one for one in run.waits[0].detail["remarks"] if "could not read" in one]
    assert "bad.pdf" in remark


@pytest.mark.parametrize(
    ("read", "meant"), [("c.change", "changes"), ("c.views['reprot.md']", "report.md")]
)
def test_check_knows_a_jobs_outputs(write, opened, read, meant):
    file = write({"c": call("compare", old="a", new="b")}, f'{{read: "{{{{ {read} }}}}"}}')

    with pytest.raises(InvalidWorkflow, match=f"Did you mean '{meant}'"):
        opened().run(file)


def test_only_an_output_can_be_described(write, opened):
    file = write({"v": {"uses": "core.value", "with": {"value": 1}}}, "{one: 1}\ngives: {on: A.}")

    with pytest.raises(InvalidWorkflow, match=r"'on', which is no output\. Did you mean 'one'"):
        opened().run(file)


@pytest.mark.parametrize(
    "file", sorted(BUILT_IN.glob("[!_]*/workflows/*.yaml")), ids=lambda f: f.stem
)
def test_every_built_in_job_says_what_each_output_holds(file):
    workflow = parse_workflow(file.read_text(encoding="utf-8"), str(file))

    assert workflow.internal or (workflow.gives and set(workflow.gives) == {*given_keys(workflow)})
