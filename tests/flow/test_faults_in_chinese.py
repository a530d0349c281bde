"""A workflow's faults are said in the language that is being spoken."""

import subprocess
import sys

import pytest

from gatework.flow import InvalidWorkflow, Signature, check, evaluate, parse_workflow
from gatework.flow.expression_types import BadExpression
from gatework.flow.step_runner import failure
from gatework.types import speaking

PLUGINS = {"echo": Signature(frozenset({"text"}), frozenset({"text"}))}


def faults(step):
    try:
        problems = check(parse_workflow(f"name: t\nsteps:\n  a: {step}", "t"), PLUGINS)
    except InvalidWorkflow as error:
        problems = error.problems
    return [problem.message for problem in problems]


@pytest.mark.parametrize(
    ("step", "chinese"),
    [
        ("{uses: echo, uses: echo}", "'uses' 出现了两次。请将其中一个改名或删除。"),
        ("{usse: echo}", "无法识别键 'usse'。是不是想写 'uses'？"),
        (
            "{uses: echo, when: 3}",
            "'when' 必须是 true、false 或表达式，例如 \"{{ step.key }}\"。",
        ),
        ("{uses: echo}", "echo 需要参数 'text'。请在 'with' 下添加。"),
        ("{uses: echo, with: {txet: a}}", "echo 不接受参数 'txet'。是不是想写 'text'？"),
        (
            "{uses: echo, with: {text: '{{ 1 | uper }}'}}",
            "{{ 1 | uper }} 不是有效的表达式：没有名为 'uper' 的过滤器。是不是想写 'upper'？",
        ),
    ],
)
def test_the_same_file_has_the_same_fault_in_each_language_in_turn(step, chinese):
    [english] = faults(step)
    with speaking("zh"):
        assert faults(step) == [chinese]
    assert english.isascii() and faults(step) == [english]


def test_a_missing_key_is_named_with_the_nearest():
    with speaking("zh"), pytest.raises(BadExpression) as raised:
        evaluate("{{ a.titel }}", {"a": {"title": 1}})
    assert str(raised.value) == "{{ a.titel }} 求值失败：没有键 'titel'。是不是想写 'title'？"


def test_a_failure_is_recorded_in_the_language_spoken_when_it_is_recorded():
    with pytest.raises(BadExpression) as raised:
        evaluate("{{ 9 ** 99999 }}", {})
    with speaking("zh"):
        assert failure("a", raised.value).value["message"].endswith("** 运算的结果过大。")


def test_a_plain_path_is_evaluated_without_jinja():
    program = (
        "import sys; from gatework.flow import evaluate;"
        "assert evaluate('{{ a.b }}', {'a': {'b': 1}}) == 1 and 'jinja2' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
