"""Gives a workflow's inputs the values that the request holds."""

import re
from collections.abc import Callable, Collection, Mapping

from gatework.flow import Input, Triggers
from gatework.router.paths_and_links import MARK, Place, marked
from gatework.text.stopwords import STOP_WORDS
from gatework.types import Json


def captured(triggers: Triggers, text: str, denies: Callable[[int], bool]) -> dict[str, str]:
    """Return the patterns' groups. The first pattern that gives a group a value wins."""
    common = re.findall("[a-z]+", " ".join((*STOP_WORDS, *triggers.keywords)).lower())
    name = rf"(?a:\b(?!(?:{'|'.join(sorted(set(common)))})\b)[a-z_]\w*\b)"
    patterns = (p.replace("{path}", MARK).replace("{name}", name) for p in triggers.patterns)
    found = [m for p in patterns if (m := re.search(p, text, re.I)) and not denies(m.start())]
    return {key: value for m in found[::-1] for key, value in m.groupdict().items() if value}


def fill(
    declared: Mapping[str, Input],
    groups: Mapping[str, str],
    places: list[Place],
    keywords: Collection[str],
) -> tuple[dict[str, Json], list[str]]:
    """Return the inputs, and what was named but fits none. Pairs beat groups, which beat order."""
    given = {key: [p for p in places if p.key == key] for key in declared}
    free, texts, quoted = [place for place in places if not place.key], {}, []
    for name, text in groups.items():
        if declared[name].type not in ("path", "paths", "folder"):
            texts[name] = re.sub(MARK, lambda mark: marked(mark[0], places)[0].written, text)
            quoted += marked(text, places)
        elif not given[name]:
            given[name] = [place for place in marked(text, places) if not place.key]
    for kind in ("destination", "path", "paths", "folder"):
        for name, one in declared.items():
            if given[name] or one.type != kind.replace("destination", "folder"):
                continue
            left = [p for p in free if not any(p in taken for taken in given.values())]
            if kind == "destination":
                left = [p for p in left if p.destination and "folder" in p.kinds()][-1:]
            elif one.required:
                said = {w.strip() for one in keywords if " + " not in one for w in one.split("|")}
                words = [p for p in left if p.value.lower() not in said]
                left = [p for p in left if not p.bare] or words
            else:
                left = [p for p in left if not p.bare]
            given[name] = left if kind == "paths" else left[:1]
    inputs: dict[str, Json] = {name: text.strip() for name, text in texts.items()}
    for name, taken in given.items():
        if values := [place.value for place in taken]:
            inputs[name] = values if declared[name].type == "paths" or values[1:] else values[0]
    if not any("path" in one.type for one in declared.values()):
        # To a workflow that reads no file, a name such as `posts.likes` is just a word.
        places = [place for place in places if place.key]
    used = [*quoted, *(place for taken in given.values() for place in taken)]
    return inputs, [place.written for place in places if not place.bare and place not in used]
