import pytest

from gatework import Refused

ASKING = """
from gatework import plugin

@plugin("desk.ask")
async def ask(ctx, agent, input, grants):
    return await ctx.ask(agent, input)
"""


def test_ask_returns_only_after_the_drafts_are_decided(desk):
    desk.card(memory=True)
    desk.proposes = ["memory"]
    desk.write("plugins.py", ASKING)
    run = desk.ask(("remember", {"text": "Tea at four."}), uses="desk.ask", says="Noted.")

    assert run.status == "waiting"
    assert desk.gatework.approve(*run.waits).outputs["asked"] == "Noted."


def test_ask_fails_rather_than_return_an_unfinished_answer(desk):
    desk.card(memory=True, limits={"tool_calls": 1})
    desk.write("plugins.py", ASKING)
    run = desk.ask(*[("recall", {})] * 3, uses="desk.ask")

    assert run.status == "failed"
    assert "tool" in run.error
    assert "limit" in run.error


def test_the_settings_give_one_agent_its_own_model(desk, opened, serve):
    desk.card()
    desk.card("porter")
    asked = []
    server = serve(lambda request: asked.append(request.body["model"]) or "Hello.")
    gatework = opened(server, agents={"porter": "small"})

    gatework.chat("clerk", "Hello.")
    gatework.chat("porter", "Hello.")

    assert asked == ["scripted", "small"]


@pytest.mark.parametrize("agents", [{"verifier": "small"}, {"clerk": 3}, {"clerk": "offline"}])
def test_a_wrong_model_for_an_agent_is_refused(opened, agents):
    with pytest.raises(Refused, match=r"under \[agents\]"):
        opened(agents=agents).runs()
