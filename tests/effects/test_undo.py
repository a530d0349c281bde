"""After an undo that was cut off, the record says what the target says."""

import pytest

from gatework.effects import Decider, Effects, Proposals
from gatework.effects.apply_messages import UNDOING
from gatework.plugins.effect_kinds import file
from gatework.types import Draft, GateworkError

ME, YOU = Decider("me", "cli", terminal=True), Decider("you", "web")


class Killed(BaseException):
    pass


@pytest.fixture
def effects(db):
    return Effects(db, {"file": file.FileEffect()})


@pytest.fixture
def landed(db, effects, vault):
    beside = [{"path": "full.md", "text": "full"}]
    change = {"folder": str(vault), "path": "a.md", "text": "new", "beside": beside}
    proposal = effects.offer("run", "step", "step", Draft("file", "a", change))
    Proposals(db).approve(proposal, ME)
    return effects.land(Proposals(db).get(proposal.id))


@pytest.fixture
def cut_off(effects, landed, monkeypatch):
    """Undo until so many of the two files have gone."""

    def cut_off(after, error=Killed):
        put_back, done = file._put_back, []

        def until(*arguments, **options):
            if len(done) < after:
                done.append(put_back(*arguments, **options))
            if len(done) == after:
                raise error

        with monkeypatch.context() as patch, pytest.raises((Killed, GateworkError)):
            patch.setattr(file, "_put_back", until)
            effects.undo(landed, ME)

    return cut_off


@pytest.fixture
def state(db, landed):
    return lambda: Proposals(db).get(landed.id).state


def names(vault):
    return sorted(one.name for one in vault.iterdir())


@pytest.mark.parametrize(("gone", "true"), [(0, "applied"), (1, "unknown"), (2, "undone")])
def test_the_target_is_asked_and_the_user_can_finish(
    db, effects, landed, cut_off, state, vault, gone, true
):
    cut_off(gone)
    assert state() == "unknown"

    effects.settle("run")
    assert (state(), len(names(vault))) == (true, 2 - gone)

    effects.undo(landed, YOU)
    assert (state(), names(vault)) == ("undone", [])
    [_, undone] = Proposals(db).decisions(landed.id)
    assert undone.by == (ME if gone == 2 else YOU)


@pytest.mark.parametrize(("gone", "true"), [(0, "applied"), (1, "unknown")])
def test_an_undo_that_fails_halfway_is_not_applied_either(cut_off, state, gone, true):
    cut_off(gone, PermissionError(13, "Permission denied", "a.md"))

    assert state() == true


def test_resuming_does_not_land_it_again(db, effects, landed, cut_off, vault):
    cut_off(2)

    assert effects.land(Proposals(db).get(landed.id)).state == "undone"
    assert names(vault) == []


def test_finishing_spares_the_users_copy(effects, landed, cut_off, state, vault):
    (vault / "copy.md").write_text("new", encoding="utf-8")
    cut_off(2)

    effects.undo(landed, ME)

    assert (state(), names(vault)) == ("undone", ["copy.md"])


def test_a_moved_file_is_not_taken_for_gone(effects, landed, cut_off, state, vault):
    (vault / "a.md").rename(vault / "b.md")
    cut_off(1)

    effects.settle("run")
    assert (state(), names(vault)) == ("unknown", ["b.md"])

    effects.undo(landed, ME)
    assert (state(), names(vault)) == ("undone", [])


def test_a_disk_that_is_not_connected_is_no_answer(effects, cut_off, state, vault):
    cut_off(0)
    vault.rename(vault.with_name("away"))

    effects.settle("run")

    assert state() == "unknown"


@pytest.mark.parametrize(("happened", "end"), [(True, "applied"), (False, "undone")])
def test_a_person_may_say_whether_the_change_stands(effects, landed, cut_off, happened, end):
    cut_off(1)

    assert effects.resolve(landed, happened, ME).state == end


def test_one_that_the_first_release_left_applied_is_put_in_doubt(db, effects, landed, state, vault):
    Proposals(db).remark(landed, UNDOING.zh)
    for name in names(vault):
        (vault / name).unlink()

    effects.settle("run")
    assert state() == "unknown"

    effects.undo(landed, ME)
    assert state() == "undone"
