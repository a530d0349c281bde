"""The parsers, each with what it promises of any input.

They import the product when first called, so that atheris can count its lines.
"""

import asyncio
import re
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from fuzz.seeds import PART, ROOT, packed, unpacked

# The day before the clocks go forward.
_NOW = datetime(2027, 3, 13, 15, tzinfo=ZoneInfo("America/New_York"))
_OWN_LINE = "Zanzibar quokkas are my own remark."
_NOTE = (
    '---\nid: gw-0123456789ab\ntitle: "Buses"\nsource: "/a.html"\ngatework: "0.2.0"\n---\n\n'
    "# Buses\n\n> [!summary] In short\n> Fares fell.\n\n*Source: [a](a.html)*\n\n## Key points\n\n"
    "- Fares fell.\n  > The fare was cut.\n  > — paragraph 1\n\n## Your highlights\n\n"
    "> ==The fare was cut.==\n\n> [!note] Your note\n> Ask why.\n"
)
_MAIL = "From: a@b.example\nMIME-Version: 1.0\nSubject: Fares\nContent-Type: text/"
_RESUME = "Mara Okafor\nmara@example.com\n\nExperience\n\nEngineer, Contoso, 2019 - 2022\n"
_CAPTURE = '\ufeff<!--gatework-capture {"url": "http://a.example", "title": "", "snapshot": "", '
_ARTICLE = "<p>The fare was cut to one pound, and ridership on the night buses rose.</p>" * 4


@dataclass(frozen=True)
class Target:
    """`frames` are inputs in which … stands for a long repeat.

    `built` makes a seed of a file that the tests build, or returns b"" if it is of another kind.
    """

    run: Callable[[bytes], None]
    seed_files: tuple[str, ...] = ()
    frames: tuple[str, ...] = ()
    built: Callable[[bytes], bytes] | None = None
    is_binary: bool = False


def _text(data: bytes) -> str:
    return data.decode(errors="ignore")


def _document(text: str) -> Any:
    from gatework.text import language_of
    from gatework.types import Document

    return Document("a.txt", text, language=language_of(text))


def _inside(text: str, spans: Iterable[tuple[int, int]]) -> None:
    for start, end in spans:
        assert 0 <= start <= end <= len(text), f"{start}:{end} is outside {len(text)} characters"


def _parsed(data: bytes, hint: str) -> Any:
    from gatework.sources import formats
    from gatework.sources.failures import NotRead

    try:
        document = formats.parse(data, hint)
    except NotRead:
        return None
    text = document.text
    _inside(text, ((mark.offset, mark.offset) for mark in document.marks))
    _inside(text, ((block.start, block.end) for block in document.blocks))
    for one in document.highlights:
        assert one.end is None or text[one.start : one.end] == one.text, "a highlight has moved"
    return document


def _format(*hints: str) -> Callable[[bytes], None]:
    def run(data: bytes) -> None:
        for hint in hints:
            _parsed(packed(data) if data.startswith(PART) else data, hint)

    return run


def _having(pattern: bytes) -> Callable[[bytes], bytes]:
    def seed(data: bytes) -> bytes:
        data = unpacked(data) if data.startswith(b"PK") else data
        return data if re.match(pattern, data, re.S | re.I) else b""

    return seed


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="gatework-fuzz-")


def notation(data: bytes) -> None:
    from gatework.sources import inline_notation
    from gatework.text import markdown, normal_form, notation, sentences, tex

    text = _text(data)
    for find in (notation.struck, notation.formulas, notation.marks, sentences):
        _inside(text, find(text))
    normal = normal_form.normal(text)
    _inside(text, (normal.span(at, at + 1) for at in range(len(normal.text))))
    words = markdown.printable(" ".join(text.split())).split()
    assert markdown.unescape_prose(markdown.escape(text)).split() == words, "escaping lost words"
    assert "\n" not in markdown.escape_prose(text)
    for write in (tex.typed, tex.inert, normal_form.plain, notation.without_last_marks):
        write(text)
    for name in ("raised", "lowered", "underlined", "note_mark", "struck", "unstruck", "formula"):
        getattr(inline_notation, name)(text)


def figures(data: bytes) -> None:
    from gatework.evidence.quantities import quantities
    from gatework.evidence.verifier import verify
    from gatework.text.word_differences import differences
    from gatework.types import Claim

    text = _text(data)
    _inside(text, ((one.start, one.end) for one in quantities(text)))
    # A claim is a sentence, and its source may be of any length.
    claim, _, source = text.partition("\n")
    claim, source = claim[:200], source or text
    asyncio.run(verify([Claim(claim), Claim(claim, source[:400])], [_document(source)]))
    differences(claim, source[:2000])


def saved_note(data: bytes) -> None:
    from gatework.library import plain_files, written_notes
    from gatework.library.note_head import NoteHead
    from gatework.skills.notes import saved_note
    from gatework.skills.verify.claims import split_note
    from gatework.text.front_matter import note_id

    text = _text(data)
    note_id(data)
    saved_note.identify(Path("a.md"), Path("vault"), text or "-")
    saved_note.is_bare_extract(text, 1)
    split_note(text)
    plain_files.completed(_document(text), text)
    head = NoteHead.of("a.md", text, [])
    for landed in (written_notes.Landed(), written_notes.Landed(_NOTE)):
        parts = written_notes.parts_of(
            "a.md", f"{text}\n\n{_OWN_LINE}\n", head, landed, is_note=True
        )
        for part in parts:
            _inside(part.document.text, ((piece.start, piece.end) for piece in part.pieces))
        # An open comment or tag hides what follows it, in an editor too.
        if not re.search("<|%%|```|~~~", text):
            assert any(_OWN_LINE in p.document.text for p in parts if p.kind == "own"), "line lost"


@cache
def _router() -> Any:
    from gatework.api.runs.route import installed_router

    return installed_router(Path(_scratch().name))


def request(data: bytes) -> None:
    from gatework.api.routines import times
    from gatework.api.runs.route import LONGEST
    from gatework.router import Disk
    from gatework.types import Refused

    text = _text(data)[:LONGEST]
    schedule = _router().route(text, Disk(), None, _NOW).schedule
    if schedule and schedule.cron:
        times.in_words(times.checked_cron(schedule.cron))
    with suppress(Refused):
        times.in_words(times.checked_cron(text))


@cache
def _profile() -> Any:
    from gatework.skills.site.facts.by_rules import read_by_rules

    return read_by_rules(
        _parsed((ROOT / "examples/resumes/mara-okafor.md").read_bytes(), "markdown")
    )


def wishes(data: bytes) -> None:
    from gatework.skills.content.post.instructions import stretches
    from gatework.skills.site.design import answers, choices, wishes_by_rules
    from gatework.skills.site.facts.amendments import amend
    from gatework.skills.site.facts.wishes_by_rules import read_by_rule
    from gatework.skills.site.rule_based.design_values import DECISIONS, Design
    from gatework.skills.site.rule_based.directions import stock

    text = _text(data)
    _inside(text, ((one.start, one.end) for one in stretches(text, feedback=True)))
    amend(_profile(), [], read_by_rule(_profile(), text).changes)
    offers = {decision: list(stock(decision, "en").values()) for decision in DECISIONS}
    design = Design({decision: offered[0] for decision, offered in offers.items()}, [], "one", "en")
    made = choices.Choices(_profile(), design, offers)
    for order in answers.orders(text):
        if order.verb == "wish":
            wishes_by_rules.follow_by_rules(made, order.value)
        else:
            made.follow(order)


def resume(data: bytes) -> None:
    from gatework.skills.site.facts import by_rules, doubts, job_requirements
    from gatework.types import Refused

    document = _document(_text(data))
    job_requirements.demands(document)
    with suppress(Refused):
        list(doubts.doubts_about(by_rules.read_by_rules(document), "en"))


def pasted_reply(data: bytes) -> None:
    import json

    from gatework.api.hosts.paste_replies import find_answers

    text, label = _text(data), "Tabc123"
    find_answers(text, [label])
    find_answers(f"{label}\n{text}", [label, "T000000"])
    # Well-formed JSON comes back as it is, unless it holds a label or a tag of the exchange.
    if not re.search(r"(?i)T[0-9a-f]{6}|END OF TASKS|</", text):
        answer = {"claim": text}
        assert find_answers(f"{label}\n{json.dumps(answer)}", [label]) == {label: answer}


def column_project(data: bytes) -> None:
    from gatework.skills.column import formats, team_settings, type_names
    from gatework.types import Refused

    text, top = _text(data), Path(_scratch().name)
    with suppress(Refused):
        team_settings.parse(text, top / "pipeline.toml")
    type_names.same_in_sql(text[:200], "int")
    (top / "models").mkdir(exist_ok=True)
    (top / "dbt_project.yml").write_bytes(data if "-paths" in text else b"name: shop")
    for name in ("models/a.sql", "models/a.yml", "models/a.py"):
        (top / name).write_bytes(data)
    for format in ("dbt", "django", *formats.READERS):
        formats.read(team_settings.Repository(top, format, "models/a.sql"), top)


def versions_and_claims(data: bytes) -> None:
    from gatework.skills.compare.alignment import align
    from gatework.skills.verify.claims import split_claims
    from gatework.skills.verify.layout import layout

    if not (new := _parsed(data, "markdown")):
        return
    written = split_claims(new).written
    _inside(new.text, ((one.start, one.end) for one in written))
    layout(new, written)
    assert not align(new, new).changes, "a text differs from itself"
    old = _document("\n".join(new.text.replace("2", "3").split("\n")[1:]))
    for change in align(old, new).changes:
        _inside(old.text, filter(None, [change.old_span]))
        _inside(new.text, filter(None, [change.new_span]))


TARGETS = {
    "office": Target(
        _format("docx"),
        frames=("{\\rtf1 a…b}",),
        built=_having(rb"\{\\rtf|\n\x1c(?!.*epub).*(officeDocument|opendocument)"),
    ),
    "binary-office": Target(
        _format("docx", "slides", "sheets"), built=_having(rb"\xd0\xcf"), is_binary=True
    ),
    "pdf": Target(_format("pdf"), built=_having(rb"%PDF")),
    "mail": Target(
        _format("eml"),
        frames=(
            _MAIL + "plain\n\na…b",
            _MAIL + "html\n\n<p>a…b",
            "Subject: a…b\n" + _MAIL + "plain\n\na",
        ),
        built=_having(
            rb"[^<]{0,999}content-type:|bplist|.{0,200}<plist|\n\x1c.*(index\.html|epub)"
        ),
    ),
    "page": Target(
        _format("html"),
        frames=(
            f"<html><style>a…b</style><article>{_ARTICLE}<p style='a…b'>a</article>",
            f"<html><title>a…b</title><article>{_ARTICLE}<p>a…b</article>",
            _CAPTURE + f'"highlights": [{{"text": "fare…", "note": ""}}]}}-->\n{_ARTICLE}<p>a…b',
        ),
        built=_having(rb"\s*<(?!\?xml)"),
    ),
    "text-files": Target(
        _format("markdown", "plain", "subtitles", "delimited"),
        ("tests/sources/test_formats.py", "tests/sources/test_highlights.py", "examples/*/*.md"),
        ("a…b", "…", "1\n00:00:01,000 --> 00:00:02,000\na…b\n"),
    ),
    "notation": Target(
        notation, ("tests/text/test_*.py", "tests/evidence/test_notation*"), ("a…b", "$…$")
    ),
    "figures": Target(
        figures, ("tests/evidence/test_[fdn]*.py",), ("Fares rose 30%.\nFares rose 3…0%.", "…\n…")
    ),
    "saved-note": Target(
        saved_note,
        (
            "tests/library/test_written*",
            "tests/text/test_front*",
            "tests/release/homes/*/vault/*/*.md",
        ),
        (_NOTE + "\n…b", _NOTE.replace("Buses", "a…b"), _NOTE.replace("Fares fell", "a…b")),
    ),
    "request": Target(request, ("tests/router/test_*.py",), ("every day at 8 take notes on a…b",)),
    "wishes": Target(
        wishes,
        ("tests/skills/site/test_[wd]i*.py", "tests/skills/content/test_own_words.py"),
        ("remove a…b", "把…改成蓝色", "hide F1, …b"),
    ),
    "resume": Target(
        resume,
        ("examples/resumes/*", "tests/skills/site/test_facts_rules.py"),
        (_RESUME + "- Built a…b", _RESUME.replace("@", "…")),
    ),
    "pasted-reply": Target(
        pasted_reply,
        ("tests/api/hosts/test_paste_replies.py",),
        ('{"a": "b…c', '{"a": "b"…c}', "…"),
    ),
    "column-project": Target(
        column_project,
        (
            *("tests/skills/column/test_formats.py", "examples/dbt-shop/**/*.[sy][qm]l"),
            *("examples/*/*/models.py", "examples/pipeline/*.toml", "examples/pipeline/*/*/*.yaml"),
        ),
        ("create table a (b …int)",),
    ),
    "versions-and-claims": Target(
        versions_and_claims,
        ("tests/skills/compare/test_[alnr]*.py", "tests/skills/verify/test_[rsn]*.py"),
        ("1. Fees\n\n1.1 See clause 2…b.",),
    ),
}
