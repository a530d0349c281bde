import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from gatework import Gatework
from gatework.text import sentences

EXAMPLES = Path(__file__).parents[3] / "examples" / "feeds"
ADVICE = "Lead with what things cost."
NEW = """<item><title>Night buses fill up</title><link>https://harwick.example/buses</link>
<description>Ridership on the night buses rose by 30% after the fare cut.</description></item>"""


@pytest.fixture
def site():
    """Serve `pages` on loopback."""
    pages = {f"/{path.name}": path.read_text(encoding="utf-8") for path in EXAMPLES.iterdir()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", pages
        server.shutdown()


def agents(request):
    if "verdicts" in request.schema["properties"]:
        claims = request.field("claims")
        return {"verdicts": [{"id": one["id"], "verdict": "supported"} for one in claims]}
    task = request.field("task")
    if task == "rank":
        return {"items": [{"id": one["id"]} for one in request.field("stories")]}
    if task == "write":
        firsts = {
            s["id"]: s["text"][: sentences(s["text"])[0][1]] for s in request.field("stories")
        }
        points = {id: [{"claim": said, "quote": said}] for id, said in firsts.items()}
        return {"items": [{"id": id, "points": one} for id, one in points.items()]}
    if task == "evaluate":
        scores = [{"number": number, "score": 3, "why": "Fair."} for number in range(1, 6)]
        return {"scores": scores, "advice": ADVICE}
    fact = "The board will decide in June whether to order a second electric ferry."
    return {"pieces": [{"kind": "fact", "text": fact, "quote": fact}]}


def test_the_second_digest_repeats_nothing_and_has_read_the_evaluation(site, serve, tmp_path):
    (origin, pages), server, outbox = site, serve(agents), tmp_path / "outbox"
    sources = [origin + path for path in (*pages, "/gone.xml")]
    model = {"model": "scripted", "base_url": server.url}
    with Gatework(**model) as gw:
        first = gw.run("digest", {"sources": sources, "date": "2026-03-02"})
        assert len(first.outputs["items"]) == 5
        assert "404" in first.outputs["skipped"][0]["reason"]["en"]
        post = gw.run("post", {"pick": "1", "platforms": "mastodon", "to": str(outbox)})
        assert (post.status, outbox.exists()) == ("waiting", False)
    with Gatework(**model) as gw:
        gw.approve_all(post.id)
        assert gw.show(post.id).status == "done"
        (sent,) = outbox.rglob("*.*")
        assert "second electric ferry" in sent.read_text(encoding="utf-8")
        evaluation = gw.run("evaluate").outputs["evaluation"]
        assert [one["score"] for one in evaluation["scores"]] == [5, 3, 3, 3, 3]
    old = pages["/harwick-post.xml"].replace("post-311", "moved-311").replace("=rss", "=mail")
    pages["/harwick-post.xml"] = old.replace("<item>", NEW + "<item>", 1)
    server.requests.clear()
    with Gatework(**model) as gw:
        second = gw.run("digest", {"sources": sources, "date": "2026-03-03"})
    assert [item["title"] for item in second.outputs["items"]] == ["Night buses fill up"]
    assert second.outputs["others"] == []
    assert second.outputs["evaluation"] == evaluation
    read = server.requests[0].field("evaluation")
    assert (read["advice"], read["picks"]) == (ADVICE, evaluation["picks"])
    assert "ferry" in read["picks"][0]


def test_lists_give_their_feeds_and_pages(site, opened, save):
    (origin, pages), gw = site, opened(allow_private=True)
    said = "Ridership on the night buses rose by 30% after the city cut the fare to one pound."
    pages["/buses"] = f"<html><title>Night buses</title><body><p>{said * 5}</p></body></html>"
    pages["/home"] = "<html><body><p>Welcome</p></body></html>"
    outlines = "".join(f'<outline xmlUrl="{origin}/{n}"/>' for n in ("city-watch.atom", "home"))
    save("feeds.opml", f"<opml><body>{outlines}</body></opml>")
    folder = save("links.txt", f"{origin}/buses\n{origin}/harwick-post.xml\n").parent
    run = gw.run("digest", {"sources": str(folder)})
    assert len(run.outputs["items"]) == 6
    assert [one["source"] for one in run.outputs["skipped"]] == [f"{origin}/home"]
    assert gw.run("digest", {"sources": str(folder), "date": "2099-01-01"}).outputs["items"] == []
