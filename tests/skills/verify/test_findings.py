import json
import re
from dataclasses import fields
from pathlib import Path

import pytest
from lxml import html
from typer.testing import CliRunner

from gatework import GateworkError, Refused, Verdict
from gatework.cli import build_app
from gatework.plugins import Context

from support.chat_server import Reply
from support.notes import ARTICLE, RISE, agents

DOUBT = "The passage is less sure."
# Each claim with its verdict, score and doubts.
JUDGED = {
    RISE: ("supported", 0.99, ()),
    "Riders were glad.": ("unconfirmed", 0.05, ()),
    RISE.replace("rose", "soared"): ("supported", 0.7, (DOUBT,)),
    RISE.replace("rose", "fell"): ("unconfirmed", 0.3, ("It rose.",)),
    RISE.replace("30%", "80%"): ("contradicted", 0.1, ()),
}
PARAPHRASE = "Night ridership went up after the fare cut."
YES = json.dumps({"verdicts": [{"id": "1", "verdict": "supported", "quote": RISE}]})


@pytest.fixture
def judged(monkeypatch, save, tmp_path):
    """Run the command on `JUDGED`, whose verdicts stand in for the verifier's."""

    async def verify(self, claims, documents, **options):
        [source] = documents
        start = source.text.index(RISE)
        where = {"source": source.location, "start": start, "end": start + len(RISE)}
        return [
            Verdict(str(n), one.claim, name, score, RISE, "Why.", doubts=doubts, **where)
            for n, one in enumerate(claims, 1)
            for name, score, doubts in [JUDGED[one.claim]]
        ]

    def judged(*flags, claims=JUDGED, status=0):
        text = save("text.md", " ".join(claims))
        command = ["verify", str(text), "--against", str(save()), *flags]
        done = CliRunner().invoke(build_app(), command)
        assert done.exit_code == status, done.output
        return done

    monkeypatch.setattr(Context, "verify", verify)
    monkeypatch.chdir(tmp_path)
    return judged


@pytest.mark.parametrize(
    ("language", "headings"),
    [
        ("en", "Likely errors (2)|Supported, with doubts (1)|not be confirmed (1)|Supported (1)"),
        ("zh", "可能有误（2 条）|但有疑点（1 条）|未能证实（1 条）|有依据（1 条）"),
    ],
)
def test_the_worst_error_comes_first_and_the_supported_last(judged, opened, language, headings):
    printed = judged("--lang", language).stdout
    saved = (opened().show("last").folder / "verification.md").read_text(encoding="utf-8")

    errors, doubted, unconfirmed, supported = headings.split("|")
    wanted = "|".join([*map(re.escape, headings.split("|")), r"(?<=^)\d|(?<=^### )\d|(?<=^\| )\d"])
    for text in (printed, saved):
        order = re.findall(wanted, text, re.MULTILINE)
        assert [one for one in order if one != "30"] == [
            *(errors, "5", "4", doubted, "3", unconfirmed, "2", supported, "1")
        ]
        assert DOUBT in text
    assert re.findall(r"\[\[([!-~]+)\]\]", printed)[:6] == [
        *("80%", "30%", "fell", "rose", "soared", "rose")
    ]
    assert "by <b>80%</b> after" in saved
    assert "buses **fell** by" in saved


def test_json_keeps_the_order_of_the_text(judged):
    rows = json.loads(judged("--json").stdout)

    assert [(row["claim"], tuple(row["doubts"])) for row in rows] == [
        (claim, doubts) for claim, (_, _, doubts) in JUDGED.items()
    ]
    assert list(rows[0]) == [field.name for field in fields(Verdict)]


def test_strict_does_not_pass_a_doubt_and_says_why(judged):
    clean, _, doubted, *_ = JUDGED
    judged("--strict", claims=[clean])

    done = judged("--strict", claims=[clean, doubted], status=1)

    assert "Not passed: claims supported with doubts, which need a look: 1." in done.stdout


def test_each_sentence_of_the_report_leads_to_its_passage_in_context(judged):
    judged("--report", "out.html")

    page = html.parse("out.html").getroot()
    links = page.xpath("//section[@class='text']//a")
    assert [link.text_content() for link in links] == [
        f"{claim}{sign}{n}" for n, (claim, sign) in enumerate(zip(JUDGED, "✓?!✕✕", strict=True), 1)
    ]
    card = page.get_element_by_id(links[2].get("href")[1:])
    assert [mark.text for mark in card.iter("mark")] == ["soared", "rose"]
    assert all(words in card.text_content() for words in (DOUBT, "Why.", "The council paid"))
    assert page.xpath("//mark")[0].text == "80%"


def test_the_report_keeps_the_texts_shape_and_its_markup_as_text(opened, save, tmp_path):
    tag = "<img src=https://example.org/a onerror=go()>"
    text = f"# Buses\n\nIt says `{tag}` there.\n\n1. {RISE}\n\n| Line | Fare |\n|-|-|\n| N1 | £1 |"
    report = tmp_path / "out.html"

    result = opened(lang="zh").verify(save("t.md", text), [save(), "gone.pdf"], report=report)

    page = html.parse(report).getroot()
    [body] = page.find_class("text")
    assert [part.tag for part in body] == ["h3", "p", "ul", "div"]
    assert tag in body[1].text_content()
    assert [cell.text_content() for cell in body.xpath(".//tr[2]/td")][1:] == ["N1", "£1"]
    assert not page.xpath("//script | //link | //*[@src] | //a[not(starts-with(@href, '#'))]")
    assert page.get("lang") == "zh"
    assert "gone.pdf" in page.find_class("notice")[0].text_content()
    assert result.report.read_bytes() == report.read_bytes()


@pytest.mark.parametrize(
    "report",
    [
        *("saved/text.html", "saved/../saved/source.html", "saved/more/new.html", "page-1.html"),
        *("nowhere/out.html", "out.txt", "folder.html", f"{'long' * 100}.html"),
    ],
)
def test_a_bad_path_for_the_report_is_refused_before_a_run_begins(opened, save, tmp_path, report):
    text, source = save("text.html", RISE), save("source.html", ARTICLE)
    against = [source, save("more/a.md").parent, tmp_path / "page-*"]
    (tmp_path / "folder.html").mkdir()
    gatework = opened()

    with pytest.raises(Refused) as refusal:
        gatework.verify(text, against, report=tmp_path / report)

    assert (refusal.value.code, gatework.runs()) == ("bad-report", [])
    assert [one.read_text(encoding="utf-8") for one in (text, source)] == [RISE, ARTICLE]


def test_a_batch_has_no_report(cli, save):
    rows = save("rows.jsonl", json.dumps({"source": RISE, "claim": RISE}))

    assert "--report" in cli("verify", "--batch", rows, "--report", "a.html", status=2).stderr


def test_the_last_answer_of_a_host_prints_the_verdicts_and_names_the_report(cli, save, tmp_path):
    start = "verify", save("t.md", RISE), "--against", save(), "--model", "host", "--json"
    first, second = cli(*start, "--report", "out.html"), cli(*start)
    Path(second["waits"][0]["answer_file"]).write_text(YES, encoding="utf-8")

    printed = cli("answer", first["waits"][0]["id"], YES).stdout
    rows = cli("answer", "--all", second["run"], "--json")

    report = Path(first["folder"], "report.html")
    assert printed.startswith(f"== Supported (1) ==\n\n1. {RISE[:40]}")
    assert (f"Report: {report}" in printed, report.is_file()) == (True, True)
    assert not (tmp_path / "out.html").exists()
    assert [(row["claim"], row["verdict"]) for row in rows] == [(RISE, "supported")]


def test_the_last_paste_prints_the_verdicts(cli, save):
    cli("verify", save("t.md", RISE), "--against", save(), "--model", "paste")
    label = re.search(r"=== Task (\S+)", cli("paste", "--json")["text"])[1]
    reply = save("reply.txt", json.dumps({label: json.loads(YES)}))

    rows = cli("paste", "--reply", reply, "--json")

    assert [(row["claim"], row["verdict"]) for row in rows] == [(RISE, "supported")]


@pytest.mark.parametrize("batch", [False, True])
def test_a_failed_judge_fails_the_command_until_resume_gets_the_verdicts(cli, save, serve, batch):
    broken = [True]
    server = serve(lambda request: Reply(400, "no") if broken else agents()(request))
    rows = save("rows.jsonl", json.dumps({"source": ARTICLE, "claim": RISE}))
    what = ["--batch", rows] if batch else [save("t.md", RISE), "--against", save()]

    failed = cli("verify", *what, "--model", "m", "--base-url", server.url, status=1)
    [run] = re.findall(r"gatework resume (\w+)", failed.stderr)
    again = cli("resume", run, "--json", status=1)
    broken.clear()
    verdicts = cli("resume", run, "--json")

    assert failed.stdout == ""
    assert f"gatework resume {run}" in again["error"]["message"]
    assert [(row["claim"], row["verdict"]) for row in verdicts] == [(RISE, "supported")]


def test_in_python_a_failed_judge_raises_with_its_code(opened, save, serve):
    gatework = opened(serve(lambda _: "I would rather not."))

    with pytest.raises(GateworkError, match="gatework resume") as failure:
        gatework.verify(save("t.md", PARAPHRASE), save())

    assert failure.value.code == "judge-failed"
