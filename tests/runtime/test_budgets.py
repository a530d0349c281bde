import asyncio
from contextlib import closing, suppress
from unittest.mock import Mock

import pytest

from gatework import Halt, Refused
from gatework.agents import Account, Meter, ModelChoice, price
from gatework.agents.budget_meter import Metered
from gatework.agents.messages import Request

from support.notes import ARTICLE


@pytest.fixture
def folder(save):
    for number in range(4):
        path = save(f"{number}.md", f"{ARTICLE}\nThis is part {number}.")
    return path.parent


def test_parallel_calls_stop_at_the_limit_and_still_count_after_a_resume(opened, serve, folder):
    server = serve()
    run = opened(server).notes(folder, budget="calls=3")
    assert len(server.requests) == run.usage.model_calls == 3
    assert f"`gatework resume {run.id} --budget calls=N`" in run.error

    assert "calls=3" in opened(server).resume(run.id).error
    assert "calls=5" in opened(server).resume(run.id, budget={"calls": 5}).error
    assert len(server.requests) == 5

    run = opened(server).resume(run.id, budget="calls=none")
    assert (run.error, len(run.waits)) == ("", 4)
    assert len(server.requests) == run.usage.model_calls


def test_the_judge_counts_and_cached_answers_are_free(opened, serve, save):
    writer, judge = serve(), serve()
    gatework = opened(writer, verifier_model="judge", verifier_base_url=judge.url)
    run = gatework.notes(save(), budget="calls=2")
    assert "budget" in run.error
    assert (len(writer.requests), len(judge.requests)) == (2, 0)

    gatework.cancel(gatework.resume(run.id, budget="calls=3").id)
    free = gatework.notes(save(), budget="calls=0,tokens=0")
    assert (free.error, free.usage.cached_calls) == ("", 3)


@pytest.mark.anyio
@pytest.mark.parametrize(("ending", "calls"), [(Halt, 0), (asyncio.CancelledError, 1)])
async def test_a_failed_call_is_free_but_an_interrupted_one_counts(db, ending, calls):
    class Broken:
        async def answer(self, *_):
            raise ending("no answer")

    account = Account(db, "run")
    with closing(Meter(account, 1)) as meter, pytest.raises(ending):
        async with meter.step():
            await Metered(Broken(), ModelChoice("host")).answer(Request("", (), {}, 1))

    assert account.spent("calls") == calls


@pytest.mark.parametrize("budget", ["tokens=10", "dollars=0.000001"])
def test_tokens_and_dollars_are_passed_by_one_call_only(opened, serve, folder, monkeypatch, budget):
    server = serve()
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)

    run = opened(model="openai:gpt-4o-mini").notes(folder, budget=budget)

    assert budget in run.error
    assert len(server.requests) == 1


def test_dollars_add_up_at_list_price(db):
    account = Account(db, "run")
    account.add("openai:gpt-4o-mini", 1, 1000, 100)
    account.add("openai:gpt-4o-mini", 1, 1000, 100)

    assert account.spent("dollars") == price(ModelChoice("openai:gpt-4o-mini"), 2000, 200, calls=2)


def test_a_workflows_own_seconds_stop_a_step_and_stay_spent(opened, save):
    steps = "steps:\n  nap: {uses: core.sleep, with: {seconds: 600}}\n"
    run = opened().run(save("slow.yaml", f"name: slow\nbudget: {{seconds: 0.05}}\n{steps}"))
    gatework = opened()

    assert "seconds=0.05" in run.error
    assert Account(gatework._async._home.services.db, run.id).spent("seconds") >= 0.04
    assert "seconds=0.06" in gatework.resume(run.id, budget="seconds=0.06").error


@pytest.mark.anyio
async def test_a_step_that_catches_the_halt_is_still_stopped(db):
    account = Account(db, "run")
    account.set_limits({"calls": 0})
    with closing(Meter(account, 1)) as meter, pytest.raises(Halt, match="calls=0"):
        async with meter.step():
            with suppress(Halt):
                await Metered(Mock(), ModelChoice("host")).answer(Request("", (), {}, 1))


@pytest.mark.parametrize(
    ("budget", "cause"),
    [
        ("cals=3", "no 'cals'"),
        ("calls=1.5", "whole number"),
        ("seconds=nan", "cannot be 'nan'"),
        ("tokens=-1", "0 or more"),
        ("dollars=1", "price of .* is not known"),
    ],
)
def test_a_budget_that_cannot_be_kept_starts_nothing(opened, serve, save, budget, cause):
    gatework = opened(serve())
    with pytest.raises(Refused, match=cause):
        gatework.notes(save(), budget=budget)
    assert gatework.runs() == []
