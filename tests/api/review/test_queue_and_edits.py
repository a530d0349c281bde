"""The queue, a proposal beside its sources, edits, and deciding without waiting."""

from dataclasses import replace

import pytest

from gatework import Refused

from support.notes import ARTICLE, CHINESE, INVENTION, RISE, agent_of, landed

TRUE = "Night bus ridership rose by 30% after the fare cut."
FALSE = "Night bus ridership rose by 80% after the fare cut."


def first(gatework):
    return gatework.examine(gatework.queue().items[0].id)


def test_the_queue_filters_and_shows_what_was_left_out(opened, serve, save):
    gatework = opened(serve(extra=[INVENTION]))
    run = gatework.notes(save(), save("copy.md"), save("zh.md", CHINESE), save("empty.md", ""))
    queue = gatework.queue()
    assert (queue.total, queue.categories, queue.verdicts["supported"]) == (2, {"borrow": 2}, 2)
    assert sorted(one.duplicate for one in queue.aside) == [False, True]
    assert gatework.queue(category="learn").total == gatework.queue(kind="question").total == 0
    assert gatework.queue(run=run.id, kind="file", limit=1, offset=1).items == queue.items[1:]
    gatework.approve(queue.items[0].id)
    assert [one.id for one in gatework.queue().decided] == [queue.items[0].id]
    gatework.undo(queue.items[0].id)
    assert gatework.queue().decided == []


def test_points_stand_at_their_offsets_and_stay_out_of_the_wait(opened, serve, save):
    gatework = opened(serve(extra=[INVENTION]))
    gatework.notes(save())
    shown = first(gatework)
    for point in shown.points:
        assert shown.sources[point.source].text[point.start : point.end] == point.quote != ""
    assert [p.option for p in shown.points if p.refused] == [*shown.wait.detail["options"]] == ["4"]
    assert "points" not in shown.wait.detail
    assert shown.proposal.draft.review is None


def test_an_edit_is_verified_with_no_writer_and_uses_no_round(opened, serve, save, vault):
    server = serve()
    gatework = opened(server)
    gatework.notes(save())
    asked = len(server.requests)
    for claim in [FALSE, TRUE] * 3:
        points = [{"id": "1", "claim": claim}]
        gatework.edit(first(gatework).wait, {"points": points, "category": "learn"})
        shown = first(gatework)
        assert [(p.claim, p.refused) for p in shown.points] == [(claim, claim == FALSE)]
        assert "80%" not in shown.wait.detail["preview"]
    assert {agent_of(request) for request in server.requests[asked:]} == {"verifier"}
    assert shown.wait.detail["redos_left"] == 5
    gatework.approve(shown.wait)
    [(path, text)] = landed(vault).items()
    assert path.startswith("Learn/")
    assert TRUE in text


def test_feedback_after_an_edit_goes_to_the_writer_and_edits_outlast_it(opened, serve, save):
    gatework = opened(serve())
    gatework.notes(save())
    gatework.edit(first(gatework).wait, {"points": [{"id": "1", "claim": TRUE}]})
    for round in range(5):
        gatework.reject(first(gatework).wait, why=f"Try {round}.")
    assert first(gatework).points[0].claim == RISE
    gatework.edit(first(gatework).wait, {"points": [{"id": "1", "claim": TRUE}]})
    assert [point.claim for point in first(gatework).points] == [TRUE]


def test_a_bad_or_stale_edit_changes_nothing(opened, save):
    gatework = opened()
    gatework.notes(save())
    wait, point = first(gatework).wait, {"id": "1", "claim": TRUE}
    bad = [[], [point, point], [point | {"id": "9"}], [point | {"claim": " "}], "text"]
    for edit in [*({"points": one} for one in bad), {"category": "nowhere"}, {"text": TRUE}]:
        with pytest.raises(Refused) as refusal:
            gatework.edit(wait, edit)
        assert refusal.value.code == "bad-edit"
    with pytest.raises(Refused, match="changed since"):
        gatework.edit(replace(wait, detail={"digest": "old"}), {"points": [point]})
    assert first(gatework).wait == wait


def test_a_posts_new_sentences_stay_as_the_users_own(opened, save, tmp_path):
    gatework = opened()
    inputs = {"sources": [str(save())], "platforms": "linkedin", "to": str(tmp_path / "out")}
    gatework.run("post", inputs)
    shown = first(gatework)
    assert shown.editable == "text"
    assert all(point.quote in ARTICLE and point.start for point in shown.points)
    gatework.edit(shown.wait, {"text": f"{shown.text}\n\n{FALSE} I think this is good. {RISE}"})
    edited = first(gatework)
    assert edited.text == f"{shown.text}\n\n{FALSE} I think this is good. {RISE}"
    assert [point.claim for point in edited.points if point.speaker] == [
        FALSE,
        "I think this is good.",
    ]
    gatework.edit(edited.wait, {"text": "I think so. " * 400})
    assert first(gatework).text == edited.text
    assert "was not used" in " ".join(first(gatework).wait.detail["remarks"])


def test_a_decision_lands_at_once_and_another_process_goes_on(opened, save, vault):
    gatework, other = opened(), opened()
    cursor, _ = other.changes("")
    run = gatework.start("notes", {"sources": [str(save())]}, key="k", wait=False)
    assert (run.status, other.interrupted()) == ("running", [run.id])
    wait = gatework.go_on(run.id).waits[0]
    cursor, moved = other.changes(cursor)
    assert moved == [{"run": run.id, "status": "waiting", "waits": 1}]
    assert other.changes(cursor) == (cursor, [])
    gatework.approve(wait, wait=False)
    assert len(landed(vault)) == 1
    assert other.changes(cursor)[1][0]["waits"] == 0
    assert other.interrupted() == [run.id]
    assert other.go_on(run.id).status == "done"
    assert other.interrupted() == []


def test_runs_are_listed_page_by_page(opened, save, tmp_path):
    gatework = opened()
    ids = [gatework.notes(save(), to=tmp_path / name).id for name in "abc"][::-1]
    gatework.cancel(ids[1])
    assert [(row.id, row.waits) for row in gatework.run_list(limit=1)] == [(ids[0], 1)]
    assert [row.id for row in gatework.run_list(before=ids[0])] == ids[1:]
    assert [row.id for row in gatework.run_list(status="cancelled")] == [ids[1]]
