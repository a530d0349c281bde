"""The text of the design question."""

import re
from collections.abc import Sequence

from gatework import Language, Phrase

from ..profile import Profile
from ..rule_based.design_values import DECISIONS, TITLES, Direction
from ..rule_based.outline import outline
from .choices import Choices
from .screens import Screen

QUESTION = Phrase("Build the site with this design and plan?", "按这个设计和计划搭建网站吗？")
_BUILDERS = {
    "one": Phrase("One builder makes the whole page.", "由一个构建者完成整个页面。"),
    "several": Phrase(
        "Several builders take a section each, under this one design.",
        "多个构建者各负责一个板块，共用这一套设计。",
    ),
    "self": Phrase("You or your host edit the files.", "由你或宿主直接编辑文件。"),
}
_RULES = Phrase("With no model, rules build the page.", "未使用模型，页面由规则生成。")
_BODY = Phrase(
    """## Design

{choices}

## Requirements

- Only confirmed facts and public contacts appear.
- Static files, with no request to another host.
- Readable on a phone, by keyboard and with reduced motion.
{wishes}
## Plan

1. Build: {sections}. {builders}
2. Check the page in a browser, and its words against the facts.
3. Repair what fails, at most twice.
4. Show you the result. Nothing is saved until you approve.

A change here redoes nothing, since nothing is built yet. Later, a change of design redoes the
build and its checks, and keeps the facts.

## Answer

- `ok` builds it.
- `show me`, or `open colour`, compares directions on your own content, for any of the six.
- `colour 2`, or `the second one`, chooses one.
- `builders one`, `builders several` or `builders self` says who builds.
- Or say what you want, such as `the second one but darker`. `undo` takes a change back.
""",
    """## 设计

{choices}

## 要求

- 只出现已确认的事实和公开的联系方式。
- 静态文件，不向其他主机发请求。
- 在手机上、用键盘、减少动效时都能正常阅读。
{wishes}
## 计划

1. 搭建：{sections}。{builders}
2. 在浏览器中检查页面，并对照事实核对文字。
3. 修复问题，最多两轮。
4. 给你看结果。批准之前不会保存。

现在修改无需重做任何事，因为还没开始搭建。之后修改设计会重新搭建和检查，事实保持不变。

## 回答

- `好` 开始搭建。
- `给我看看` 或 `打开 配色` 用你自己的内容比较几个方向，六项决定都可以打开。
- `配色 2` 或 `第二个` 选定一个方向。
- `一个构建者`、`多个构建者`（各做一个板块）或 `我自己搭建` 指定由谁搭建。
- 也可以直接说想法，如 `第二个，但是深一点`。`撤销` 可收回上一次修改。
""",
)
_LINE = Phrase("**{name}**. {description}", "**{name}**。{description}")
_CHOICE = Phrase("- {title}: {line}", "- {title}：{line}")
_WHY = Phrase(" Recommended: {reason}", "推荐理由：{reason}")
_CHOSEN = Phrase(" (chosen)", "（已选）")
_FAILED = Phrase(
    "   - **Its screen failed, and is not shown:** {why}", "   - **首屏制作失败，不予显示：** {why}"
)
_NOT_DONE = Phrase("## Not done", "## 未执行")
_REFUSED = Phrase("- “{words}”: {why}.", "- “{words}”：{why}。")
_CHANGED = Phrase("## Changed by your answer", "## 根据你的回答所作的修改")
_PASSED_ON = Phrase("- Added to the requirements: “{words}”", "- 已加入要求：“{words}”")
_CONFIRM = Phrase(
    "Nothing is built until you answer `ok`. Answer `show me` to look first, or `undo`.",
    "回答 `好` 之后才会搭建。想先看看，请回答 `给我看看`；也可以 `撤销`。",
)
_FOR_FACTS = Phrase(
    "These are about the facts. They are taken up when you leave this stop, before any building:",
    "以下要求与事实有关，将在你离开这一步之后、搭建之前处理：",
)
_OK_WAITS = Phrase(
    "Your ok was not taken, so that you see this first. Answer `ok` to go on as it stands.",
    "为了让你先看到这些内容，刚才的确认没有生效。按现状继续，请再回答 `好`。",
)


def _text(words: str) -> str:
    """Keep words from becoming Markdown."""
    return re.sub(r"([\\`*_\[\]<>])", r"\\\1", " ".join(words.split()))


def _line(one: Direction, offered: Sequence[Direction], language: Language) -> str:
    line = _LINE.say(language, name=_text(one.name), description=_text(one.description))
    return line + (_WHY.say(language, reason=_text(one.reason)) if one == offered[0] else "")


def turn_text(choices: Choices) -> str:
    """Say what the last answer changed, and what it did not."""
    design, turn, language = choices.design, choices.turn, choices.design.language
    changed = [
        _choice(choices, one)
        for one in DECISIONS
        if design.choices[one] != turn.before.choices[one]
    ]
    changed += [
        _PASSED_ON.say(language, words=_text(wish))
        for wish in design.wishes
        if wish not in turn.before.wishes
    ]
    if design.builders != turn.before.builders:
        changed.append(f"- {_BUILDERS[design.builders].say(language)}")
    refused = [_REFUSED.say(language, words=_text(words), why=why) for words, why in turn.refused]
    parts = [_text(note.say(language)) for note in turn.notes]
    if refused:
        parts += [_NOT_DONE.say(language), "\n".join(refused)]
    if changed:
        parts += [_CHANGED.say(language), "\n".join(changed), _CONFIRM.say(language)]
    if choices.fact_wishes:
        kept = "\n".join(f"- {_text(wish)}" for wish in choices.fact_wishes)
        parts += [_FOR_FACTS.say(language), kept]
    if turn.agreed:
        parts.append(_OK_WAITS.say(language))
    return "\n\n".join(parts)


def opened_text(choices: Choices, decision: str, shown: Sequence[tuple[Direction, Screen]]) -> str:
    language, offered = choices.design.language, [one for one, _ in shown]
    lines = [f"## {TITLES[decision].say(language)}", ""]
    for number, (one, screen) in enumerate(shown, 1):
        chosen = _CHOSEN.say(language) if one == choices.chosen(decision) else ""
        lines.append(f"{number}. {_line(one, offered, language)}{chosen}")
        if screen.faults:
            lines.append(_FAILED.say(language, why=_text(screen.faults[0].say(language))))
        lines += [f"   - {_text(remark.say(language))}" for remark in screen.remarks]
    return "\n".join(lines)


def _choice(choices: Choices, decision: str) -> str:
    design = choices.design
    line = _line(design.choices[decision], choices.offers[decision], design.language)
    return _CHOICE.say(design.language, title=TITLES[decision], line=line)


def plan_text(profile: Profile, choices: Choices, *, offline: bool) -> str:
    design, language = choices.design, choices.design.language
    page = outline(profile)
    sections = [page.title, *(group.heading for group in page.groups)]
    return _BODY.say(
        language,
        choices="\n".join(_choice(choices, one) for one in DECISIONS),
        wishes="".join(f"- {_text(wish)}\n" for wish in design.wishes),
        sections=Phrase(", ", "、").say(language).join(map(_text, sections)),
        builders=_RULES if offline and design.builders != "self" else _BUILDERS[design.builders],
    )
