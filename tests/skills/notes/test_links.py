import pytest

from gatework import Refused, Selection
from gatework.sources.browser import find_browser

from support import need
from support.notes import ARTICLE, landed
from support.site import Site, page

WALL = "<title>Sign in</title><form><p>Please log in to continue.</p><input type=password></form>"


@pytest.fixture
def site():
    need(find_browser(""), "no Chrome, Edge or Chromium is installed")
    with Site() as site:
        yield site


def test_a_typed_link_may_be_private_but_one_from_a_list_needs_the_setting(site, save, opened):
    site.pages = {"/typed": page(), "/listed": page("<p>Rain stops the picking.</p>")}
    links = save("links.txt", f"{site.url}/listed\n")

    run = opened().notes(f"看看这篇：{site.url}/typed，很好", links)

    assert [note["source"] for note in run.outputs["notes"]] == [f"{site.url}/typed"]
    assert "allow_private" in run.outputs["skipped"][0]["reason"]
    assert site.visits == ["/typed"]
    assert len(opened(allow_private=True).notes(links).waits) == 1


@pytest.mark.parametrize(("answer", "notes", "visits"), [("retry", 4, 3), ("skip", 1, 0)])
def test_repeated_walls_become_one_question(site, opened, answer, notes, visits):
    paths = ["/a", "/b", "/c"]
    site.pages = dict.fromkeys(paths, WALL)
    with Site() as other, opened() as gatework:
        other.pages["/open"] = page()
        run = gatework.notes(
            f"{other.url.replace('127.0.0.1', 'localhost')}/open", *(site.url + p for p in paths)
        )
        [question] = [wait for wait in run.waits if wait.kind == "question"]
    assert f"gatework browser login {site.url}" in question.title
    site.visits.clear()
    site.pages = {path: page(f"<p>This one is about {path} alone.</p>") for path in paths}

    with pytest.raises(Refused, match="retry, skip"):
        opened().answer(question.id, "maybe")
    run = opened().answer(question.id, answer)

    assert (len(run.outputs["notes"]), len(site.visits)) == (notes, visits)
    assert len(run.outputs["skipped"]) == 4 - notes


def test_an_answer_never_settles_an_approval(save, opened, vault):
    [wait] = opened().notes(save()).waits

    with pytest.raises(Refused, match="approve"):
        opened().answer(wait.id, "yes")
    assert not vault.exists()


def test_a_feed_item_with_its_text_needs_no_browser(save, opened, vault):
    text = ARTICLE.split("\n\n", 1)[1] * 4
    item = "<title>Buses</title><link>https://example.org/1</link>"
    item += f"<content:encoded>{text}</content:encoded>"
    namespace = 'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    feed = save(
        "feed.xml", f'<rss version="2.0" {namespace}><channel><item>{item}</item></channel></rss>'
    )
    gatework = opened(browser="no-such-browser")

    gatework.approve_all(gatework.notes(feed).id)

    [note] = landed(vault).values()
    assert 'link: "https://example.org/1"' in note


def test_a_selection_says_how_much_it_left_out(save, opened):
    for name in "abc":
        folder = save(f"{name}.md", ARTICLE + name).parent

    run = opened().notes(folder, selection=Selection(limit=1))

    assert len(run.waits) == 1
    assert "Outside your selection: 2" in [line["en"] for line in run.outputs["summary"]]


def test_an_estimate_is_near_the_cost_and_spends_nothing(save, serve, opened):
    server = serve()
    for name in "abc":
        folder = save(f"{name}.md", name + ARTICLE * 60).parent
    gatework, hosted = opened(server), opened(model="deepseek")

    estimate = gatework.estimate(gatework.sources(folder))
    assert (server.requests, estimate.dollars) == ([], None)
    usage = gatework.notes(folder).usage

    assert estimate.calls == usage.model_calls
    assert estimate.input_tokens == pytest.approx(usage.input_tokens, rel=0.25)
    assert hosted.estimate(hosted.sources(folder)).dollars > 0
