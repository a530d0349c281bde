"""What a newcomer meets first: help, wrong usage, completion, the doctor, and the reference."""

import dataclasses
import json
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import reference
from typer.main import get_command
from typer.testing import CliRunner

from gatework import Gatework, Settings
from gatework.cli import build_app, help
from gatework.system.install_command import install_command
from gatework.system.translation_files import locale_files, read_locale


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")

    def command(*words, status=0, env=None):
        done = CliRunner().invoke(build_app(), list(map(str, words)), prog_name="gatework", env=env)
        assert done.exit_code == status, done.output
        return done

    return command


def test_the_reference_is_current():
    kept = reference.PAGE.read_text(encoding="utf-8")

    assert kept == reference.page(), "Run `python scripts/reference.py`."


def test_every_setting_has_a_row_in_the_docs():
    page = reference.PAGE.with_name("settings.md").read_text(encoding="utf-8")
    named = re.findall(r"`\[?(\w+)", " ".join(re.findall(r"^\|([^|]+)", page, re.M)))

    assert sorted(named) == sorted(field.name for field in dataclasses.fields(Settings))


def test_every_text_of_help_has_its_chinese():
    def texts(command):
        yield from (command.help, *help.sections(command), *(one.help for one in command.params))
        for inner in getattr(command, "commands", {}).values():
            yield from texts(inner)

    chinese = read_locale(locale_files(Path(help.__file__).parent)["zh"])

    assert chinese.keys() - {"Usage: ", " Default: {}."} == set(texts(get_command(build_app())))


def test_help_follows_the_flag_then_the_settings_then_the_system(command):
    chinese = {"LC_ALL": "zh_CN.GBK"}
    assert "用法：gatework notes SOURCE..." in command("notes", "-h", "--lang=zh").stdout
    assert "用法" in command("skills", env=chinese).stdout

    command("setup", "--lang", "en")
    assert "Usage: gatework COMMAND" in command(env=chinese).stdout


def test_help_does_not_import_the_api():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "gatework", "--help"],
        capture_output=True,
        check=True,
    )

    assert b"gatework.cli" in done.stderr
    assert not re.search(rb"gatework\.(api|store)|pydantic", done.stderr)


@pytest.mark.parametrize(
    ("words", "fault", "usage"),
    [
        (["notes", "--json"], "Missing argument", "gatework notes SOURCE..."),
        (["--json", "runs", "--limit", "x"], "--limit", "gatework runs"),
        (["nots", "--json"], "'notes'", "gatework COMMAND"),
        (["tokens", "add", "Ann", "--json"], "--role", "gatework tokens add NAME --role ROLE"),
    ],
)
def test_wrong_usage_is_refused_in_json(command, words, fault, usage):
    error = json.loads(command(*words, status=2).stdout)["error"]

    assert error["code"] == "usage"
    assert fault in error["message"]
    assert f"Usage: {usage} " in error["message"]


@pytest.mark.parametrize("words", [["tokens", "list"], ["search", "bread"], ["runs"]])
def test_a_list_is_a_json_list(command, words):
    assert json.loads(command(*words, "--json").stdout) == []


def test_tab_completes_ids_and_names_and_makes_no_home(command, opened, save, tmp_path):
    def offers(line):
        typed = {"COMP_WORDS": f"gatework {line}", "COMP_CWORD": str(line.count(" ") + 1)}
        return command(env={"_GATEWORK_COMPLETE": "complete_bash", **typed}).stdout.split()

    assert (offers("run comp"), offers("show ")) == (["compare"], [])
    assert not (tmp_path / "home").exists()

    run = opened().notes(save())
    assert (offers("show "), offers("approve ")) == (["last", run.id], [run.waits[0].id])


@pytest.mark.parametrize(
    ("method", "words", "cluster", "said"),
    [
        ("run", ["run", "notes"], "", "`gatework resume last` goes on."),
        ("run", ["run", "notes"], "127.0.0.1:1", "The run goes on in the cluster"),
        ("runs", ["runs"], "", "Interrupted.\n"),
    ],
)
def test_ctrl_c_says_what_became_of_the_work(command, monkeypatch, method, words, cluster, said):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(Gatework, method, interrupted)

    assert said in command(*words, status=130, env={"GATEWORK_TEMPORAL_ADDRESS": cluster}).stderr


def test_the_doctor_starts_the_browser_and_says_what_to_type(command, monkeypatch):
    monkeypatch.setattr("gatework.api.admin.doctor.has_ocr", lambda: False)

    # Python can be found and run, but is no browser.
    said = command("doctor", "--json", status=1, env={"GATEWORK_BROWSER": sys.executable}).stdout

    found = {finding["name"]: finding for finding in json.loads(said)}
    assert [name for name in found if not found[name]["ok"]] == ["browser"]
    assert "gatework.toml" in found["browser"]["fix"]
    assert "gatework setup --model" in found["model"]["fix"]
    assert found["media"]["fix"] == install_command("media")


GIT = {"url": "https://example.org/g.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
RECEIPT = '[tool]\nrequirements = [{name = "gatework", extras = ["verify"]}, {name = "mine"}]'


@pytest.mark.parametrize(
    ("origin", "tool", "expected"),
    [
        (GIT, False, '-m pip install "gatework[media] @ git+https://example.org/g.git"'),
        (
            GIT | {"url": "file:///src/g"},
            False,
            '"av>=14"' if os.name == "nt" else '"gatework[media] @ git+file://localhost/src/g"',
        ),
        ({"dir_info": {"editable": True}}, False, '-m pip install -e "{clone}[media]"'),
        ({"dir_info": {}}, True, 'uv tool install "{clone}[media,verify]" --with mine'),
        ({"url": "file:///gone.whl", "archive_info": {}}, False, '-m pip install "av>=14"'),
        (None, False, '-m pip install "av>=14"'),
    ],
)
def test_an_install_hint_fits_the_installation(monkeypatch, tmp_path, origin, tool, expected):
    clone = tmp_path / "我的 clone"
    clone.mkdir()
    needs = "Requires-Dist: av>=14; extra == 'media'\nRequires-Dist: onnx; extra == 'verify'\n"
    (tmp_path / "METADATA").write_text(f"Name: gatework\n{needs}", encoding="utf-8")
    if origin:
        record = json.dumps({"url": clone.as_uri(), **origin})
        (tmp_path / "direct_url.json").write_text(record, encoding="utf-8")
    if tool:
        (tmp_path / "uv-receipt.toml").write_text(RECEIPT, encoding="utf-8")
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))

    assert install_command("media").endswith(expected.format(clone=clone))


def test_an_input_that_a_step_refuses_exits_2_and_offers_no_resume(command, tmp_path):
    skill = tmp_path / "picky"
    (skill / "workflows").mkdir(parents=True)
    (skill / "plugins.py").write_text(
        "from gatework import Refused, plugin\n"
        "@plugin('picky.no')\n"
        "def no(bad: bool) -> int:\n"
        "    raise Refused('No such version.') if bad else OSError('Disk.')\n",
        encoding="utf-8",
    )
    for bad, status in (("true", 2), ("false", 1)):
        file = skill / "workflows" / f"{bad}-picky.yaml"
        steps = f"steps:\n  a: {{uses: picky.no, with: {{bad: {bad}}}}}\n"
        file.write_text(f"name: picky\n{steps}", encoding="utf-8")

        assert ("gatework resume" in command("run", file, status=status).stdout) == (status == 1)
