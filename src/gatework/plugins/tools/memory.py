"""`recall` and `remember`: an agent's long-term memory. Remembering only proposes.

English only: these words go to a model.
"""

import asyncio
from pathlib import Path

from gatework.agents import Card
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.effect_kinds.memory import Memory
from gatework.plugins.registry.skills import Skill
from gatework.plugins.tools.make_tool import proposing, spec
from gatework.plugins.tools.proposal_drafts import memory_draft
from gatework.plugins.tools.text_search import rank
from gatework.types import Json

NAMES = ("recall", "remember")
_MOST_RECALLED = 8
_MOST_CHARS = 1000


def memory_tools(card: Card, memory: Memory) -> list[Tool]:
    # Two skills may each have an agent of the same name.
    agent = f"{Skill.around(Path(card.file)).name}/{card.name}"

    def search(query: str) -> list[str]:
        kept = memory.of(agent)
        texts = list(kept)
        order = rank(query, texts) if query.strip() else range(len(texts))
        return [f"- ({kept[texts[n]]}) {texts[n]}" for n in order]

    async def recall(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        lines = await asyncio.to_thread(search, arguments.get("query", ""))
        if more := len(lines[_MOST_RECALLED:]):
            lines[_MOST_RECALLED:] = [f"[{more} more are not shown.]"]
        return ToolResult("\n".join(lines) or "No memory matches.")

    async def remember(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        return proposing(memory_draft(agent, " ".join(arguments["text"].split())))

    recalling = (
        "Search your long-term memory by words, in the language that it was written in. "
        "Without a query, return the newest memories."
    )
    keeping = "Propose one fact for your long-term memory. It is kept only if a person approves."
    text = {"type": "string", "pattern": r"\S", "maxLength": _MOST_CHARS}
    return [
        Tool(spec("recall", recalling, query={"type": "string"}), recall),
        Tool(spec("remember", keeping, ["text"], text=text), remember),
    ]
