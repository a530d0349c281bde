from pathlib import Path

import pytest

EXAMPLES = str(Path(__file__).parents[3] / "examples" / "feeds")


def test_without_a_digest_it_says_how_to_make_one(opened):
    assert "gatework run digest" in opened().run("evaluate").error


@pytest.mark.parametrize("picks", ["9", "no such words"])
def test_a_pick_that_names_no_item_lists_the_choices(opened, picks):
    gw = opened()
    gw.run("digest", {"sources": EXAMPLES, "date": "2026-03-02"})
    assert "2026-03-02#1 Electric ferry" in gw.run("evaluate", {"picks": picks}).error


def test_a_pick_beats_the_writers_score(opened, serve):
    opened().run("digest", {"sources": EXAMPLES})
    scores = [{"number": number, "score": 2, "why": "Dull."} for number in range(1, 9)]
    server = serve(lambda _: {"scores": scores, "advice": "More figures."})
    inputs = {"picks": "2，4", "comment": "More on money"}
    evaluation = opened(server).run("evaluate", inputs).outputs["evaluation"]
    assert server.requests[0].field("comment") == "More on money"
    assert [one["score"] for one in evaluation["scores"]] == [2, 5, 2, 5, 2]
    assert evaluation["advice"] == "More figures."


def test_offline_a_pick_lifts_stories_like_it(opened, save):
    gw = opened()
    gw.run("digest", {"sources": EXAMPLES, "date": "2026-03-02"})
    gw.run("evaluate", {"picks": "library tools"})
    items = "".join(f"<item><title>{t}</title></item>" for t in ("Pier shut", "Library grows"))
    feed = save("a.xml", f'<rss version="2.0"><channel>{items}</channel></rss>')
    run = gw.run("digest", {"sources": str(feed), "date": "2026-03-03"})
    assert [item["title"] for item in run.outputs["items"]] == ["Library grows", "Pier shut"]


@pytest.mark.parametrize(
    ("fate", "picked"),
    [
        ("undecided", True),
        ("posted", True),
        ("sent back", True),
        ("cancelled", False),
        ("rejected", False),
        ("undone", False),
        ("failed", False),
        ("never proposed", False),
    ],
)
def test_a_post_is_a_pick_only_while_the_user_stands_by_it(opened, serve, tmp_path, fate, picked):
    gw = opened()
    gw.run("digest", {"sources": EXAMPLES})
    writing = gw
    if fate == "failed":
        writing = opened(serve(lambda _: {"pieces": [{"kind": "opinion", "text": "Nice."}]}))
    if fate == "never proposed":
        writing = opened(model="host")
    run = writing.run("post", {"pick": "1", "platforms": "linkedin", "to": str(tmp_path / "out")})
    if fate in ("posted", "undone"):
        gw.approve(run.waits[0].id)
    if fate == "undone":
        gw.undo(run.waits[0].id)
    if fate in ("rejected", "sent back"):
        gw.reject(run.waits[0].id, why="Shorter" * (fate == "sent back"))
    if fate == "cancelled":
        gw.cancel(run.id)

    evaluation = gw.run("evaluate").outputs["evaluation"]

    assert (evaluation["scores"][0]["picked"], bool(evaluation["picks"])) == (picked, picked)
    assert gw.run("topics").outputs["topics"][0]["covered"] == picked


def test_a_post_from_elsewhere_is_a_pick_unless_cancelled_or_first_hand(opened, save, tmp_path):
    gw, given = opened(), {"platforms": "x", "to": str(tmp_path / "out")}
    gw.run("post", given | {"angle": "I had a cough for 2 months."})
    gw.run("digest", {"sources": EXAMPLES})
    run = gw.run("post", given | {"sources": [str(save())]})
    assert gw.run("evaluate").outputs["evaluation"]["picks"] == ["Night buses in Harwick"]
    gw.cancel(run.id)
    assert gw.run("evaluate").outputs["evaluation"]["picks"] == []
