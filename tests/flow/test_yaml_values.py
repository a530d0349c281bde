import pytest

from gatework.flow import InvalidWorkflow
from gatework.flow.yaml_file import read_yaml


def test_plain_values_are_read_as_yaml_1_2_reads_them():
    text = "[no, on, 1:30, 2026-01-02, '1', ~, True, 010, 0x1F, 1_000, 1e3, -.inf, http://a.b/c]"
    value, _ = read_yaml(text, "a.yaml")
    assert value[:5] == ["no", "on", "1:30", "2026-01-02", "1"]
    assert value[5:] == [None, True, 10, 31, 1000, 1000.0, "-.inf", "http://a.b/c"]


def test_a_control_character_after_chinese_text_is_reported_on_its_own_line():
    with pytest.raises(InvalidWorkflow) as refused:
        read_yaml("a: 夜班公交试点夜班公交试点\nb: \x01\nc: 1\nd: 2\n", "a.yaml")
    assert refused.value.problems[0].line == 2


def test_nesting_that_would_overflow_the_stack_is_refused():
    with pytest.raises(InvalidWorkflow, match=r"depth|deep"):
        read_yaml("[" * 100_000, "a.yaml")
