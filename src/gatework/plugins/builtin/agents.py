"""An agent as a step."""

from dataclasses import dataclass
from pathlib import Path

from gatework.plugins.context import Context
from gatework.plugins.definition import plugin
from gatework.types import Extraction, Json


@dataclass(frozen=True)
class Asked:
    """`proposals` says what became of each change, whatever the agent's `output` claims."""

    output: Json
    conversation: str
    missing: str
    read: list[str]
    unread: list[Extraction]
    proposals: list[dict[str, Json]]


@plugin("agents.ask")
async def ask(
    ctx: Context, agent: str, input: dict[str, Json] | str, grants: dict[str, Path] | None = None
) -> Asked:
    """Ask an agent, which may read `grants`. Whatever it would change waits for approval."""
    answer = await ctx.converse(agent, input, grants=grants or {})
    proposals = [
        {"id": one.id, "title": one.draft.title, "state": one.state, "receipt": one.receipt}
        for one in await ctx.propose_all(answer.drafts)
    ]
    read = [document.location for document in answer.read]
    return Asked(
        answer.output, answer.conversation, answer.missing, read, list(answer.unread), proposals
    )
