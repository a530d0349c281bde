import sys
from pathlib import Path

import pytest
import tomlkit

from gatework import NotLanded, Refused

SERVER = Path(__file__).parents[2] / "support" / "mail_server.py"


def configure(desk, **table):
    desk.card(tools=["mcp:mail"])
    settings = tomlkit.dumps({"mcp": {"mail": table}})
    (desk.home / "gatework.toml").write_text(settings, encoding="utf-8")


@pytest.fixture
def outbox(desk, tmp_path):
    outbox = tmp_path / "outbox.txt"
    env = {"OUTBOX": str(outbox)}
    configure(desk, command=sys.executable, args=[str(SERVER)], env=env, read_only=["variable"])
    return outbox


def test_only_what_the_user_calls_read_only_runs_without_approval(desk, outbox, monkeypatch):
    monkeypatch.setenv("GATEWORK_API_KEY", "made-up")
    run = desk.ask(
        ("mail_variable", {"name": "OUTBOX"}),
        ("mail_variable", {"name": "GATEWORK_API_KEY"}),
        ("mail_send", {"text": "你好"}),
        ("mail_send", {"text": ""}),
    )
    assert desk.told()[:2] == [str(outbox), "unset"]
    assert not outbox.exists()
    [letter] = [wait for wait in run.waits if "你好" in wait.detail["preview"]]

    with pytest.raises(NotLanded, match="mail reported an error") as partly:
        desk.gatework.approve_all(run.id)
    done = desk.gatework.reject(*partly.value.run.waits)

    assert outbox.read_text(encoding="utf-8") == "你好"
    assert done.outputs["asked"]["proposals"][0]["receipt"] == {"reply": "Sent as no. 1."}
    with pytest.raises(Refused, match="cannot be undone"):
        desk.gatework.undo(letter.id)


def test_a_call_whose_reply_was_lost_stays_unknown_and_is_never_repeated(desk, outbox, opened):
    run = desk.ask(("mail_send", {"text": "last words"}))
    with pytest.raises(NotLanded, match="no reply came"):
        desk.gatework.approve(*run.waits)

    later = opened()
    assert later.resume(run.id).status == "failed"
    with pytest.raises(Refused, match="is unknown"):
        later.approve(*run.waits)
    assert outbox.read_text(encoding="utf-8") == "last words"


@pytest.mark.parametrize("args", [None, ["-c", "pass"], ["-c", "import sys; sys.stdin.read()"]])
def test_a_server_that_does_not_start_is_named_with_its_setting(desk, tmp_path, args):
    command = sys.executable if args else str(tmp_path / "absent")
    configure(desk, command=command, args=args or [], timeout_seconds=0.5)
    assert "mail did not start" in desk.ask().error


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({}, "no usable command"),
        ({"command": "x", "read_only": "send"}, "no usable read_only"),
        ({"command": "x", "readonly": []}, "no setting 'readonly'"),
    ],
)
def test_a_wrong_server_table_is_refused(desk, opened, table, words):
    configure(desk, **table)
    with pytest.raises(Refused, match=words):
        opened().runs()
