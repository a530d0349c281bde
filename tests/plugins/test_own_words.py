import pytest

from gatework import Gatework
from gatework.api.blocking import home_behind
from gatework.runtime.senders import sent_by

from support.mcp_host import serving

PLUGINS = """
from gatework import Claim, Context, Draft, Point, Review, plugin


@plugin("diary.keep")
async def keep(ctx: Context, said: str, folder: str, feedback: list[str]) -> None:
    texts = [said, ctx.question("And then?"), *feedback]
    sources = [ctx.own_words(text) for text in texts]
    verdicts = await ctx.verify([Claim(text, text) for text in texts], sources)
    review = Review(points=[Point.of(one, sources) for one in verdicts], sources=sources)
    change = {"folder": folder, "path": "diary.md", "text": " ".join(texts)}
    await ctx.propose(Draft("file", "Diary", change, review=review))
"""
WORKFLOW = """
name: diary
inputs:
  said: {type: text}
  to: {type: folder, default: out}
steps:
  keep:
    uses: diary.keep
    proposes: [file]
    with: {said: "{{ inputs.said }}", folder: "{{ inputs.to }}", feedback: "{{ feedback }}"}
    on_reject: {back_to: keep}
"""
SAID, ANSWER, FEEDBACK = "I coughed for 2 months.", "The doctor found asthma.", "It cost me $90."


@pytest.fixture(autouse=True)
def diary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    skill = tmp_path / "home" / "skills" / "diary"
    (skill / "workflows").mkdir(parents=True)
    (skill / "plugins.py").write_text(PLUGINS, encoding="utf-8")
    (skill / "workflows" / "diary.yaml").write_text(WORKFLOW, encoding="utf-8")


def speakers(gatework, proposal):
    points = home_behind(gatework).proposals.reviews.get(proposal).points
    return {point.claim: point.speaker for point in points}


def test_own_words_are_kept_and_not_counted_as_verified(opened):
    gatework = opened()
    run = gatework.answer(gatework.run("diary", {"said": SAID}).waits[0].id, ANSWER)

    assert speakers(gatework, run.waits[0].id) == {SAID: "user", ANSWER: "user"}
    assert home_behind(gatework).proposals.reviews.heading(run.waits[0].id).counts == {}


def test_in_host_mode_only_what_a_person_typed_is_not_relayed(opened):
    gatework = opened(model="host", verifier_model="offline")
    run = gatework.run("diary", {"said": SAID})
    with sent_by("person"):
        run = gatework.answer(run.waits[0].id, ANSWER)
    run = gatework.reject(run.waits[0].id, why=FEEDBACK)
    with sent_by("person"):
        run = gatework.answer(run.waits[0].id, ANSWER)

    expected = {SAID: "relayed", ANSWER: "user", FEEDBACK: "relayed"}
    assert speakers(gatework, run.waits[0].id) == expected


@pytest.mark.anyio
async def test_what_comes_through_mcp_is_relayed_whatever_the_model(tmp_path):
    async with serving("--model", "offline", tmp_path) as host:
        run = await host("start_run", workflow="diary", inputs={"said": SAID}, key="one")
        question = run["questions"][0]["id"]
        await host("answer_question", run=run["run"], id=question, answer=ANSWER)

    with Gatework() as gatework:
        assert speakers(gatework, gatework.waits()[0].id) == {SAID: "relayed", ANSWER: "relayed"}
