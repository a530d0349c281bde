"""An article, and a chat server's script that plays the three agents of `notes`."""

from pathlib import Path

from gatework.skills.notes.distilled import Distilled
from gatework.skills.notes.note import Note, points_of
from gatework.skills.notes.note_markdown import Neighbours
from gatework.skills.notes.place_links import Places
from gatework.skills.notes.style import Style
from gatework.text import sentences

ARTICLE = """# Night buses in Harwick

Ridership on the night buses rose by 30% after the city cut the fare to one pound.

The council paid for the cut with a levy on late parking in the town centre.

Drivers reported fewer disputes over change, because most riders now pay by card.
"""
CHINESE = """# 夜班公交试点

票价降到一元之后，夜班公交的客流量增长了30%。

市政府用中心城区的夜间停车费补贴了这次降价。

由于多数乘客改为刷卡，司机与乘客之间的找零纠纷明显减少。
"""
RISE = "Ridership on the night buses rose by 30% after the city cut the fare to one pound."
INVENTION = {"claim": "Night bus ridership doubled after the fare cut.", "quote": RISE}
REASON = "a reason that only the classifier knows"


def page(text=ARTICLE, more=""):
    """The article as a web page."""
    title, *paragraphs = text.removeprefix("# ").strip().split("\n\n")
    body = "".join(f"<p>{one}</p>" for one in paragraphs)
    return f"<!doctype html><title>{title}</title><article><h1>{title}</h1>{body}{more}</article>"


def agent_of(request):
    fields = request.schema["properties"]
    return next(
        agent
        for field, agent in (
            ("category", "classifier"),
            ("points", "note-taker"),
            ("verdicts", "verifier"),
        )
        if field in fields
    )


def honest_points(request):
    text = request.field("source")
    said = [text[start:end] for start, end in sentences(text)]
    return [{"claim": one, "quote": one} for one in said if one[-1] in ".。"][:3]


def agents(points=honest_points, extra=(), **instead):
    """The verifier passes everything, so that whatever is refused was refused by code."""

    def respond(request):
        agent = agent_of(request)
        if script := instead.get(agent.replace("-", "_")):
            return script(request)
        if agent == "classifier":
            return {"category": "borrow", "reason": REASON}
        if agent == "note-taker":
            return {"points": [*points(request), *extra]}
        return {
            "verdicts": [{"id": c["id"], "verdict": "supported"} for c in request.field("claims")]
        }

    return respond


def landed(vault):
    """Return the text of every file in the vault, by its path there."""
    files = (path for path in sorted(vault.rglob("*")) if path.is_file())
    return {path.relative_to(vault).as_posix(): path.read_text(encoding="utf-8") for path in files}


def note_text(document, verdicts=(), extracts=(), language="en"):
    """Assemble a note from its parts, with no run."""
    distilled, vault = Distilled([], list(extracts)), Path.cwd()
    points = points_of(document, distilled, verdicts, language)
    note = Note("gw-0123456789ab", document, distilled, points, "learn", language, "m")
    return note.written(
        None, Style(), Places(document, vault / "note.md", vault), Neighbours(), None
    )[0]
