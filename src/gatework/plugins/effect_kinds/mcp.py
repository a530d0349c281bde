"""The effect `mcp`: one call of a server's tool. A change is `{"server", "tool", "arguments"}`."""

import json

from gatework.effects import Proposal
from gatework.plugins.effect_kinds.recorded_call import CallEffect, NotDone
from gatework.plugins.mcp.servers import Servers
from gatework.plugins.mcp.settings import server_named
from gatework.store import Database
from gatework.types import Draft, GateworkError, Json, Phrase, derive_id

_TOOL_GONE = Phrase(
    "{server} no longer has the tool {tool!r}. Reject the proposal.",
    "{server} 已不再提供工具 {tool!r}。请拒绝该提案。",
)
_REPORTED = Phrase(
    "{server} reported an error: {cause}. "
    "It may have done part of the work, so look before you approve again.",
    "{server} 报告了错误：{cause}。它可能已完成部分工作，再次批准前请先检查。",
)


class McpEffect(CallEffect):
    def __init__(self, db: Database, servers: Servers) -> None:
        super().__init__(db)
        self._servers = servers

    def target(self, change: Json) -> str:
        return str(change["server"])

    def observe(self, draft: Draft) -> Json:
        server = server_named(draft.change["server"], self._servers.named)
        return derive_id(server.command, server.args, server.env)

    def preview(self, proposal: Proposal) -> str:
        change = proposal.draft.change
        arguments = json.dumps(change["arguments"], ensure_ascii=False, indent=2)
        return f"{change['server']}/{change['tool']}\n{arguments}"

    def prepare(self, change: Json) -> None:
        server, tool = change["server"], change["tool"]
        # Asked first, so that a server that is down is a plain failure and not a lost outcome.
        if tool not in (spec.name for spec in self._servers.tools(server)):
            raise GateworkError(_TOOL_GONE.fill(server=server, tool=tool))

    def call(self, change: Json, key: str) -> Json:
        server = change["server"]
        reply = self._servers.call(server, change["tool"], change["arguments"])
        if reply.failed:
            cause = " ".join(reply.text.split())[:300].rstrip(".")
            raise NotDone(_REPORTED.fill(server=server, cause=cause))
        return reply.text

    def receipt(self, reply: Json) -> Json:
        return {"reply": reply}
