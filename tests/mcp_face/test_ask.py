"""The `ask` tool, through the official client."""

import pytest

from support.ask import ANSWER, QUESTION, sentence
from support.mcp_host import serving
from support.notes import ARTICLE

pytestmark = pytest.mark.anyio
REPLIES = {
    "librarian": {"sentences": [sentence()]},
    "verifier": {"verdicts": [{"id": "1", "verdict": "supported"}]},
}


async def test_it_answers_from_the_vaults_that_it_was_given_and_no_other(opened, save, tmp_path):
    given = tmp_path / "given"
    (given / "notes").mkdir(parents=True)
    (given / "notes" / "buses.md").write_text(ARTICLE, encoding="utf-8")
    gatework = opened()
    secret = save("secret.md", "The ridership of my secret night buses did not rise at all.")
    gatework.approve_all(gatework.notes(secret).id)

    async with serving(given) as host:
        run = await host("ask", question=QUESTION, key="one")
        while "briefs" in run:
            batch = run["briefs"][0]
            inputs = (await host("get_briefs", run=run["run"], **batch))["inputs"]
            assert "secret" not in str(inputs)
            answers = dict.fromkeys(inputs, REPLIES[batch["agent"]])
            await host("answer_briefs", run=run["run"], answers=answers)
            run = await host("show_run", run=run["run"])
        assert [point["claim"] for point in run["outputs"]["points"]] == [ANSWER]
        assert "Add nothing of your own" in run["next"]

        later = await host("ask", question="Why?", key="two", follows=run["run"])
        assert ANSWER in str(await host("get_briefs", run=later["run"], agent="librarian"))
        refusal = await host.refusal("ask", question=QUESTION, key="three", within=[str(secret)])
        assert "outside the folders" in refusal


async def test_the_whole_library_is_asked_and_shown_only_where_it_is_given(
    vault, tmp_path, monkeypatch
):
    vault.mkdir(), (tmp_path / "other").mkdir()
    (vault / "buses.md").write_text(ARTICLE, encoding="utf-8")
    monkeypatch.setenv("GATEWORK_VAULT", str(vault))

    async with serving(vault, "--model", "offline") as host:
        run = await host("ask", question=QUESTION, key="one")
    async with serving(tmp_path / "other") as host:
        assert "outside the folders" in await host.refusal("show_run", run=run["run"])
        assert "outside the folders" in await host.refusal("ask", question=QUESTION, key="two")

    assert run["outputs"]["found"] and not list((tmp_path / "home").glob("library/in-*"))
