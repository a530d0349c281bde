"""Gives an agent the tools that its card names, and no others."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.agents import Caller, Card, InvalidCard, ModelChoice
from gatework.agents.tools import Tool, ToolUse
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.services import Services
from gatework.plugins.tools import documents, library_search, workspace_editor
from gatework.plugins.tools.card_checks import card_problems
from gatework.plugins.tools.conversation_result import Answer
from gatework.plugins.tools.delegation import agent_tool
from gatework.plugins.tools.load_knowledge import knowledge_tool
from gatework.plugins.tools.mcp import server_tools
from gatework.plugins.tools.memory import NAMES as MEMORY_TOOLS
from gatework.plugins.tools.memory import memory_tools
from gatework.plugins.tools.read_scope import Scope
from gatework.plugins.tools.skill_functions import function_tool
from gatework.plugins.workspaces.trees import Trees, Workspace
from gatework.types import Json, Phrase, Picture, Refused, derive_id

if TYPE_CHECKING:
    from gatework.library import Library

_MOST_PAGE_TOKENS = 3000
_LEAST_PAGE_TOKENS = 100
_SAME_NAME = Phrase(
    "Two tools of {agent} are called {tool}. Take one off its card.",
    "{agent} 有两个工具都叫 {tool}。请从它的卡片中去掉一个。",
)
_NO_WORKSPACE = Phrase(
    "{agent} edits a workspace, and was given none. "
    "Ask it from a plugin, with ctx.converse(..., workspace=...).",
    "{agent} 需要编辑工作区，但没有得到工作区。"
    "请在插件中用 ctx.converse(..., workspace=...) 调用它。",
)
_NO_LIBRARY = Phrase(
    "{agent} searches a library, and was given none. Use `gatework ask`, "
    "or ask it from a plugin, with ctx.converse(..., library=ctx.library()).",
    "{agent} 需要搜索资料库，但没有得到资料库。"
    "请使用 `gatework ask`，或在插件中用 ctx.converse(..., library=ctx.library()) 调用它。",
)


@dataclass(frozen=True)
class Toolbox:
    """What one caller lends an agent. Those that it asks in turn get its grants and library."""

    services: Services
    registry: Registry
    model: ModelChoice
    grants: Mapping[str, Path]
    caller: Caller
    fresh: bool = False
    depth: int = 0
    workspace: Workspace | None = None
    knowledge: Mapping[str, Path] = field(default_factory=dict)
    inherit: bool = False
    library: "Library | None" = None

    async def converse(
        self, card: Card, input: dict[str, Json] | str, pictures: Sequence[Picture] = ()
    ) -> Answer:
        # Grants are in no request, yet the same question about other files is another conversation.
        granted = sorted(f"{name}={path}" for name, path in self.grants.items())
        granted += sorted(f"knowledge/{name}={path}" for name, path in self.knowledge.items())
        granted += [derive_id(asdict(self.workspace), length=32)] if self.workspace else []
        granted += [f"library={self.library.name}"] if self.library else []
        caller = replace(self.caller, name=derive_id(granted)) if granted else self.caller
        tools = await self.tools(card)
        reply = await self.services.agents.ask(
            card,
            input,
            model=self.model,
            caller=caller,
            fresh=self.fresh,
            tools=tools,
            pictures=pictures,
            inherit=self.inherit,
        )
        return Answer.of(reply, self.workspace)

    async def tools(self, card: Card) -> list[Tool]:
        services = self.services
        if problems := list(card_problems(card, self.registry, services.servers.named)):
            raise InvalidCard(problems)
        tools = []
        for name in dict.fromkeys(card.tools):
            kind, _, rest = name.partition(":")
            if name in documents.NAMES:
                scope = Scope(self.grants, services.home)
                files = documents.Documents(scope, services.reader, self._page_tokens(card))
                tools.append(files.tools()[name])
            elif name in library_search.NAMES:
                tools.append(self._library_tools(card)[name])
            elif name == workspace_editor.NAME:
                tools += self._editor(card).tools()
            elif kind == "agent":
                tools.append(self._agent(self.registry.card(rest, beside=card)))
            elif kind == "mcp":
                tools += await server_tools(rest, services.servers)
            elif function := self.registry.tool(name, beside=card):
                tools.append(function_tool(name, function))
        if card.knowledge or self.knowledge:
            tools.append(knowledge_tool(card, self._page_tokens(card), self.knowledge))
        if card.memory:
            named = [name for name in card.tools if name in MEMORY_TOOLS] or MEMORY_TOOLS
            tools += [one for one in memory_tools(card, services.memory) if one.spec.name in named]
        names = [tool.spec.name for tool in tools]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise Refused(_SAME_NAME.fill(agent=card.name, tool=twice))
        return tools

    def _library_tools(self, card: Card) -> dict[str, Tool]:
        if self.library is None:
            raise Refused(_NO_LIBRARY.fill(agent=card.name))
        return library_search.library_tools(self.library, self._page_tokens(card))

    def _editor(self, card: Card) -> workspace_editor.Editor:
        if self.workspace is None:
            raise Refused(_NO_WORKSPACE.fill(agent=card.name))
        trees = Trees(self.services.db, self.caller.run)
        return workspace_editor.Editor(self.workspace, trees, self.services.agents)

    def _agent(self, card: Card) -> Tool:
        async def converse(input: dict[str, Json] | str, use: ToolUse) -> Answer:
            caller = replace(self.caller, parent=use.conversation, parent_turn=use.turn)
            lent = replace(self, caller=caller, depth=self.depth + 1, workspace=None, knowledge={})
            return await lent.converse(card, input)

        return agent_tool(card, self.depth, converse)

    def _page_tokens(self, card: Card) -> int:
        """Several pages must fit into the context together."""
        budget = self.services.agents.input_budget(card, self.model)
        return max(_LEAST_PAGE_TOKENS, min(_MOST_PAGE_TOKENS, budget // 5))
