import json
import subprocess
import sys
import time

import pytest

from gatework.agents import rate_limits
from gatework.agents.cards import SECTIONS
from gatework.agents.providers import ModelChoice, endpoint
from gatework.agents.rate_limits import RateLimits
from gatework.types import Refused

from support.chat_server import ChatServer, Reply

ASKING = """
name: many
inputs: {who: {type: text}}
steps:
  a: {uses: agents.ask, with: {agent: clerk, input: "a {{ inputs.who }}"}}
  b: {uses: agents.ask, with: {agent: clerk, input: "b {{ inputs.who }}"}}
  c: {uses: agents.ask, with: {agent: clerk, input: "c {{ inputs.who }}"}}
  d: {uses: agents.ask, with: {agent: clerk, input: "d {{ inputs.who }}"}}
"""
# Both are ready before either begins, so that without a limit their calls would come together.
PROCESS = """
import json, sys
import gatework.agents.chat_completions, gatework.agents.http_call
from gatework import Gatework
with Gatework(**json.loads(sys.argv[1])) as gatework:
    gatework.runs(1)
    print(flush=True)
    sys.stdin.readline()
    run = gatework.run("many", {"who": sys.argv[2]})
    assert run.status == "done", run
"""
DEEPSEEK = endpoint(ModelChoice("deepseek:deepseek-chat"), {})


def test_two_processes_keep_to_one_limit_and_both_heed_a_pause(opened):
    settings = opened().settings
    skill = settings.home / "skills" / "desk"
    card = "---\ndescription: Helps.\n---\n" + "".join(f"## {one}\nNone.\n" for one in SECTIONS)
    for name, text in {"workflows/many.yaml": ASKING, "agents/clerk.md": card}.items():
        (skill / name).parent.mkdir(parents=True)
        (skill / name).write_text(text, encoding="utf-8")
    arrivals, began = [], 0

    def respond(_):
        arrivals.append(time.time())
        return Reply(429, "Slow down", {"Retry-After": "2"}) if len(arrivals) == 4 else "Done."

    with ChatServer(respond) as server:
        given = {
            "home": str(settings.home),
            "database_url": settings.database_url,
            "model": "m",
            "base_url": server.url,
            "rate_limits": {"127.0.0.1": 150},
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, "-c", PROCESS, json.dumps(given)]
        with (
            subprocess.Popen([*command, "one"], **pipes) as one,
            subprocess.Popen([*command, "two"], **pipes) as two,
        ):
            one.stdout.readline(), two.stdout.readline()
            began = time.time()
            one.stdin.close(), two.stdin.close()
    assert (one.returncode, two.returncode, len(arrivals)) == (0, 0, 9)
    # Lower bounds only: a slow machine can delay a call, but never bring one forward.
    assert all(at - began >= 0.4 * n - 0.01 for n, at in enumerate(arrivals))
    # Each process may have had one call on its way when the pause began.
    assert arrivals[6] - arrivals[3] >= 2


@pytest.fixture
def waits(monkeypatch):
    """The waits asked for, on a clock that stands at `waits.now_ms`."""

    class Waits(list):
        now_ms = 1_000_000

    async def sleep(seconds):
        waits.append(seconds)

    waits = Waits()
    monkeypatch.setattr(rate_limits.asyncio, "sleep", sleep)
    monkeypatch.setattr(rate_limits, "now_ms", lambda: waits.now_ms)
    return waits


@pytest.mark.anyio
async def test_a_clock_that_is_behind_gets_no_extra_turn(db, waits):
    ahead = RateLimits(db, {"deepseek": 60}).pace(DEEPSEEK)
    behind = RateLimits(db, {"api.deepseek.com": 60}).pace(DEEPSEEK)
    await ahead.turn()
    waits.now_ms -= 300
    await behind.turn()
    waits.now_ms += 300
    await ahead.turn()
    assert waits == [1.3, 2]


@pytest.mark.anyio
@pytest.mark.parametrize("limits", [{"deepseek": 60}, {}])
async def test_a_pause_holds_back_another_process(db, waits, limits):
    RateLimits(db, {}).pace(DEEPSEEK).pause(7)
    await RateLimits(db, limits).pace(DEEPSEEK).turn()
    assert waits == [7]


@pytest.mark.parametrize(
    ("table", "remedy"),
    [
        ({"deepseek": 0}, "requests per minute"),
        ({"deepseek": "60"}, "requests per minute"),
        ({"deepseek": True}, "requests per minute"),
        ({"deepsek": 60}, "Use deepseek"),
        ({"api": {"example": {"com": 60}}}, "in quotes"),
    ],
)
def test_a_limit_that_could_not_apply_is_refused(table, remedy):
    with pytest.raises(Refused, match=remedy):
        RateLimits(None, table)
