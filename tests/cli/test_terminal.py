import os
import sys

import pytest

from support.doubts import doubt
from support.notes import CHINESE, INVENTION, landed

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def at_terminal(*arguments, **env):
    env = os.environ | {"LC_ALL": "C.UTF-8"} | env
    words = ["-m", "gatework", *map(str, arguments)]
    return pexpect.spawn(sys.executable, words, env=env, encoding="utf-8", timeout=60)


def converse(terminal, *turns):
    for expected, answer in turns:
        terminal.expect_exact(expected)
        terminal.sendline(answer)
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0


def test_review_redoes_keeps_and_skips(save, serve, opened, vault):
    gatework = opened(serve(extra=[INVENTION]))
    gatework.notes(save())
    skipped = gatework.notes(save("zh.md", CHINESE))

    converse(
        at_terminal("review"),
        ("quit > ", "f"),
        ("change? > ", "shorter"),
        ("quit > ", "k"),
        ("keep > ", "4"),
        ("quit > ", "s"),
    )

    [text] = landed(vault).values()
    assert "**Unconfirmed**" in text
    assert gatework.waits() == skipped.waits


@pytest.mark.parametrize(("answer", "calls"), [("y", 3), ("n", 0)])
def test_a_first_run_offers_a_found_key_once(save, serve, vault, answer, calls):
    server = serve()
    key = {"OPENAI_API_KEY": "a-key", "OPENAI_BASE_URL": server.url}

    converse(at_terminal("notes", save(), "--to", vault, **key), ("OPENAI_API_KEY is set", answer))
    converse(at_terminal("notes", save(), "--to", vault, **key))

    assert len(server.requests) == calls


def test_a_large_run_shows_its_cost_and_offers_five_first(save, serve, vault):
    server = serve()
    for number in range(21):
        folder = save(f"{number}.md", f"{CHINESE}第{number}号。").parent
    model = ["--model", "m", "--base-url", server.url]

    converse(at_terminal("notes", folder, "--to", vault, *model), ("21 sources: about 63", ""))

    assert len(server.requests) == 15


def test_review_shows_doubts_and_a_source_that_changes_meanwhile(save, serve, opened, monkeypatch):
    doubt(monkeypatch, "Ridership")
    opened(serve()).notes(save())
    terminal = at_terminal("review")
    terminal.expect_exact("Point 1: Ridership")
    terminal.expect_exact("quit > ")
    save().unlink()
    terminal.sendline("a")

    terminal.expect_exact("buses.md was moved, deleted or locked")
    converse(terminal)
