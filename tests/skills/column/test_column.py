import json
import re
import subprocess
import sys

import pytest

from gatework import Gatework, NotLanded, Refused
from gatework.testing import run_scripted

from support.chat_server import calls

REPOSITORIES = ("producers", "registry", "transforms")
ASKED = {"dataset": "video", "column": "watch_time"}
BRANCH = "gatework/add-video-watch_time"
PRODUCER, MODEL, TEST = "sources/web/video.py", "models/video.sql", "tests/test_video.py"
FILL = 'event["watchTimeMs"] / 1000 if "watchTimeMs" in event else None'


def edit(path, old, new):
    return "workspace_edit", {"path": path, "old": old, "new": new, "all": True}


def after(path, old, more):
    return edit(path, old, old + more)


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


def git(folder, *arguments):
    done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode().strip()


def landed(team):
    return [name for name in REPOSITORIES if git(team / name, "branch", "--list", "gatework/*")]


def role(request):
    return re.match(r"You are the (\w+)", request.system.strip())[1]


def playing(edits, **later):
    """Each specialist edits, then answers. `later` has its edits after a failure."""

    def respond(request):
        wanted = later.get(role(request)) if "failure" in request.fields else edits[role(request)]
        return calls(*wanted) if wanted and not request.results else {"summary": "Done."}

    return respond


def openings(server):
    return [request for request in server.requests if not request.results]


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
        ("(?P<source>", "(", "needs the groups source"),
        ("(?P<source>", "a{99999999999999}(?P<source>", "too large"),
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
    with pytest.raises(Refused, match=r"\[skills.column\]"):
        opened(serve(playing({}))).run("add-column", ASKED)


def test_offline_there_is_one_refusal(team, opened):
    with pytest.raises(Refused, match="--model host"):
        opened().run("add-column", ASKED)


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
