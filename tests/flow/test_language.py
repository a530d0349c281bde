import asyncio
import json

import pytest
from jsonschema import Draft7Validator

from gatework.flow import (
    InvalidWorkflow,
    LocalEngine,
    Runs,
    Waits,
    json_schema,
    mermaid,
    parse,
    parse_workflow,
)
from gatework.flow.workflow import Retry
from gatework.flow.yaml_file import read_yaml
from gatework.plugins.registry.skills import BUILT_IN
from gatework.runtime.catalogue import Catalogue
from gatework.types import Halt, Wait, Waiting

pytestmark = [pytest.mark.anyio, pytest.mark.timeout(30)]

CHILD = """name: child
inputs: {n: {type: integer}, by: {type: integer, default: 2}}
steps:
  times: {uses: core.value, with: {value: "{{ inputs.n * inputs.by }}"}}
outputs:
  product: "{{ times }}"
  again: {uses: core.value, with: {value: "{{ times }}"}}
"""
COUNT = """
  goal: {uses: core.value, with: {value: 3}}
  up:
    repeat: {until: "{{ n >= goal }}", max: 5}
    steps:
      n: {uses: core.value, with: {value: "{{ previous.n | default(0) + 1 }}"}}
  after: {uses: core.value, with: {value: "{{ up.n }}"}}"""
FLAKY = "\n  a: {uses: core.value, with: {value: 1}, retry: {max: 2, delay_seconds: 0}}"
ASKS = Waiting([Wait("w", "r", "approval", "?")])


def load(folder, steps):
    (folder / "child.yaml").write_text(CHILD, encoding="utf-8")
    (folder / "t.yaml").write_text(f"name: t\nsteps:{steps}", encoding="utf-8")
    return Catalogue(folder).workflow(folder / "t.yaml")[0]


@pytest.fixture
def job(db, tmp_path):
    class Job:
        """`script` lists, for a key, what its next calls raise. Every `execute` is a restart."""

        def __init__(self, steps, script=None):
            self.runs, self.waits, self.calls, self.script = Runs(db), Waits(db), [], script or {}
            self.runs.create(load(tmp_path, steps), {}, settings={}, folder="", id="r")

        async def step(self, call):
            self.calls.append(call)
            if todo := self.script.get(call.key):
                if (error := todo.pop(0)) == "hang":
                    await asyncio.Event().wait()
                raise error
            return call.arguments["value"]

        async def execute(self, **options):
            await LocalEngine(db, self.step).execute("r", **options)
            self.results, self.error = self.runs.results("r"), self.runs.get("r").error
            return self.runs.status("r")

    return Job


async def test_attempts_survive_restarts_and_a_wait_or_a_halt_spends_none(job):
    run = job(FLAKY, {"a": [OSError("1"), ASKS, Halt("key"), *map(OSError, "2345")]})
    assert await run.execute() == "waiting"
    run.waits.settle("w", "yes")
    assert (await run.execute(), run.error) == ("failed", "key")
    assert (await run.execute(), run.error) == ("failed", "a: OSError: 3")
    assert await run.execute(retry_failed=True) == "done"
    assert [call.attempt for call in run.calls] == [1, 2, 2, 2, 3, 4, 5, 6]
    assert [step.error[-1] for step in run.runs.steps("r") if step.error] == list("12345")


async def test_a_pause_between_attempts_is_kept_and_can_be_cancelled(job):
    run = job(FLAKY.replace("seconds: 0", "seconds: 900"), {"a": [OSError()]})
    task = asyncio.create_task(run.execute())
    while not run.runs.steps("r"):
        await asyncio.sleep(0.01)
    assert run.runs.journal("r").due("a") > run.runs.steps("r")[0].started + 899
    run.runs.cancel("r")
    assert (await task, len(run.calls)) == ("cancelled", 1)
    assert [Retry(9, 2).delay_after(n) for n in (0, 1, 2, 5000)] == [2, 4, 8, 3600]


async def test_a_timeout_stops_each_attempt_and_waiting_spends_none(job):
    steps = FLAKY.replace("retry: {max: 2", "timeout_seconds: 0.02, retry: {max: 1")
    run = job(steps, {"a": [ASKS, "hang", "hang", ASKS]})
    await run.execute()
    run.waits.settle("w", "yes")
    assert await run.execute() == "failed"
    assert [failure.code for failure in run.runs.failures("r")] == ["timeout"]
    assert await run.execute(retry_failed=True) == "waiting"
    await asyncio.sleep(0.05)
    run.waits.settle("w", "yes")
    assert await run.execute() == "done"


async def test_a_repeat_sees_the_round_before_and_resumes_in_the_round_that_failed(job):
    run = job(COUNT, {"up[1].n": [ASKS, OSError("lost")]})
    assert await run.execute() == run.results["states"]["up"]["state"] == "waiting"
    run.waits.settle("w", "yes")
    assert (await run.execute(), run.error) == ("failed", "up: up[1].n: OSError: lost")
    assert await run.execute(retry_failed=True) == "done"
    assert (run.results["up"], run.results["after"]) == (
        {"n": 3, "rounds": 3, "bound_hit": False},
        3,
    )
    assert [call.key for call in run.calls].count("up[0].n") == 1
    assert [step.items for step in run.runs.steps("r") if step.items] == [(1, 2, 3)]


async def test_a_repeat_that_hits_its_bound_fails_and_says_so(job):
    run = job(COUNT.replace("max: 5", "max: 2"))
    assert await run.execute() == await run.execute(retry_failed=True) == "failed"
    assert "reached its 'max' of 2" in run.error
    assert [(one.key, one.code) for one in run.runs.failures("r")] == [("up", "bound-hit")]
    assert len(run.calls) == 3


async def test_a_repeat_may_go_on_from_its_bound(job):
    run = job(COUNT.replace("max: 5", "max: 2, at_max: continue"))
    assert await run.execute() == "done"
    assert run.results["up"] == {"n": 2, "rounds": 2, "bound_hit": True}


async def test_a_repeat_in_a_list_sees_its_item_and_round(job):
    run = job("""
  e:
    each: [1, 2]
    limit: 1
    steps:
      r:
        repeat: {until: "{{ round == item }}", max: 2}
        steps: {n: {uses: core.value, with: {value: "{{ [item, round] }}"}}}""")
    assert await run.execute() == "done"
    assert [item["r"]["n"] for item in run.results["e"]] == [[1, 1], [2, 2]]


async def test_a_called_workflow_waits_and_gives_its_outputs_after_its_file_is_gone(job, tmp_path):
    steps = """
  times: {workflow: child.yaml, with: {n: 3}}
  more: {workflow: child.yaml, with: {n: "{{ times.product }}", by: 10}}"""
    run = job(steps, {"times[0].times": [ASKS]})
    (tmp_path / "child.yaml").unlink()
    assert await run.execute() == "waiting"
    run.waits.settle("w", "yes")
    assert await run.execute() == "done"
    assert run.results["more"] == {"product": 60, "again": 60}


async def test_a_called_workflow_refuses_an_input_of_the_wrong_type(job):
    run = job("""\n  a: {workflow: child.yaml, with: {n: "{{ 'three' }}"}}""")
    assert await run.execute() == "failed"
    assert "'n' of child must be of type integer" in run.error


async def test_a_step_is_told_what_sending_back_would_redo(job):
    run = job("""
  z: &v {uses: core.value, with: {value: 1}}
  other: *v
  y: {uses: core.value, with: {value: "{{ z }}"}}
  ask: {uses: core.value, with: {value: "{{ y }}"}, on_reject: {back_to: z}}""")
    await run.execute()
    assert {call.key: call.redone for call in run.calls if call.redone} == {
        "ask": ("z", "y", "ask")
    }


V = "uses: core.value, with: {value: 1}"
INNER = f"steps: {{n: {{{V}}}}}"
MISSHAPEN = [
    ("{uses: v, needs: [b], join: every}", "'join' must be any or all"),
    ("{uses: v, join: all}", "'join' is about the steps in 'needs'"),
    (f"{{{V}, retry: 3}}", "'retry' must be a mapping"),
    (f"{{{V}, retry: {{max: 1, delay_seconds: -1}}}}", "0 or more"),
    (f"{{{V}, timeout_seconds: 0}}", "more than 0"),
    (f"{{repeat: {{until: true}}, {INNER}}}", "has no 'max'"),
    (f"{{repeat: {{until: n, max: 2}}, {INNER}}}", "or an expression"),
    (f"{{each: [], retry: {{max: 1}}, {INNER}}}", "Move it to a step under 'steps'"),
    ("{workflow: child.yaml, timeout_seconds: 1}", "It goes with 'uses'"),
    (f"{{{V}}}\nbudget: {{dolars: 1}}", "Did you mean 'dollars'?"),
    (f"{{{V}}}\nbudget: {{calls: 1.5}}", "whole number"),
]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        *MISSHAPEN,
        (f"{{repeat: {{until: '{{{{ previous.nn }}}}', max: 2}}, {INNER}}}", "Did you mean 'n'?"),
        ("{uses: core.value, with: {value: '{{ previous }}'}}", "only in the steps of a 'repeat'"),
        ("{workflow: child.yaml}", "child needs the argument 'n'"),
        ("{workflow: nowhere}", "no workflow or file 'nowhere'"),
        ("{workflow: t.yaml}", "t -> t"),
        (
            f"{{workflow: child.yaml, with: {{n: 1}}}}\n  b: {{{V}, when: '{{{{ a.produkt }}}}'}}",
            "Did you mean 'product'?",
        ),
    ],
)
def test_a_fault_is_reported_once_with_its_line(tmp_path, step, words):
    with pytest.raises(InvalidWorkflow) as caught:
        load(tmp_path, f"\n  a: {step}")
    (problem,) = caught.value.problems
    assert words in problem.message
    assert problem.line == 3 + step.count("\n")


def test_the_schema_agrees_with_the_parser():
    schema = json_schema()
    Draft7Validator.check_schema(schema)
    top, step = schema["properties"], schema["definitions"]["step"]["properties"]
    assert set(top) == set(parse.TOP_KEYS)
    assert set(step) == set(parse.STEP_KEYS)
    assert set(top["budget"]["properties"]) == set(parse.BUDGET_KEYS)
    assert set(top["inputs"]["additionalProperties"]["properties"]) == set(parse.INPUT_KEYS)
    for option, keys in parse.OPTION_KEYS.items():
        assert set(step[option]["properties"]) == set(keys)
    validator = Draft7Validator(schema)
    built_in = [file.read_text(encoding="utf-8") for file in BUILT_IN.glob("*/workflows/*.yaml")]
    assert built_in
    for text in (*built_in, CHILD, f"name: t\nsteps:{COUNT}{FLAKY}"):
        validator.validate(read_yaml(text, "t")[0])
    for text, _ in MISSHAPEN:
        assert not validator.is_valid(read_yaml(f"name: t\nsteps:\n  a: {text}", "t")[0])


def test_a_diagram_says_how_several_needs_are_joined():
    steps = {name: {"uses": "v"} for name in "abc"}
    steps["d"] = {"uses": "v", "needs": ["a", "b"], "join": "all", "with": {"x": "{{ c }}"}}
    steps["e"] = {"uses": "v", "needs": ["a", "b"]}
    lines = mermaid(parse_workflow(json.dumps({"name": "t", "steps": steps}), "t")).splitlines()

    assert [line.strip() for line in lines[6:]] == [
        *("s1 -- all --> s4", "s2 -- all --> s4", "s3 --> s4"),
        *("s1 -- any --> s5", "s2 -- any --> s5"),
    ]


def test_a_diagram_boxes_inner_steps_and_escapes_text():
    steps = {
        "end": {"uses": 'x"]\n<b>'},
        "每个": {"each": [], "steps": {"n": {"uses": "v", "needs": "end", "when": False}}},
    }
    assert mermaid(parse_workflow(json.dumps({"name": "t", "steps": steps}), "t")).splitlines() == [
        "flowchart TD",
        '  s1["end: x#34;#93;#10;#60;b#62;"]',
        '  subgraph s2 ["每个: each"]',
        '    s3{{"n: v"}}',
        "  end",
        "  s1 --> s3",
    ]
