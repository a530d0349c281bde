import pytest

FUNCTIONS = '''
from datetime import date
from gatework import Draft, tool

@tool("desk.weekday")
async def weekday(day: date, short: bool = False) -> str:
    """Name the day of the week."""
    return day.strftime("%a" if short else "%A")

@tool("desk.save")
def save(text: str) -> Draft:
    """Save a memo."""
    return Draft("file", "Save a memo", {"folder": FOLDER, "path": "memo.md", "text": text})

@tool("desk.untyped")
def untyped(anything):
    return anything
'''


@pytest.fixture
def memo(desk, vault):
    desk.write("plugins.py", f"FOLDER = {str(vault)!r}\n{FUNCTIONS}")
    desk.proposes = ["file"]
    return vault / "memo.md"


def test_a_function_gets_its_schema_and_its_values_from_its_annotations(desk, memo):
    desk.card(tools=["desk.weekday"])
    desk.ask(("desk_weekday", {"day": "2024-02-29"}), ("desk_weekday", {"day": "2023-02-29"}))

    [offered] = desk.offered().values()
    assert offered.description == "Name the day of the week."
    assert offered.parameters["required"] == ["day"]
    assert desk.told()[0] == "Thursday"
    assert "date" in desk.told()[1]


def test_saying_saved_saves_nothing(desk, memo):
    desk.card(tools=["desk.save"], memory=True)
    run = desk.ask(says="I saved the memo, and I will remember it.")

    assert (run.status, run.outputs["asked"]["proposals"]) == ("done", [])
    assert not memo.exists()
    desk.ask(("recall", {}))
    assert desk.told() == ["No memory matches."]


def test_a_draft_lands_once_and_only_when_approved(desk, memo):
    desk.card(tools=["desk.save"])
    run = desk.ask(*[("desk_save", {"text": "Buy tea."})] * 2)
    assert desk.told()[0].startswith("Proposed, not done")
    assert not memo.exists()

    [wait] = run.waits
    [proposal] = desk.gatework.approve(wait).outputs["asked"]["proposals"]

    assert proposal["state"] == "applied"
    assert memo.read_text(encoding="utf-8") == "Buy tea."


def test_one_draft_that_was_not_granted_keeps_all_out_of_the_record(desk, memo):
    desk.proposes = []
    desk.card(tools=["desk.save"], memory=True)
    run = desk.ask(("remember", {"text": "Tea is out."}), ("desk_save", {"text": "Buy tea."}))

    assert [failure.code for failure in run.failures] == ["not-granted"]
    assert len(desk.conversations()[0].turns) == 3
    assert desk.gatework.proposals(run.id) == []


def test_knowledge_is_listed_loaded_on_demand_and_fresh_in_the_next_conversation(desk):
    desk.card(knowledge=["references/*.md"])
    for rule in ("Be brief.", "Be thorough."):
        desk.write("references/style.md", f"# House style\n{rule}")
        desk.ask(("load_knowledge", {"path": "references/style.md"}))

        assert "references/style.md: House style" in desk.offered()["load_knowledge"].description
        assert rule not in repr(desk.conversations()[0].turns[0].request)
        assert desk.told() == [f"# House style\n{rule}"]


def test_another_agent_works_apart_with_the_same_grants_and_hands_its_drafts_up(desk, memo, save):
    desk.card(tools=["agent:reader"])
    desk.card("reader", tools=["read_file", "desk.save"])
    guide = save("guide.md", "Exports need a connection.")
    save("private.md")
    reader = [
        ("read_file", {"path": "guide"}),
        ("read_file", {"path": "guide/../private.md"}),
        ("desk_save", {"text": "Online only."}),
        "It must be online.",
    ]
    asking = ("ask_reader", {"message": "Read it."})
    run = desk.ask(asking, grants={"guide": guide}, others={"reader": reader})

    talks = {one.agent: one for one in desk.conversations()}
    clerk, child = talks["clerk"], talks["reader"]
    assert (child.parent, child.parent_turn) == (clerk.id, clerk.turns[0].number)
    assert [message.text for message in child.turns[0].request.messages] == ["Read it."]
    assert desk.told()[0].startswith("It must be online.\n[Proposed, not done")
    assert not memo.exists()
    asked = desk.gatework.approve(*run.waits).outputs["asked"]
    assert (asked["read"], asked["unread"][0]["code"]) == ([str(guide)], "outside-grant")
    assert memo.exists()


def test_an_agent_that_keeps_asking_itself_stops_at_the_depth_limit(desk):
    desk.card(tools=["agent:clerk"])
    desk.ask(("ask_clerk", {"message": "Go."}))

    assert len(desk.conversations()) == 4
    assert sum("only 3 deep" in text for text in desk.told()) == 1


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"tools": ["read_files"]}, "Use read_file"),
        ({"tools": ["desk.absent"]}, "no tool 'desk.absent'"),
        ({"tools": ["desk.untyped"]}, "'anything' is not a named parameter with a type"),
        ({"tools": ["agent:nobody"]}, "no agent 'nobody'"),
        ({"tools": ["agent:verifier"]}, "kept for the built-in judge"),
        ({"tools": ["mcp:mail/send"]}, "Add [mcp.mail]"),
        ({"tools": ["remember"]}, "memory: true"),
        ({"knowledge": ["absent.md"]}, "matches 'absent.md'"),
        ({"knowledge": ["../desk/plugins.py"]}, "desk/plugins.py"),
    ],
)
def test_check_names_what_a_card_lacks_and_its_line(desk, memo, opened, fields, words):
    [problem] = opened().check(desk.card(**fields))
    assert problem.line == 3
    assert words in problem.message
