import asyncio
import json
from dataclasses import replace

import pytest

from gatework.agents import PROVIDERS, ModelChoice
from gatework.agents.answers import read_answer
from gatework.agents.context_limits import ContextLimit
from gatework.agents.messages import Message, Request, ToolSpec
from gatework.agents.providers import endpoint
from gatework.agents.remote_model import RemoteModel
from gatework.agents.think_tags import ThinkTagFilter, without_thinking
from gatework.agents.throttle import Throttle
from gatework.types import GateworkError, Halt

from support.chat_server import ChatServer, Reply, calls, events, in_turn

pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings("error::UserWarning")]
both_ways = pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])
SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
TALK = Request("Be brief.", (Message("user", "What colour?"),), {}, 100)
WORK = replace(TALK, tools=(ToolSpec("read", "Reads a file.", SCHEMA),))
READS = ("read", {"path": "门"}), ("read", {"path": "b"})
SIGNATURE = "c2lnbmVk"


def remote(server, provider="", db=None):
    choice, environ = ModelChoice("tiny", server.url), {}
    if provider:
        known = PROVIDERS[provider]
        choice = ModelChoice(provider)
        environ = {known.keys[0]: "key", known.address_variable: server.origin}
    place = endpoint(choice, environ)
    return RemoteModel(place, Throttle(1), set(), limit=db and ContextLimit(db, place, 0))


def after(request, response):
    kept = json.loads(json.dumps(response.reasoning))
    said = Message("assistant", response.text, response.calls, reasoning=kept)
    results = [Message("tool", f"text {n}", call_id=c.id) for n, c in enumerate(response.calls)]
    return replace(request, messages=(*request.messages, said, *results))


async def round_trip(server, provider, streamed):
    model, shown = remote(server, provider), []
    on_text = shown.append if streamed else None
    first = await model.answer(WORK, on_text)
    last = await model.answer(after(WORK, first), on_text)
    assert [(call.name, json.loads(call.arguments)) for call in first.calls] == list(READS)
    assert (first.text, first.finish, last.text) == ("", "stop", "It is red.")
    assert "".join(shown) == ("It is red." if streamed else "")
    assert last.input_tokens and last.output_tokens
    return server.requests[-1]


def sse(*items):
    return Reply(raw=True, body=events(*items), headers={"Content-Type": "text/event-stream"})


def chunk(text, finish=None, **more):
    return {"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": finish}], **more}


@both_ways
@pytest.mark.parametrize("provider", ["", "deepseek", "qwen", "moonshot"])
async def test_reasoning_goes_back_with_the_tool_results_and_is_never_shown(provider, streamed):
    replies = calls(*READS, reasoning="I should read."), Reply(body="It is red.", reasoning="So.")
    with ChatServer(in_turn(*replies)) as server:
        sent = await round_trip(server, provider, streamed)
    said = sent["messages"][2]
    assert said["reasoning_content"] == "I should read."
    assert not said["content"]
    assert sent.results == ["text 0", "text 1"]


async def test_ollama_gets_its_reasoning_back_under_its_own_name():
    reply = Reply(raw=True, body={"choices": [{"message": {"content": "A", "reasoning": "So."}}]})
    with ChatServer(in_turn(reply, "B")) as server:
        model = remote(server, "ollama")
        *earlier, said = after(WORK, await model.answer(WORK)).messages
        await model.answer(replace(WORK, messages=(*earlier, said, Message("user", "And?"))))
    assert server.requests[1]["messages"][2] == {
        "role": "assistant",
        "content": "A",
        "reasoning": "So.",
    }


async def test_an_interrupted_turn_keeps_its_reasoning_and_loses_the_call_that_never_ran():
    with ChatServer(in_turn(calls(*READS, reasoning="Both."), "Red.")) as server:
        model = remote(server)
        first = await model.answer(WORK)
        await model.answer(after(WORK, replace(first, calls=first.calls[:1])))
    said = server.requests[1]["messages"][2]
    assert said["reasoning_content"] == "Both." and len(said["tool_calls"]) == 1


async def test_reasoning_is_not_sent_to_another_provider():
    with ChatServer(in_turn(calls(*READS, reasoning="Private."), "Red.")) as server:
        first = await remote(server, "deepseek").answer(WORK)
        await remote(server, "openai").answer(after(WORK, first))
    assert "Private" not in str(server.requests[1]) and len(server.requests[1].results) == 2


def _anthropic(blocks, stop, streamed):
    usage = {"input_tokens": 11, "output_tokens": 3}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "c", "usage": usage}
    if not streamed:
        return Reply(raw=True, body=message | {"content": blocks, "stop_reason": stop})
    items = [{"type": "message_start", "message": message | {"content": []}}]
    for index, block in enumerate(blocks):
        fields = [name for name in ("thinking", "signature", "text") if name in block]
        deltas = [{"type": f"{name}_delta", name: block[name]} for name in fields]
        empty = dict.fromkeys(fields, "")
        if "input" in block:
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
            empty = {"input": {}}
        items += [
            {"type": "content_block_start", "index": index, "content_block": block | empty},
            *({"type": "content_block_delta", "index": index, "delta": each} for each in deltas),
            {"type": "content_block_stop", "index": index},
        ]
    end = {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    return sse(*items, end, {"type": "message_stop"})


@both_ways
async def test_anthropic_gets_its_signed_thinking_back_and_all_results_in_one_message(streamed):
    blocks = [{"type": "thinking", "thinking": "I should read.", "signature": SIGNATURE}] + [
        {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": given}
        for n, (name, given) in enumerate(READS)
    ]
    turns = (blocks, "tool_use"), ([{"type": "text", "text": "It is red."}], "end_turn")
    with ChatServer(
        lambda r: _anthropic(*turns[len(r["messages"]) > 1], r.get("stream"))
    ) as server:
        sent = await round_trip(server, "anthropic", streamed)
    _, said, results = sent["messages"]
    assert said["content"] == blocks
    assert [result["tool_use_id"] for result in results["content"]] == ["toolu_0", "toolu_1"]
    assert sent["tools"][0]["name"] == "read" and sent["tool_choice"]["type"] == "auto"


def _google(parts, streamed, finish="STOP"):
    body = {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": finish}],
        "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 3},
    }
    return sse(body) if streamed else Reply(raw=True, body=body)


@both_ways
async def test_google_gets_its_thought_signature_back_on_the_same_call(streamed):
    parts = [{"functionCall": {"name": name, "args": given}} for name, given in READS]
    parts[0]["thoughtSignature"] = SIGNATURE
    answer = [{"text": "So.", "thought": True}, {"text": "It is red."}]
    with ChatServer(in_turn(_google(parts, streamed), _google(answer, streamed))) as server:
        sent = await round_trip(server, "google", streamed)
    _, said, results = sent["contents"]
    assert [part.get("thoughtSignature") for part in said["parts"]] == [SIGNATURE, None]
    assert [part["functionResponse"]["name"] for part in results["parts"]] == ["read", "read"]


@pytest.mark.parametrize("provider", ["", "deepseek", "qwen", "moonshot", "ollama", "openai"])
async def test_beside_tools_neither_a_format_nor_a_call_is_forced(provider):
    with ChatServer(in_turn({"path": "a"})) as server:
        await remote(server, provider).answer(replace(WORK, schema=SCHEMA))
    [sent] = server.requests
    assert sent.tools == ["read"] and sent["tool_choice"] == "auto"
    assert "response_format" not in sent


async def test_a_model_without_tools_is_refused_after_one_call():
    with (
        ChatServer(in_turn(Reply(400, "tiny does not support tools"))) as server,
        pytest.raises(GateworkError, match=r"does not support tools.*--model"),
    ):
        await remote(server).answer(WORK)


@both_ways
async def test_broken_arguments_arrive_as_written_and_do_not_spoil_the_next_turn(streamed):
    with ChatServer(in_turn(calls(("read", '{"path": '), ("read", "")), "Sorry.")) as server:
        model = remote(server)
        first = await model.answer(WORK, print if streamed else None)
        await model.answer(after(WORK, first))
    assert [call.arguments for call in first.calls] == ['{"path": ', "{}"]
    for call in server.requests[1]["messages"][2]["tool_calls"]:
        assert isinstance(json.loads(call["function"]["arguments"]), dict)


async def test_calls_without_ids_and_with_objects_for_arguments_are_read():
    wanted = [{"function": {"name": name, "arguments": given}} for name, given in READS]
    reply = Reply(raw=True, body={"choices": [{"message": {"tool_calls": wanted}}]})
    with ChatServer(in_turn(reply, "It is red.")) as server:
        sent = await round_trip(server, "", streamed=False)
    assert len({message["tool_call_id"] for message in sent["messages"][3:]}) == 2


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("\n<think>Blue?</think>\n\n门是红的。", "门是红的。"),
        ("Red<think>Sure?</think>, <think></think>yes.", "Red, yes."),
        ("<think>Blue, or", ""),
        ("It opens with `<think>` and ends with `</think>`", None),
        ("The <think> tag opens it.", None),
        ("1 < 2, <thin> and <thi", None),
    ],
)
async def test_thinking_is_left_out_wherever_the_pieces_break(written, said):
    said = written if said is None else said
    for size in range(1, len(written) + 1):
        speech = ThinkTagFilter()
        pieces = [speech.feed(written[at : at + size]) for at in range(0, len(written), size)]
        assert "".join(pieces) + speech.end(finished=True) == said
    assert without_thinking(written) == said


async def test_plain_text_streams_in_pieces_without_think_tags():
    shown = []
    with ChatServer(in_turn("<think>Blue?</think>\nThe door is red.")) as server:
        response = await remote(server).answer(TALK, shown.append)
    assert len(shown) > 1 and "".join(shown) == response.text == "The door is red."
    assert "response_format" not in server.requests[0]


async def test_a_model_that_thinks_without_an_opening_tag_is_not_streamed_again():
    shown = []
    with ChatServer(lambda _: "Blue?\n</think>\n\nRed.") as server:
        model = remote(server)
        assert (await model.answer(TALK)).text == "Red."
        await model.answer(TALK, shown.append)
    assert shown == ["Red."]


@pytest.mark.parametrize(
    ("provider", "switch"),
    [
        ("deepseek", {"thinking": {"type": "disabled"}}),
        ("moonshot", {"thinking": {"type": "disabled"}}),
        ("qwen", {"enable_thinking": False}),
        ("ollama", {"reasoning_effort": "none"}),
    ],
)
async def test_thinking_is_switched_off_as_each_provider_documents(provider, switch):
    with ChatServer(in_turn("Red.")) as server:
        await remote(server, provider).answer(WORK)
    [sent] = server.requests
    assert {key: sent[key] for key in sent if "think" in key or "reason" in key} == switch
    assert "strict" not in sent["tools"][0]["function"]


@both_ways
@pytest.mark.parametrize("reason", ["insufficient_system_resource", "aborted"])
async def test_an_answer_that_the_server_gave_up_on_is_asked_for_again(streamed, reason):
    with ChatServer(in_turn(Reply(body="<think>It is", finish_reason=reason), "Red.")) as server:
        response = await remote(server, "deepseek").answer(TALK, print if streamed else None)
    assert response.text == "Red."


@pytest.mark.parametrize(
    "refusal",
    [
        "This model only support stream mode, please enable the stream parameter",
        "parameter.enable_thinking must be set to false for non-streaming calls",
    ],
)
async def test_a_model_whose_thinking_needs_streaming_is_streamed_from_then_on(refusal):
    def respond(request):
        if "enable_thinking" in request:
            return Reply(400, "The value of the enable_thinking parameter is restricted to True.")
        return Reply(body="Red.", reasoning="Hm.") if request.get("stream") else Reply(400, refusal)

    with ChatServer(respond) as server:
        model = remote(server, "qwen")
        assert [(await model.answer(TALK)).text for _ in range(2)] == ["Red.", "Red."]
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    "refusal",
    [
        Reply(400, "Unknown field: stream_options"),
        Reply(raw=True, body={"choices": [{"message": {"content": "Red."}}]}),
    ],
)
async def test_a_server_that_cannot_stream_gives_its_text_in_one_piece(refusal):
    shown = []
    with ChatServer(lambda request: refusal if request.get("stream") else "It is red.") as server:
        model = remote(server)
        for _ in range(2):
            await model.answer(TALK, shown.append)
    assert shown == ["It is red."] * 2 and len(server.requests) == 3


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("", sse(chunk("It is"))),
        ("", sse(chunk("It is"), {"error": {"message": "Overloaded"}})),
        ("google", _google([{"text": "It is"}], streamed=True, finish=None)),
    ],
)
async def test_a_stream_that_breaks_off_is_an_error_and_shows_nothing_twice(provider, reply):
    shown = []
    with ChatServer(in_turn(reply)) as server:
        with pytest.raises(GateworkError, match=r"broke off|Overloaded"):
            await remote(server, provider).answer(TALK, shown.append)
        assert shown == ["It is"]


async def test_a_stream_is_tried_again_until_it_shows_something():
    shown = []
    with ChatServer(in_turn(Reply(503, "Wait", {"Retry-After": "0"}), "Red.")) as server:
        await remote(server).answer(TALK, shown.append)
    assert shown == ["Red."]


async def test_running_totals_in_a_stream_are_not_added_up():
    counts = [{"prompt_tokens": 9, "completion_tokens": n, "total_tokens": 9 + n} for n in (1, 2)]
    reply = sse(chunk("Re", usage=counts[0]), chunk("d.", "eos", usage=counts[1]))
    with ChatServer(in_turn(reply)) as server:
        response = await remote(server).answer(TALK, print)
    assert (response.finish, response.input_tokens, response.output_tokens) == ("stop", 9, 2)


@both_ways
@pytest.mark.parametrize("reason", ["length", "max_tokens"])
async def test_text_that_hit_the_length_limit_is_never_complete(streamed, reason):
    with ChatServer(in_turn(Reply(body="It is", finish_reason=reason))) as server:
        response = await remote(server).answer(TALK, print if streamed else None)
    assert "length limit" in read_answer(response, {}).fault.en


@both_ways
async def test_a_tool_result_cut_to_2000_tokens_is_noticed(db, streamed):
    usage = {"prompt_tokens": 2000, "completion_tokens": 2}
    with ChatServer(in_turn(calls(READS[0]), Reply(body="Red.", usage=usage))) as server:
        model = remote(server, db=db)
        *earlier, result = after(WORK, await model.answer(WORK)).messages
        long = replace(WORK, messages=(*earlier, replace(result, text="门是红色的。" * 2000)))
        assert (await model.answer(long, print if streamed else None)).finish == "cut"


async def test_a_429_on_the_seventh_chunk_waits_and_keeps_the_others(ask, monkeypatch):
    pauses, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    monkeypatch.setattr("gatework.agents.rate_limits.now_ms", lambda: int(sum(pauses) * 1000))
    replies = [{"colour": "red"}] * 10
    replies.insert(6, Reply(429, "Slow down", {"Retry-After": "7"}))
    with ChatServer(in_turn(*replies)) as server:
        answers = await asyncio.gather(*(ask(server, f"Chunk {n}") for n in range(10)))
    assert [answer.output for answer in answers] == [{"colour": "red"}] * 10
    assert len(server.requests) == 11 and [seconds for seconds in pauses if seconds] == [7]


async def test_a_401_on_a_stream_names_the_setting_without_retries():
    with ChatServer(in_turn(Reply(401, "No."))) as server, pytest.raises(Halt, match="_API_KEY"):
        await remote(server).answer(TALK, print)
