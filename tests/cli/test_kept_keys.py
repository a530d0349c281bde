import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gatework import Settings

from support.chat_server import Reply
from support.notes import agents

KEY = "sk-kept-0123"


@pytest.fixture
def backend(monkeypatch, tmp_path):
    monkeypatch.setenv("TEST_KEYRING", str(tmp_path / "store.json"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)

    def backend(name):
        named = name if "." in name else f"support.keyring_backends.{name}"
        monkeypatch.setenv("PYTHON_KEYRING_BACKEND", named)

    backend("Store")
    return backend


@pytest.fixture
def server(serve, backend, monkeypatch):
    honest = agents()

    def respond(request):
        if "wrong" in request.headers["authorization"]:
            return Reply(401, "Authentication Fails")
        return {"ok": True} if request.user.startswith("Say") else honest(request)

    server = serve(respond)
    monkeypatch.setenv("DEEPSEEK_BASE_URL", server.url)
    monkeypatch.setenv("DASHSCOPE_BASE_URL", server.url)
    return server


def kept(tmp_path):
    file = tmp_path / "store.json"
    return json.loads(file.read_text()) if file.exists() else {}


def test_a_kept_key_serves_later_commands_and_is_nowhere_in_the_home(
    server, cli, save, vault, tmp_path
):
    done = cli("setup", "--model", "deepseek", "--keep-key", env={"DEEPSEEK_API_KEY": KEY})
    cli("notes", save(), "--to", vault)

    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}
    assert len(server.requests) == 4 and KEY not in done.stdout + done.stderr
    files = (path for path in (tmp_path / "home").rglob("*") if path.is_file())
    assert not [path for path in files if KEY.encode() in path.read_bytes()]

    server.respond = lambda _: Reply(401, "Authentication Fails")
    assert "DEEPSEEK_API_KEY" in cli("setup", "--forget-keys", "--lang", "zh").stdout
    assert not kept(tmp_path)
    assert "--keep-key" in cli("notes", save(), "--to", vault, status=2).stderr


def test_the_environment_wins_and_the_store_is_then_left_alone(
    server, backend, cli, opened, save, vault
):
    opened().settings.save(model="qwen", kept_keys="DASHSCOPE_API_KEY")
    backend("Locked")
    assert "Unlock it" in cli("notes", save(), "--to", vault, status=1).stderr
    cli("notes", save(), "--to", vault, env={"ALIBABA_API_KEY": "sk-own"})
    assert server.requests[-1].headers["authorization"] == "Bearer sk-own"
    cli("approve", "--all", "last")


@pytest.mark.parametrize(("key", "status"), [(KEY, 0), ("sk-wrong", 1)])
def test_a_piped_key_is_kept_only_if_it_works(server, tmp_path, key, status):
    command = [sys.executable, "-m", "gatework", "setup", "--model", "deepseek", "--keep-key"]
    done = subprocess.run(command, input=f"{key}\r\n".encode(), capture_output=True, check=False)
    assert done.returncode == status
    assert kept(tmp_path) == ({} if status else {"gatework/DEEPSEEK_API_KEY": KEY})


@pytest.mark.parametrize("name", ["PlainFile", "keyring.backends.fail.Keyring", "no.such.Backend"])
def test_without_a_store_nothing_is_written(server, backend, cli, tmp_path, name):
    backend(name)
    env = {"DEEPSEEK_API_KEY": KEY}
    done = cli("setup", "--model", "deepseek", "--keep-key", status=2, env=env)
    assert "no credential store" in done.stderr and "DEEPSEEK_API_KEY" in done.stderr
    assert not kept(tmp_path) and not (tmp_path / "home" / "gatework.toml").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_model_with_no_key_does_not_cost_the_other_answers(tmp_path):
    pexpect = pytest.importorskip("pexpect")
    words = ["-m", "gatework", "setup"]
    terminal = pexpect.spawn(sys.executable, words, env=os.environ | {"LC_ALL": "C.UTF-8"})
    for prompt, typed in ("Model [", "deepseek"), ("Language", "zh"), ("Folder", tmp_path / "v"):
        terminal.expect_exact(prompt)
        terminal.sendline(str(typed))
    terminal.expect_exact("DEEPSEEK_API_KEY")
    terminal.expect(pexpect.EOF)

    saved = Settings.load({}, os.environ)
    assert (saved.model, saved.lang, saved.vault) == ("", "zh", str(tmp_path / "v"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("env", "asked", "typed", "secrets"),
    [
        ({}, "Paste the key", KEY, 1),
        ({"DEEPSEEK_API_KEY": KEY}, "Keep DEEPSEEK_API_KEY", "y", 1),
        ({"DEEPSEEK_API_KEY": KEY}, "Keep DEEPSEEK_API_KEY", "n", 0),
    ],
)
def test_setup_offers_it_at_a_terminal(server, tmp_path, env, asked, typed, secrets):
    pexpect = pytest.importorskip("pexpect")
    words = ["-m", "gatework", "setup", "--model", "deepseek", "--lang", "en"]
    terminal = pexpect.spawn(sys.executable, words, env=os.environ | env, encoding="utf-8")
    terminal.expect_exact(asked)
    terminal.expect_exact(": ")
    terminal.sendline(typed)
    shown = terminal.read()
    assert "answers." in shown and KEY not in shown and len(kept(tmp_path)) == secrets
