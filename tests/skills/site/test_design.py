from pathlib import Path

import pytest

from gatework.skills.site.design import DECISIONS
from gatework.skills.site.design.answers import Instruction, orders
from gatework.skills.site.rule_based.directions import stock

PLUGINS = """
from gatework import Document, plugin
from gatework.skills.site.design import Design, decide
from gatework.skills.site.facts import read_by_rules

RESUME = '''# Mara Lind

mara@example.org | +44 20 7946 0958

## Experience

### Engineer, Contoso, 2019 - 2021

- Moved the whole warehouse to PostgreSQL.
'''

@plugin("desk.design")
async def design(ctx, defaults: bool) -> Design:
    profile = read_by_rules(Document("cv.md", RESUME))
    return await decide(ctx, profile, defaults, "one", "Stop 2 of 3")
"""
WORKFLOW = """
name: look
inputs: {defaults: {type: boolean, default: false}}
steps:
  design: {uses: desk.design, with: {defaults: "{{ inputs.defaults }}"}}
outputs: {design: "{{ design }}"}
"""


@pytest.fixture(autouse=True)
def desk(tmp_path):
    for name, text in {"plugins.py": PLUGINS, "workflows/look.yaml": WORKFLOW}.items():
        file = tmp_path / "home" / "skills" / "desk" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("answer", "meant"),
    [
        ("OK.", [Instruction("ok")]),
        ("Open color", [Instruction("open", "colour")]),
        ("打开配色", [Instruction("open", "colour")]),
        ("配色：２，好的", [Instruction("pick", "colour", 2), Instruction("ok")]),
        ("secondary motion 3", [Instruction("pick", "secondary_motion", 3)]),
        ("构建者 多个", [Instruction("builders", "several")]),
        ("ok, but calmer", [Instruction("wish", "ok, but calmer")]),
    ],
)
def test_answers_are_read_forgivingly(answer, meant):
    assert orders(answer) == meant


def test_a_decision_is_opened_compared_and_chosen_in_one_question(opened):
    gatework = opened()
    (wait,) = gatework.run("look", {}).waits
    assert wait.detail["body"].startswith("Stop 2 of 3")
    assert wait.detail["body"].count("Recommended:") == 6

    (wait,) = gatework.answer(wait.id, "open colour").waits
    page = Path(wait.detail["page"])
    assert page.read_text(encoding="utf-8").count("<iframe") == 3
    assert "Contoso" in page.with_name("2.html").read_text(encoding="utf-8")

    (wait,) = gatework.answer(wait.id, "colour 9; ok").waits
    assert "not on offer" in wait.detail["body"]
    (wait,) = gatework.answer(wait.id, "2; builders several; no animation").waits
    design = gatework.answer(wait.id, "ok").outputs["design"]
    assert design["choices"]["colour"]["id"] == "brick"
    assert design["choices"]["primary_motion"]["id"] == "still"
    assert (design["builders"], design["wishes"]) == ("several", ["no animation"])


def test_the_designers_unreadable_colours_are_dropped_and_defaults_ask_nothing(opened, serve):
    def direction(name, tokens):
        return {"name": name, "description": "", "reason": "", "tokens": tokens}

    answer = {
        decision: [direction("Own", one.tokens) for one in stock(decision, "en").values()][:2]
        for decision in DECISIONS
    }
    pale = answer["colour"][0]["tokens"] | {"ink": "#dddddd"}
    answer["colour"].insert(0, direction("Pale", pale))
    run = opened(serve(lambda request: answer)).run("look", {"defaults": True})
    chosen = run.outputs["design"]["choices"]
    assert [one["name"] for one in chosen.values()] == ["Own"] * 6
    assert chosen["media"]["tokens"] == {"media": "drawn"}


def test_rules_recommend_when_the_designer_gives_no_usable_answer(opened, serve):
    run = opened(serve(lambda request: "Make it pop.")).run("look", {"defaults": True})
    assert run.outputs["design"]["choices"]["structure"]["id"] == "card"
