"""Serves the console on loopback."""

import errno
import socket

import uvicorn
from fastapi import FastAPI

from gatework.types import Phrase, Refused

_TAKEN = Phrase(
    "Port {port} is taken, perhaps by another console. Use that one, or choose --port {other}.",
    "端口 {port} 已被占用，可能已有控制台在运行。请使用那一个，或改用 --port {other}。",
)
_CLOSED = Phrase(
    "Port {port} cannot be used: {why}. Choose another with --port.",
    "无法使用端口 {port}：{why}。请用 --port 换一个。",
)


def listen(port: int) -> socket.socket:
    """Return a socket on loopback. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        phrase = _TAKEN if error.errno == errno.EADDRINUSE else _CLOSED
        message = phrase.fill(port=port, other=port % 65535 + 1, why=error.strerror)
        raise Refused(message, code="port") from error
    # Connections inherit it. Without it, a reply in two writes waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        # No access log: the first address holds the token.
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            lifespan="on",
            ws="none",
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self._shared = app.state.shared

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Event streams never end by themselves, and the server waits for every response.
        self._shared.stopping = True
        await super().shutdown(sockets)
