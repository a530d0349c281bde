"""The command line chooses its language once, and every error follows."""

import re

import pytest
from typer.testing import CliRunner

from gatework.cli import build_app

from support.english import HAN

ENGLISH, CHINESE = {"LC_ALL": "C.UTF-8"}, {"LC_ALL": "zh_CN.UTF-8"}
ASKING = """name: greet
inputs:
  who: {ask: "Whom shall I greet?"}
steps:
  a: {uses: core.value, with: {value: "{{ inputs.who.nothing.here }}"}}
"""


def said(*words, env=ENGLISH):
    done = CliRunner().invoke(build_app(), list(map(str, words)), env=env)
    assert done.exit_code in (1, 2), done.output
    return done.output


@pytest.fixture
def desk(tmp_path, monkeypatch, save):
    monkeypatch.chdir(tmp_path)
    save()
    save("bad.yaml", "name: bad\nsteps:\n  a: {uses: core.valeu}\n")
    save("greet.yaml", ASKING)


@pytest.mark.parametrize(
    "words",
    [
        "notes nowhere",
        "approve zzz",
        "show zzz",
        "check saved/bad.yaml",
        "notes saved/buses.md --model deepseek",
        "notes saved/buses.md --model nonesuch:x",
        "run saved/greet.yaml who=Ann",
        "run notes colour=red",
        "skills new Bad_Name",
        "prune --older-than -1",
    ],
)
def test_an_error_follows_the_flag_and_then_the_system(desk, words):
    assert HAN.search(said(*words.split(), "--lang", "zh"))
    assert HAN.search(said(*words.split(), env=CHINESE))
    assert not HAN.search(said(*words.split(), "--lang", "en", env=CHINESE))


def test_broken_settings_are_refused_in_the_systems_language(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "gatework.toml").write_text("vault = ", encoding="utf-8")

    assert "不是有效的 TOML" in said("runs", env=CHINESE)


def test_a_resumed_run_fails_in_the_language_that_it_was_started_with(desk):
    said("run", "saved/greet.yaml", "who=Ann", "--lang", "zh")

    assert HAN.search(said("resume", "last").splitlines()[-1])
    assert not HAN.search(said("resume", "last", "--lang", "en"))


def test_a_users_skill_asks_in_its_own_translation(desk, save):
    save("locales/zh.toml", '"Whom shall I greet?" = "向谁问好？"')

    assert "向谁问好？" in said("run", "saved/greet.yaml", "--lang", "zh")
    assert "Whom shall I greet?" in said("run", "saved/greet.yaml")


def test_a_broken_translation_is_reported_by_check_and_hides_nothing(desk, save):
    save("locales/zh.toml", '"Whom shall I greet?" = 3')

    assert "is not text" in said("check", "saved")
    assert "Whom shall I greet?" in said("run", "saved/greet.yaml", "--lang", "zh")


def test_comparing_two_missing_files_is_refused(desk):
    for words in (["compare", "a.md", "b.md"], ["run", "compare", "old=a.md", "new=b.md"]):
        assert CliRunner().invoke(build_app(), words).exit_code == 2


@pytest.mark.parametrize(
    "words",
    [
        *("notse", "notes", "notes x --too y", "notes x --to", "notes x --limit abc"),
        *("notes x --as x", "compare a b c", "notes x --again=1", "tokens add a"),
        *("serve --port 99999", "runs --lang zh-CN"),
    ],
)
def test_wrong_usage_is_explained_in_chinese(words):
    line = said(*words.split(), env=CHINESE).splitlines()[0]

    assert HAN.search(line)
    assert not re.search("[A-Za-z]{2,} [a-z]{2,}", line)


def test_every_skill_is_listed_in_chinese_and_a_new_one_too():
    CliRunner().invoke(build_app(), ["skills", "new", "desk"])
    done = CliRunner().invoke(build_app(), ["skills", "list"], env=CHINESE | {"COLUMNS": "300"})

    rows = done.output.splitlines()[1:]
    assert len(rows) > 7
    assert [row for row in rows if not HAN.search(row.split(None, 2)[2])] == []
