"""Gives each request the right of way over long runs, until its answer begins."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gatework.runtime.right_of_way import RightOfWay


class RequestsFirst:
    def __init__(self, app: ASGIApp, way: RightOfWay) -> None:
        self._app, self._way = app, way

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        with self._way.claimed() as release:

            async def send_and_release(message: Message) -> None:
                await send(message)
                release()

            await self._app(scope, receive, send_and_release)
