import pytest

from gatework.flow import InvalidWorkflow, Signature, check, evaluate, parse_workflow
from gatework.types import GateworkError

PLUGINS = {"read": Signature(frozenset({"source"}), frozenset({"source"}), frozenset({"document"}))}
HEAD = "name: t\ninputs: {path: {}}\nsteps:\n  first: {uses: read, with: {source: 1}}\n  b: "


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("{uses: raed}", "Unknown plugin 'raed'. Did you mean 'read'?"),
        ("{uses: read}", "needs the argument 'source'"),
        ("{uses: read, with: {sorce: 1}}", "Did you mean 'source'?"),
        ("{uses: read, with: {source: '{{ frist }}'}}", "Did you mean 'first'?"),
        ("{uses: read, with: {source: '{{ first.documnet }}'}}", "Did you mean 'document'?"),
        ("{uses: read, with: {source: '{{ inputs.pth | trim }}'}}", "Did you mean 'path'?"),
        ("{uses: read, with: {source: '{{ 1 + }}'}}", "not a valid expression"),
        ("{uses: read, with: {source: 1}, needs: [b]}", "b -> b"),
        ("{use: read}", "Unknown key 'use'. Did you mean 'uses'?"),
        ("{uses: read, when: {{ first }}}", "Put quotes"),
        ("{uses: read]", "not valid YAML"),
    ],
)
def test_a_fault_is_reported_once_with_its_line(step, words):
    try:
        (problem,) = check(parse_workflow(HEAD + step, "t.yaml"), PLUGINS)
    except InvalidWorkflow as error:
        (problem,) = error.problems
    assert str(problem).startswith("t.yaml:5: ")
    assert words in problem.message


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("{{ a.version | trim }}", "1.10"),
        ("{{ a.items | length }}", 2),
        ("{{ a.text }} {{ 1 }}", "{{ 7 * 7 }} 1"),
        ("{{ gone.x.y | default(3) }}", 3),
    ],
)
def test_expressions_keep_types_and_read_keys_and_data_stays_data(template, value):
    scope = {"a": {"version": "1.10", "items": [1, 2], "text": "{{ 7 * 7 }}"}}
    assert evaluate(template, scope) == value


@pytest.mark.parametrize("template", ["{{ a.keys }}", "{{ b.x | length }}", "{{ a.x + 1 }}"])
def test_what_is_missing_is_an_error_unless_partial(template):
    with pytest.raises(GateworkError, match="no key"):
        evaluate(template, {"a": {}, "b": None})
    assert not evaluate(template, {"a": {}, "b": None}, partial=True)
