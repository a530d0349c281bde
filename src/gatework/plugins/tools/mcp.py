"""The tools of an MCP server. One that the settings do not name as read-only only proposes."""

import asyncio
from dataclasses import replace

from gatework.agents.messages import ToolSpec
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.plugins.mcp import Servers
from gatework.plugins.tools.make_tool import proposing, wire_name
from gatework.types import Draft, Json, Refused


async def server_tools(name: str, servers: Servers) -> list[Tool]:
    """Return the tools of `SERVER`, or the one tool `SERVER/TOOL`."""
    server, _, wanted = name.partition("/")
    offered = await asyncio.to_thread(servers.tools, server)
    chosen = [spec for spec in offered if wanted in ("", spec.name)]
    if wanted and not chosen:
        has = ", ".join(spec.name for spec in offered) or "none"
        raise Refused(f"{server} has no tool {wanted!r}. It has: {has}.", code="unknown-tool")
    return [_tool(server, spec, servers) for spec in chosen]


def _tool(server: str, spec: ToolSpec, servers: Servers) -> Tool:
    async def call(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        return await asyncio.to_thread(servers.call, server, spec.name, arguments)

    async def propose(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        change = {"server": server, "tool": spec.name, "arguments": arguments}
        title = f"Call {spec.name} on {server}"
        return proposing(Draft("mcp", title, change, remarks=("This call cannot be undone.",)))

    shown = replace(spec, name=wire_name(f"{server}_{spec.name}"))
    if spec.name in servers.named[server].read_only:
        return Tool(shown, call)
    about = f"{spec.description}\nThis only proposes the call; a person decides later.".strip()
    return Tool(replace(shown, description=about), propose)
