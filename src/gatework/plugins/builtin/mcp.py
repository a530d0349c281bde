"""A tool of a configured MCP server as a step."""

import asyncio
import json
from dataclasses import dataclass

from gatework.plugins.context import Context, step_of
from gatework.plugins.definition import plugin
from gatework.plugins.tools.proposal_drafts import call_draft
from gatework.types import GateworkError, Json, Phrase

_LACKING = Phrase(
    "{server}/{tool} needs {names}. Add that to the step's `arguments`.",
    "{server}/{tool} 需要 {names}。请加到步骤的 `arguments` 中。",
)
_FAILED = Phrase(
    "{server}/{tool} reported an error: {said}. Check the step's `arguments`.",
    "{server}/{tool} 报告了错误：{said}。请检查步骤的 `arguments`。",
)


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
        servers, given = step_of(ctx).services.servers, arguments or {}
        spec = await asyncio.to_thread(servers.tool, server, tool)
        # Nobody is asked to approve what is sure to fail.
        if lacking := [name for name in spec.parameters.get("required", ()) if name not in given]:
            raise GateworkError(
                _LACKING.fill(server=server, tool=tool, names=", ".join(lacking)),
                code="wrong-argument",
            )
        if tool in servers.named[server].read_only:
            reply = await asyncio.to_thread(servers.call, server, tool, given)
            if reply.failed:
                said = " ".join(reply.text.split())[:300].rstrip(".")
                raise GateworkError(_FAILED.fill(server=server, tool=tool, said=said), code="mcp")
            return _called("read", reply.text)
        done = await ctx.propose(call_draft(server, tool, given))
    return _called(done.state, (done.receipt or {}).get("reply", ""))


def _called(state: str, text: str) -> Called:
    try:
        return Called(state, text, json.loads(text))
    except ValueError:
        return Called(state, text)
