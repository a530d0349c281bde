import pytest

from gatework.agents import Caller, ModelChoice, parse_card
from gatework.agents.answer_language import fields_not_in

from support.chat_server import ChatServer, in_turn

ENGLISH, CHINESE = (
    {"colour": "red", "quote": "The door is painted red."},
    {"colour": "red", "quote": "门是红色的。"},
)


@pytest.mark.parametrize(
    ("language", "text", "wrong"),
    [
        ("zh", "Ridership rose by 30% after the cut.", True),
        ("zh", "Ridership in 杭州 rose by 30% after the city cut the fare.", True),
        ("zh", "Rust 的 borrow checker 不允许 use after free。", False),
        ("zh", "用 git rebase onto main branch 即可完成变基。", False),
        ("zh", "#AI #LLM #Rust #Python #Agents https://example.com/a-b", False),
        ("zh", "Visual Studio Code", False),
        ("en", "票价降到一元之后，客流量增长了30%。", True),
        ("en", "The 发改委 cut the price of fuel.", False),
    ],
)
def test_a_sentence_is_told_from_a_name(language, text, wrong):
    output = {"points": [{"claim": text, "quote": "A quote stays as it is, 引文保持原样不变。"}]}
    assert fields_not_in(language, output, ["claim"]) == ["claim"] * wrong


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("replies", "output", "unheeded"),
    [
        ([CHINESE], CHINESE, None),
        ([ENGLISH, CHINESE], CHINESE, None),
        ([ENGLISH, ENGLISH], ENGLISH, "zh"),
        ([ENGLISH, "No JSON."], ENGLISH, "zh"),
        (["No JSON.", ENGLISH], ENGLISH, "zh"),
    ],
)
async def test_it_is_asked_again_once_and_replays(agents, card_text, replies, output, unheeded):
    card = parse_card(card_text.replace("limits:", "in_language: [quote]\nlimits:"), "painter.md")
    with ChatServer(in_turn(*replies)) as server:
        how = {"model": ModelChoice("tiny", server.url), "caller": Caller("r", "s")}
        for _ in range(2):
            reply = await agents.ask(card, {"text": "A door.", "language": "Chinese"}, **how)
            assert (reply.output, reply.unheeded) == (output, unheeded)
    assert agents.usage("r").model_calls == len(replies)
    assert replies[0] != ENGLISH or "in Chinese" in server.requests[1]["messages"][-1]["content"]
