from types import SimpleNamespace

import pytest

from gatework import Document, Phrase
from gatework.skills.compare.alignment import align
from gatework.skills.compare.comparer import Account, Statement, listing
from gatework.skills.compare.findings import Comparison, Unread
from gatework.skills.compare.outputs import html_file, list_warnings, summarise
from gatework.skills.compare.rule_diff import Pair, RuleDiff
from gatework.skills.compare.statement_places import Grounded, find, ground, passages
from gatework.skills.compare.verification import verify

GAP = Phrase("Page 2 is a scan.", "第 2 页是扫描件。")


def compare(old, new):
    return align(Document("old", old), Document("new", new))


def pair(old, new):
    return Pair("", Document("old", old), Document("new", new), compare(old, new).changes, [])


@pytest.mark.parametrize(
    ("old", "new", "summary", "weight"),
    [
        ("not", "~~not~~", "Struck out “not”", ("obligation",)),
        ("~~not~~", "not", "“~~not~~” became “not”", ("obligation",)),
        ("$90", "~~$90~~ $60", "“$90” became “~~$90~~ $60”", ("number",)),
        ("10⁶", "10⁵", "“10⁶” became “10⁵”", ("number",)),
        ("10⁶", "106", "“10⁶” became “106”", ("number",)),
        ("2^{k}", "2^{n}", "“2^{k}” became “2^{n}”", ("number",)),
        ("so[3]", "so[4]", "“3” became “4”", ()),
    ],
)
def test_striking_a_word_or_changing_an_exponent_is_a_change(old, new, summary, weight):
    [change] = compare(*(f"The pass is {one} for the year." for one in (old, new))).changes

    assert (change.summary, change.weight) == (summary, weight)


def test_no_sentence_of_a_struck_paragraph_stays_the_same():
    said = ["You must pay.", "You must sign.", "You must leave."]

    found = compare(" ".join(said), f"~~{' '.join(said)}~~")

    assert all(any(one in change.old_quote for change in found.changes) for one in said)
    assert found.shared == []


def test_what_both_versions_have_struck_is_no_shared_condition():
    text = "~~You must pay.~~\n\nYou must ~~not~~ sign."

    assert [one.summary for one in compare(text, text).shared] == [
        "Both versions say: You must sign."
    ]


def test_an_agents_quote_may_drop_a_mark_but_not_an_exponent_nor_revive_struck_words():
    text = "Fares[3] rose to 10⁶ in 2‑6 days. ~~Dogs ride free.~~"

    assert find("Fares rose to 10^6 in 2-6 days.", text) == [(0, text.index(" ~~"))]
    assert find("rose to 10", text) == find("Dogs ride free.", text) == []


def test_the_agent_is_told_what_tildes_mean_only_when_it_meets_them():
    told = [
        "struck out" in listing(compare("It is not free.", new).changes, 500)
        for new in ("It is ~~not~~ free.", "It is free.")
    ]

    assert told == [True, False]


def test_the_judge_of_a_change_reads_the_new_version_without_its_struck_words():
    old, new = "The firm is not liable.", "The firm is ~~not~~ liable."

    found = ground(Statement("changed", "It is now liable.", old, new), [pair(old, new)])

    assert isinstance(found, Grounded)
    assert passages(found) == f"Old version: {old}\nNew version: The firm is liable."


@pytest.mark.parametrize("finished", [True, False])
def test_over_a_gap_the_summary_opens_as_incomplete_and_counts_no_zero(finished):
    old, new = Document("old", "Pay."), Document("new", "Pay.", gaps=(GAP,))
    found = Comparison(old, new, "old", "new", unread=[Unread("new", GAP.en)])
    given = RuleDiff(found, []), found if finished else None

    summary = summarise(*given)

    assert summary[0] == list_warnings(*given)[0]
    assert (summary[0].en[:10], summary[0].zh[:5]) == ("Incomplete", "结果不完整")
    assert not any("Changes: 0" in line.en or "变化：0" in line.zh for line in summary)
    assert "No change" not in html_file(*given)


@pytest.mark.anyio
async def test_a_gap_in_a_file_that_only_the_agent_read_is_listed():
    whole, partial = Document("old/fees", "Pay."), Document("new/fees", "Pay.", gaps=(GAP,))
    floor = RuleDiff(Comparison(whole, whole, "old", "new"), [])
    ctx = SimpleNamespace(run_id="run", job_id="run")

    found = await verify(ctx, floor, Account(pairs=[Pair("fees", whole, partial, [], [])]))

    assert found.unread == [Unread("new/fees", GAP.en)]
