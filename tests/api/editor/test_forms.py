import pytest

from gatework.api.editor import edits
from gatework.api.editor.drafts import read_draft
from gatework.api.editor.forms import step_form, workflow_form
from gatework.api.editor.new_steps import add_step
from gatework.api.editor.palette import offers
from gatework.api.editor.workflow_files import check_draft, list_files, open_file
from gatework.plugins.builtin.descriptions import GENERAL_STEPS
from gatework.plugins.registry.plugins import Registry
from gatework.types import Refused


@pytest.fixture
def home(opened):
    return opened()._async._home


def built(home, *names):
    draft = read_draft(home, "mine", open_file(home, "mine", new=True).text)
    for name in names:
        kind = "plugin" if "." in name else "workflow"
        draft = draft.rewritten(add_step(draft, "", kind, name)[0])
    return draft


def test_every_general_step_is_described_with_all_its_fields():
    registry = Registry([])
    assert {name for name in registry if not name.startswith("catalogue.")} == set(GENERAL_STEPS)
    for name, described in GENERAL_STEPS.items():
        assert set(described.takes) == registry[name].parameters, name


def test_whatever_is_offered_can_be_added_and_has_a_form(home):
    start = built(home, "sources.read")
    for offer in offers(home):
        text, path = add_step(start, "", offer.kind, offer.name)
        draft = start.rewritten(text)
        assert step_form(draft, draft.step(path)).about, offer.name
        problems = check_draft(home, "mine", text).problems
        assert {one.code for one in problems} <= {"empty-path"}, offer.name


def test_a_built_in_field_that_is_sent_back_unchanged_keeps_its_value(home):
    for file in (one for one in list_files(home) if one.name in ("site-stops", "ask-batch")):
        draft = read_draft(home, file.name, file.text)
        forms = [step_form(draft, step) for step in draft.workflow.all_steps()]
        fields = [one for form in forms for one in (*form.fields, *form.conditions)]
        for one in (*fields, *workflow_form(draft).outputs):
            if one.typed:
                text = edits.fill(draft, one.where, one.control, one.typed)
                assert draft.rewritten(text).data == draft.data, one.where


def test_an_answer_is_never_checked_against_a_models_words(home):
    draft = built(home, "sources.read", "agents.ask", "agents.ask", "evidence.verify")
    assert draft.step("verify").arguments == {
        "claims": "{{ ask_2.output | sentences }}",
        "against": "{{ read.document }}",
        "require_supported": True,
    }
    assert draft.data["outputs"] == {"result": "{{ ask_2.output }}"}


def test_a_field_is_offered_only_earlier_values_each_in_a_form_that_fits(home):
    draft = built(home, "sources.read", "evidence.verify", "files.write", "user.ask")
    fields = {one.where[-1]: one for one in step_form(draft, draft.step("write")).fields}
    written = {name: [words for _, words in one.values] for name, one in fields.items()}
    assert "{{ verify.verdicts | tojson }}" in written["text"]
    assert not any("ask." in one or "verdicts" in one for one in written["folder"])


def test_removing_a_step_keeps_the_chain_and_the_gate(home):
    draft = built(home, "sources.read", "evidence.verify", "core.sleep", "user.ask")
    draft = draft.rewritten(edits.delete(draft, ("steps", "sleep")))
    assert draft.step("ask").needs == ("verify",)


@pytest.mark.parametrize(
    ("where", "control", "typed", "said"),
    [
        (("with", "seconds"), "number", "soon", "not a number"),
        (("with", "seconds"), "data", "[1", "not valid YAML"),
        (("when",), "text", "sometimes", "when"),
    ],
)
def test_what_cannot_be_written_is_refused_with_its_reason(home, where, control, typed, said):
    with pytest.raises(Refused, match=said):
        edits.fill(built(home, "core.sleep"), ("steps", "sleep", *where), control, typed)


def test_a_check_put_between_two_steps_guards_the_later_one(home):
    draft = built(home, "sources.read", "agents.ask", "files.write")
    draft = draft.rewritten(add_step(draft, "ask", "plugin", "evidence.verify")[0])
    assert list(draft.workflow.steps) == ["read", "ask", "verify", "write"]
    assert (draft.step("write").needs, draft.step("write").join) == (("ask", "verify"), "all")
