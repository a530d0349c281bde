from contextlib import closing

import pytest

from gatework import Refused
from gatework.api.admin.prune import TABLES
from gatework.store import open_database

from support.notes import ARTICLE, CHINESE, landed

LONG = ARTICLE + "\nThe timetable is posted at every stop along the route.\n" * 60


@pytest.fixture
def record(opened):
    settings = opened().settings
    with closing(open_database(settings.home, settings.database_url)) as db:
        yield db


def filled(db):
    tables = [one.name for one in TABLES]
    return {table: rows for table in tables if (rows := db.query(f"SELECT * FROM {table}"))}


def test_every_table_is_accounted_for(db):
    assert set(db.tables()) == {one.name for one in TABLES}


def test_a_cancelled_run_leaves_nothing_behind(opened, serve, save, record):
    gatework = opened(serve())
    run = gatework.cancel(gatework.notes(save(text=LONG)).id)
    whole = filled(record)

    assert gatework.prune().runs == []
    before = filled(record)
    # The outputs that cancelling replaced are nobody's.
    assert before | {"blobs": []} == whole | {"blobs": []}
    planned = gatework.prune(0, dry_run=True)
    assert (filled(record), run.folder.is_dir()) == (before, True)

    assert gatework.prune(0) == planned
    assert planned.runs == [run.id]
    assert min(planned.blobs, planned.cached_answers, planned.extractions) > 0
    # A skill's ledger outlives its runs.
    assert filled(record).keys() == {"migrations", "ledger"}
    assert list(gatework.settings.home.rglob(f"*{run.id}*")) == []
    assert not run.folder.exists()


def test_a_waiting_run_keeps_all_that_it_needs(opened, serve, save, vault, record):
    server = serve()
    gatework = opened(server)
    waiting = gatework.notes(save(text=LONG))
    before = filled(record)
    gatework.cancel(gatework.notes(save("zh.md", CHINESE)).id)
    calls = len(server.requests)

    assert len(gatework.prune(0).runs) == 1

    for table in ("blobs", "cached_answers", "turns", "run_events"):
        assert filled(record)[table] == before[table]
    assert gatework.approve(*waiting.waits).status == "done"
    assert (len(landed(vault)), len(server.requests)) == (1, calls)


def test_the_large_items_of_an_unfinished_list_stay(opened, save, record):
    file = save(
        "list.yaml",
        "name: list\nsteps:\n  all:\n    each: \"{{ ['x' * 3000] }}\"\n"
        "    steps:\n      nap: {uses: core.sleep, with: {seconds: 600}}\n",
    )
    run = opened().run(file, budget="seconds=0.01")
    record.execute("UPDATE runs SET status = 'running' WHERE id = ?", (run.id,))

    assert (opened().prune(0).blobs, len(filled(record)["blobs"])) == (0, 1)


def test_a_landed_note_is_still_known_and_can_be_undone(opened, save, vault):
    gatework = opened()
    [wait] = gatework.notes(save(text=LONG)).waits
    gatework.approve(wait)
    gatework.prune(0)

    assert gatework.runs() == []
    assert gatework.notes(save(text=LONG)).waits == []
    assert gatework.undo(wait.id) is None
    assert landed(vault) == {}


def test_a_run_stays_while_it_is_held_or_an_outcome_is_unknown(opened, save, record):
    gatework = opened()
    run = gatework.cancel(gatework.notes(save()).id)
    with record.lock(f"run-{run.id}"):
        assert gatework.prune(0).runs == []

    record.execute("UPDATE proposals SET state = 'unknown'")
    assert gatework.prune(0).runs == []


@pytest.mark.parametrize("days", [-1, float("nan"), 1e12])
def test_an_impossible_age_is_refused(opened, days):
    with pytest.raises(Refused, match="days"):
        opened().prune(days)


@pytest.mark.parametrize("named_as", ["input", "watch"])
def test_an_upload_that_only_a_routine_names_stays_while_it_does(opened, named_as):
    gatework = opened()
    upload = gatework.settings.home / "uploads" / "upload-0a" / "feeds.md"
    upload.parent.mkdir(parents=True)
    upload.write_text(ARTICLE, encoding="utf-8")
    if named_as == "input":
        gatework.add_routine("daily", "notes", {"sources": [str(upload)]}, at="08:00")
    else:
        gatework.add_routine("daily", "notes", watch=upload)

    assert gatework.prune(0).uploads == 0 and upload.is_file()
    gatework.remove_routine("daily")
    assert gatework.prune(0).uploads == 1
