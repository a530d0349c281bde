"""The routes of a run's files."""

import sys
from urllib.parse import quote

import pytest

STEP = "steps:\n  one: {uses: core.value, with: {value: 1}}\n"


@pytest.fixture
def run(install, opened):
    install("workflows/inner.yaml", f"name: inner\n{STEP}views:\n  report.md: '# Inner'\n")
    views = "views:\n  核查 100%.html: <p>核查</p>\n  logo.svg: <svg/>\n  data.bin: x\n"
    install("workflows/outer.yaml", f"name: outer\nsteps:\n  sub: {{workflow: inner}}\n{views}")
    return opened().run("outer")


def test_only_the_runs_own_readable_files_are_listed_and_served(client, run, save):
    kept_back = [".env", ".git/config", "briefs/clerk/1.md", "paste/1-reply.txt", "steps/.hidden"]
    for name in kept_back:
        (run.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (run.folder / name).write_text("private", encoding="utf-8")
    (run.folder.parent / "beside.md").write_text("private", encoding="utf-8")
    if sys.platform != "win32":
        (run.folder / "linked.md").symlink_to(save())
        (run.folder / "linked").symlink_to(save().parent)
    files = f"/api/runs/{run.id}/files"

    names = client.get(files).json()

    assert names == ["data.bin", "logo.svg", "核查 100%.html", "steps/sub/report.md"]
    assert client.get(f"{files}/steps/sub/report.md").text == "# Inner"
    outside = ["linked.md", "linked/buses.md", "%2E%2E/beside.md", "..%5Cbeside.md", "steps"]
    for name in [*kept_back, *outside, "Briefs/clerk/1.md", quote(str(save()), safe="")]:
        assert client.get(f"{files}/{name}").status_code == 404, name
    assert client.get("/api/runs/absent/files").status_code == 404


def test_every_file_is_sandboxed_and_keeps_its_name(client, run):
    def headers(name, query=""):
        return client.get(f"/api/runs/{run.id}/files/{quote(name)}{query}").headers

    for name in ("核查 100%.html", "logo.svg"):
        assert headers(name)["content-security-policy"].startswith("sandbox allow-scripts;")
        assert headers(name)["content-disposition"].startswith("inline")
    saved = headers("核查 100%.html", "?download=true")
    assert saved["content-disposition"] == f"attachment; filename*=utf-8''{quote('核查 100%.html')}"
    assert saved["content-type"] == "text/html; charset=utf-8"
    assert headers("data.bin")["content-disposition"].startswith("attachment")
