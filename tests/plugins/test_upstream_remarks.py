"""A proposal says what went wrong in the steps that it rests on, and a gate stops it."""

import json
from dataclasses import replace

import pytest

from gatework import evidence

from support.notes import ARTICLE, CHINESE, INVENTION, RISE, landed

FALSE = "Ridership on the night buses rose by 90%."
BROKEN = {"uses": "core.value", "with": {"value": "{{ 1 / 0 }}"}}
PLUGINS = """
from gatework import Claim, Context, Document, Draft, Verdict, plugin

@plugin("desk.check")
async def check(ctx: Context, claim: str, text: str) -> list[Verdict]:
    return await ctx.verify([Claim(claim)], [Document("text", text)])

@plugin("desk.send")
async def send(ctx: Context, folder: str) -> str:
    change = {"folder": folder, "path": "sent.txt", "text": "sent"}
    return (await ctx.propose(Draft("file", "Send", change, remarks=("Its own.",)))).state
"""


def check(*claims, against=ARTICLE, **arguments):
    return {"uses": "evidence.verify", "with": {"claims": claims, "against": against, **arguments}}


def value(of, **keys):
    return {"uses": "core.value", "with": {"value": of}, **keys}


def remarks(run):
    return [wait.detail["remarks"] for wait in run.waits]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def write(out):
    def write(text="text", path="a.txt", **keys):
        given = {"folder": str(out), "path": path, "text": text}
        return {"uses": "files.write", "with": given, **keys}

    return write


@pytest.fixture
def start(desk, opened):
    def start(settings=None, **steps):
        desk.write("workflows/t.yaml", json.dumps({"name": "t", "steps": steps}))
        start.gatework = opened(**settings or {})
        return start.gatework.run("t")

    return start


@pytest.fixture
def doubting(monkeypatch):
    verify = evidence.verify

    async def doubt(*arguments, **options):
        verdicts = await verify(*arguments, **options)
        return [replace(one, doubts=("It may be another year.",)) for one in verdicts]

    monkeypatch.setattr(evidence, "verify", doubt)


def test_a_gate_names_the_refused_claims_and_nothing_is_proposed(start, write):
    run = start(
        draft=value(FALSE),
        verify=check(RISE, "{{ draft }}", require_supported=True),
        save=write("{{ draft }}", needs=["verify"]),
    )

    [failure] = run.failures
    assert (run.status, run.waits, failure.code) == ("failed", [], "not-supported")
    assert f"1 of 2 claims: “{FALSE}”." in failure.message


def test_a_gate_speaks_the_language_of_its_source(start):
    run = start(verify=check("客流量增长了90%。", against=CHINESE, require_supported=True))

    assert "1 条论断中有 1 条未获来源支持：“客流量增长了90%。”" in run.error


def test_no_claims_do_not_pass_a_gate(start):
    assert [one.code for one in start(verify=check(require_supported=True)).failures] == [
        "not-supported"
    ]


def test_a_passed_gate_leaves_no_remark(start, write):
    run = start(verify=check(RISE, require_supported=True), save=write(needs=["verify"]))

    assert remarks(run) == [[]]


def test_a_refused_claim_is_named_once_however_far_it_was_passed_on(start, write):
    run = start(
        verify=check(RISE, FALSE),
        copy=value("{{ verify }}"),
        count=value("{{ copy.verdicts | length }}"),
        save=write("{{ count }} claims"),
        apart=write(path="b.txt"),
    )

    said = {wait.title[-5:]: wait.detail["remarks"] for wait in run.waits}
    assert said == {
        "a.txt": [f"The check verify, which this rests on, refused “{FALSE}”."],
        "b.txt": [],
    }
    assert said["a.txt"] in [[*one.draft.remarks] for one in start.gatework.proposals(run.id)]


def test_a_doubt_passes_the_gate_and_is_named(start, write, doubting):
    run = start(verify=check(RISE, require_supported=True), save=write(needs=["verify"]))

    assert remarks(run) == [[f"The check verify, which this rests on, has doubts about “{RISE}”."]]


def test_a_failed_step_and_a_skipped_check_are_named_in_the_runs_language(start, write):
    run = start(
        {"lang": "zh"},
        broken=BROKEN,
        verify=check(RISE) | {"when": False},
        branch=value(1, when=False),
        fine=value(1),
        save=write(needs=["broken", "verify", "branch", "fine"]),
    )

    [[failed, skipped]] = remarks(run)
    assert failed.startswith("它所依赖的步骤 broken 失败了：")
    assert skipped == "它所依赖的检查 verify 没有通过：该步骤被跳过了。"


def test_a_users_own_check_and_proposal_need_no_code_for_it(start, desk, out):
    desk.write("plugins.py", PLUGINS)
    send = {"uses": "desk.send", "proposes": ["file"], "with": {"folder": str(out)}}

    run = start(
        own={"uses": "desk.check", "with": {"claim": FALSE, "text": ARTICLE}},
        send=send | {"needs": ["own"]},
    )

    assert remarks(run) == [[f"The check own, which this rests on, refused “{FALSE}”.", "Its own."]]


def test_an_item_is_marked_by_its_own_check_and_a_summary_by_all(start, write):
    inner = {
        "verify": check("{{ item }}"),
        "one": write(path="{{ item | length }}.txt", needs="verify"),
    }
    run = start(all={"each": [RISE, FALSE], "steps": inner}, summary=write(needs=["all"]))
    said = f"The check all[1].verify, which this rests on, refused “{FALSE}”."

    assert sorted(remarks(run)) == [[], [said]]
    assert remarks(start.gatework.approve_all(run.id)) == [[said]]


@pytest.mark.parametrize("items", ["{{ first }}", "{{ first | map(attribute='item') | reverse }}"])
def test_a_second_list_is_marked_only_where_the_first_went_wrong(start, write, items):
    run = start(
        first={"each": [RISE, FALSE], "steps": {"verify": check("{{ item }}")}},
        second={"each": items, "steps": {"save": write("From {{ item }}")}},
    )

    marked = {FALSE in wait.detail["preview"]: len(wait.detail["remarks"]) for wait in run.waits}
    assert marked == {True: 1, False: 0}


def test_remarks_cross_into_and_out_of_called_workflows(start, desk, write):
    for name, step in (("checks", check(FALSE)), ("saves", write())):
        desk.write(f"workflows/{name}.yaml", json.dumps({"name": name, "steps": {"it": step}}))

    run = start(a={"workflow": "checks"}, b={"workflow": "saves", "needs": ["a"]})

    assert remarks(run) == [[f"The check a[0].it, which this rests on, refused “{FALSE}”."]]


def test_a_check_that_only_an_inner_step_reads_counts_after_the_list(start, write):
    run = start(
        verify=check(FALSE),
        all={"each": [1], "steps": {"copy": value("{{ verify.verdicts[0].claim }}")}},
        save=write("{{ all[0].copy }}"),
    )

    assert remarks(run) == [[f"The check verify, which this rests on, refused “{FALSE}”."]]


def test_a_claim_that_a_later_round_mended_is_not_held_against_it(start, write):
    rounds = {"verify": check(f"{{{{ {RISE!r} if previous else {FALSE!r} }}}}")}
    rounds["inside"] = write(path="b.txt", needs=["verify"], when="{{ round == 2 }}")
    run = start(
        mend={"repeat": {"until": "{{ round == 2 }}", "max": 2}, "steps": rounds},
        save=write(needs=["mend"]),
    )

    assert remarks(run) == remarks(start.gatework.approve_all(run.id)) == [[]]


def test_what_the_round_before_refused_is_named(start, write):
    save = write("{{ previous.verify.verdicts[0].claim }}", when="{{ round == 2 }}")
    rounds = {"save": save, "verify": check(FALSE)}

    run = start(again={"repeat": {"until": "{{ round == 2 }}", "max": 2}, "steps": rounds})

    assert remarks(run) == [[f"The check again[0].verify, which this rests on, refused “{FALSE}”."]]


def test_a_remark_goes_once_the_work_is_redone_well(start, write):
    run = start(
        verify=check(f"{{{{ {RISE!r} if feedback else {FALSE!r} }}}}"),
        save=write(needs=["verify"], on_reject={"back_to": "verify"}),
    )

    assert len(remarks(run)[0]) == 1
    assert remarks(start.gatework.reject(*run.waits, why="Mend the figure.")) == [[]]


def test_many_failures_are_counted(start, write):
    divide = {"share": value("{{ 1 / item }}")}
    run = start(all={"each": [1, *[0] * 30], "steps": divide}, save=write(needs=["all"]))

    assert remarks(run)[0][5:] == ["Earlier steps have 25 more such problems."]


def test_an_approval_given_in_advance_does_not_cover_it(start, desk, write, out):
    desk.home.mkdir(exist_ok=True)
    (desk.home / "gatework.toml").write_text(f"[allow]\nfolders = ['{out}']\n", encoding="utf-8")

    run = start(verify=check(FALSE), held=write(needs=["verify"]), free=write(path="b.txt"))

    assert remarks(run)[0][1] == "So it waits for you, although [allow] covers it."
    assert [*landed(out)] == ["b.txt"]
    assert start.gatework.approve_all(run.id).status == "done"
    assert [*landed(out)] == ["a.txt", "b.txt"]


def test_review_prints_it(start, write, cli):
    [[said]] = remarks(start(verify=check(FALSE), save=write(needs=["verify"])))

    assert said in " ".join(cli("review").stdout.split())
    assert cli("review", "--json")[0]["remarks"] == [said]


def test_a_note_that_shows_its_refused_and_doubted_points_gets_no_remark(
    opened, serve, save, doubting
):
    gatework = opened(serve(extra=[INVENTION]))

    [wait] = gatework.notes(save()).waits

    assert {point.refused for point in gatework.examine(wait.id).points} == {True, False}
    assert not [one for one in wait.detail["remarks"] if "rests on" in one]


def test_the_run_the_review_and_the_approval_each_say_it_once(start, write, cli):
    run = start(verify=check(FALSE), save=write(needs=["verify"]))
    said = f"The check verify, which this rests on, refused “{FALSE}”."

    for command in (("resume", run.id), ("review",), ("approve", "--all", run.id)):
        assert cli(*command).stdout.count(said) == 1
