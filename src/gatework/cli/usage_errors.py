"""Typer's complaints about a command line, which it makes in English alone, with their Chinese."""

import re

from gatework.types import Phrase

# English only: patterns for Typer's own words. Each is replaced where it stands.
_CHINESE = {
    r"No such command ('.*?')\.": r"没有 \1 这个命令。",
    r" Did you mean (.*)\?": r"是否想用 \1？",
    r"Missing command\.": "缺少命令。",
    r"Missing argument ('.*?')\.": r"缺少参数 \1。",
    r"Missing option ('.*?')\.": r"缺少选项 \1。",
    r"No such option: (\S+)": r"没有 \1 这个选项。",
    r" \(Possible options: (.*)\)": r"是否想用 \1？",
    r"Option ('.*?') requires an argument\.": r"选项 \1 需要一个值。",
    r"Option ('.*?') does not take a value\.": r"选项 \1 不接受值。",
    r"Got unexpected extra argument\S* \((.*)\)": r"多余的参数：\1",
    r"Invalid value for ('.*?'): ": r"\1 的值无效：",
    r"Input should be a valid integer.*": "应为整数。",
    r"Input should be a valid number.*": "应为数字。",
    r"Input should be less than or equal to (\S+)": r"不能大于 \1。",
    r"Input should be greater than or equal to (\S+)": r"不能小于 \1。",
    r"Value error, (.*) is not one of (.*)\.": r"\1 不在可选值 \2 之中。",
}


def in_both_languages(complaint: str) -> Phrase:
    chinese = complaint
    for pattern, replacement in _CHINESE.items():
        chinese = re.sub(pattern, replacement, chinese)
    return Phrase(complaint, chinese)
