import json
import sys
from pathlib import Path

import pytest

from gatework import GateworkError, Refused
from gatework.agents.cards import SECTIONS
from gatework.effects import Decider

QUOTE = "It carries four lanes of traffic across the river."
REPLIES = {
    "classifier": {"category": "learn", "reason": "It describes a bridge."},
    "note-taker": {"points": [{"claim": "The bridge carries four lanes.", "quote": QUOTE}]},
    "verifier": {"verdicts": [{"id": "1", "verdict": "supported"}]},
}


def bridge(number):
    return (
        f"# Bridge {number}\n\nBridge {number} opened long ago. {QUOTE}\n\n"
        "Engineers inspect its cables every spring, and repaint the deck every ten years.\n"
    )


def write_replies(run, encoding="utf-8"):
    for wait in run.waits:
        reply = f"Here it is:\n```json\n{json.dumps(REPLIES[wait.detail['agent']])}\n```"
        Path(wait.detail["answer_file"]).write_text(reply, encoding=encoding)


def answered(gatework, run, *agents):
    for agent in agents:
        [wait] = [wait for wait in run.waits if wait.detail.get("agent") == agent]
        run = gatework.answer(wait.id, json.dumps(REPLIES[agent]))
    return run


def test_twenty_sources_take_three_batches(opened, save):
    sources = [save(f"{n}.md", bridge(n)) for n in range(20)]
    gatework = opened(model="host", concurrency=1)
    first = gatework.notes(*sources)
    write_replies(first, "utf-16")
    second = gatework.answer_all(first.id).run
    write_replies(second, "utf-8-sig")
    last = gatework.answer_all(first.id).run

    batches = first.batches + second.batches + last.batches
    assert [(b.agent, len(b.briefs), b.fresh) for b in batches] == [
        *(("classifier", 20, False), ("note-taker", 20, False), ("verifier", 20, True))
    ]
    text = batches[2].file.read_text(encoding="utf-8")
    assert "fresh subagent" in text
    assert text.count("You are a verifier") == 1
    assert str(batches[2].answer_file) in text
    assert all(f"===== Reply {wait.id} =====" in text for wait in second.waits)
    assert [wait.kind for wait in last.waits] == ["approval"] * 20
    assert "not provable" in (last.folder / "03-verification.md").read_text(encoding="utf-8")


def test_a_brief_keeps_its_id_and_its_reply_stays_in_its_run(opened, save):
    source = save(text=bridge(1))
    run = opened(model="host").notes(source)
    assert opened().resume(run.id).waits == run.waits

    answered(opened(), run, "classifier", "note-taker")
    other = opened(model="host").notes(source)
    assert [batch.agent for batch in other.batches] == ["classifier", "note-taker"]


def test_a_wrong_reply_keeps_its_wait_and_the_valid_one_is_kept(opened, save, cli):
    run = opened(model="host").notes(save(text=bridge(1)))
    write_replies(run)
    [wrong] = [wait for wait in run.waits if wait.detail["agent"] == "classifier"]
    Path(wrong.detail["answer_file"]).write_text('{"category": "learn"}', encoding="utf-8")

    shown = cli("answer", "--all", run.id, "--json", status=2)

    assert "'reason' is a required property" in shown["refused"][wrong.id]
    assert {w["agent"]: w["id"] == wrong.id for w in shown["waits"]} == {
        "classifier": True,
        "verifier": False,
    }


def test_the_verifier_is_told_which_ids_are_wrong(opened, save):
    gatework = opened(model="host")
    run = answered(gatework, gatework.notes(save(text=bridge(1))), "classifier", "note-taker")
    stray = '{"verdicts": [{"id": "7", "verdict": "supported"}]}'

    with pytest.raises(Refused, match=r'no verdict: \["1"\]; no claim has these ids: \["7"\]'):
        gatework.answer(run.waits[0].id, stray)
    assert gatework.waits() == run.waits


def test_a_long_source_goes_on_in_files_that_a_reader_does_not_cut(opened, save):
    sentences = [f"第{n}座桥在春天接受了检查。" for n in range(2500)]
    run = opened(model="host").notes(save(text="".join(sentences)))

    batch = run.batches[1].file
    files = list(batch.parent.glob(f"{batch.stem}*"))
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    assert max(file.stat().st_size for file in files) < 30_000
    assert max(map(len, text.splitlines())) < 2000
    assert all(sentence in text for sentence in sentences)
    assert all(str(file) in text for file in files if file != batch)


def test_an_agent_with_tools_calls_them_through_briefs(opened, save, tmp_path):
    skill = tmp_path / "home" / "skills" / "desk"
    given = {"agent": "clerk", "input": "Go.", "grants": {"it": str(save(text=bridge(1)))}}
    files = {
        "agents/clerk.md": "---\ndescription: Helps.\ntools: [read_file]\n---\n"
        + "".join(f"## {section}\nNone.\n" for section in SECTIONS),
        "workflows/ask.yaml": "name: ask\nsteps:\n  ask: {uses: agents.ask, with: "
        + json.dumps(given)
        + '}\noutputs:\n  said: "{{ ask.output }}"\n',
    }
    for name, text in files.items():
        (skill / name).parent.mkdir(parents=True)
        (skill / name).write_text(text, encoding="utf-8")
    gatework = opened(model="host")
    [wait] = gatework.run("ask").waits

    for wrong, told in [('{"calls": [{"name": "rm"}]}', "no tool 'rm'"), ('{"calls": 1}', "array")]:
        with pytest.raises(Refused, match=told):
            gatework.answer(wait.id, wrong)
    call = {"name": "read_file", "arguments": {"path": "it"}}
    [wait] = gatework.answer(wait.id, json.dumps({"calls": [call]})).waits

    assert QUOTE in wait.detail["prompt"]
    assert gatework.answer(wait.id, "Four lanes.").outputs["said"] == "Four lanes."


def test_a_host_approves_only_in_the_users_words(opened, save, cli):
    gatework = opened(model="host")
    run = answered(gatework, gatework.notes(save(text=bridge(1))), *REPLIES)

    with pytest.raises(Refused, match="needs a decision"):
        gatework.answer(run.waits[0].id, "yes")
    with pytest.raises(Refused, match="--relayed"):
        gatework.approve_all(run.id, by=Decider("ann", "cli", relayed=" "))
    assert QUOTE in cli("review", run.id, "--full").stdout
    assert cli("approve", "--all", run.id, "--relayed", "好，保存", "--json")["status"] == "done"
    assert "好，保存" in (run.folder / "04-proposals.md").read_text(encoding="utf-8")
    assert "好，保存" in cli("trace", run.id).stdout


def test_the_setting_leaves_only_approval_at_a_terminal(opened, save):
    gatework = opened(relayed_approval=False)
    run = gatework.notes(save())

    for by in (Decider("ann", "cli"), Decider("ann", "mcp"), Decider("ann", "cli", True, "yes")):
        with pytest.raises(Refused, match="at a terminal"):
            gatework.approve_all(run.id, by=by)
    assert gatework.approve_all(run.id, by=Decider("ann", "cli", True)).status == "done"


def test_a_host_needs_no_server_and_cannot_chat(opened):
    gatework = opened(model="host")

    assert gatework.set_up(model="host").model == "host"
    with pytest.raises(Refused, match="answers briefs in a run"):
        gatework.chat("classifier", "Hello")


def test_a_command_is_tested_before_it_is_saved(opened):
    with pytest.raises(GateworkError, match="status 3"):
        opened().set_up(model=f'command:"{sys.executable}" -c "raise SystemExit(3)"')
    assert opened().settings.model == ""


def test_verify_prints_the_waiting_run_rather_than_an_empty_list(cli, save):
    summary = save("summary.md", "Night ridership went up after the fare cut.")

    run = cli("verify", summary, "--against", save(), "--model", "host", "--json")

    assert [wait["agent"] for wait in run["waits"]] == ["verifier"]
