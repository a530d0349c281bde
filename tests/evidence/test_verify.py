import pytest

from gatework.evidence import Judgement, verify
from gatework.text import estimate_tokens
from gatework.types import Claim, Document, GateworkError, Halt, Refused, Wait, Waiting

pytestmark = pytest.mark.anyio

TEXT = "The shop opened in May.\n\nSales rose 30% that year. It is not true that staff left."
SHOP = Document("shop.md", TEXT, origin="ocr")
TRUE = Claim("Sales grew by 30%.", "sales rose 30%")
OPENED = Claim("It began trading in May.", "The shop opened in May")
FILLER = "Nothing of note took place on the farm that day. " * 400
BOOK = Document("book", f"Otters hold hands. {FILLER}Crows use tools. {FILLER}Bees can count.")
ANIMALS = [
    Claim("Otters link paws.", "Otters hold hands."),
    Claim("Tools are used by crows."),
    Claim("Bees are numerate.", "Bees can count."),
]


class Judge:
    def __init__(
        self, answer=lambda claims, source: [Judgement(c.id, "supported") for c in claims]
    ):
        self.answer = answer
        self.calls = []

    async def __call__(self, claims, source, questions):
        self.calls.append((claims, source))
        answer = self.answer(claims, source) if callable(self.answer) else self.answer
        if isinstance(answer, BaseException):
            raise answer
        return answer


def names(verdicts):
    return [verdict.verdict for verdict in verdicts]


async def test_a_verdict_holds_the_sources_own_words_and_their_place():
    [verdict] = await verify([TRUE], [Document("other", "Nothing."), SHOP], judge=Judge())

    assert (verdict.id, verdict.verdict, verdict.layers) == ("1", "supported", ("rules", "judge"))
    assert verdict.quote == TEXT[verdict.start : verdict.end] == "Sales rose 30%"
    assert (verdict.source, verdict.place, verdict.origin) == ("shop.md", "paragraph 2", "ocr")
    assert verdict.score > 0.5


async def test_the_judge_is_asked_once_about_everything_and_cannot_overrule_a_rule():
    judge = Judge()
    claims = [
        Claim("Sales doubled.", "Sales rose 30%"),
        Claim("Sales soared.", "Sales went through the roof"),
        Claim("Sales rose."),
        Claim("Staff left.", "staff left"),
        Claim(" ", "The shop opened"),
    ]

    verdicts = await verify(claims, [SHOP], judge=judge, require_quote=True)

    assert [(len(claims), source) for claims, source in judge.calls] == [(5, TEXT)]
    assert {(v.verdict, v.layers, v.score < 0.5) for v in verdicts} == {
        ("unconfirmed", ("rules",), True)
    }
    assert verdicts[0].reason == "The claim says “doubled”, but the quoted passage says “30%”."
    assert verdicts[1].quote == ""


async def test_no_claims_cost_no_call():
    judge = Judge()
    assert await verify([], [SHOP], judge=judge) == judge.calls == []


async def test_reasons_are_in_the_language_asked_for():
    [verdict] = await verify([Claim("销量大增。", "销量大增")], [SHOP], language="zh")
    assert verdict.reason == "原文中找不到这段引文。"


@pytest.mark.parametrize(
    ("text", "quote", "claim", "verdict"),
    [
        ("There is no evidence that tea cures flu.", "tea cures flu", "Tea cures.", "unconfirmed"),
        ("Tea does not cure flu.", "Tea does ... cure flu", "Tea cures flu.", "unconfirmed"),
        ("That tea cures flu is a myth.", "tea cures flu", "Tea cures flu.", "unconfirmed"),
        ("没有证据表明喝茶能治感冒。", "喝茶能治感冒", "喝茶能治感冒。", "unconfirmed"),
        ("喝茶能治感冒的说法不成立。", "喝茶能治感冒", "喝茶能治感冒。", "unconfirmed"),
        ("It is not so that tea cures flu.", "tea cures flu", "Tea is no cure.", "supported"),
        ("It is not cheap, but tea helps.", "tea helps", "Tea is of use.", "supported"),
        ("不少研究不断发现喝茶提神。", "喝茶提神", "茶能提神。", "supported"),
    ],
)
async def test_a_quote_cut_from_its_negation_is_not_support(text, quote, claim, verdict):
    verdicts = await verify([Claim(claim, quote)], [Document("a", text)], judge=Judge())
    assert names(verdicts) == [verdict]


async def test_without_a_judge_a_fragment_or_a_question_is_not_support():
    wrapped = Document("b", "Nobody thinks\nthe plan works.\n\nTea cures flu?")
    claims = ["Sales rose 30% that year.", "Staff left.", "The plan works.", "Tea cures flu."]

    verdicts = await verify([*map(Claim, claims)], [SHOP, wrapped])

    assert names(verdicts) == ["supported"] + ["unconfirmed"] * 3
    assert verdicts[0].quote == claims[0]


async def test_answers_are_matched_by_id():
    judge = Judge([Judgement("2", "contradicted"), Judgement("1", "supported")])
    assert names(await verify([TRUE, OPENED], [SHOP], judge=judge)) == ["supported", "contradicted"]


@pytest.mark.parametrize("faulty", [[], ["supported", "supported"], ["yes"]])
async def test_a_claim_with_no_clear_answer_is_asked_about_again(faulty):
    asked = []

    async def judge(claims, source, questions):
        asked.append([claim.id for claim in claims])
        if len(claims) == 1:
            return [Judgement(claims[0].id, "supported" if questions else "contradicted")]
        return [*(Judgement("1", verdict) for verdict in faulty), Judgement("2", "supported")]

    assert names(await verify([TRUE, OPENED], [SHOP], judge=judge)) == ["contradicted", "supported"]
    assert asked[:2] == [["1", "2"], ["1"]]


async def test_a_judge_that_keeps_skipping_a_claim_has_failed():
    with pytest.raises(GateworkError) as raised:
        await verify([TRUE, OPENED], [SHOP], judge=Judge([Judgement("2", "supported")]))
    assert raised.value.code == "judge-failed"


async def test_a_judge_may_skip_a_claim_that_a_rule_refuses():
    judge = Judge([Judgement("1", "supported")])
    invented = Claim("Parking is free.", "Parking is free for all.")

    verdicts = await verify([TRUE, invented], [SHOP], judge=judge)

    assert names(verdicts) == ["supported", "unconfirmed"]
    assert (verdicts[1].reason, len(judge.calls)) == ("The quote is not in the source.", 1)


async def test_claims_that_share_an_id_are_refused():
    with pytest.raises(Refused, match="own id"):
        await verify([Claim("a", id="x"), Claim("b", id="x")], [SHOP])


async def test_the_judges_evidence_is_located_by_code():
    quotes = {"1": "the shop opened", "2": "It opened its doors", "3": "staff left"}
    judge = Judge([Judgement(key, "supported", quote=quote) for key, quote in quotes.items()])

    verdicts = await verify([Claim("It opened.")] * 2 + [Claim("Staff quit.")], [SHOP], judge=judge)

    assert names(verdicts) == ["supported", "unconfirmed", "unconfirmed"]
    assert verdicts[0].quote == "The shop opened"


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ValueError("bad JSON"), "bad JSON"),
        (TimeoutError(), "timed out"),
        (GateworkError("too long", code="context-too-small"), "too long"),
        ([Judgement("0", "supported"), Judgement("1", "supported")], "cannot be matched"),
        ([], "cannot be matched"),
    ],
)
async def test_a_judge_that_fails_gives_no_verdicts_but_the_cause(error, cause):
    with pytest.raises(GateworkError, match=cause) as raised:
        await verify([TRUE], [SHOP], judge=Judge(error))
    assert raised.value.code == "judge-failed"


async def test_a_halt_passes_through():
    with pytest.raises(Halt):
        await verify([TRUE], [SHOP], judge=Judge(Halt("bad key")))


async def test_a_long_source_is_judged_by_its_passages_in_one_call_if_they_fit():
    judge = Judge()

    verdicts = await verify(ANIMALS, [BOOK], judge=judge, judge_tokens=3000)

    [(_, source)] = judge.calls
    assert estimate_tokens(source) <= 3000
    assert all(fact in source for fact in ("Otters hold", "Crows use", "Bees can"))
    assert names(verdicts) == ["supported"] * 3


async def test_every_call_runs_and_their_waits_are_raised_together():
    judge = Judge(lambda claims, source: Waiting([Wait(claims[0].id, "run", "brief", "")]))

    with pytest.raises(Waiting) as raised:
        await verify(ANIMALS, [BOOK], judge=judge, judge_tokens=210)

    assert [wait.id for wait in raised.value.waits] == ["1", "2", "3"]


async def test_a_context_that_is_too_small_is_tried_again_with_less():
    def answer(claims, source):
        if estimate_tokens(source) > 500:
            return GateworkError("too long", code="context-too-small")
        return [Judgement(claim.id, "supported") for claim in claims]

    assert names(await verify(ANIMALS, [BOOK], judge=Judge(answer))) == ["supported"] * 3
