"""The plugins of the plan skill. Listing, checking and saving are the general `catalogue` steps."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from gatework import Context, Document, GateworkError, Language, Phrase, Refused, plugin
from gatework.text import language_of

_NO_GOAL = Phrase(
    "The goal is empty. Say what the workflow should do.", "目标为空。请说明要做什么。"
)
_DECLINED = Phrase(
    "The planner wrote no workflow: {note} Install what is missing, or change the goal.",
    "规划者没有写出工作流：{note} 请安装缺少的部分，或修改目标。",
)
_FAULTY = Phrase(
    "The workflow still had faults after {rounds} tries, so nothing was saved: {problems} "
    "Plan again with a narrower goal or a stronger model.",
    "尝试 {rounds} 次后工作流仍有错误，因此没有保存：{problems} "
    "请缩小目标或换用更强的模型后重新规划。",
)
_NOTE = Phrase("The planner says: {note}", "规划者说明：{note}")
_SAVED = Phrase("Saved in {folder}. Run it, for example:", "已保存到 {folder}。运行示例：")
_NOT_SAVED = Phrase("Nothing was saved.", "没有保存任何内容。")


@dataclass(frozen=True)
class Begun:
    language: Language


@dataclass(frozen=True)
class Plan:
    """An empty `workflow` means that the planner declined, and `note` says why."""

    workflow: str
    cards: dict[str, str]
    note: str


@dataclass(frozen=True)
class Settled:
    workflow: str
    cards: dict[str, str]
    remarks: list[str]


@plugin("plan.begin")
async def begin(ctx: Context, goal: str) -> Begun:
    """Refuse what cannot be planned, before any server is started."""
    language = ctx.language_for(Document("goal", goal, language=language_of(goal)))
    if not goal.strip():
        raise Refused(_NO_GOAL)
    return Begun(language)


@plugin("plan.write")
async def write(
    ctx: Context,
    goal: str,
    installed: dict[str, dict[str, Any]],
    feedback: list[str],
    attempt: int,
    earlier: Plan | None,
    problems: list[str],
) -> Plan:
    """Have the planner write a workflow, or mend the one that had faults or was rejected."""
    plugins = (
        f"{name}{about}"
        for name, about in installed["plugins"].items()
        if not name.startswith(("plan.", "catalogue."))
    )
    given: dict[str, Any] = {
        "plugins": "\n".join(plugins),
        "agents": _lines(installed["agents"], but="planner"),
        "workflows": _lines(installed["workflows"], but="plan"),
        "servers": _lines(installed["servers"]),
        "goal": goal,
    }
    if feedback:
        given["feedback"] = feedback
    if earlier:
        # The count keeps a repeated mistake from being answered out of the cache.
        given |= {"earlier": asdict(earlier), "problems": problems, "attempt": attempt}
    elif feedback and (rejected := ctx.reserve(_offer(ctx, len(feedback) - 1), "")):
        given["earlier"] = json.loads(rejected)
    answer = await ctx.ask("planner", given)
    cards = {card["name"]: card["text"] for card in answer.get("cards", ())}
    text = answer["workflow"].strip()
    return Plan(text and f"{text}\n", cards, answer.get("note", "").strip())


@plugin("plan.settle")
async def settle(
    ctx: Context,
    plan: Plan,
    problems: list[str],
    rounds: int,
    feedback: list[str],
    language: Language,
) -> Settled:
    """Pass on a sound plan, and keep it for the planner in case it is sent back."""
    if not plan.workflow:
        raise GateworkError(_DECLINED.fill(note=plan.note), code="no-plan")
    if problems:
        said = _FAULTY.fill(rounds=rounds, problems=" ".join(problems[:3]))
        raise GateworkError(said, code="no-plan")
    ctx.reserve(_offer(ctx, len(feedback)), json.dumps(asdict(plan)))
    remarks = [_NOTE.say(language, note=plan.note)] if plan.note else []
    return Settled(plan.workflow, plan.cards, remarks)


@plugin("plan.summarise")
def summarise(checked: dict[str, Any] | None, saved: dict[str, str] | None) -> list[Phrase | str]:
    """Show the graph while it waits, and how to run the workflow once it is saved."""
    if not checked or checked["problems"]:
        return []
    if not saved:
        return list(checked["outline"].splitlines())
    if saved["state"] != "applied":
        return [_NOT_SAVED]
    inputs = "".join(f" {name}=..." for name in checked["required"])
    return [
        _SAVED.fill(folder=saved["folder"]),
        f"  gatework do {json.dumps(checked['examples'][0], ensure_ascii=False)}",
        f"  gatework run {checked['name']}{inputs}",
    ]


def _offer(ctx: Context, rejections: int) -> str:
    return f"plan offered after {rejections} rejections{ctx.job_id.removeprefix(ctx.run_id)}"


def _lines(entries: dict[str, Any], but: str = "") -> str:
    lines = (
        f"{name}: {json.dumps(about, ensure_ascii=False, separators=(',', ':'))}"
        for name, about in entries.items()
        if name != but
    )
    return "\n".join(lines) or "none"
