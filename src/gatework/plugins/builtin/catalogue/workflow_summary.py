"""A workflow for its reviewer: the graph as text, and what it could do. Code derives all of it."""

from collections.abc import Iterator, Mapping

from gatework.agents import Card
from gatework.flow import Workflow
from gatework.flow.graph import Graph, graph_of
from gatework.flow.workflow import Step
from gatework.plugins.builtin.catalogue.workflow_checks import steps_in
from gatework.plugins.mcp import Server
from gatework.plugins.registry.plugins import is_general
from gatework.plugins.tools import documents
from gatework.plugins.upstream_failures import CHECK
from gatework.types import Language, Phrase

_INPUTS = Phrase("Inputs: {words}", "输入：{words}")
_TRIGGERS = Phrase("Asked for by: {words}", "触发词：{words}")
_STEPS = Phrase("Steps (<- waits for):", "步骤（<- 表示依赖）：")
_PROPOSES = Phrase(
    "It could propose (each needs your approval, unless [allow] in your settings covers it):",
    "它可能提议的操作（除非设置中的 [allow] 已允许，否则都需要你批准）：",
)
_NOTHING = Phrase("It proposes no changes.", "它不会提议任何更改。")
_READS = Phrase("It does without asking:", "无需批准即可执行：")
_EACH = Phrase("for each of {items}", "对 {items} 中的每一项")
_REPEAT = Phrase("up to {max} rounds, until {until}", "最多 {max} 轮，直到 {until}")
_WORKFLOW = Phrase("workflow {name}", "工作流 {name}")
_WHEN = Phrase("if {when}", "条件：{when}")
_JOINS = {
    "all": Phrase("only if all of {steps} succeed", "{steps} 须全部成功"),
    "any": Phrase("if any of {steps} succeeds", "{steps} 中任一成功即可"),
}
_GATE = Phrase("fails unless every claim is supported", "有论断未获支持即失败")
_BACK = Phrase("feedback goes back to {step}", "提意见后回到 {step}")
_TOOLS = Phrase("whatever {agent} does with {tools}", "{agent} 通过 {tools} 所做的操作")
_GRANTED = Phrase("changes of the kind {kinds}, by {uses}", "由 {uses} 提出的 {kinds} 类更改")
_OWN_CODE = Phrase("run {name}, a part of an installed skill", "运行 {name}（已安装技能的一部分）")
_CHANGES = {
    "files.write": Phrase("write {path} in {folder}", "在 {folder} 中写入 {path}"),
    "sql.execute": Phrase("change {database}: {sql}", "修改 {database}：{sql}"),
    "command.run": Phrase("run {run}", "运行 {run}"),
    "http.request": Phrase("send {method} {url}", "发送 {method} {url}"),
    "mcp.call": Phrase("call {server}/{tool}", "调用 {server}/{tool}"),
    "catalogue.save": Phrase("save a new workflow", "保存新的工作流"),
}
_READINGS = {
    "files.read": Phrase("read {path}", "读取 {path}"),
    "sql.query": Phrase("query {database}", "查询 {database}"),
    "sources.collect": Phrase("list {paths}", "列出 {paths}"),
    "sources.read": Phrase("read {source}", "读取 {source}"),
    "agents.ask": Phrase("ask the model, as {agent}", "调用模型（{agent}）"),
    "evidence.verify": Phrase("have claims checked", "核查论断"),
}


def outline(
    workflow: Workflow,
    agents: Mapping[str, Card],
    servers: Mapping[str, Server],
    language: Language,
) -> str:
    inputs = ", ".join(
        f"{name} ({one.type})" if one.required else f"{name} ({one.type}) = {one.default!r}"
        for name, one in workflow.inputs.items()
    )
    acts = [
        (proposed, f"  {key}: {words.say(language, **fields)}")
        for key, step in _reached(workflow)
        for proposed, words, fields in _acts(step, agents, servers, is_called="." in key)
    ]
    changes = [line for proposed, line in acts if proposed]
    reads = [line for proposed, line in acts if not proposed]
    lines = [
        f"{workflow.name}: {workflow.description}",
        _INPUTS.say(language, words=inputs or "-"),
        _TRIGGERS.say(language, words=", ".join(workflow.triggers.examples[:3])),
        "",
        _STEPS.say(language),
        *_graph(graph_of(workflow), "  ", language),
        "",
        (_PROPOSES if changes else _NOTHING).say(language),
        *changes,
        *([_READS.say(language), *reads] if reads else ()),
    ]
    # A line break in a value must not pass for a line of the outline.
    return "\n".join(" ".join(line.splitlines()) for line in lines)


def _graph(graph: Graph, indent: str, language: Language) -> Iterator[str]:
    for name, node in graph.nodes.items():
        step = node.step
        parts = [f"{name}: {_doing(step, language)}"]
        if node.after:
            parts.append(f"<- {', '.join(sorted(node.after))}")
        if step.shown_join:
            parts.append(f"[{_JOINS[step.shown_join].say(language, steps=', '.join(step.needs))}]")
        if step.uses == CHECK and step.arguments.get("require_supported") is True:
            parts.append(f"[{_GATE.say(language)}]")
        if step.when is not True:
            parts.append(f"[{_WHEN.say(language, when=step.when)}]")
        if step.back_to:
            parts.append(f"[{_BACK.say(language, step=step.back_to)}]")
        yield indent + "  ".join(parts)
        if node.inner and not step.workflow:
            yield from _graph(node.inner, f"{indent}| ", language)


def _doing(step: Step, language: Language) -> str:
    if step.repeat:
        return _REPEAT.say(language, max=step.repeat.max, until=step.repeat.until)
    if step.workflow:
        return _WORKFLOW.say(language, name=step.workflow)
    if not step.uses:
        return _EACH.say(language, items=step.each)
    names = (str(step.arguments.get(key, "")) for key in ("agent", "server", "tool"))
    return f"{step.uses} {'/'.join(filter(None, names))}".strip()


def _reached(workflow: Workflow, prefix: str = "") -> Iterator[tuple[str, Step]]:
    for step in steps_in(workflow.steps):
        yield prefix + step.name, step
        if step.called:
            yield from _reached(step.called, f"{prefix}{step.name}.")


def _acts(
    step: Step, agents: Mapping[str, Card], servers: Mapping[str, Server], *, is_called: bool
) -> Iterator[tuple[bool, Phrase, dict[str, object]]]:
    """Yield whether each act is a proposal, its words and their fields."""
    uses, given = step.uses or "", {"method": "GET", **step.arguments}
    if isinstance(source := given.get("source"), dict):
        given["source"] = source.get("location", source)
    if uses in _READINGS:
        yield False, _READINGS[uses], given
    if uses == "http.request":
        # Headers may hold a secret, and a request without one is sent at once.
        sends = any(given.get(name) for name in ("json", "body")) or given["method"] != "GET"
        if sends or given.get("headers"):
            yield True, _CHANGES[uses], given
        if not sends or "{" in str(given["method"]):
            yield False, _CHANGES[uses], given | {"method": "GET"}
    elif uses == "mcp.call":
        server = servers.get(str(given["server"]))
        yield not (server and given["tool"] in server.read_only), _CHANGES[uses], given
    elif uses in _CHANGES:
        yield True, _CHANGES[uses], given
    elif uses == "agents.ask" and (card := agents.get(str(given["agent"]))):
        tools = [name for name in card.tools if name not in documents.NAMES]
        if tools := [*tools, *(["remember"] if card.memory else [])]:
            yield True, _TOOLS, {"agent": card.name, "tools": ", ".join(dict.fromkeys(tools))}
    elif step.proposes:
        yield True, _GRANTED, {"uses": uses, "kinds": ", ".join(step.proposes)}
    elif step.called or (uses and not is_general(uses) and not is_called):
        yield False, _OWN_CODE, {"name": step.workflow or uses}
