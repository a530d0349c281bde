import pytest

from gatework.agents import Agents, Caller, ContextTooSmall, ModelChoice, Tool, ToolResult, ToolSpec

from support import provider_servers as servers
from support.chat_server import ChatServer, Reply, calls

pytestmark = pytest.mark.anyio
RED = {"colour": "red"}


def words(tokens, word="door"):
    return f"{word} " * int(tokens * 3.5 / 5)


async def test_a_limit_that_cut_once_is_known_to_the_next_command(db, card, ask):
    with ChatServer(servers.Ollama(lambda _: RED, 4096)) as server:
        model = ModelChoice("tiny", server.url)
        with pytest.raises(ContextTooSmall):
            await ask(server, words(9000))
        later = Agents(db, {})
        assert later.input_budget(card, model) > 10_000
        with pytest.raises(ContextTooSmall):
            await later.ask(card, words(4700), model=model, caller=Caller("r", "s"))
        assert 3000 < later.input_budget(card, model) < 4096
        assert (await ask(server, words(later.input_budget(card, model)))).output == RED
        assert later.input_budget(card, ModelChoice("tiny", server.url, 8192)) > 7000


async def test_a_count_that_met_a_usual_size_by_chance_is_forgotten(agents, card, ask):
    counts = [2048, 3000, 2047]
    with ChatServer(
        lambda _: Reply(body=RED, usage={"prompt_tokens": counts.pop(0), "completion_tokens": 1})
    ) as server:
        with pytest.raises(ContextTooSmall):
            await ask(server, words(3500))
        await ask(server, words(3600))
        assert (await ask(server, words(2100))).output == RED


@pytest.mark.parametrize(
    ("context", "chosen", "planned"),
    [
        (2048, 0, 2048),
        (32768, 0, 32768),
        (262144, 0, 64000),
        (4096, 32768, 4096),
        (32768, 8192, 8192),
    ],
)
async def test_ollama_is_asked_for_its_context(
    agents, environ, card, ask, context, chosen, planned
):
    model = ModelChoice("ollama", "", chosen)
    with ChatServer(servers.Ollama(lambda _: RED, context)) as server:
        environ.update(servers.environment("ollama", server))
        await ask(server, model=model)
    assert planned - 700 < agents.input_budget(card, model) < planned


async def test_the_very_first_prompt_that_is_slightly_too_long_is_noticed(environ, ask):
    with ChatServer(servers.Ollama(lambda _: RED, 4096)) as server, pytest.raises(ContextTooSmall):
        environ.update(servers.environment("ollama", server))
        await ask(server, words(4700), model=ModelChoice("ollama", "", 32768))


def reader(tokens):
    async def read(arguments, use):
        return ToolResult(words(tokens, "wall"))

    return Tool(ToolSpec("read", "Reads.", {"type": "object", "properties": {}}), read)


def reads_twice(request):
    return RED if len(request.results) > 1 else calls(("read", {}))


async def test_a_history_that_ollama_would_drop_is_trimmed_instead(environ, ask):
    ollama = servers.Ollama(reads_twice, 4096)
    with ChatServer(ollama) as server:
        environ.update(servers.environment("ollama", server))
        model = ModelChoice("ollama", "", 32768)
        reply = await ask(server, words(1200), model=model, tools=[reader(2000)])
    assert reply.output == RED
    assert "door door" in ollama.read[-1][0]["content"]


async def test_an_answer_without_its_question_is_not_taken_from_an_older_ollama(environ, ask):
    answers = ["Not JSON. " * 60, RED]
    ollama = servers.Ollama(lambda _: answers.pop(0), 4096, tells=False)
    with ChatServer(ollama) as server, pytest.raises(ContextTooSmall):
        environ.update(servers.environment("ollama", server))
        await ask(server, words(4250), model=ModelChoice("ollama", "", 32768))
    assert len(ollama.read) == 2 and "door" not in str(ollama.read[-1])
