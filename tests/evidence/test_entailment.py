import json
import socket
from pathlib import Path

import pytest

from gatework.evidence import Entailment, Judgement, verify
from gatework.types import Claim, Document

from support import need
from support.notes import ARTICLE, CHINESE, RISE

pytestmark = pytest.mark.anyio
ENGLISH = [Document("buses.md", ARTICLE)]
REWORDED = Claim("A levy on late parking funded the council's fare cut.")


@pytest.fixture(scope="module")
def entailment():
    need(Entailment.installed(), "the verify extra is not installed")
    model = Entailment(threads=1)
    for text in ("Tea.", "茶。"):
        need(model.infer(text, text), model.unavailable)
    return model


class Unasked(Entailment):
    def infer(self, premise, claim):
        raise AssertionError("the model was asked")


@pytest.mark.real_model
@pytest.mark.timeout(600)
class TestRealModels:
    def test_they_agree_with_the_reference_implementation(self, entailment):
        answers = Path(__file__).with_name("reference.json").read_text(encoding="utf-8")

        for row in json.loads(answers):
            ours = entailment.infer(row["premise"], row["claim"])["entailment"]
            assert ours == pytest.approx(row["entailment"], abs=0.005)

    async def test_a_paraphrase_passes_and_an_invention_does_not(self, entailment):
        claims = [REWORDED, Claim("Drivers went on strike over the fare cut.")]

        true, false = await verify(claims, ENGLISH, entailment=entailment)

        assert (true.verdict, true.layers) == ("supported", ("rules", "entailment"))
        assert true.quote.startswith("The council paid")
        assert (false.verdict, false.score < 0.5) == ("unconfirmed", True)

    async def test_a_claim_is_scored_across_languages(self, entailment):
        claims = [Claim("Most riders now pay by card."), Claim("Riders must now pay in cash.")]

        true, false = await verify(claims, [Document("zh.md", CHINESE)], entailment=entailment)

        assert true.score > 0.5 > false.score

    async def test_a_rule_and_the_model_together_outvote_a_careless_judge(self, entailment):
        async def judge(claims, _, questions):
            return [Judgement(claim.id, "supported") for claim in claims]

        claim = Claim("Ridership on the night buses fell by 30% after the fare cut.", RISE)

        [verdict] = await verify([claim], ENGLISH, judge=judge, entailment=entailment)

        assert verdict.verdict == "unconfirmed"


async def test_the_model_is_spared_what_the_rules_settle():
    claims = [Claim(RISE), Claim("Ridership rose by 45%.")]

    verdicts = await verify(claims, ENGLISH, entailment=Unasked())

    assert [verdict.verdict for verdict in verdicts] == ["supported", "unconfirmed"]


async def test_an_unreachable_hub_leaves_the_rules_and_says_so(monkeypatch):
    need(Entailment.installed(), "the verify extra is not installed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        entailment = Entailment("gatework-tests/absent")
        [verdict] = await verify([REWORDED], ENGLISH, entailment=entailment)

    assert verdict.layers == ("rules",)
    assert "HF_ENDPOINT" in entailment.unavailable.en


async def test_rules_alone_confirm_nothing_across_languages():
    [verdict] = await verify([Claim("夜班公交的乘客多数改为刷卡。")], ENGLISH)

    assert verdict.verdict == "unconfirmed"
    assert "another language" in verdict.reason


async def test_the_passage_comes_from_the_source_that_has_it():
    other = Document("tea.md", "The council buys its tea in the town centre.")

    [verdict] = await verify([REWORDED], [other, *ENGLISH])

    assert verdict.source == "buses.md"
