import json
import re
import sys
from pathlib import Path

import pytest

from gatework.effects import Decider

from support.notes import ARTICLE, CHINESE, RISE, landed

GROWTH = "票价降到一元之后，夜班公交的客流量增长了30%。"
CLASS = {"category": "borrow", "reason": "A fare cut that worked."}
VERDICT = {"verdict": "supported"}


def tasks(text):
    return re.findall(r"^=== (?:Task|任务) (T\w{6})\W+(?:role|角色)\W+([\w-]+)", text, re.M)


def answers(text):
    """Answer as a chat would, from the text alone."""
    made = {}
    for label, agent in tasks(text):
        before, _, rest = text.partition(label)
        own = rest.partition("\n===")[0]
        if agent == "classifier":
            made[label] = CLASS
        elif agent == "verifier":
            made[label] = {
                "verdicts": [{"id": id, **VERDICT} for id in re.findall(r'"id": "(.*?)"', own)]
            }
        else:
            quote = GROWTH if "\nChinese\n" in own and GROWTH in before + own else RISE
            made[label] = {"points": [{"claim": quote, "quote": quote}]}
    return made


@pytest.fixture
def started(cli, save, vault):
    save("buses.md", ARTICLE)
    folder = save("夜班.md", CHINESE).parent
    return cli("notes", folder, "--to", vault, "--model", "paste").stdout


@pytest.fixture
def reply(cli, tmp_path):
    def reply(said, *flags, status=0):
        text = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False)
        (tmp_path / "reply.txt").write_text(f"好的！\n```json\n{text}\n```", encoding="utf-8")
        return cli("paste", "last", "--reply", "reply.txt", *flags, status=status)

    return reply


def test_two_pastes_lead_to_proposals(started, cli, reply, opened, vault):
    assert "gatework paste " in started
    writing = cli("paste", "last").stdout
    for once in (RISE, GROWTH, "You are the classifier", "You are the note-taker"):
        assert writing.count(once) == 1

    verifying = reply(answers(writing))
    assert "NEW conversation" in verifying.stderr
    assert {agent for _, agent in tasks(verifying.stdout)} == {"verifier"}
    assert CLASS["reason"] not in verifying.stdout
    assert "gatework review" in reply(answers(verifying.stdout)).stdout

    gatework = opened()
    gatework.approve(*gatework.waits(), by=Decider("me", "cli", True))
    notes = "".join(landed(vault).values())
    assert RISE in notes
    assert GROWTH in notes


def test_after_a_cut_reply_only_the_rest_is_asked_for_with_what_to_mend(started, cli, reply):
    first = cli("paste", "last", "--json")
    assert Path(first["file"]).read_text(encoding="utf-8") == first["text"]
    made = answers(first["text"])
    wrong, *_, cut = made
    made[wrong] = {"category": "poetry"}
    second = reply(json.dumps(made)[:-3], "--json")
    assert (len(second["accepted"]), list(second["refused"])) == (2, [wrong, cut])

    again = cli("paste", "last", "--lang", "zh").stdout
    assert {label for label, _ in tasks(again)} == {wrong, cut}
    assert again.count("需要改正") == 2
    assert "cut off" in again
    stale = reply(dict.fromkeys(second["accepted"], CLASS), status=2)
    assert "answers no task that waits" in stale.stderr


def test_what_does_not_fit_one_text_comes_in_the_next(started, cli, reply):
    first = cli("paste", "last", "--tokens", 1000, "--json")
    second = reply(answers(first["text"]), "--tokens", 1000, "--json")
    assert (first["texts"], second["texts"], second["verifying"]) == (2, 1, False)
    assert (first["text"] + second["text"]).count(GROWTH) == 1


def test_a_program_takes_notes_from_start_to_proposal(cli, save, tmp_path):
    every = {**CLASS, "points": [{"claim": RISE, "quote": RISE}]}
    (tmp_path / "model.py").write_text(
        "import json, re, sys\n"
        """ids = re.findall('"id": "(.*?)"', sys.stdin.read())\n"""
        f"verdicts = [dict({VERDICT}, id=id) for id in ids]\n"
        f"print(json.dumps(dict(verdicts=verdicts) if ids else {every}))\n",
        encoding="utf-8",
    )
    run = cli("notes", save(), "--model", f'command:"{sys.executable}" model.py', "--json")
    assert run["usage"]["model_calls"] == 3
    assert [wait["kind"] for wait in run["waits"]] == ["approval"]
