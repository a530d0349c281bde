"""Connections to MCP servers, each started on first use and kept until `close`."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gatework.agents.messages import ToolSpec
from gatework.agents.tools import ToolResult
from gatework.plugins.mcp.settings import Server, server_named
from gatework.system.programs import which
from gatework.types import GateworkError, Json, Phrase, Refused

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from mcp import Client

_NO_TOOL = Phrase(
    "{name} has no tool {tool!r}. It has: {has}.", "{name} 没有工具 {tool!r}。现有工具：{has}。"
)
_NONE = Phrase("none", "无")
_FAILED = Phrase(
    "The MCP server {name} failed: {cause}. {remedy}", "MCP 服务器 {name} 出错：{cause}。{remedy}"
)
_NOT_STARTED = Phrase(
    "The MCP server {name} did not start: {cause}. {remedy}",
    "MCP 服务器 {name} 未能启动：{cause}。{remedy}",
)
_CHECK = Phrase(
    "Check [mcp.{name}] in gatework.toml, and logs/{log} in the home.",
    "请检查 gatework.toml 中的 [mcp.{name}]，以及主目录下的 logs/{log}。",
)


@dataclass(frozen=True)
class _Connection:
    portal: "BlockingPortal"
    client: "Client"
    stack: ExitStack


class Servers:
    """These methods block. A connection has its own thread, so it belongs to no event loop."""

    def __init__(self, named: Mapping[str, Server], home: Path) -> None:
        self.named = named
        self._home = home
        self._guard = threading.Lock()
        self._open: dict[str, _Connection] = {}

    def tools(self, name: str) -> list[ToolSpec]:
        """Ask a server what it offers now."""
        found, cursor, seen = [], None, {""}
        with self._connected(name) as link:
            while True:
                ask = partial(link.client.list_tools, cursor=cursor, cache_mode="bypass")
                page = link.portal.call(ask)
                found += [ToolSpec(t.name, t.description or "", t.input_schema) for t in page.tools]
                if page.next_cursor is None or page.next_cursor in seen:
                    return sorted(found, key=lambda tool: tool.name)
                seen.add(cursor := page.next_cursor)

    def tool(self, name: str, tool: str) -> ToolSpec:
        """Return one of a server's tools, or refuse and name those that it has."""
        offered = {spec.name: spec for spec in self.tools(name)}
        if tool not in offered:
            has = ", ".join(offered) or _NONE
            raise Refused(_NO_TOOL.fill(name=name, tool=tool, has=has), code="unknown-tool")
        return offered[tool]

    def call(self, name: str, tool: str, arguments: dict[str, Json]) -> ToolResult:
        """Return the server's reply. Raises if none came."""
        with self._connected(name) as link:
            reply = link.portal.call(link.client.call_tool, tool, arguments)
        texts = [
            getattr(getattr(block, "resource", block), "text", f"[{block.type} left out]")
            for block in reply.content
        ]
        if not texts and reply.structured_content is not None:
            texts = [json.dumps(reply.structured_content, ensure_ascii=False)]
        return ToolResult("\n".join(texts), failed=reply.is_error)

    def close(self) -> None:
        for name, link in list(self._open.items()):
            self._drop(name, link)

    @contextmanager
    def _connected(self, name: str) -> Iterator[_Connection]:
        server, link = server_named(name, self.named), None
        log = self._home / "logs" / f"mcp-{name}.log"
        try:
            with self._guard:
                link = self._open[name] = self._open.get(name) or self._start(server, log)
            yield link
        except Exception as error:
            if link:
                self._drop(name, link)
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            words = getattr(cause, "strerror", None) or str(cause) or type(cause).__name__
            message = (_FAILED if link else _NOT_STARTED).fill(
                name=name,
                cause=words.splitlines()[0].rstrip("."),
                remedy=_CHECK.fill(name=name, log=log.name),
            )
            raise GateworkError(message, code="mcp") from error

    def _start(self, server: Server, log: Path) -> _Connection:
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters, stdio_client

        log.parent.mkdir(exist_ok=True)
        # The SDK's own search would prefer a file in the current folder on Windows.
        command = which(server.command, server.env.get("PATH"), self._home) or server.command
        # The SDK passes on only a few harmless variables, so a server sees no model's key.
        program = StdioServerParameters(
            command=command, args=server.args, env=server.env, cwd=self._home
        )
        with ExitStack() as stack:
            errors = stack.enter_context(log.open("a", encoding="utf-8"))
            portal = stack.enter_context(start_blocking_portal())
            client = Client(
                stdio_client(program, errors), read_timeout_seconds=server.timeout_seconds
            )
            stack.enter_context(portal.wrap_async_context_manager(client))
            return _Connection(portal, client, stack.pop_all())

    def _drop(self, name: str, link: _Connection) -> None:
        with self._guard:
            if self._open.get(name) is not link:
                return
            del self._open[name]
        # A broken connection raises its fault again as it closes.
        with suppress(Exception):
            link.stack.close()
