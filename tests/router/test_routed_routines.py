"""A request for a routine is shown for a yes, and no face runs it once instead."""

import shlex

import pytest

from gatework.types import Refused

from support.mcp_host import serving

MORNING = "every morning at 8 make my digest"


@pytest.fixture
def folder(save):
    return save().parent


def test_a_dry_run_shows_the_routine_and_makes_no_home(cli, folder, tmp_path):
    words = f'每天早上8点给我出日报 "{folder}"'

    shown = cli("do", words, "--dry-run", "--budget", "calls=9", "--json")

    routine = shown["routine"]
    assert (shown["workflow"], shown["code"]) == ("digest", "needs-yes")
    assert (routine["cron"], routine["budget"]) == ("0 8 * * *", {"calls": 9})
    # An inferred date would make it the same day's digest for ever.
    assert routine["inputs"] == {"sources": [str(folder)]}
    assert "08:00" in cli("do", words, "--dry-run").stdout
    assert not (tmp_path / "home").exists()


def test_without_a_terminal_it_gives_the_command_that_adds_it(cli, opened, folder):
    refusal = cli("do", "watch saved/", status=2).stderr
    gatework = opened()
    assert (gatework.routines(), gatework.runs()) == ([], [])

    command = shlex.split(refusal.partition("run: gatework ")[2])
    added = cli(*command, "--budget", "calls=9", "--json")

    assert (added["workflow"], added["watch"]) == ("notes", str(folder))
    assert [one.budget for one in gatework.routines()] == [{"calls": 9}]
    assert "does just that already" in cli(*command, status=2).stderr
    (other := folder / "other").mkdir()
    added = cli("do", "以后存到 saved/other 里的文章都自动做笔记", "--yes", "--json")
    assert (added["name"], added["watch"]) == ("notes-2", str(other))
    assert gatework.runs() == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([MORNING], "sources=…"),
        (["make my digest every other week"], "--cron"),
        (["watch ./nowhere"], "nowhere"),
        (["watch saved/ colour=red"], "no input for colour=red"),
        (["watch saved/", "--again"], "for one run"),
        (["every day order a pizza"], "--workflow"),
    ],
)
def test_yes_adds_nothing_that_is_wrong(cli, opened, folder, words, said):
    assert said in cli("do", *words, "--yes", status=2).stderr
    assert (opened().routines(), opened().runs()) == ([], [])


@pytest.mark.parametrize(
    ("typed", "is_added"),
    [("y\n", True), ("好\n", True), ("\n", False), ("n\n", False), ("", False)],
)
def test_a_terminal_shows_it_and_asks(terminal, opened, folder, typed, is_added):
    done = terminal("watch saved/", typed=typed)

    assert str(folder) in done.output.partition("Add this routine?")[0]
    assert (done.exit_code, len(opened().routines())) == ((0, 1) if is_added else (2, 0))
    assert opened().runs() == []


def test_a_terminal_asks_for_what_is_missing_until_it_fits(terminal, opened, folder):
    done = terminal(MORNING, typed="nowhere\nsaved\nyes\n")

    assert "Which feeds" in done.output and "does not exist" in done.output
    assert [one.inputs for one in opened().routines()] == [{"sources": [str(folder)]}]


def test_a_workflow_chosen_at_a_terminal_keeps_the_schedule(terminal, opened, folder):
    terminal("every Friday do the usual with saved/", typed="notes\ny\n")

    assert [(one.workflow, one.cron) for one in opened().routines()] == [("notes", "0 8 * * 5")]
    assert opened().runs() == []


@pytest.mark.parametrize(
    ("when", "code"), [("every day", "needs-yes"), ("every other day", "bad-schedule")]
)
def test_python_starts_and_adds_nothing(opened, folder, when, code):
    gatework = opened()

    with pytest.raises(Refused) as refused:
        gatework.do(f'{when} summarise "{folder}"')

    assert refused.value.code == code
    assert (gatework.routines(), gatework.runs()) == ([], [])


@pytest.mark.anyio
async def test_a_host_is_told_the_same_whether_or_not_the_place_exists(folder):
    async with serving(folder) as host:
        for place in (folder, folder / "nowhere"):
            route = await host("route", request=f'watch "{place}"')

            assert (route["workflow"], route["code"], route["missing"]) == (
                "notes",
                "needs-yes",
                [],
            )
            assert f"when {place} changes" in route["problem"]
