import socket

import pytest

from support.notes import CHINESE, RISE, landed


def test_the_main_job_from_start_to_undo(cli, save, tmp_path):
    run = cli("notes", save(), "--json")

    assert run["status"] == "waiting"
    assert run["usage"].keys() >= {"model_calls", "cached_calls", "input_tokens", "output_tokens"}
    assert run["outputs"]["notes"][0]["points"][0].keys() >= {
        *("id", "claim", "verdict", "score", "quote", "reason")
    }
    assert cli("review", "--json") == run["waits"]
    [wait] = run["waits"]
    assert (wait["run"], wait["kind"]) == (run["run"], "approval")
    assert RISE in cli("review", wait["id"]).stdout

    assert cli("approve", "--all", run["run"], "--json")["status"] == "done"
    assert len(landed(tmp_path / "notes")) == 1
    assert f"landed: 1\n  {wait['id']}  " in cli("show", run["run"]).stdout
    cli("undo", wait["id"])
    assert landed(tmp_path / "notes") == {}
    assert [one["run"] for one in cli("--json", "runs")] == [run["run"]]


def test_the_summary_ends_with_the_next_command(cli, save, tmp_path):
    said = cli("notes", save(), "--home", tmp_path / "other").stdout

    assert f"gatework review --home {tmp_path / 'other'}" in said.splitlines()[-1]


def test_output_piped_as_gbk_is_valid(cli, save):
    source, gbk = (
        save("公交🚌.md", CHINESE + "\n车费约合 0.13 € ™ 🚌。"),
        {"PYTHONIOENCODING": "gbk"},
    )

    assert "夜班公交试点" in cli("notes", source, env=gbk).stdout
    assert "🚌" in cli("extract", source, "--json", env=gbk)["text"]
    assert cli("show", "last", "--json", env=gbk)["outputs"]["notes"][0]["source"] == str(source)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["notes", "nowhere"], "does not exist"),
        (["notes", "saved", "--to", "saved/buses.md/notes"], "not a folder"),
        (["notes", "saved", "--model", "deepseek"], "DEEPSEEK_API_KEY"),
        (["notes", "saved", "--lang", "fr"], "en or zh"),
        (["notes", "saved", "--home", "saved/buses.md"], "--home"),
        (["approve", "abc"], "gatework review"),
        (["show", "abc"], "gatework runs"),
        (["run", "notes"], "sources="),
        (["run", "nothing"], "Installed: "),
    ],
)
def test_bad_input_is_refused_in_one_line(cli, save, arguments, cause):
    save()

    [line] = cli(*arguments, status=2).stderr.splitlines()

    assert cause in line


def test_an_unreachable_model_is_said_once(cli, save):
    save("zh.md", CHINESE)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        done = cli("notes", save().parent, "--model", "m", "--base-url", url, status=1)

    [line] = done.stderr.splitlines()
    assert url in line


def test_extract_exits_1_with_the_reason(cli, save):
    found = cli("extract", save("empty.txt", ""), "--json", status=1)

    assert (found["success"], found["char_count"]) == (False, 0)
    assert "no text" in found["reason"]


def test_a_workflow_file_is_checked_and_run(cli, save):
    steps = "  a: {uses: core.value, with: {value: 1}}\n  b: {uses: core.slep, needs: [a]}\n"
    file = save("two.yaml", f"name: two\nsteps:\n{steps}")
    assert f"{file}:4: " in cli("check", file, status=2).stdout

    save("two.yaml", f"name: two\nsteps:\n{steps.replace('slep', 'sleep, with: {seconds: 0}')}")
    assert cli("run", file, "--json")["status"] == "done"


def test_a_fresh_install_is_healthy(cli):
    assert cli("check", "--json") == []
    assert all(finding["ok"] for finding in cli("doctor", "--json"))
