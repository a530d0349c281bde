"""The way in to every agent, whether a step, another agent or a person asks.

Each turn comes from the first of: replay, the cache, the model. Replay belongs to one conversation
and records nothing new. The cache is shared by all runs, and a hit is recorded as a free turn.
Who answers a brief is unknown, so such an answer is reused only within its run.
"""

import asyncio
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from weakref import WeakValueDictionary

from gatework.agents import prompts
from gatework.agents.briefs import BriefedModel, Replies
from gatework.agents.budget_meter import Metered
from gatework.agents.cached_model import CachedModel
from gatework.agents.cards import VERIFIER, Card
from gatework.agents.command_model import CommandModel
from gatework.agents.conversations import Caller, ConversationRecord, Reply, TurnRef, Usage
from gatework.agents.loop import Loop, room
from gatework.agents.messages import Backend, ContextTooSmall, Message, OnText, Request, Response
from gatework.agents.pictures import attach
from gatework.agents.providers import ModelChoice, check_model, endpoint, preferring
from gatework.agents.rate_limits import RateLimits
from gatework.agents.records import Records
from gatework.agents.remote_model import RemoteModel
from gatework.agents.scripted_model import ScriptedModel, read_script
from gatework.agents.server_quirks import Quirk
from gatework.agents.tool_result_pages import NEXT_PAGE
from gatework.agents.tools import Tool
from gatework.store import Database
from gatework.types import Halt, Json, Phrase, Picture, Refused, derive_id

COMMAND_TIMEOUT_SECONDS = 300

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
_NO_MODEL = Phrase(
    "This needs a model, and none is chosen. Pass --model, or run `gatework setup`.",
    "这项操作需要模型，但尚未选择。请加上 --model，或运行 `gatework setup`。",
)
_VERIFIER_TOOLS = Phrase(
    "The verifier sees only claims and sources. Give it no tools.",
    "verifier 只能看到论断和来源。请不要给它工具。",
)
_TOOL_TWICE = Phrase(
    "{agent} would have two tools named {tool}. Rename or remove one.",
    "{agent} 会有两个名为 {tool} 的工具。请将其中一个改名或删除。",
)


@dataclass(frozen=True)
class _Queued:
    """A `Backend` that takes one of `slots` for each call."""

    backend: Backend
    slots: asyncio.Semaphore

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        async with self.slots:
            return await self.backend.answer(request, on_text)

    async def aclose(self) -> None:
        await self.backend.aclose()


@dataclass
class _Session:
    """What belongs to one event loop."""

    slots: asyncio.Semaphore
    remotes: dict[ModelChoice, Backend] = field(default_factory=dict)
    in_flight: dict[str, asyncio.Future[bool]] = field(default_factory=dict)
    locks: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)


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
    ) -> None:
        if concurrency < 1:
            raise Refused(_BAD_CONCURRENCY)
        self._records = Records(db)
        self._rate_limits = RateLimits(db, rate_limits or {})
        self._environ = environ
        self._concurrency = concurrency
        self._models = models or {}
        self._replies = replies
        self._command_timeout_seconds = command_timeout_seconds
        self._sessions: dict[asyncio.AbstractEventLoop, _Session] = {}
        self._quirks: dict[ModelChoice, set[Quirk]] = {}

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
    ) -> Reply:
        """Return an answer that is valid under the card's `output`, or say what is `missing`.

        The same caller, card and input make the same conversation, which goes on where it stopped,
        even after `BadAnswer`. A caller with no run, step or name always begins a new one.
        `fresh` passes over the cache and replaces its entries; a conversation still replays.
        """
        _need_model(model)
        _check_tools(card, tools)
        given = prompts.checked(card, input)
        cached_model = self._cached_model(card, model, caller.run, _claims(card, given))
        who = uuid.uuid4().hex if caller == Caller("", "") else astuple(caller)
        attached = attach(pictures)
        identity = derive_id(who, card.name, given, *map(astuple, attached), length=20)
        async with self._lock(identity):
            return await Loop(
                *(
                    self._records,
                    cached_model,
                    _fitted(card, cached_model.context_tokens),
                    tools,
                    identity,
                    caller,
                ),
                turns=self._records.turns(identity),
                question=1,
                words=prompts.opening(card, given),
                fresh=fresh,
                on_text=on_text,
                pictures=attached,
            ).run()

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
        found = self.conversation(conversation)
        cached_model = self._cached_model(card, model, found.run if found else "")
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
            return await Loop(
                *(
                    self._records,
                    cached_model,
                    _fitted(card, cached_model.context_tokens),
                    tools,
                    conversation,
                ),
                caller=Caller(found.run, found.step, "", found.parent, found.parent_turn),
                turns=list(found.turns),
                question=last.question if again else last.question + 1,
                words=words,
                pictures=found.turns[0].request.messages[0].pictures,
                fresh=fresh,
                on_text=on_text,
            ).run()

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
        _need_model(model)
        context = self._context_tokens(model)
        left = room(prompts.frame(_fitted(card, context)), context)
        if left <= 0:
            cause = _NO_ROOM.fill(agent=card.name, needed=context - left, context=context)
            raise ContextTooSmall(model.label, cause)
        return left

    async def aclose(self) -> None:
        """Release this event loop's connections. The object can be used again."""
        if session := self._sessions.pop(asyncio.get_running_loop(), None):
            for remote in session.remotes.values():
                await remote.aclose()

    def _context_tokens(self, model: ModelChoice) -> int:
        return model.context_tokens or endpoint(model, self._environ).provider.context_tokens

    def _cached_model(
        self, card: Card, model: ModelChoice, run: str, claims: Sequence[str] = ()
    ) -> CachedModel:
        model = self.model_for(card, model)
        _need_model(model)
        if not run:
            check_chat_model(model)
        place = endpoint(model, self._environ)
        return CachedModel(
            label=model.label,
            context_tokens=self._context_tokens(model),
            origin=() if model.script else (run if model.briefed else place.address, place.name),
            backend=lambda turn_ref: Metered(self._backend(model, claims, turn_ref), model),
            in_flight=self._session().in_flight,
        )

    def _backend(self, model: ModelChoice, claims: Sequence[str], turn_ref: TurnRef) -> Backend:
        """Return who takes this turn. If it raises `Waiting`, the same turn is offered again."""
        if model.script:
            return ScriptedModel(model.script, turn_ref)
        if model.briefed:
            return BriefedModel(model.name, turn_ref, self._replies, claims)
        session = self._session()
        if model.command and model not in session.remotes:
            command = CommandModel(model.command, self._command_timeout_seconds)
            session.remotes[model] = _Queued(command, session.slots)
        if model not in session.remotes:
            try:
                check_model(model, self._environ)
            except Refused as error:
                # A run resumed in a shell without its key: every other step would fail alike.
                raise Halt(error.words, code=error.code) from None
            quirks = self._quirks.setdefault(model, set())
            place = endpoint(model, self._environ)
            pace = self._rate_limits.pace(place)
            session.remotes[model] = RemoteModel(place, session.slots, quirks, pace=pace)
        return session.remotes[model]

    def _lock(self, conversation: str) -> asyncio.Lock:
        return self._session().locks.setdefault(conversation, asyncio.Lock())

    def _session(self) -> _Session:
        loop = asyncio.get_running_loop()
        if loop not in self._sessions:
            self._sessions = {old: s for old, s in self._sessions.items() if not old.is_closed()}
            self._sessions[loop] = _Session(asyncio.Semaphore(self._concurrency))
        return self._sessions[loop]


async def probe(choice: ModelChoice, environ: Mapping[str, str]) -> None:
    """Make one tiny call, which holds no text of the user's. Raises if the model cannot be used."""
    _need_model(choice)
    check_model(choice, environ)
    if choice.script:
        read_script(choice.script)
    if choice.script or choice.briefed:
        return
    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    # English only: a prompt.
    request = Request("Answer in JSON.", (Message("user", 'Say {"ok": true}'),), schema, 16)
    backend: Backend
    if choice.command:
        backend = CommandModel(choice.command, COMMAND_TIMEOUT_SECONDS)
    else:
        backend = RemoteModel(endpoint(choice, environ), asyncio.Semaphore(), set(), retries=0)
    try:
        await backend.answer(request)
    finally:
        await backend.aclose()


def check_chat_model(model: ModelChoice) -> None:
    """Refuse a model that can answer only within a run, where its briefs can wait."""
    if model.briefed:
        raise Refused(_BRIEFED_CHAT.fill(model=model.name), code="briefed-chat")


def _claims(card: Card, given: Mapping[str, Json] | str) -> list[str]:
    if card.name != VERIFIER or isinstance(given, str):
        return []
    return [claim["id"] for claim in given.get("claims", ())]


def _need_model(model: ModelChoice) -> None:
    if model.offline:
        raise Refused(_NO_MODEL, code="no-model")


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
