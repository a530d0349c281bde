from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from markdown_it import MarkdownIt

from gatework.skills.content.digest.feeds import stories_in
from gatework.skills.content.digest.same_story import merged
from gatework.text import sentences

from support.chat_server import Reply
from support.doubts import Flaky, doubt

EXAMPLES = Path(__file__).parents[3] / "examples" / "feeds"
BUSES = (
    "Ridership on the night buses rose by 30% after the city cut the fare to one pound. "
    "The council paid for the cut with a levy on late parking in the town centre. "
    "Drivers reported fewer disputes over change, because most riders now pay by card."
)
WARNING = (
    "A flood warning is in force for {0} until {1} tonight. Residents should move cars to higher "
    "ground, keep away from river paths, check on their neighbours, charge their phones and follow "
    "the advice of the emergency services, who will give further news as the water rises."
)


def rss(*entries, name="Post"):
    items = "".join(
        f"<item><title>{escape(title)}</title><link>{escape(link)}</link>"
        f"<description>{escape(text)}</description></item>"
        for title, link, text in entries
    )
    return f'<rss version="2.0"><channel><title>{name}</title>{items}</channel></rss>'


def titles(run):
    return [item["title"] for item in run.outputs["items"]]


def page(run):
    return Path(run.outputs["report"]).read_text(encoding="utf-8")


def editor(request):
    if "verdicts" in request.schema["properties"]:
        claims = request.field("claims")
        return {"verdicts": [{"id": one["id"], "verdict": "supported"} for one in claims]}
    stories = request.field("stories")
    if request.field("task") == "rank":
        return {"items": [{"id": 999}, *({"id": one["id"]} for one in reversed(stories))]}
    invented = {"claim": "The mayor resigned.", "quote": "The mayor resigned on Friday at noon."}
    firsts = {one["id"]: one["text"][: sentences(one["text"])[0][1]] for one in stories}
    return {
        "items": [
            {"id": id, "points": [{"claim": said, "quote": said}, invented]}
            for id, said in firsts.items()
        ]
    }


def test_offline_the_story_of_two_sources_leads_and_points_are_extracts(opened):
    run = opened().run("digest", {"sources": str(EXAMPLES)})
    first = run.outputs["items"][0]
    assert len(titles(run)) == 5
    assert {first["source"], first["also"][0]["source"]} == {"The Harwick Post", "城市观察"}
    assert {point["claim"] == point["quote"] for point in first["points"]} == {True}
    assert "without a model" in page(run)
    assert "Headline only" in page(run)


def test_twice_in_a_day_gives_one_digest_and_the_next_day_has_nothing_new(opened):
    gw = opened()
    first = gw.run("digest", {"sources": str(EXAMPLES), "items": 2})
    assert len(first.outputs["others"]) == 3
    assert gw.run("digest", {"sources": str(EXAMPLES)}).id == first.id
    later = gw.run("digest", {"sources": str(EXAMPLES), "date": "2099-01-01"})
    assert (later.status, titles(later), later.outputs["others"]) == ("done", [], [])


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        (("A", "https://a.test/1?utm_source=x", ""), ("B", "http://www.a.test/1/", ""), 1),
        (("A", "https://a.test/?p=1", ""), ("B", "https://a.test/?p=2", ""), 2),
        (("A", "https://a.test/log#v1", ""), ("B", "https://a.test/log#v2", ""), 2),
        (("Buses fill", "https://a.test/1", BUSES), ("Fare cut", "https://b.test", BUSES), 1),
        (
            ("Flood warning for Leeds", "https://a.test/1", WARNING.format("Leeds", 9)),
            ("Flood warning for York", "https://b.test/1", WARNING.format("York", 9)),
            2,
        ),
        (
            ("Flood warning", "https://a.test/1", WARNING.format("Leeds", 9)),
            ("Flood warning", "https://b.test/1", WARNING.format("Leeds", 11)),
            2,
        ),
    ],
)
def test_copies_merge_and_stories_that_share_a_template_do_not(one, other, count):
    feeds = [rss(one, name="One"), rss(other, name="Other")]
    assert len(merged([s for feed in feeds for s in stories_in(feed.encode(), "", "")])) == count


def test_a_link_that_every_entry_shares_names_none_of_them():
    feed = rss(("Tides", "https://a.test/show", ""), ("Bees", "https://a.test/show", ""))
    assert len(merged(stories_in(feed.encode(), "", ""))) == 2


def test_a_held_story_does_not_return_under_another_link(opened, save):
    gw = opened()
    feed = save("a.xml", rss(("Night buses fill", "https://a.test/1", BUSES)))
    assert titles(gw.run("digest", {"sources": str(feed), "date": "2026-03-01"}))
    save("a.xml", rss(("Fare cut works", "https://b.test/9", BUSES + " By wire."), name="Other"))
    assert not titles(gw.run("digest", {"sources": str(feed), "date": "2026-03-02"}))


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("declared", ["UTF-8", "GBK"])
def test_a_feed_is_read_in_any_encoding(encoding, declared):
    text = (EXAMPLES / "city-watch.atom").read_text(encoding="utf-8")
    saved = text.replace("UTF-8", declared).encode(encoding)
    assert stories_in(saved, "", "") == stories_in(text.encode(), "", "")


def test_a_broken_feed_is_listed_and_its_items_come_next_time(opened, save):
    gw, whole = opened(), rss(("Night buses fill", "https://a.test/1", BUSES))
    feed = save("a.xml", whole[:-60])
    alone = gw.run("digest", {"sources": str(feed), "date": "2026-03-01"})
    assert alone.status == "failed"
    assert "breaks off" in alone.error
    run = gw.run("digest", {"sources": [str(feed), str(EXAMPLES)], "date": "2026-03-01"})
    assert [one["source"] for one in run.outputs["skipped"]] == [str(feed)]
    save("a.xml", whole)
    assert titles(gw.run("digest", {"sources": str(feed), "date": "2026-03-02"})) == [
        "Night buses fill"
    ]


def test_a_long_feed_is_bounded_and_the_rest_is_counted(opened, save):
    feed = save("a.xml", rss(*((f"Story {n}", f"https://a.test/{n}", "") for n in range(70))))
    run = opened().run("digest", {"sources": str(feed)})
    assert (len(titles(run)), len(run.outputs["others"])) == (8, 42)
    assert "will not come again: 20" in page(run)


def test_a_saved_article_is_one_story_once(opened, save):
    gw, folder = opened(), str(save().parent)
    assert titles(gw.run("digest", {"sources": folder})) == ["Night buses in Harwick"]
    save()
    assert titles(gw.run("digest", {"sources": folder, "date": "2099-01-01"})) == []


def test_feed_text_stays_text(opened, save):
    title = "x](https://b.test) ![i](https://b.test/i.png) &lt;img src=x&gt; {date} \\"
    feed = save("a.xml", rss((title, "https://a.test/a b)", ""), ("Bees", "javascript:go()", "")))
    html = MarkdownIt().render(page(opened().run("digest", {"sources": str(feed)})))
    assert html.count("<a ") == 1
    assert 'href="https://a.test/a%20b%29"' in html
    assert "<img" not in html


def test_the_editor_ranks_and_only_supported_points_appear(opened, serve):
    server = serve(editor)
    run = opened(server).run("digest", {"sources": str(EXAMPLES)})
    assert "62%" in titles(run)[-1]
    assert sorted(len(item["points"]) for item in run.outputs["items"]) == [0, 1, 1, 1, 1]
    assert "mayor" not in page(run)
    assert "did not support: 4" in page(run)
    # One of them asks again, since this editor leaves each point in its story's language.
    assert len(server.requests) <= 7
    assert "digest-editor was asked twice" in run.remarks[0]


def test_a_failed_or_cancelled_run_marks_nothing_as_seen(opened, serve):
    refusing = opened(serve(lambda _: Reply(401, "bad key")))
    assert refusing.run("digest", {"sources": str(EXAMPLES)}).status == "failed"
    host = opened(model="host")
    host.cancel(host.run("digest", {"sources": str(EXAMPLES)}).id)
    assert len(titles(opened().run("digest", {"sources": str(EXAMPLES)}))) == 5


def test_a_doubted_point_is_marked_in_the_digest(opened, serve, save, monkeypatch):
    doubt(monkeypatch, "Ridership")
    feed = save("feed.xml", rss(("Night buses", "https://example.org/buses", BUSES)))
    run = opened(serve(editor)).run("digest", {"sources": str(feed)})
    assert "one pound.\n  - Doubt: The source says" in page(run)
    assert "marked in the digest: 1." in str(run.outputs["summary"])


def test_a_failed_judge_makes_no_digest_until_it_is_resumed(opened, serve, save):
    judge = Flaky(editor, fails_on="")
    gatework = opened(serve(judge))
    feed = save("feed.xml", rss(("Night buses", "https://example.org/buses", BUSES)))
    run = gatework.run("digest", {"sources": str(feed)})
    assert (run.status, [one.code for one in run.failures]) == ("failed", ["judge-failed"])
    judge.fails_on = None
    assert titles(gatework.resume(run.id)) == ["Night buses"]
