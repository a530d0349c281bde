import ast
import re
from pathlib import Path

import pytest

import gatework
from gatework.web.remedies import for_browser

SOURCE = Path(gatework.__file__).parent
# What these say is read at a terminal alone, or names a program's flag that is not Gatework's.
ELSEWHERE = re.compile(
    r"^(cli|mcp)/|/cluster|postgres|schedulers|^api/hosts/|^web/server|^testing"
    r"|^api/admin/(skills|doctor)|lists/selection"
)


def messages():
    for file in SOURCE.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        if re.search("--|gatework ", text) and not ELSEWHERE.search(
            file.relative_to(SOURCE).as_posix()
        ):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Phrase":
                    yield from (one.value for one in node.args if isinstance(one, ast.Constant))


def test_no_message_tells_a_browser_user_to_pass_a_flag_or_type_a_command():
    typed = re.compile(r"(?<![a-z-])--[a-z]|gatework (?!serve`)[a-z]")
    with_one = [one for one in messages() if typed.search(one)]

    assert len(with_one) > 200
    assert [one for one in map(for_browser, with_one) if typed.search(one)] == []


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (
            "deepseek needs a key. Set DEEPSEEK_API_KEY, or run `gatework setup --keep-key`.",
            "deepseek needs a key. Choose the model and its key in Settings.",
        ),
        (
            "已有笔记：2 个。要重做，请加 --again。",
            "已有笔记：2 个。如需重做，请在“开始”页勾选“重新做一遍”。",
        ),
        (
            "Left out: “Use --again. Or not.” To have it said, use `gatework edit ID`.",
            "Left out: “Use --again. Or not.” Use Edit in Review.",
        ),
        ("`dbt build --select @orders` failed.", "`dbt build --select @orders` failed."),
        ("Doubt about “Pass --model to it”.", "Doubt about “Pass --model to it”."),
    ],
)
def test_only_the_remedy_changes(stored, shown):
    assert for_browser(stored) == shown


def test_settings_does_not_point_at_itself():
    text = "It has failed. Run `gatework routines list`."
    assert for_browser(text) == "It has failed. See Settings."
    assert for_browser(text, in_settings=True) == "It has failed."
