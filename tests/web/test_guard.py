from pathlib import Path

import pytest

from gatework.types import Wait
from gatework.web import guard
from gatework.web.api.uploads import MOST_FILES

OWN = {"Origin": "http://127.0.0.1"}


def code(response):
    return response.status_code, response.json()["error"]["code"]


def sign_in(client, address="/api/runs?limit=1&"):
    token = client.headers.pop("Authorization").split()[1]
    return token, client.get(f"http://127.0.0.1{address}token={token}", follow_redirects=False)


@pytest.mark.parametrize("given", ["", "Bearer ", "Bearer wrong", "Bearer é".encode()])
def test_nothing_is_served_without_the_token(client, given):
    for address in ("/", "/api/runs", "/api/openapi.json", "/static/console.js", "/?token=wrong"):
        assert code(client.get(address, headers={"Authorization": given})) == (401, "no-token")


def test_the_link_swaps_its_token_for_a_cookie(client):
    token, response = sign_in(client)
    assert response.headers["location"] == "/api/runs?limit=1"
    cookie = response.headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert token not in cookie
    assert client.get("/api/runs").json() == []


def test_signing_in_never_leads_to_another_host(client):
    assert sign_in(client, "//site.test/?")[1].headers["location"] == "/site.test/"


def test_another_host_or_origin_is_turned_away_even_with_the_token(client):
    for host in ("site.test", "127.0.0.1.site.test", "localhost@site.test"):
        assert code(client.get("/api/runs", headers={"Host": host})) == (400, "wrong-host")
    for origin in ("http://site.test", "null", "http://127.0.0.1:81"):
        assert code(client.get("/api/runs", headers={"Origin": origin})) == (403, "wrong-origin")


def test_a_cookie_writes_only_from_the_consoles_own_origin(client):
    sign_in(client)
    assert code(client.post("/api/runs/x/cancel")) == (403, "wrong-origin")
    assert code(client.post("/api/runs/x/cancel", headers=OWN)) == (404, "unknown-run")


def test_every_answer_carries_a_strict_policy(client):
    for address in ("/api/runs", "/docs", "/static/console.js"):
        headers = client.get(address).headers
        assert "default-src 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


def test_only_the_browser_approves_if_relayed_approval_is_off(settings, request, opened, save):
    settings["relayed_approval"] = False
    client, [wait] = request.getfixturevalue("client"), opened().notes(save()).waits
    address = f"/api/proposals/{wait.id}/approve?wait=true"
    assert code(client.post(address, json={})) == (403, "not-in-person")
    sign_in(client)
    assert client.post(address, json={}, headers=OWN).json()["status"] == "done"


def test_no_way_in_names_a_place_outside_the_folders(client, save, opened, tmp_path):
    private, inside = tmp_path / "private.md", str(save())
    private.write_text("Private.", encoding="utf-8")
    outside = [private, tmp_path / "saved" / ".." / "private.md", tmp_path / "home" / "gatework.db"]
    for inputs in (
        *({"sources": [inside, str(one)]} for one in outside),
        {"sources": str(tmp_path / "*.md")},
        {"sources": [inside], "to": str(tmp_path / "elsewhere")},
    ):
        response = client.post("/api/runs", json={"workflow": "notes", "inputs": inputs})
        assert code(response) == (403, "outside-folders")

    route = client.post("/api/route", json={"request": f'take notes on "{private}"'}).json()
    assert "--allow" in route["problem"]

    [question] = opened().run("notes", ask=True).waits
    address = f"/api/waits/{question.id[:6]}/answer?wait=true"
    assert code(client.post(address, json={"text": str(private)})) == (403, "outside-folders")
    assert client.post(address, json={"text": inside}).json()["waits"][0]["kind"] == "approval"


def test_an_uploaded_workflow_cannot_be_run(client):
    [path] = client.post("/api/uploads", files={"files": ("w.yaml", "name: w")}).json()["paths"]
    assert code(client.post("/api/runs", json={"workflow": path})) == (404, "unknown-workflow")


def test_uploads_get_safe_and_distinct_names_and_the_same_place_again(client):
    names = ["../../a.md", "dir/A.md", "..\\CON.txt", ".env", "..", "长" * 300 + ".pdf"]
    files = [("files", (name, name)) for name in names]
    kept = client.post("/api/uploads", files=files).json()
    paths = [Path(path) for path in kept["paths"]]
    assert {path.parent for path in paths} == {Path(kept["folder"])}
    safe = ["a.md", "A-2.md", "CON_.txt", "env", "untitled", "长" * 40 + ".pdf"]
    assert [path.name for path in paths] == safe
    assert [path.read_text(encoding="utf-8") for path in paths] == names
    assert client.post("/api/uploads", files=files).json() == kept


def test_uploads_past_a_limit_leave_nothing(client, monkeypatch, tmp_path):
    many = client.post("/api/uploads", files=[("files", ("a.md", "a"))] * (MOST_FILES + 1))
    assert str(MOST_FILES) in many.json()["error"]["message"]
    monkeypatch.setattr(guard, "UPLOAD_MEGABYTES", 1)
    large = client.build_request("POST", "/api/uploads", files={"files": ("a.md", "a" * 2**20)})
    large.read()
    assert code(client.send(large)) == (413, "too-large")
    del large.headers["content-length"]
    assert code(client.send(large)) == (413, "too-large")
    assert not (tmp_path / "home" / "uploads").exists()


def previewed(app, folder, html):
    folder.mkdir()
    (folder / "index.html").write_text(html, encoding="utf-8")
    wait = Wait("id", "run", "approval", "Site", {"page": str(folder / "index.html")})
    return app.state.shared.previews.url(wait)


def test_a_preview_serves_its_own_folder_alone(client, app, tmp_path):
    url = previewed(app, tmp_path / "site", "<h1>Site</h1>")
    for private in ("private.txt", "site/.env"):
        (tmp_path / private).write_text("Private.", encoding="utf-8")
    del client.headers["Authorization"]
    assert client.get(url).text == "<h1>Site</h1>"
    for name in ("%2e%2e/private.txt", ".env", str(tmp_path / "private.txt"), "a" * 5000):
        assert client.get(url.replace("index.html", name)).status_code == 404
    assert client.get("/preview/guess/index.html").status_code == 404


def test_a_script_in_a_preview_runs_but_cannot_reach_the_console(tab, console, save, tmp_path):
    [wait] = console.gatework.notes(save()).waits
    approve = f"/api/proposals/{wait.id}/approve"
    html = f'<form method="post" action="{approve}"></form><script src="site.js"></script>'
    url = previewed(console.app, tmp_path / "site", html)
    script = """
        const tried = (act) => Promise.resolve().then(act).then(() => "reached", () => "blocked");
        const post = {method: "POST", body: "{}", mode: "no-cors", credentials: "include"};
        document.forms[0].submit();
        window.outcome = Promise.all([
          tried(() => fetch("/api/runs")),
          tried(() => fetch(document.forms[0].action, post)),
          tried(() => document.cookie),
          tried(() => localStorage.length),
        ]);
    """
    (tmp_path / "site" / "site.js").write_text(script, encoding="utf-8")
    tab.goto("/api/runs")
    tab.goto(url)
    assert tab.evaluate("window.outcome") == ["blocked"] * 4
    assert tab.evaluate("window.origin") == "null"
    assert console.gatework.waits() == [wait]
    tab.errors.clear()
