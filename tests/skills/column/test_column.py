import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from gatework import Gatework, NotLanded, Refused
from gatework.testing import run_scripted

from support.column import after, edit, openings, playing, role
from support.projects import commit, git

REPOSITORIES = ("producers", "registry", "transforms")
ASKED = {"dataset": "video", "column": "watch_time"}
BRANCH = "gatework/add-video-watch_time"
PRODUCER, MODEL, TEST = "sources/web/video.py", "models/video.sql", "tests/test_video.py"
FILL = 'event["watchTimeMs"] / 1000 if "watchTimeMs" in event else None'


ADD = {
    "schema": [
        after(
            "datasets/video.yaml",
            "likes it had.\n",
            "  - name: watch_time\n    type: float\n    nullable: true\n"
            "    description: Seconds.\n",
        )
    ],
    "validation": [
        after(MODEL, "likes INTEGER", ",\n    watch_time REAL"),
        after(MODEL, "title, likes", ", watch_time"),
        after("rules/video.sql", "< 0", "\nUNION ALL SELECT 'bad' FROM video WHERE watch_time < 0"),
    ],
    "population": [
        after(PRODUCER, '"likes": int,', '\n    "watch_time": float,'),
        after(PRODUCER, '("likeCount"),', f'\n            "watch_time": {FILL},'),
    ],
    "testing": [
        after(TEST, f'"likes": {likes}', f', "watch_time": {seconds}')
        for likes, seconds in [(12, 93.5), (0, 4.0), (None, None)]
    ],
}
FROM_APP = """from . import number, records

COLUMNS = {
    "video_id": str,
    "title": str,
    "likes": int,
}


def produce():
    for log in records("video"):
        yield {"video_id": log["vid"], "title": log["ttl"], "likes": number(log["like_cnt"], int)}
"""
MOVE = {
    "population": [
        ("workspace_write", {"path": "sources/app/video.py", "text": FROM_APP}),
        ("workspace_delete", {"path": PRODUCER}),
    ],
    "testing": [edit(TEST, "sources.web", "sources.app"), edit(TEST, "None", "0")],
    "validation": [edit(MODEL, "raw_web", "raw_app")],
    "schema": [edit("datasets/video.yaml", "source: web", "source: app")],
}


def landed(team):
    return [name for name in REPOSITORIES if git(team / name, "branch", "--list", "gatework/*")]


def summary(run):
    return "\n".join(line["en"] for line in run.outputs["summary"])


def waits(run):
    return {one["repository"]: one["proposal"] for one in run.outputs["branches"] if one["current"]}


@pytest.mark.parametrize(
    ("workflow", "inputs", "edits", "branch", "row"),
    [
        ("add-column", ASKED, ADD, BRANCH, "v1\tSourdough\t12\t93.5"),
        (
            "migrate-pipeline",
            {"dataset": "video", "source": "app"},
            MOVE,
            "gatework/move-video-to-app",
            "v3\tTide pools\t0",
        ),
    ],
)
def test_approval_makes_three_branches_that_run_together(
    team, tmp_path, workflow, inputs, edits, branch, row
):
    replies = {
        agent: [
            {"calls": [{"name": name, "arguments": arguments} for name, arguments in wanted]},
            {"answer": {"summary": "Done."}},
        ]
        for agent, wanted in edits.items()
    }
    (team / "registry" / "README.md").write_text("Mine, and not committed.", "utf-8")
    run = run_scripted(workflow, inputs, replies, home=tmp_path / "home")
    assert (len(run.waits), landed(team)) == (3, [])
    with Gatework() as gatework:
        run = gatework.approve_all(run.id)
        assert run.status == "done"
        assert "Every change landed" in gatework.report(run.id).decode()
        assert gatework.run(workflow, inputs).id == run.id
    assert [git(team / n, "status", "--short") for n in REPOSITORIES] == ["", "M README.md", ""]
    for name in REPOSITORIES:
        assert git(team / name, "branch", "--show-current") == "main"
        assert git(team / name, "rev-list", "--count", f"main..{branch}") == "1"
        git(team / name, "switch", branch)
    command = [sys.executable, "transforms/run.py", "registry", "producers", "video"]
    assert row in subprocess.check_output(command, cwd=team, encoding="utf-8")


@pytest.mark.parametrize(
    ("workflow", "inputs", "edits", "source"),
    [
        ("add-column", ASKED, ADD, "web"),
        ("migrate-pipeline", {"dataset": "video", "source": "app"}, MOVE, "app"),
    ],
)
def test_a_specialist_sees_one_repository_and_one_source(
    team, serve, opened, workflow, inputs, edits, source
):
    for path in (team / "knowledge").iterdir():
        path.write_text(f"{path.read_text('utf-8')}\nMARKER-{path.stem}", "utf-8")
    search = ("workspace_search", {"query": "MARKER"})
    server = serve(playing({name: [search, *own] for name, own in edits.items()}))
    assert len(opened(server).run(workflow, inputs).waits) == 3
    assert [role(request) for request in openings(server)] == list(edits)
    for request in server.requests:
        assert set(re.findall(r"MARKER-(\w+)", json.dumps(request))) == {source}
        listing = request.field("listing")
        assert ("datasets/" in listing) == (role(request) == "schema")
        assert ("models/" in listing) == (role(request) == "validation")
        assert "Done." not in request.user
    population = next(one for one in openings(server) if role(one) == "population")
    assert any(name.startswith(f"file raw/{source}/video") for name in population.fields)


@pytest.mark.parametrize(
    ("agent", "wrong", "mended", "failure"),
    [
        ("validation", edit(MODEL, "REAL", "TEXT"), ("TEXT\n", "REAL\n"), "but it must be REAL"),
        ("population", edit(PRODUCER, "watch_time", "wt"), ("wt", "watch_time"), "must declare"),
        ("population", edit(PRODUCER, "/ 1000", "// 1000"), ("//", "/"), "which is no float"),
    ],
)
def test_a_failure_goes_back_to_its_specialist(team, serve, opened, agent, wrong, mended, failure):
    mend = edit(wrong[1]["path"], *mended)
    server = serve(playing(ADD | {agent: [*ADD[agent], wrong]}, **{agent: [mend]}))
    assert len(opened(server).run("add-column", ASKED).waits) == 3
    [again] = [request for request in openings(server) if "failure" in request.fields]
    assert role(again) == agent
    assert failure in again.field("failure")


def test_a_failure_of_the_whole_goes_back_until_the_attempts_are_spent(team, serve, opened):
    strict = edit("datasets/video.yaml", "float\n    nullable: true", "float\n    nullable: false")
    server = serve(playing(ADD | {"schema": [*ADD["schema"], strict]}))
    run = opened(server).run("add-column", ASKED)
    assert (run.status, run.waits, landed(team)) == ("failed", [], [])
    assert [role(request) for request in openings(server)].count("population") == 3
    assert "watch_time is not nullable" in run.failures[0].message


def test_a_specialist_may_say_that_the_source_lacks_the_value(team, serve, opened):
    server = serve(lambda _: {"summary": "", "blocked": "No field holds it."})
    run = opened(server).run("add-column", ASKED)
    assert (run.status, len(server.requests)) == ("failed", 1)
    assert "No field holds it." in run.failures[0].message


@pytest.mark.parametrize("choice", ["finish", "undo"])
def test_a_partial_landing_is_stated_and_its_commands_work(team, serve, opened, choice):
    gatework = opened(serve(playing(ADD)))
    run = gatework.run("add-column", ASKED)
    lock = team / "transforms" / ".git" / "refs" / "heads" / f"{BRANCH}.lock"
    lock.parent.mkdir()
    lock.touch()
    with pytest.raises(NotLanded):
        gatework.approve_all(run.id)
    assert landed(team) == ["producers", "registry"]
    said, report = summary(gatework.show(run.id)), gatework.report(run.id).decode()
    assert all(line in report for line in said.splitlines())
    assert f"registry: landed on {BRANCH}" in said
    assert "transforms: did not land" in said
    assert "Only 2 of 3" in said
    lock.unlink()
    for verb, id in re.findall(r"`gatework (\w+) (\w+)`", re.search(f"To {choice}.*", said)[0]):
        run = getattr(gatework, verb)(id)
    assert landed(team) == (list(REPOSITORIES) if choice == "finish" else [])
    assert ("Every change landed" in summary(run)) == (choice == "finish")


def test_feedback_redoes_the_work_and_keeps_track_of_what_had_landed(team, serve, opened):
    reworded = ADD | {"schema": [*ADD["schema"], edit("datasets/video.yaml", "Seconds", "Time")]}
    server = serve(lambda one: playing(reworded if "feedback" in one.fields else ADD)(one))
    gatework = opened(server)
    first = waits(gatework.run("add-column", ASKED))
    gatework.approve(first["registry"], first["transforms"])
    run = gatework.reject(first["producers"], why="Say time.")
    assert [one.field("feedback") for one in openings(server)[4:]] == [["Say time."]] * 4
    assert len(run.waits) == 2
    run = gatework.approve_all(run.id)
    assert run.status == "done"
    assert "Time." in git(team / "registry", "show", f"{BRANCH}-2:datasets/video.yaml")
    assert f"Remove it with `gatework undo {first['registry']}`" in summary(run)


@pytest.mark.parametrize(
    ("workflow", "inputs", "words"),
    [
        ("add-column", ASKED | {"dataset": "videos"}, "Did you mean video"),
        ("add-column", ASKED | {"dataset": "../x"}, "Choose from: ad, post, video"),
        ("add-column", ASKED | {"column": "Likes"}, "already has the column likes"),
        ("add-column", ASKED | {"column": "a; b"}, "cannot name a column"),
        ("add-column", ASKED | {"type": "floot"}, "Did you mean float"),
        ("add-column", ASKED | {"pipeline": "mine.toml"}, "no input 'pipeline'"),
        ("migrate-pipeline", {"dataset": "video", "source": "web"}, "already comes from web"),
        ("migrate-pipeline", {"dataset": "video", "source": "ap"}, "Did you mean app"),
    ],
)
def test_a_hopeless_request_starts_no_run(team, serve, opened, workflow, inputs, words):
    gatework = opened(serve(playing({})))
    with pytest.raises(Refused, match=words):
        gatework.run(workflow, inputs)
    assert not gatework.runs()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("attempts", "atempts", "atempts"),
        ('path = "registry"', 'path = "gone"', "is not a folder"),
        ('["build"]', '["make"]', "has no command make"),
        ("[datasets]", "[datasets]\nsource = '(x)'", "needs the groups source"),
        ("[datasets]", "[datasets]\nsource = 'a{99999999999999}'", "too large"),
        ('format = "sql"', "", "needs a `format`"),
        ('format = "sql"', 'format = "excel"', "'dbt', 'django'"),
        ('format = "sql"', 'format = "dbt"', "`declares` under .* has no use"),
        ('format = "sql"\ndeclares = "models/{dataset}.sql"', 'format = "django"', "needs `tool`"),
        (
            'format = "sql"\ndeclares = "models/{dataset}.sql"',
            "declares = 'all.sql'\ncolumn = '(?P<name>.)(?P<type>.)'",
            "set `format` in place of `column`",
        ),
        ('["{python}", "build.py"]', "[]", "a command has no words"),
        ('"models/{dataset}.sql"\n', '"../{dataset}.sql"\n', "its repository's top"),
        ("[types]", "[types", "line"),
        ('"datasets/{dataset}', '"/datasets/{dataset}', "its repository's top"),
        ('"rules/{dataset}.sql"', r"'rules\{dataset}.sql'", "with / between"),
        ('path = "registry"', r'path = "a\u0000"', "cannot be used"),
    ],
)
def test_a_fault_in_the_settings_is_named(team, serve, opened, old, new, words):
    file = team / "pipeline.toml"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(Refused, match=words):
        opened(serve(playing({}))).run("add-column", ASKED)


def test_without_settings_the_remedy_is_named(serve, opened):
    with pytest.raises(Refused, match=r"run column-setup repositories=.*\[skills.column\]"):
        opened(serve(playing({}))).run("add-column", ASKED)


def test_offline_there_is_one_refusal(team, opened):
    with pytest.raises(Refused, match="--model host"):
        opened().run("add-column", ASKED)


def test_the_settings_of_the_first_release_still_work(team, serve, opened):
    old = Path(__file__).with_name("pipeline-0.1.0.toml")
    (team / "pipeline.toml").write_bytes(old.read_bytes())
    assert len(opened(serve(playing(ADD))).run("add-column", ASKED).waits) == 3
    move = {"dataset": "video", "source": "app"}
    assert len(opened(serve(playing(MOVE))).run("migrate-pipeline", move).waits) == 3


def change_settings(old, new):
    def change(team):
        file = team / "pipeline.toml"
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")

    return change


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (change_settings("[roles.testing]", "[roles.tests]"), "Did you mean testing"),
        (change_settings('"{python}", "build.py"', '"no-such-tool"'), "no program 'no-such-tool'"),
        (change_settings('"run.py"', '"gone.py"'), "before any edit"),
        (change_settings('"models/{dataset}.sql"\n', '"{dataset}.sql"\n'), "No column of video"),
        (lambda team: commit(team / "transforms", {MODEL: "CREATE TABLE ("}), "cannot be read"),
        (lambda team: git(team / "producers", "branch", BRANCH), "already has a branch"),
        (lambda team: (team / "producers" / ".git").rename(team / "x"), "git repository"),
    ],
)
def test_a_bad_set_up_costs_no_model_call(team, serve, opened, spoil, words):
    spoil(team)
    server = serve(playing(ADD))
    run = opened(server).run("add-column", ASKED)
    assert (run.status, server.requests) == ("failed", [])
    assert words in run.failures[0].message


def test_a_type_in_plain_words_is_the_registrys_type(team, serve, opened):
    server = serve(lambda _: {"summary": "", "blocked": "No."})
    opened(server).run("add-column", ASKED | {"type": "浮点数"})
    assert server.requests[0].field("column") == "watch_time, of type float"


@pytest.mark.parametrize(
    ("words", "type", "meaning"),
    [
        ("add watch_time in seconds to the video table", "", "in seconds"),
        ("add a column watch_time in seconds to video", "", "in seconds"),
        ("add a float column watch_time to the video dataset, in ms", "float", "in ms"),
        ("add an integer watch_time to the video table", "integer", ""),
        ("add a column watch_time of type float to the video table", "float", ""),
        ("add watch_time as a decimal(10, 2) to the video table", "decimal(10, 2)", ""),
        ("add a PositiveIntegerField watch_time to the video table", "PositiveIntegerField", ""),
        ("add a timestamp column watch_time to the video table", "timestamp", ""),
        ("add a column watch_time (seconds) to the video table", "", "seconds"),
        (
            "add a column watch_time to the video table, meaning time spent watching, in seconds",
            "",
            "time spent watching, in seconds",
        ),
        ("add a column watch_time in the video table", "", ""),
        ("给 video 表加 watch_time 字段，单位秒", "", "单位秒"),
        ("给video表加个watch_time字段，类型是整型，单位是毫秒", "整型", "单位是毫秒"),
        (
            "给 video 表加一个浮点型字段 watch_time，表示观看时长，单位秒",
            "浮点型",
            "表示观看时长，单位秒",
        ),
        ("video 表新增字段 watch_time，float 类型，以秒为单位", "float", "以秒为单位"),
    ],
)
def test_a_request_in_words_keeps_the_type_and_the_meaning(opened, words, type, meaning):
    route = opened().route(words)
    assert route.workflow == "add-column"
    given = {name: value for name, value in route.inputs.items() if value}
    assert given == ASKED | {k: v for k, v in {"type": type, "meaning": meaning}.items() if v}


@pytest.mark.parametrize(
    ("words", "workflow", "filled"),
    [
        ("add a column watch_time to the video dataset", "add-column", ASKED | {"source": "web"}),
        ("给post表加个字段叫shares", "add-column", {"column": "shares", "source": "app"}),
        ("把 video 从 web 切到 partner", "migrate-pipeline", {"source": "partner"}),
        ("remove the column likes from video", None, {}),
    ],
)
def test_a_request_in_words_fills_the_inputs(team, opened, words, workflow, filled):
    decision = opened().route(words)
    assert decision.workflow == workflow
    assert decision.inputs.items() >= filled.items()
