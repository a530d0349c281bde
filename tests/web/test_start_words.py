"""The start page shows the words of a request that nothing will act on."""

import re

from gatework.skills.notes.note_markdown import EXTRACTS


def decide(client, request):
    return client.post("/start/decision", json={"request": request}).text


def test_unused_words_are_shown_as_text_above_the_form(client):
    shown = decide(client, "summarise a.md, but skip the <b>jokes")

    assert "<li>skip the &lt;b&gt;jokes</li>" in shown
    assert "could change the result" in shown and "--yes" not in shown
    assert 'data-workflow="notes"' in shown


def test_an_unclear_time_must_be_filled_in(client):
    shown = decide(client, "post item 1 on X tomorrow")

    assert re.search(r'<input id="input-at"[^>]* required', shown)
    assert "names no hour" in shown


def test_the_language_that_was_asked_for_reaches_the_run(client, save):
    assert 'data-language="zh"' in decide(client, "summarise a.md in Chinese")

    body = {"workflow": "notes", "inputs": {"sources": [str(save())]}, "language": "zh"}
    client.post("/api/runs?wait=true", json=body)

    assert EXTRACTS.zh in client.get("/api/waits").json()[0]["preview"]
