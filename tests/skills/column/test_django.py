"""A real Django project, whose migration manage.py writes."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from gatework import Refused

from support.column import after, edit, failures, playing
from support.projects import commit, environment, git

ASKED = {"dataset": "video", "column": "watch_time", "type": "整数"}
BRANCH = "gatework/add-video-watch_time"
MODELS, TESTS = "catalog/models.py", "catalog/tests.py"
MIGRATION = "catalog/migrations/0002_video_watch_time.py"
FIELD = "\n    watch_time = models.PositiveIntegerField(null=True)"
DECLARE = after(MODELS, "(default=0)", FIELD)
TEST = after(TESTS, "(video.likes, 0)", "\n        self.assertIsNone(video.watch_time)")


@pytest.fixture
def videos(example, set_up):
    folder = commit(example("django-videos"))
    set_up(folder, environment=str(environment()))
    return folder


def test_a_field_lands_with_a_migration_that_keeps_the_rows(videos, serve, opened):
    def manage(*words):
        command = [environment() / "bin" / "python", "manage.py", *words]
        subprocess.run(command, cwd=videos, check=True, capture_output=True)

    def query(sql):
        with closing(sqlite3.connect(videos / "db.sqlite3")) as database, database:
            return database.execute(sql).fetchall()

    manage("migrate")
    query("INSERT INTO catalog_video (created, title, likes, channel_id) VALUES (0, 'Old', 3, 1)")
    query("INSERT INTO catalog_channel (id, created, name) VALUES (1, 0, 'Baking')")
    # Django cannot add a field that has no value for the rows that exist.
    strict = edit(MODELS, "(null=True)", "()")
    mend = edit(MODELS, "IntegerField()", "IntegerField(null=True)")
    server = serve(playing({"schema": [DECLARE, strict], "testing": [TEST]}, schema=[mend]))
    gatework = opened(server)

    run = gatework.approve_all(gatework.run("add-column", ASKED).id)

    [(who, failure)] = failures(server)
    assert (run.status, who, "non-nullable field" in failure) == ("done", "schema", True)
    assert "manage.py migrate" in gatework.report(run.id).decode()
    assert git(videos, "diff", "--name-only", "main", BRANCH).split() == [MIGRATION, MODELS, TESTS]
    git(videos, "switch", BRANCH)
    manage("makemigrations", "--check")
    manage("migrate")
    assert query("SELECT title, likes, watch_time FROM catalog_video") == [("Old", 3, None)]


def test_a_field_that_is_changed_again_has_one_migration(example, set_up, serve, opened, tmp_path):
    """The project lies in a folder, and names a database outside it, which must stay unopened."""
    site, real = example("django-videos", "mono/backend"), tmp_path / "real.sqlite3"
    settings = (site / "settings.py").read_text("utf-8")
    settings += f"DATABASES['default']['NAME'] = {str(real)!r}\n"
    set_up(commit(site.parent, {"backend/settings.py": settings}), environment=str(environment()))
    models = f"backend/{MODELS}"
    edits = {
        "schema": [after(models, "(default=0)", FIELD)],
        "testing": [edit(models, "null=True", "default=7")],
    }
    gatework = opened(serve(playing(edits)))

    gatework.approve_all(gatework.run("add-column", ASKED | {"dataset": "catalog.Video"}).id)

    branch, migration = "gatework/add-catalog.Video-watch_time", f"backend/{MIGRATION}"
    assert git(site.parent, "diff", "--name-only", "main", branch).split() == [migration, models]
    assert "default=7" in git(site.parent, "show", f"{branch}:{migration}")
    assert not real.exists()


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ([after(MODELS, "(auto_now_add=True)", FIELD)], "models.py changes Dated"),
        ([DECLARE, edit(MODELS, "80", "90")], "models.py changes Channel"),
        ([DECLARE, edit(MODELS, "PositiveIntegerField(null", "FloatField(null")], "must be 整数"),
        ([DECLARE, edit("catalog/migrations/0001_initial.py", "80", "9")], "initial.py must stay"),
    ],
)
def test_an_edit_of_the_shared_file_may_touch_only_the_new_field(
    videos, serve, opened, tmp_path, wrong, words
):
    file = tmp_path / "home" / "pipeline.toml"
    file.write_text("attempts = 1\ncheck_first = false\n" + file.read_text("utf-8"), "utf-8")
    run = opened(serve(playing({"schema": wrong}))).run("add-column", ASKED)
    assert words in run.failures[0].message


@pytest.mark.parametrize(
    ("file", "old", "new", "column", "words"),
    [
        (MODELS, "80", "90", "watch_time", "changes with no migration"),
        ("settings.py", '["catalog"]', "[]", "watch_time", "INSTALLED_APPS"),
        (MODELS, "", "", "created", "already has the column created (DateTimeField)"),
    ],
)
def test_what_only_django_knows_is_refused_before_any_model_call(
    videos, serve, opened, file, old, new, column, words
):
    commit(videos, {file: (videos / file).read_text("utf-8").replace(old, new)})
    server = serve(playing({}))
    run = opened(server).run("add-column", ASKED | {"column": column})
    assert words in run.failures[0].message
    assert server.requests == []


def test_a_name_that_two_apps_share_is_refused_with_the_choices(videos, serve, opened):
    commit(videos, {"ads/models/clips.py": (videos / MODELS).read_text("utf-8")})
    with pytest.raises(Refused, match=r"ads\.Video .* catalog\.Video"):
        opened(serve(playing({}))).run("add-column", ASKED)
