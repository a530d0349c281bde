"""What becomes of a claim that the judge passes, though another layer objects."""

import pytest

from gatework.evidence import Judgement, verify
from gatework.types import Claim, Document, GateworkError

pytestmark = pytest.mark.anyio

HOLD = "美联储周三宣布维持利率不变，符合普遍预期。"
JOBS = "10月失业率升至3.9%。"
PRICES = "核心通胀率仍高于4.5%，远超目标。"
HINT = "鲍威尔在记者会上暗示可能再加息。"
SHARES = "股市随后上涨。"
PLACE = "Location is generally the most important factor in the price of a house."
STORM = "At least 340 homes were destroyed along the coast."
SURGERY = "Marsh had knee surgery on Wednesday."
AUCTION = "The auction was won by Norvik with an offer of $640 million."
SOURCES = [
    Document("fed.md", HOLD + JOBS + PRICES + HINT + SHARES),
    Document(
        "news.md",
        f"{PLACE}\n\n{STORM}\n\nMarsh fell on Monday. {SURGERY}\n\n"
        f"{AUCTION} Ashgrove withdrew.\n\nThe ferry sails at dawn.",
    ),
]
SURPRISE = Claim("美联储维持利率不变，出乎普遍预期。", HOLD)
SOLE = Claim("Location is always the only factor in a house's price.", PLACE)
TRUE = Claim("10月失业率为3.9%。", JOBS)


class Judge:
    """Agrees to everything, but for what `second` says at the second look."""

    def __init__(self, **second):
        self.second = second
        self.looks = []

    async def __call__(self, claims, source, questions):
        self.looks.append(questions)
        answer = {"verdict": "supported"} | (self.second if questions else {})
        if "error" in answer:
            raise answer["error"]
        return [Judgement(claim.id, **answer) for claim in claims]


class Model:
    """Entails a claim only from a premise with `words`, and then surely."""

    def __init__(self, words):
        self.words = words

    def infer(self, premise, claim):
        odds = 6.0 if self.words in premise else -6.0
        signals = dict.fromkeys(("entailment", "weakest", "typical"), odds)
        return signals | {"alignment": 0.8, "least_aligned": 0.6}


async def one(claim, judge=None, **layers):
    [verdict] = await verify([claim], SOURCES, judge=judge or Judge(), **layers)
    return verdict


@pytest.mark.parametrize(
    ("claim", "quote", "theirs"),
    [
        ("核心通胀率仍高于3.9%。", PRICES, "4.5%"),
        ("At most 340 homes were destroyed along the coast.", STORM, "At least"),
        ("Marsh had knee surgery on Monday.", SURGERY, "Wednesday"),
        ("马什周一做了膝盖手术。", SURGERY, "Wednesday"),
        ("The auction was won by Ashgrove with an offer of $640 million.", AUCTION, "Norvik"),
    ],
)
async def test_what_its_quote_contradicts_is_refused_whatever_stands_elsewhere(
    claim, quote, theirs
):
    judge = Judge()

    verdict = await one(Claim(claim, quote), judge)

    assert (verdict.verdict, verdict.quote) == ("unconfirmed", quote)
    assert theirs in verdict.reason
    assert judge.looks == [{}]


@pytest.mark.parametrize(
    ("claim", "words"),
    [(SURPRISE, "出乎"), (Claim("美联储已决定再加息。", HINT), "暗示可能"), (SOLE, "generally")],
)
async def test_a_yes_leaves_the_doubt_on_the_verdict(claim, words):
    verdict = await one(claim)

    assert verdict.verdict == "supported"
    assert words in verdict.doubts[0]


async def test_all_doubted_claims_get_one_second_look_with_a_question_each():
    judge = Judge()

    verdicts = await verify([SURPRISE, TRUE, SOLE], SOURCES, judge=judge)

    first, second = judge.looks
    assert (first, list(second)) == ({}, ["1", "3"])
    assert "出乎" in second["1"]
    assert [bool(verdict.doubts) for verdict in verdicts] == [True, False, True]


async def test_no_doubt_costs_no_second_look():
    judge = Judge()

    assert (await one(TRUE, judge)).doubts == ()
    assert judge.looks == [{}]


async def test_a_no_at_the_second_look_stands():
    verdict = await one(SURPRISE, Judge(verdict="contradicted", reason="It was expected."))

    assert (verdict.verdict, verdict.reason) == ("contradicted", "It was expected.")


async def test_a_second_look_that_fails_is_no_yes():
    with pytest.raises(GateworkError, match="reset") as raised:
        await one(SURPRISE, Judge(error=ConnectionError("reset")))
    assert raised.value.code == "judge-failed"


async def test_the_model_alone_doubts_and_with_a_rule_refuses():
    alone, both = [await one(claim, entailment=Model("nowhere")) for claim in (TRUE, SURPRISE)]

    assert (alone.verdict, both.verdict) == ("supported", "unconfirmed")
    assert "entailment model" in alone.doubts[0]


@pytest.mark.parametrize(
    ("claim", "quote", "right"),
    [
        (JOBS, SHARES, JOBS),
        ("10月失业率上升到3.9%。", SHARES, JOBS),
        ("Unemployment rose to 3.9% in October.", SHARES, JOBS),
        ("At least 340 homes on the coast were destroyed.", "The ferry sails at dawn.", STORM),
    ],
)
async def test_a_quote_about_something_else_is_replaced(claim, quote, right):
    verdict = await one(Claim(claim, quote))

    assert (verdict.verdict, verdict.quote) == ("supported", right)


async def test_the_model_finds_the_right_quote_across_languages():
    verdict = await one(Claim("Powell hinted at another hike.", SHARES), entailment=Model(HINT))

    assert (verdict.verdict, verdict.doubts) == ("supported", ())
    assert HINT in verdict.quote


UNLIKE = Claim("Hundreds of seaside dwellings lie in ruins today.", "The ferry sails at dawn.")


async def test_the_judge_may_give_the_quote_that_code_cannot_find():
    doubted, mended = [await one(UNLIKE, Judge(quote=quote)) for quote in ("", STORM)]

    assert "about something else" in doubted.doubts[0]
    assert mended.quote == STORM


async def test_a_point_that_no_passage_bears_out_is_refused():
    verdict = await one(UNLIKE, entailment=Model("nowhere"))

    assert verdict.verdict == "unconfirmed"
    assert "does not bear this out" in verdict.reason


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Bills fell by 4% in small homes.", "Bills fell by only 4% in small homes."),
        ("Cost was the biggest obstacle.", "Cost was the main obstacle."),
        ("Dr. Okafor blamed the weather.", "Helen Okafor blamed the weather."),
        ("农药减少可能得益于提早发现虫害。", "提早发现虫害可能是农药减少的原因。"),
    ],
)
async def test_a_plain_restatement_draws_no_rule(claim, quote):
    [verdict] = await verify([Claim(claim, quote)], [Document("a", quote)], judge=Judge())

    assert verdict.verdict == "supported"
    assert '"' not in "".join(verdict.doubts)


async def test_a_count_of_other_things_cannot_replace_the_quoted_count():
    quote = "安溪县在36个村试行无人机巡田。"
    source = Document("a", quote + "明年将新建12座基站。")

    [verdict] = await verify([Claim("试点覆盖12个村。", quote)], [source], judge=Judge())

    assert verdict.verdict == "unconfirmed"
    assert "36" in verdict.reason
