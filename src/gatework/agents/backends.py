"""Who takes a turn for each kind of model, and what is known of its server."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from gatework.agents.briefs import BriefedModel, Replies
from gatework.agents.budget_meter import Metered
from gatework.agents.cached_model import CachedModel, Calls
from gatework.agents.command_model import CommandModel
from gatework.agents.context_limits import ContextLimit
from gatework.agents.conversations import TurnRef
from gatework.agents.messages import Backend, Message, OnText, Request, Response
from gatework.agents.providers import (
    COMMAND_TIMEOUT_SECONDS,
    Endpoint,
    ModelChoice,
    check_model,
    endpoint,
    need_model,
)
from gatework.agents.rate_limits import RateLimits
from gatework.agents.remote_model import RemoteModel
from gatework.agents.scripted_model import ScriptedModel, read_script
from gatework.agents.server_quirks import Quirk
from gatework.agents.throttle import Throttle
from gatework.store import Database
from gatework.types import Halt, Json, Refused

_PROBE_SECONDS = _LANDING_SECONDS = 120


@dataclass
class _Session:
    """What belongs to one event loop."""

    calls: Calls
    remotes: dict[ModelChoice, Backend] = field(default_factory=dict)
    throttles: dict[str, Throttle] = field(default_factory=dict)
    halts: dict[ModelChoice, Halt] = field(default_factory=dict)
    halting: Counter[ModelChoice] = field(default_factory=Counter)


@dataclass(frozen=True)
class _Halting:
    """A `Backend` whose halt is met only once, and wastes no answer.

    Calls that began before it, when the latest halt was still `earlier`, are not sent.
    """

    session: _Session
    model: ModelChoice
    earlier: Halt | None

    async def answer(self, request: Request, on_text: OnText | None = None) -> Response:
        session, remote = self.session, self.session.remotes[self.model]
        try:
            self._check()
            if isinstance(remote, RemoteModel):
                return await remote.answer(request, on_text, before_sending=self._check)
            return await remote.answer(request, on_text)
        except Halt as halt:
            session.halts[self.model] = halt
            if halt.code != "model-timeout":
                await self._let_others_land()
            raise

    async def aclose(self) -> None:
        """The session closes its own."""

    def _check(self) -> None:
        halt = self.session.halts.get(self.model)
        if halt and (halt is not self.earlier or self.session.halting[self.model]):
            raise Halt(halt.words, code=halt.code)

    async def _let_others_land(self) -> None:
        """A halt cancels every step, and the calls under way have been paid for."""
        flights = [flight for one in self.session.throttles.values() for flight in one.flying]
        self.session.halting[self.model] += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LANDING_SECONDS):
                    for flight in flights:
                        await flight.landed.wait()
        finally:
            self.session.halting[self.model] -= 1


@dataclass
class Backends:
    """At most `concurrency` calls run at once. `replies` finds the answer to a brief."""

    db: Database
    environ: Mapping[str, str]
    concurrency: int
    replies: Replies
    command_timeout_seconds: float
    model_timeout_seconds: float
    rate_limits: Mapping[str, Json]

    def __post_init__(self) -> None:
        self._rate_limits = RateLimits(self.db, self.rate_limits)
        self._sessions: dict[asyncio.AbstractEventLoop, _Session] = {}
        self._quirks: dict[ModelChoice, set[Quirk]] = {}

    def cached_model(self, model: ModelChoice, run: str, claims: Sequence[str]) -> CachedModel:
        """`claims` are the ids that a verifier's brief must answer."""
        place, session = endpoint(model, self.environ), self._session()
        earlier = session.halts.get(model)

        def backend(turn_ref: TurnRef) -> Backend:
            """If it raises `Waiting`, the same turn is offered again."""
            if model.script:
                return ScriptedModel(model.script, turn_ref)
            if model.briefed:
                return BriefedModel(model.name, turn_ref, self.replies, claims)
            if model not in session.remotes:
                session.remotes[model] = self._remote(model, place, session)
            return _Halting(session, model, earlier)

        return CachedModel(
            label=model.label,
            context_tokens=self.context_tokens(model),
            origin=() if model.script else (run if model.briefed else place.address, place.name),
            backend=lambda turn_ref: Metered(backend(turn_ref), model),
            calls=session.calls,
            paid=not model.briefed,
        )

    def context_tokens(self, model: ModelChoice) -> int:
        place = endpoint(model, self.environ)
        limit = self._limit(model, place)
        return limit.tokens() if limit else model.context_tokens or place.provider.context_tokens

    async def aclose(self) -> None:
        if session := self._sessions.pop(asyncio.get_running_loop(), None):
            for remote in session.remotes.values():
                await remote.aclose()

    def _remote(self, model: ModelChoice, place: Endpoint, session: _Session) -> Backend:
        if model.command:
            return CommandModel(model.command, self.command_timeout_seconds)
        try:
            check_model(model, self.environ)
        except Refused as error:
            # A run resumed in a shell without its key: every other step would fail alike.
            raise Halt(error.words, code=error.code) from None
        if place.address not in session.throttles:
            session.throttles[place.address] = Throttle(
                min(self.concurrency, self._parallel(place)),
                self._rate_limits.pace(place),
                queues=not place.provider.hosted,
            )
        return RemoteModel(
            place,
            session.throttles[place.address],
            self._quirks.setdefault(model, set()),
            limit=self._limit(model, place),
            timeout_seconds=self.model_timeout_seconds,
        )

    def _parallel(self, place: Endpoint) -> int:
        """Ollama refuses nothing, so it cannot be learnt that it serves one call at a time."""
        if not place.is_ollama:
            return self.concurrency
        named = self.environ.get("OLLAMA_NUM_PARALLEL", "").strip()
        return max(int(named), 1) if named.isdecimal() else 1

    def _limit(self, model: ModelChoice, place: Endpoint) -> ContextLimit | None:
        own = model.served and not place.provider.hosted
        return ContextLimit(self.db, place, model.context_tokens) if own else None

    def _session(self) -> _Session:
        loop = asyncio.get_running_loop()
        if loop not in self._sessions:
            self._sessions = {old: s for old, s in self._sessions.items() if not old.is_closed()}
            calls = Calls(self.db, self.concurrency, self.model_timeout_seconds)
            self._sessions[loop] = _Session(calls)
        return self._sessions[loop]


async def probe(choice: ModelChoice, environ: Mapping[str, str]) -> None:
    """Make one tiny call, which holds no text of the user's. Raises if the model cannot be used."""
    need_model(choice)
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
        place = endpoint(choice, environ)
        backend = RemoteModel(place, Throttle(1), set(), retries=0, timeout_seconds=_PROBE_SECONDS)
    try:
        await backend.answer(request)
    finally:
        await backend.aclose()
