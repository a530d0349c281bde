"""Plays the column skill's specialists."""

import re

from support.chat_server import calls


def edit(path, old, new):
    return "workspace_edit", {"path": path, "old": old, "new": new, "all": True}


def after(path, old, more):
    return edit(path, old, old + more)


def role(request):
    return re.match(r"You are the (\w+)", request.system.strip())[1]


def playing(edits, **later):
    """Each specialist edits, then answers. `later` has its edits after a failure."""

    def respond(request):
        wanted = later.get(role(request)) if "failure" in request.fields else edits[role(request)]
        return calls(*wanted) if wanted and not request.results else {"summary": "Done."}

    return respond


def openings(server):
    return [request for request in server.requests if not request.results]


def failures(server):
    """Return each role that was asked again, with what it was told."""
    again = [request for request in openings(server) if "failure" in request.fields]
    return [(role(request), request.field("failure")) for request in again]
