"""A comparison's outputs and files. Until the agent's account is verified, they show the floor."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from gatework import Language, Phrase, plugin

from .findings import Change, Comparison, Rank, Unread
from .report_html import html
from .report_markdown import markdown
from .rule_diff import RuleDiff
from .version_names import short_names

_PENDING = Phrase(
    "The run has not finished: this is what code found, without explanations.",
    "运行尚未完成：以下是代码找到的内容，暂无说明。",
)
_COUNT = Phrase(
    "Changes: {count} ({added} added, {removed} removed, {changed} changed). "
    "Shared conditions listed: {shared}.",
    "变化：{count} 处（新增 {added}，删除 {removed}，修改 {changed}）。"
    "列出的共同条件：{shared} 条。",
)
_NONE_IN_PART = Phrase(
    "What could be read is alike in both, but whether the versions differ is not known.",
    "能读取的部分两版一致，但无法确定两个版本是否有差异。",
)
_SO_FAR = Phrase(
    "Not finished. Changed passages that code has found: {count}",
    "尚未完成。代码已找到 {count} 处变化。",
)
_NOT_COMPARED = Phrase(
    "The versions could not be compared: one was not read.", "无法对比：有一个版本未能读取。"
)
_PARTIAL = Phrase(
    "Incomplete: what was not read may hold changes.", "结果不完整：未能读取的部分可能还有变化。"
)
_UNREAD = Phrase("  {source}: {reason}", "  {source}：{reason}")
_ANSWER = Phrase("Answer: {answer}", "回答：{answer}")
_REPORT = Phrase(
    "The whole report is report.md, or side by side report.html.",
    "完整报告见 report.md，左右对照见 report.html。",
)
_FILES = Phrase("Old: {old}. New: {new}.", "旧版：{old}；新版：{new}。")
_RENUMBERED = Phrase(
    "References that only follow renumbered clauses, and so are no changes: {count}.",
    "随条款重新编号而更新、不计为变化的引用：{count} 处。",
)
_MORE = Phrase("  … and {count} more in the report", "  …… 另有 {count} 处，见报告")
_CHANGES_SHOWN = 8
_RULES = Phrase("Compared by rules, with no model.", "仅按规则对比，未使用模型。")
_MODEL = Phrase(
    "Explained and verified: {count}. Model: {model}", "已说明并核查：{count} 处。模型：{model}"
)


def _latest(floor: RuleDiff | None, verified: Comparison | None) -> Comparison | None:
    if verified or not floor:
        return verified
    return replace(floor.comparison, warnings=[*floor.comparison.warnings, _PENDING])


@plugin("compare.list_changes")
def list_changes(floor: RuleDiff | None, verified: Comparison | None) -> list[dict[str, object]]:
    if not (found := _latest(floor, verified)):
        return []
    return [
        {
            "kind": one.kind,
            # An agent's sentence names its subject.
            "summary": one.summary if one.explained else one.headed(found.language),
            "clause": one.clause or None,
            "subject": one.subject or None,
            "old_quote": one.old_quote or None,
            "new_quote": one.new_quote or None,
            "explained": one.explained,
            "source": one.source or None,
        }
        for one in found.changes
    ]


@plugin("compare.list_shared")
def list_shared(floor: RuleDiff | None, verified: Comparison | None) -> list[dict[str, str]]:
    found = _latest(floor, verified)
    return [{"summary": one.summary, "quote": one.quote} for one in found.shared] if found else []


@plugin("compare.list_unread")
def list_unread(floor: RuleDiff | None, verified: Comparison | None) -> list[Unread]:
    return found.unread if (found := _latest(floor, verified)) else []


@plugin("compare.list_warnings")
def list_warnings(floor: RuleDiff | None, verified: Comparison | None) -> list[Phrase]:
    found = _latest(floor, verified)
    return [*[_PARTIAL] * bool(found.unread), *found.warnings] if found else []


@plugin("compare.summarise")
def summarise(floor: RuleDiff | None, verified: Comparison | None) -> list[Phrase]:
    if not (found := _latest(floor, verified)):
        return []
    unread = [_UNREAD.fill(source=one.source, reason=one.reason) for one in found.unread]
    old, new = short_names(found.old_location, found.new_location)
    files = _FILES.fill(old=old, new=new)
    if not (found.old and found.new):
        return [_NOT_COMPARED, files, *unread]
    # First, so that no count is read as that of the whole.
    partial = [_PARTIAL] * bool(unread)
    if not verified:
        return [*partial, _SO_FAR.fill(count=len(found.changes)), files, *unread]
    kinds = Counter(change.kind for change in found.changes)
    counts = {kind: kinds[kind] for kind in ("added", "removed", "changed")}
    explained = sum(change.explained for change in found.changes)
    count = _COUNT.fill(count=len(found.changes), shared=len(found.shared), **counts)
    return [
        *partial,
        _NONE_IN_PART if partial and not found.changes else count,
        *_listed(_by_urgency(found.changes), found.language),
        *[_RENUMBERED.fill(count=len(found.renumbered))] * bool(found.renumbered),
        *_listed(found.renumbered, found.language),
        files,
        *[_ANSWER.fill(answer=found.answer)] * bool(found.answer),
        *unread,
        *found.warnings,
        _MODEL.fill(count=explained, model=found.model) if found.model else _RULES,
        _REPORT,
    ]


def _by_urgency(changes: list[Change]) -> list[Change]:
    """One inserted clause can misdirect many references. They take half of the lines at most."""
    references = [one for one in changes if one.repointed]
    others = sorted((one for one in changes if not one.repointed), key=lambda one: one.rank)
    weighty = [one for one in others if one.rank <= Rank.TERM]
    half = _CHANGES_SHOWN // 2
    return [*references[:half], *weighty, *references[half:], *others[len(weighty) :]]


def _listed(changes: list[Change], language: Language) -> list[Phrase]:
    lines = [f"  - {one.headed(language)}" for one in changes[:_CHANGES_SHOWN]]
    more = len(changes) - len(lines)
    return [*(Phrase(line, line) for line in lines), *[_MORE.fill(count=more)] * bool(more)]


@plugin("compare.report_path")
def report_path(floor: RuleDiff | None, folder: str) -> str | None:
    return str(Path(folder) / "report.md") if floor else None


@plugin("compare.markdown_file")
def markdown_file(floor: RuleDiff | None, verified: Comparison | None) -> str | None:
    return markdown(found) if (found := _latest(floor, verified)) else None


@plugin("compare.html_file")
def html_file(floor: RuleDiff | None, verified: Comparison | None) -> str | None:
    return html(found) if (found := _latest(floor, verified)) else None
