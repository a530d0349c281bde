"""A change shows its whole figure, the weightiest are told first, and layout is not told at all."""

import pytest

from gatework import Document
from gatework.skills.compare.alignment import align
from gatework.skills.compare.findings import Comparison
from gatework.skills.compare.marked_quotes import marked
from gatework.skills.compare.outputs import summarise
from gatework.sources.document_builder import DocumentBuilder


def compare(old, new):
    return align(Document("old", old), Document("new", new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("捌仟元", "玖仟元"),
        ("捌仟元", "捌万元"),
        ("壹萬貳仟圓", "壹萬參仟圓"),
        ("壹佰元伍角", "壹佰元捌角"),
        ("五百元", "三千五百元"),
        ("一万二千", "一万五千"),
        ("3万5千元", "3万8千元"),
        ("1.5亿美元", "1.5万美元"),
        ("万分之五", "千分之五"),
        ("百分之三点五", "百分之三点八"),
        ("三个工作日", "三个月"),
        ("半年", "两年"),
        ("叁份", "肆份"),
        ("twenty days", "twenty-five days"),
        ("one hundred and twenty dollars", "one hundred and ninety dollars"),
        ("Five Thousand Pounds", "Five Million Pounds"),
        ("thirty (30) days", "sixty (60) days"),
        ("one year", "one month"),
        ("one-third", "two-thirds"),
        ("seventeen per cent", "nineteen per cent"),
        ("$5 million", "$5 billion"),
        ("30 days", "30 business days"),
        ("$200", "€200"),
    ],
)
def test_a_changed_part_of_a_figure_shows_the_whole_figure_early(old, new):
    text = "标志是{}色的。\n\n双方商定的数额为{}，详见下文。"
    if old.isascii():
        text = "The logo is {}.\n\nThe two sides settled on {} in the end."

    for was, now in ((old, new), (new, old)):
        first, _ = compare(text.format("red", was), text.format("blue", now)).changes
        assert (first.summary, first.weight) == (f"“{was}” became “{now}”", ("number",))


@pytest.mark.parametrize(
    ("old", "new"),
    [("1 March 2026", "1 June 2026"), ("二〇二六年一月一日", "二〇二七年一月一日")],
)
def test_a_changed_part_of_a_date_shows_the_whole_date(old, new):
    [change] = compare(f"It ends on {old}.", f"It ends on {new}.").changes

    assert (change.summary, change.weight) == (f"“{old}” became “{new}”", ("date",))


@pytest.mark.parametrize("word", ["大陆人士", "队伍人员", "统一人员", "一个团队", "万一有人"])
def test_a_numeral_inside_a_word_is_no_number(word):
    [change] = compare("本活动由主办方的代表主持。", f"本活动由主办方的{word}主持。").changes

    assert change.weight == ()


def shown(old, new):
    before, after = Document("old", old), Document("new", new)
    found = Comparison(before, after, "old", "new", changes=align(before, after).changes)
    return [line.en for line in summarise(None, found) if line.en.startswith("  ")]


@pytest.mark.parametrize(
    ("duty", "was", "now"),
    [
        ("The Supplier {} subcontract the work.", "shall not", "may"),
        ("乙方{}将房屋转租给他人。", "不得", "有权"),
    ],
)
def test_a_reversed_duty_leads_the_summary_and_the_documents_date_is_cut(duty, was, now):
    def version(month, fee, modal):
        fees = [f"The fee for plan {name} is ${fee}." for name in "ABCDEFGH"]
        return "\n\n".join([f"Dated 1 {month} 2026", *fees, duty.format(modal)])

    lines = shown(version("March", 5, was), version("June", 6, now))

    assert f"“{was}” became “{now}”" in lines[0]
    assert "June" not in "".join(lines)
    assert lines[-1] == "  … and 2 more in the report"


def test_many_misdirected_references_leave_room_for_a_reversed_duty():
    citing = "\n\n".join(f"Team {name} works under clause 2." for name in "ABCDEFGHIJ")
    old = f"1. Scope\n\n{citing}\n\nYou must not resell it.\n\n2. Fees\n\nPay on time."
    new = old.replace("must not", "may").replace("2. Fees", "2. Data\n\nKeep it safe.\n\n3. Fees")

    lines = shown(old, new)

    assert "now points at" in lines[0]
    assert any("“must not” became “may”" in line for line in lines)


def schedule(fee):
    out = DocumentBuilder()
    out.heading("Terms", 1)
    out.heading("1. Termination", 2)
    out.paragraph("You may leave.")
    out.heading("Schedule 1", 2)
    out.table([["Service", "Required fee"], ["Hosting", fee], ["Backup", "£300"]])
    return out.document("docx")


def test_a_header_row_is_neither_a_title_nor_a_shared_condition():
    found = align(schedule("£2,000"), schedule("£2,200"))

    assert [(one.clause, one.subject) for one in found.changes] == [("Schedule 1", "Hosting")]
    assert [one.quote for one in found.shared] == ["You may leave.", "Backup | £300"]


@pytest.mark.parametrize(
    ("old", "new", "struck", "put"),
    [
        ("Support | £800", "Support | | £800", ["£800"], ["£800"]),
        ("Support | £800", "Support | £800 | £50", [], ["£50"]),
        ("Support | £800", "Support | £5 | £800", [], ["£5"]),
    ],
)
def test_values_are_marked_and_never_the_bars_between_them(old, new, struck, put):
    sides = marked(old, new)

    assert [[text for text, changed in side if changed] for side in sides] == [struck, put]
    assert ["".join(text for text, _ in side) for side in sides] == [old, new]


@pytest.mark.parametrize(
    "title",
    ["第四条 违约责任", "一、保密义务", "第四条 用户须知", "1. Liability", "1. Prohibited Uses"],
)
def test_a_numbered_title_is_no_shared_condition(title):
    text = f"{title}\n\n乙方不得转租。\n\n租金为{{}}元。"

    found = compare(text.format(5), text.format(6))

    assert [one.quote for one in found.shared] == ["乙方不得转租。"]
