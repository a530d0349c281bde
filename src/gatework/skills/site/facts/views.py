"""A profile as the user reads it, and as a builder may see it."""

import re
from typing import Any

from gatework import SPEAKERS, Language, Phrase
from gatework.text.verdicts import doubt_lines

from ..profile import Contact, Fact, Profile

_CONTACTS = Phrase("Contact details", "联系方式")
_SHOWN = {True: Phrase("public", "公开"), False: Phrase("private", "不公开")}
_JOB = Phrase("The job (never shown on the site)", "职位要求（不会出现在网站上）")
_PICTURES = Phrase("Pictures", "图片")
_YOURS = Phrase(" ({speaker})", "（{speaker}）")
_WORDS = {
    "hard_requirement": Phrase("required", "硬性要求"),
    "core_capability": Phrase("core", "核心能力"),
    "bonus_signal": Phrase("bonus", "加分项"),
    "strong_match": Phrase("strong match", "充分匹配"),
    "partial_match": Phrase("partial match", "部分匹配"),
    "transferable": Phrase("transferable", "可迁移"),
    "unmatched": Phrase("unmatched", "未匹配"),
}


def plain(text: str) -> str:
    """Keep a user's words from being read as Markdown."""
    return re.sub(r"([\\`*\[\]<]|(?<!\w)_)", r"\\\1", " ".join(text.split()))


def facts_markdown(profile: Profile, language: Language | None = None) -> str:
    """List facts, contacts and job rows with their ids. For the user: it holds private details."""
    language = language or profile.language

    def worded(item: Fact | Contact) -> str:
        own = profile.own_words(item)
        mark = _YOURS.say(language, speaker=SPEAKERS[own.speaker]) if own else ""
        return f"`{item.id}` {plain(item.text)}{mark}"

    def said(fact: Fact) -> str:
        cautions = filter(None, (*doubt_lines(fact.doubts, language), fact.warning))
        return worded(fact) + "".join(f" **({plain(line)})**" for line in cautions)

    out = [f"- {said(fact)}" for fact in profile.facts if not fact.entry]
    heading = None
    for entry in profile.entries:
        if heading != (heading := entry.heading or entry.section):
            out += ["", f"### {plain(heading)}", ""]
        facts = [fact for fact in profile.facts if fact.entry == entry.id]
        opening = " · ".join(said(fact) for fact in facts if fact.kind != "point")
        out += [f"- {opening}"] if opening else []
        indent = "  " if opening else ""
        out += [f"{indent}- {said(fact)}" for fact in facts if fact.kind == "point"]
    contacts = [
        f"{worded(one)}: **{_SHOWN[one.public].say(language)}**" for one in profile.contacts
    ]
    rows = [
        f"`{row.id}` {plain(row.quote)} ({_WORDS[row.kind].say(language)}): "
        f"**{_WORDS[row.match].say(language)}** {' '.join((*row.facts, plain(row.reason)))}"
        for row in profile.requirements
    ]
    pictures = [plain(f"{one.path} ({one.width}×{one.height})") for one in profile.assets]
    for title, items in ((_CONTACTS, contacts), (_PICTURES, pictures), (_JOB, rows)):
        out += listed(title.say(language), items)
    return "\n".join(out).strip() + "\n"


def listed(title: str, items: list[str]) -> list[str]:
    return ["", f"### {title}", "", *(f"- {item}" for item in items)] if items else []


def public_view(profile: Profile) -> dict[str, Any]:
    """Return what a builder may see: no quote, no private contact, no word of the job."""

    def facts(entry: str) -> list[dict[str, str]]:
        return [
            {"id": f.id, "kind": f.kind, "text": f.text} for f in profile.facts if f.entry == entry
        ]

    matched = (row for row in profile.requirements if row.match != "unmatched")
    return {
        "language": profile.language,
        "facts": facts(""),
        "entries": [
            {"id": one.id, "section": one.section, "heading": one.heading, "facts": facts(one.id)}
            for one in profile.entries
        ],
        "contacts": [{"kind": c.kind, "text": c.text} for c in profile.contacts if c.public],
        "assets": [
            {"path": one.path, "width": one.width, "height": one.height, "entry": one.entry}
            for one in profile.assets
        ],
        "stress": list(dict.fromkeys(id for row in matched for id in row.facts)),
    }
