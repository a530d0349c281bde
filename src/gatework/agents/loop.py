"""The loop: the model chooses, the runtime performs, and the result goes into the next turn.

The record is the loop's only state. Each turn and each tool result is on disk before the next
step, and each step is decided from the record, so starting again is the same as going on.
"""

import json
import math
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from gatework.agents import card_limits, history, prompts, tool_result_pages
from gatework.agents.answer_language import fields_not_in
from gatework.agents.answers import ParsedAnswer, read_answer
from gatework.agents.cached_model import CachedModel
from gatework.agents.call_time import allowing
from gatework.agents.call_watch import watched
from gatework.agents.cards import Card
from gatework.agents.conversations import Caller, Outcome, Reply, ToolRecord, TurnRecord, TurnRef
from gatework.agents.messages import (
    Attached,
    BadAnswer,
    ContextTooSmall,
    Filtered,
    OnText,
    Request,
    Response,
)
from gatework.agents.records import Records
from gatework.agents.tool_calls import perform
from gatework.agents.tools import Tool, ToolUse
from gatework.store import now
from gatework.text import estimate_tokens
from gatework.types import GateworkError, Language, Phrase, say

# The chat template, the fields' names and fences, and the words of a repair or a last turn.
_FRAMING_TOKENS = 200
_SMALLEST_PAGE_TOKENS, _LARGEST_PAGE_TOKENS = 200, 8000

_NO_ANSWER = Phrase(
    "{model} gave {agent} no usable answer: {fault}. Try again, or choose another --model.",
    "{model} 没有为 {agent} 给出可用的回答：{fault}。请重试，或用 --model 另选模型。",
)
_LATE = Phrase(
    "{model} did not answer within the {seconds} s that the card of {agent} allows. "
    "Raise limits.seconds there, or choose a faster --model.",
    "{model} 没有在 {agent} 的卡片允许的 {seconds} 秒内回答。"
    "请调大卡片中的 limits.seconds，或用 --model 另选更快的模型。",
)
_STOPPED = Phrase("it stopped the answer", "回答被拦截")
_CUT = Phrase("the server read only {tokens} tokens of it", "服务器只读取了其中 {tokens} 个 token")


def room(frame: Request, context_tokens: int) -> int:
    """Return how many tokens are left for messages beside the card, the tools and the answer."""
    tools = (json.dumps(asdict(tool), ensure_ascii=False) for tool in frame.tools)
    taken = sum(map(estimate_tokens, (frame.system, *tools)))
    return context_tokens - taken - frame.output_tokens - _FRAMING_TOKENS


@dataclass
class Loop:
    """Answers `words`, a conversation's `question`-th message. `turns` is its record so far."""

    records: Records
    cached_model: CachedModel
    card: Card
    tools: Sequence[Tool]
    conversation: str
    caller: Caller
    turns: list[TurnRecord]
    question: int
    words: str
    fresh: bool = False
    on_text: OnText | None = None
    pictures: tuple[Attached, ...] = ()
    language: Language | None = None
    inherit: bool = False

    async def run(self) -> Reply:
        while True:
            await self._finish_calls()
            limit = card_limits.reached(self.card.limits, self._current)
            if reply := self._reply(limit):
                return reply
            await self._take_turn(limit)

    @property
    def _current(self) -> list[TurnRecord]:
        return [turn for turn in self.turns if turn.question == self.question]

    def _last(self, *outcomes: Outcome) -> TurnRecord | None:
        """Return the latest turn if it ended so. Another model's faults are its own."""
        shared = ("called", "answered") if self.inherit else ("called",)
        own = [
            t for t in self._current if t.outcome in shared or t.model == self.cached_model.label
        ]
        return own[-1] if own and own[-1].outcome in outcomes else None

    def _reply(self, limit: Phrase | None) -> Reply | None:
        last = self._last("answered", "stopped")
        if last is None:
            return None
        reading, stopped = self._read(last.response), last.outcome == "stopped"
        # The card's limits or schema may have been edited since.
        if (stopped and not limit) or (reading.fault and not stopped):
            return None
        turns = self._current
        return Reply(
            output=reading.output,
            conversation=self.conversation,
            cached=last.cached and all(turn.cached for turn in turns if turn.calls),
            parent=self.caller.parent,
            parent_turn=self.caller.parent_turn,
            missing=self._missing(answered=not reading.fault) if stopped else "",
            calls=tuple(call for turn in turns for call in turn.calls),
            saw_pictures=bool(self.pictures) and not last.response.blind,
            unheeded=self.language if self._misspoken(last.response) else None,
        )

    def _missing(self, *, answered: bool) -> str:
        words = card_limits.missing(self.card, self._current, answered=answered)
        # An agent that asked reads it in a prompt, which must be the same in either language.
        return words.en if self.caller.parent else say(words)

    async def _finish_calls(self) -> None:
        while (turn := self._last("called")) and len(turn.calls) < len(turn.response.calls):
            use = ToolUse(self.conversation, turn.number, len(turn.calls))
            call, result, started = (
                turn.response.calls[use.index],
                card_limits.NOT_RUN,
                time.monotonic(),
            )
            if card_limits.may_call(self.card.limits, self._current):
                seconds = card_limits.seconds_left(self.card.limits, self._current)
                result = await perform(call, self._offered(), use, timeout_seconds=seconds)
                if result is card_limits.NOT_RUN:
                    # A timer may ring a tick early, which would leave the limit unreached.
                    started = min(started, time.monotonic() - seconds - 0.001)
            duration_ms = math.ceil((time.monotonic() - started) * 1000)
            done = ToolRecord(turn.number, call.name, call.arguments, result, duration_ms, now())
            self.records.add_call(use, done)
            self.turns[turn.number - 1] = replace(turn, calls=(*turn.calls, done))

    async def _take_turn(self, limit: Phrase | None) -> None:
        """Record one usable turn, after one repair if need be, or raise."""
        request = self._request(limit)
        key = self.cached_model.key(request)
        if (cut := self._last("cut")) and cut.request_hash == key:
            raise self._too_small(cut)
        async with self.cached_model.recall(self.records, key, fresh=self.fresh) as entry:
            # Validators are no part of a request, so they may have changed since it was cached.
            if entry and self._outcome(request, entry[0], limit, repaired=True) != "failed":
                response, tokens = entry
                outcome = self._outcome(request, response, limit, repaired=True)
                turn = self._record(request, key, response, outcome, tokens, cached=True)
                if self.on_text and response.text:
                    self.on_text(response.text)
            else:
                seconds = card_limits.seconds_for_turn(self.card.limits, self._current)
                turn = await self._think(request, key, limit, seconds)
                if turn.outcome == "mend":
                    left = seconds and seconds - turn.response.duration_ms / 1000
                    turn = await self._think(request, key, limit, left)
            # With nothing gathered, a last turn would only be the same call again.
            if turn.outcome == "late" and not card_limits.has_worked(self._current):
                raise self._too_late()
            if turn.outcome == "cut":
                raise self._too_small(turn)
            if turn.outcome == "failed" and turn.response.finish == "filtered":
                raise Filtered(self.cached_model.label, _STOPPED)
            if turn.outcome == "failed":
                fault = self._read(turn.response).fault
                raise BadAnswer(
                    _NO_ANSWER.fill(
                        model=self.cached_model.label, agent=self.card.name, fault=fault
                    )
                )

    async def _think(
        self, request: Request, key: str, limit: Phrase | None, seconds: float | None
    ) -> TurnRecord:
        """Ask the model. A mended response stands in the cache for the request as first made."""
        tokens, fault, sent = 0, "", request
        if (bad := self._last("mend")) and bad.request_hash == key:
            invalid = self._read(bad.response).fault
            tokens = bad.counted_tokens
            fault = invalid.en if invalid else self._misspoken(bad.response)
            sent = prompts.repair(request, bad.response, fault)
        turn_ref = self._turn_ref()
        with watched(self.records, turn_ref, self.cached_model.label, sent), allowing(seconds):
            response = await self.cached_model.backend(turn_ref).answer(sent, self.on_text)
        outcome = self._outcome(sent, response, limit, repaired=bool(fault))
        if outcome == "answered" and not fault and self._misspoken(response):
            outcome = "mend"
        tokens += sum(history.tokens_used(sent, response))
        turn = self._record(sent, key, response, outcome, tokens)
        if bad and fault and outcome in ("failed", "cut", "late") and self._misspoken(bad.response):
            # An answer in the wrong language is better than none.
            first = replace(bad.response, input_tokens=0, output_tokens=0, duration_ms=0)
            return self._record(request, key, first, "answered", tokens, cached=True)
        return turn

    def _misspoken(self, response: Response) -> str:
        """Say what to mend, if this is a valid answer in another language than was asked for."""
        if not (self.language and self.card.in_language):
            return ""
        output = self._read(response).output
        fields = fields_not_in(self.language, output, self.card.in_language)
        return prompts.wrong_language(fields, self.language) if fields else ""

    def _record(
        self,
        request: Request,
        key: str,
        response: Response,
        outcome: Outcome,
        tokens: int,
        *,
        cached: bool = False,
    ) -> TurnRecord:
        turn_ref = self._turn_ref()
        turn = TurnRecord(
            number=turn_ref.turn,
            question=self.question,
            words=self.words,
            model=self.cached_model.label,
            request_hash=key,
            request=request,
            response=response,
            outcome=outcome,
            cached=cached,
            counted_tokens=tokens,
            created=now(),
        )
        usable = outcome in ("called", "answered") or (
            outcome == "stopped" and not self._read(response).fault
        )
        self.records.add_turn(
            turn_ref, turn, cache=usable and bool(self.cached_model.origin) and not cached
        )
        self.turns.append(turn)
        return turn

    def _request(self, limit: Phrase | None) -> Request:
        frame = prompts.frame(self.card, tuple(tool.spec for tool in self._offered().values()))
        messages = history.retell(
            [turn for turn in self.turns if turn.question < self.question],
            self.words,
            self._current,
            model=self.cached_model.label,
            page_tokens=self._page_tokens(),
        )
        messages[0] = replace(messages[0], pictures=self.pictures)
        kept = history.trim(messages, room(frame, self.cached_model.context_tokens))
        if limit:
            return replace(frame, messages=(*kept, prompts.last_call(limit.en)), tools=())
        return replace(frame, messages=kept)

    def _offered(self) -> dict[str, Tool]:
        """Return the tools handed in and, once there is a long result, the one that turns pages."""
        calls = [c for turn in self.turns if turn.question <= self.question for c in turn.calls]
        tools, tokens = list(self.tools), self._page_tokens()
        if any(tool_result_pages.is_long(call, tokens) for call in calls):
            tools.append(tool_result_pages.pager(calls, tokens))
        return {tool.spec.name: tool for tool in tools}

    def _page_tokens(self) -> int:
        frame = prompts.frame(
            self.card, (*(tool.spec for tool in self.tools), tool_result_pages.NEXT_PAGE)
        )
        # The opening decides, so that a page is the same in every later question.
        opening = self.turns[0].words if self.turns else self.words
        left = room(frame, self.cached_model.context_tokens) - estimate_tokens(opening)
        return min(max(left // 3, _SMALLEST_PAGE_TOKENS), _LARGEST_PAGE_TOKENS)

    def _turn_ref(self) -> TurnRef:
        return TurnRef(self.conversation, self.card.name, len(self.turns) + 1, self.caller)

    def _too_small(self, turn: TurnRecord) -> ContextTooSmall:
        return ContextTooSmall(self.cached_model.label, _CUT.fill(tokens=turn.input_tokens))

    def _too_late(self) -> GateworkError:
        model, card = self.cached_model.label, self.card
        words = _LATE.fill(model=model, agent=card.name, seconds=card.limits.seconds)
        return GateworkError(words, code="card-timeout")

    def _outcome(
        self, request: Request, response: Response, limit: Phrase | None, *, repaired: bool
    ) -> Outcome:
        if response.finish == "cut":
            return "cut"
        if limit:
            return "stopped"
        if response.finish == "late":
            return "late"
        if response.calls and request.tools and response.finish == "stop":
            return "called"
        if not self._read(response).fault:
            return "answered"
        return "failed" if repaired or response.finish == "filtered" else "mend"

    def _read(self, response: Response) -> ParsedAnswer:
        card = self.card
        return read_answer(response, card.output, card.typed if card.output_model else None)
