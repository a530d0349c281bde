import random

import pytest

from gatework.agents.cached_model import CachedModel
from gatework.agents.history import size, trim
from gatework.agents.messages import Message, Request, ToolCall
from gatework.agents.tool_result_pages import pages
from gatework.text import estimate_tokens


def conversation(rng):
    messages = []
    for question in range(rng.randint(1, 4)):
        messages.append(Message("user", f"Question {question}"))
        for turn in range(rng.randint(0, 4)):
            ids = [f"{question}.{turn}.{index}" for index in range(rng.randint(1, 3))]
            messages.append(Message("assistant", "", tuple(ToolCall(i, "look", "{}") for i in ids)))
            messages += [Message("tool", "x" * rng.randint(1, 300), call_id=i) for i in ids]
        messages.append(Message("assistant", "An answer. " * rng.randint(1, 20)))
    return messages[:-1]


def test_trimming_fits_and_keeps_the_opening_the_question_and_every_pair():
    rng = random.Random(5)
    for _ in range(300):
        messages = conversation(rng)
        tokens = rng.randint(0, size(messages))
        kept = trim(messages, tokens)
        question = [message for message in messages if message.role == "user"][-1]
        assert kept[0] == messages[0] and question in kept
        assert kept[-1].call_id == messages[-1].call_id
        assert [c.id for m in kept for c in m.calls] == [m.call_id for m in kept if m.call_id]
        assert "user user" not in " ".join(message.role for message in kept)
        assert size(kept) <= max(tokens, size(trim(messages, 0))) and size(trim(messages, 0)) < 300
        assert trim(messages, size(messages)) == tuple(messages)


@pytest.mark.parametrize("text", ["", "中" * 999, "a" * 5000, "a line\n" * 500, "中a\n\n" * 700])
def test_pages_lose_nothing_and_stay_within_their_size(text):
    found = pages(text, 200)
    assert "".join(found) == text and max(map(estimate_tokens, found)) <= 200


def test_the_cache_key_ignores_call_ids_and_reasoning_but_not_results():
    def key(id, reasoning, result):
        called = Message("assistant", "", (ToolCall(id, "look", "{}"),), reasoning=reasoning)
        request = Request("", (called, Message("tool", result, call_id=id)), {}, 1)
        return CachedModel("tiny", 1, ("here",), None, {}).key(request)

    assert key("a", "Hm.", "red") == key("b", None, "red") != key("b", None, "blue")
