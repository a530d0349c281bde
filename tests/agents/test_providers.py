import subprocess
import sys
from dataclasses import replace

import pytest

from gatework.agents import PROVIDERS, Caller, ModelChoice, check_model, found_keys
from gatework.types import Refused

from support.chat_server import ChatServer


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("deepseek", f"deepseek:{PROVIDERS['deepseek'].default_model}"),
        ("deepseek-chat", "deepseek:deepseek-chat"),
        ("gpt-5", "openai:gpt-5"),
        ("claude-sonnet-4-6", "anthropic:claude-sonnet-4-6"),
        ("ollama:qwen3:8b", "ollama:qwen3:8b"),
        ("offline", "offline"),
    ],
)
def test_a_name_finds_its_provider(name, label):
    assert ModelChoice(name).label == label


@pytest.mark.parametrize(
    ("choice", "environ", "remedy"),
    [
        (ModelChoice("acme:big"), {}, "PROVIDER:NAME"),
        (ModelChoice("qwen3:8b"), {"DASHSCOPE_API_KEY": "k"}, "PROVIDER:NAME"),
        (ModelChoice("deepseek"), {"DEEPSEEK_API_KEY": " "}, "Set DEEPSEEK_API_KEY"),
        (ModelChoice("deepseek"), {"DEEPSEEK_API_KEY": "“secret”"}, "Copy the key again"),
        (ModelChoice("m", "localhost:8080"), {}, "--base-url"),
        (ModelChoice("m", "http://localhost:port"), {}, "--base-url"),
        (ModelChoice("m", "http://me:secret@localhost/v1"), {}, "GATEWORK_API_KEY"),
        (ModelChoice("m", "http://localhost/v1?key=secret"), {}, "GATEWORK_API_KEY"),
        (ModelChoice("ollama"), {"OLLAMA_BASE_URL": "nowhere"}, "OLLAMA_BASE_URL"),
    ],
)
def test_a_choice_that_cannot_work_is_refused_with_its_remedy(choice, environ, remedy):
    with pytest.raises(Refused, match=remedy) as raised:
        check_model(choice, environ)
    assert "secret" not in f"{raised.value} {choice.label}"


def test_keys_that_are_set_are_suggested():
    environ = {"GOOGLE_API_KEY": "k", "OPENAI_API_KEY": "", "OLLAMA_API_KEY": "k"}
    assert found_keys(environ) == [
        ("GOOGLE_API_KEY", f"google:{PROVIDERS['google'].default_model}")
    ]


@pytest.mark.anyio
async def test_a_card_may_choose_a_model_but_not_another_provider(agents, card, environ):
    with ChatServer(lambda _: {"colour": "red"}) as server:
        for name in ("DEEPSEEK", "OPENAI"):
            environ.update({f"{name}_API_KEY": "k", f"{name}_BASE_URL": server.url})
        for wanted in ("deepseek:large", "openai:gpt-5"):
            how = {"model": ModelChoice("deepseek:small"), "caller": Caller("run", wanted)}
            await agents.ask(replace(card, model=wanted), {"text": "red"}, **how)
    assert [request["model"] for request in server.requests] == ["large", "small"]


def test_checking_a_model_imports_no_heavy_library():
    script = (
        "import sys; from gatework.agents import *; check_model(ModelChoice('ollama'), {});"
        "print({'pydantic_ai', 'jsonschema', 'openai', 'httpx2'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"
