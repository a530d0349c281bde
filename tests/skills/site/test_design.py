from pathlib import Path

import pytest

from gatework.skills.site.design import DECISIONS
from gatework.skills.site.design.answers import Instruction, orders
from gatework.skills.site.rule_based.directions import stock

from support import provider_servers

PLUGINS = """
from gatework import Document, plugin
from gatework.skills.site.design import Design, ask_design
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
    return (await ask_design(ctx, profile, defaults, "one", "Stop 2 of 3")).design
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
        ("多个构建者", [Instruction("builders", "several")]),
        ("我自己搭建", [Instruction("builders", "self")]),
        ("show me them", [Instruction("open")]),
        ("给我看看这几个方向", [Instruction("open")]),
        ("给我看看都有啥样的", [Instruction("open")]),
        ("还有哪些配色？", [Instruction("open", "colour")]),
        ("What do they look like?", [Instruction("open")]),
        ("我想先看看配色方案", [Instruction("open", "colour")]),
        ("I'll take the second one, thanks", [Instruction("pick", "", 2)]),
        ("就第三个吧", [Instruction("pick", "", 3)]),
        ("第二个的颜色", [Instruction("pick", "colour", 2)]),
        ("可以吗？", [Instruction("wish", "可以吗？")]),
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
    answer = own_directions()
    pale = answer["colour"][0]["tokens"] | {"ink": "#dddddd"}
    answer["colour"].insert(0, answer["colour"][0] | {"name": "Pale", "tokens": pale})
    run = opened(serve(lambda request: answer)).run("look", {"defaults": True})
    chosen = run.outputs["design"]["choices"]
    assert [one["name"] for one in chosen.values()] == ["Own"] * 6
    assert chosen["media"]["tokens"] == {"media": "drawn"}


def test_rules_recommend_when_the_designer_gives_no_usable_answer(opened, serve):
    run = opened(serve(lambda request: "Make it pop.")).run("look", {"defaults": True})
    assert run.outputs["design"]["choices"]["structure"]["id"] == "card"
    assert run.remarks[0].startswith("Rules chose the design, as the designer failed")


def own_directions():
    return {
        decision: [
            {"name": "Own", "description": "", "reason": "", "tokens": one.tokens}
            for one in stock(decision, "en").values()
        ][:2]
        for decision in DECISIONS
    }


def test_a_design_from_anthropic_arrives_with_its_tokens(opened, serve, monkeypatch):
    server = serve(provider_servers.anthropic(own_directions()))
    for name, value in provider_servers.environment("anthropic", server).items():
        monkeypatch.setenv(name, value)
    run = opened(model="anthropic").run("look", {"defaults": True})
    assert [one["name"] for one in run.outputs["design"]["choices"].values()] == ["Own"] * 6
    assert not run.remarks


def test_directions_that_cannot_be_rendered_are_said_while_the_question_waits(opened, serve):
    answer = own_directions()
    answer["colour"] = [one | {"tokens": {}} for one in answer["colour"]]
    run = opened(serve(lambda request: answer)).run("look", {})
    assert run.status == "waiting" and run.remarks[0].endswith("could be rendered: Colour.")
