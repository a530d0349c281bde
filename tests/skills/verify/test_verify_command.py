import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

from gatework import Refused

from support.chat_server import ChatServer, Reply
from support.notes import ARTICLE, CHINESE, RISE

LEVY = "The council paid for the cut with a levy on late parking in the town centre."
WRONG = RISE.replace("30%", "80%")


def test_each_claim_gets_its_verdict_from_any_of_several_sources(cli, save):
    text = save("text.md", f"# Summary\n\n{RISE} {WRONG}\n\n- {LEVY}\n")
    first, second = save("a.md", RISE), save("b.md", LEVY)

    verdicts = cli("verify", text, "--against", first, second, "--json")

    assert [v["verdict"] == "supported" for v in verdicts] == [True, False, True]
    assert (verdicts[0]["source"], verdicts[2]["source"]) == (str(first), str(second))


def test_strict_fails_on_an_unread_source_and_says_which(cli, save):
    text, source = save("text.md", RISE), save()
    cli("verify", text, "--against", source, "--strict")

    done = cli("verify", text, "--against", source, "--against", "gone.pdf", "--strict", status=1)

    assert "Not read" in done.stdout
    assert "gone.pdf" in done.stdout


def test_a_text_without_claims_does_not_pass(opened, save):
    result = opened().verify(save("text.md", "# Only a heading"), save())

    assert (result.verdicts, result.passed) == ([], False)


def test_a_text_is_no_evidence_for_itself(opened, save):
    text = save("text.md", WRONG)

    assert not opened().verify(text, save().parent).passed


def test_standard_input_is_read_and_chinese_fits_80_columns(save):
    claim = "票价降到一元之后，夜班公交的客流量增长了80%，" * 4 + "市民很满意。"
    command = ["verify", "-", "--against", save("a.md", CHINESE).name, "--lang", "zh"]

    done = subprocess.run(
        [sys.executable, "-m", "gatework", *command],
        cwd=save().parent,
        env=os.environ | {"COLUMNS": "80", "PYTHONIOENCODING": "utf-8"},
        input=claim,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )

    assert "论断：1 条（有依据 0" in done.stdout
    *lines, report = done.stdout.splitlines()
    assert max(map(cell_len, lines)) <= 80
    assert report.endswith("report.html")


def test_sentences_items_and_rows_are_claims_and_the_rest_is_listed(opened, save):
    text = save(
        "text.md",
        "---\ntitle: T\n---\n# Heading\n\nFares fell. Use\nrose.\n\nFindings:\n\n1. No stop\n"
        "- 客流增长。\n\n```\nx = 1\n```\n\nhttps://example.org/a\n\n"
        "| | Fare |\n|-|-|\n| Night | £1 |\n",
    )

    result = opened().verify(text, save())

    claims = ["Fares fell.", "Use rose.", "No stop", "客流增长。", "Night; Fare: £1"]
    assert [verdict.claim for verdict in result.verdicts] == claims
    listed = (result.run.folder / "verification.md").read_text(encoding="utf-8")
    assert "- Heading\n- Findings:\n- x = 1\n- https://example.org/a" in listed


def test_a_notes_points_are_checked_with_their_quotes(opened, save, serve, vault):
    gatework = opened(serve())
    gatework.approve_all(gatework.notes(save()).id)
    [note] = vault.rglob("*.md")
    assert gatework.verify(note, save()).passed
    text = note.read_text(encoding="utf-8").replace(f"> {LEVY}", "> Nobody ever said this.")
    note.write_text(f"{text}\n{WRONG}\n", encoding="utf-8")

    verdicts = gatework.verify(note, save()).verdicts

    assert [v.verdict == "supported" for v in verdicts] == [True, False, True, False]


def test_a_batch_keeps_order_and_ids_and_shares_calls(cli, serve, tmp_path):
    rows = [(7, ARTICLE, "Fares were cut."), ("x", CHINESE, "票价降了。"), (7, ARTICLE, WRONG)]
    lines = [json.dumps(dict(zip(("id", "source", "claim"), row, strict=True))) for row in rows]
    (tmp_path / "rows.jsonl").write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
    server = serve()

    verdicts = cli(
        "verify", "--batch", "rows.jsonl", "--json", "--model", "m", "--base-url", server.url
    )

    assert [(v["id"], v["claim"]) for v in verdicts] == [(row[0], row[2]) for row in rows]
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    "row", ["{", "[]", '{"source": "a"}', '{"source": "a", "claim": "\\ud800"}']
)
def test_a_bad_row_is_refused_with_its_line(opened, save, row):
    with pytest.raises(Refused, match="line 3"):
        opened().verify_batch(save("rows.jsonl", f'{{"source": "a", "claim": "b"}}\n\n{row}'))


def test_a_bad_key_is_one_line_that_names_the_judges_own_key(cli, save, serve):
    server = serve(lambda _: Reply(401, "bad key"))
    judge = ["--verifier-model", "j", "--verifier-base-url", server.url]

    done = cli("verify", save("t.md", "Fares were cut."), "--against", save(), *judge, status=1)

    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert "GATEWORK_VERIFIER_API_KEY" in done.stderr


def test_an_unreachable_judge_is_one_line(cli, save):
    with ChatServer(dict) as stopped:
        judge = ["--model", "j", "--base-url", stopped.url]

    done = cli("verify", save("t.md", "Fares were cut."), "--against", save(), *judge, status=1)

    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_a_batch_is_read_as_a_shell_or_an_editor_wrote_it(opened, tmp_path, encoding):
    sentence = "市政府宣布，新的渡轮航线将在明年三月正式开通。"
    row = json.dumps({"source": sentence, "claim": sentence}, ensure_ascii=False)
    (tmp_path / "rows.jsonl").write_bytes(f"{row}\r\n".encode(encoding))

    [verdict] = opened().verify_batch(tmp_path / "rows.jsonl").verdicts

    assert (verdict.claim, verdict.verdict) == (sentence, "supported")


def test_the_summary_counts_as_the_report_does_and_the_report_names_no_flag(cli, save):
    text, source = save("t.md", "票价上涨了80%。"), save("a.md", "去年，票价上涨了30%。")

    done = cli("verify", text, "--against", source, "--lang", "zh")

    page = Path(done.stdout.splitlines()[-1].split("：")[-1].strip()).read_text(encoding="utf-8")
    body = page.partition("<body>")[2]
    assert "可能有误（1 条）" in body and "未能证实 0，可能有误 1）" in body
    assert "由规则" in body and "核查模型：无" not in body
    assert not re.search(r"--[a-z]|gatework [a-z]", body)
