from concurrent.futures import ThreadPoolExecutor

import pytest

from gatework.effects import Decider, Effects, Proposals
from gatework.plugins.effect_kinds.file import FileEffect
from gatework.types import Draft, GateworkError, speaking

ME = Decider("me", "cli", terminal=True)


class Killed(BaseException):
    pass


class Watched(FileEffect):
    """A real file effect that counts its acts, and can die or go blind around one."""

    def __init__(self):
        self.acts, self.die, self.blind = 0, None, False

    def apply(self, proposal):
        if self.die == "before":
            raise Killed
        self.acts += 1
        super().apply(proposal)
        if self.die == "after":
            raise Killed

    def read_back(self, proposal):
        if self.blind:
            raise GateworkError("The target does not answer.")
        return super().read_back(proposal)


@pytest.fixture
def effect():
    return Watched()


@pytest.fixture
def effects(db, effect):
    return Effects(db, {"file": effect})


@pytest.fixture
def offer(effects, vault):
    def offer(path="a.md", text="new", step="step"):
        change = {"folder": str(vault), "path": path, "text": text}
        return effects.offer("run", step, "step", Draft("file", path, change))

    return offer


@pytest.fixture
def approved(db, offer):
    proposal = offer()
    Proposals(db).approve(proposal, ME)
    return Proposals(db).get(proposal.id)


def test_a_pending_proposal_cannot_be_landed(effects, offer, vault):
    assert effects.land(offer()).state == "pending"
    assert not vault.exists()


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_crash_around_the_act_gives_one_effect_in_all(effects, effect, approved, moment):
    effect.die = moment
    with pytest.raises(Killed):
        effects.land(approved)
    effect.die = None

    assert effects.land(approved).state == "applied"
    assert effect.acts == 1


def test_an_outcome_stays_unknown_until_the_target_answers(effects, effect, approved):
    effect.blind = True
    assert [effects.land(approved).state for _ in range(2)] == ["unknown", "unknown"]
    effect.blind = False

    assert effects.land(approved).state == "applied"
    assert effect.acts == 1


def test_success_is_what_was_read_back(effects, effect, approved):
    effect.apply = lambda _: None

    assert effects.land(approved).state == "failed"


def test_many_landing_at_once_act_once(effects, effect, approved):
    with ThreadPoolExecutor(8) as pool:
        states = {proposal.state for proposal in pool.map(effects.land, [approved] * 8)}

    assert (states, effect.acts) == ({"applied"}, 1)


def test_approval_is_bound_to_the_change_that_was_shown(db, offer):
    shown = offer(text="first")
    offer(text="second")

    assert not Proposals(db).approve(shown, ME)


def test_a_new_round_supersedes_what_was_pending(db, offer):
    first = offer()
    offer(step="step@2")

    assert Proposals(db).get(first.id).state == "superseded"


def test_the_record_says_who_approved(db, approved):
    assert [(one.decision, one.by) for one in Proposals(db).decisions(approved.id)] == [
        ("approved", ME)
    ]


def test_a_path_cannot_leave_its_folder(offer):
    with pytest.raises(GateworkError, match="outside"):
        offer(path="../elsewhere.md")


def test_a_reason_that_is_not_valid_unicode_is_still_recorded(db, offer):
    proposal, proposals = offer(), Proposals(db)
    assert proposals.decide(proposal, "rejected", ME, "see \udcd6.md")
    assert proposals.get(proposal.id).reason == r"see \udcd6.md"


@pytest.mark.parametrize(
    ("begun", "finished", "reason"),
    [("en", "zh", "An undo was begun. Undo it again to finish."), ("zh", "en", "撤销已开始")],
)
def test_an_undo_begun_in_one_language_is_finished_in_the_other(
    db, effects, effect, approved, monkeypatch, begun, finished, reason
):
    def undo_and_die(proposal):
        FileEffect.undo(effect, proposal)
        raise Killed

    landed = effects.land(approved)
    with monkeypatch.context() as patch, speaking(begun), pytest.raises(Killed):
        patch.setattr(effect, "undo", undo_and_die)
        effects.undo(landed, ME)
    assert Proposals(db).get(landed.id).reason.startswith(reason)

    with speaking(finished):
        effects.undo(landed, ME)
    assert Proposals(db).get(landed.id).state == "undone"
