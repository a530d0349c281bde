"""The topic list, and whether a topic is already covered.

A topic is covered while one of its posts has landed or is undecided. The proposals say which, so
one that was cancelled, rejected, undone or never made leaves nothing to put right here.
"""

import hashlib
import re
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from typing import Any

from gatework import Context, Phrase, plugin
from gatework.text import words

from ..digest.same_story import link_key
from .topic_choice import Material, Picked

_UNDECIDED = ("pending", "approved", "applying", "unknown", "stale")
_ALIKE = 0.8
_SMALL_WORDS = frozenset(["a", "an", "the", "of", "in", "on", "for", "to", "and", "is", "s"])
_PLURAL = re.compile(r"(?<=\w\w)(?:s|es|ses)$")

_POSTED = Phrase("posted for {platforms}", "已发往 {platforms}")
_OPEN = Phrase("undecided for {platforms}", "{platforms} 尚待确认")
_UNUSED = Phrase("not posted", "未发布")
_LINE = Phrase("{date}  {topic}: {where} (run {run})", "{date}  {topic}：{where}（运行 {run}）")
_COVERED = Phrase(
    "“{topic}” was covered on {date}: {where} (run {run}). Write about it again?",
    "「{topic}」已在 {date} 写过：{where}（运行 {run}）。还要再写吗？",
)
_EMPTY = Phrase(
    "No topic yet. Start one with `gatework run post`.", "还没有选题。请运行 `gatework run post`。"
)


@dataclass(frozen=True)
class Admission:
    wanted: bool


@plugin("content.admit_topic")
async def admit(
    ctx: Context, material: Material, picked: Picked | None, platforms: list[str]
) -> Admission:
    """Record the topic. If it is already covered, first ask whether to go on."""
    basis = material.documents or material.own
    title = material.documents[0].title if material.documents else material.topic
    topic: dict[str, Any] = {
        "topic": material.topic,
        "date": date.today().isoformat(),
        "digest": picked.digest if picked else None,
        "number": picked.number if picked else None,
        "title": picked.title if picked else title,
        "first_hand": not material.documents,
        "links": material.links,
        "texts": [hashlib.sha256(" ".join(words(one.text)).encode()).hexdigest() for one in basis],
        "platforms": platforms,
    }
    for earlier in [] if ctx.again else ctx.ledger.entries("topics"):
        if _same(topic, earlier.value) and (where := coverage(ctx, earlier.key, earlier.value)):
            asked = _COVERED.say(material.language, where=where, run=earlier.run, **earlier.value)
            if ctx.question(asked, choices=("yes", "no")) == "no":
                return Admission(wanted=False)
            break
    ctx.ledger.add("topics", ctx.job_id, topic)
    return Admission(wanted=True)


@plugin("content.list_topics")
async def list_topics(ctx: Context) -> dict[str, Any]:
    """List the topics, newest first, with what became of each."""
    entries = [(e, coverage(ctx, e.key, e.value)) for e in ctx.ledger.entries("topics")]
    lines = [_LINE.fill(where=where or _UNUSED, run=e.run, **e.value) for e, where in entries]
    return {
        "topics": [e.value | {"run": e.run, "covered": bool(where)} for e, where in entries],
        "summary": lines or [_EMPTY],
    }


def subject_of(job: str, platform: str) -> str:
    return f"post/{job}/{platform}"


def alike(one: str, other: str) -> bool:
    """Whether two topics differ only in spelling, spacing, order or a small word."""
    if set(re.findall(r"\d+", one)) != set(re.findall(r"\d+", other)):
        return False
    first, second = (
        {_PLURAL.sub("", word) for word in words(text) if word not in _SMALL_WORDS}
        for text in (one, other)
    )
    shared = sum(
        any(SequenceMatcher(None, word, twin).ratio() >= _ALIKE for twin in second)
        for word in first
    )
    if first and 2 * shared >= _ALIKE * (len(first) + len(second)):
        return True
    # Chinese has no spaces, so one changed character spoils two of its pairs.
    a, b = (re.sub(r"[\W_]", "", text.casefold()) for text in (one, other))
    return bool(a) and (
        a == b or (not a.isascii() and SequenceMatcher(None, a, b).ratio() >= _ALIKE)
    )


def _same(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return bool(
        set(map(link_key, one["links"])) & set(map(link_key, other["links"]))
        or set(one["texts"]) & set(other.get("texts", ()))
        or alike(one["topic"], other["topic"])
    )


def coverage(ctx: Context, job: str, topic: dict[str, Any]) -> Phrase | None:
    """Say where a topic's posts have landed or are undecided. None if there is no such post."""
    subjects = {name: subject_of(job, name) for name in topic.get("platforms", ())}
    if posted := [name for name, subject in subjects.items() if ctx.landed(subject)]:
        return _POSTED.fill(platforms=", ".join(posted))
    undecided = [name for name, subject in subjects.items() if _undecided(ctx, subject)]
    return _OPEN.fill(platforms=", ".join(undecided)) if undecided else None


def _undecided(ctx: Context, subject: str) -> bool:
    return any(proposal.state in _UNDECIDED for proposal in ctx.offered(subject))
