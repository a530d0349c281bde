"""Chats as a person sees them: whose each is, and what was said in it.

A chat of the console has rows of its own, since a message that was stopped or failed leaves no
turn. Its conversation names it as its `step`. A chat of the command line is only a conversation,
whose id it has, and is the owner's.
"""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby, islice
from typing import Literal, TypeAlias

from gatework.agents import ConversationRecord, ToolRecord
from gatework.agents.conversations import TurnRecord
from gatework.api.admin.tokens import OWNER, Holder
from gatework.runtime.home import Home
from gatework.store import Values, now
from gatework.types import Phrase, Refused

# `cut`: the console ended before the answer did.
State: TypeAlias = Literal["answering", "answered", "stopped", "failed", "cut"]

_TITLE_CHARS = 80
_UNKNOWN = Phrase(
    "You have no chat {id!r}. Choose one of your earlier chats, or begin a new one.",
    "你没有对话 {id!r}。请选择以前的对话，或开始新的对话。",
)


@dataclass(frozen=True)
class Chat:
    id: str
    agent: str
    title: str
    updated: str


@dataclass(frozen=True)
class Exchange:
    """A message, and the `answer` as far as it came. `run` holds what the agent proposed.

    `remark` says why it failed, what it lacks, or what it is waiting for.
    """

    text: str
    created: str
    state: State = "answering"
    answer: str = ""
    remark: str = ""
    run: str = ""
    ended: str = ""
    calls: Sequence[ToolRecord] = field(default_factory=tuple)


def new_chat(agent: str, text: str) -> Chat:
    """It is recorded with its first message."""
    return Chat(secrets.token_hex(8), agent, _title(text), now())


def chats_of(home: Home, holder: Holder) -> list[Chat]:
    """Return the chats that a token may see, the latest first."""
    query = "SELECT id, agent, title, updated FROM chats WHERE holder = ?"
    chats = {row["id"]: Chat(**row) for row in home.db.query(query, (_key(holder),))}
    if holder.may(OWNER):
        typed = (one for one in home.conversations.conversations("", "") if not one.parent)
        chats = {one.id: _as_chat(one) for one in typed} | chats
    return sorted(chats.values(), key=lambda chat: chat.updated, reverse=True)


def chat_of(home: Home, holder: Holder, id: str) -> Chat:
    """Someone else's chat is refused like one that does not exist."""
    query = "SELECT id, agent, title, updated FROM chats WHERE holder = ? AND id = ?"
    if row := home.db.one(query, (_key(holder), id)):
        return Chat(**row)
    if holder.may(OWNER) and (typed := _typed_chat(home, id)):
        return typed
    raise Refused(_UNKNOWN.fill(id=id), code="unknown-conversation")


def _typed_chat(home: Home, id: str) -> Chat | None:
    found = home.conversations.conversation(id)
    return _as_chat(found) if found and not (found.run or found.step or found.parent) else None


def chat_behind(home: Home, holder: Holder, agent: str, conversation: str) -> Chat:
    """Return the token's chat with `agent` whose conversation's id begins so, or its `last`."""
    own = [chat for chat in chats_of(home, holder) if chat.agent == agent]
    begun = ((chat, one.id) for chat in own if (one := conversation_of(home, chat)))
    if conversation == "last":
        found = [chat for chat, _ in islice(begun, 1)]
    else:
        found = [chat for chat, id in begun if id.startswith(conversation)]
    if not found and (typed := _typed_chat(home, conversation)) and typed.agent == agent:
        # One that a program began under release 0.1.0 has no holder, so its whole id is the key.
        return typed
    if len(found) != 1:
        raise Refused(_UNKNOWN.fill(id=conversation), code="unknown-conversation")
    return found[0]


def conversation_of(home: Home, chat: Chat) -> ConversationRecord | None:
    """A chat has none until its agent has taken a turn."""
    begun = (one for one in home.conversations.conversations("", chat.id) if not one.parent)
    return next(begun, None) or home.conversations.conversation(chat.id)


def exchanges_of(home: Home, chat: Chat) -> list[Exchange]:
    """Return all that was said, in the console or at the command line, oldest first."""
    conversation = conversation_of(home, chat)
    turns, exchanges = list(conversation.turns if conversation else ()), []
    for exchange in reversed(_recorded(home, chat).values()):
        own = [t for t in turns if exchange.created <= t.created <= (exchange.ended or t.created)]
        turns = [turn for turn in turns if turn not in own]
        exchanges.append(replace(exchange, calls=[call for turn in own for call in turn.calls]))
    return sorted([*reversed(exchanges), *_typed(turns)], key=lambda one: one.created)


def add_exchange(home: Home, holder: Holder, chat: Chat, text: str) -> tuple[int, Exchange]:
    """Return it with its number. A message that is tried again takes the place of its last try."""
    exchange = Exchange(text, now())
    with home.db.transaction():
        home.db.execute(
            "INSERT INTO chats (id, holder, agent, title, updated) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET updated = excluded.updated",
            (chat.id, _key(holder), chat.agent, chat.title, exchange.created),
        )
        recorded = _recorded(home, chat)
        number = max(recorded, default=0)
        last = recorded.get(number)
        if last and last.text == exchange.text and last.state != "answered":
            # The turns of that try are taken up again, so they stay with this one.
            exchange = replace(exchange, created=last.created)
        else:
            number += 1
        put_exchange(home, chat, number, exchange)
    return number, exchange


def put_exchange(home: Home, chat: Chat, number: int, exchange: Exchange) -> None:
    with home.db.transaction():
        home.db.execute(
            "INSERT INTO chat_exchanges (chat, number, exchange) VALUES (?, ?, ?)"
            " ON CONFLICT (chat, number) DO UPDATE SET exchange = excluded.exchange",
            (chat.id, number, Values(home.db).dump(asdict(exchange))),
        )


def _recorded(home: Home, chat: Chat) -> dict[int, Exchange]:
    query = "SELECT number, exchange FROM chat_exchanges WHERE chat = ? ORDER BY number"
    rows, values = home.db.query(query, (chat.id,)), Values(home.db)
    return {row["number"]: Exchange(**values.load(row["exchange"])) for row in rows}


def _typed(turns: Sequence[TurnRecord]) -> Iterator[Exchange]:
    for _, group in groupby(turns, lambda turn: turn.question):
        *_, last = own = list(group)
        is_answered = last.outcome in ("answered", "stopped")
        yield Exchange(
            text=last.words,
            created=own[0].created,
            state="answered" if is_answered else "failed",
            answer=last.response.text if is_answered else "",
            calls=[call for turn in own for call in turn.calls],
        )


def _as_chat(conversation: ConversationRecord) -> Chat:
    first, last = conversation.turns[0], conversation.turns[-1]
    return Chat(conversation.id, conversation.agent, _title(first.words), last.created)


def _title(text: str) -> str:
    line = " ".join(text.replace("\0", " ").split())
    return line if len(line) <= _TITLE_CHARS else f"{line[: _TITLE_CHARS - 1]}…"


def _key(holder: Holder) -> str:
    # A name may be given again, to someone else.
    return "" if holder.may(OWNER) else f"{holder.name} {holder.created}"
