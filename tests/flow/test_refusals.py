"""What a run could not do is refused by the check, in words and without computing anything."""

import json

import pytest

from gatework.flow import InvalidWorkflow, check, evaluate, link, parse_workflow
from gatework.flow.expression_types import BadExpression

STEP = "steps: {a: {uses: core.value}}"


def problems(value):
    text = json.dumps({"name": "t", "steps": {"a": {"uses": "x", "with": {"value": value}}}})
    return [problem.message for problem in check(parse_workflow(text, "t"), None)]


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ 1 | lenght if inputs else 2 }}", "Did you mean 'length'"),
        ("{{ 1 if inputs is defind else 2 }}", "Did you mean 'defined'"),
        ("{% include 'other' %}", "other templates"),
        pytest.param("{{ " + "(" * 3000 + "1 }}", "too deeply", id="brackets"),
        pytest.param("{% for a in [] %}" * 25 + "{% endfor %}" * 25, "nested", id="loops"),
    ],
)
def test_an_expression_that_can_never_work_fails_the_check(template, cause):
    [message] = problems(template)
    assert cause in message


@pytest.mark.parametrize(
    "template",
    ["{{ 9 ** 99999999999 }}", "a {{ 'x' * 99999999999 }}", "{{ 1e308 * 10 }}", "{{ {(1,): 2} }}"],
)
def test_a_result_that_cannot_be_stored_fails_only_when_it_is_computed(template):
    assert problems(template) == []
    with pytest.raises(BadExpression, match="result"):
        evaluate(template, {})


@pytest.mark.parametrize(
    "line",
    [
        "inputs: {to: {type: folder, default: ''}}",
        "inputs: {n: {type: number, default: 1e999}}",
        "views: {../a.md: text}",
        "views: {'a:b.md': text}",
        "budget: {seconds: .inf}",
        "triggers: {patterns: ['(?u)(?a)']}",
        "title: \ud800",
    ],
    ids=ascii,
)
def test_a_value_that_no_run_could_use_is_refused(line):
    with pytest.raises(InvalidWorkflow):
        parse_workflow(f"name: t\n{line}\n{STEP}", "t")


def test_a_called_workflows_input_of_the_wrong_type_fails_the_check():
    child = parse_workflow(f"name: child\ninputs: {{n: {{type: integer}}}}\n{STEP}", "child")
    caller = parse_workflow("name: t\nsteps: {a: {workflow: child, with: {n: two}}}", "t")
    [problem] = check(link(caller, lambda *_: child), None)
    assert "must be of type integer, not 'two'" in problem.message
