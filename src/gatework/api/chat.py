"""Talking to one agent, outside any workflow."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from gatework.agents import Caller, Card, OnText, Reply, check_chat_model, check_model
from gatework.api.runs.control import Base
from gatework.api.runs.run import Run
from gatework.plugins import Registry
from gatework.plugins.tools import Toolbox
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.settings import absolute
from gatework.types import Json, Refused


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


class Chatting(Base):
    async def chat(
        self,
        agent: str,
        message: str,
        *,
        conversation: str = "",
        grants: Iterable[str | Path] = (),
        again: bool = False,
        on_text: OnText | None = None,
    ) -> ChatReply:
        """Say one thing to an agent. `conversation` goes on with a chat: its id, or `last`.

        The agent's file tools may read `grants`, each known to it by its file or folder name.
        """
        grants = list(grants)
        conversation = await self.check_chat(agent, conversation=conversation, grants=grants)
        if not message.strip():
            raise Refused("The message is empty. Give it after the agent, or on standard input.")
        services, model = self._runner.services, self.settings.model_choice()
        card, registry = self._agent(agent)
        caller = Caller("", "")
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
        starter = self._runner.starter
        record = starter.record(starter.prepare("chat-proposals", inputs, again=False))
        await self._drive(record)
        return ChatReply(agent, reply, await self.show(record.id))

    async def check_chat(
        self, agent: str, *, conversation: str = "", grants: Iterable[str | Path] = ()
    ) -> str:
        """Refuse a chat that cannot take place. Returns the full id of `conversation`."""
        card, _ = self._agent(agent)
        model = self.settings.model_choice()
        if model.offline:
            raise Refused(
                "A chat needs a model, and none is chosen. Add --model, or run `gatework setup`.",
                code="offline",
            )
        check_chat_model(model)
        check_model(model, os.environ)
        _named(grants)
        return conversation and self._earlier(card.name, conversation)

    def _agent(self, name: str) -> tuple[Card, Registry]:
        catalogue = Catalogue(self.settings.home)
        skills = catalogue.skills()
        owners = (skill for skill in skills if name in (card.stem for card in skill.cards()))
        registry = catalogue.registry(next(owners, skills[0]))
        return registry.card(name), registry

    def _earlier(self, agent: str, id: str) -> str:
        chats = self._runner.services.agents.conversations("")
        own = [chat for chat in chats if chat.agent == agent and not chat.parent]
        own.sort(key=lambda chat: chat.turns[-1].created)
        found = own[-1:] if id == "last" else [chat for chat in own if chat.id.startswith(id)]
        if len(found) != 1:
            which = "" if id == "last" else f" whose id begins with {id!r}"
            cause = "There are several chats" if found else "There is no chat"
            raise Refused(
                f"{cause} with {agent}{which}. Leave out --continue to start one.",
                code="unknown-conversation",
            )
        return found[0].id


def _named(paths: Iterable[str | Path]) -> dict[str, Path]:
    grants: dict[str, Path] = {}
    for given in paths:
        path = absolute(given)
        if not path.exists():
            raise Refused(f"{path} does not exist. Grant a file or a folder.", code="missing")
        base = path.name or "root"
        names = (f"{base}-{number}" if number > 1 else base for number in count(1))
        grants[next(name for name in names if grants.get(name, path) == path)] = path
    return grants
