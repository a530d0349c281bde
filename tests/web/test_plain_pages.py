"""Pages show causes, names and differences, and keep the machinery out of sight."""

import re

import pytest

from gatework.web.pages.run_markdown import report_html

PLUGINS = """
from gatework import Context, Draft, GateworkError, plugin

@plugin("desk.fail")
def fail(file: str) -> None:
    raise GateworkError("The ink ran out.")

@plugin("desk.write")
async def write(ctx: Context, folder: str) -> None:
    change = {"folder": folder, "path": "plan.md", "text": "Kept\\nNew\\n"}
    await ctx.propose(Draft("file", "plan.md", change, remarks=("Tags: bus",)))
"""
FAILING = """
name: ink
inputs: {files: {type: paths}, extra: {type: json, default: []}}
steps:
  study:
    each: "{{ inputs.files }}"
    steps:
      print: {uses: desk.fail, with: {file: "{{ item }}"}}
"""
WRITING = """
name: plan
inputs: {folder: {type: folder}}
steps:
  write: {uses: desk.write, proposes: [file], with: {folder: "{{ inputs.folder }}"}}
"""


def words(html):
    return re.sub(r"<[^>]*>", " ", html)


def test_a_failure_names_its_files_and_starting_again_keeps_the_folder_rules(
    client, opened, install, tmp_path_factory
):
    install("plugins.py", PLUGINS)
    install("workflows/ink.yaml", FAILING)
    outside = tmp_path_factory.mktemp("elsewhere") / "fares.md"
    outside.write_text("Fares", encoding="utf-8")
    run = opened().run("ink", {"files": [str(outside)], "extra": ["票"]})
    shown = words(client.get(f"/runs/{run.id}").text)
    assert "The ink ran out." in shown and "study" not in shown
    assert ">fares.md</a>" in client.get(f"/runs/{run.id}").text

    form = client.get(f"/start?workflow=ink&like={run.id}").text
    assert "in no folder that the console may read" in form and "data-path" not in form
    assert "[&#34;票&#34;]</textarea>" in form

    assert '<option value="folder">文件夹' in client.get("/workflows/ink/form?lang=zh").text
    jobs, _, folded = client.get("/workflows").text.partition('<details id="internal">')
    assert "chat-proposals" in folded and "chat-proposals" not in jobs


def test_a_file_that_is_replaced_shows_what_is_lost(client, opened, install, save):
    install("plugins.py", PLUGINS)
    install("workflows/plan.yaml", WRITING)
    run = opened().run("plan", {"folder": str(save("plan.md", "Kept\n旧的\n").parent)})
    assert run.status == "waiting", run.error
    shown = client.get("/").text
    assert '"removed">-旧的\n<' in shown and '"added">+New\n<' in shown
    assert '<ul class="remarks notice"><li>Tags: bus' in shown


def test_a_page_calls_an_upload_by_its_name_and_its_download_is_whole(client, opened, save):
    sent = client.post("/api/uploads", files={"files": ("a (1).md", b"The fare is 2 euros.")})
    [old] = sent.json()["paths"]
    run = opened().run("compare", {"old": old, "new": str(save())})
    address = re.search(r'<iframe src="([^"]+)"', client.get(f"/runs/{run.id}").text)[1]
    shown = client.get(address)
    assert shown.text.count("a (1).md") == 1 and "upload-" not in shown.text
    assert "sandbox" in shown.headers["content-security-policy"]
    assert old in client.get(f"{address}&download=true").text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("票<del>二</del><ins>**三**</ins>", "票<del>二</del><ins><strong>三</strong></ins>"),
        (r"<del>a\</del>b</del>", "<del>a&lt;/del&gt;b</del>"),
        (r"\<ins>a\</ins>", "&lt;ins&gt;a&lt;/ins&gt;"),
        ("<del>open <b>x</b>", "&lt;del&gt;open &lt;b&gt;x&lt;/b&gt;"),
        ("<ins id=x>a</ins>", "&lt;ins id=x&gt;a&lt;/ins&gt;"),
        ("Old: a.md ({upload})", "Old: a.md"),
        ("Old: `{upload}`", "Old: <code>a.md</code>"),
    ],
)
def test_a_report_has_two_tags_and_calls_an_upload_by_its_name(tmp_path, text, html):
    upload = tmp_path / "upload-0123456789ab" / "a.md"
    assert report_html(text.format(upload=upload), tmp_path) == f"<p>{html}</p>\n"
