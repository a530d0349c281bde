"""What keeps a check quick, when its sources are long or many, must not change what it finds."""

import asyncio
import re

import pytest

from gatework.evidence import locate, numerals, quantities, source_figures, verify
from gatework.types import Claim, Document

FACT = "Tugboats moved 4,310 ships in 2021, up from 3,900."


def filler(count, first=0):
    return "\n\n".join(
        f"Pier {n} of the harbour handled {n % 90 + 10} ships.[{n % 9 + 1}] Its area is {n} m²."
        for n in range(first, first + count)
    )


def check(claims, *texts, entailment=None):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    return asyncio.run(verify(list(map(Claim, claims)), documents, entailment=entailment))


def test_each_of_many_sources_is_searched_for_figures_once(monkeypatch):
    searched, search = [], source_figures.unfinished_quantities
    monkeypatch.setattr(
        source_figures,
        "unfinished_quantities",
        lambda text, plain: searched.append(text) or search(text, plain),
    )
    texts = [filler(2, first=2 * n) for n in range(70)]

    verdicts = check([f"The harbour has {n} cranes." for n in (7771, 7772, 7773)], *texts)

    assert [one.verdict for one in verdicts] == ["unconfirmed"] * 3
    assert sorted(searched) == sorted(texts)


def test_the_entailment_model_reads_no_more_of_a_long_source_than_of_a_short_one():
    class Reading(list):
        def infer(self, premise, claim):
            self.append(premise)
            return {}

    short, long = Reading(["begun"]), Reading(["begun"])
    for model, count in ((short, 30), (long, 600)):
        check(
            ["In 2021 tugboats towed 4,310 ships."], f"{filler(count)}\n\n{FACT}", entailment=model
        )

    assert len(long) == len(short) == 2
    assert FACT in long[1]
    assert len(long[1]) < 1.1 * len(short[1])


@pytest.mark.parametrize("quote", [FACT, "ships in 2021, up", "Its area is 150 m^2."])
def test_a_quote_is_placed_exactly_after_many_numbers_marks_and_wide_letters(quote):
    text = f"ﬁrst Ｗide ½ ~~gone~~ {filler(200)} {FACT} {filler(5)}"

    start, end = locate(quote, text)

    assert text[start:end] == quote.replace("^2", "²")


def test_no_figure_is_ruled_out_by_how_it_opens():
    words = [*numerals.NUMBER_WORDS, *quantities._LOOSE, *quantities._MONTHS, "twice", "half"]
    others = (
        "doubled|to double|will triple|double the|tripled|trebled|quadrupled|halved|two-fold"
        "|a third|one in ten|minus 4|negative 2|-$3|€ 5|£6|¥7|.5|x^n|1/2|2021-03-04|a dozen"
        "|per km|翻倍|加倍|倍增|双倍|翻两番|减半|腰斩|一半|半数|过半|零下3|负4|三分之一|伍佰"
    )
    text = "; ".join([*words, *others.split("|"), *numerals.NUMBER_CHARACTERS])

    every = [found.span() for found in re.finditer(quantities._FORMS, text)]

    assert len(every) > len(words)
    assert [found.span() for found in quantities._forms().finditer(text)] == every
