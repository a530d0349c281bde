import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from typer.testing import CliRunner

from gatework import Decider, NotLanded, Refused
from gatework.cli import build_app, session
from gatework.system.current_user import current_user

from support.chat_server import in_turn

GREET = """
name: greet
key: "{{ inputs.who }} {{ today }}"
inputs:
  who: {ask: "向谁问好？"}
  times: {type: integer}
  file: {infer: "{{ inputs.who }}.txt"}
  to: {type: folder, setting: skills.greet.to}
steps:
  write:
    uses: files.write
    with: {folder: "{{ inputs.to }}", path: "{{ inputs.file }}", text: "{{ inputs.times }} hi"}
"""
ASK = "name: ask\nsteps:\n  ask: {uses: agents.ask, with: {agent: counter, input: hi}}\n"
CARD = """---
description: Counts.
output: {type: object, properties: {n: {type: integer}}, required: [n]}
---
## Knowledge
## Before starting
## Steps
## Discovery
## Troubleshooting
- A file is missing: say which.
- No usable answer comes: choose a
  larger model.
"""
ANN = {"who": "ann", "times": 2}


@pytest.fixture
def home(tmp_path):
    home = tmp_path / "home"
    files = {"workflows/greet.yaml": GREET, "workflows/ask.yaml": ASK, "agents/counter.md": CARD}
    for name, text in files.items():
        path = home / "skills" / "greet" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    settings = f"[skills.greet]\nto = '{tmp_path / 'out'}'\n"
    (home / "gatework.toml").write_text(settings, encoding="utf-8")
    return home


@pytest.fixture
def gatework(home, opened):
    return opened()


def stage(run, name):
    return next(one for one in run.protocol if one.name == name)


def test_a_run_records_seven_stages_and_confirms_what_landed(gatework, tmp_path):
    run = gatework.approve_all(gatework.run("greet", ANN).id)
    names = ["load", "key", "collect", "infer", "gate", "dispatch", "result"]
    assert [(one.name, one.state) for one in run.protocol] == [(name, "done") for name in names]
    assert stage(run, "key").facts == {"key": f"ann {date.today()}"}
    assert stage(run, "infer").facts == {"inferred": {"file": "ann.txt"}}
    assert stage(run, "dispatch").facts == {"workflow": "greet", "skill": "greet"}
    assert len(stage(run, "result").facts["landed"]) == 1
    assert (tmp_path / "out" / "ann.txt").read_text(encoding="utf-8") == "2 hi"
    assert gatework.trace(run.id).as_json()["protocol"] == run.as_json()["protocol"]


def test_the_result_names_what_did_not_land(gatework, tmp_path):
    run = gatework.run("greet", ANN)
    (tmp_path / "out" / "ann.txt").parent.mkdir()
    (tmp_path / "out" / "ann.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(NotLanded) as raised:
        gatework.approve_all(run.id)
    facts = stage(raised.value.run, "result").facts
    assert (len(facts["landed"]), len(facts["not_landed"])) == (0, 1)


def test_a_target_in_progress_or_done_is_pointed_to_before_anything_is_asked(gatework):
    first = gatework.run("greet", ANN)
    second = gatework.run("greet", {"who": "ann"})
    assert (first.existing, second.existing, second.id) == (False, True, first.id)
    gatework.approve_all(first.id)
    assert gatework.run("greet", ANN).id == first.id
    assert gatework.run("greet", ANN, again=True).id != first.id


@pytest.mark.parametrize("how", ["cancel", "reject", "undo"])
def test_a_run_that_left_nothing_frees_its_target(gatework, how):
    first = gatework.run("greet", ANN)
    if how == "undo":
        gatework.approve_all(first.id)
    getattr(gatework, how)(first.id if how == "cancel" else first.waits[0].id)
    assert not gatework.run("greet", ANN).existing


def test_starts_that_race_give_one_run(home, opened):
    # Each is held at the gate, past the first look at the key, until both are there.
    meet = (
        "import os, time; open(f'{os.getpid()}.here', 'w').close()\n"
        "while sum(n.endswith('.here') for n in os.listdir()) < 2: time.sleep(0.01)"
    )
    both = [opened(gate={"alerts_command": [sys.executable, "-c", meet]}) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda one: one.run("greet", ANN), both))
    assert sorted(run.existing for run in runs) == [False, True]
    assert len(both[0].runs()) == len(list((home / "runs").iterdir())) == 1


def test_missing_inputs_are_asked_and_checked_but_not_those_that_infer(gatework):
    with pytest.raises(Refused, match="needs who=VALUE"):
        gatework.run("greet")
    run = gatework.run("greet", ask=True)
    who, times = run.waits
    assert (run.status, who.title, times.detail["input"]) == ("waiting", "向谁问好？", "times")
    with pytest.raises(Refused, match="a whole number"):
        gatework.answer(times.id, "many")
    assert gatework.answer(who.id, "bo").waits == [times]
    run = gatework.answer(times.id, "3")
    assert [wait.kind for wait in run.waits] == ["approval"]
    assert stage(run, "collect").facts["asked"] == ["who", "times"]
    assert gatework.approve_all(run.id).status == "done"


def test_an_answer_that_completes_a_taken_key_points_to_that_run(gatework):
    first, asking = gatework.run("greet", ANN), gatework.run("greet", ask=True)
    found = gatework.answer(asking.waits[0].id, "ann")
    assert (found.id, found.existing) == (first.id, True)
    assert gatework.show(asking.id).status == "cancelled"
    assert gatework.waits(asking.id) == []


def test_check_finds_faults_in_key_and_infer(gatework, tmp_path):
    file = tmp_path / "bad.yaml"
    text = GREET.replace("{{ today }}", "{{ write }}").replace("who }}.txt", "woh }}.txt")
    file.write_text(text, encoding="utf-8")
    found = [(one.line, one.code) for one in gatework.check(file)]
    assert found == [(3, "bad-reference"), (7, "unknown-input")]


def test_a_broken_card_or_no_model_refuses_before_work(gatework, home):
    with pytest.raises(Refused, match="needs a model"):
        gatework.run("ask")
    card = home / "skills" / "greet" / "agents" / "counter.md"
    card.write_text(CARD.replace("## Steps", ""), encoding="utf-8")
    with pytest.raises(Refused, match="## Steps"):
        gatework.run("ask")
    assert gatework.runs() == []


def test_a_failed_agent_is_reported_with_the_matching_entry(home, opened, serve):
    run = opened(serve(in_turn("no", "no"))).run("ask")
    entry = "No usable answer comes: choose a larger model."
    assert stage(run, "result").facts["advice"] == [
        {"step": "ask", "agent": "counter", "entry": entry}
    ]


@pytest.mark.parametrize(
    ("gate", "cause"),
    [
        ({"alerts_file": "none.txt"}, "could not be read"),
        ({"alerts_command": ["./no-such-program"]}, "could not be read"),
        ({"alerts_command": [sys.executable, "-c", "raise SystemExit(3)"]}, "exited with 3"),
        ({"alerts_command": [sys.executable, "-c", "print('DiskFull')"]}, "DiskFull"),
        ({"needs_budget": True}, "budget is required"),
        ({"workflows": {"greet": {"needs_model": True}}}, "needs a model"),
    ],
)
def test_a_closed_gate_blocks_until_overridden_on_record(home, opened, gate, cause):
    gatework = opened(gate=gate)
    with pytest.raises(Refused, match=cause) as raised:
        gatework.run("greet", ANN)
    assert (raised.value.code, gatework.runs()) == ("gate-closed", [])
    passed = stage(gatework.run("greet", ANN, override="the fix itself"), "gate")
    assert passed.state == "overridden"
    assert passed.facts["overrides"] == [{"by": current_user(), "reason": "the fix itself"}]


def test_a_mistake_in_the_gate_refuses(home, opened):
    with pytest.raises(Refused, match="Use reviewer"):
        opened(gate={"reviewers": ["ann"]}).run("greet", ANN, override="no matter")


def test_a_gate_that_is_closed_after_the_answers_keeps_them(home, opened):
    gatework = opened(gate={"alerts_file": "none.txt"})
    run = gatework.run("greet", {"who": "ann"}, ask=True)
    run = gatework.answer(run.waits[0].id, "1")
    assert (run.status, stage(run, "gate").state) == ("failed", "blocked")
    assert gatework.resume(run.id).status == "failed"
    assert gatework.resume(run.id, override="urgent").waits[0].kind == "approval"


def test_alertmanager_is_asked_for_alerts_that_are_not_suppressed(home, opened):
    asked, reply = [], {"code": 200}

    class Alertmanager(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(urlsplit(self.path))
            self.send_response(reply["code"])
            self.end_headers()
            alert = {"labels": {"alertname": "Lag"}, "status": {"state": reply["state"]}}
            self.wfile.write(json.dumps([alert]).encode())

    with HTTPServer(("127.0.0.1", 0), Alertmanager) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://me:hunter2@127.0.0.1:{server.server_port}"
        gatework = opened(gate={"alertmanager": address, "alertmanager_filter": ['team="data"']})
        for code, state, cause in ((200, "active", "Lag"), (500, "suppressed", "HTTP 500")):
            reply.update(code=code, state=state)
            with pytest.raises(Refused, match=cause):
                gatework.run("greet", ANN)
        reply.update(code=200)
        run = gatework.run("greet", ANN)
        server.shutdown()
    assert stage(run, "gate").state == "done"
    assert "hunter2" not in json.dumps(run.as_json())
    assert asked[0].path == "/api/v2/alerts"
    assert parse_qs(asked[0].query)["filter"] == ['team="data"']


def test_only_a_reviewer_approves(home, opened):
    gatework = opened(gate={"reviewer": ["Mei"]})
    run, someone = gatework.run("greet", ANN, override="no matter"), Decider("bo", "python")
    with pytest.raises(Refused, match="Only Mei"):
        gatework.approve_all(run.id, by=someone)
    assert gatework.approve_all(run.id, by=replace(someone, person="mei")).status == "done"


def test_only_allowed_models_start(home, opened):
    with pytest.raises(Refused, match="host is not allowed"):
        opened(model="host", gate={"models": ["ollama:*"]}).run("greet", ANN)
    assert opened(model="host", gate={"models": ["ho*"]}).run("greet", ANN).status == "waiting"


def test_the_ceiling_holds_at_the_start_and_on_resuming(home, opened):
    gatework = opened(gate={"budget": {"calls": 5}})
    with pytest.raises(Refused, match="above the ceiling of 5"):
        gatework.run("greet", ANN, budget="calls=6")
    run = gatework.run("greet", ANN)
    assert "calls=5" in stage(run, "gate").says.en
    with pytest.raises(Refused, match="above the ceiling of 5"):
        gatework.resume(run.id, budget="calls=6")
    assert stage(gatework.resume(run.id, budget="calls=6", override="big"), "gate").facts[
        "overrides"
    ]


def test_the_command_asks_at_a_terminal_and_is_quiet_about_an_existing_target(home, monkeypatch):
    def command(*words, typed=""):
        return CliRunner().invoke(build_app(), [*words, "--lang", "en"], input=typed)

    assert command("run", "greet").exit_code == 2
    monkeypatch.setattr(session, "_is_terminal", lambda: True)
    first = command("run", "greet", typed="ann\nmany\n2\n")
    assert first.exit_code == 0
    assert "Give a whole number" in first.output
    second = command("run", "greet", "who=ann")
    assert second.exit_code == 0
    assert "nothing new was started" in second.output
    assert "4. infer: file=ann.txt" in command("show", "last").output
