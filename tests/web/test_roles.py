import json
import re

import httpx2
import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from gatework.types import Refused
from gatework.web import previews

ORIGIN = "http://127.0.0.1"
# All that a token with the role run may do beyond one with view.
RUNNING = {
    "GET /start",
    "GET /chat",
    "POST /start/decision",
    *("GET /chat/{id}", "GET /chat/{id}/answer", "GET /api/chats", "GET /api/chats/{id}"),
    *("POST /api/chats", "POST /api/chats/{id}/messages", "POST /api/chats/{id}/stop"),
    "POST /library/ask",
    "POST /api/runs/{id}/dismiss",
    "POST /api/runs",
    "POST /api/runs/{id}/resume",
    "POST /api/runs/{id}/cancel",
    "POST /api/waits/{id}/answer",
    "POST /api/route",
    "POST /api/uploads",
    "POST /api/chat",
    "POST /api/captures",
}
# The one page that needs the role approve.
PAIRING = {"GET /extension"}
WRITING = """
name: write
steps:
  write: {uses: files.write, with: {folder: %s, path: a.txt, text: Hello}}
"""


@pytest.fixture
def gatework(opened):
    return opened()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def signed_in(app, token):
    browser = TestClient(app, base_url=ORIGIN, headers={"Origin": ORIGIN})
    assert browser.get(f"/?token={token}", follow_redirects=False).status_code == 303
    return browser


def waiting(gatework, vault):
    file = gatework.settings.home / "skills" / "desk" / "workflows" / "write.yaml"
    file.parent.mkdir(parents=True)
    file.write_text(WRITING % json.dumps(str(vault)), encoding="utf-8")
    return gatework.run("write").waits[0].id


def test_every_route_is_denied_below_its_role(app, client, gatework):
    routes = {
        f"{method} {route.path}"
        for route in iter_route_contexts(app.routes)
        for method in getattr(route, "methods", None) or ()
        if method != "HEAD" and not route.path.startswith(previews.PREFIX)
    }
    assert routes > RUNNING | {"POST /api/proposals/{id}/approve", "GET /runs"}
    changing = {one for one in routes if not one.startswith("GET ")}

    def denied(token, among):
        found = set()
        for route in among:
            method, path = re.sub(r"\{.*?\}", "x", route).split()
            reply = client.request(method, path, headers=bearer(token))
            if reply.status_code == 401 or '"wrong-role"' in reply.text[:40]:
                found.add(route)
        return found

    ending = routes - {"GET /api/events"}
    assert denied("unknown", routes) == routes
    owners = {one for one in routes if "/settings" in one}
    higher = changing | PAIRING | owners
    assert denied(gatework.add_token("Vi", "view"), ending) == higher | RUNNING
    assert denied(gatework.add_token("Ru", "run"), ending) == higher - RUNNING
    assert denied(gatework.add_token("Ca", "capture"), routes) == routes - {"POST /api/captures"}
    assert denied(gatework.add_token("Ap", "approve"), changing | owners) == owners


def test_only_the_required_reviewer_approves_and_is_named(app, client, opened, vault):
    gatework = opened(gate={"reviewer": ["李梅"]})
    id = waiting(gatework, vault)
    other, named = (gatework.add_token(name, "approve") for name in ("Bo", "李梅"))
    refused = client.post(f"/api/proposals/{id}/approve", json={}, headers=bearer(other))
    assert refused.json()["error"]["code"] == "not-reviewer"
    assert not (vault / "a.txt").exists()
    client.post(f"/api/proposals/{id}/approve?wait=true", json={}, headers=bearer(named))
    assert (vault / "a.txt").read_text(encoding="utf-8") == "Hello"
    [decision] = gatework._async._home.services.proposals.decisions(id)
    assert decision.by.person == "李梅"


def test_a_removed_token_and_its_cookie_stop_at_once(app, client, gatework):
    token = gatework.add_token("Vi", "view")
    browser = signed_in(app, token)
    assert browser.get("/api/runs").status_code == 200
    [cookie] = browser.cookies.values()
    assert client.get("/api/runs", headers=bearer(cookie)).status_code == 401
    gatework.remove_token("vi")
    assert browser.get("/api/runs").status_code == 401
    assert client.get("/api/runs", headers=bearer(token)).status_code == 401


def test_a_removed_token_is_told_of_no_more_changes(console, vault):
    token = console.gatework.add_token("Vi", "view")
    with httpx2.stream("GET", f"{console.url}/api/events", headers=bearer(token)) as stream:
        console.gatework.remove_token("Vi")
        waiting(console.gatework, vault)
        assert b"event: change" not in stream.read()


def test_a_page_offers_a_viewer_nothing_to_decide_or_start(app, client, gatework, vault):
    waiting(gatework, vault)
    page = signed_in(app, gatework.add_token("Vi", "view")).get("/").text
    assert 'data-do="approve" disabled' in page
    assert '<a href="/chat"' not in page
    assert "Vi · view" in page
    assert 'data-do="approve">' in client.get("/").text


def test_a_token_is_shown_once_and_never_kept(cli, gatework):
    token = cli("tokens", "add", "Ann Lee", "--role", "run").stdout.split()[-1]
    assert gatework.token_holder(token).name == "Ann Lee"
    listed = cli("tokens", "list").stdout
    assert "Ann Lee" in listed
    kept = gatework._async._home.services.db.query("SELECT * FROM console_tokens")
    assert token not in listed + str(kept)
    cli("tokens", "remove", "Ann Lee")
    assert gatework.tokens() == []


def test_a_name_in_use_an_odd_name_and_an_unknown_role_are_refused(gatework):
    gatework.add_token("Ann", "view")
    for name, role, cause in [
        ("ANN", "run", "has a token already"),
        ("a\nb", "run", "cannot name a token"),
        ("Bo", "admin", "Use view, run or approve"),
    ]:
        with pytest.raises(Refused, match=cause):
            gatework.add_token(name, role)
    with pytest.raises(Refused, match="No token is named"):
        gatework.remove_token("Bo")
