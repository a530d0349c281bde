"""Damage is found, a backup is whole or absent, and there is a way back from it."""

import errno
import shlex
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import pytest

from gatework import Gatework, GateworkError, Refused
from gatework.api.admin import doctor
from gatework.store import Database, Values, backups, migrate

from support.notes import ARTICLE, landed

pytestmark = pytest.mark.sqlite
LONG = ARTICLE + "\nThe timetable is posted at every stop along the route.\n" * 60
RELEASE_0_1 = set(range(1, 15))


@pytest.fixture(autouse=True)
def only_the_home_is_examined(monkeypatch):
    checks = {name: doctor._CHECKS[name] for name in ("home", "library")}
    monkeypatch.setattr(doctor, "_CHECKS", checks)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def put(path, text="x"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def sql(record, script):
    with closing(sqlite3.connect(record)) as db:
        db.executescript(script)


def applied(record):
    with closing(sqlite3.connect(record)) as db:
        return migrate.applied_in(db)


@pytest.fixture
def record(home):
    """That of a used home, with a row that refers to a large value."""
    put(home / "runs" / "first" / "report.md")
    with closing(Database(home / "gatework.db")) as db:
        db.execute("INSERT INTO routines VALUES ('a', 'a', '', ?)", (Values(db).dump(LONG * 9),))
    return db.path


@pytest.fixture
def old_record(home):
    def old_record():
        home.mkdir(exist_ok=True)
        (record := home / "gatework.db").unlink(missing_ok=True)
        rows = ", ".join(f"({number})" for number in RELEASE_0_1)
        tables = f"{migrate.TABLE}; {migrate.scripts_of(RELEASE_0_1)}"
        sql(record, f"BEGIN; {tables}; INSERT INTO migrations VALUES {rows}; COMMIT")
        return record

    return old_record


def rewritten(change):
    return lambda record: record.write_bytes(change(record.read_bytes()))


def overwrite_the_pages_of(table):
    def damage(record):
        with closing(sqlite3.connect(record)) as db:
            query = "SELECT rootpage - 1 FROM sqlite_master WHERE tbl_name = ?"
            pages = db.execute(query, (table,)).fetchall()
        with record.open("r+b") as file:
            for (page,) in pages:
                file.seek(page * 4096)
                file.write(b"\xa5" * 4096)

    return damage


DAMAGE = {
    "truncated": rewritten(lambda data: data[: len(data) // 2]),
    "emptied": rewritten(lambda _: b""),
    "no database": rewritten(lambda _: b"Dear diary, " * 999),
    "another's database": lambda record: (record.unlink(), sql(record, "CREATE TABLE a (b)")),
    "overwritten page": overwrite_the_pages_of("runs"),
    "overwritten text": rewritten(lambda data: data.replace(b"timetable", b"tide-pool", 1)),
    "missing value": lambda record: sql(record, "DELETE FROM blobs"),
    "missing table": lambda record: sql(record, "DROP TABLE waits"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_the_doctor_finds_damage_and_names_the_backup_that_mends_it(opened, record, tmp_path, kind):
    gatework = opened()
    gatework.backup()
    newest = gatework.backup(tmp_path / "stick")
    DAMAGE[kind](record)
    damaged = record.read_bytes()

    [finding] = gatework.doctor()
    assert not finding.ok and "is damaged" in finding.detail and newest.folder in finding.fix
    with pytest.raises(GateworkError, match="gatework doctor"):
        gatework.backup()
    assert record.read_bytes() == damaged

    assert Path(gatework.recover(newest.folder).replaced, record.name).read_bytes() == damaged
    assert gatework.doctor()[0].ok


@pytest.mark.parametrize("kind", list(DAMAGE)[:5])
def test_other_commands_point_to_the_doctor_and_write_nothing(opened, record, kind):
    DAMAGE[kind](record)
    damaged = record.read_bytes()

    for command in (Gatework.runs, Gatework.prune, lambda one: one.add_token("Mei", "view")):
        with opened() as gatework, pytest.raises(GateworkError, match="gatework doctor"):
            command(gatework)

    assert record.read_bytes() == damaged


def test_the_doctor_passes_over_a_damaged_backup_and_is_sent_to_this_home(opened, record, cli):
    older, newer = opened().backup(), opened().backup()
    for file in record, Path(newer.folder, record.name):
        DAMAGE["truncated"](file)

    fix = opened().doctor()[0].fix
    assert older.folder in fix and newer.folder not in fix
    assert "`gatework doctor --home " in cli("runs", "--home", record.parent, status=1).stderr


def test_a_note_that_was_saved_after_the_backup_is_not_doubled_or_stuck(opened, save, vault):
    gatework = opened()
    run, backup = gatework.notes(save()), gatework.backup()
    gatework.approve_all(run.id)
    [note] = vault.rglob("*.md")
    saved = note.read_bytes()
    gatework.recover(backup.folder)

    gatework.approve_all(run.id)

    assert [one.read_bytes() for one in vault.rglob("*.md")] == [saved]
    note.unlink()
    assert len(gatework.notes(save()).waits) == 1


def test_a_recovered_runs_empty_folder_is_not_given_to_another(opened, save, tmp_path):
    def ask(gatework):
        return gatework.ask("Who paid for the cut?", within=save()).folder.name

    first, backup = ask(opened()), opened().backup(tmp_path / "stick")
    with Gatework(tmp_path / "new") as new:
        new.recover(backup.folder)

        assert ask(new) != first


def test_with_no_backup_the_doctors_way_to_begin_anew_works(opened, record, home):
    DAMAGE["overwritten page"](record)
    assert "move all files named gatework.db*" in opened().doctor()[0].fix

    record.unlink()
    assert opened().add_token("Mei", "view") and opened().doctor()[0].ok


def test_text_that_looks_like_a_reference_is_no_missing_value(opened, record):
    lookalike = {"$blob": "0" * 64}
    with closing(Database(record)) as db:
        text = Values(db).dump([lookalike, f'See {{"$blob":"{"0" * 64}"}}.'])
        db.execute("UPDATE routines SET plan = ?", (text,))
    assert opened().doctor()[0].ok


def test_a_damaged_index_needs_only_deleting(opened, vault, home):
    put(vault / "buses.md", ARTICLE)
    gatework = opened()
    assert gatework.search("buses") and len(gatework.doctor()) == 1
    DAMAGE["truncated"](next(home.glob("library/*.db")))

    sound, index = gatework.doctor()
    assert sound.ok and not index.ok and str(home / "library") in index.fix


def test_a_waiting_run_goes_on_after_the_command_that_the_doctor_gives(opened, home, vault, cli):
    upload = put(home / "uploads" / "upload-0a" / "buses.md", LONG)
    with opened() as gatework:
        run = gatework.notes(upload)
        made = cli("backup", "--json")
    shutil.rmtree(home / "uploads")
    DAMAGE["truncated"](home / "gatework.db")

    command = opened().doctor()[0].fix.splitlines()[1]
    assert made["folder"] in cli(*shlex.split(command.replace("\\", "/"))[1:]).stdout

    assert opened().approve_all(run.id).status == "done"
    assert len(landed(vault)) == 1 and upload.read_text(encoding="utf-8") == LONG


def test_a_backup_is_a_home_less_its_secrets(opened, record, home):
    kept = {"skills/mine/SKILL.md", "uploads/upload-0a/页.html", "runs/first/report.md"}
    for name in (*kept, "browser/Cookies", "extension-secret.txt", "library/vault-3.db"):
        put(home / name)
    put(home / "gatework.toml", "concurrency = 3")
    (gatework := opened()).add_token("Mei", "view")

    folder = Path(gatework.backup().folder)

    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert files == kept | {"gatework.db", "gatework.toml", "backup.json"}
    copy = opened(home=folder)
    assert (copy.settings.concurrency, copy.tokens()[0].name) == (3, "Mei")
    with pytest.raises(Refused, match="inside the home"):
        gatework.backup(home / "skills")


def test_recovering_keeps_newer_files_and_no_log_of_the_record_that_it_replaces(
    opened, record, home
):
    settings = put(home / "gatework.toml", "concurrency = 3")
    made = opened().backup()
    put(settings, "concurrency = 4")
    with opened() as other:
        other.add_token("Mei", "view")
        log = (home / "gatework.db-wal").stat().st_size
        with pytest.raises(Refused, match="Another program"):
            opened().recover(made.folder)

    done = opened().recover(made.folder)

    assert log and opened().tokens() == [] and done.differing == [str(settings)]
    assert opened(home=done.replaced).tokens()[0].name == "Mei"


def test_a_damaged_backup_replaces_nothing(opened, record):
    made, before = opened().backup(), record.read_bytes()
    DAMAGE["overwritten page"](Path(made.folder, record.name))
    with pytest.raises(Refused, match="Name another"):
        opened().recover(made.folder)
    assert record.read_bytes() == before


def test_prune_waits_for_a_backup_under_way(opened, home, monkeypatch):
    upload = put(home / "uploads" / "upload-0a" / "buses.md", ARTICLE)
    gatework, pruner, pruning = opened(), opened(), []
    gatework.cancel(gatework.notes(upload).id)
    files_of = backups.files_of

    def prune_first(*arguments, **how):
        pruning.append(threads.submit(pruner.prune, 0))
        wait(pruning, timeout=1)
        return files_of(*arguments, **how)

    monkeypatch.setattr(backups, "files_of", prune_first)
    with ThreadPoolExecutor() as threads:
        made = gatework.backup()

    assert pruning[0].result().uploads == 1
    assert Path(made.folder, upload.relative_to(home)).is_file()


def test_two_that_open_an_old_home_together_back_it_up_once(old_record, home):
    record, together = old_record(), threading.Barrier(2)

    def open_it(_):
        together.wait()
        Database(record).close()

    with ThreadPoolExecutor() as threads:
        list(threads.map(open_it, range(2)))

    [folder] = (home / "backups").iterdir()
    assert applied(folder / record.name) == RELEASE_0_1 < applied(record)


def test_a_new_home_is_not_backed_up(record, home):
    assert not (home / "backups").exists()


def test_a_full_disk_stops_the_migration_and_leaves_no_half_backup(old_record, home, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    record = old_record()
    put(home / "gatework.toml", "")
    monkeypatch.setattr(shutil, "copyfile", full)

    with pytest.raises(GateworkError, match=r"No space left.*Nothing was changed"):
        Database(record)
    assert applied(record) == RELEASE_0_1 and not any((home / "backups").iterdir())


def test_only_the_last_two_automatic_backups_stay(opened, old_record, home):
    old_record()
    own = Path(opened().backup().folder)
    for _ in range(3):
        Database(old_record()).close()
    assert len(list(home.glob("backups/before-upgrade-*"))) == 2
    assert applied(own / "gatework.db") == RELEASE_0_1
