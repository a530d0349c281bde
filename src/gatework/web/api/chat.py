"""Chat with an agent. A token has only the chats that it began."""

import asyncio
from dataclasses import asdict
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from gatework.api.chat import DEFAULT_AGENT, ChatReply
from gatework.api.chat_answers import Answers
from gatework.api.chat_history import Chat, State, chat_behind, chat_of, chats_of, new_chat
from gatework.types import Phrase, Refused
from gatework.web.api import request_bodies, response_bodies
from gatework.web.errors import JsonReply
from gatework.web.request_context import Console, Shared

router = APIRouter()

_STOPPED = Phrase("The answer was stopped. Send it again.", "回答已停止。请重新发送。")
_answers = WeakKeyDictionary[Shared, Answers]()


class ChatText(request_bodies.Body):
    text: str


class ChatOpening(ChatText):
    agent: str = DEFAULT_AGENT


class ChatRow(BaseModel):
    id: str
    agent: str
    title: str
    updated: str


class ChatExchange(BaseModel):
    text: str
    answer: str
    state: State
    remark: str
    run: str


class WholeChat(ChatRow):
    exchanges: list[ChatExchange]


class _Chats:
    """The chats of whoever asks."""

    def __init__(self, console: Console, request: Request) -> None:
        self._console, self.home, self.holder = console, console.home, request.state.holder
        self.answers = _answers.setdefault(console.shared, Answers())

    def find(self, id: str) -> Chat:
        return chat_of(self.home, self.holder, id)

    async def all(self) -> list[Chat]:
        return await asyncio.to_thread(chats_of, self.home, self.holder)

    def send(self, to: Chat, text: str) -> asyncio.Task[ChatReply]:
        return self.answers.send(self.home, self.holder, to, text, self._console.background)

    async def whole(self, chat: Chat) -> JsonReply:
        exchanges = await self.answers.exchanges(self.home, chat)
        said = [{key: getattr(one, key) for key in ChatExchange.model_fields} for one in exchanges]
        return JsonReply(asdict(chat) | {"exchanges": said})


async def _chats(console: Console, request: Request) -> _Chats:
    return _Chats(console, request)


Chats = Annotated[_Chats, Depends(_chats)]


@router.post("/chat", response_model=response_bodies.Chat)
async def chat(chats: Chats, body: request_bodies.Message) -> JsonReply:
    """Say one thing to an agent, and wait for its answer. It is granted no file."""
    to = new_chat(body.agent, body.text)
    if body.conversation:
        to = await asyncio.to_thread(
            chat_behind, chats.home, chats.holder, body.agent, body.conversation
        )
    await chats.answers.wait(to.id)
    await asyncio.wait([task := chats.send(to, body.text)])
    if task.cancelled():
        raise Refused(_STOPPED, code="stopped")
    return JsonReply(task.result().as_json())


@router.get("/chats", response_model=list[ChatRow])
async def list_chats(chats: Chats) -> JsonReply:
    """This token's chats, the latest first. The owner also has those of the command line."""
    return JsonReply([asdict(one) for one in await chats.all()])


@router.post("/chats", response_model=WholeChat)
async def begin_chat(chats: Chats, body: ChatOpening) -> JsonReply:
    """Begin a chat. The answer goes on in the server."""
    chats.send(to := new_chat(body.agent, body.text), body.text)
    return await chats.whole(to)


@router.get("/chats/{id}", response_model=WholeChat)
async def show_chat(chats: Chats, id: str) -> JsonReply:
    """All that was said, with the last answer as far as it has come."""
    return await chats.whole(chats.find(id))


@router.post("/chats/{id}/messages", response_model=WholeChat)
async def continue_chat(chats: Chats, id: str, body: ChatText) -> JsonReply:
    """Say one more thing. The answer goes on in the server."""
    chats.send(to := chats.find(id), body.text)
    return await chats.whole(to)


@router.post("/chats/{id}/stop", response_model=WholeChat)
async def stop_chat(chats: Chats, id: str) -> JsonReply:
    """End the model's call. What it had written is kept."""
    to = chats.find(id)
    await chats.answers.stop(to.id)
    return await chats.whole(to)
