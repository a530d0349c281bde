"""Every face shows what is unused, and starts nothing that the rest could change without a yes."""

import shlex
from datetime import UTC, datetime

import pytest

from gatework.api.blocking import home_behind
from gatework.api.routines.records import Records
from gatework.types import Refused

from support.mcp_host import serving


def test_a_second_half_is_listed_in_a_dry_run_and_when_the_run_starts(cli, opened, save):
    words = f'summarise "{save()}" and email it to Bob'

    assert cli("do", words, "--dry-run", "--json")["unused"] == ["email it to Bob"]
    assert "“email it to Bob”" in cli("do", words, "--dry-run").stdout
    assert "“email it to Bob”" in cli("do", words).stderr
    assert "“email it to Bob”" in opened().do(words, again=True).remarks[0]


def test_without_a_terminal_a_limit_is_refused_with_the_command_that_goes_on(cli, opened, save):
    save("a.md")
    words = "summarise saved/a.md without the numbers"

    refusal = cli("do", words, "--json", status=2)["error"]

    assert refusal["code"] == "needs-yes" and opened().runs() == []
    assert (
        "without the numbers" in cli(*shlex.split(refusal["message"].split("gatework ")[1])).stderr
    )
    assert len(opened().runs()) == 1


def test_python_says_yes_by_an_argument(opened, save):
    gatework, words = opened(), f'summarise "{save()}" in French'

    with pytest.raises(Refused) as refused:
        gatework.do(words)

    assert (refused.value.code, gatework.route(words).unused) == ("needs-yes", ["in French"])
    assert gatework.do(words, yes=True).workflow == "notes"


@pytest.mark.parametrize(("typed", "runs"), [("y\n", 1), ("\n", 0)])
def test_a_terminal_asks_for_the_yes(terminal, opened, save, typed, runs):
    done = terminal(f'summarise "{save()}" in French', typed=typed)

    assert "“in French”" in done.output.partition("Go on without it?")[0]
    assert len(opened().runs()) == runs


def test_no_yes_publishes_at_once_what_was_meant_for_an_unclear_time(cli, opened, save):
    words = f'write a tweet from "{save()}" tomorrow'

    refusal = cli("do", words, "--yes", "--json", status=2)["error"]
    shown = cli("do", words, "--dry-run", "--json")

    assert refusal["code"] == "needs-input" and "at=now" in refusal["message"]
    assert (shown["missing"], shown["unused"], opened().runs()) == (["at"], ["tomorrow"], [])


def test_a_terminal_asks_for_the_time_until_it_is_clear(terminal, opened, save):
    done = terminal(f'write a tweet from "{save()}" tomorrow', typed="soon\ntomorrow 9am\n")

    gatework = opened()
    inputs = home_behind(gatework).find_run("last").inputs
    at = datetime.fromisoformat(inputs["at"])
    assert done.output.count("When?") == 2
    assert (at.astimezone().hour, at > datetime.now(UTC)) == (9, True)


def test_the_language_is_the_runs_alone(opened, save):
    gatework = opened()

    runs = [gatework.do(f'summarise "{save()}" in Chinese'), gatework.notes(save("other.md"))]

    records = [home_behind(gatework).find_run(run.id) for run in runs]
    assert [one.settings["language"] for one in records] == ["zh", None]


def test_a_watch_is_added_with_its_language_and_leaves_old_files(cli, opened, save):
    save()

    cli("do", "watch saved/ in Chinese, only new files", "--yes")

    (plan,) = Records(home_behind(opened()).db).plans()
    assert plan.settings["lang"] == "zh"
    assert cli("routines", "run", "--json") == []


@pytest.mark.anyio
async def test_a_host_is_told_what_is_unused(save):
    async with serving(save().parent) as host:
        route = await host("route", request="write an Instagram post from a.md in Chinese")

    assert (route["code"], route["unused"]) == ("needs-yes", ["an Instagram"])
    assert route["language"] == "zh"


@pytest.mark.parametrize("order", ["帮我核查这段话", "核查下面这句话", "核实一下这段文字"])
def test_words_that_point_at_the_text_are_not_unused(opened, order):
    route = opened().route(order, workflow="verify")

    assert route.unused == []
