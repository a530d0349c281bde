"""The start page shows the words of a request that nothing will act on."""

import re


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
