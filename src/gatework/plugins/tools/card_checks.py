"""Whether everything that a card names exists. No server is started for this."""

import difflib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from gatework.agents import Card, InvalidCard
from gatework.agents.schemas import open_parts
from gatework.plugins.mcp import Server, server_named
from gatework.plugins.registry.output_models import with_output_model
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.tools import (
    documents,
    library_search,
    load_knowledge,
    memory,
    workspace_editor,
)
from gatework.plugins.tools.skill_functions import function_tool
from gatework.types import Phrase, Problem, Refused, joined, say

_BUILT_IN = (
    *documents.NAMES,
    *library_search.NAMES,
    load_knowledge.NAME,
    *memory.NAMES,
    workspace_editor.NAME,
)
_NEEDS_MEMORY = Phrase(
    "`{name}` needs a memory. Add `memory: true`.", "`{name}` 需要记忆。请添加 `memory: true`。"
)
_NEEDS_FILES = Phrase(
    "`{name}` needs files. List them under `knowledge`.",
    "`{name}` 需要知识文件。请在 `knowledge` 下列出。",
)
_NO_TOOL = Phrase(
    "There is no tool {name!r}. Use {near}.", "没有名为 {name!r} 的工具。请改用 {near}。"
)
_A_FUNCTION = Phrase('a function marked @tool("skill.verb")', '带有 @tool("skill.verb") 标记的函数')
_COMMA = Phrase(", ", "、")
_OPEN = Phrase(
    "Warning: `output` leaves the keys or the type of {part} free. Anthropic cannot hold a model "
    "to that, so there the answer is only checked afterwards. Declare its `properties` and `type`.",
    "警告：`output` 没有限定 {part} 的键或类型。Anthropic 无法按这样的 schema 约束模型，"
    "只能在回答之后再检查。请写明它的 `properties` 和 `type`。",
)


def card_problems(
    card: Card, registry: Registry, servers: Mapping[str, Server]
) -> Iterator[Problem]:
    try:
        with_output_model(card)
    except InvalidCard as error:
        yield from error.problems
    checks: list[tuple[str, Callable[[], object]]]
    checks = [("tools", partial(_check_tool, name, card, registry, servers)) for name in card.tools]
    checks += [("knowledge", partial(load_knowledge.knowledge_of, card, p)) for p in card.knowledge]
    for field, check in checks:
        try:
            check()
        except Refused as error:
            yield Problem(card.file, card.lines.get(field, 1), error.code, str(error))


def card_warnings(card: Card) -> Iterator[Problem]:
    with suppress(InvalidCard):  # That is among its problems.
        card = with_output_model(card)
    for part in open_parts(card.output):
        line = card.lines.get("output", 1)
        yield Problem(card.file, line, "open-schema", say(_OPEN, part=part), warning=True)


def _check_tool(name: str, card: Card, registry: Registry, servers: Mapping[str, Server]) -> object:
    kind, _, rest = name.partition(":")
    if kind == "agent":
        return registry.card(rest, beside=card)
    if kind == "mcp":
        return server_named(rest.partition("/")[0], servers)
    if name in memory.NAMES and not card.memory:
        raise Refused(_NEEDS_MEMORY.fill(name=name), code="unknown-tool")
    if name == load_knowledge.NAME and not card.knowledge:
        raise Refused(_NEEDS_FILES.fill(name=name), code="unknown-tool")
    if name in _BUILT_IN:
        return name
    if function := registry.tool(name, beside=card):
        return function_tool(name, function)
    known = joined([*_BUILT_IN, "agent:NAME", "mcp:SERVER", _A_FUNCTION], _COMMA)
    near = next(iter(difflib.get_close_matches(name, _BUILT_IN, n=1)), known)
    raise Refused(_NO_TOOL.fill(name=name, near=near), code="unknown-tool")
