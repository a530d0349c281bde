"""Turns the record into messages, and trims them to a context. No I/O.

However much is trimmed, the opening message, the latest question and the latest turn stay, and
every tool call is followed by its result.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, pairwise

from gatework.agents.conversations import TurnRecord
from gatework.agents.messages import Message, Request, Response
from gatework.agents.prompts import sendable
from gatework.agents.tool_result_pages import first_page
from gatework.text import estimate_tokens

# English only: part of a prompt.
_LEFT_OUT = "[This result is left out to fit the context. Call the tool again if you need it.]"
# English only: part of a prompt.
_GAP = Message("assistant", "[Earlier turns are left out to fit the context.]")
_ENVELOPE_TOKENS = 8


def retell(
    past: Sequence[TurnRecord],
    words: str,
    current: Sequence[TurnRecord],
    *,
    model: str,
    page_tokens: int,
) -> list[Message]:
    """Return earlier questions with their answers, then `words` and the work on them so far.

    Unusable answers and their repairs are no part of the history.
    """
    numbers = count(1)

    def rounds(turns: Sequence[TurnRecord]) -> Iterator[Message]:
        for turn in turns:
            # After an interruption, a call that has no result is as good as never made.
            if turn.calls:
                calls = turn.response.calls[: len(turn.calls)]
                yield replace(_said(turn, model), calls=calls)
                for call, done in zip(calls, turn.calls, strict=True):
                    text = first_page(done, next(numbers), page_tokens)
                    yield Message("tool", sendable(text), call_id=call.id)

    messages: list[Message] = []
    for _, group in groupby(past, lambda turn: turn.question):
        *_, last = turns = list(group)
        answered = last.outcome in ("answered", "stopped") and last.response.text.strip()
        answer = _said(last, model) if answered else Message("assistant", "(no answer)")
        messages += [Message("user", last.words), *rounds(turns), answer]
    return [*messages, Message("user", words), *rounds(current)]


def trim(messages: Sequence[Message], tokens: int) -> tuple[Message, ...]:
    """Return the fullest history within `tokens`, or the shortest there is if none fits."""
    kept = dict(enumerate(messages))
    over = size(messages) - tokens
    for index, shorter, may_stop in _cuts(messages):
        if may_stop and over <= 0:
            break
        over -= size([kept[index]]) - size([shorter] if shorter else [])
        if shorter:
            kept[index] = shorter
        else:
            del kept[index]
    return tuple(kept.values())


def size(messages: Sequence[Message]) -> int:
    """Estimate the tokens that these messages take."""
    return sum(
        _ENVELOPE_TOKENS
        + estimate_tokens(message.text)
        + sum(_ENVELOPE_TOKENS + estimate_tokens(c.name + c.arguments) for c in message.calls)
        + (message.reasoning is not None)
        * estimate_tokens(json.dumps(message.reasoning, ensure_ascii=False))
        for message in messages
    )


def _cuts(messages: Sequence[Message]) -> Iterator[tuple[int, Message | None, bool]]:
    """Yield each cut, cheapest loss first: where, what replaces it, and if it starts a new cut."""
    questions = [index for index, message in enumerate(messages) if message.role == "user"]
    turns = [i for i in range(questions[-1], len(messages)) if messages[i].role == "assistant"]
    latest = turns[-1] if turns else len(messages)

    def results(indexes: range) -> Iterator[tuple[int, Message, bool]]:
        for index in indexes:
            if messages[index].role == "tool" and len(messages[index].text) > len(_LEFT_OUT):
                yield index, replace(messages[index], text=_LEFT_OUT), True

    yield from results(range(latest))
    for start, end in (*pairwise(questions), *pairwise(turns)):
        # The opening stays, and some chat templates refuse two user messages in a row.
        yield (start, None, True) if start else (1, _GAP, True)
        yield from ((index, None, False) for index in range(max(start, 1) + 1, end))
    # The latest turn keeps its first result, so that the agent always gains something.
    yield from results(range(len(messages) - 1, latest + 1, -1))


def _said(turn: TurnRecord, model: str) -> Message:
    # Reasoning is signed by the model that wrote it, and another may refuse it.
    reasoning = turn.response.reasoning if turn.model == model else None
    return Message("assistant", sendable(turn.response.text), reasoning=reasoning)


def tokens_read(request: Request) -> int:
    return estimate_tokens(request.system) + size(request.messages)


def tokens_used(request: Request, response: Response) -> tuple[int, int]:
    """Return tokens in and out: the server's count, or an estimate where it is silent."""
    written = response.text + "".join(call.arguments for call in response.calls)
    return (
        response.input_tokens or tokens_read(request),
        response.output_tokens or estimate_tokens(written),
    )
