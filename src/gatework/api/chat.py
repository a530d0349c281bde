"""Talking to one agent, outside any workflow."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from gatework.agents import Caller, Card, OnText, Reply, check_chat_model, check_model, prompts
from gatework.api.runs.control import drive, show
from gatework.api.runs.run import Run
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import translated_for
from gatework.plugins.tools import Toolbox, library_search, workspace_editor
from gatework.runtime.home import Home
from gatework.runtime.start.starter import Starter
from gatework.system.files import absolute
from gatework.types import Json, Phrase, Refused

DEFAULT_AGENT = "assistant"
_PLAIN_MESSAGE = "Hello"
# These tools work on what only a step can lend.
_LENT_BY_STEPS = {*library_search.NAMES, workspace_editor.NAME}
_EMPTY = Phrase(
    "The message is empty. Give it after the agent, or on standard input.",
    "消息是空的。请写在智能体名称之后，或从标准输入提供。",
)
_NO_MODEL = Phrase(
    "A chat needs a model, and none is chosen. Add --model, or run `gatework setup`.",
    "对话需要模型，但尚未选择。请加上 --model，或运行 `gatework setup`。",
)
_MISSING = Phrase(
    "{path} does not exist. Grant a file or a folder.", "{path} 不存在。请授权一个文件或文件夹。"
)
_NO_CHAT = Phrase("There is no chat with {agent}", "还没有与 {agent} 的对话")
_NO_SUCH_CHAT = Phrase(
    "There is no chat with {agent} whose id begins with {id!r}",
    "与 {agent} 的对话中，没有编号以 {id!r} 开头的",
)
_SEVERAL_CHATS = Phrase(
    "There are several chats with {agent} whose id begins with {id!r}",
    "与 {agent} 的对话中，有多段编号以 {id!r} 开头",
)
_START_ONE = Phrase(
    "{cause}. Leave out --continue to start one.", "{cause}。去掉 --continue 即可开始新的对话。"
)


@dataclass(frozen=True)
class ChatReply:
    """One answer. `run` holds the proposals, if the agent's tools drafted any."""

    agent: str
    reply: Reply
    run: Run | None

    def as_json(self) -> dict[str, Json]:
        shown = ("conversation", "parent", "parent_turn", "output", "missing", "cached")
        calls = [
            {"turn": one.turn, "name": one.name, "arguments": one.arguments}
            | {"result": one.result.text, "failed": one.result.failed}
            for one in self.reply.calls
        ]
        return {
            "agent": self.agent,
            **{name: getattr(self.reply, name) for name in shown},
            "calls": calls,
            "run": self.run.as_json() if self.run else None,
        }


async def chat(
    home: Home,
    agent: str,
    message: str,
    *,
    conversation: str = "",
    grants: Iterable[str | Path] = (),
    again: bool = False,
    on_text: OnText | None = None,
    thread: str = "",
) -> ChatReply:
    """`thread` is the id of the console's chat, which a new conversation keeps as its `step`."""
    grants = list(grants)
    conversation = check_chat(home, agent, conversation=conversation, grants=grants)
    if not message.strip():
        raise Refused(_EMPTY)
    services, model = home.services, home.settings.model_choice()
    card, registry = _agent(home, agent)
    caller = Caller("", thread)
    tools = await Toolbox(services, registry, model, _named(grants), caller, again).tools(card)
    if conversation:
        reply = await services.agents.follow_up(
            card, conversation, message, model=model, fresh=again, tools=tools, on_text=on_text
        )
    else:
        reply = await services.agents.ask(
            card, message, model=model, caller=caller, fresh=again, tools=tools, on_text=on_text
        )
    if not reply.drafts:
        return ChatReply(agent, reply, None)
    inputs = {"conversation": reply.conversation, "drafts": [*map(asdict, reply.drafts)]}
    # At a closed gate the run is kept, with its drafts, and can be resumed.
    starter = Starter(home)
    record = starter.record(starter.prepare("chat-proposals", inputs, again=False))
    await drive(home, record)
    return ChatReply(agent, reply, await show(home, record.id))


def check_chat(
    home: Home, agent: str, *, conversation: str = "", grants: Iterable[str | Path] = ()
) -> str:
    """Refuse a chat that cannot take place. Returns the full id of `conversation`."""
    card, _ = _agent(home, agent)
    model = home.settings.model_choice()
    if model.offline:
        raise Refused(_NO_MODEL, code="offline")
    check_chat_model(model)
    check_model(model, home.model_keys)
    _named(grants)
    return conversation and _earlier(home, card.name, conversation)


def installed_agents(home: Home) -> dict[str, str]:
    """Return the agents that `chat` can talk to, with their descriptions."""
    return {name: card.description for name, card in _cards(home).items()}


def talking_agents(home: Home) -> dict[str, Phrase]:
    """Return those that take a plain message and answer in words, the default first."""
    cards = sorted(_cards(home).items(), key=lambda one: one[0] != DEFAULT_AGENT)
    return {
        name: translated_for(card.file, card.description) for name, card in cards if _talks(card)
    }


def check_message(home: Home, agent: str, message: str, *, is_first: bool) -> None:
    """Refuse a message that the agent would refuse, before anything is recorded."""
    check_chat(home, agent)
    if not message.strip():
        raise Refused(_EMPTY)
    if is_first:
        prompts.checked(_agent(home, agent)[0], message)


def _talks(card: Card) -> bool:
    if card.output or card.output_name or not _LENT_BY_STEPS.isdisjoint(card.tools):
        return False
    try:
        prompts.checked(card, _PLAIN_MESSAGE)
    except Refused:
        return False
    return True


def _cards(home: Home) -> dict[str, Card]:
    catalogue, found = home.catalogue, dict[str, Card]()
    for skill in catalogue.skills():
        for file in skill.cards():
            with suppress(Refused):
                found.setdefault(file.stem, catalogue.registry(skill).card(file.stem))
    return dict(sorted(found.items()))


def _agent(home: Home, name: str) -> tuple[Card, Registry]:
    catalogue = home.catalogue
    skills = catalogue.skills()
    owners = (skill for skill in skills if name in (card.stem for card in skill.cards()))
    registry = catalogue.registry(next(owners, skills[0]))
    return registry.card(name), registry


def _earlier(home: Home, agent: str, id: str) -> str:
    chats = home.conversations.conversations("")
    own = [chat for chat in chats if chat.agent == agent and not chat.parent]
    own.sort(key=lambda chat: chat.turns[-1].created)
    # A chat of the console may be someone else's.
    last = [chat for chat in own if not chat.step][-1:]
    found = last if id == "last" else [chat for chat in own if chat.id.startswith(id)]
    if len(found) != 1:
        words = _NO_CHAT if id == "last" else _SEVERAL_CHATS if found else _NO_SUCH_CHAT
        cause = words.fill(agent=agent, id=id)
        raise Refused(_START_ONE.fill(cause=cause), code="unknown-conversation")
    return found[0].id


def _named(paths: Iterable[str | Path]) -> dict[str, Path]:
    grants: dict[str, Path] = {}
    for given in paths:
        path = absolute(given)
        if not path.exists():
            raise Refused(_MISSING.fill(path=path), code="missing")
        base = path.name or "root"
        names = (f"{base}-{number}" if number > 1 else base for number in count(1))
        grants[next(name for name in names if grants.get(name, path) == path)] = path
    return grants
