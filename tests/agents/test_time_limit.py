"""A card's `seconds` end whichever call is under way."""

import asyncio
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace

import psutil
import pytest

from gatework.agents import Agents, Caller, Limits, ModelChoice, Tool, ToolResult, ToolSpec
from gatework.agents.card_limits import seconds_for_turn
from gatework.plugins.tools.skill_functions import function_tool
from gatework.types import GateworkError

from support.chat_server import ChatServer, calls

pytestmark = pytest.mark.anyio
RED, SILENCE, LOOK = {"colour": "red"}, object(), calls(("look", {}))


async def look(*_):
    return ToolResult("Red.")


EYE = Tool(ToolSpec("look", "Looks.", {"type": "object"}), look)


@contextmanager
def answering(*replies):
    over, left = threading.Event(), iter(replies)

    def respond(_):
        reply = next(left)
        return over.wait() and RED if reply is SILENCE else reply

    with ChatServer(respond) as server:
        try:
            yield ModelChoice("tiny", server.url), server.requests
        finally:
            over.set()


@pytest.fixture
async def ask(agents, card):
    # A first call imports the client, which on a busy machine would take the card's time.
    with answering(RED) as (model, _):
        await agents.ask(card, "A gate.", model=model, caller=Caller("", ""))

    def ask(model, *tools, words="A door.", agents=agents):
        hurried = replace(card, limits=Limits(seconds=2))
        return agents.ask(hurried, words, model=model, caller=Caller("run", "step"), tools=tools)

    return ask


async def test_a_first_call_is_ended_and_counted_and_may_be_tried_again(ask, agents):
    with answering(SILENCE, RED) as (model, _):
        with pytest.raises(GateworkError, match=r"within the 2 s .* limits\.seconds"):
            await ask(model)
        assert (await ask(model)).output == RED
    assert agents.usage("run").model_calls == 2


async def test_after_a_call_that_was_ended_the_last_turn_has_what_was_found(ask):
    with answering(LOOK, SILENCE, RED) as (model, requests):
        reply = await ask(model, EYE)
        assert await ask(model, EYE) == reply
    assert reply.output == RED and "limit of 2 seconds" in reply.missing
    assert (requests[-1].results, requests[-1].tools, len(requests)) == (["Red."], [], 3)


async def test_the_last_turn_is_ended_too(ask):
    with answering(LOOK, SILENCE, SILENCE) as (model, _):
        reply = await ask(model, EYE)
    assert reply.output is None and "no usable answer" in reply.missing and len(reply.calls) == 1


async def test_waiting_behind_another_call_takes_none_of_the_time(ask, db):
    alone = Agents(db, {}, concurrency=1)
    with answering(SILENCE, RED) as (model, _):
        both = (ask(model, words=words, agents=alone) for words in ("A door.", "A wall."))
        first, second = await asyncio.gather(*both, return_exceptions=True)
    await alone.aclose()
    assert (first.code, second.output) == ("card-timeout", RED)


async def test_a_program_is_ended(ask, tmp_path):
    (script := tmp_path / "slow.py").write_text("import time; time.sleep(99)", encoding="utf-8")
    with pytest.raises(GateworkError, match=r"limits\.seconds"):
        await ask(ModelChoice(f'command:"{sys.executable}" "{script}"'))
    children = psutil.Process().children(recursive=True)
    assert not [
        one for one in children if one.status() != "zombie" and str(script) in one.cmdline()
    ]


async def test_a_skills_function_that_hangs_cannot_keep_the_process_alive(ask):
    over, threads = threading.Event(), []

    def look() -> str:
        threads.append(threading.current_thread())
        return str(over.wait())

    with answering(LOOK, RED) as (model, _):
        reply = await ask(model, function_tool("look", look))
    over.set()
    assert "Not done: look" in reply.missing and threads[0].daemon


def test_the_default_leaves_a_slow_model_to_the_settings():
    assert seconds_for_turn(Limits(), []) is None
