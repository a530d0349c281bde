import re
from pathlib import Path

from gatework import Context, Gatework

PAGE = Path(__file__).parents[2] / "docs" / "writing-plugins.md"


def test_the_manual_lists_exactly_the_public_members_of_the_context():
    table = PAGE.read_text(encoding="utf-8").split("## The context")[1].split("\n\n")[1]
    cells = " ".join(row.split(" | ")[0] for row in table.splitlines()[2:])

    listed = set(re.findall(r"`(?:await )?(\w+)[(`]", cells))

    assert listed == {name for name in dir(Context) if not name.startswith("_")}


def test_a_step_reads_a_document_by_its_path(tmp_path):
    minutes, workflow = tmp_path / "minutes.md", tmp_path / "read.yaml"
    minutes.write_text("Ana will send the budget to finance by 10 March.", encoding="utf-8")
    workflow.write_text(
        "name: read\ninputs: {file: {type: path}}\n"
        'steps: {read: {uses: sources.read, with: {source: "{{ inputs.file }}"}}}\n'
        'outputs: {text: "{{ read.document.text }}"}\n',
        encoding="utf-8",
    )

    with Gatework(tmp_path / "home") as gatework:
        run = gatework.run(workflow, {"file": str(minutes)})

    assert run.outputs["text"] == "Ana will send the budget to finance by 10 March."
