"""Settings are proposed from a look at the repositories, and fit any number of them."""

import tomllib
from itertools import combinations

import pytest

from support.column import after, edit, failures, openings, playing, role
from support.projects import commit, git

ROLES = ("schema", "validation", "population", "testing")
TABLES = "CREATE TABLE video (\n  id INT\n);\nCREATE TABLE post (\n  slug TEXT\n);\n"
REGISTRY = "tables:\n  video:\n    columns:\n      id: integer\n"
ASKED = {"dataset": "video", "column": "likes"}
IN_SQL = after("db/schema.sql", "id INT", ",\n  likes BIGINT")
IN_YAML = after("registry.yml", "id: integer", "\n      likes: integer")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "home" / "pipeline.toml"


def settings(file):
    return tomllib.loads(file.read_text("utf-8"))


def test_settings_land_only_on_approval_and_can_be_undone(example, cli, file):
    shop = commit(example("dbt-shop"))
    file.parent.mkdir()
    own = file.with_name("gatework.toml")
    own.write_text("# Mine.\nlang = 'zh'\n", "utf-8")
    run = cli("run", "column-setup", f"repositories={shop}", "--json")
    [wait] = run["waits"]
    assert "customers, orders" in cli("review").stdout
    assert not file.exists()
    cli("approve", wait["id"])
    assert settings(file)["repositories"]["dbt-shop"]["format"] == "dbt"
    assert own.read_text("utf-8") == "# Mine.\nlang = 'zh'\n"
    cli("undo", wait["id"])
    assert not file.exists()


def test_the_example_pipeline_is_recognised_and_its_old_settings_are_shown_and_restored(
    team, opened
):
    file = team / "pipeline.toml"
    before, by_hand = file.read_bytes(), settings(file)
    gatework = opened()
    folders = [str(team / name) for name in ("producers", "transforms", "registry")]
    run = gatework.run("column-setup", {"repositories": folders})
    assert "-attempts = 3" in run.waits[0].detail["preview"]
    gatework.approve_all(run.id)
    found = settings(file)
    assert list(found["repositories"]) == list(by_hand["repositories"])
    for name, own in found["repositories"].items():
        keys = ("format", "declares")
        assert [own[key] for key in keys] == [by_hand["repositories"][name][key] for key in keys]
    for name in ROLES:
        assert found["roles"][name]["repository"] == by_hand["roles"][name]["repository"]
    assert found["sources"].keys() == by_hand["sources"].keys()
    gatework.undo(run.waits[0].id)
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "target",
    [
        "{type: postgres, host: localhost}",
        "{type: duckdb, path: /data/real.duckdb}",
        "{type: duckdb, path: 'md:shop'}",
        "{type: duckdb, path: \"{{ env_var('DB') }}\"}",
        "{type: duckdb, attach: [{path: real.duckdb}]}",
    ],
)
def test_no_build_is_proposed_for_a_database_outside_the_copy(example, set_up, file, target):
    profile = f"shop:\n  target: dev\n  outputs:\n    dev: {target}\n"
    set_up(commit(example("dbt-shop"), {"profiles.yml": profile}))
    assert "tool" not in settings(file)["repositories"]["dbt-shop"]


def test_a_projects_own_environment_is_found_and_none_of_its_code_is_run(example, set_up, file):
    videos = commit(example("django-videos"), {"settings.py": "raise SystemExit"})
    programs = videos / ".venv" / "bin"
    programs.mkdir(parents=True)
    for name in ("python", "django-admin"):
        (programs / name).touch(0o755)
    set_up(videos)
    assert settings(file)["repositories"]["django-videos"]["tool"] == [str(programs / "python")]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"README.md": "Nothing here."}, "No dataset was found"),
        ({"manage.py": "", "app/models.py": "class ("}, "app/models.py cannot be read"),
        (None, "git init"),
    ],
)
def test_a_folder_that_cannot_be_set_up_is_refused(tmp_path, opened, files, words):
    folder = tmp_path / "project"
    folder.mkdir()
    if files:
        commit(folder, files)
    run = opened().run("column-setup", {"repositories": [str(folder)]})
    assert words in run.failures[0].message


@pytest.mark.parametrize("roles", [*combinations(ROLES, 1), ("validation", "testing")])
def test_any_set_of_roles_will_do(tmp_path, file, serve, opened, roles):
    commit(tmp_path / "home" / "db", {"db/schema.sql": TABLES})
    text = '[repositories.db]\npath = "db"\nformat = "sql"\ndeclares = "db/schema.sql"\n'
    file.write_text(text + "".join(f'[roles.{one}]\nrepository = "db"\n' for one in roles), "utf-8")
    server = serve(playing(dict.fromkeys(roles, ()) | {roles[0]: [IN_SQL]}))
    assert len(opened(server).run("add-column", ASKED).waits) == 1
    assert tuple(map(role, openings(server))) == roles
    assert ("declare it too" in server.requests[0].field("task")) == (roles[0] != "schema")


def test_two_parts_of_one_repository_share_a_commit_and_a_type(tmp_path, set_up, serve, opened):
    mono = commit(tmp_path / "mono", {"db/schema.sql": TABLES, "registry.yml": REGISTRY})
    set_up(mono)
    edits = {"schema": [IN_YAML], "validation": [IN_SQL, edit("db/schema.sql", "BIGINT", "DATE")]}
    server = serve(playing(edits, validation=[edit("db/schema.sql", "DATE", "BIGINT")]))
    gatework = opened(server)
    run = gatework.run("add-column", ASKED)
    assert "but it must be integer" in failures(server)[0][1]
    assert len(run.waits) == 1
    gatework.approve_all(run.id)
    changed = git(mono, "diff", "--name-only", "main", "gatework/add-video-likes")
    assert changed.split() == ["db/schema.sql", "registry.yml"]


def test_a_repository_without_the_dataset_is_left_alone_unless_it_has_another_name_for_it(
    tmp_path, file, set_up, serve, opened
):
    registry = commit(tmp_path / "registry", {"registry.yml": REGISTRY.replace("video", "clips")})
    set_up(registry, commit(tmp_path / "db", {"db/schema.sql": TABLES}))
    server = serve(playing({"schema": [IN_YAML], "validation": [IN_SQL]}))
    [wait] = opened(server).run("add-column", ASKED | {"source": "app"}).waits
    assert "registry has no dataset video" in " ".join(wait.detail["remarks"])
    assert "source=app was not used" in " ".join(wait.detail["remarks"])
    heading = "[repositories.registry]\n"
    text = file.read_text("utf-8").replace(heading, heading + 'names = {video = "clips"}\n')
    file.write_text(text, "utf-8")
    assert len(opened(server).run("add-column", ASKED, again=True).waits) == 2


def test_a_request_in_words_reaches_the_set_up(example, opened):
    shop = example("dbt-shop", "shop")
    for words in (f"set up my dbt project {shop}", f"配置 dbt 项目 {shop}"):
        route = opened().route(words)
        assert (route.workflow, route.inputs["repositories"]) == ("column-setup", [str(shop)])
