import json

import pytest

from gatework.agents import Caller, ContextTooSmall, ModelChoice, Tool, ToolResult, ToolSpec
from gatework.agents.cards import parse_card
from gatework.agents.schemas import open_parts
from gatework.runtime.catalogue import Catalogue
from gatework.types import GateworkError, Halt

from support import provider_errors as errors
from support import provider_servers as servers
from support.chat_server import ChatServer, Reply, in_turn

pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings("error::UserWarning")]
RED = {"colour": "red"}


@pytest.fixture
def refused(ask, environ):
    """The error that one such reply gives. A second call fails the test."""

    async def refused(provider, reply):
        with ChatServer(in_turn(reply)) as server, pytest.raises(GateworkError) as raised:
            environ.update(servers.environment(provider, server))
            await ask(server, model=ModelChoice(provider))
        return raised.value

    return refused


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        *(("openai", reply) for reply in errors.OPENAI_NO_CREDIT.values()),
        ("anthropic", errors.ANTHROPIC_CREDIT),
        ("anthropic", errors.ANTHROPIC_OWN_LIMIT),
        ("anthropic", errors.ANTHROPIC_SPEND_CAP),
        ("google", errors.GEMINI_DAY),
        ("deepseek", errors.DEEPSEEK_BALANCE),
        ("moonshot", errors.KIMI_BALANCE),
        ("moonshot", errors.KIMI_DAY),
        ("qwen", errors.QWEN_ARREARS),
        ("qwen", errors.QWEN_FREE_TIER),
    ],
)
async def test_no_credit_or_quota_stops_the_run_at_the_first_call(refused, provider, reply):
    error = await refused(provider, reply)
    assert isinstance(error, Halt) and error.code == "no-balance"
    assert reply.body["error"]["message"][:40].rstrip(".") in str(error)


@pytest.mark.parametrize(
    ("provider", "reply"),
    [("anthropic", errors.ANTHROPIC_REGION), ("openai", errors.OPENAI_REGION)],
)
async def test_a_region_is_not_a_bad_key(refused, provider, reply):
    error = await refused(provider, reply)
    assert isinstance(error, Halt) and error.code == "region" and "API_KEY" not in str(error)


async def test_kimis_too_long_asks_for_a_split(refused):
    assert isinstance(await refused("moonshot", errors.KIMI_TOO_LONG), ContextTooSmall)


@pytest.mark.parametrize(
    ("provider", "reply"), [("qwen", errors.QWEN_MODERATION), ("moonshot", errors.KIMI_MODERATION)]
)
async def test_moderation_fails_one_input_and_is_not_sent_again(refused, provider, reply):
    error = await refused(provider, reply)
    assert error.code == "filtered" and not isinstance(error, Halt)


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("qwen", errors.QWEN_TOKENS_A_MINUTE),
        ("moonshot", errors.KIMI_OVERLOADED),
        ("anthropic", errors.ANTHROPIC_OVERLOADED),
        ("google", errors.GEMINI_MINUTE),
    ],
)
async def test_a_limit_that_passes_is_waited_out(ask, environ, hurried, provider, reply):
    with ChatServer(in_turn(*[reply] * 6, Reply(401, "Got here."))) as server:
        environ.update(servers.environment(provider, server))
        with pytest.raises(Halt, match="Got here"):
            await ask(server, model=ModelChoice(provider))


@pytest.fixture
def talker(card_text):
    start, end = card_text.index("input:"), card_text.index("limits:")
    return parse_card(card_text[:start] + card_text[end:], "agents/talker.md")


@pytest.mark.parametrize("name", ["openai:gpt-6-astra", "openai:gpt-unheard-of", "by-address"])
async def test_a_model_that_refuses_tools_on_chat_completions_works(agents, environ, talker, name):
    async def look(arguments, use):
        return ToolResult("It is red.")

    tool = Tool(ToolSpec("look", "Looks.", {"type": "object", "properties": {}}), look)
    with ChatServer(servers.openai_that_always_reasons) as server:
        environ.update(servers.environment("openai", server))
        model = ModelChoice(name, "" if ":" in name else server.url)
        reply = await agents.ask(
            talker, "Look.", model=model, caller=Caller("r", "s"), tools=[tool]
        )
    assert reply.output == "It is red."
    first, second = (one for one in server.requests if one.path.endswith("/responses"))
    assert first["store"] is second["store"] is False
    assert len(server.requests) == (2 if "astra" in name else 3)
    assert "astra" not in name or "sealed" in json.dumps(second["input"])


async def test_qwen_plus_heeds_the_output_limit(agents, environ, talker):
    with (
        ChatServer(servers.qwen_plus) as server,
        pytest.raises(GateworkError, match="length limit"),
    ):
        environ.update(servers.environment("qwen", server))
        await agents.ask(talker, "Talk.", model=ModelChoice("qwen"), caller=Caller("r", "s"))
    assert [request["max_tokens"] for request in server.requests] == [100, 200]


@pytest.mark.parametrize(
    ("declared", "held"),
    [
        ("{type: object, additionalProperties: {type: string}}", False),
        ("{type: object}", False),
        ("{description: Anything.}", False),
        ("{type: object, properties: {door: {type: string}}}", True),
    ],
)
async def test_free_keys_arrive_from_anthropic(agents, environ, card_text, declared, held):
    text = card_text.replace("quote: {type: string, maxLength: 60}", f"things: {declared}")
    card, answer = parse_card(text, "painter.md"), RED | {"things": {"door": "red"}}
    with ChatServer(servers.anthropic(answer)) as server:
        environ.update(servers.environment("anthropic", server))
        reply = await agents.ask(
            card, "A door.", model=ModelChoice("anthropic"), caller=Caller("r", "s")
        )
    assert reply.output == answer
    assert ("format" in server.requests[0].get("output_config", {})) == held
    assert open_parts(card.output) == ([] if held else ["$.things"])


def test_anthropic_can_hold_a_model_to_every_built_in_card(tmp_path):
    from anthropic import transform_schema

    files = [file for file in Catalogue(tmp_path).files() if file.suffix == ".md"]
    cards = [parse_card(file.read_text(encoding="utf-8"), file) for file in files]
    assert len(cards) > 10
    for card in cards:
        assert not open_parts(card.output), card.name
        assert not card.output or transform_schema(card.output)


def test_check_warns_of_free_keys_and_lets_the_card_pass(cli, card_text, tmp_path):
    card = tmp_path / "painter.md"
    card.write_text(card_text.replace("{type: string, maxLength: 60}", "{type: object}"))
    [found] = cli("check", card, "--json")
    assert (found["code"], found["line"], found["warning"]) == ("open-schema", 7, True)
    assert "$.quote" in found["message"]
