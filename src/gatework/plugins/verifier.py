"""Joins the verifier to its judge.

The judge is always the built-in card, in a conversation that holds only claims and source. No
step can ask that card anything else (see `Registry.card`), so it never judges its own words.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from gatework import evidence
from gatework.agents import Caller, Card
from gatework.plugins.registry.skills import VERIFIER, read_card
from gatework.plugins.run_settings import RunSettings
from gatework.plugins.services import Services
from gatework.types import LANGUAGE_NAMES, Claim, Document, Json, Language, Phrase, Refused, Verdict

# Added to the card for a second look. In the card itself it would lengthen every first one.
_SECOND_LOOK = VERIFIER.with_name("verifier-second-look.txt")
_OWN_CLAIMS = Phrase(
    "The verifier cannot check claims that it wrote. Have another agent write them.",
    "核查员不能核查自己写的论断。请让其他智能体来写。",
)


async def verify(
    claims: Sequence[Claim],
    documents: Sequence[Document],
    *,
    services: Services,
    settings: RunSettings,
    caller: Caller,
    attempt: int,
    language: Language,
    require_quote: bool,
    source_tokens: int = 0,
) -> list[Verdict]:
    """`attempt` counts the tries of the step. Each may ask once more where no answer was usable."""
    if any(claim.written_by.casefold() == VERIFIER.stem for claim in claims):
        raise Refused(_OWN_CLAIMS, code="own-claims")
    choice = settings.judge
    if choice.model.offline or not claims:
        return await evidence.verify(
            claims,
            documents,
            entailment=services.entailment,
            language=language,
            require_quote=require_quote,
        )
    card, agents = read_card(VERIFIER), services.judges if choice.own_server else services.agents
    second = replace(card, body=f"{card.body}\n\n{_SECOND_LOOK.read_text(encoding='utf-8')}")

    async def ask(card: Card, input: dict[str, Json], retry: int) -> list[evidence.Judgement]:
        who = replace(caller, name=f"retry {retry}") if retry else caller
        with choice.naming_its_settings():
            reply = await agents.ask(
                *(card, input),
                model=choice.model,
                caller=who,
                fresh=settings.again or retry > 0,
                inherit=attempt == 1,
            )
        return [
            evidence.Judgement(v["id"], v["verdict"], v.get("reason", ""), v.get("quote", ""))
            for v in reply.output["verdicts"]
        ]

    async def judge(
        claims: Sequence[Claim], source: str, questions: Mapping[str, str]
    ) -> list[evidence.Judgement]:
        listed = [
            {"id": c.id, "claim": c.claim, "quote": c.quote}
            | ({"question": questions[c.id]} if questions else {})
            for c in claims
        ]
        input = {"language": LANGUAGE_NAMES[language], "claims": listed, "source": source}
        # An answer that fits the card is recorded, usable or not, so earlier tries replay for free.
        for retry in range(attempt + 1):
            found = await ask(second if questions else card, input, retry)
            if evidence.is_usable(found, [c.id for c in claims], second=bool(questions)):
                break
        return found

    budget = agents.input_budget(card, choice.model)
    return await evidence.verify(
        claims,
        documents,
        judge=judge,
        judge_tokens=min(budget, source_tokens or budget),
        entailment=services.entailment,
        language=language,
        require_quote=require_quote,
    )
