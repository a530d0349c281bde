"""A card whose `output` is a Pydantic model of its skill."""

import json

import pytest

from gatework import Refused

from support import provider_servers
from support.chat_server import in_turn

CARD = """---
description: Plans a trip.
output: {output}
---
## Knowledge
## Before starting
## Steps
## Discovery
## Troubleshooting
"""
PLUGINS = """
from collections.abc import Callable
from datetime import date

from pydantic import BaseModel, RootModel, field_validator

from gatework import plugin


class Stop(BaseModel):
    town: str
    day: date

    @field_validator("town")
    @classmethod
    def known(cls, town):
        if town in open(__file__ + ".closed", encoding="utf-8").read().split():
            raise ValueError("choose a town that is open")
        return {"Atlantis": {}}["x"] if town == "Atlantis" else town


class Trip(BaseModel):
    stops: list[Stop]


class Tree(BaseModel):
    branches: list["Tree"]


class Loose(BaseModel):
    extras: dict


class Odd(BaseModel):
    call: Callable[[], int]


Towns = RootModel[list[str]]


@plugin("trip.weekday")
def weekday(trip: Trip) -> int:
    return trip.stops[0].day.isoweekday()
"""
WORKFLOW = """name: trip
steps:
  plan: {uses: agents.ask, with: {agent: guide, input: Go.}}
outputs:
  plan: "{{ plan.output }}"
"""
TYPED = '  weekday: {uses: trip.weekday, with: {trip: "{{ plan.output }}"}}\n'
COMPLAINT = "$.stops[0].town: choose a town that is open"


def trip(town):
    return {"stops": [{"town": town, "day": "2025-03-03"}]}


@pytest.fixture
def skill(tmp_path):
    def skill(output="Trip", plugins=PLUGINS, closed="Bree", outputs=""):
        folder = tmp_path / "home" / "skills" / "trip"
        files = {
            "agents/guide.md": CARD.format(output=output),
            "workflows/trip.yaml": WORKFLOW + outputs,
            "plugins.py.closed": closed,
        }
        for name, text in (files | ({"plugins.py": plugins} if plugins else {})).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    return skill


def test_the_model_gets_the_schema_and_the_complaint_and_a_plugin_the_instance(
    skill, opened, serve
):
    skill(outputs=TYPED)
    answers = [trip("Bree"), trip("York")]
    server = serve(lambda _: answers.pop(0))

    run = opened(server).run("trip", {})

    first, second = (json.dumps(one.body) for one in server.requests)
    assert all(word in first for word in ("stops", "town", "date"))
    assert COMPLAINT in second
    assert run.outputs == {"plan": trip("York"), "weekday": 1}


def test_a_host_gets_both_in_its_briefs(skill, opened):
    skill()
    gatework = opened(model="host")

    [first] = gatework.run("trip", {}).waits
    [second] = gatework.answer(first.id, json.dumps(trip("Bree"))).waits
    run = gatework.answer(second.id, json.dumps(trip("York")))

    assert first.detail["schema"]["$defs"]["Stop"]["required"] == ["town", "day"]
    assert '"format":"date"' in first.detail["prompt"]
    assert COMPLAINT in second.detail["prompt"]
    assert run.outputs == {"plan": trip("York")}


@pytest.mark.parametrize(("town", "cause"), [("Bree", COMPLAINT), ("Atlantis", "raised KeyError")])
def test_an_answer_that_stays_wrong_fails_with_the_cause(skill, opened, serve, town, cause):
    skill()

    [failure] = opened(serve(lambda _: trip(town))).run("trip", {}).failures

    assert (failure.code, cause in failure.message) == ("bad-answer", True)


def test_a_cached_answer_that_a_validator_now_refuses_is_asked_anew(skill, opened, serve):
    answers = [trip("York"), trip("Bath")]
    gatework = opened(serve(lambda _: answers.pop(0)))
    skill()
    assert gatework.run("trip", {}).outputs["plan"] == trip("York")

    skill(closed="York")

    assert gatework.run("trip", {}).outputs["plan"] == trip("Bath")


def test_anthropic_is_held_to_the_nested_schema(skill, opened, serve, monkeypatch):
    skill()
    server = serve(provider_servers.anthropic(trip("York")))
    for name, value in provider_servers.environment("anthropic", server).items():
        monkeypatch.setenv(name, value)

    run = opened(model="anthropic:claude-sonnet-4-6").run("trip", {})

    assert "town" in json.dumps(server.requests[0].body["output_config"])
    assert run.outputs == {"plan": trip("York")}


def test_a_model_may_hold_itself(skill, opened, serve):
    skill("Tree")
    tree = {"branches": [{"branches": []}]}

    assert opened(serve(in_turn(tree))).run("trip", {}).outputs == {"plan": tree}


@pytest.mark.parametrize(
    ("output", "plugins", "words"),
    [
        ("Trips", PLUGINS, "Did you mean Trip?"),
        ("weekday", PLUGINS, "Make it a subclass of `BaseModel`"),
        ("Odd", PLUGINS, "types that JSON can hold"),
        ("Towns", PLUGINS, "Give it named fields"),
        ("models.Trip", PLUGINS, "Give the class's name alone"),
        ("Trip", "", "has no plugins.py"),
        ("Trip", "import nowhere_to_be_found", "ModuleNotFoundError"),
    ],
)
def test_a_bad_name_is_reported_at_its_line_and_refused_before_any_call(
    skill, opened, serve, output, plugins, words
):
    card, server = skill(output, plugins) / "agents/guide.md", serve()
    gatework = opened(server)

    [problem] = gatework.check(card)

    assert (problem.line, problem.code) == (3, "bad-output-model")
    assert words in problem.message
    with pytest.raises(Refused, match=words[:12]):
        gatework.run("trip", {})
    assert server.requests == []


def test_check_warns_of_a_model_that_leaves_keys_free(skill, opened):
    assert [one.code for one in opened().check(skill("Loose"))] == ["open-schema"]


def test_skills_name_a_bad_model_and_give_a_host_the_schema(skill, opened, tmp_path):
    folder, gatework = skill("Trips"), opened()
    (folder / "SKILL.md").write_text("---\nname: trip\ndescription: Trips.\n---\n", "utf-8")

    [problem] = [problem for one in gatework.skills() for problem in one.problems]
    assert "Did you mean Trip?" in problem
    with pytest.raises(Refused, match="Did you mean Trip"):
        gatework.install_skills("trip", to=tmp_path / "host")

    skill("Trip")
    [copy] = gatework.install_skills("trip", to=tmp_path / "host")
    assert '"required": ["town", "day"]' in (copy.folder / "agents/guide.md").read_text("utf-8")
