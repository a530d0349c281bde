"""The compare workflow, offline and with a scripted chat server."""

import shutil
from pathlib import Path

import pytest

import gatework.skills.compare

from support.chat_server import Reply, calls, in_turn
from support.doubts import DOUBT, Flaky, doubt

DEMO = Path(gatework.skills.compare.__file__).parent / "demo"
CSV, BOTH = "You can export your notes as CSV.", "You can export your notes as CSV and Markdown."
ONLINE = "Exporting requires an internet connection."
FEW, MANY = "One export may hold up to 500 notes.", "One export may hold up to 2,000 notes."


def change(summary, old=None, new=None):
    kind = "changed" if old and new else "added" if new else "removed"
    return {"kind": kind, "summary": summary, "old_quote": old, "new_quote": new}


MARKDOWN = change("Markdown export is new.", CSV, BOTH)
LIMIT = change("An export holds 2,000 notes instead of 500.", FEW, MANY)


def account(*changes, shared=(), **more):
    return {"changes": list(changes), "shared": list(shared), **more}


def reads(*paths):
    return calls(*(("read_file", {"path": path}) for path in paths))


def playing(comparer, verdict="supported"):
    """By default the verifier passes everything, so whatever is refused was refused by code."""

    def respond(request):
        if "claims" not in request.fields:
            return comparer(request)
        return {"verdicts": [{"id": c["id"], "verdict": verdict} for c in request.field("claims")]}

    return respond


@pytest.fixture
def guides(tmp_path):
    return shutil.copytree(DEMO, tmp_path / "guides")


@pytest.fixture
def compare(opened, guides):
    def compare(server=None, old="old/guide.md", new="new/guide.md", question="", **settings):
        inputs = {"old": str(guides / old), "new": str(guides / new), "question": question}
        run = opened(server, **settings).run("compare", inputs)
        assert run.status == "done", run
        return run.outputs

    return compare


def write(path, text):
    path.write_text(text, encoding="utf-8")


def report(outputs):
    return Path(outputs["report"]).read_text(encoding="utf-8")


def explained(outputs):
    return [one["summary"] for one in outputs["changes"] if one["explained"]]


def new_quotes(outputs):
    return sorted(one["new_quote"] for one in outputs["changes"])


def warnings(outputs):
    return " ".join(one["en"] for one in outputs["warnings"])


def test_the_report_says_that_markdown_is_new_and_both_need_a_connection(compare, serve):
    shared = {"summary": "Both need a connection.", "quote": ONLINE}
    server = serve(playing(in_turn(account(MARKDOWN, shared=[shared]))))
    outputs = compare(server)

    assert outputs["changes"][0].items() >= MARKDOWN.items()
    assert [one for one in outputs["shared"] if one["quote"] == ONLINE] == [shared]
    assert "Markdown export is new" in report(outputs)
    assert "Both need a connection" in report(outputs)
    asked, judged = server.requests
    assert BOTH in asked.field("changes")
    assert f"Old version: {CSV}\nNew version: {BOTH}" in judged.field("source")


def test_the_agent_reads_on_into_the_appendix(compare, serve, guides):
    server = serve(playing(in_turn(reads("old/appendix.md", "new/appendix.md"), account(LIMIT))))
    outputs = compare(server)

    assert MANY in server.requests[1].results[1]
    assert explained(outputs) == [LIMIT["summary"]]
    assert outputs["changes"][0]["source"] == "appendix.md"
    assert new_quotes(outputs) == [MANY, BOTH]
    assert str(guides) not in str(server.requests)


def test_a_file_that_only_the_agent_thought_of_is_verified_too(compare, serve, guides):
    old, new = "A seat costs 5 euros.", "A seat costs 8 euros."
    write(guides / "old/prices.txt", old)
    write(guides / "new/prices.txt", new)
    price = change("A seat costs 8 euros instead of 5 euros.", old, new)
    outputs = compare(serve(playing(in_turn(reads("new/prices.txt"), account(price)))))

    assert explained(outputs) == [price["summary"]]


def test_a_path_outside_the_granted_folders_is_refused_and_listed(compare, serve, guides):
    write(guides / "diary.md", "The lighthouse keeper's private diary.")
    server = serve(playing(in_turn(reads("new/../diary.md"), account(MARKDOWN))))
    outputs = compare(server)

    assert "lighthouse" not in str(server.requests)
    assert ["diary.md" in one["source"] for one in outputs["unread"]] == [True]
    assert explained(outputs) == [MARKDOWN["summary"]]


@pytest.mark.parametrize("reply", [reads("new/guide.md"), Reply(400, "no")])
def test_an_endless_or_failing_agent_costs_only_its_explanations(compare, serve, reply):
    server = serve(lambda _: reply)
    outputs = compare(server)

    assert len(server.requests) < 15
    assert new_quotes(outputs) == [MANY, BOTH]
    assert "The agent did not finish" in report(outputs)


@pytest.mark.parametrize(
    "invented",
    [
        account(change("Invented.", new="You can export your notes as PDF.")),
        account(change("Invented.", new=ONLINE)),
        account(change("Invented.", old=ONLINE)),
        account(change("Invented.", BOTH, CSV)),
        account(change("Invented.", ONLINE, ONLINE)),
        account(change("Invented: exports hold 9,000 notes.", FEW, MANY)),
        account(shared=[{"summary": "Invented.", "quote": BOTH}]),
    ],
)
def test_code_refuses_what_is_invented_whatever_the_judge_says(compare, serve, invented):
    outputs = compare(serve(playing(in_turn(invented))))

    assert "Invented" not in report(outputs)
    assert "left out as unverified: 1" in warnings(outputs)
    assert new_quotes(outputs) == [MANY, BOTH]


def test_a_summary_that_the_judge_rejects_gives_way_to_the_floor(compare, serve):
    wrong = change("CSV export is gone.", CSV, BOTH)
    outputs = compare(serve(playing(in_turn(account(wrong)), verdict="contradicted")))

    assert "is gone" not in report(outputs)
    assert new_quotes(outputs) == [MANY, BOTH]


def test_explaining_half_a_change_does_not_hide_the_other_half(compare, serve, guides):
    write(guides / "old/guide.md", "The plan costs 5 euros and you may cancel within 30 days.")
    write(guides / "new/guide.md", "The plan costs 8 euros and you may cancel within 10 days.")
    half = change("The plan costs 8 euros.", "costs 5 euros", "costs 8 euros")
    outputs = compare(serve(playing(in_turn(account(half)))))

    assert explained(outputs) == [half["summary"]]
    assert any("10 days" in quote for quote in new_quotes(outputs))


def test_a_question_is_answered_with_quotes_and_offline_says_why_not(compare, serve):
    answer = {"summary": "Yes, in the new version.", "old_quote": CSV, "new_quote": BOTH}
    server = serve(playing(in_turn(account(answer=answer))))
    outputs = compare(server, question="Can I export Markdown?")

    assert server.requests[0].field("question") == "Can I export Markdown?"
    assert outputs["answer"] == f"Yes, in the new version. Old: “{CSV}” New: “{BOTH}”"
    assert "takes a model" in report(compare(question="Can I export Markdown?"))


def test_a_missing_version_is_reported_and_never_as_no_change(compare, serve, guides):
    outputs = compare(serve(in_turn()), old="gone/guide.md")

    assert [one["source"] for one in outputs["unread"]] == [str(guides / "gone/guide.md")]
    assert outputs["changes"] == outputs["shared"] == []
    assert "new/guide.md was read" in warnings(outputs)
    assert "no such file" in report(outputs)
    assert "no change" not in report(outputs).lower()


def test_offline_code_follows_the_appendix(compare):
    outputs = compare()

    assert new_quotes(outputs) == [MANY, BOTH]
    assert ONLINE in [one["quote"] for one in outputs["shared"]]
    assert outputs["unread"] == outputs["warnings"] == []


def test_a_missing_appendix_is_listed_and_its_counterpart_is_not_called_new(compare, guides):
    (guides / "old/appendix.md").unlink()
    outputs = compare()

    assert new_quotes(outputs) == [BOTH]
    assert ["appendix" in one["source"] for one in outputs["unread"]] == [True]


def test_an_appendix_of_another_version_is_flagged(compare, guides):
    write(guides / "new/guide.md", "# Export guide, version 2\n\nSee the appendix.")
    write(guides / "new/appendix.md", f"# Appendix to version 1\n\n{FEW}")

    assert "names version 1, but new/guide.md is version 2" in warnings(compare())


@pytest.mark.parametrize(
    ("pointer", "name"),
    [("详见附录。", "附录.txt"), ("Mind [the limits](limits.txt).", "limits.txt")],
)
def test_a_file_that_only_the_new_version_points_to_is_added(compare, guides, pointer, name):
    write(guides / "a.md", ONLINE)
    write(guides / "b.md", f"{ONLINE}\n\n{pointer}")
    write(guides / name, MANY)
    [added] = [one for one in compare(old="a.md", new="b.md")["changes"] if one["source"]]

    assert (added["kind"], added["old_quote"], added["new_quote"]) == ("added", None, MANY)


def test_versions_in_one_folder_each_find_their_own_appendix(compare, guides):
    for side, version in (("old", "v1"), ("new", "v2")):
        for name in ("guide", "appendix"):
            shutil.copy(guides / side / f"{name}.md", guides / f"{name}-{version}.md")

    assert new_quotes(compare(old="guide-v1.md", new="guide-v2.md")) == [MANY, BOTH]


def test_one_appendix_for_both_versions_is_not_called_unchanged(compare, guides):
    shutil.copy(guides / "old/guide.md", guides / "new/earlier.md")
    [unread] = compare(old="new/earlier.md")["unread"]

    assert "whether it changed is not known" in unread["reason"]


def test_a_link_out_of_the_folder_is_listed_and_an_inner_appendix_is_not(compare, guides):
    write(guides / "diary.md", "The lighthouse keeper's private diary.")
    write(guides / "new/b.md", "Read [this](../diary.md) and see Annex C.\n\n## Annex C\n\nMore.")
    outputs = compare(new="new/b.md")

    assert [one["source"] for one in outputs["unread"]] == [str(guides / "diary.md")]
    assert "lighthouse" not in report(outputs)


def test_the_demos_script_explains_both_changes(compare):
    outputs = compare(model=f"script:{DEMO / 'script.json'}", verifier_model="offline")

    assert len(explained(outputs)) == len(outputs["changes"]) == 2
    assert outputs["warnings"] == []
    assert "script" in report(outputs)


def test_a_bad_key_stops_the_run_and_leaves_the_floor(opened, serve, guides):
    gatework = opened(serve(lambda _: Reply(401, "bad key")))

    run = gatework.compare(guides / "old/guide.md", guides / "new/guide.md")

    assert (run.status, new_quotes(run.outputs)) == ("failed", [MANY, BOTH])
    assert "GATEWORK_API_KEY" in run.error


def test_a_doubt_is_in_the_summary_and_beside_its_statement(compare, serve, monkeypatch):
    doubt(monkeypatch, "Markdown", "connection")
    shared = {"summary": "Both need a connection.", "quote": ONLINE}
    outputs = compare(serve(playing(in_turn(account(MARKDOWN, LIMIT, shared=[shared])))))

    assert f"Doubt about “Markdown export is new.”: {DOUBT}" in str(outputs["summary"])
    assert report(outputs).count("**Doubt**: The source says") == 2
    page = Path(outputs["report"]).with_suffix(".html").read_text(encoding="utf-8")
    assert page.count("<b>Doubt</b>: The source says *about* that, not &lt;b&gt;") == 2


def test_a_failed_judge_fails_the_run_and_resume_asks_again(opened, serve, guides):
    judge = Flaky(playing(in_turn(account(MARKDOWN))), fails_on="")
    gatework = opened(serve(judge))
    run = gatework.compare(guides / "old/guide.md", guides / "new/guide.md")
    assert (run.status, [one.code for one in run.failures]) == ("failed", ["judge-failed"])
    assert "has not finished" in report(run.outputs)
    judge.fails_on = None
    assert "Markdown export is new" in report(gatework.resume(run.id).outputs)


CALLER = """
name: keep-report
inputs: {old: {type: path}, new: {type: path}, to: {type: folder}}
steps:
  found: {workflow: compare, with: {old: "{{ inputs.old }}", new: "{{ inputs.new }}"}}
  save:
    uses: files.write
    with: {folder: "{{ inputs.to }}", path: changes.md, text: "{{ found.views['report.md'] }}"}
"""


@pytest.fixture
def called(opened, guides, tmp_path):
    def called(old, new):
        write(tmp_path / "caller.yaml", CALLER)
        inputs = {"old": str(guides / old), "new": str(guides / new), "to": str(tmp_path)}
        [wait] = opened().run(tmp_path / "caller.yaml", inputs).waits
        return wait.detail["remarks"]

    return called


def test_warnings_and_gaps_reach_whoever_approves_what_a_caller_proposes(called, guides):
    assert called("old/guide.md", "new/guide.md") == []
    (guides / "old/appendix.md").unlink()

    remarks = called("new/guide.md", "old/guide.md")

    assert sum("may be reversed" in one for one in remarks) == 1
    assert any("could not read" in one and "appendix" in one.lower() for one in remarks)


def test_a_plain_comparison_warns_once(opened, guides):
    inputs = {"old": str(guides / "new/guide.md"), "new": str(guides / "old/guide.md")}

    run = opened().run("compare", inputs)

    lines = [*run.remarks, *(line["en"] for line in run.outputs["summary"])]
    assert sum("may be reversed" in line for line in lines) == 1
