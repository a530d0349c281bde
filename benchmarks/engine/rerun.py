"""Counts the model calls of `notes` on 500 sources, and again after one of them has changed."""

import json
import sys
from pathlib import Path

from gatework import Gatework

from support.chat_server import ChatServer
from support.notes import agents

SOURCES = 500


def article(number, riders):
    return (
        f"# Route {number}\n\nRoute {number} carried {riders} riders after the fare was cut.\n\n"
        f"The council of district {number} paid for the cut with a levy on late parking.\n"
    )


def main(folder):
    sources = folder / "sources"
    sources.mkdir()
    for number in range(SOURCES):
        (sources / f"{number}.md").write_text(article(number, 1000 + number), encoding="utf-8")
    with ChatServer(agents()) as server:

        def calls(notes):
            before = len(server.requests)
            with Gatework(folder / "home", model="scripted", base_url=server.url) as gatework:
                run = gatework.notes(sources, to=folder / "vault")
            if len(run.outputs["notes"]) != notes:
                raise SystemExit(f"{len(run.outputs['notes'])} notes were proposed. {run.error}")
            return len(server.requests) - before

        first = calls(SOURCES)
        (sources / "250.md").write_text(article(250, 77), encoding="utf-8")
        print(json.dumps({"first": first, "again": calls(1)}))


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
