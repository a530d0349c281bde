"""Cross-references, after clauses were added, removed or moved."""

from pathlib import Path

import pytest

from gatework import Document
from gatework.skills.compare.alignment import align
from gatework.sources.formats import markdown

ENGLISH = {
    "D": ("Definitions", "Words have their usual meaning.", "Headings do not count."),
    "T": ("Term", "It lasts for 12 months.", "It renews each year."),
    "F": ("Fees", "Pay monthly.", "The fees are:\n\n(a) the licence;\n\n(b) the support."),
    "S": ("Secrecy", "Each party keeps secrets.", "Spare (a) the staff and (b) the auditors."),
    "L": ("Liability", "The cap is a year's fees.", "Nothing in {} shall limit liability."),
}
CHINESE = {
    "D": ("定义", "用语按通常含义解释。", "标题不影响解释。"),
    "T": ("期限", "期限为十二个月。", "期满自动续期。"),
    "F": ("费用", "甲方按月付款。", "费用包括：\n\n（一）许可费；\n\n（二）维护费。"),
    "S": ("保密", "双方应保守秘密。", "终止后仍然有效。"),
    "L": ("违约责任", "赔偿以一年费用为限。", "违反{}的，必须赔偿损失。"),
}
DOTTED = "## {n}. {title}\n\n{n}.1 {first}\n\n{n}.2 {second}"
ARTICLES = "## ARTICLE {roman}\n\n{title}\n\nSection {n}.01 {first}\n\nSection {n}.02 {second}"
SIGNS = "## § {n} {title}\n\n(1) {first}\n\n(2) {second}"
SCHEDULES = "## Schedule {n} – {title}\n\n1. {first}\n\n2. {second}"
条 = "## 第{han}条 {title}\n\n{first}\n\n{second}"
款 = "## 第{han}条 {title}\n\n{n}.1 {first}\n\n{n}.2 {second}"
附件 = "## 附件{han} {title}\n\n{first}\n\n{second}"


def contract(order, reference, form=DOTTED):
    clauses = CHINESE if "{han}" in form else ENGLISH
    parts = [
        form.format(
            n=n,
            han="一二三四五"[n - 1],
            roman=["I", "II", "III", "IV", "V"][n - 1],
            title=clauses[key][0],
            first=clauses[key][1],
            second=clauses[key][2].format(reference),
        )
        for n, key in enumerate(order, 1)
    ]
    return "\n\n".join(["# Acme", *parts])


def compare(old, new, language="en"):
    return align(markdown.read(old.encode()), markdown.read(new.encode()), language)


def about(reference, changes):
    return [one for one in changes if reference in one.new_quote]


RENUMBERED = [
    (DOTTED, "clause 1", "clause 2"),
    (DOTTED, "Section 2.2(b)", "Section 3.2(b)"),
    (DOTTED, "sub-clause 3.2(a)", "sub-clause 4.2(a)"),
    (DOTTED, "clauses 1 to 3", "clauses 2 to 4"),
    (DOTTED, "Sections 1.1–1.2", "Sections 2.1–2.2"),
    (DOTTED, "clauses 1, 2.2(a) and (b) or 3", "clauses 2, 3.2(a) and (b) or 4"),
    (DOTTED, "clause 1 of this Agreement", "clause 2 of this Agreement"),
    (ARTICLES, "Article II", "Article III"),
    (ARTICLES, "Section 1.02", "Section 2.02"),
    (SIGNS, "§ 1(2)", "§ 2(2)"),
    (SIGNS, "§§ 1-2", "§§ 2-3"),
    (SCHEDULES, "Schedule 3", "Schedule 4"),
    (SCHEDULES, "paragraph 2 of Schedule 1", "paragraph 2 of Schedule 2"),
    (条, "第三条", "第四条"),
    (条, "本合同第3条", "本合同第4条"),
    (条, "第二条第二款第（一）项", "第三条第二款第（一）项"),
    (条, "第一条至第三条", "第二条至第四条"),
    (条, "第一、三条", "第二、四条"),
    (款, "第 3.2 款", "第 4.2 款"),
    (附件, "附件一和附件三", "附件二和附件四"),
]


@pytest.mark.parametrize(("form", "was", "now"), RENUMBERED)
@pytest.mark.parametrize("marked", [True, False])
def test_a_stale_reference_is_a_change_and_an_updated_one_is_listed_apart(form, was, now, marked):
    def compared(reference):
        texts = contract("TFSL", was, form), contract("DTFSL", reference, form)
        plain = (Document("", text.replace("## ", "").replace("# ", "")) for text in texts)
        return compare(*texts) if marked else align(*plain)

    stale, updated = compared(was), compared(now)

    assert [one.weight for one in about(was, stale.changes)] == [("reference",)]
    assert stale.renumbered == []
    assert not any(was in one.quote for one in stale.shared)
    assert about(now, updated.changes) == []
    assert len(about(now, updated.renumbered)) == len(updated.renumbered) == 1


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            ("TFSL", "clause 1"),
            ("DTFSL", "clause 1"),
            "Clause 5.2 (was Clause 4.2), Liability: “clause 1” is unchanged, "
            "but now points at “Definitions” instead of “Term” (now Clause 2)",
        ),
        (
            ("TFLS", "clause 4"),
            ("TFL", "clause 4"),
            "points at no clause, where it meant “Secrecy”",
        ),
        (("TFL", "clause 4"), ("TFLS", "clause 4"), "points at “Secrecy”, where it pointed at no"),
        (("TFSL", "clause 2"), ("TSFL", "clause 2"), "“Secrecy” instead of “Fees” (now Clause 3)"),
        (("TFSL", "clause 1"), ("TFSL", "clause 3"), "and now points at “Secrecy” instead of"),
        (("TFSL", "clauses 1-3"), ("TDFSL", "clauses 1-4"), "now also covers “Definitions”"),
        (("TFSL", "clauses 1-3"), ("TSL", "clauses 1-2"), "no longer covers “Fees”"),
        (("TSL", "clause 2.2(a)"), ("DTSL", "clause 3.2(b)"), "now points at “(b) the auditors”"),
    ],
)
def test_the_change_says_where_a_reference_led_and_where_it_leads(old, new, said):
    found = compare(contract(*old), contract(*new))

    assert said in found.changes[0].headed("en")
    assert found.renumbered == []


def test_it_says_so_in_chinese():
    found = compare(contract("TFSL", "第三条", 条), contract("DTFSL", "第三条", 条), "zh")

    assert found.changes[0].headed("zh") == (
        "第五条（原第四条），违约责任：「第三条」文字未变，"
        "但现在指向「费用」，而非原来的「保密」（现为第四条）"
    )


@pytest.mark.parametrize(
    ("form", "reference"),
    [
        (DOTTED, "section 1 of the Companies Act"),
        (DOTTED, "17 U.S.C. § 2"),
        (DOTTED, "Article 2 GDPR"),
        (DOTTED, "clause 77"),
        (条, "《民法典》第三条"),
        (条, "劳动法第三条"),
        (条, "第三方权利"),
    ],
)
def test_what_is_no_reference_to_this_document_is_left_alone(form, reference):
    found = compare(contract("TFSL", reference, form), contract("DTFSL", reference, form))

    assert about(reference, found.changes + found.renumbered) == []


def test_a_changed_reference_to_a_law_is_a_change_of_words():
    old, new = (contract("TFSL", f"section {n} of the Companies Act") for n in (1, 2))

    assert [one.summary for one in compare(old, new).changes] == ["“1” became “2”"]


def test_a_reference_to_a_clause_that_was_only_edited_has_not_changed():
    old = contract("TFSL", "clause 1")
    new = old.replace("Term", "Duration").replace("12 months", "6 months")

    assert about("clause 1", compare(old, new).changes) == []


def test_an_updated_reference_does_not_hide_another_edit_of_its_sentence():
    new = contract("DTFSL", "clause 2").replace("shall limit", "shall exclude")

    found = compare(contract("TFSL", "clause 1"), new)

    assert [one.summary for one in about("clause 2", found.changes)] == ["“limit” became “exclude”"]
    assert len(found.renumbered) == 1


def test_look_alike_sentences_keep_their_own_references():
    def citing(order, first, second):
        text = contract(order, f"clause {second}")
        return text.replace(
            "each year.", f"each year. Nothing in clause {first} shall limit liability."
        )

    found = compare(citing("TFSL", 2, 3), citing("DTFSL", 3, 4))

    assert about("Nothing", found.changes) == []
    assert len(found.renumbered) == 2


def test_a_numbered_list_inside_a_clause_is_not_taken_for_the_clauses():
    old = contract("TFSL", "clause 2")
    new = old.replace("each year.", "each year.\n\n1. Write first.\n2. Then call.\n3. Then sue.")

    assert about("clause 2", compare(old, new).changes) == []


def test_a_version_read_without_its_numbers_is_not_said_to_point_nowhere():
    bare = "## {title}\n\n{first}\n\n{second}"

    found = compare(contract("TL", "clause 1"), contract("TL", "clause 1", bare))

    assert found.changes == []
    assert ["were not followed" in one.en for one in found.warnings] == [True]


STALE = "Nothing in clause 1 shall limit liability."
WAS, NOW = "Mind clause 2.", "Mind clause 3."


@pytest.fixture
def run(opened, tmp_path):
    def run(server=None, **more):
        for folder, order, added in (("a", "TFSL", WAS), ("b", "DTFSL", NOW)):
            (tmp_path / folder).mkdir()
            text = f"{contract(order, 'clause 1')} {added}"
            (tmp_path / folder / "terms.md").write_text(text, encoding="utf-8")
        return opened(server).compare(tmp_path / "a/terms.md", tmp_path / "b/terms.md", **more)

    return run


def test_both_reports_the_summary_and_the_outputs_tell_the_two_apart(run):
    outputs = run().outputs
    report = Path(outputs["report"])

    first = outputs["changes"][0]
    assert (first["clause"], first["subject"]) == ("Clause 5.2 (was Clause 4.2)", "Liability")
    assert first["old_quote"] == first["new_quote"] == STALE
    assert NOW not in [one["new_quote"] for one in outputs["changes"]]
    files = (one.read_text(encoding="utf-8") for one in (report, report.with_suffix(".html")))
    for text in (*files, "\n".join(line["en"] for line in outputs["summary"])):
        assert first["summary"] in text
        assert "“clause 2” became “clause 3”, and still points at “Fees”" in text
        assert text.index("a/terms.md") < text.index("b/terms.md")


def test_an_agent_and_a_lenient_judge_cannot_say_otherwise(run, serve):
    flagged = {"kind": "changed", "summary": "Wrongly 3.", "old_quote": WAS, "new_quote": NOW}
    account = {
        "changes": [flagged],
        "shared": [{"summary": "Wrongly shared.", "quote": STALE}],
        "answer": {"summary": "It reads the same.", "old_quote": STALE, "new_quote": STALE},
    }

    def respond(request):
        if "claims" not in request.fields:
            return account
        return {
            "verdicts": [{"id": c["id"], "verdict": "supported"} for c in request.field("claims")]
        }

    server = serve(respond)

    outputs = run(server, question="Did liability change?").outputs

    asked, judged = server.requests[0], server.requests[-1]
    told = "now points at “Definitions”"
    assert told in asked.field("changes") and told in judged.field("source")
    assert told in outputs["answer"] and told in outputs["changes"][0]["summary"]
    assert "Wrongly" not in Path(outputs["report"]).read_text(encoding="utf-8")


def test_a_table_of_contents_is_not_taken_for_the_clauses():
    def listed(order):
        contents = "\n".join(f"{n}. {ENGLISH[key][0]}" for n, key in enumerate(order, 1))
        return Document(
            "", contents + contract(order, "clause 1").replace("# Acme", "").replace("## ", "")
        )

    [change] = about("clause 1", align(listed("TFL"), listed("DTFL")).changes)

    assert change.headed("en").startswith("Clause 4.2 (was Clause 3.2), Liability")
    assert change.summary.endswith("“Definitions” instead of “Term” (now Clause 2)")
