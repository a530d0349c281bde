import re
from pathlib import Path

import pytest

from gatework.agents import InvalidCard, parse_card
from gatework.agents.schemas import faults
from gatework.types import joined


def test_a_card_is_named_after_its_file_and_its_body_has_no_front_matter(card):
    assert (card.name, card.output_tokens, card.input["required"]) == ("painter", 100, ["text"])
    assert card.body.startswith("Name the colour")


def test_a_card_saved_on_windows_is_the_same_card(card, card_text):
    assert parse_card("\ufeff" + card_text.replace("\n", "\r\n"), card.file) == card


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("---\ndesc", "desc", [(1, "front-matter")]),
        ("in a text.", "in: a text.", [(2, "front-matter")]),
        ("description:", "about:", [(1, "missing-field"), (2, "unknown-field")]),
        ("type: string, enum", "type: word, enum", [(7, "bad-schema")]),
        ("{type: string, minLength: 1}", "{$ref: other.json}", [(3, "bad-schema")]),
        ("{type: string, minLength: 1}", "{$ref: '#/$defs/gone'}", [(3, "bad-schema")]),
        ("input:\n", "input:\n  $ref: '#'\n", [(3, "bad-schema")]),
        ("{type: string, minLength: 1}", "{$ref: '#/type'}", [(3, "bad-schema")]),
        ("{type: string, minLength: 1}", "{$ref: '#/properties/text'}", [(3, "bad-schema")]),
        ("minLength: 1}}", "$ref: '#/x'}}\n  x: {type: 5}", [(3, "bad-schema")]),
        ("minLength: 1", "pattern: 'a{99999999999999}'", [(3, "bad-schema")]),
        ("---\ndescription:", "\n---\nabout:", [(1, "missing-field"), (3, "unknown-field")]),
        ("output_tokens: 100", "output_tokens: many", [(14, "bad-field")]),
        ("output_tokens: 100", "turns: 0", [(14, "bad-field")]),
        ("limits:", "tools: read_file\nmemory: 3\nlimits:", [(14, "bad-field"), (15, "bad-field")]),
        ("## Steps", "```\n## Steps\n```", [(16, "missing-section")]),
    ],
)
def test_each_problem_comes_with_its_line(card_text, old, new, expected):
    with pytest.raises(InvalidCard, match=r"^bad\.md:\d+: ") as raised:
        parse_card(card_text.replace(old, new), "bad.md")
    assert [(problem.line, problem.code) for problem in raised.value.problems] == expected


def test_the_card_in_the_docs_is_valid():
    page = (Path(__file__).parents[2] / "docs" / "cards.md").read_text(encoding="utf-8")
    example = re.search(r"```markdown\n(.*?)```", page, re.DOTALL)[1]
    assert parse_card(example, "titler.md").output["required"] == ["title"]


@pytest.mark.parametrize("line", ["tools: [read_file]", "knowledge: [a.md]", "memory: true"])
def test_any_agent_but_the_verifier_may_have_tools_knowledge_and_memory(card_text, line):
    text, key = card_text.replace("limits:", f"{line}\nlimits:"), line.partition(":")[0]
    card = parse_card(text, "reader.md")
    assert getattr(card, key) and card.lines[key] == 14
    with pytest.raises(InvalidCard, match=f"verifier.md:14: .* Remove `{key}`"):
        parse_card(text, "verifier.md")


def test_a_value_that_cannot_be_checked_is_a_fault():
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert joined(faults(deep, {"items": {"$ref": "#"}})).en == "$: it is nested too deeply"
    assert joined(faults(10**400, {"multipleOf": 0.5})).en == "$: a number in it is too large"
