import json
import socket
import subprocess
from email import message_from_bytes
from pathlib import Path
from zipfile import ZipFile

import httpx2
import pytest
from mcp import Client, StdioServerParameters

from support.notes import RISE


@pytest.mark.xdist_group("uv-wheel")
def test_the_wheel_holds_the_package_the_examples_and_the_licences(wheel, repository):
    def files(folder, prefix):
        found = (path for path in (repository / folder).rglob("*") if path.is_file())
        return {f"{prefix}/{path.relative_to(repository / folder).as_posix()}" for path in found}

    with ZipFile(wheel) as archive:
        names = archive.namelist()
        [about] = (name for name in names if name.endswith(".dist-info/METADATA"))
        metadata = message_from_bytes(archive.read(about))

    packed = {name for name in names if ".dist-info/" not in name}
    assert packed == files("src/gatework", "gatework") | files("examples", "gatework/examples")
    licences = {Path(name).name for name in metadata.get_all("License-File")}
    assert licences == {"LICENSE", "NOTICES.md", "axe-LICENSE.txt"}


def test_notes_of_the_examples_land_on_approval(gatework, tmp_path):
    run = gatework("demo", "--json")
    home = tmp_path / "home" / "demo"
    read = {Path(note["source"]).suffix for note in run["outputs"]["notes"]}
    assert read >= {".docx", ".html", ".md", ".pdf", ".txt"}
    assert all("site-packages" in note["source"] for note in run["outputs"]["notes"])

    assert gatework("approve", "--all", run["run"], "--home", home, "--json")["status"] == "done"
    assert len(list((home / "notes").rglob("*.md"))) == len(run["outputs"]["notes"])


def test_notes_come_through_a_model_server(gatework, save, serve):
    model = ("--model", "scripted", "--base-url", serve().url)
    [note] = gatework("notes", save(), *model, "--json")["outputs"]["notes"]
    assert "supported" in {point["verdict"] for point in note["points"]}


def test_compare_reports_a_change(gatework, save):
    old, new = save("old.md", "The fare is 2 euros."), save("new.md", "The fare is 3 euros.")
    outputs = gatework("compare", old, new, "--json")["outputs"]
    assert "3 euros" in outputs["changes"][0]["new_quote"]
    assert Path(outputs["report"]).is_file()
    assert "scripted choice: read_file" in gatework("demo", "compare").stdout


def test_a_site_lands_on_approval(gatework, tmp_path):
    run = gatework("demo", "site", "--lang", "zh", "--json")
    home = tmp_path / "home" / "demo"
    assert gatework("approve", "--all", run["run"], "--home", home, "--json")["status"] == "done"
    page = tmp_path / "home" / "demo-sites" / "林晓雨" / "index.html"
    assert "林晓雨" in page.read_text(encoding="utf-8")


def test_a_digest_ranks_the_example_feeds(gatework):
    run = gatework("demo", "digest", "--json")
    assert "Electric ferry" in Path(run["folder"], "digest.md").read_text(encoding="utf-8")


def test_a_change_to_the_example_pipeline_starts(gatework):
    home = gatework("demo", "column", "--json")["home"]
    inputs = ("dataset=video", "column=watch_time")
    run = gatework("run", "add-column", *inputs, "--model", "host", "--home", home, "--json")
    assert {wait["kind"] for wait in run["waits"]} == {"brief"}


def test_a_new_skill_passes_the_check_runs_and_installs(gatework, save, tmp_path):
    gatework("skills", "new", "key-facts")
    gatework("check")
    assert gatework("run", "key-facts", f"file={save()}", "--json")["status"] == "done"

    gatework("skills", "install", "--to", "host")
    installed = {path.parent.name for path in tmp_path.glob("host/*/SKILL.md")}
    assert installed >= {"gatework-notes", "gatework-site", "gatework-key-facts"}


@pytest.mark.anyio
async def test_an_mcp_client_reads_a_file_and_starts_a_run(gatework, save):
    folder = str(save().parent)
    server = StdioServerParameters(
        command=gatework.program, args=["mcp", folder], env=gatework.environ, cwd=folder
    )
    async with Client(server) as client:
        read = await client.call_tool("extract", {"source": "buses.md"})
        job = {"workflow": "notes", "inputs": {"sources": ["buses.md"]}, "key": "one"}
        started = await client.call_tool("start_run", job)

    assert RISE in read.content[0].text
    assert json.loads(started.content[0].text)["briefs"]


def test_the_console_serves_a_page_a_static_file_and_the_runs(gatework, save):
    run = gatework("notes", save(), "--json")
    command = [gatework.program, "serve", "--port", "0", "--no-open"]
    environ = gatework.environ | {"GATEWORK_TOKEN": "install-test-token-0123456789"}
    headers = {"Authorization": f"Bearer {environ['GATEWORK_TOKEN']}"}
    with subprocess.Popen(
        command, cwd=gatework.folder, env=environ, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            link = next(line.strip() for line in server.stdout if line.startswith("http://"))
            url = link.partition("/?")[0]
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as browser:
                page = browser.get(link, follow_redirects=True)
                style = browser.get("/static/console.css")
                runs = browser.get("/api/runs", headers=headers)
        finally:
            server.terminate()

    assert page.status_code == 200 and "console.css" in page.text
    assert style.headers["content-type"].startswith("text/css")
    assert [one["run"] for one in runs.json()] == [run["run"]]


def test_a_worker_without_the_cluster_extra_says_what_to_install(gatework):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        cluster = {
            "GATEWORK_DATABASE_URL": f"postgresql://{address}/none",
            "GATEWORK_TEMPORAL_ADDRESS": address,
        }
        said = gatework("worker", env=cluster, status=2).stderr
    assert "install" in said and "[cluster]" in said
    assert "git+file:///" not in said
