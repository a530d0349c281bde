"""A fault in a step's values is an error only if every run would fail by it."""

import pytest

from gatework.flow import evaluate, parse_workflow
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import installed_skills
from gatework.plugins.registry.value_checks import value_problems

WRITE = "{uses: files.write, with: {folder: '', path: a, text: a}%s}"
READ = "{uses: sources.read, with: {source: '%s'}}"


def ask(agent="assistant", input="Hello"):
    return f"{{uses: agents.ask, with: {{agent: {agent}, input: {input}}}}}"


def use(expression):
    return f'{{uses: core.value, with: {{value: "{{{{ {expression} }}}}"}}}}'


def text_of(steps):
    rows = (f"  {name}: {step}\n" for name, step in zip("abc", steps, strict=False))
    return "name: w\nsteps:\n" + "".join(rows)


CLASSIFY = ask("classifier", "{language: en, source: x}")
CASES = [
    ([WRITE % ""], "error empty-path"),
    ([WRITE % ", when: false"], "warning empty-path"),
    ([WRITE % "", use("a | default(1)")], "warning empty-path"),
    (["{uses: core.sleep, when: false}", WRITE % ", needs: [a]"], "warning empty-path"),
    ([f"{{each: [], steps: {{w: {WRITE % ''}}}}}"], "warning empty-path"),
    ([READ % ""], "warning empty-path"),
    ([READ % "", use("a.document.text")], "error empty-path"),
    (["{uses: files.read, with: {path: a.txt}}"], "warning relative-path"),
    ([READ % "/a", use("a.document.txt")], "error unknown-field"),
    ([ask(), use("a.output.points")], "error unknown-field"),
    ([ask(), use("a.output.points if false else 1")], "warning unknown-field"),
    ([ask(), use("a.output")], ""),
    ([CLASSIFY, use("a.output.category")], ""),
    ([CLASSIFY, use("a.output.kind")], "warning unknown-field"),
    ([ask(input="''")], "error missing-field"),
    ([ask(input="{anything: 1}")], ""),
    ([ask("classifier")], "error missing-field"),
    ([ask("classifier", "{language: en, source: x, mood: y}")], "warning unknown-field"),
    (
        [ask(), "{uses: evidence.verify, with: {claims: '{{ a.output }}', against: x}}"],
        "error wrong-argument",
    ),
]


@pytest.mark.parametrize(("steps", "expected"), CASES)
def test_a_fault_is_an_error_or_a_warning(steps, expected, tmp_path):
    workflow = parse_workflow(text_of(steps), "w.yaml")
    found = value_problems(workflow, Registry(installed_skills(tmp_path)))
    assert ", ".join(f"{'warning' if p.warning else 'error'} {p.code}" for p in found) == expected


def test_check_names_the_line_and_a_warning_stops_no_run(opened, tmp_path):
    file = tmp_path / "w.yaml"
    file.write_text(text_of([ask(), use("a.output.points")]), encoding="utf-8")
    [problem] = opened().check(file)
    assert (problem.line, "answers in plain text" in problem.message) == (4, True)

    file.write_text(text_of([WRITE % ", when: false", use("1")]), encoding="utf-8")
    assert opened().run(file).status == "done"


def test_an_answer_is_split_into_claims():
    answer = "## Fares\n1. It is £1.50. Dr. Li agrees.\n---\n- 票价两元。夜班车停运。"
    assert evaluate("{{ answer | sentences }}", {"answer": answer}) == [
        "Fares",
        "It is £1.50.",
        "Dr. Li agrees.",
        "票价两元。",
        "夜班车停运。",
    ]
