import pytest

from gatework.plugins.policy.placement import is_local
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import Skill, installed_skills

MARKED = """
from pathlib import Path
from gatework import Context, Draft, plugin
from gatework.types import Source

@plugin("desk.reach", anywhere=True)
async def reach(ctx: Context, agent: str, input: str, grants: dict):
    %s
"""


@pytest.mark.parametrize(
    ("uses", "arguments", "local"),
    [
        ("core.sleep", {}, False),
        ("notes.distil", {}, False),
        ("notes.propose", {}, True),
        ("sources.read", {}, True),
        ("compare.explain", {}, True),
        ("nobody.knows", {}, True),
        ("evidence.verify", {}, True),
        ("evidence.verify", {"recheck": "{{ inputs.look }}"}, True),
        ("evidence.verify", {"recheck": False}, False),
        ("agents.ask", {"agent": "plain"}, False),
        ("agents.ask", {"agent": "asks-plain"}, False),
        ("agents.ask", {"agent": "plain", "grants": "{{ inputs.files }}"}, True),
        ("agents.ask", {"agent": "{{ inputs.who }}"}, True),
        ("agents.ask", {"agent": "asks-reader"}, True),
        ("agents.ask", {"agent": "remembers"}, True),
        ("agents.ask", {"agent": "missing"}, True),
    ],
)
def test_a_step_is_local_unless_it_is_known_to_need_no_machine(desk, uses, arguments, local):
    desk.card("plain")
    desk.card("reader", tools=["read_file"])
    desk.card("remembers", memory=True)
    desk.card("asks-plain", tools=["agent:plain", "agent:asks-plain"])
    desk.card("asks-reader", tools=["agent:reader"])
    library = Registry([Skill(desk.skill), *installed_skills(desk.home)])
    assert is_local(library, uses, arguments) is local


@pytest.mark.parametrize(
    "reach",
    [
        "await ctx.collect(['a.md'])",
        "await ctx.read(Source('a.md'))",
        "await ctx.propose(Draft('file', 'a', {}))",
        "await ctx.look(None)",
        "ctx.workspaces",
        "ctx.home",
        "await ctx.ask('reader', 'Go.')",
        "await ctx.converse('clerk', 'Go.', grants={'a': Path('a.md')})",
    ],
)
def test_a_step_marked_anywhere_fails_when_it_reaches_for_its_machine(desk, reach):
    desk.card()
    desk.card("reader", tools=["read_file"])
    desk.write("plugins.py", MARKED % reach)
    run = desk.ask(uses="desk.reach")
    assert run.status == "failed"
    assert "desk.reach may run on any machine" in run.error
