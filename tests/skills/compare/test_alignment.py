import json
import re
import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatework import Document
from gatework.skills.compare.alignment import align

TERMS = (
    "The Buyer must pay Acme Ltd. within 30 days of the date on the invoice. Mr. Smith (the "
    "Seller's agent) may inspect the goods in London on any Monday. Refunds are not given."
)
条款 = (
    "买方必须在收到发票后 30 天内向卖方付清全部款项。卖方可以随时检查货物，但不得转售。概不退款。"
)


def compare(old, new, language="en"):
    return align(Document("old", old), Document("new", new), language)


def quotes(old, new):
    return [(c.kind, c.old_quote, c.new_quote) for c in compare(old, new).changes]


@pytest.mark.parametrize(
    ("old", "new", "added", "shared"),
    [
        (
            "The app exports CSV. It needs a connection.",
            "The app exports CSV and Markdown. It needs a connection.",
            "Added “and Markdown”",
            "It needs a connection.",
        ),
        (
            "The app exports CSV and needs a connection.",
            "The app exports CSV and Markdown and needs a connection.",
            "Markdown",
            ": needs a connection.",
        ),
        (
            "支持导出 CSV，需要联网。",
            "支持导出 CSV 和 Markdown，需要联网。",
            "和 Markdown",
            ": 需要联网。",
        ),
    ],
)
def test_markdown_is_new_and_both_need_a_connection(old, new, added, shared):
    found = compare(old, new)
    [change], [condition] = found.changes, found.shared
    assert added in change.summary
    assert condition.summary.endswith(shared)
    assert condition.quote in new
    assert found.warnings == []


def test_an_obligation_whose_proviso_changed_is_not_shared():
    assert compare("如果是会员，必须按时付费。", "如果不是会员，必须按时付费。").shared == []


@pytest.mark.parametrize("text", [TERMS, 条款])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\n"])
def test_wrapping_at_any_width_is_no_change(text, end):
    for width in range(10, 80):
        wrapped = end.join(textwrap.wrap(text, width))
        assert quotes(text, wrapped) == [], wrapped
        assert quotes(wrapped, end.join(textwrap.wrap(text, 33))) == [], wrapped


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- Pay on time;\n- Keep the key.", "1. Pay on time\n2. Keep the key"),
        ("(a) Pay now.\n(b) Keep it.", "• Keep it.\n• Pay now."),
        ("2.1 Pay now.\n2.2 Keep it.", "3.4 Pay now.\n3.5 Keep it."),
        ("第一条 按时付款。\n第二条 保管钥匙。", "一、保管钥匙。\n二、按时付款。"),
        ('It\'s called "Pro".', "It’s called “Pro”."),
        ("Fees\n\nPay now.\n\nKeys\n\nKeep it.", "Keys\n\nKeep it.\n\nFees\n\nPay now."),
    ],
)
def test_list_style_quote_style_and_moved_sections_are_no_change(old, new):
    found = compare(old, new)
    assert (found.changes, found.warnings) == ([], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The fee is 1.5 dollars.", "The fee is 15 dollars."),
        ("Store it at -5 degrees.", "Store it at 5 degrees."),
        ("-5 is the floor.", "5 is the floor."),
        ("Keep x < 3 here.", "Keep x > 3 here."),
        ("It holds 10² rows.", "It holds 102 rows."),
        ("2.5 GB is the limit.", "3.5 GB is the limit."),
        ("The limit is\n30. Ask for more.", "The limit is\n60. Ask for more."),
        ("You may share it.", "You may not share it."),
        ("你可以转售。", "你不可以转售。"),
    ],
)
def test_the_smallest_edit_is_reported_without_its_neighbours(old, new):
    around = "Read this first.\n\n{}\n\nThat is all."
    [(kind, was, now)] = quotes(around.format(old), around.format(new))
    assert kind == "changed"
    assert was in old
    assert now in new


def test_a_repeated_sentence_is_missed_where_it_was_removed():
    old = "Plan A is small. No refunds. Plan B is large. No refunds."
    [change] = compare(old, "Plan A is small. Plan B is large. No refunds.").changes
    assert (change.kind, change.old_span) == ("removed", (17, 28))


def test_prices_that_trade_places_have_both_changed():
    plans = "Basic\n\nIt costs ${} a month.\n\nPro\n\nIt costs ${} a month."
    found = compare(plans.format(5, 9), plans.format(9, 5))
    assert [change.summary for change in found.changes] == ["“$5” became “$9”", "“$9” became “$5”"]


def test_an_item_that_moves_to_another_list_is_flagged():
    found = compare(
        "You may:\n- copy\n- resell\n\nYou may not:\n- rent",
        "You may:\n- copy\n\nYou may not:\n- rent\n- resell",
    )
    [warning] = found.warnings
    assert "“resell” is unchanged, but moved from “You may:” to “You may not:”" in warning.en


def test_numbers_dates_and_obligations_come_first():
    text = "The logo is {}. You {} sign in. It ends on {} 3, 2025. It holds {} files."
    found = compare(text.format("red", "may", "May", 5), text.format("blue", "must", "June", 6))
    assert [c.weight for c in found.changes] == [("obligation",), ("date",), ("number",), ()]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Version 1.9.", "Version 1.10."),
        ("Effective March 3, 2025.", "Effective 1 April 2025."),
        ("2024 年 12 月 1 日生效。", "2025 年 2 月 1 日生效。"),
    ],
)
def test_inputs_that_seem_reversed_are_flagged(old, new):
    assert compare(f"{old}\n\n{TERMS}", f"{new}\n\n{TERMS}").warnings == []
    assert "reversed" in compare(f"{new}\n\n{TERMS}", f"{old}\n\n{TERMS}").warnings[0].en


def test_an_earlier_deadline_is_not_a_reversal():
    assert compare("Pay by 3 June 2025.", "Pay by 3 May 2025.").warnings == []


def test_unrelated_inputs_are_flagged():
    assert "unrelated" in compare(TERMS, "Boil the rice. Add salt to taste.").warnings[0].en


SENTENCES = st.lists(
    st.sampled_from(["Pay 5 now.", "Pay 6 now.", "Do not pay.", "Keep it.", "不得转售。"]),
    max_size=9,
)


@given(SENTENCES, SENTENCES)
def test_exactly_the_sentences_without_an_equal_are_reported(old, new):
    before, after = "\n\n".join(old), "\n\n".join(new)
    changes = compare(before, after).changes
    for sentence in {*old, *new}:
        surplus = old.count(sentence) - new.count(sentence)
        assert sum(c.old_quote == sentence for c in changes) == max(surplus, 0)
        assert sum(c.new_quote == sentence for c in changes) == max(-surplus, 0)
    for change in changes:
        assert before[slice(*change.old_span or (0, 0))] == change.old_quote
        assert after[slice(*change.new_span or (0, 0))] == change.new_quote


@given(*[st.text("aA1.:-(中。 \n\u200b", max_size=30)] * 2)
def test_any_text_equals_itself_and_every_change_has_a_summary(old, new):
    assert quotes(old, old) == []
    assert all(change.summary for change in compare(old, new).changes)


def squeezed(text):
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).casefold()


@pytest.mark.corpus
def test_real_versions_give_every_listed_change_and_no_unchanged_passage(corpus, opened):
    folder, gatework = corpus / "versions", opened()
    cases = (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    assert cases
    for case in map(json.loads, cases):
        found = align(*(gatework.extract(folder / case[v]).document for v in ("old", "new")))
        for side in ("old_quote", "new_quote"):
            reported = [squeezed(getattr(change, side)) for change in found.changes]
            for listed in filter(None, (change[side] for change in case["changes"])):
                assert any(squeezed(listed) in quote for quote in reported), listed
            for unchanged in case["unchanged"]:
                assert not any(squeezed(unchanged) in quote for quote in reported), unchanged
        assert found.shared
        assert found.warnings == []
        if case["id"] == "covenant-2.0-2.1":
            assert len(found.changes) <= 8


def test_a_heading_that_only_names_a_subject_is_no_shared_condition():
    text = f"Enforcement Responsibilities\n\n{TERMS}"

    shared = [one.quote for one in compare(text, f"{text} Prices rose.").shared]

    assert "Refunds are not given." in shared
    assert "Enforcement Responsibilities" not in shared
