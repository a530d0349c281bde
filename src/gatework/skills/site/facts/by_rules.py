"""Reading a resume by rules. Every line ends up in a fact, in a contact or in `left_out`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import cast

from gatework import Document, Language, Phrase, Refused

from ..profile import Profile, Section
from . import entry_headers
from .dates import find_period
from .json_resume import read_json
from .lines import Line, ends_sentence, lines_of, section_of, width
from .personal_details import CUT, LIKE_AN_ADDRESS, LINK, contacts_in
from .profile_builder import PRIVATE, UNPLACED, Cited, ProfileBuilder

MAX_CHARACTERS = 60_000
_DATED = ("work", "project", "education", "volunteer")
_CAPTION = r"(?i)\b(?:curriculum vitae|r[eé]sum[eé]|cv)\b|的?(?:个人|求职)?简\s?历"
_NAME = (
    r"[\u4e00-\u9fff](?: ?[\u4e00-\u9fff]){1,3}(?:·[\u4e00-\u9fff]+)*"
    r"|[^\W\d_a-z][\w.'’-]*(?: (?:[^\W\d_a-z][\w.'’-]*|van|von|de|der|da|bin|[(“\"]\w+[)”\"])){1,4}"
)
_DEGREE = r"(?:学历：)?(?:本科|[学硕博]士|研究生|大专)"
_NAMED = r"(?:姓\s?名|(?i:^(?:full )?name))\s*[:：|]\s*((?:(?! \S+ ?[:：])[^|,，\x00])+)"
_NO_RESUME = Phrase(
    "{file} does not read as a resume: it has no section such as Experience, Education or "
    "Projects. Check the file, or add such headings.",
    "{file} 不像是简历：没有找到“工作经历”“教育背景”“项目经历”之类的栏目。"
    "请检查文件，或加上这些标题。",
)
_TOO_LONG = Phrase(
    "{file} has over {limit} characters, too many for a resume. Give the rest as materials.",
    "{file} 超过 {limit} 个字符，不像是简历。请把其余内容作为素材提供。",
)


@dataclass
class Part:
    """A section, or one entry of it."""

    section: str
    heading: str
    start: int
    opening: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)


def read_by_rules(document: Document) -> Profile:
    """Read a resume's text, or the JSON of a JSON Resume. Anything else is `Refused`."""
    ledger = fill(document, document.language, {})
    require_resume(ledger)
    return ledger.profile()


def fill(document: Document, language: Language, links: Mapping[str, str]) -> ProfileBuilder:
    """`links` gives the address behind each linked phrase, which plain text has lost."""
    if len(document.text) > MAX_CHARACTERS:
        said = _TOO_LONG.fill(file=document.location, limit=MAX_CHARACTERS)
        raise Refused(said, code="too-long")
    if document.method == "json" or document.text.lstrip().startswith("{"):
        return read_json(document, language)
    ledger = ProfileBuilder(document, language)
    for part in parts_of(document):
        if part.section == "head":
            for line in part.lines:
                _head(ledger, line, links)
        elif part.section == "references":
            for line in part.lines:
                ledger.leave(PRIVATE, line.text)
        elif part.section == "summary":
            for line in part.lines:
                ledger.fact("summary", line.text, ledger.span(line.start, line.end))
        else:
            _entry(ledger, part, links)
    return ledger


def require_resume(ledger: ProfileBuilder) -> None:
    profile = ledger.profile()
    sections = {entry.section for entry in profile.entries} - {"other"}
    dated = ledger.has("period") and ledger.has("name")
    if not sections or not (len(sections) > 1 or dated or profile.contacts):
        said = _NO_RESUME.fill(file=ledger.document.location)
        raise Refused(said, code="not-a-resume")


def parts_of(document: Document) -> list[Part]:
    """Cut a resume into its head, its entries and its other sections, in order."""
    lines, sections = lines_of(document), [Part("head", "", 0)]
    for number, line in enumerate(lines):
        title, *rest = re.split(r" \| |[:：] ?", line.text, maxsplit=1)
        title, current = title.strip("【】[] "), sections[-1]
        name = _opens(replace(line, text=title), current, lines[number + 1 : number + 3])
        # "Skills: Go" under a job belongs to that job.
        inline = name and name != "head" and (current.section == "head" or " | " in line.text)
        if name and (not any(rest) or inline or name in ("summary", "references")):
            first = [replace(line, text=text, marked=False) for text in rest if text]
            sections.append(Part(name, title, line.start, lines=first))
        else:
            current.lines.append(line)
    return [entry for section in sections for entry in _entries(section)]


def _opens(line: Line, current: Part, following: list[Line]) -> str:
    if line.bullet and not (len(line.text) == 4 and line.text[0] > "\u2e7f"):
        return ""
    if name := section_of(line.text):
        return name
    stands_out = line.marked or (line.text.isascii() and line.text.isupper() and len(line.text) > 7)
    if not stands_out or not line.short or not current.lines or re.search(r"\d", line.text):
        return ""
    if (
        entry_headers.is_role(line.text)
        or entry_headers.names_body(line)
        or current.section == "project"
    ):
        return ""
    if line.text.isupper() and (name := section_of(line.text, loosely=True)):
        return name
    undated = not any(map(entry_headers.is_dated, following))
    plain = current.section == "head" or (current.section == "skills" and not line.marked)
    return "other" if undated and not plain and line.marked else ""


def _entries(section: Part) -> list[Part]:
    def new(line: Line) -> Part:
        return Part(section.section, section.heading, line.start)

    lines = [line for line in section.lines if not entry_headers.is_column_titles(line)]
    if section.section in ("award", "publication"):
        return [replace(new(line), lines=[line]) for line in lines]
    if section.section not in _DATED:
        return [section]
    entries: list[Part] = []
    for number, line in enumerate(lines):
        last = entries[-1] if entries else None
        if last and _extends(last, line):
            last.opening.append(line)
        elif _is_listed_degree(line, section, last) or _begins(
            line, lines[number + 1 : number + 3], section.section, first=not last
        ):
            entries.append(replace(new(line), opening=[line]))
        elif last:
            last.lines.append(line)
        else:
            entries.append(replace(new(line), lines=[line]))
    return entries


def _is_listed_degree(line: Line, section: Part, last: Part | None) -> bool:
    listed = line.bullet and (not last or any(one.bullet for one in last.opening))
    degree = entry_headers.is_role(line.text) or find_period(line.text)
    return (
        section.section == "education"
        and listed
        and bool(degree)
        and entry_headers.names_body(line)
    )


def _kinds(lines: list[Line], section: str) -> set[str]:
    return {kind for kind, _, _ in entry_headers.fields(lines, section)}


def _extends(entry: Part, line: Line) -> bool:
    if entry.lines or line.bullet:
        return False
    has, gives = _kinds(entry.opening, entry.section), _kinds([line], entry.section)
    if entry_headers.is_dated(line):
        return "period" not in has
    if gives <= {"link", "location"}:
        return True
    wanted = {"title"} if entry.section == "project" else {"title", "organisation"}
    second = entry_headers.names_body(line) and any(map(entry_headers.names_body, entry.opening))
    return entry_headers.is_label(line) and not wanted <= has and not second


def _begins(line: Line, following: list[Line], section: str, *, first: bool) -> bool:
    if line.marked or entry_headers.is_dated(line):
        return True
    if not entry_headers.is_label(line) or re.fullmatch(LINK, line.text):
        return False
    if first or entry_headers.names_body(line) or (following and following[0].bullet):
        return True
    for later in following:
        if entry_headers.is_dated(later):
            return not {"title", "organisation"} <= _kinds([later], section)
        if not entry_headers.is_label(later):
            return section == "project" and not later.short
    return False


def _entry(ledger: ProfileBuilder, part: Part, links: Mapping[str, str]) -> None:
    entry = ledger.entry(cast("Section", part.section), part.heading)
    found = entry_headers.fields(part.opening, part.section)
    for line in part.lines:
        if part.section in ("award", "publication"):
            found += _listed(line)
        else:
            found.append(("link" if re.fullmatch(LINK, line.text) else "point", line.text, line))
    for line in (*part.opening, *part.lines):
        found += [("link", address, line) for _, address in _linked(line, links)]
    for kind, text, line in found:
        ledger.fact(kind, text, ledger.span(line.start, line.end), entry)


def _listed(line: Line) -> list[entry_headers.Field]:
    """An award or a paper is one line, perhaps with a date at either end."""
    if period := find_period(line.text):
        before, after = line.text[: period.start()], line.text[period.end() :]
        mentioned = re.search(r"\b(?:in|of) $", before) or after.startswith("度")
        if bool(before.strip("(（ ")) != bool(after.strip(")）. ")) and not mentioned:
            title = (before.rstrip("(（ ") + after.lstrip(")）")).strip(" ,，|-–—:：.")
            return [("title", title, line), ("period", period[0], line)]
    return [("title", line.text, line)]


def _linked(line: Line, links: Mapping[str, str]) -> list[tuple[str, str]]:
    return [
        (label, address)
        for label, address in links.items()
        if re.search(rf"(?<![\w@/.]){re.escape(label)}(?![\w@/])", line.text)
        and not re.search(LINK, label)
    ]


def _head(ledger: ProfileBuilder, line: Line, links: Mapping[str, str]) -> None:
    cited = ledger.span(line.start, line.end)
    text, found = contacts_in(line.text)
    for label, address in _linked(line, links):
        found.append(("link", address))
        if not ends_sentence(text) and ledger.has("name"):
            text = text.replace(label, CUT)
    for kind, detail in found:
        ledger.contact(kind, detail, cited)
    if named := re.search(_NAMED, text):
        ledger.fact("name", named[1].strip(), cited)
        text = text.replace(named[0], CUT)
    if ends_sentence(text) and not found:
        ledger.fact("summary", text, cited)
        return
    if not ledger.has("name"):
        text = re.sub(rf"{_CAPTION}| [-–—] |, |(?<=[\u4e00-\u9fff]{{2}}) ", CUT, text)
    for piece in re.split(rf"[{CUT}|｜•]| · | (?=[\u4e00-\u9fff]{{2,6}}：)", text):
        if re.search(r"\w", piece):
            _head_piece(ledger, piece.strip(" ,，;；-–—/·:："), cited, beside_contacts=bool(found))


def _head_piece(ledger: ProfileBuilder, text: str, cited: Cited, *, beside_contacts: bool) -> None:
    if beside_contacts and entry_headers.is_role(text) and ends_sentence(text) and width(text) < 64:
        # In "Data engineer, Lisbon. ana@example.com", the stop only parts two fields.
        text = text.rstrip(".。")
    place = re.search(entry_headers.PLACE, text)
    if not ledger.has("name") and re.fullmatch(_NAME, text) and not entry_headers.is_role(text):
        ledger.fact("name", text, cited)
    elif re.search(LIKE_AN_ADDRESS, text) and not entry_headers.is_role(text):
        ledger.contact("address", text, cited)
    elif place and len(text) - len(place[0]) < 6:
        ledger.contact("city", text, cited)
    elif re.fullmatch(_DEGREE, text) or (
        beside_contacts and width(text) < 40 and not entry_headers.is_role(text)
    ):
        ledger.leave(UNPLACED, text)
    elif re.search(r"\d.*,|, .*\d|\d{4}", text) and width(text) < 60:
        # It may be an address or a birth date in a form that the rules do not know.
        ledger.leave(UNPLACED, text)
    elif not ledger.has("headline") and width(text) <= 100 and not ends_sentence(text):
        ledger.fact("headline", text, cited)
    elif width(text) >= 40:
        ledger.fact("summary", text, cited)
    else:
        ledger.leave(UNPLACED, text)
