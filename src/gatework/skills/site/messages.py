"""Where the user is, what they can do there, and what is known of the version before them."""

import re
from itertools import groupby
from pathlib import Path

from gatework import SPEAKERS, Phrase
from gatework.text.phrases import joined

from .facts import ResumeFacts
from .profile import Contact, Fact, Profile
from .state import Checks, Stage, Version

AT_FACTS = Phrase(
    "Step 1 of 3: **facts** → design → result. Nothing is built yet, so a change redoes nothing.",
    "第 1 步（共 3 步）：**事实** → 设计 → 成品。网站尚未生成，现在修改不会返工。",
)
BACK_AT_FACTS = Phrase(
    "Step 1 of 3: **facts** → design → result. After a change, the site is built again.",
    "第 1 步（共 3 步）：**事实** → 设计 → 成品。修改后会重新生成网站。",
)
AT_DESIGN = Phrase(
    "Step 2 of 3: facts → **design** → result. A change here keeps the facts, and the site is "
    "built from what you confirm. Answer `back` to return to the facts.",
    "第 2 步（共 3 步）：事实 → **设计** → 成品。这里的修改不影响事实，确认后才生成网站。"
    "回答“返回”可回到上一步。",
)
FROM_DESIGN = Phrase(
    "Your design is kept. Part of your answer was about the **facts**, so check these first.",
    "设计已保留。你的回答中有一部分与**事实**有关，请先核对。",
)
FROM_FEEDBACK = Phrase(
    "Your feedback changes the **facts**. Check the changes, and then the site is edited to match.",
    "你的意见会修改**事实**。请先核对，之后网站会随之修改。",
)
NO_RULE = Phrase(
    "With no model, rules cannot follow “{feedback}”, or the site is already so. Choose another "
    "direction at the design step, write “add: …” for a new fact, or use a model.",
    "未使用模型，规则无法按“{feedback}”修改，或网站已是如此。"
    "可在设计环节另选方向，用“加上：……”新增事实，或改用模型。",
)
WARNED = Phrase("“{text}” is kept. {warning}", "已保留“{text}”。{warning}")
_AT_RESULT = Phrase(
    "Step 3 of 3. Send it back with your own words, about the look or the facts, to change only "
    'what they concern. Send it back with just "design" or "facts" to go to that step; a change '
    "there builds the site again.",
    "第 3 步（共 3 步）。退回时写下对外观或事实的意见，只会修改相关部分。"
    "只写“设计”或“事实”可回到那一步，在那里修改后会重新生成网站。",
)
_OWN = Phrase("{speaker} (not verified): {text}", "{speaker}（未经核查）：{text}")
_OMITTED = Phrase("The page leaves out {items}", "页面未采用 {items}")
_WHOLE = Phrase("the whole entry “{name}” ({ids})", "整条“{name}”（{ids}）")
_TO_SHOW = Phrase(
    "To have one of those on the page, send it back with “show” and its id.",
    "如需在页面上显示其中某项，请在退回时写“显示”加编号。",
)
_QUOTED = Phrase("{id} “{text}”", "{id}“{text}”")
_MADE = {
    "model": Phrase("Designed and written by a model.", "由模型设计并编写。"),
    "rules": Phrase("Laid out by rules, with no model.", "由规则排版，未使用模型。"),
    "self": Phrase("Written by you or your agent.", "由你或你的智能体编写。"),
}
_FALLBACK = Phrase(
    "Laid out by rules, because the model's site could not be used: {reason}",
    "模型生成的网站无法使用，已改由规则排版。原因：{reason}",
)
_TRUE = Phrase("Every statement was checked against the facts.", "页面上的每句话均已与事实核对。")
_LOOKED = Phrase(
    "A browser found no serious fault on desktop, tablet or phone.",
    "浏览器在桌面、平板和手机尺寸下均未发现严重问题。",
)
_NOT_LOOKED = Phrase(
    "No browser looked at the page, so layout and accessibility are unchecked. {reason}",
    "未能用浏览器查看页面，布局和无障碍均未检查。{reason}",
)
_REVIEWED = {
    "screenshots": Phrase("A fresh reviewer saw the screenshots.", "独立评审已查看截图。"),
    "source": Phrase(
        "The reviewer could not see screenshots, and read only the source.",
        "评审未能查看截图，只阅读了源码。",
    ),
}
_MINOR = Phrase("Minor fault: {fault}", "小问题：{fault}")
_OPINION = Phrase("The reviewer still notes: {fault}", "评审仍有意见：{fault}")
_SCREENSHOTS = Phrase("Screenshots: {folder}", "截图：{folder}")
_UNASKED = Phrase(
    "You have not reviewed the facts. These may go public: {facts}",
    "你尚未核对事实。以下内容可能公开：{facts}",
)
_CONTACTS = Phrase(
    "Public contacts: {public}. Kept private: {private}.",
    "公开的联系方式：{public}。不公开：{private}。",
)
_UNREAD = Phrase("Not read: {source}: {reason}", "未能读取 {source}：{reason}")
_NONE = Phrase("none", "无")
_BACK = r"\W*(?:(?:go )?back to (?:the )?|返回|回到)?(?:{})\W*"
_STOPS: dict[Stage, str] = {"facts": "facts?|事实", "design": "design|设计"}


def stage_after(feedback: str) -> Stage:
    """Return the stop that `feedback` names and nothing else, or else `revise`."""
    for stage, words in _STOPS.items():
        if re.fullmatch(_BACK.format(words), feedback, re.IGNORECASE):
            return stage
    return "revise"


def made(version: Version) -> Phrase:
    return _FALLBACK.fill(reason=version.fallback) if version.fallback else _MADE[version.method]


def checked(checks: Checks) -> list[Phrase]:
    looked = _NOT_LOOKED.fill(reason=checks.no_browser) if checks.no_browser else _LOOKED
    return [
        _TRUE,
        looked,
        *(_MINOR.fill(fault=fault) for fault in checks.minor),
        *([_REVIEWED[checks.reviewer]] if checks.reviewer in _REVIEWED else []),
        *(_OPINION.fill(fault=fault) for fault in checks.review),
    ]


def own_words(profile: Profile) -> list[Phrase]:
    """List what the site may say on the user's word alone."""
    return [
        _OWN.fill(speaker=SPEAKERS[said.speaker], text=item.text)
        for item, said in profile.said_by_user()
    ]


def left_out(profile: Profile, items: list[Fact | Contact]) -> list[Phrase]:
    """Name what the page does not show, a line for each entry."""
    lines = []
    for entry, group in groupby(items, key=lambda one: getattr(one, "entry", "")):
        some = list(group)
        whole = some == [fact for fact in profile.facts if fact.entry == entry]
        if whole and (name := profile.name_of(entry)):
            named = _WHOLE.fill(name=name, ids=", ".join(one.id for one in some))
        else:
            quoted = [_QUOTED.fill(id=one.id, text=one.text) for one in some]
            named = joined(quoted, Phrase("; ", "；"))
        lines.append(_OMITTED.fill(items=named))
    return [*lines, _TO_SHOW] if lines else []


def going_public(reading: ResumeFacts, facts: Path) -> list[Phrase]:
    """Say what a user who skipped the first stop is about to publish, and what they missed."""
    profile = reading.profile
    public, private = (
        ", ".join(one.text for one in profile.contacts if one.public == wanted) or _NONE
        for wanted in (True, False)
    )
    return [
        _UNASKED.fill(facts=facts),
        _CONTACTS.fill(public=public, private=private),
        *(Phrase(remark, remark) for remark in reading.remarks),
        *(_UNREAD.fill(source=one.source, reason=one.reason) for one in reading.unread),
    ]


def at_result(screenshots: Path | None) -> list[Phrase]:
    return [*([_SCREENSHOTS.fill(folder=screenshots)] if screenshots else []), _AT_RESULT]
