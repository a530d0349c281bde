import pytest

from gatework.api.editor.yaml_edit import remove, set_value
from gatework.store.yaml_text import read
from gatework.types import Refused

TEXT = """# 顶部 😀
a:
  b: old  # why
  empty:
  flow: {x: 1, y: [2]}

  list:
    - one  # first
    - "#two"
  long: >-
    folded
    text
# Before z.
z: 1"""


@pytest.mark.parametrize(
    ("where", "value", "old", "new"),
    [
        (("a", "b"), "{{ x }}", "b: old ", 'b: "{{ x }}" '),
        (("a", "b"), "1\n2", "b: old  # why", "b: |-  # why\n    1\n    2"),
        (("a", "empty", "k"), True, "empty:", "empty:\n    k: true"),
        (("a", "flow", "x"), "no, 1", "x: 1", 'x: "no, 1"'),
        (("a", "flow", "n"), {"k": "v"}, "[2]}", "[2], n: {k: v}}"),
        (("a", "list"), ["c"], 'list:\n    - one  # first\n    - "#two"', "# first\n  list: [c]"),
        (("a", "long"), "短", ">-\n    folded\n    text", "短"),
        (("a", "new"), 2, "    text\n", "    text\n  new: 2\n"),
        (("last",), "null", "z: 1", 'z: 1\nlast: "null"'),
    ],
)
def test_only_the_value_changes(where, value, old, new):
    assert set_value(TEXT, where, value) == TEXT.replace(old, new)


@pytest.mark.parametrize(
    ("where", "gone"),
    [
        (("a", "flow", "x"), "x: 1, "),
        (("a", "flow", "y"), ", y: [2]"),
        (("a", "long"), "  long: >-\n    folded\n    text\n"),
        (("a", "absent"), ""),
    ],
)
def test_only_the_key_goes(where, gone):
    assert remove(TEXT, where) == TEXT.replace(gone, "")


@pytest.mark.parametrize("typed", [" a\nb", "a\n\n", "a\r\nb", "a\x85b\u2028", "1e3", "\t", "- #"])
@pytest.mark.parametrize("where", [("a", "b"), ("a", "flow", "x")])
def test_any_text_is_read_back_as_typed(typed, where):
    value = read(set_value(TEXT, where, typed))[0]
    for key in where:
        value = value[key]
    assert value == typed


def test_a_change_that_an_alias_would_spread_is_refused():
    with pytest.raises(Refused, match="Make it in the text"):
        set_value("a: &same {x: 1}\nb: *same\n", ("a", "x"), 2)
