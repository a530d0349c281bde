import asyncio
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest
from fastapi.testclient import TestClient

from gatework.api import AsyncGatework
from gatework.web import listen
from gatework.web.api import response_bodies

from support.notes import ARTICLE

BROKEN_OUTPUT = """
name: mine
steps:
  kept: {uses: site.list_versions, with: {to: nowhere}}
outputs:
  lines: {uses: site.describe_versions, with: {versions: "{{ run.id }}"}}
"""


def start(client, source, key=None, **inputs):
    return client.post(
        "/api/runs?wait=true",
        json={"workflow": "notes", "inputs": {"sources": [str(source)], **inputs}},
        headers={"Idempotency-Key": key} if key else {},
    )


def remote(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False)


def test_an_upload_becomes_a_note_once_approved_and_can_be_undone(client, vault):
    folder = client.post("/api/uploads", files={"files": ("公交.md", ARTICLE)}).json()["folder"]
    run = start(client, folder).json()
    [wait] = client.get("/api/waits?kind=approval").json()
    assert run["waits"] == [wait]
    assert not list(vault.rglob("*.md"))

    address = f"/api/proposals/{wait['id']}"
    stale = client.post(f"{address}/approve", json={"digest": "another"})
    assert (stale.status_code, stale.json()["error"]["code"]) == (409, "stale")
    done = client.post(f"{address}/approve?wait=true", json={"digest": wait["digest"]})
    assert done.json()["status"] == "done"
    [note] = vault.rglob("*.md")
    [hit, *_] = client.get("/api/search", params={"q": note.stem}).json()["hits"]
    assert Path(response_bodies.Hit(**hit).path) == note

    assert client.post(f"{address}/undo").status_code == 200
    assert not note.exists()


def test_runs_are_listed_as_the_command_line_and_the_description_have_them(client, save, opened):
    older, newer = (start(client, save(f"{n}.md", f"{ARTICLE} {n}")).json() for n in "ab")
    listed = client.get("/api/runs").json()
    assert listed == json.loads(json.dumps([run.as_json() for run in opened().runs()]))
    assert listed[0].keys() == response_bodies.Run.model_fields.keys()
    assert client.get("/api/runs", params={"before": newer["run"]}).json() == [older]
    response_bodies.Trace(**client.get(f"/api/runs/{older['run']}/trace").json())
    assert response_bodies.Board(**client.get("/api/board").json()).stages["approval"]


def test_a_key_starts_one_run_and_cannot_be_used_for_another(client, save):
    first, again = (start(client, save(), key="k").json()["run"] for _ in range(2))
    assert first == again
    assert start(client, save("other.md"), key="k").json()["error"]["code"] == "key-reused"
    assert len(client.get("/api/runs").json()) == 1


def test_a_run_whose_outputs_fail_does_not_hide_the_others(client, save, tmp_path):
    file = tmp_path / "home" / "skills" / "mine" / "workflows" / "mine.yaml"
    file.parent.mkdir(parents=True)
    file.write_text(BROKEN_OUTPUT, encoding="utf-8")
    client.post("/api/runs", json={"workflow": "mine"})
    start(client, save())
    listed = {run["workflow"]: bool(run["error"]) for run in client.get("/api/runs").json()}
    assert listed == {"notes": False, "mine": True}


def test_a_cancelled_run_is_not_resumed(client, save):
    address = f"/api/runs/{start(client, save()).json()['run']}"
    assert client.post(f"{address}/cancel").json()["status"] == "cancelled"
    assert "Start it anew" in client.post(f"{address}/resume?wait=true").json()["error"]["message"]


def test_a_routed_request_can_be_started_as_it_is(client, save):
    route = client.post("/api/route", json={"request": f'take notes on "{save()}"'}).json()
    assert (route["workflow"], route["problem"]) == ("notes", None)
    body = {"workflow": route["workflow"], "inputs": route["inputs"]}
    assert client.post("/api/runs?wait=true", json=body).json()["status"] == "waiting"


@pytest.mark.parametrize("settings", [{}])
def test_without_a_vault_notes_go_below_the_working_folder(
    settings, save, tmp_path, monkeypatch, request
):
    monkeypatch.chdir(tmp_path)
    client = request.getfixturevalue("client")
    [wait] = start(client, save(), to="notes").json()["waits"]
    client.post(f"/api/proposals/{wait['id']}/approve", json={})
    assert len(list((tmp_path / "notes").rglob("*.md"))) == 1


def test_twenty_clients_approving_at_once_apply_it_once(console, save, vault):
    run = console.gatework.notes(save())
    [wait] = run.waits
    with remote(console.url, console.token) as client, ThreadPoolExecutor(20) as pool:
        address, body = f"/api/proposals/{wait.id}/approve", {"digest": wait.detail["digest"]}
        answers = list(pool.map(lambda _: client.post(address, json=body), range(20)))
    assert [one.json().get("run") for one in answers] == [run.id] * 20
    assert len(list(vault.rglob("*.md"))) == 1
    services = console.gatework._async._home.services
    assert [one.by.face for one in services.proposals.decisions(wait.id)] == ["api"]
    assert [one.state for one in services.proposals.of_run(run.id)] == ["applied"]


def test_a_run_that_was_cut_off_goes_on_when_the_console_starts(app, settings, save):
    async def record():
        async with AsyncGatework(**settings) as gatework:
            return await gatework.start("notes", {"sources": [str(save())]}, key="k", wait=False)

    async def rested(gatework, run):
        async with asyncio.timeout(60):
            while (found := await gatework.show(run)).status == "running":
                await asyncio.sleep(0.05)
        await gatework.close()
        return found

    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(asyncio.run, record()).result()
    assert run.status == "running"
    with TestClient(app) as client:
        assert client.portal.call(rested, app.state.shared.gatework, run.id).status == "waiting"


def test_the_stream_tells_of_a_run_that_another_process_moved(console, save):
    with remote(console.url, console.token) as client, client.stream("GET", "/api/events") as got:
        run = console.gatework.notes(save())
        changes = (json.loads(line[5:]) for line in got.iter_lines() if line.startswith("data:"))
        assert {"run": run.id, "status": "waiting", "waits": 1} in changes


def test_serve_names_a_taken_port(cli):
    with listen(0) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in cli("serve", "--port", port, status=2).stderr


@pytest.mark.skipif(os.name == "nt", reason="Ctrl+C cannot be sent to one process")
def test_serve_prints_its_token_once_and_stops_cleanly_with_a_stream_open(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-m", "gatework", "serve", "--port", "0"],
        cwd=tmp_path,
        env=os.environ | {"GATEWORK_TOKEN": "my-own-token", "LC_ALL": "C.UTF-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            link = next(line for line in server.stdout if line.startswith("http")).strip()
            url, token = link.split("/?token=")
            assert token == "my-own-token"
            with remote(url, token) as client, client.stream("GET", "/api/events") as stream:
                assert client.get(link).status_code == 303
                server.send_signal(signal.SIGINT)
                stream.read()
            assert (*server.communicate(timeout=60), server.returncode) == ("", "", 0)
        finally:
            server.kill()
