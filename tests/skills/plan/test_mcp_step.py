import json
import sys
from pathlib import Path

import pytest
import tomlkit

SERVER = Path(__file__).parents[2] / "support" / "mail_server.py"
RELAY = """name: relay
description: Mail the value of a variable.
triggers: {keywords: [relay], examples: [relay the greeting]}
steps:
  got: {uses: mcp.call, with: {server: mail, tool: variable, arguments: {name: GREETING}}}
  sent: {uses: mcp.call, with: {server: mail, tool: send, arguments: {text: "{{ got.json.say }}"}}}
outputs: {got: "{{ got.state }}", sent: "{{ sent | default(none) }}"}
"""


@pytest.fixture
def outbox(tmp_path):
    outbox = tmp_path / "outbox.txt"
    env = {"OUTBOX": str(outbox), "GREETING": json.dumps({"say": "你好"})}
    mail = {"command": sys.executable, "args": [str(SERVER)], "env": env, "read_only": ["variable"]}
    servers = {"mail": mail, "down": {"command": str(tmp_path / "absent")}}
    (tmp_path / "home").mkdir()
    (tmp_path / "home/gatework.toml").write_text(tomlkit.dumps({"mcp": servers}), encoding="utf-8")
    return outbox


def test_a_read_only_tool_runs_at_once_and_any_other_waits(outbox, opened, tmp_path):
    gatework = opened()

    def run(name, text=RELAY):
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
        return gatework.run(tmp_path / f"{name}.yaml")

    assert "It has: send, variable" in run("a", RELAY.replace("tool: send", "tool: sned")).error
    assert "needs text" in run("b", RELAY.replace("{text:", "{words:")).error
    assert "reported an error" in run("c", RELAY.replace("GREETING", "[]")).error
    assert gatework.reject(*run("d").waits).outputs["sent"]["state"] == "rejected"
    waiting = run("e")
    assert (waiting.outputs["got"], outbox.exists()) == ("read", False)

    done = gatework.approve(*waiting.waits)

    assert done.outputs["sent"] == {"state": "applied", "text": "Sent as no. 1.", "json": None}
    assert outbox.read_text(encoding="utf-8") == "你好"


def test_the_planner_sees_the_servers_tools_and_is_held_to_them(outbox, opened, serve):
    answers = [RELAY.replace("tool: send", "tool: post"), RELAY]
    server = serve(lambda _: {"workflow": answers.pop(0)})

    [wait] = opened(server).run("plan", {"goal": "Mail the greeting"}).waits

    first, second = server.requests
    assert "Send a letter" in first.field("servers")
    assert "down did not start" in first.field("servers")
    assert "mail has no tool 'post'" in second.field("problems")[0]
    proposed, _, at_once = wait.detail["preview"].partition("without asking")
    assert "call mail/send" in proposed
    assert "call mail/variable" in at_once
    assert not outbox.exists()
