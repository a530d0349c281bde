import os
import subprocess
import sys

import pytest

MINE = "我卖了车。\n\nI ride now."


@pytest.fixture
def gatework(opened, tmp_path):
    gatework = opened()
    gatework.run("post", {"angle": "I sold my car.", "platforms": "x", "to": str(tmp_path / "out")})
    return gatework


def test_a_file_or_standard_input_replaces_the_text(gatework, cli, tmp_path):
    (tmp_path / "new.txt").write_bytes(MINE.replace("\n", "\r\n").encode("utf-16"))

    assert MINE in cli("edit", gatework.waits()[0].id[:6], "--file", "new.txt").stdout

    command = [sys.executable, "-m", "gatework", "edit", gatework.waits()[0].id, "--file", "-"]
    subprocess.run(command, input=b"I walk now.", capture_output=True, check=True)
    assert "I walk now." in gatework.waits()[0].detail["preview"]


def test_what_cannot_be_done_is_said(gatework, cli, tmp_path, save, vault):
    [post], [note] = gatework.waits(), gatework.notes(save()).waits
    (tmp_path / "long.txt").write_text("word " * 80, encoding="utf-8")

    assert "--file FILE" in cli("edit", post.id, status=2).stderr
    assert "gatework review" in cli("edit", "nothing", status=2).stderr
    assert "point by point" in cli("edit", note.id, "--file", "long.txt", status=2).stderr
    assert "was not used" in cli("edit", post.id, "--file", "long.txt", status=1).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("command", ["edit", "review"])
def test_at_a_terminal_the_editor_opens(gatework, command):
    pexpect = pytest.importorskip("pexpect")
    env = os.environ | {"LC_ALL": "C.UTF-8", "VISUAL": "sed -i.old s/car/van/"}
    words = ["-m", "gatework", command, gatework.waits()[0].id]
    terminal = pexpect.spawn(sys.executable, words, env=env, encoding="utf-8", timeout=60)

    for key in "eq" if command == "review" else "":
        terminal.expect_exact("[e] edit")
        terminal.sendline(key)
    terminal.expect(pexpect.EOF)

    assert "I sold my van." in gatework.waits()[0].detail["preview"]
