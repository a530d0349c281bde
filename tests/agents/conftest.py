import pytest

from gatework.agents import Agents, Caller, ModelChoice, parse_card, throttle

CARD = """\
---
description: Names the colour in a text.
input:
  type: object
  properties: {text: {type: string, minLength: 1}}
  required: [text]
output:
  type: object
  properties:
    colour: {type: string, enum: [red, green, blue]}
    quote: {type: string, maxLength: 60}
  required: [colour]
  additionalProperties: false
limits: {output_tokens: 100}
---
Name the colour that the text mentions.

## Knowledge
None.
## Before starting
A text.
## Steps
Read it, then name the colour.
## Discovery
Look at the adjectives.
## Troubleshooting
Several colours: name the first.
"""


@pytest.fixture
def card_text():
    return CARD


@pytest.fixture
def card():
    return parse_card(CARD, "agents/painter.md")


@pytest.fixture
def environ():
    return {}


@pytest.fixture
def hurried(monkeypatch):
    """Rate limits are waited out this much faster."""
    for name in ("PATIENCE_SECONDS", "FIRST_GAP_SECONDS", "LONGEST_GAP_SECONDS"):
        monkeypatch.setattr(throttle, name, getattr(throttle, name) * 0.03)
    return 0.03


@pytest.fixture
def agents(db, environ):
    return Agents(db, environ)


@pytest.fixture
def ask(agents, card):
    def ask(server, text="A red door.", *, run="run-1", step="step-1", model=None, **options):
        model = model or ModelChoice("tiny", server.url)
        return agents.ask(card, {"text": text}, model=model, caller=Caller(run, step), **options)

    return ask
