import json

import pytest

from gatework.agents.cards import SECTIONS

WORKFLOW = """
name: ask
steps:
  ask: {uses: %s, proposes: %s, with: %s}
outputs:
  asked: "{{ ask }}"
"""


class Desk:
    """A user's skill, and a model whose choices are scripted."""

    def __init__(self, folder, opened):
        self.home = folder / "home"
        self.skill = self.home / "skills" / "desk"
        self.proposes = []
        self._script = folder / "script.json"
        self._opened = opened

    def write(self, name, text):
        path = self.skill / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def card(self, name="clerk", **fields):
        front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
        body = "".join(f"## {section}\nNone.\n" for section in SECTIONS)
        return self.write(f"agents/{name}.md", f"---\ndescription: Helps.\n{front}---\n{body}")

    def ask(
        self, *calls, agent="clerk", grants=None, says="Saved.", others=None, uses="agents.ask"
    ):
        """Run a step in which the agent makes `calls`, one a turn, and then answers."""
        turns = {agent: [*calls, says]} | (others or {})
        script = {name: [_reply(turn) for turn in turns[name]] for name in turns}
        self._script.write_text(json.dumps(script), encoding="utf-8")
        given = {"agent": agent, "input": "Go.", "grants": grants or {}}
        step = (uses, json.dumps(self.proposes), json.dumps(given, default=str))
        self.write("workflows/ask.yaml", WORKFLOW % step)
        self.gatework = self._opened(model=f"script:{self._script}")
        self.run = self.gatework.run("ask")
        return self.run

    def conversations(self):
        return self.gatework._async._home.services.agents.conversations(self.run.id)

    def told(self, agent="clerk"):
        """What the tools of the last run told the agent."""
        assert self.run.status != "failed", self.run.error
        mine = [one for one in self.conversations() if one.agent == agent]
        return [call.result.text for one in mine for turn in one.turns for call in turn.calls]

    def offered(self):
        return {tool.name: tool for tool in self.conversations()[0].turns[0].request.tools}


def _reply(turn):
    if isinstance(turn, tuple):
        return {"calls": [{"name": turn[0], "arguments": turn[1]}]}
    return {"answer": turn}


@pytest.fixture
def desk(tmp_path, opened):
    return Desk(tmp_path, opened)
