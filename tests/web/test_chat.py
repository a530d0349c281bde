"""Chat: who is offered, an answer as it is written, and whose history is whose."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gatework.api.admin.tokens import add_token, remove_token
from gatework.api.client import home_of

from support.chat_server import Reply, calls, events, in_turn

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=alert(1)>"
SECTIONS = ("Knowledge", "Before starting", "Steps", "Discovery", "Troubleshooting")


def card(fields=""):
    body = "".join(f"\n## {section}\n\nAs the clerk.\n" for section in SECTIONS)
    return f"---\ndescription: The clerk.\n{fields}\n---\n{body}"


def say(tab, text):
    tab.fill("textarea", text)
    tab.press("textarea", "Enter")


class HalfAnAnswer(BaseHTTPRequestHandler):
    """Streams an answer's first half, and the rest once it may `go_on`."""

    def do_POST(self):
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        try:
            self.piece("The **first** half")
            while not self.server.go_on.wait(0.05):
                self.wfile.write(b": still here\n\n")
            self.piece(" and the rest.", "stop")
            self.wfile.write(events("[DONE]").encode())
        except ConnectionError:
            self.server.hung_up.set()

    def piece(self, text, finish=None):
        choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish}
        head = {"id": "1", "created": 1, "model": "m", "object": "chat.completion.chunk"}
        self.wfile.write(events(head | {"choices": [choice]}).encode())

    def log_message(self, *_):
        pass


class TestAnAnswerUnderWay:
    @pytest.fixture
    def model(self):
        with ThreadingHTTPServer(("127.0.0.1", 0), HalfAnAnswer) as server:
            server.go_on, server.hung_up, server.requests = threading.Event(), threading.Event(), []
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            yield server
            server.go_on.set()
            server.shutdown()

    @pytest.fixture
    def settings(self, model):
        return {"model": "scripted", "base_url": f"http://127.0.0.1:{model.server_port}/v1"}

    def test_it_streams_outlasts_its_tab_and_can_be_stopped(self, tab, model, assert_accessible):
        tab.set_viewport_size({"width": 360, "height": 740})
        tab.goto("/chat")
        say(tab, "Hello")
        expect(tab.locator(".answer strong")).to_have_text("first")
        tab.reload()
        expect(tab.locator(".answer .prose")).to_have_text("The first half")
        assert_accessible(tab)
        other = tab.context.new_page()
        other.goto("/chat")
        other.get_by_role("link", name="Hello").click()
        expect(other.get_by_role("button", name="Stop")).to_be_visible()
        assert other.url == tab.url
        model.go_on.set()
        for one in (other, tab):
            expect(one.locator(".answer .prose")).to_have_text("The first half and the rest.")
            expect(one.locator("#send")).to_be_visible()
        other.close()
        assert len(model.requests) == 1

        model.go_on.clear()
        say(tab, "More")
        expect(tab.locator("#writing .prose")).to_have_text("The first half")
        say(tab, "Too early")
        tab.get_by_role("button", name="Stop").click()
        assert model.hung_up.wait(20)
        expect(tab.locator(".answer").last).to_contain_text(re.compile(r"first half\s+Stopped"))
        expect(tab.locator("textarea")).to_have_value("Too early")
        model.go_on.set()
        tab.get_by_role("button", name="Try again").click()
        expect(tab.locator(".answer").last).to_contain_text("and the rest.")
        expect(tab.locator(".said")).to_have_text(["Hello", "More"])
        assert [one["content"] for one in model.requests[-1]["messages"][1::2]] == ["Hello", "More"]
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360

    def test_one_answer_at_a_time_and_the_consoles_end_is_told(self, app, client):
        id = client.post("/api/chats", json={"text": "Hello"}).json()["id"]
        assert client.post(f"/api/chats/{id}/messages", json={"text": "And?"}).status_code == 409
        client.portal.call(app.state.shared.stop)
        assert [one["state"] for one in client.get(f"/api/chats/{id}").json()["exchanges"]] == [
            "cut"
        ]
        assert "ended before this answer" in client.get(f"/chat/{id}").text


class TestWithAModel:
    @pytest.fixture
    def model(self, serve):
        return serve(lambda request: f"Heard {len(request['messages']) // 2}.")

    @pytest.fixture
    def settings(self, model):
        return {"model": "scripted", "base_url": model.url}

    def test_those_who_can_talk_are_offered_and_link_to_their_proposals(
        self, tab, model, install, assert_accessible
    ):
        remember = calls(("remember", {"text": "Likes tea"}))
        model.respond = in_turn(remember, f"**Noted.** {MARKUP}", Reply(401, "Bad key"), "Tea.")
        for name, fields in {
            "aide": "memory: true",
            "one-field": "input: {type: object, required: [text]}",
            "two-fields": "input: {type: object, required: [a, b]}",
            "counter": "input: {type: object, required: [n], properties: {n: {type: integer}}}",
            "in-json": "output: {type: object, properties: {a: {type: string}}}",
            "builder": "tools: [workspace]",
        }.items():
            install(f"agents/{name}.md", card(fields))
        tab.goto("/chat")
        expect(tab.locator("option")).to_have_text(["assistant", "aide", "one-field"])
        expect(tab.get_by_label("Agent")).to_have_value("assistant")
        tab.get_by_label("Agent").select_option("aide")
        expect(tab.locator("#opening")).to_contain_text("The clerk.")
        say(tab, f"I like tea {MARKUP}")
        expect(tab.locator(".proposed")).to_have_attribute("href", re.compile(r"^/\?run=\w+"))
        expect(tab.locator(".answer .prose")).to_have_text(f"Noted. {MARKUP}")
        expect(tab.locator(".answer summary")).to_have_text("Used remember")
        assert tab.locator("main img").count() == 0

        say(tab, "What do I like?")
        expect(tab.locator(".answer .notice.bad")).to_contain_text("key")
        tab.emulate_media(color_scheme="dark")
        tab.goto(f"{tab.url}?lang=zh")
        assert_accessible(tab)
        tab.get_by_role("button", name="重试").click()
        expect(tab.locator(".answer .prose").last).to_have_text("Tea.")
        assert "I like tea" in str(model.requests[-1].body["messages"])

    def test_a_token_has_only_its_own_chats(self, tab, console, model):
        home = home_of(console.app.state.shared.gatework)
        tokens = {name: add_token(home, name, "approve") for name in ("mei", "bo")}
        tokens["owner"] = console.token

        def call(name, path, **body):
            headers = {"Authorization": f"Bearer {tokens[name]}"}
            method = "POST" if body else "GET"
            return tab.request.fetch(path, method=method, headers=headers, data=body or None)

        def reply(name, text, **more):
            return call(name, "/api/chat", agent="assistant", text=text, **more)

        def titles(name):
            return [one["title"] for one in call(name, "/api/chats").json()]

        typed = console.gatework.chat("assistant", "Typed").reply.conversation
        hers = reply("mei", "Hers").json()["conversation"]
        assert reply("mei", "Again", conversation=hers[:8]).json()["output"] == "Heard 2."
        assert reply("mei", " ").status == 400
        assert [titles(name) for name in tokens] == [["Hers"], [], ["Typed"]]
        id = call("mei", "/api/chats").json()[0]["id"]
        for name in ("bo", "owner"):
            for path in (f"/chat/{id}", f"/chat/{id}/answer", f"/api/chats/{id}", f"/chat/{hers}"):
                assert call(name, path).status == 404
            for action in ("messages", "stop"):
                assert call(name, f"/api/chats/{id}/{action}", text="Hi").status == 404
            assert reply(name, "Hi", conversation=hers).status == 404
        assert reply("bo", "Hi", conversation="last").status == 404
        assert call("mei", f"/chat/{typed}").status == 404
        remove_token(home, "mei")
        tokens["mei"] = add_token(home, "mei", "run")
        assert titles("mei") == []

        tab.goto("/chat")
        tab.get_by_role("link", name="Typed").click()
        say(tab, "In the console")
        expect(tab.locator(".answer .prose")).to_have_text(["Heard 1.", "Heard 2."])
        expect(tab.locator("#send")).to_be_visible()
        console.gatework.chat("assistant", "Typed again", conversation="last")
        tab.reload()
        expect(tab.locator(".said")).to_have_text(["Typed", "In the console", "Typed again"])


def test_with_no_model_the_owner_is_led_to_settings(tab, console):
    tab.goto("/chat")
    expect(tab.locator("main")).to_contain_text("A chat needs a model")
    expect(tab.get_by_role("link", name="Choose a model")).to_have_attribute("href", "/settings")
    token = add_token(home_of(console.app.state.shared.gatework), "mei", "run")
    tab.goto(f"/chat?token={token}")
    expect(tab.locator("main")).to_contain_text("owner can choose a model")
    assert tab.locator("textarea, [href='/settings']").count() == 0


@pytest.mark.parametrize("settings", [{"model": "host"}])
def test_a_model_that_answers_briefs_cannot_chat(client):
    shown = client.get("/chat").text
    assert "answers at once" in shown and "<textarea" not in shown
