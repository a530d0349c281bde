"""A note as Markdown that reads well in Obsidian, or in any editor, offline."""

import datetime
import json
from collections.abc import Sequence
from dataclasses import dataclass

from gatework import Document, Language, Phrase, Verdict
from gatework.text import printable
from gatework.text.markdown import escape, escape_prose
from gatework.text.verdicts import markdown_doubt_line

from .agent_steps import MOST_POINTS
from .saved_note import sealed, text_id

EXTRACTS = Phrase(
    "These are extracts: sentences chosen by rule and quoted word for word, not verified claims.",
    "以下是按规则选出的原文摘录，逐字引用，并非经过核查的论断。",
)
QUOTED = Phrase(
    "An extract: quoted word for word, not a verified claim.", "摘录：逐字引用，未作核查。"
)
_KEPT = Phrase("**Unconfirmed**, kept by you: {reason}", "**未证实**，由你保留：{reason}")
_VOICE = Phrase("{voice}: ", "{voice}：")
ORIGINS = {
    "ocr": Phrase(
        "The text was recognised from pictures (OCR), so a quote may hold misread characters.",
        "正文由图片识别（OCR）而来，引文可能有错字。",
    ),
    "speech": Phrase(
        "The text was recognised from speech, so a quote may hold misheard words.",
        "正文由语音识别而来，引文可能有听错的词。",
    ),
}
_PARTIAL = Phrase("Not all of the source was read.", "原文未能完整读取。")


@dataclass(frozen=True)
class Note:
    """`text` is what lands. `extras` are points that the reviewer may add at its end, by id."""

    text: str
    extras: dict[str, str]
    empty: bool


def write_note(
    *,
    id: str,
    document: Document,
    category: str,
    model: str,
    language: Language,
    verdicts: Sequence[Verdict],
    extracts: Sequence[tuple[int, int]],
    cautions: Sequence[Phrase],
    gaps: Sequence[Phrase],
    release: str = "",
) -> Note:
    """Only supported points go in; nothing that a model said about the others is shown as fact."""
    front = _front_matter(id, document, category, model, release, count_doubted(verdicts))
    blocks = [front, f"# {escape(document.title)}"]
    if extracts:
        blocks.append(f"*{EXTRACTS.say(language)}*")
    if gaps:
        lines = [f"[!warning] {_PARTIAL.say(language)}", *(escape(g.say(language)) for g in gaps)]
        blocks.append("\n".join(f"> {line}" for line in lines))
    if document.origin in ORIGINS:
        cautions = [ORIGINS[document.origin], *cautions]
    blocks += [f"*{escape(caution.say(language))}*" for caution in cautions]
    for start, end in extracts:
        voice = _voice(document, start, end, language)
        blocks.append(quoted(document.text[start:end], voice + document.place(start, language)))
    landing = _landing(verdicts)
    blocks += [_point(verdict, document, language) for verdict in landing]
    extras = {v.id: f"\n{_point(v, document, language)}\n" for v in verdicts if v not in landing}
    return Note(sealed("\n\n".join(blocks) + "\n"), extras, empty=not (landing or extracts))


def count_doubted(verdicts: Sequence[Verdict]) -> int:
    """Count the points that go into the note with a doubt."""
    return sum(bool(verdict.doubts) for verdict in _landing(verdicts))


def _landing(verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.verdict == "supported"][:MOST_POINTS]


def doubts_under(verdict: Verdict, language: Language, indent: str, reason: str = "") -> list[str]:
    """Return the lines that set each doubt under its point, unless `reason` has said it."""
    doubts = (escape(doubt) for doubt in verdict.doubts if doubt not in reason)
    return [line for one in doubts for line in ("", markdown_doubt_line(one, language, indent))]


def quoted(quote: str, place: str, indent: str = "") -> str:
    lines = [f"> {escape_prose(quote)}", *([">", f"> — {escape(place)}"] if place else [])]
    return "\n".join(indent + line for line in lines)


def _voice(document: Document, start: int, end: int, language: Language) -> str:
    """Whatever the model wrote, code says when words are not the author's."""
    other = document.other_voice(start, end)
    return _VOICE.say(language, voice=other) if other else ""


def _point(verdict: Verdict, document: Document, language: Language) -> str:
    voice = _voice(document, verdict.start or 0, verdict.end or 0, language)
    lines = [f"- {escape_prose(voice + verdict.claim)}"]
    reason = ""
    if verdict.verdict != "supported":
        reason = verdict.reason
        lines += ["", "  " + _KEPT.say(language, reason=escape(reason))]
    lines += doubts_under(verdict, language, "  ", reason)
    if verdict.quote:
        lines.append(quoted(verdict.quote, verdict.place, indent="  "))
    return "\n".join(lines)


def _front_matter(
    id: str, document: Document, category: str, model: str, release: str, doubts: int
) -> str:
    # Obsidian's tags hold no spaces.
    tags = ["gatework", category, *("-".join(tag.split()) for tag in document.tags)]
    fields = {
        "id": id,
        "title": _scalar(document.title),
        "source": _scalar(document.location),
        "author": _scalar(document.author),
        "link": _scalar(document.link),
        "date": _date(document.date),
        "category": category,
        "tags": f"[{', '.join(map(_scalar, dict.fromkeys(tags)))}]",
        "kind": "extract" if model == "offline" else "verified",
        # Only where there are any, so that Obsidian's search for `[doubts]` finds just those notes.
        **({"doubts": str(doubts)} if doubts else {}),
        "origin": document.origin,
        "model": _scalar(model),
        "gatework": _scalar(release),
        "source_sha256": _scalar(document.sha256),
    }
    # A note keeps its id when it is redone from a text that reads differently.
    if (text := text_id(document.text)) != id:
        fields["text_id"] = text
    return "\n".join(["---", *(f"{key}: {value}".rstrip() for key, value in fields.items()), "---"])


def _date(text: str) -> str:
    """Obsidian sorts a bare date. A bare one that is in no calendar would spoil all the YAML."""
    try:
        return datetime.date.fromisoformat(text).isoformat()
    except ValueError:
        return _scalar(text)


def _scalar(text: str) -> str:
    """A JSON string is a YAML string, whatever it holds."""
    line = printable(" ".join(text.splitlines())).replace("\ufffe", "").replace("\uffff", "")
    return json.dumps(line, ensure_ascii=False) if text else ""
