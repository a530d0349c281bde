import asyncio
import traceback

import pytest

from gatework.agents import PROVIDERS, Agents, Caller, ContextTooSmall, ModelChoice, Usage, probe
from gatework.types import GateworkError, Halt

from support.chat_server import ChatServer, Reply, in_turn

pytestmark = pytest.mark.anyio
RED = {"colour": "red"}
ANSWER = '{"colour": "red"}'
KEY = "sk-test-0123456789"
NOW = {"Retry-After": "0"}


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is:\n```json\n{ANSWER}\n```\nAnything else {{at all}}?",
        f'<think>Perhaps {{"colour": "blue"}}</think>\n{ANSWER}',
        f'Perhaps {{"colour": "blue"}}</think>{ANSWER}',
        Reply(body=RED, usage={}),
        Reply(body=RED, finish_reason="eos"),
        Reply(raw=True, body={"choices": [{"message": {"content": ANSWER}}]}),
        Reply(
            raw=True,
            body={"choices": [{"message": {"content": ANSWER}}], "usage": {"total_tokens": 3}},
            headers={"Content-Type": "text/plain"},
        ),
    ],
)
async def test_an_untidy_answer_is_read_without_a_second_call(ask, reply):
    with ChatServer(in_turn(reply)) as server:
        assert (await ask(server)).output == RED


@pytest.mark.parametrize(
    "first",
    [
        '<think>{"colour": "blue"}</think>I cannot say.',
        '<think>{"colour": "blue"}',
        '{"colour": "blue"',
        '{"colour": NaN}',
        pytest.param("{" * 200_000, id="braces"),
        "",
        Reply(raw=True, body={"choices": [{"message": {"content": None}}]}),
    ],
)
async def test_thinking_and_broken_json_are_no_answer(ask, first):
    with ChatServer(in_turn(first, RED)) as server:
        assert (await ask(server)).output == RED


async def test_think_tags_inside_a_quote_are_kept(ask):
    answer = {**RED, "quote": "It writes <think>first</think>, then answers."}
    with ChatServer(in_turn(answer)) as server:
        assert (await ask(server)).output == answer


@pytest.mark.parametrize(
    ("refuses", "message"),
    [
        (lambda request: "response_format" in request, "This type is unavailable now"),
        (lambda request: "max_tokens" in request, "Use 'max_completion_tokens' instead"),
        (lambda request: request.get("enable_thinking", True), "enable_thinking needs streaming"),
    ],
)
async def test_a_refused_method_is_replaced_and_remembered(ask, card, refuses, message):
    with ChatServer(lambda request: Reply(400, message) if refuses(request) else RED) as server:
        await ask(server, "one")
        await ask(server, "two")
    assert len(server.requests) == 3
    assert server.requests[-1].schema == card.output


async def test_a_400_with_another_cause_does_not_switch_the_schema_off(ask):
    with ChatServer(in_turn(Reply(400, "bad words"), Reply(400, "bad words"), RED)) as server:
        with pytest.raises(GateworkError, match="bad words") as raised:
            await ask(server, "one")
        await ask(server, "two")
    assert not isinstance(raised.value, Halt)
    assert "response_format" in server.requests[-1]


@pytest.mark.parametrize(
    ("reply", "setting"),
    [
        (Reply(401, f"Incorrect key:\n{KEY}"), "Check GATEWORK_API_KEY"),
        (Reply(403, "Forbidden"), "Check GATEWORK_API_KEY"),
        (Reply(402, "Insufficient Balance"), "Top it up"),
        (Reply(400, "Your credit balance is too low to access the Anthropic API."), "Top it up"),
        (Reply(403, "insufficient quota"), "Top it up"),
        (Reply(429, {"error": {"message": "No.", "code": "insufficient_quota"}}), "Top it up"),
        (Reply(400, "User location is not supported for the API use."), "where you are"),
        (Reply(403, {"error": {"code": "unsupported_country_region_territory"}}), "where you are"),
        (Reply(404, "model 'tiny' not found"), "Check --model"),
        (Reply(400, "Model Not Exist"), "Check --model"),
    ],
)
async def test_a_fault_of_the_settings_halts_in_one_line_without_retries(
    ask, environ, reply, setting
):
    environ["GATEWORK_API_KEY"] = KEY
    with ChatServer(in_turn(reply)) as server, pytest.raises(Halt, match=setting) as raised:
        await ask(server)
    assert "\n" not in str(raised.value)
    assert KEY not in "".join(traceback.format_exception(raised.value))


async def test_queued_calls_do_not_repeat_a_halt(db, card):
    agents = Agents(db, {}, concurrency=1)
    with ChatServer(in_turn(Reply(401, "No."))) as server:
        how = {"model": ModelChoice("tiny", server.url), "caller": Caller("r", "s")}
        asks = (agents.ask(card, {"text": text}, **how) for text in "abcd")
        errors = await asyncio.gather(*asks, return_exceptions=True)
    assert [type(error) for error in errors] == [Halt] * 4


async def test_a_server_that_has_stopped_halts_the_run(ask):
    with ChatServer(in_turn()) as server:
        pass
    with pytest.raises(Halt, match=r"Cannot reach .*--base-url"):
        await ask(server)


@pytest.mark.parametrize("body", ["<html>Welcome</html>", "[]", {"choices": []}, {"choices": [1]}])
async def test_a_reply_that_is_no_completion_is_explained(ask, body):
    with (
        ChatServer(in_turn(Reply(raw=True, body=body))) as server,
        pytest.raises(GateworkError, match="Check --base-url"),
    ):
        await ask(server)


async def test_a_prompt_that_is_too_long_is_not_sent_again(ask):
    reply = Reply(400, "This model's maximum context length is 4096 tokens.")
    with ChatServer(in_turn(reply)) as server, pytest.raises(ContextTooSmall):
        await ask(server)


async def test_a_busy_server_is_given_the_pause_it_asks_for(ask, agents, monkeypatch):
    pauses, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    monkeypatch.setattr("gatework.agents.rate_limits.now_ms", lambda: int(sum(pauses) * 1000))
    busy = Reply(429, "Slow down", {"Retry-After": "7"}), Reply(503, "Loading")
    with ChatServer(in_turn(*busy, RED)) as server:
        await ask(server)
    assert round(max(pauses)) == 7
    assert agents.usage("run-1").model_calls == 1


@pytest.mark.parametrize(("headers", "calls"), [(NOW, 5), ({"Retry-After": "3600"}, 1)])
async def test_retries_and_pauses_are_bounded(ask, headers, calls):
    with ChatServer(lambda _: Reply(503, "Loading", headers)) as server:
        with pytest.raises(GateworkError, match="Try again later"):
            await ask(server)
        assert len(server.requests) == calls


async def test_a_base_url_gets_its_own_key_and_nothing_of_openais(ask, environ, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
        environ[name] = KEY
    with ChatServer(lambda _: RED) as server:
        await ask(server)
        await probe(ModelChoice("tiny", server.url), {**environ, "GATEWORK_API_KEY": "own"})
    keyless, keyed = server.requests
    assert "authorization" not in keyless.headers
    assert keyed.headers["authorization"] == "Bearer own"
    assert KEY not in str([keyless.headers, keyed.headers])


def _anthropic(stop="end_turn"):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "claude",
        "content": [{"type": "text", "text": ANSWER}],
        "stop_reason": stop,
        "usage": {"input_tokens": 11, "output_tokens": 3},
    }


def _google(stop="STOP"):
    content = {"role": "model", "parts": [{"text": ANSWER}]}
    return {
        "candidates": [{"content": content, "finishReason": stop}],
        "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 3},
    }


def _answer(name, finished=True):
    if name == "anthropic":
        return Reply(raw=True, body=_anthropic("end_turn" if finished else "max_tokens"))
    if name == "google":
        return Reply(raw=True, body=_google("STOP" if finished else "MAX_TOKENS"))
    usage = {"prompt_tokens": 11, "completion_tokens": 3}
    return Reply(body=RED, usage=usage, finish_reason="stop" if finished else "length")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", PROVIDERS)
async def test_each_provider_is_spoken_to_in_its_own_way(ask, agents, environ, name):
    provider = PROVIDERS[name]
    replies = _answer(name), Reply(503, "Busy", NOW), _answer(name, False), _answer(name)
    with ChatServer(in_turn(*replies, Reply(401, "No."))) as server:
        environ.update({provider.keys[0]: KEY, provider.address_variable: server.origin})
        assert (await ask(server, model=ModelChoice(name))).output == RED
        assert agents.usage("run-1") == Usage(1, 0, 11, 3)
        await ask(server, "Another door.", model=ModelChoice(name))
        assert len(server.requests) == 4
        with pytest.raises(Halt, match=provider.keys[0]):
            await probe(ModelChoice(name), environ)
    request = server.requests[0]
    assert KEY in str(request.headers) and provider.default_model in f"{request.path} {request}"
    assert "Name the colour" in str(request) and "A red door." in str(request)


async def test_ollama_is_asked_not_to_think_unless_it_refuses_that(ask, environ):
    with ChatServer(in_turn(Reply(400, "invalid think value"), RED)) as server:
        environ["OLLAMA_BASE_URL"] = server.url
        await ask(server, model=ModelChoice("ollama"))
    assert [request.get("reasoning_effort") for request in server.requests] == ["none", None]
