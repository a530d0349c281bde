"""Says what landed, and how to finish or undo. All of it is read from the run's proposals."""

from dataclasses import dataclass
from typing import Any

from gatework import Language, Phrase, plugin

from .state import Work

_STATES = {
    "applied": Phrase("{name}: landed on {branch}.", "{name}：已提交到分支 {branch}。"),
    "pending": Phrase("{name}: awaits approval for {branch}.", "{name}：等待批准，分支 {branch}。"),
    "rejected": Phrase("{name}: rejected.", "{name}：已拒绝。"),
    "undone": Phrase("{name}: undone.", "{name}：已撤销。"),
    "unknown": Phrase(
        "{name}: may have landed on {branch}.", "{name}：不确定是否已提交到 {branch}。"
    ),
}
_MISSED = Phrase("{name}: did not land on {branch}.", "{name}：未能提交到分支 {branch}。")
_EARLIER = Phrase(
    "{name}: an earlier version is still on {branch}. Remove it with `gatework undo {id}`.",
    "{name}：较早的版本仍在分支 {branch} 上，可用 `gatework undo {id}` 删除。",
)
_NOTHING = Phrase("Nothing has landed.", "尚未提交任何改动。")
_ALL = Phrase(
    "Every change landed. Your working trees are untouched: merge the branches together.",
    "所有改动均已提交。工作区未被改动，请一并合并这些分支。",
)
_PART = Phrase(
    "Only {landed} of {all} landed, so do not merge yet.",
    "{all} 个仓库中只有 {landed} 个已提交，请先不要合并。",
)
_FINISH = Phrase("To finish: {commands}", "继续完成：{commands}")
_AGAIN = Phrase("To finish: run it again with --again.", "继续完成：加上 --again 重新运行。")
_UNDO = Phrase("To undo: {commands}", "撤销：{commands}")
_CHECKED = Phrase("Checked by code", "已由代码检查")
_AGREE = Phrase(
    "Names and types are as asked in every repository, and other datasets are declared as before.",
    "各仓库中的字段名和类型均符合要求，其他数据集的声明保持不变。",
)
_SOURCE = Phrase("The source is {source}.", "数据源为 {source}。")
_SAID = Phrase("What the specialists say (unchecked)", "各专员的说明（未经检查）")
_ATTEMPT = Phrase("attempt {number}", "第 {number} 次尝试")
_OPEN = ("pending", "stale", "failed")


@dataclass(frozen=True)
class Branch:
    """`current` is false for one that landed before its repository was redone."""

    repository: str
    branch: str
    proposal: str
    state: str
    reason: str
    current: bool


@plugin("column.list_branches")
def list_branches(run: dict[str, Any]) -> list[Branch]:
    """Return each repository's latest proposal, and any earlier one that is still landed."""
    proposals = [one for one in run["proposals"] if one["draft"]["kind"] == "git"]
    latest = {one["draft"]["name"]: one["id"] for one in proposals}
    return [
        Branch(
            one["draft"]["name"],
            one["draft"]["change"]["branch"],
            one["id"],
            one["state"],
            one["reason"],
            one["id"] in latest.values(),
        )
        for one in sorted(proposals, key=lambda one: one["draft"]["name"])
        if one["id"] in latest.values() or one["state"] == "applied"
    ]


@plugin("column.summarise")
def summarise(run: dict[str, Any]) -> list[Phrase]:
    """Return the state of each repository, and the commands that finish or undo the change."""
    branches = list_branches(run)
    current = [one for one in branches if one.current]
    landed = [one for one in current if one.state == "applied"]
    lines = [_line(one) for one in branches]
    if not landed:
        return lines or [_NOTHING]
    if landed == current and run["status"] == "done":
        lines.append(_ALL)
    else:
        lines.append(_PART.fill(landed=len(landed), all=len(current)))
        lines.append(_finish(run, current))
    return [*lines, _UNDO.fill(commands=_each("gatework undo {}", landed))]


@plugin("column.report_file")
def report_file(run: dict[str, Any], work: Work | None = None) -> str:
    """Return the summary as Markdown, with the checks that passed."""
    language: Language = run["language"] or "en"
    lines = [f"- {line.say(language)}" for line in summarise(run)]
    if work:
        job = work.job
        lines = [f"# {'.'.join(filter(None, (job.dataset, job.column)))}", "", *lines]
        lines += [
            "",
            f"## {_CHECKED.say(language)}",
            "",
            _AGREE.say(language),
            *([_SOURCE.say(language, source=job.source)] if job.source else []),
            "",
        ]
        for name, commands in (work.passed or {}).items():
            lines += [f"- {name} ({job.kinds[name]}): `{command}`" for command in commands]
        lines += ["", f"## {_SAID.say(language)}", ""]
        for turn in work.turns:
            said = " ".join(turn.summary.replace("`", "'").split())
            lines.append(f"- {turn.role}, {_ATTEMPT.say(language, number=turn.attempts)}: `{said}`")
    return "\n".join(lines) + "\n"


def _line(one: Branch) -> Phrase:
    words = _STATES.get(one.state, _MISSED) if one.current else _EARLIER
    if one.state == "pending" and one.reason:
        words = _MISSED
    said = words.fill(name=one.repository, branch=one.branch, id=one.proposal)
    return Phrase(f"{said.en} {one.reason}".strip(), said.zh + one.reason)


def _finish(run: dict[str, Any], current: list[Branch]) -> Phrase:
    if unknown := [one for one in current if one.state == "unknown"]:
        return _FINISH.fill(
            commands=_each("gatework resolve {} --happened|--not-happened", unknown)
        )
    if run["status"] == "waiting" and (left := [one for one in current if one.state in _OPEN]):
        return _FINISH.fill(commands=_each("gatework approve {}", left))
    if run["status"] in ("done", "cancelled"):
        return _AGAIN
    return _FINISH.fill(commands=f"`gatework resume {run['id']}`")


def _each(command: str, branches: list[Branch]) -> str:
    return ", ".join(f"`{command.format(one.proposal)}`" for one in branches)
