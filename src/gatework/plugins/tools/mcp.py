"""The tools of an MCP server. One that the settings do not name as read-only only proposes."""

import asyncio
from dataclasses import replace

from gatework.agents.messages import ToolSpec
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.mcp import Servers
from gatework.plugins.tools.make_tool import proposing, wire_name
from gatework.plugins.tools.proposal_drafts import call_draft
from gatework.types import Json


async def server_tools(name: str, servers: Servers) -> list[Tool]:
    """Return the tools of `SERVER`, or the one tool `SERVER/TOOL`."""
    server, _, wanted = name.partition("/")
    if wanted:
        return [_tool(server, await asyncio.to_thread(servers.tool, server, wanted), servers)]
    return [_tool(server, spec, servers) for spec in await asyncio.to_thread(servers.tools, server)]


def _tool(server: str, spec: ToolSpec, servers: Servers) -> Tool:
    async def call(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        return await asyncio.to_thread(servers.call, server, spec.name, arguments)

    async def propose(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        return proposing(call_draft(server, spec.name, arguments))

    shown = replace(spec, name=wire_name(f"{server}_{spec.name}"))
    if spec.name in servers.named[server].read_only:
        return Tool(shown, call)
    # English only: it describes the tool to a model.
    about = f"{spec.description}\nThis only proposes the call; a person decides later.".strip()
    return Tool(replace(shown, description=about), propose)
