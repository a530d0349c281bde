"""The checked text as one page with its verdicts, that needs no network and no script."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePath

from gatework import Phrase, Verdict, plugin
from gatework.text import notation, printable
from gatework.text.verdict_list import HEADINGS, LABELS, standing_of

from .inputs import Sources, Text
from .layout import layout
from .report import (
    NOT_CHECKED,
    TITLE,
    RunInfo,
    Verified,
    about,
    findings_of,
    language_for,
    list_notices,
)

_WORDS = {
    "title": TITLE,
    "not_checked": NOT_CHECKED,
    "limits": Phrase("Limits of this check", "本次核查的局限"),
    "text": Phrase("The text", "正文"),
    "how": Phrase(
        "Choose a sentence to see its passage. Words without a sign were not checked.",
        "点击任一句子可查看对应的原文。没有标记的文字未作核查。",
    ),
    "claims": Phrase("Claim by claim", "逐条结论"),
    "against": Phrase("Checked against", "对照的来源"),
    "close": Phrase("Close", "关闭"),
    "meaning": Phrase(
        "“Supported” means that a source says so, not that it is true.",
        "“有依据”表示来源这样说，并不代表它一定属实。",
    ),
}
_SIGNS = {"error": "✕", "doubted": "!", "unconfirmed": "?", "supported": "✓"}
_NAMES = {
    "error": Phrase("likely error", "可能有误"),
    "doubted": Phrase("supported, with doubts", "有依据，但有疑点"),
    "unconfirmed": Phrase("could not be confirmed", "未能证实"),
    "supported": Phrase("supported", "有依据"),
}
_CONTEXT_CHARS = 200


@plugin("verify.html_file")
def html_file(
    text: Text | None, held: Sources | None, check: Verified | None, run: RunInfo
) -> str | None:
    """Return the page. Every word from a document or a model is escaped."""
    from jinja2 import Environment, StrictUndefined

    if not (text and text.document and held and check):
        return None
    language, groups = language_for(text, run), findings_of(text, check)
    by_id = {one.verdict.id: one for findings in groups.values() for one in findings}
    sources = {document.location: document.text for document in held.documents}
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        language=language,
        words={name: phrase.say(language) for name, phrase in _WORDS.items()},
        name=_name(text.location),
        groups=groups,
        findings=[by_id[verdict.id] for verdict in check.verdicts],
        parts=layout(text.document, text.written),
        notices=list_notices(text, held, check),
        closing=about(check, run),
        passed_over=text.passed_over,
        sources=list(sources),
        signs=_SIGNS,
        names=_NAMES,
        headings=HEADINGS,
        labels=LABELS,
        name_of=_name,
        standing_of=standing_of,
        struck=_struck,
        around=lambda verdict: _around(verdict, sources),
    )
    return printable(page) + "\n"


def _name(location: str) -> str:
    return location if "://" in location else PurePath(location).name


def _around(verdict: Verdict, sources: Mapping[str, str]) -> tuple[str, str]:
    """Return the words of the source before and after the passage."""
    text, start, end = sources.get(verdict.source), verdict.start, verdict.end
    if text is None or start is None or end is None:
        return "", ""
    before, after = text[max(0, start - _CONTEXT_CHARS) : start], text[end : end + _CONTEXT_CHARS]
    if start > _CONTEXT_CHARS:
        before = "…" + re.sub(r"\A[!-~]{1,30} ", "", before)
    if end + _CONTEXT_CHARS < len(text):
        after = re.sub(r" [!-~]{1,30}\Z", "", after) + "…"
    return before.replace("\n\n", "\n"), after.replace("\n\n", "\n")


def _struck(words: str) -> list[tuple[str, bool]]:
    pieces, at = [], 0
    for start, end in notation.struck(words):
        pieces += [(words[at:start], False), (words[start + 2 : end - 2], True)]
        at = end
    return [*pieces, (words[at:], False)]
