"""A document and its export differ in nothing, and a change is headed by where it is."""

from dataclasses import replace

import pytest

from gatework import Document
from gatework.skills.compare.alignment import align
from gatework.sources.document_builder import DocumentBuilder

from support.files import make_docx, make_pdf

HEAD, BASIC = ["Plan", "Seats", "Fee", "Help"], ["Basic", "10", "$200", "Email"]
TEAM, BIG = ["Team", "50", "$800", "Email and chat"], ["Big", "200", "$2,500", "Phone"]
ROWS = [HEAD, BASIC, TEAM, BIG]
费用 = [["项目", "数量", "单价"], ["软件开发", "1", "80,000"], ["培训", "2", "5,000"]]


def document(*parts, method="docx"):
    """A list is a table, a number begins a page, and text is a paragraph."""
    out = DocumentBuilder()
    out.heading("2. Fees", 2)
    for part in (*parts, "Pay on time."):
        {list: out.table, int: lambda n: out.page(str(n)), str: out.paragraph}[type(part)](part)
    return out.document(method)


def flat(rows):
    """The ways in which a table is read when its columns are not made out."""
    lines = [" ".join(row) for row in rows]
    return [lines, [" ".join(lines)], [cell for row in rows for cell in row]]


def said(old, new):
    return [one.headed("en") for one in align(old, new).changes]


@pytest.mark.parametrize(("rows", "read"), [(t, one) for t in (ROWS, 费用) for one in flat(t)])
def test_a_table_read_without_its_columns_is_no_change(rows, read):
    table, text = document(rows), document(*read, method="pdf")

    for found in (align(table, text), align(text, table)):
        assert (found.changes, found.warnings) == ([], [])


@pytest.mark.parametrize("read", flat([HEAD, BASIC, ["Team", "50", "$900", TEAM[3]], BIG]))
def test_an_edit_in_such_a_table_is_the_one_change(read):
    table, text = document(ROWS), document(*read, method="pdf")

    assert said(table, text) == ["Clause 2, Fees: “$800” became “$900”"]
    assert said(text, table) == ["Clause 2, Fees, Team: “$900” became “$800”"]


@pytest.mark.parametrize(
    "printed",
    [
        [[[row[0], "", *row[1:]] for row in ROWS]],
        [[[f"{row[0]} {row[1]}", *row[2:]] for row in ROWS]],
        [1, [HEAD, BASIC], 2, [HEAD, TEAM, BIG]],
    ],
)
def test_columns_cut_otherwise_in_every_row_and_a_repeated_header_are_no_change(printed):
    assert said(document(ROWS), document(*printed, method="pdf")) == []


@pytest.mark.parametrize("method", ["docx", "pdf"])
@pytest.mark.parametrize(
    ("was", "now", "summary"),
    [
        (["50", "", ""], ["", "50", ""], "“50” moved from the column “Seats” to the column “Fee”"),
        (["50", "9", ""], ["9", "50", ""], "“9” moved from the column “Fee” to the column “Seats”"),
        (["50", "9", ""], ["50 9", "", ""], "“50” became “50 9” under “Seats”"),
        (["50", "$8", "Fax"], ["50", "$9", "Fax"], "“$8” became “$9” under “Fee”"),
    ],
)
def test_a_value_in_another_cell_is_a_change(was, now, summary, method):
    old, new = ([HEAD, BASIC, ["Team", *cells]] for cells in (was, now))

    [change] = said(document(old), document(new, method=method))

    assert change.startswith("Clause 2, Fees, Team: ") and summary in change


def test_a_value_in_another_row_is_a_change():
    traded = [HEAD, ["Basic", "50", *BASIC[2:]], ["Team", "10", *TEAM[2:]], BIG]

    assert len(said(document(ROWS), document(traded))) == 2
    assert all(len(said(document(ROWS), document(*read))) == 2 for read in flat(traded))


def test_a_move_that_cannot_be_seen_is_warned_of():
    rows = [HEAD, BASIC, ["Team", "", "$800", "Chat"]]

    [warning] = align(document(rows), document(*flat(rows)[0])).warnings

    assert "would not show" in warning.en


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- [ ] Sign\n- [x] Pay", "☐ Sign\n☒ Pay"),
        ("Fees -- and taxes... are due.", "Fees – and taxes… are due."),
        ("[1] By email is enough.", "1. By email is enough.↩︎"),
        ("Pay now.\n\n-----\n\nKeep it.", "Pay now.\n\nKeep it."),
        ("3.1 Pay now.\n\n3.2 Keep it.", "3.1 Pay now. 3.2 Keep it."),
        ("1.1 按时付款。\n1.2 保管钥匙。", "1.1按时付款。\n1.2保管钥匙。"),
        ("Article 1\nFees\n\nPay now.", "Article 1 – Fees\n\nPay now."),
    ],
)
def test_marks_that_formats_write_differently_are_no_change(old, new):
    assert said(Document("", old), Document("", new)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[ ] Sign", "[x] Sign"),
        ("Run ls | wc now.", "Run ls wc now."),
        ("1 March\n2 March", "5 March\n6 March"),
        (
            "It is set out in\nSchedule 1\nand binds you.",
            "It is set out in\nSchedule 2\nand binds you.",
        ),
    ],
)
def test_what_only_looks_like_layout_is_a_change(old, new):
    assert said(Document("", old), Document("", new))


def test_a_word_file_and_a_pdf_of_it_do_not_differ(opened, tmp_path):
    word, printed = tmp_path / "terms.docx", tmp_path / "terms.pdf"
    make_docx(word, ["Pay the fees below.", ROWS, "Refunds are not given."])
    make_pdf(
        printed, ["\n".join(["Pay the fees below.", *flat(ROWS)[0], "Refunds are not given."])]
    )

    outputs = opened().compare(word, printed).outputs

    assert outputs["changes"] == outputs["warnings"] == outputs["unread"] == []


@pytest.mark.parametrize(
    ("text", "language", "heading"),
    [
        (
            "1. Term\n\n1.1 It lasts {} months.",
            "en",
            "Clause 1.1, Term: “12 months” became “6 months”",
        ),
        (
            "1. Notice Period. Give {} days.",
            "en",
            "Clause 1, Notice Period: “12 days” became “6 days”",
        ),
        ("Section 4: Fees\n(a) Pay ${}.\n(b) Sign.", "en", "Section 4(a), Fees: “$12” became “$6”"),
        ("Acme\n\nHi.\n\nRefunds\n\nAsk in {} days.", "en", "Refunds: “12 days” became “6 days”"),
        ("The lease lasts {} years.", "en", "The lease lasts 6 years: “12 years” became “6 years”"),
        ("第三条 租期\n\n租期为{}个月。", "zh", "第三条，租期：「12个月」改为「6个月」"),
    ],
)
def test_a_change_is_headed_by_its_clause_and_subject(text, language, heading):
    old = Document("", text.format(12))

    [change] = align(old, replace(old, text=text.format(6)), language).changes

    assert change.headed(language) == heading


def test_a_list_ends_with_its_last_item_however_many_lists_follow():
    text = "1. Fees\n\n" + "Mind these:\n1. Pay.\n(a) In cash.\n\n" * 400 + "It is due in {} days."

    changes = said(Document("", text.format(12)), Document("", text.format(6)))

    assert changes == ["Clause 1, Fees: “12 days” became “6 days”"]
