"""The way in to every agent, whether a step, another agent or a person asks.

Each turn comes from the first of: replay, the cache, the model. Replay belongs to one conversation
and records nothing new. The cache is shared by all runs, and a hit is recorded as a free turn.
Who answers a brief is unknown, so such an answer is reused only within its run.
"""

import asyncio
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, replace
from functools import partial
from weakref import WeakValueDictionary

from gatework.agents import prompts
from gatework.agents.answer_language import asked_for
from gatework.agents.backends import Backends
from gatework.agents.briefs import Replies
from gatework.agents.cards import VERIFIER, Card
from gatework.agents.conversations import Caller, ConversationRecord, Reply, Usage
from gatework.agents.loop import Loop, room
from gatework.agents.messages import ContextTooSmall, OnText
from gatework.agents.pictures import attach
from gatework.agents.providers import (
    COMMAND_TIMEOUT_SECONDS,
    MODEL_TIMEOUT_SECONDS,
    ModelChoice,
    need_model,
    preferring,
)
from gatework.agents.records import Records
from gatework.agents.tool_result_pages import NEXT_PAGE
from gatework.agents.tools import Tool
from gatework.store import Database
from gatework.types import Json, Phrase, Picture, Refused, derive_id

_BAD_CONCURRENCY = Phrase("concurrency must be 1 or more.", "concurrency 不能小于 1。")
_EMPTY = Phrase("The message is empty. Write something.", "消息是空的。请输入内容。")
_NO_CONVERSATION = Phrase(
    "{agent} has no conversation {id!r}. Check the id, or begin a new one.",
    "{agent} 没有对话 {id!r}。请检查 id，或开始新的对话。",
)
_NO_ROOM = Phrase(
    "{agent} needs {needed} of its {context} tokens before any input",
    "上下文共 {context} 个 token，而 {agent} 不算输入就需要 {needed} 个",
)
_BRIEFED_CHAT = Phrase(
    "A chat needs a model that answers at once, and {model} answers briefs in a run. "
    "Choose another --model, or ask the agent in a workflow with the step agents.ask.",
    "聊天需要能即时回答的模型，而 {model} 只能在运行中回答任务单。"
    "请用 --model 另选模型，或在工作流中用 agents.ask 步骤向该智能体提问。",
)
_VERIFIER_TOOLS = Phrase(
    "The verifier sees only claims and sources. Give it no tools.",
    "verifier 只能看到论断和来源。请不要给它工具。",
)
_TOOL_TWICE = Phrase(
    "{agent} would have two tools named {tool}. Rename or remove one.",
    "{agent} 会有两个名为 {tool} 的工具。请将其中一个改名或删除。",
)


class Agents:
    """Holds every agent's conversations. At most `concurrency` model calls run at once.

    `models` holds the user's own choice of model for some agents, by name. `replies` finds the
    answer to a brief.
    """

    def __init__(
        self,
        db: Database,
        environ: Mapping[str, str],
        concurrency: int = 8,
        models: Mapping[str, ModelChoice] | None = None,
        replies: Replies = lambda _: None,
        command_timeout_seconds: float = COMMAND_TIMEOUT_SECONDS,
        rate_limits: Mapping[str, Json] | None = None,
        model_timeout_seconds: float = MODEL_TIMEOUT_SECONDS,
    ) -> None:
        if concurrency < 1:
            raise Refused(_BAD_CONCURRENCY)
        self._records = Records(db)
        self._models = models or {}
        self._backends = Backends(
            *(db, environ, concurrency, replies),
            *(command_timeout_seconds, model_timeout_seconds, rate_limits or {}),
        )
        self._locks: WeakValueDictionary[tuple[object, str], asyncio.Lock] = WeakValueDictionary()

    async def ask(
        self,
        card: Card,
        input: Mapping[str, Json] | str,
        *,
        model: ModelChoice,
        caller: Caller,
        fresh: bool = False,
        tools: Sequence[Tool] = (),
        on_text: OnText | None = None,
        pictures: Sequence[Picture] = (),
        inherit: bool = False,
    ) -> Reply:
        """Return an answer that is valid under the card's `output`, or say what is `missing`.

        The same caller, card and input make the same conversation, which goes on where it stopped,
        even after `BadAnswer`. A caller with no run, step or name always begins a new one.
        `fresh` passes over the cache and replaces its entries; a conversation still replays.
        With `inherit`, it replays an answer that another model gave, too.
        """
        need_model(model)
        _check_tools(card, tools)
        given = prompts.checked(card, input)
        who = uuid.uuid4().hex if caller == Caller("", "") else astuple(caller)
        attached = attach(pictures)
        identity = derive_id(who, card.name, given, *map(astuple, attached), length=20)
        async with self._lock(identity):
            loop = partial(
                Loop,
                tools=tools,
                conversation=identity,
                caller=caller,
                turns=self._records.turns(identity),
                question=1,
                words=prompts.opening(card, given),
                fresh=fresh,
                on_text=on_text,
                pictures=attached,
                language=asked_for(given),
                inherit=inherit,
            )
            return await self._converse(loop, card, model, caller.run, _claims(card, given))

    async def follow_up(
        self,
        card: Card,
        conversation: str,
        words: str,
        *,
        model: ModelChoice,
        fresh: bool = False,
        tools: Sequence[Tool] = (),
        on_text: OnText | None = None,
    ) -> Reply:
        """Continue a recorded conversation, with the card's limits anew.

        Repeating words that have no answer yet takes up the work on them where it stopped.
        """
        need_model(model)
        _check_tools(card, tools)
        if not words.strip():
            raise Refused(_EMPTY, code="bad-input")
        async with self._lock(conversation):
            found = self.conversation(conversation)
            if found is None or found.agent != card.name:
                raise Refused(
                    _NO_CONVERSATION.fill(agent=card.name, id=conversation),
                    code="unknown-conversation",
                )
            words, last = prompts.sendable(words), found.turns[-1]
            again = last.words == words and last.outcome not in ("answered", "stopped")
            loop = partial(
                Loop,
                tools=tools,
                conversation=conversation,
                caller=Caller(found.run, found.step, "", found.parent, found.parent_turn),
                turns=list(found.turns),
                question=last.question if again else last.question + 1,
                words=words,
                pictures=found.turns[0].request.messages[0].pictures,
                fresh=fresh,
                on_text=on_text,
            )
            return await self._converse(loop, card, model, found.run)

    def conversations(self, run: str, step: str | None = None) -> list[ConversationRecord]:
        """Return the run's conversations, or load only those of one step, oldest first."""
        return self._records.conversations(run, step)

    def conversation(self, id: str) -> ConversationRecord | None:
        return self._records.conversation(id)

    def usage(self, run: str) -> Usage:
        """Return what the run has spent, in every process that has worked on it."""
        return self._records.usage(run)

    def model_for(self, card: Card, model: ModelChoice) -> ModelChoice:
        """Return the user's choice for this agent, else the card's if allowed, else `model`.

        A run that is offline or scripted stays so.
        """
        if model.offline or model.script:
            return model
        return self._models.get(card.name) or preferring(model, card.model)

    def input_budget(self, card: Card, model: ModelChoice) -> int:
        """Return how many tokens of input, by `estimate_tokens`, leave room for card and answer."""
        model = self.model_for(card, model)
        need_model(model)
        context = self._backends.context_tokens(model)
        left = room(prompts.frame(_fitted(card, context)), context)
        if left <= 0:
            cause = _NO_ROOM.fill(agent=card.name, needed=context - left, context=context)
            raise ContextTooSmall(model.label, cause)
        return min(left, card.limits.input_tokens or left)

    async def aclose(self) -> None:
        """Release this event loop's connections. The object can be used again."""
        await self._backends.aclose()

    async def _converse(
        self,
        make_loop: Callable[..., Loop],
        card: Card,
        model: ModelChoice,
        run: str,
        claims: Sequence[str] = (),
    ) -> Reply:
        model = self.model_for(card, model)
        if not run:
            check_chat_model(model)
        while True:
            cached_model = self._backends.cached_model(model, run, claims)
            context = cached_model.context_tokens
            loop = make_loop(self._records, cached_model, _fitted(card, context))
            try:
                return await loop.run()
            except ContextTooSmall:
                # The cut may have taught us the true context, to which a history can be trimmed.
                has_history = loop.question > 1 or any(turn.calls for turn in loop.turns)
                if not has_history or self._backends.context_tokens(model) >= context:
                    raise

    def _lock(self, conversation: str) -> asyncio.Lock:
        return self._locks.setdefault((asyncio.get_running_loop(), conversation), asyncio.Lock())


def check_chat_model(model: ModelChoice) -> None:
    """Refuse a model that can answer only within a run, where its briefs can wait."""
    if model.briefed:
        raise Refused(_BRIEFED_CHAT.fill(model=model.name), code="briefed-chat")


def _claims(card: Card, given: Mapping[str, Json] | str) -> list[str]:
    if card.name != VERIFIER or isinstance(given, str):
        return []
    return [claim["id"] for claim in given.get("claims", ())]


def _check_tools(card: Card, tools: Sequence[Tool]) -> None:
    if tools and card.name == VERIFIER:
        raise Refused(_VERIFIER_TOOLS)
    names = [NEXT_PAGE.name, *(tool.spec.name for tool in tools)]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Refused(_TOOL_TWICE.fill(agent=card.name, tool=twice))


def _fitted(card: Card, context_tokens: int) -> Card:
    """In a small context, the answer gets a quarter, so that some input still fits."""
    output_tokens = min(card.output_tokens, context_tokens // 4)
    return replace(card, limits=replace(card.limits, output_tokens=output_tokens))
