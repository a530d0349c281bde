"""Answers that are being written. Each goes on whether or not anyone watches."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field, replace
from typing import Any

from gatework.api import chat_history
from gatework.api.admin.tokens import Holder
from gatework.api.chat import ChatReply, chat, check_message
from gatework.api.chat_history import Chat, Exchange
from gatework.runtime.home import Home
from gatework.store import now
from gatework.types import Phrase, Refused
from gatework.types.delays import hearing_delays

Spawn = Callable[[Coroutine[Any, Any, ChatReply]], asyncio.Task[ChatReply]]

_BUSY = Phrase(
    "The last message is still being answered. Wait for it, or stop it.",
    "上一条消息还在回答中。请稍候，或先停止。",
)


@dataclass
class _Answering:
    exchange: Exchange
    is_stopped: bool = False
    task: asyncio.Task[ChatReply] = field(init=False)

    def hear(self, piece: str) -> None:
        self.exchange = replace(self.exchange, answer=self.exchange.answer + piece, remark="")

    def wait_for(self, delay: str) -> None:
        self.exchange = replace(self.exchange, remark=delay)

    def outcome(self) -> Exchange:
        ended = replace(self.exchange, ended=now(), remark="")
        if self.task.cancelled():
            return replace(ended, state="stopped" if self.is_stopped else "cut")
        if error := self.task.exception():
            return replace(ended, state="failed", remark=str(error))
        said = self.task.result()
        output = "" if said.reply.output is None else said.reply.output
        return replace(
            ended,
            state="answered",
            answer=output if isinstance(output, str) else _fenced(output),
            remark=said.reply.missing,
            run=said.run.id if said.run else "",
        )


class Answers:
    """Those of one process, at most one for each chat."""

    def __init__(self) -> None:
        self._live: dict[str, _Answering] = {}

    def send(
        self, home: Home, holder: Holder, to: Chat, text: str, spawn: Spawn
    ) -> asyncio.Task[ChatReply]:
        """Record a message, and begin to answer it in a task that `spawn` makes."""
        if to.id in self._live:
            raise Refused(_BUSY, code="busy")
        earlier = chat_history.conversation_of(home, to)
        check_message(home, to.agent, text, is_first=earlier is None)
        number, exchange = chat_history.add_exchange(home, holder, to, text)
        live = self._live[to.id] = _Answering(exchange)

        async def answer() -> ChatReply:
            with hearing_delays(live.wait_for):
                id = earlier.id if earlier else ""
                return await chat(
                    home, to.agent, text, conversation=id, on_text=live.hear, thread=to.id
                )

        # Not a `finally`, which a task that is stopped before it begins never reaches.
        def end(_: object) -> None:
            del self._live[to.id]
            chat_history.put_exchange(home, to, number, live.outcome())

        live.task = spawn(answer())
        live.task.add_done_callback(end)
        return live.task

    async def stop(self, id: str) -> None:
        """End the model's call. What it had written is kept."""
        if live := self._live.get(id):
            live.is_stopped = True
            live.task.cancel()
            await asyncio.wait([live.task])

    async def wait(self, id: str) -> None:
        while live := self._live.get(id):
            await asyncio.wait([live.task])

    def under_way(self, id: str) -> Exchange | None:
        live = self._live.get(id)
        return live.exchange if live else None

    async def exchanges(self, home: Home, of: Chat) -> list[Exchange]:
        """Return all that was said, with the last answer as far as it has come."""
        before = self.under_way(of.id)
        recorded = await asyncio.to_thread(chat_history.exchanges_of, home, of)
        # It may have ended, or begun, while the record was read.
        live = self.under_way(of.id) or before

        def as_it_stands(one: Exchange) -> Exchange:
            if one.state != "answering":
                return one
            if live and live.created == one.created:
                return replace(live, calls=one.calls)
            return replace(one, state="cut")

        return list(map(as_it_stands, recorded))


def _fenced(output: object) -> str:
    return f"```json\n{json.dumps(output, ensure_ascii=False, indent=2)}\n```"
