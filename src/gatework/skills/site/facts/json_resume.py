"""JSON Resume (jsonresume.org). Its fields say what they are, so nothing is guessed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gatework import Document, Language, Phrase, Refused
from gatework.text import language_of, printable

from ..profile import ContactKind, FactKind, Section
from .profile_builder import PRIVATE, UNPLACED, Cited, ProfileBuilder

_SECTIONS: dict[str, tuple[Section, Phrase]] = {
    "work": ("work", Phrase("Experience", "工作经历")),
    "projects": ("project", Phrase("Projects", "项目经历")),
    "education": ("education", Phrase("Education", "教育背景")),
    "volunteer": ("volunteer", Phrase("Volunteering", "志愿经历")),
    "publications": ("publication", Phrase("Publications", "发表作品")),
    "awards": ("award", Phrase("Awards", "获奖")),
    "certificates": ("award", Phrase("Certificates", "证书")),
    "skills": ("skills", Phrase("Skills", "技能")),
    "languages": ("skills", Phrase("Languages", "语言")),
    "interests": ("other", Phrase("Interests", "兴趣")),
}
_FIELDS: dict[FactKind, str] = {
    "title": "position title name language studyType area",
    "organisation": "company organization institution awarder publisher issuer entity",
    "period": "startDate endDate date releaseDate",
    "location": "location",
    "link": "url website",
}
_POINTS = "description summary highlights roles score courses level keywords fluency"
_LABELS = {
    "score": Phrase("Score: ", "成绩："),
    "courses": Phrase("Courses: ", "课程："),
    "level": Phrase("Level: ", "水平："),
}
_ABOUT: dict[str, FactKind] = {"name": "name", "label": "headline", "summary": "summary"}
_CONTACTS: dict[str, ContactKind] = {
    "email": "email",
    "phone": "phone",
    "url": "link",
    "website": "link",
    "address": "address",
    "city": "city",
}
_PRESENT = Phrase("Present", "至今")
_BROKEN = Phrase(
    "{file} is not valid JSON (line {line}: {why}). Mend it there.",
    "{file} 不是有效的 JSON（第 {line} 行：{why}）。请修正该处。",
)
_TOO_DEEP = Phrase(
    "{file} is nested too deeply to be a JSON Resume. See jsonresume.org/schema.",
    "{file} 的嵌套层级过深，不是 JSON Resume。格式见 jsonresume.org/schema。",
)
_OTHER_JSON = Phrase(
    '{file} is not a JSON Resume: it has no "basics". See jsonresume.org/schema.',
    '{file} 不是 JSON Resume：缺少 "basics"。格式见 jsonresume.org/schema。',
)


def read_json(document: Document, language: Language) -> ProfileBuilder:
    try:
        # Numbers stay as they were typed: a score of 3.50 is not 3.5.
        data = json.loads(document.text, parse_int=str, parse_float=str)
        leaves = list(_leaves(data, ""))
    except RecursionError as error:
        raise Refused(_TOO_DEEP.fill(file=document.location), code="broken") from error
    except json.JSONDecodeError as error:
        said = _BROKEN.fill(file=document.location, line=error.lineno, why=error.msg)
        raise Refused(said, code="broken") from error
    if not isinstance(data, dict) or not isinstance(data.get("basics"), dict):
        raise Refused(_OTHER_JSON.fill(file=document.location), code="not-a-resume")
    written_in = language_of(" ".join(text for _, text in leaves))
    ledger = ProfileBuilder(replace(document, language=written_in), language)
    _basics(ledger, data.pop("basics"))
    for key, value in data.items():
        if key in _SECTIONS and isinstance(value, list):
            for number, item in enumerate(value):
                _item(ledger, key, f"{key}[{number}]", item)
        elif key not in ("$schema", "meta"):
            _leave(ledger, value, key, PRIVATE if key == "references" else UNPLACED)
    return ledger


def _basics(ledger: ProfileBuilder, basics: dict[str, Any]) -> None:
    for path, text in _leaves(basics, "basics"):
        if kind := _ABOUT.get(path.removeprefix("basics.")):
            ledger.fact(kind, text, Cited(text, path))
        elif contact := _CONTACTS.get(path.rpartition(".")[2]):
            ledger.contact(contact, text, Cited(text, path))
        elif not path.endswith(".network"):
            ledger.leave(UNPLACED, f"{path}: {text}")


def _item(ledger: ProfileBuilder, key: str, path: str, item: Any) -> None:
    section, heading = _SECTIONS[key]
    language = ledger.document.language
    entry = ledger.entry(section, heading.say(language))
    rest = dict(item) if isinstance(item, dict) else {"summary": item}
    if key == "work" and "name" in rest:
        rest["company"] = rest.pop("name")
    ongoing = section in ("work", "volunteer") and rest.get("startDate") and not rest.get("endDate")
    for kind, names in _FIELDS.items():
        texts = [text for name in names.split() for _, text in _leaves(rest.pop(name, None), "")]
        said = [*texts, _PRESENT.say(language)] if kind == "period" and ongoing else texts
        joint = " – " if kind == "period" else ", "
        if texts:
            ledger.fact(kind, joint.join(dict.fromkeys(said)), Cited(" ".join(texts), path), entry)
    for name in _POINTS.split():
        found = list(_leaves(rest.pop(name, None), f"{path}.{name}"))
        if found and name in ("roles", "courses", "keywords"):
            found = [(f"{path}.{name}", ", ".join(text for _, text in found))]
        label = _LABELS[name].say(language) if name in _LABELS else ""
        for place, text in found:
            ledger.fact("point", label + text, Cited(text, place), entry)
    _leave(ledger, rest, path, UNPLACED)


def _leave(ledger: ProfileBuilder, value: Any, path: str, why: Phrase) -> None:
    for place, text in _leaves(value, path):
        ledger.leave(why, f"{place}: {text}")


def _leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for number, inner in enumerate(value):
            yield from _leaves(inner, f"{path}[{number}]")
    elif value is not None and (text := printable(" ".join(str(value).split()))):
        # JSON can spell half of an emoji, which no file can hold.
        yield path, text.encode(errors="replace").decode()
