import re
from contextlib import closing
from pathlib import Path

import pytest

from gatework.store import Database, migrate, open_database
from gatework.types import GateworkError, Refused

from support import cluster
from support.notes import ARTICLE

pytestmark = pytest.mark.cluster


@pytest.fixture
def database_url():
    """The home begins in SQLite."""
    return ""


@pytest.fixture(scope="module")
def server():
    with cluster.postgres() as server:
        yield server


@pytest.fixture
def url(server):
    return cluster.fresh_schema(server.url)


def test_after_a_move_waiting_runs_go_on_and_landed_notes_can_be_undone(opened, save, vault, url):
    gatework = opened()
    first = gatework.notes(save())
    gatework.approve(first.waits[0].id)
    (landed,) = vault.rglob("*.md")
    second = gatework.notes(save("trams.md", ARTICLE.replace("bus", "tram") + "\nTrams ring.\n"))

    moved = gatework.move_to(url)

    assert moved.rows["runs"] == 2
    later = opened()
    assert later.settings.database_url == gatework.settings.database_url == url
    later.approve(second.waits[0].id)
    assert gatework.show(second.id).status == gatework.show(first.id).status
    assert later.search("ring")
    later.undo(first.waits[0].id)
    assert not landed.exists()
    assert len(later.prune(0).runs) == 2
    assert "PostgreSQL" in later.doctor()[0].detail
    with closing(Database(later.settings.database)) as backup:
        assert (
            backup.one("SELECT status FROM runs WHERE id = ?", (second.id,))["status"] == "waiting"
        )


def test_a_password_from_the_environment_is_not_saved(cli, save, vault, url, tmp_path):
    password = re.search(r":(\w+)@", url)[1]
    cli("notes", save(), "--to", vault)

    done = cli("move", url.replace(f":{password}", ""), env={"PGPASSWORD": password})

    assert "Runs: 1" in done.stdout
    (settings,) = (tmp_path / "home").glob("*.toml")
    assert "database_url" in settings.read_text(encoding="utf-8")
    assert password not in settings.read_text(encoding="utf-8")


def test_a_home_in_use_is_not_moved(opened, save, url):
    gatework = opened()
    run = gatework.notes(save())
    with closing(Database(gatework.settings.database)) as other:
        with other.lock(f"run-{run.id}"), pytest.raises(Refused, match="is executing"):
            gatework.move_to(url)
        with pytest.raises(Refused, match="Another program"):
            gatework.move_to(url)

    assert gatework.move_to(url).rows["runs"] == 1


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("INSERT INTO blobs VALUES ('x', '')", "already holds"),
        ("CREATE RULE lose AS ON INSERT TO waits DO INSTEAD NOTHING", "0 of the 1 rows of waits"),
    ],
)
def test_a_move_that_cannot_be_whole_changes_nothing(opened, save, url, change, complaint):
    gatework = opened()
    run = gatework.notes(save())
    with closing(open_database(gatework.settings.home, url)) as target:
        target.execute(change)

        with pytest.raises(GateworkError, match=complaint):
            gatework.move_to(url)

        assert target.query("SELECT id FROM runs") == []
    assert opened().settings.database_url == ""
    assert gatework.show(run.id).status == "waiting"


def test_a_backup_says_that_it_lacks_the_record(opened, save, url, cli):
    gatework = opened()
    gatework.notes(save())
    gatework.move_to(url)

    assert "pg_dump" in cli("backup").stderr
    made = gatework.backup()
    assert not made.has_record and not Path(made.folder, "gatework.db").exists()
    with pytest.raises(Refused, match="pg_restore"):
        gatework.recover(made.folder)


def test_a_migration_says_that_it_makes_no_backup(tmp_path, url, caplog, monkeypatch):
    earlier = {number: file for number, file in migrate._known().items() if number <= 14}
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "_known", lambda: earlier)
        open_database(tmp_path, url).close()
    assert not caplog.text
    open_database(tmp_path, url).close()
    assert "makes no backup" in caplog.text
