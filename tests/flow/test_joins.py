"""Which steps run when some of those before them did not succeed."""

import json

import pytest

BEFORE = {
    "draft": {"uses": "core.value", "with": {"value": "hello"}},
    "passed": {"uses": "core.value", "with": {"value": 1}},
    "skipped": {"uses": "core.value", "when": False, "with": {"value": 1}},
    "failed": {"uses": "core.value", "with": {"value": "{{ 1 / 0 }}"}},
}
EITHER = "{{ skipped | default('') }}{{ failed | default('') }}"


def reading(value, **keys):
    return {"uses": "core.value", "with": {"value": value}, **keys}


@pytest.fixture
def outputs(opened, tmp_path):
    def outputs(last, **outputs):
        workflow = {"name": "t", "steps": BEFORE | {"last": last}, "outputs": outputs}
        (tmp_path / "t.yaml").write_text(json.dumps(workflow), encoding="utf-8")
        return opened().run(tmp_path / "t.yaml").outputs

    return outputs


@pytest.mark.parametrize(
    ("step", "state"),
    [
        (reading("{{ draft }}", needs=["skipped"]), "skipped"),
        (reading("{{ draft }}", needs=["failed"]), "skipped"),
        (reading("{{ draft | default('') }}", needs=["failed"]), "skipped"),
        (reading("{{ draft }}{{ failed | default('') }}", needs=["failed"]), "skipped"),
        (reading(1, needs=["failed"], when="{{ draft }}"), "skipped"),
        (reading("{{ draft }}", needs=["failed", "skipped"]), "skipped"),
        (reading("{{ draft }}", needs=["failed", "passed"]), "done"),
        (reading("{{ draft }}", needs=["failed", "passed"], join="any"), "done"),
        (reading("{{ draft }}", needs=["failed", "passed"], join="all"), "skipped"),
        (reading("{{ failed | default('') }}", needs=["draft", "passed"], join="all"), "done"),
        (reading("{{ failed | default('') }}"), "done"),
        (reading("{{ draft }}{{ failed | default('') }}"), "done"),
        (reading("{{ failed | default(passed) }}"), "done"),
        (reading(EITHER), "skipped"),
        (reading("{{ draft }}" + EITHER), "skipped"),
        (reading(EITHER, needs=["passed"]), "skipped"),
        (reading(EITHER, needs=["passed", "skipped", "failed"]), "done"),
        ({"each": "{{ [draft] }}", "needs": ["failed"], "steps": {"a": reading(1)}}, "skipped"),
    ],
)
def test_only_a_joins_own_branches_count(outputs, step, state):
    assert outputs(step, state="{{ states.last.state }}") == {"state": state}


def test_an_inner_step_is_stopped_by_a_check_outside(outputs):
    inner = {"a": reading("{{ draft }}", needs=["skipped"])}
    repeat = {"repeat": {"until": True, "max": 1}, "steps": inner}

    assert (
        outputs({"each": [1], "steps": inner}, a="{{ last[0].states.a.state }}")["a"] == "skipped"
    )
    assert outputs(repeat, a="{{ last }}")["a"] == {"a": None, "rounds": 1, "bound_hit": False}


def test_an_outputs_default_stands_in_for_a_step_without_a_result(outputs):
    assert outputs(
        reading(None),
        skipped="{{ skipped | default('none') }}",
        defined="{{ failed is defined }}",
        bare="{{ skipped }}",
        null="{{ last | default('none') }}",
    ) == {"skipped": "none", "defined": False, "bare": None, "null": None}
