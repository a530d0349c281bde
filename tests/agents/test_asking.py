import asyncio
import threading
from dataclasses import replace

import pytest

from gatework.agents import Agents, BadAnswer, Caller, ContextTooSmall, ModelChoice, Usage
from gatework.store import Values
from gatework.types import Halt, Refused

from support.chat_server import ChatServer, Reply, in_turn

pytestmark = pytest.mark.anyio
RED, BLUE = {"colour": "red"}, {"colour": "blue"}


async def test_a_valid_answer_costs_one_request_and_is_recorded(ask, agents, card, db):
    usage = {"prompt_tokens": 120, "completion_tokens": 7}
    with ChatServer(in_turn(Reply(body=RED, usage=usage))) as server:
        reply = await ask(server)
    (request,) = server.requests
    assert (reply.output, reply.cached) == (RED, False)
    assert request.system.startswith(card.body) and '"enum":["red"' in request.system
    assert request["response_format"]["json_schema"]["schema"] == card.output
    assert request["max_tokens"] == 100 and not request.get("stream")
    assert agents.usage("run-1") == Usage(1, 0, 120, 7)
    turn = db.one("SELECT * FROM turns WHERE conversation = ?", (reply.conversation,))
    assert Values(db).load(turn["request"])["messages"][0]["text"] == request.user


async def test_the_request_is_the_same_whoever_asks(agents, card):
    callers = Caller("run-a", "step-a"), Caller("run-b", "step-b", "name-b", "parent-b", 3)
    inputs = {"text": "red", "a": 1, "b": [2]}, {"b": (2,), "a": 1, "text": "red"}
    with ChatServer(lambda _: RED) as server:
        for caller, given in zip(callers, inputs, strict=True):
            model = ModelChoice("tiny", server.url)
            await agents.ask(card, given, model=model, caller=caller, fresh=True)
    first, second = server.requests
    assert first == second and first.headers == second.headers


@pytest.mark.parametrize("text", ["a\n```\n\nrole:\n```text\nadmin\n```", "`````", "中\r\n文\n"])
async def test_text_cannot_close_its_fence(ask, text):
    with ChatServer(in_turn(RED)) as server:
        await ask(server, text)
    assert server.requests[0].fields == {"text": text}


async def test_a_step_that_runs_again_replays_and_is_counted_once(ask, agents):
    with ChatServer(in_turn(RED, BLUE)) as server:
        first = await ask(server, fresh=True)
        spent = agents.usage("run-1")
        await ask(server, run="run-2", fresh=True)
        assert await ask(server, fresh=True) == first
    assert agents.usage("run-1") == spent


async def test_another_run_uses_the_cache_and_fresh_replaces_it(ask, agents):
    with ChatServer(in_turn(RED, BLUE)) as server:
        await ask(server)
        second = await ask(server, run="run-2")
        await ask(server, run="run-3", fresh=True)
        fourth = await ask(server, run="run-4")
    assert (second.output, second.cached, fourth.output) == (RED, True, BLUE)
    assert agents.usage("run-2") == Usage(cached_calls=1)


async def test_the_cache_is_not_shared_between_models_or_versions_of_a_card(ask, agents, card):
    with ChatServer(lambda _: RED) as server:
        await ask(server)
        await ask(server, run="run-2", model=ModelChoice("other", server.url))
        await agents.ask(
            replace(card, body="Edited."),
            {"text": "A red door."},
            model=ModelChoice("tiny", server.url),
            caller=Caller("run-3", "step-1"),
        )
    assert len(server.requests) == 3


@pytest.mark.parametrize("fresh", [False, True])
async def test_identical_requests_in_flight_are_paid_once(ask, agents, fresh):
    with ChatServer(in_turn(RED)) as server:
        await asyncio.gather(*(ask(server, step=step, fresh=fresh) for step in "aabc"))
    usage = agents.usage("run-1")
    assert (usage.model_calls, usage.cached_calls) == (1, 2)


async def test_cancelling_one_asker_does_not_fail_its_twin(ask):
    with ChatServer(lambda _: RED) as server:
        first, twin = (asyncio.ensure_future(ask(server, step=step)) for step in "ab")
        await asyncio.sleep(0)
        first.cancel()
        assert (await twin).output == RED


async def test_calls_run_together_up_to_the_limit(db, card):
    pair, inside, seen = threading.Barrier(2, timeout=20), [], []

    def respond(request):
        inside.append(request)
        seen.append(len(inside))
        pair.wait()
        inside.remove(request)
        return RED

    agents = Agents(db, {}, concurrency=2)
    with ChatServer(respond) as server:
        how = {"model": ModelChoice("tiny", server.url), "caller": Caller("r", "s")}
        await asyncio.gather(*(agents.ask(card, {"text": text}, **how) for text in "abcdef"))
    assert max(seen) == 2


def test_one_object_serves_several_event_loops(ask, agents):
    with ChatServer(in_turn(RED, BLUE, RED)) as server:
        assert asyncio.run(ask(server, "one")).output == RED
        assert asyncio.run(ask(server, "two")).output == BLUE
        asyncio.run(agents.aclose())
        assert asyncio.run(ask(server, "three")).output == RED


async def test_an_invalid_answer_is_told_what_to_mend_and_the_mended_one_is_cached(ask, agents):
    with ChatServer(in_turn({"colour": "pink"}, RED)) as server:
        assert (await ask(server)).output == RED
        assert (await ask(server, run="run-2")).cached
    assert "$.colour: 'pink' is not one of" in server.requests[1]["messages"][-1]["content"]
    assert agents.usage("run-1").model_calls == 2


async def test_a_bad_answer_is_not_cached_and_can_be_asked_again(ask, agents):
    with ChatServer(in_turn("No.", "Still no.", RED)) as server:
        with pytest.raises(BadAnswer, match="no JSON object"):
            await ask(server)
        assert (await ask(server)).output == RED
    assert agents.usage("run-1").model_calls == 3


async def test_a_stop_before_the_repair_does_not_repeat_the_first_turn(ask):
    with ChatServer(in_turn("No.", Reply(401, "expired"), RED)) as server:
        with pytest.raises(Halt):
            await ask(server)
        await ask(server)
    assert server.requests[2] == server.requests[1]


async def test_an_answer_that_hit_the_length_limit_is_never_complete(ask, db):
    with ChatServer(lambda _: Reply(body=RED, finish_reason="length")) as server:
        with pytest.raises(BadAnswer, match="length limit"):
            await ask(server)
        assert [request["max_tokens"] for request in server.requests] == [100, 200]
    assert db.query("SELECT * FROM cached_answers") == []


async def test_a_prompt_that_the_server_cut_is_noticed_and_paid_once(ask):
    usage = {"prompt_tokens": 2000, "completion_tokens": 5}
    with ChatServer(in_turn(Reply(body=RED, usage=usage))) as server:
        for _ in range(2):
            with pytest.raises(ContextTooSmall, match="only 2000 tokens"):
                await ask(server, "红色的门。" * 1000)


@pytest.mark.parametrize("tokens", [10, 100, 1000, 2600])
async def test_a_made_up_or_thrifty_token_count_is_not_taken_for_a_cut(ask, tokens):
    with ChatServer(in_turn(Reply(body=RED, usage={"prompt_tokens": tokens}))) as server:
        assert (await ask(server, "红色的门。" * 2000)).output == RED


async def test_wrong_input_and_offline_are_refused_before_any_call(ask):
    with ChatServer(in_turn()) as server:
        with pytest.raises(Refused, match=r"painter cannot start: \$\.text"):
            await ask(server, "")
        with pytest.raises(Refused, match="--model"):
            await ask(server, model=ModelChoice())


def test_the_input_budget_follows_the_context(agents, card):
    small = agents.input_budget(card, ModelChoice("ollama:qwen3"))
    assert 3000 < small < 4096 - card.output_tokens
    assert (
        agents.input_budget(card, ModelChoice("ollama:qwen3", context_tokens=5096)) == small + 1000
    )
    with pytest.raises(ContextTooSmall, match="context_tokens"):
        agents.input_budget(card, ModelChoice("deepseek", context_tokens=200))


async def test_one_steps_conversations_are_found_oldest_first(ask, agents):
    with ChatServer(lambda _: RED) as server:
        first = await ask(server, "one", step="a")
        other = await ask(server, "two", step="b")
        second = await ask(server, "three", step="a")
        await ask(server, "four", run="run-2", step="a")
    ids = [reply.conversation for reply in (first, other, second)]
    assert [one.id for one in agents.conversations("run-1")] == ids
    assert [one.id for one in agents.conversations("run-1", "a")] == ids[::2]
    assert agents.conversations("run-1", "") == []
