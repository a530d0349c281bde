"""A chat server's script that plays the two agents of `ask`."""

import re

from support.notes import RISE

QUESTION = "How much did ridership on the night buses rise?"
ANSWER = "Ridership on the night buses rose by 30%."


def sentence(claim=ANSWER, quote=RISE, **more):
    return {"passage": "", "quote": quote, "claim": claim, **more}


def ids_in(passages):
    return re.findall(r"(?m)^\[(\w+)\]", passages)


def agents(librarian, verdict=lambda claim: "supported"):
    """`librarian` is its sentences, or a function of the request."""

    def respond(request):
        if "verdicts" in request.schema["properties"]:
            claims = request.field("claims")
            return {"verdicts": [{"id": c["id"], "verdict": verdict(c["claim"])} for c in claims]}
        return librarian(request) if callable(librarian) else {"sentences": librarian}

    return respond
