"""Gives a workflow's inputs the values that the request holds."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from gatework.flow import Input, Triggers, Workflow
from gatework.router.clauses import Span, blanked
from gatework.router.file_roles import are_backwards, named_for
from gatework.router.one_off_times import day_named
from gatework.router.paths_and_links import MARK, Place, mark_of, marked, unmarked
from gatework.router.time_words import plain
from gatework.text.stopwords import STOP_WORDS
from gatework.types import Json

_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_NUMBER = (
    rf"(?<![0-9])[0-9]{{1,3}}(?![0-9])(?:st|nd|rd|th)?|\b(?:{_ORDINALS}"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b|[一二两三四五六七八九十]{1,3}"
)
_DAY = r"yesterday|[昨前][天日]|[0-9]{4}-[0-9]{2}-[0-9]{2}"
_PLACES = ("path", "paths", "folder")

Denies = Callable[[int], bool]


@dataclass(frozen=True)
class Found:
    """The words at `span` give an input this value."""

    input: str
    value: str
    span: Span


@lru_cache(maxsize=1024)
def _compiled(pattern: str, keywords: tuple[str, ...], *, named: bool = False) -> re.Pattern[str]:
    """With `named`, the first {number} and the first {day} are groups of those names."""
    common = re.findall("[a-z]+", " ".join((*STOP_WORDS, *keywords)).lower())
    name = rf"(?a:\b(?!(?:{'|'.join(sorted(set(common)))})\b)[a-z_]\w*\b)"
    for group, words in (("number", _NUMBER), ("day", _DAY)):
        pattern = pattern.replace(f"{{{group}}}", f"(?P<{group}>{words})", int(named))
        pattern = pattern.replace(f"{{{group}}}", f"(?:{words})")
    return re.compile(pattern.replace("{path}", MARK).replace("{name}", name), re.IGNORECASE)


def captured(triggers: Triggers, text: str, denies: Denies) -> Iterator[tuple[str, re.Match[str]]]:
    """Yield each group with its match. The first pattern that gives a group a value wins."""
    given = set(triggers.lists)
    for pattern in triggers.patterns:
        match = _compiled(pattern, triggers.keywords).search(text)
        if match and not denies(match.start()):
            for name, value in match.groupdict().items():
                if value and name not in given:
                    given.add(name)
                    yield name, match


def valued(triggers: Triggers, text: str, denies: Denies, today: date) -> list[Found]:
    """Return what `values` give, and each match of the patterns that fill `lists`."""
    found: list[Found] = []
    for name in triggers.lists:
        for pattern in (one for one in triggers.patterns if f"(?P<{name}>" in one):
            for match in _undenied(_compiled(pattern, triggers.keywords), text, denies):
                if match[name]:
                    found.append(Found(name, match[name].strip(" ,，、"), match.span()))
            text = blanked(text, [one.span for one in found], ",")
    for name, value, pattern in triggers.values:
        for match in _compiled(pattern, triggers.keywords, named=True).finditer(text):
            is_open = name in triggers.lists or all(one.input != name for one in found)
            if match[0] and is_open and not denies(match.start()):
                found.append(Found(name, _spelled_out(value, match, today), match.span()))
                text = blanked(text, [match.span()], ",")
    return found


def _undenied(pattern: re.Pattern[str], text: str, denies: Denies) -> Iterator[re.Match[str]]:
    """A list ends where a denial begins, as in 发公众号，小红书就不发了."""
    for match in pattern.finditer(text):
        end = next(filter(denies, range(*match.span())), None)
        if kept := match if end is None else pattern.match(text, match.start(), end):
            yield kept


def _spelled_out(value: str, match: re.Match[str], today: date) -> str:
    if day := match.groupdict().get("day"):
        value = value.replace("{day}", day_named(day, today))
    if number := (match.groupdict().get("number") or "").lower():
        ordinals = _ORDINALS.split("|")
        digits = str(ordinals.index(number) + 1) if number in ordinals else plain(number).text
        value = value.replace("{number}", digits.rstrip("stndrh"))
    return value


def fill(
    workflow: Workflow,
    groups: Mapping[str, str],
    marks: list[Place],
    places: list[Place],
    *,
    is_ordered: bool = False,
) -> tuple[dict[str, Json], list[Place]]:
    """Return the inputs, and the `places` that fit none. Pairs beat groups, which beat order.

    `marks` are all the request's places, for which the marks in `groups` stand. Unless the request
    `is_ordered`, the names and dates of attached files beat their order too.
    """
    declared = workflow.inputs
    given = {key: [p for p in places if p.key == key] for key in declared}
    texts, quoted = {}, []
    for name, text in groups.items():
        if declared[name].type not in _PLACES:
            texts[name] = text
            quoted += marked(text, marks)
        elif not given[name]:
            given[name] = [p for p in marked(text, marks) if _is_free(p) and not _is_implied(p)]
    # Inside a text, Node.js is a name.
    names = [p for p in quoted if not p.kinds() & {"document", "article", "link"}]
    is_needed = any(one.required and one.type in _PLACES for one in declared.values())
    free = [p for p in places if _is_free(p) and (is_needed or p not in names)]
    _share_out(workflow, given, free, is_ordered=is_ordered)
    read = "".join(mark_of(place, marks) for taken in given.values() for place in taken)
    inputs: dict[str, Json] = {}
    for name, text in texts.items():
        # In "a post about a.md", the file is what to read, and no part of the subject.
        if words := text.rstrip(" " if is_needed else f" {read}").strip():
            inputs[name] = unmarked(words, marks)
    for name, taken in given.items():
        if values := [place.value for place in taken]:
            inputs[name] = values if declared[name].type == "paths" or values[1:] else values[0]
    if not any("path" in one.type for one in declared.values()):
        # To a workflow that reads no file, a name such as `posts.likes` is just a word.
        readable = {"document", "article", "link"}
        places = [p for p in places if not _is_free(p) or p.kinds() & readable]
    used = [*quoted, *(place for taken in given.values() for place in taken)]
    return inputs, [place for place in places if not place.bare and place not in used]


def _share_out(
    workflow: Workflow, given: dict[str, list[Place]], free: list[Place], *, is_ordered: bool
) -> None:
    """Give the `free` places to the inputs that have none yet."""

    def untaken() -> list[Place]:
        return [p for p in free if not any(p in taken for taken in given.values())]

    declared = workflow.inputs
    singles = [name for name, one in declared.items() if one.type == "path" and not given[name]]
    for name in singles:
        given[name] = named_for(name, [p for p in untaken() if _is_implied(p) and not p.bare])
    for kind in ("destination", "path", "paths", "folder"):
        for name, one in declared.items():
            if not given[name] and one.type == kind.replace("destination", "folder"):
                left = _fitting(one, kind, untaken(), workflow.triggers)
                given[name] = left if kind == "paths" else left[:1]
    pair = [place for name in singles[:2] for place in given[name] if place.attachment]
    if len(pair) == 2 and not is_ordered and are_backwards(singles[:2], pair):
        given[singles[0]], given[singles[1]] = [pair[1]], [pair[0]]


def _is_free(place: Place) -> bool:
    return not (place.key or place.excluded)


def _is_implied(place: Place) -> bool:
    """It only happens to follow the request's last words, so those do not label it."""
    return bool(place.attachment and place.attachment.implied)


def _fitting(one: Input, kind: str, left: list[Place], triggers: Triggers) -> list[Place]:
    # An attachment is there to be read, and is never where results go. Its plain name is a word.
    left = [p for p in left if not (p.attachment and (p.bare or one.type == "folder"))]
    if kind == "destination":
        return [p for p in left if p.destination and "folder" in p.kinds()][-1:]
    shaped = [p for p in left if not p.bare]
    if one.required:
        said = {w.strip() for k in triggers.keywords if " + " not in k for w in k.split("|")}
        return shaped or [p for p in left if p.value.lower() not in said]
    # An optional file that is usually set once, or worked out, is no place for just any file.
    return [] if kind == "path" and (one.setting or one.infer) else shaped
