"""A person reads the plugins' messages in their language, and a model reads them in English."""

import base64
import hashlib
import json

import pytest

from gatework.agents import ModelChoice
from gatework.plugins.judge_choice import JudgeChoice
from gatework.plugins.mcp import parse_servers
from gatework.plugins.policy.allow import Allow
from gatework.plugins.policy.secrets import checked
from gatework.plugins.tools.make_tool import proposing
from gatework.plugins.tools.proposal_drafts import call_draft, memory_draft
from gatework.plugins.workspaces.paths import check_new, confined
from gatework.plugins.workspaces.trees import Trees, Workspace
from gatework.types import Draft, Halt, Phrase, Refused, speaking


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: Allow({"folder": []}), "[allow] 中没有设置项 'folder'"),
        (lambda: parse_servers({"a": {"command": "a", "env": 1}}), 'env = {NAME = "value"}。'),
        (lambda: checked({"key": []}, []), "请写成 {secret: NAME} 或文本"),
        (lambda: confined("../{a}"), "'../{a}' 不是工作区内的路径"),
        (lambda: check_new(["A.py"], ["a.py"]), "会与 a.py 冲突"),
    ],
)
def test_a_refusal_is_in_the_spoken_language(act, words):
    with speaking("zh"), pytest.raises(Refused) as raised:
        act()

    assert words in str(raised.value)
    assert raised.value.words.en.isascii()


@pytest.mark.parametrize(
    "make", [lambda: call_draft("mail", "send", {}), lambda: memory_draft("desk/clerk", "Tea")]
)
def test_a_tools_draft_changes_only_its_title_and_remarks_with_the_language(make):
    english = proposing(make())
    with speaking("zh"):
        chinese = proposing(make())

    assert not chinese.drafts[0].title.isascii()
    assert chinese.text == english.text
    assert chinese.drafts[0].name == english.drafts[0].name


def test_a_model_reads_a_skills_own_title_as_it_was_written():
    assert "记住茶" in proposing(Draft("memory", "记住茶", {"agent": "a/b", "text": "茶"})).text


def test_a_judges_error_names_its_own_settings_in_both_languages():
    choice = JudgeChoice(ModelChoice("offline"), named=True, own_server=True)
    with speaking("zh"), pytest.raises(Halt) as raised, choice.naming_its_settings():
        raise Halt(Phrase("Pass --model.", "请设置 GATEWORK_API_KEY。"))

    assert raised.value.words.en == "Pass --verifier-model."
    assert str(raised.value) == raised.value.words.zh == "请设置 GATEWORK_VERIFIER_API_KEY。"


def test_a_workspaces_bytes_are_stored_as_base64_and_described_in_either_language(db):
    trees, content = Trees(db), b"\0\xff"
    ws = trees.write(Workspace(), {"a.bin": content})

    text = json.dumps(base64.b64encode(content).decode())
    assert ws.changes == {"a.bin": f"$blob:{hashlib.sha256(text.encode()).hexdigest()}"}
    assert trees.read(ws, "a.bin") == content
    assert "二进制文件" in trees.diff(ws, language="zh")
    with speaking("zh"):
        assert "Binary file" in trees.diff(ws)
