"""A person reads their own language, and a model is sent the same in either."""

from dataclasses import replace

import pytest

from gatework.agents import (
    BadAnswer,
    Caller,
    InvalidCard,
    Limits,
    ModelChoice,
    Tool,
    ToolSpec,
    check_model,
    parse_card,
)
from gatework.types import GateworkError, Halt, Phrase, Refused, speaking

from support.chat_server import ChatServer, Reply, calls, in_turn

pytestmark = pytest.mark.anyio


def test_a_missing_key_is_named():
    with speaking("zh"), pytest.raises(Refused, match="需要密钥。请设置 DEEPSEEK_API_KEY"):
        check_model(ModelChoice("deepseek"), {})


def test_a_cards_faults_are_named(card_text):
    text = card_text.replace("type: object", "type: array", 1).replace("## Steps", "")
    with speaking("zh"), pytest.raises(InvalidCard) as raised:
        parse_card(text, "painter.md")
    assert [problem.message for problem in raised.value.problems] == [
        "`input` 不是可用的 JSON Schema：必须包含 `type: object`。",
        "请添加 `## Steps` 一节。",
    ]


async def test_a_servers_refusal_shows_the_key_in_neither_language(ask, environ):
    environ["GATEWORK_API_KEY"] = "sk-made-up"
    refusal = in_turn(Reply(401, "Bad {key} sk-made-up."))
    with ChatServer(refusal) as server, speaking("zh"), pytest.raises(Halt) as raised:
        await ask(server)
    assert "拒绝访问（401: Bad {key} [key]）。请检查 GATEWORK_API_KEY" in str(raised.value)
    assert "(401: Bad {key} [key]). Check GATEWORK_API_KEY" in raised.value.words.en


async def test_a_bad_answer_is_explained_to_the_model_in_english(ask):
    with (
        ChatServer(lambda _: "Red.") as server,
        speaking("zh"),
        pytest.raises(BadAnswer, match="可用的回答：其中没有 JSON 对象。"),
    ):
        await ask(server)
    assert "it holds no JSON object" in server.requests[1]["messages"][-1]["content"]


async def test_a_tools_error_and_a_limit_reach_a_model_in_english(agents, card):
    async def shut(arguments, use):
        raise GateworkError(Phrase("It is shut.", "门关着。"))

    async def work(language, caller):
        with speaking(language):
            return await agents.ask(
                replace(card, limits=Limits(turns=1)),
                "A door.",
                model=ModelChoice("tiny", server.url),
                caller=caller,
                tools=[Tool(ToolSpec("look", "Looks.", {"type": "object"}), shut)],
            )

    with ChatServer(in_turn(calls(("look", {})), {"colour": "red"})) as server:
        chinese = await work("zh", Caller("a", "step"))
        english = await work("en", Caller("b", "step"))
        delegated = await work("zh", Caller("c", "step", parent="elder", parent_turn=1))
    assert chinese.missing == "painter 已达到上限（1 轮），回答可能不完整。"
    assert english.cached and delegated.missing == english.missing != chinese.missing
