"""Another agent as a tool. It works in a conversation of its own, and only its answer returns.

English only: these words go to a model.
"""

from collections.abc import Awaitable, Callable

from gatework.agents import Card
from gatework.agents.messages import ToolSpec
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.tools.conversation_result import Answer, facts_of
from gatework.plugins.tools.make_tool import as_text, proposing, spec, wire_name
from gatework.types import Json

MAX_DEPTH = 3


def agent_tool(
    card: Card, depth: int, converse: Callable[[dict[str, Json] | str, ToolUse], Awaitable[Answer]]
) -> Tool:
    """`depth` counts the agents above the one that holds this tool."""
    name, takes_fields = wire_name(f"ask_{card.name}"), bool(card.input.get("properties"))

    async def ask(arguments: dict[str, Json], use: ToolUse) -> ToolResult:
        # Refused, not withheld: an agent's request is the same at any depth.
        if depth >= MAX_DEPTH:
            limit = f"Agents may ask agents only {MAX_DEPTH} deep. Answer with what you have."
            return ToolResult(limit, failed=True)
        answer = await converse(arguments if takes_fields else arguments["message"], use)
        lines = [] if answer.output is None else [as_text(answer.output)]
        if answer.missing:
            lines.append(f"[Incomplete: {answer.missing}]")
        if answer.drafts:
            lines.append(f"[{proposing(*answer.drafts).text}]")
        facts = facts_of(answer.read, answer.unread)
        return ToolResult("\n".join(lines), answer.drafts, facts, failed=answer.output is None)

    about = f"Ask the agent {card.name}, which sees nothing but what you send. {card.description}"
    if takes_fields:
        return Tool(ToolSpec(name, about, card.input), ask)
    return Tool(spec(name, about, ["message"], message={"type": "string"}), ask)
