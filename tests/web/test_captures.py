"""POST /api/captures: one note for a page, however often and with whatever it is sent."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatework.api import AsyncGatework, captures
from gatework.api.admin.tokens import session_of
from gatework.text.revisits import adds_little

from support.chat_server import Reply
from support.extension import at_rest
from support.notes import ARTICLE, RISE, agents, landed, page

URL = "https://harwick.example/buses"
EXTENSION = "chrome-extension://" + "a" * 32
LEVY = "a levy on late parking"
OTHER = """# Allotments

The waiting list for an allotment in Harwick has grown to four years since the spring.

Half plots are now offered to newcomers, who often find a whole one too much to dig.
"""


@pytest.fixture
def gatework(opened):
    return opened()


@pytest.fixture
def post(client):
    def post(headers=None, **fields):
        body = json.dumps({"url": URL, "title": "Night buses", "html": page()} | fields)
        headers = {"Content-Type": "application/json"} | (headers or {})
        return client.post("/api/captures", content=body, headers=headers)

    return post


@pytest.fixture
def send(app, post):
    """Send a capture, and wait until the console has nothing left to do about it."""

    def send(**fields):
        reply = post(**fields)
        assert reply.status_code == 200, reply.text
        at_rest(app)
        return reply.json()

    return send


def waiting(gatework):
    return [wait for run in gatework.runs() for wait in run.waits]


def approved_note(gatework, vault):
    [wait] = waiting(gatework)
    gatework.approve(wait.id)
    [text] = landed(vault).values()
    return text


def test_a_page_becomes_a_waiting_note_with_its_link_and_the_users_marks_alone(
    send, gatework, vault
):
    html = page().replace("fewer disputes over change", "<mark>fewer disputes over change</mark>")
    html += '<link rel="canonical" href="https://harwick.example/">'
    url = URL.replace("//", "//ann:hunter2@")
    reply = send(url=url, html=html, highlights=[LEVY], comment="Ask --> <b>who</b> pays")
    assert (set(reply), reply["code"]) == ({"run", "code", "message"}, "new")
    assert gatework.show(reply["run"]).status == "waiting" and not landed(vault)
    note = approved_note(gatework, vault)
    assert f"=={LEVY}==" in note and note.count("==") == 2
    assert "who" in note and "<b>" not in note.replace("\\<", "")
    assert URL in note
    [kept] = gatework.settings.home.glob("uploads/upload-*/*")
    assert "hunter2" not in note + kept.read_text(encoding="utf-8")


def test_the_same_page_again_is_the_same_run(send, gatework):
    first = send(html=page(more="<p>Read 1,204 times so far this week.</p>"))
    again = send(
        url=f"{URL}/?utm_source=mail#comments",
        html=page(more="<p class=new>Read 1,377 times so far this week.</p><div>Buy socks</div>"),
        headers={"Accept-Language": "zh-CN"},
    )
    assert (again["run"], again["code"]) == (first["run"], "same")
    assert "已有" in again["message"]
    assert len(gatework.runs()) == len([*gatework.settings.home.glob("uploads/*/*")]) == 1


def test_requests_at_one_moment_are_one_run(post, app, gatework):
    with ThreadPoolExecutor(6) as pool:
        replies = [*pool.map(lambda n: post(html=page() + f"<!--{n}-->").json(), range(6))]
    at_rest(app)
    assert sorted(reply["code"] for reply in replies) == ["new"] + ["same"] * 5
    assert len({reply["run"] for reply in replies}) == len(waiting(gatework)) == 1


@pytest.mark.parametrize("saved", [False, True], ids=["waiting", "saved"])
def test_new_highlights_join_the_one_note(send, gatework, vault, saved):
    send(highlights=[LEVY])
    if saved:
        approved_note(gatework, vault)
    changed = page(more="<p>Read 9 times today.</p>")
    added = send(html=changed, highlights=[RISE], comment="Check the figure")
    assert added["code"] == "highlights"
    note = approved_note(gatework, vault)
    assert note.count(f"=={LEVY}==") == note.count(f"=={RISE}==") == 1
    assert note.count("Check the figure") == 1
    again = send(highlights=[RISE])
    assert (again["run"], again["code"]) == (added["run"], "same")


def test_other_text_at_one_address_is_another_source(send, gatework):
    wall = "<title>Log in</title><p>Please log in to continue.</p><input type=password>"
    refused = send(html=wall)
    assert refused["code"] == "unreadable" and "login page" in refused["message"]
    first, second = send(), send(html=page(OTHER))
    assert first["code"] == second["code"] == "new" and len(waiting(gatework)) == 2
    assert send(html=page() + " ")["run"] == first["run"]


def test_a_long_page_that_gained_a_section_is_not_the_same():
    long = " ".join(f"word{n}" for n in range(5000))
    assert adds_little(long, f"Read 12 times. {long} {OTHER}")
    assert not adds_little(long, f"{long} {OTHER} {ARTICLE}")


def test_a_selection_is_kept_where_no_article_is_found(send, gatework, vault):
    reply = send(html="<canvas></canvas>", highlights=["票价降到一元"], comment="核对")
    assert reply["code"] == "selection"
    assert "==票价降到一元==" in approved_note(gatework, vault)


def test_a_page_of_links_is_not_taken_for_a_list(send, gatework):
    links = '<DL><p><DT><A HREF="http://127.0.0.1:1/">Timetable</A></DL>'
    send(html=links + page())
    [run] = gatework.runs()
    assert len(run.waits) == 1 and run.outputs["skipped"] == []


def test_nuls_halves_of_pairs_and_a_stale_charset_cost_nothing(send, gatework, vault):
    html = '<meta charset="gbk">' + page(ARTICLE.replace("levy", "le\0vy \ud83d夜班"))
    send(url=f"{URL}\ud800", title="A\0/\udc00", html=html, comment="好\ud83d\0")
    note = approved_note(gatework, vault)
    assert "levy 夜班" in note and "> 好" in note


def test_a_rejected_note_is_not_made_again_and_a_cancelled_one_is(send, gatework):
    first = send()
    gatework.cancel(first["run"])
    second = send()
    assert second["code"] == "new" and second["run"] != first["run"]
    [wait] = waiting(gatework)
    gatework.reject(wait.id)
    reply = send()
    assert reply["code"] == "rejected" and wait.id in reply["message"]
    assert waiting(gatework) == []


def test_a_highlight_that_a_stopped_console_had_taken_gets_its_note(app, gatework, vault, request):
    async def take(highlights):
        async with AsyncGatework(vault=str(vault)) as stopped:
            sent = await captures.capture(stopped._home, URL, "Night buses", page(), highlights)
            await stopped.go_on(sent.run)

    asyncio.run(take([]))
    gatework.reject(waiting(gatework)[0].id)
    asyncio.run(take([LEVY]))
    assert waiting(gatework) == []

    request.getfixturevalue("client")
    at_rest(app)

    assert LEVY in approved_note(gatework, vault).partition("Your highlights")[2]


def test_prune_frees_a_capture_only_when_nothing_needs_it(send, gatework):
    run = send()["run"]
    assert gatework.prune(older_than_days=0).uploads == 0
    gatework.cancel(run)
    assert gatework.prune(older_than_days=0).uploads == 1
    assert send()["code"] == "new" and len(waiting(gatework)) == 1


@pytest.mark.parametrize(
    "url", ["file:///etc/hosts", "chrome://settings", "https://", "", "http://["]
)
def test_only_a_web_address_is_taken(post, gatework, url):
    assert post(url=url).json()["error"]["code"] == "not-a-page"
    assert gatework.runs() == []


def test_a_page_may_be_larger_than_other_requests_but_not_endless(post, send):
    assert send(html=page() + " " * 5 * 2**20)["code"] == "new"
    refused = post(html=" " * 10 * 2**20)
    assert refused.status_code == 413 and "at most 10 MB" in refused.json()["error"]["message"]


def test_a_capture_token_gets_no_file_and_no_sign_in(client, post, gatework):
    token = gatework.add_token("Clip", "capture")
    bearer = {"Authorization": f"Bearer {token}"}
    assert post(headers=bearer).status_code == 200
    assert client.get("/static/console.js", headers=bearer).status_code == 403
    refused = client.get("/", headers=bearer | {"Accept": "text/html"})
    assert refused.headers["content-type"].startswith("text/plain")
    del client.headers["Authorization"]
    assert client.get(f"/?token={token}", follow_redirects=False).status_code == 401
    cookie = {"Cookie": f"gatework-80={session_of(token)}", "Origin": "http://127.0.0.1"}
    assert post(headers=cookie).status_code == 401


def test_an_extensions_origin_opens_one_route_and_only_with_a_token(client, post):
    assert post(headers={"Origin": EXTENSION}).status_code == 200
    refused = [
        client.get("/api/runs", headers={"Origin": EXTENSION}),
        client.get("/api/captures", headers={"Origin": EXTENSION}),
        client.post("/api/runs", json={"workflow": "notes"}, headers={"Origin": EXTENSION}),
        *(
            post(headers={"Origin": one})
            for one in ("null", "http://127.0.0.1:1", f"{EXTENSION}.x")
        ),
    ]
    token = client.headers.pop("Authorization").split()[1]
    client.get(f"/?token={token}")
    refused.append(post(headers={"Origin": EXTENSION}))
    assert {reply.json()["error"]["code"] for reply in refused} == {"wrong-origin"}


class TestWithAClosedGate:
    @pytest.fixture
    def settings(self, vault):
        return {"vault": str(vault), "gate": {"models": ["private-name"]}, "model": "host"}

    def test_the_sender_is_told_to_try_again_but_not_why(self, post, caplog):
        reply = post()
        assert (reply.status_code, reply.json()["error"]["code"]) == (409, "not-started")
        assert "private-name" in caplog.text and "private-name" not in reply.text


class TestWithAModel:
    @pytest.fixture
    def model(self, serve):
        """It answers while `free` is set, and fails while it is `broken`."""

        def respond(request):
            server.asked.set()
            server.free.wait()
            return Reply(401, "no") if server.broken else agents()(request)

        server = serve(respond)
        server.asked, server.free, server.broken = threading.Event(), threading.Event(), False
        server.free.set()
        yield server
        server.free.set()

    @pytest.fixture
    def settings(self, vault, model):
        return {"vault": str(vault), "model": "scripted", "base_url": model.url}

    @pytest.fixture
    def gatework(self, opened, model):
        return opened(model)

    def test_a_comment_joins_a_note_that_is_still_being_made(
        self, post, app, model, gatework, vault
    ):
        model.free.clear()
        post(highlights=[LEVY])
        model.asked.wait()
        assert post(highlights=[LEVY], comment="Who pays").json()["code"] == "highlights"
        model.free.set()
        at_rest(app)
        note = approved_note(gatework, vault)
        assert note.count(f"=={LEVY}==") == note.count("Who pays") == 1

    def test_a_highlight_outlives_the_approval_of_the_note_that_it_would_replace(
        self, send, post, app, model, gatework, vault
    ):
        send()
        model.free.clear()
        model.asked.clear()
        post(highlights=[LEVY])
        model.asked.wait()
        assert "==" not in approved_note(gatework, vault)
        model.free.set()
        at_rest(app)
        assert f"=={LEVY}==" in approved_note(gatework, vault)

    def test_the_same_page_again_resumes_a_run_that_failed(self, send, model, gatework):
        model.broken = True
        run = send()["run"]
        assert gatework.show(run).status == "failed"
        model.broken = False
        again = send()
        assert (again["run"], again["code"]) == (run, "resumed")
        assert [wait.run for wait in waiting(gatework)] == [run]


@pytest.mark.parametrize("saved", [False, True], ids=["waiting", "saved"])
@pytest.mark.parametrize(
    "html",
    [page(more="<p>Subscribe to continue reading</p>"), "<canvas></canvas>"],
    ids=["paywall", "no article"],
)
def test_a_page_that_was_read_in_part_has_one_note_too(send, gatework, vault, html, saved):
    send(html=html, highlights=[LEVY])
    if saved:
        approved_note(gatework, vault)
    send(html=html, highlights=[RISE])
    note = approved_note(gatework, vault)
    assert note.count(f"=={LEVY}==") == note.count(f"=={RISE}==") == 1


@pytest.mark.parametrize("fate", ["rejected", "deleted"])
def test_a_highlight_brings_back_a_note_that_was_thrown_away(send, gatework, vault, fate):
    send()
    if fate == "rejected":
        gatework.reject(waiting(gatework)[0].id)
    else:
        approved_note(gatework, vault)
        next(vault.rglob("*.md")).unlink()
    assert "gatework restore" in send()["message"]
    assert send(highlights=[LEVY])["code"] == "highlights"
    assert send(highlights=[LEVY])["code"] == "same"
    assert f"=={LEVY}==" in approved_note(gatework, vault)


def test_additions_to_a_saved_note_are_one_proposal_and_repeat_nothing(send, gatework, vault):
    send(highlights=[LEVY], comment="First thought")
    assert (
        f"You marked “{LEVY}”, and wrote: First thought" in waiting(gatework)[0].detail["remarks"]
    )
    approved_note(gatework, vault)
    send(highlights=[RISE])
    send(highlights=[RISE], comment="Is that a lot?")
    send(highlights=[LEVY], comment="Second thought")
    note = approved_note(gatework, vault).partition("## Your highlights")[2]
    parts = [f"=={LEVY}==", "First thought", "Second thought", f"=={RISE}==", "Is that a lot?"]
    assert [note.count(part) for part in parts] == [1] * 5
    assert parts == sorted(parts, key=note.index) and "\n\n\n" not in note


def test_a_new_highlight_leaves_the_note_where_the_user_filed_it(send, gatework):
    send()
    gatework.reject(waiting(gatework)[0].id, why="category: borrow")
    [filed] = waiting(gatework)
    send(highlights=[LEVY])
    assert [wait.title for wait in waiting(gatework)] == [filed.title] != []
    assert filed.title.startswith("Borrow/")


def test_marking_words_that_have_changed_gives_one_note_of_the_new_text(send, gatework, vault):
    send(highlights=[LEVY])
    send(html=page().replace("30%", "45%"), highlights=["rose by 45%"])
    note = approved_note(gatework, vault)
    assert "30%" not in note and "==rose by 45%==" in note and f"=={LEVY}==" in note


def test_a_notes_link_holds_no_tracker_and_no_key(send, gatework, vault):
    send(url=f"{URL}?token=k1&id=2&utm_source=wx&xsec_token=needed#access_token=k2")
    assert f'link: "{URL}?id=2&xsec_token=needed"' in approved_note(gatework, vault)
