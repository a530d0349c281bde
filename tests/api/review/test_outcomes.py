import pytest

from gatework import Decider, Refused
from gatework.api.blocking import home_behind
from gatework.api.review.aftermath import aftermath
from gatework.api.review.outcomes import outcome
from gatework.api.review.sequels import give_up, sequel

from support.notes import CHINESE


def test_a_duplicate_that_came_too_late_names_the_note_that_stands(opened, save):
    gatework = opened()
    [first] = gatework.notes(save()).waits
    [second] = gatework.notes(save(), again=True).waits
    [note] = gatework.approve(second).outputs["notes"]

    found = outcome(home_behind(gatework), first.id)

    assert (found.state, found.note, found.restorable) == ("superseded", note["path"], False)
    assert "Another run has saved it" in found.detail.en


def test_a_redo_is_followed_within_its_own_item(opened, save):
    gatework = opened()
    home = home_behind(gatework)
    run = gatework.notes(save(), save("zh.md", CHINESE))
    sent, other = run.waits

    gatework.reject(sent, why="levy", wait=False)
    [(found, _)] = aftermath(home).redoing
    assert (found.id, found.stage, sequel(home, sent.id).wrote) == (sent.id, "working", "levy")
    with pytest.raises(Refused, match="redo that failed"):
        give_up(home, sent.id, Decider("Mei", "console"))

    [new] = gatework.reject(other).waits
    after = aftermath(home)
    assert (after.redoing, after.replaced) == ([], {new.id: sent.id})
    assert [one.id for one in after.restorable] == [other.id]


def test_a_new_version_does_not_follow_before_it_waits(opened, save):
    gatework = opened()
    home = home_behind(gatework)
    [sent] = gatework.notes(save()).waits
    [new] = gatework.reject(sent, why="levy").waits
    assert sequel(home, sent.id).successor == new.id

    home.db.execute("DELETE FROM waits WHERE id = ?", (new.id,))

    assert (sequel(home, sent.id).stage, sequel(home, sent.id).successor) == ("working", "")
