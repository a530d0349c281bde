"""A tool of a configured MCP server as a step."""

import asyncio
import json
from dataclasses import dataclass

from gatework.plugins.builtin.privileged_context import PrivilegedContext
from gatework.plugins.context import Context
from gatework.plugins.definition import plugin
from gatework.types import Draft, GateworkError, Json


@dataclass(frozen=True)
class Called:
    """`json` is the reply's text as a value, if it is JSON."""

    state: str
    text: str = ""
    json: Json = None


@plugin("mcp.call")
async def call(
    ctx: Context, server: str, tool: str, arguments: dict[str, Json] | None = None
) -> Called:
    """Call a tool of a configured MCP server. It is a proposal, unless the tool is read-only."""
    if not (done := await ctx.decided()):
        servers, given = PrivilegedContext(ctx).servers, arguments or {}
        spec = await asyncio.to_thread(servers.tool, server, tool)
        # Nobody is asked to approve what is sure to fail.
        if lacking := [name for name in spec.parameters.get("required", ()) if name not in given]:
            raise GateworkError(
                f"{server}/{tool} needs {', '.join(lacking)}. Add that to the step's `arguments`.",
                code="wrong-argument",
            )
        if tool in servers.named[server].read_only:
            reply = await asyncio.to_thread(servers.call, server, tool, given)
            if reply.failed:
                said = " ".join(reply.text.split())[:300].rstrip(".")
                raise GateworkError(
                    f"{server}/{tool} reported an error: {said}. Check the step's `arguments`.",
                    code="mcp",
                )
            return _called("read", reply.text)
        change = {"server": server, "tool": tool, "arguments": given}
        remarks = ("This call cannot be undone.",)
        done = await ctx.propose(Draft("mcp", f"Call {tool} on {server}", change, remarks=remarks))
    return _called(done.state, (done.receipt or {}).get("reply", ""))


def _called(state: str, text: str) -> Called:
    try:
        return Called(state, text, json.loads(text))
    except ValueError:
        return Called(state, text)
