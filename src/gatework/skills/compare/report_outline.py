"""What a report says and in which order, so that its two forms cannot disagree."""

from collections import Counter
from dataclasses import dataclass

from gatework import Language, Phrase
from gatework.text.verdicts import DOUBTS, VERDICTS

from .findings import Change, Comparison, Shared, Unread
from .marked_quotes import marked
from .version_names import short_names

WORDS = {
    "title": Phrase("Comparison of two versions", "版本对比"),
    "old": Phrase("Old", "旧版"),
    "new": Phrase("New", "新版"),
    "colon": Phrase(": ", "："),
    "unread": Phrase("Could not be read", "未能读取"),
    "warnings": Phrase("Check first", "请先确认"),
    "question": Phrase("Your question", "你的问题"),
    "shared": Phrase("Conditions that both versions state", "两个版本共有的条件"),
    "selection": Phrase(
        "A selection, not everything that stayed the same.", "以下是节选，并非所有未变的内容。"
    ),
    "renumbered": Phrase("References that follow renumbered clauses", "随条款重新编号而更新的引用"),
    "as_before": Phrase(
        "Each points at the same clause as before, so these are not counted as changes.",
        "这些引用仍指向原来的条款，因此不计为改动。",
    ),
    "doubt": DOUBTS["label"],
    "absent": Phrase("Not in this version", "此版本中没有"),
}
_TAGS = VERDICTS | {
    "added": Phrase("added", "新增"),
    "removed": Phrase("removed", "删除"),
    "changed": Phrase("changed", "修改"),
    "number": Phrase("number", "数字"),
    "date": Phrase("date", "日期"),
    "obligation": Phrase("obligation", "义务"),
    "reference": Phrase("cross-reference", "交叉引用"),
}
_RULES = Phrase(
    "Made by rules alone, with no model. Quotes are cut from the documents.",
    "本报告仅由规则生成，未使用模型。引文均截取自原文。",
)
_SCRIPT = Phrase(
    "Scripted: the agent's choices were played from a script, and no model was asked. "
    "The reading and the checks are real.",
    "脚本演示：智能体的选择来自脚本，未调用模型。读取和核查是真实进行的。",
)
_MODEL = Phrase(
    "Made with the model {model}. Rules list any changed passage that it did not explain.",
    "本报告由模型 {model} 参与生成。模型未解释的改动由规则补充列出。",
)
_COUNT = Phrase(
    "Changes: {count} ({added} added, {removed} removed, {changed} changed).",
    "改动：{count} 处（新增 {added}，删除 {removed}，修改 {changed}）。",
)
_SAME = Phrase(
    "No change in wording. Layout, order and link targets are not compared.",
    "文字没有变化。排版、顺序和链接地址不在对比范围内。",
)
_ONLY_NUMBERS = Phrase(
    "No change in wording, but for references that follow renumbered clauses.",
    "除随条款重新编号而更新的引用外，文字没有变化。",
)
_FILE = Phrase("{name} ({location})", "{name}（{location}）")
_PARTIAL = Phrase(
    "This comparison is incomplete: it covers only what could be read, and the rest may differ.",
    "本次对比不完整：仅涵盖能读取的部分，其余部分可能存在差异。",
)
_MISSING = Phrase(
    "The versions could not be compared, so what differs is unknown.",
    "无法对比这两个版本，差异未知。",
)
_NOT_FOUND = Phrase("Not in what was read of this version", "此版本已读取的部分中没有")
_NOT_READ = Phrase("This version was not read.", "未能读取此版本。")
_RECOGNISED = Phrase(
    "{source}: its text was recognised from pictures or speech, so a difference may be an error.",
    "{source}：正文由图片或语音识别而来，差异可能是识别错误。",
)
_NO_ANSWER = Phrase("No answer was given.", "未能给出回答。")
_NEEDS_MODEL = Phrase(
    "Not answered: that takes a model. Choose one, and compare again.",
    "未回答：回答问题需要模型。请选择模型后重新比较。",
)
_CHANGES = Phrase("Changes", "改动")
_UNEXPLAINED = Phrase("Changes that the agent did not explain", "智能体未解释的改动")


@dataclass(frozen=True)
class Side:
    """A quote in pieces, each with whether it changed."""

    name: str
    place: str
    pieces: list[tuple[str, bool]]


@dataclass(frozen=True)
class ListedChange:
    """A change. `tags` maps its kind, weights and verdict to their names for the reader."""

    number: int
    heading: str
    change: Change
    tags: dict[str, str]
    sides: tuple[Side, Side]


@dataclass(frozen=True)
class Outline:
    """A report in its reader's language. `shared` pairs each condition with its verdict's name."""

    words: dict[str, str]
    files: tuple[str, str]
    unread: list[Unread]
    result: list[str]
    maker: str
    warnings: list[str]
    answer: str
    sections: dict[str, list[ListedChange]]
    renumbered: list[str]
    shared: list[tuple[Shared, str]]


def outline(comparison: Comparison) -> Outline:
    """Decide everything that a report says."""
    language, model = comparison.language, comparison.model
    unread = _unread(comparison)
    maker = _SCRIPT if model.startswith("script") else _MODEL if model else _RULES
    sections: dict[str, list[ListedChange]] = {}
    ordered = sorted(comparison.changes, key=lambda change: not change.explained)
    for number, change in enumerate(ordered, 1):
        title = _UNEXPLAINED if model and not change.explained else _CHANGES
        sections.setdefault(title.say(language), []).append(_entry(number, change, language))
    words = WORDS | {"absent": _NOT_FOUND} if unread else WORDS
    return Outline(
        {name: phrase.say(language) for name, phrase in words.items()},
        _files(comparison),
        unread,
        [phrase.say(language) for phrase in _result(comparison, complete=not unread)],
        maker.say(language, model=model),
        [warning.say(language) for warning in cautions(comparison)],
        comparison.answer or (_NO_ANSWER if model else _NEEDS_MODEL).say(language),
        sections,
        [
            " · ".join(filter(None, (one.headed(language), one.source)))
            for one in comparison.renumbered
        ],
        [(shared, _tag(shared.verdict, language)) for shared in comparison.shared],
    )


def cautions(comparison: Comparison) -> list[Phrase]:
    """Return what to check before relying on a comparison."""
    return comparison.warnings + [
        _RECOGNISED.fill(source=document.location)
        for document in (comparison.old, comparison.new)
        if document and document.origin != "text"
    ]


def _files(comparison: Comparison) -> tuple[str, str]:
    locations = comparison.old_location, comparison.new_location
    old, new = (
        name if name == location else _FILE.say(comparison.language, name=name, location=location)
        for name, location in zip(short_names(*locations), locations, strict=True)
    )
    return old, new


def _unread(comparison: Comparison) -> list[Unread]:
    language, found = comparison.language, list(comparison.unread)
    versions = (comparison.old, comparison.old_location), (comparison.new, comparison.new_location)
    for document, location in versions:
        if document:
            listed = {item.reason for item in found if item.source in (location, document.location)}
            gaps = (gap.say(language) for gap in document.gaps)
            found += [Unread(location, gap) for gap in gaps if gap not in listed]
        elif all(item.source != location for item in found):
            found.append(Unread(location, _NOT_READ.say(language)))
    return found


def _result(comparison: Comparison, *, complete: bool) -> list[Phrase]:
    kinds: Counter[str] = Counter(change.kind for change in comparison.changes)
    counts = {kind: kinds[kind] for kind in ("added", "removed", "changed")}
    counted = [_COUNT.fill(count=kinds.total(), **counts)] if kinds else []
    if complete:
        return counted or [_ONLY_NUMBERS if comparison.renumbered else _SAME]
    return [_PARTIAL if comparison.old and comparison.new else _MISSING, *counted]


def _entry(number: int, change: Change, language: Language) -> ListedChange:
    old, new = marked(change.old_quote, change.new_quote)
    tags = filter(None, (change.kind, *change.weight, change.verdict))
    return ListedChange(
        number,
        change.headed(language),
        change,
        {tag: _tag(tag, language) for tag in tags},
        (
            Side(WORDS["old"].say(language), change.old_place, old),
            Side(WORDS["new"].say(language), change.new_place, new),
        ),
    )


def _tag(name: str, language: Language) -> str:
    return _TAGS[name].say(language) if name in _TAGS else name
