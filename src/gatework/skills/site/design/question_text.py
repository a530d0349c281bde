"""The text of the design question."""

import re
from collections.abc import Mapping, Sequence

from gatework import Language, Phrase

from ..profile import Profile
from ..rule_based.design_values import DECISIONS, TITLES, Design, Direction
from ..rule_based.outline import outline

QUESTION = Phrase("Build the site with this design and plan?", "按这个设计和计划搭建网站吗？")
NO_SUCH = Phrase(
    "That number is not on offer, so nothing was chosen. Try `open colour`, then `colour 2`.",
    "没有这个编号，因此未作选择。可以先回答 `打开 配色`，再回答 `配色 2`。",
)
BEYOND_RULES = Phrase(
    "Your wish is noted, but the rules changed nothing for it. Open a decision, or use a model.",
    "已记下你的要求，但规则没有据此作出改动。请打开某项决定来选择，或改用模型。",
)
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
- `open colour` compares directions on your own content, for any of the six decisions.
- `colour 2` chooses one.
- `builders one`, `builders several` or `builders self` says who builds.
- Anything else is a wish. Divide several answers with `;`.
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
- `打开 配色` 用你自己的内容比较几个方向，六项决定都可以打开。
- `配色 2` 选定一个方向。
- `构建者 一个`、`构建者 多个` 或 `构建者 自己` 指定由谁搭建。
- 其他内容都记为你的要求。多条回答用 `；` 分隔。
""",
)
_LINE = Phrase("**{name}**. {description}", "**{name}**。{description}")
_CHOICE = Phrase("- {title}: {line}", "- {title}：{line}")
_WHY = Phrase(" Recommended: {reason}", "推荐理由：{reason}")
_CHOSEN = Phrase(" (chosen)", "（已选）")


def _text(words: str) -> str:
    """Keep words from becoming Markdown."""
    return re.sub(r"([\\`*_\[\]<>])", r"\\\1", " ".join(words.split()))


def _line(one: Direction, offered: Sequence[Direction], language: Language) -> str:
    line = _LINE.say(language, name=_text(one.name), description=_text(one.description))
    return line + (_WHY.say(language, reason=_text(one.reason)) if one == offered[0] else "")


def opened_text(design: Design, decision: str, offered: Sequence[Direction]) -> str:
    language = design.language
    lines = [
        f"{number}. {_line(one, offered, language)}"
        + (_CHOSEN.say(language) if one.id == design.choices[decision].id else "")
        for number, one in enumerate(offered, 1)
    ]
    return "\n".join([f"## {TITLES[decision].say(language)}", "", *lines])


def plan_text(
    profile: Profile, design: Design, offers: Mapping[str, Sequence[Direction]], *, offline: bool
) -> str:
    language = design.language
    choices = [
        _CHOICE.say(
            language, title=TITLES[one], line=_line(design.choices[one], offers[one], language)
        )
        for one in DECISIONS
    ]
    page = outline(profile)
    sections = [page.title, *(group.heading for group in page.groups)]
    return _BODY.say(
        language,
        choices="\n".join(choices),
        wishes="".join(f"- {_text(wish)}\n" for wish in design.wishes),
        sections=Phrase(", ", "、").say(language).join(map(_text, sections)),
        builders=_RULES if offline and design.builders != "self" else _BUILDERS[design.builders],
    )
