"""A run's title, outcome and results, as the console gets them."""

import pytest

from gatework.api import AsyncGatework
from gatework.api.blocking import home_behind
from gatework.api.runs import labels
from gatework.api.runs.results import results_of
from gatework.api.runs.run_list import dismiss, run_list, run_row
from gatework.api.runs.titles import file_names, title_of
from gatework.flow import InvalidWorkflow, parse_workflow
from gatework.plugins.registry.skills import BUILT_IN, translated_for

from support.notes import ARTICLE

STEP = "steps:\n  one: {uses: core.value, with: {value: 1}}\n"
READS = """
name: reads
inputs:
  files: {type: paths}
steps:
  all:
    each: "{{ inputs.files }}"
    steps:
      read: {uses: sources.read, with: {source: "{{ item }}"}}
"""


@pytest.mark.parametrize(
    ("title", "files", "asked", "expected"),
    [
        ("", [r"C:\Users\林\夜班.md"], "make notes", "夜班.md"),
        ("", ["https://www.example.org/a/"], "", "example.org/a"),
        ("digest", [f"/in/{n}.md" for n in range(5)], "", "0.md, 1.md, 2.md +2"),
        ("digest", [], "what is\nnew", "what is new"),
        ("digest", [], "", "digest"),
        ("revise {{ inputs.to }}", ["/in/a.md"], "", "revise site"),
        ("", [], "", "job"),
    ],
)
def test_a_run_is_called_by_its_files_or_its_request(title, files, asked, expected):
    declared = "inputs: {files: {type: paths}, to: {type: folder}}"
    workflow = parse_workflow(f"name: job\ntitle: '{title}'\n{declared}\n{STEP}", "job.yaml")
    inputs = {"files": files, "to": "/home/lin/site"}
    assert title_of(workflow, inputs, file_names(workflow, inputs), asked) == expected


def test_a_request_in_words_is_kept_with_the_run(opened, save):
    gatework, asked = opened(), f"make notes of {save()}"
    row = run_row(home_behind(gatework), gatework.do(asked).id)
    assert (row.title, row.request) == ("buses.md", asked)


def test_an_outcome_follows_the_run_and_is_worked_out_once(opened, save, monkeypatch):
    gatework = opened()
    home, run = home_behind(gatework), gatework.notes(save())
    assert run_row(home, run.id).outcome.name == "waiting"
    gatework.approve_all(run.id)
    assert run_row(home, run.id).outcome.name == "done"
    again = gatework.notes(save())
    gatework.undo(run.waits[0].id)
    assert [row.outcome.name for row in run_list(home)] == ["skipped", "dropped"]

    monkeypatch.delattr(labels, "outcome_of")
    assert run_row(home, again.id).outcome.skipped == 1
    assert run_row(home, run.id).outcome.undone == 1


def test_a_source_that_ones_own_workflow_could_not_read_is_named(opened, save):
    gatework, files = opened(), [save("a.md", ARTICLE), save("bad.pdf", "%PDF-1.4 junk")]
    run = gatework.run(save("reads.yaml", READS), {"files": [*map(str, files)]})
    home = home_behind(gatework)
    assert run_row(home, run.id).outcome.name == "partly_done"
    assert [one["source"] for one in results_of(home, run.id).unread] == [str(files[1])]


def test_a_dismissed_run_leaves_the_board_until_it_is_brought_back(opened, save):
    gatework = opened()
    failing = "name: bad\nsteps:\n  one: {uses: core.value, with: {value: '{{ 1 // 0 }}'}}\n"
    home, run = home_behind(gatework), gatework.run(save("bad.yaml", failing))
    assert dismiss(home, run.id).dismissed and gatework.board().tasks == []
    assert not dismiss(home, run.id, undo=True).dismissed
    assert [task.outcome for task in gatework.board().tasks] == ["failed"]


def test_a_workflow_without_results_shows_its_page_before_its_other_views(opened, save):
    views = "views: {a.md: a, digest.md: d, report.html: r}\n"
    outputs = "outputs: {report: '{{ run.folder }}/digest.md', summary: [Fine]}\n"
    gatework = opened()
    run = gatework.run(save("old.yaml", f"name: old\n{STEP}{views}{outputs}"))
    results = results_of(home_behind(gatework), run.id)
    assert [one.file for one in results.pieces] == ["report.html", "digest.md", "a.md"]
    assert results.summary == [["Fine"]]


@pytest.mark.parametrize(
    ("result", "fault"),
    [
        ("{title: A, output: sumary}", "Did you mean 'summary'?"),
        ("{title: A, file: a.md, when: nothing}", "no output 'nothing'"),
        ("{title: A, file: a.md, output: summary}", "one of the two"),
        ("a.md", "one of the two"),
        ("{file: a.md}", "needs a 'title'"),
        ("{title: A, flie: a.md}", "Did you mean 'file'?"),
    ],
)
def test_a_wrong_result_is_refused_with_its_line(result, fault):
    with pytest.raises(InvalidWorkflow) as refused:
        parse_workflow(f"name: a\n{STEP}outputs: {{summary: s}}\nresults:\n  - {result}", "a.yaml")
    [problem] = refused.value.problems
    assert problem.line == 6 and fault in problem.message


@pytest.mark.anyio
async def test_every_built_in_job_declares_its_results_in_both_languages():
    jobs = [one for one in (await AsyncGatework().workflows()).values() if not one.internal]
    assert jobs
    for job in jobs:
        titles = [result.title for result in job.results if result.title]
        assert titles and job.file.startswith(str(BUILT_IN)), job.name
        assert all(translated_for(job.file, title).zh != title for title in titles), job.name
