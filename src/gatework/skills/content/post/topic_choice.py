"""What to write about, from which sources, and for which platforms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gatework import Context, Document, Language, Phrase, Refused, Source, plugin
from gatework.text import language_of
from gatework.text.markdown import escape

from .. import digest, publishing
from .own_words import ANGLE, ANSWER, OwnWords, channel_of

_MOST_SOURCES = 20
_VOICE_CHARACTERS = 4000
_TOPIC_CHARACTERS = 60
_LOCATION = re.compile(r"https?://\S+|(?:~?/|[A-Za-z]:[\\/]).*\.\w{1,10}")
_USUAL = {"en": "x, linkedin", "zh": "wechat, xiaohongshu"}
_OTHER_NAMES = {
    **dict.fromkeys(("twitter", "推特"), "x"),
    **dict.fromkeys(("公众号", "微信", "微信公众号"), "wechat"),
    **dict.fromkeys(("小红书", "rednote"), "xiaohongshu"),
    "领英": "linkedin",
    "长毛象": "mastodon",
}
_BETWEEN = re.compile(r"[\s,，、;；/&和与及]+(?:and\s+)?")

_WHICH = Phrase("Which item of the digest of {date}?", "写 {date} 简报中的哪一条？")
_NO_ITEM = "0"
_OWN_ALONE = Phrase("None: write from my own words alone", "都不选：只根据我自己的话来写")
_WHAT = Phrase("What do you want to say?", "你想说些什么？")
_WHAT_BODY = Phrase(
    "There is nothing to write from yet. Answer in your own words, or with a link or the full path "
    "of a file. To write about your feeds, first run `gatework run digest`.",
    "目前还没有可用的素材。请用你自己的话回答，或给出一个链接、一个文件的完整路径。"
    "如果想写订阅源里的内容，请先运行 `gatework run digest`。",
)
_NOTHING = Phrase(
    "There is nothing to write from. Say what you want to say with angle=…, or give notes=FILE, "
    "sources=FILE or a link.",
    "没有可用的素材。请用 angle= 写下你想说的话，或用 notes=、sources= 给出文件或链接。",
)
_ONLY_ASIDES = Phrase(
    "The notes hold only to-dos and things not to mention. Add what you want to say.",
    "笔记里只有待办和不要提的事。请补上你想说的话。",
)
_HEADLINE = Phrase(
    "The digest has only the headline of “{title}”. Add its page with sources=LINK.",
    "简报里只有「{title}」的标题。请用 sources= 给出原文链接。",
)
_UNREAD = Phrase("{source} was not read: {reason}", "未能读取 {source}：{reason}")
_TOO_MANY = Phrase(
    "A post takes at most {most} sources, and these are {count}. Name the ones that matter.",
    "一篇帖子最多使用 {most} 个来源，现在有 {count} 个。请只给出相关的来源。",
)
_UNKNOWN = Phrase(
    "There is no platform {name!r}. Choose from {known}, or add a file for it.",
    "没有名为 {name!r} 的平台。请从 {known} 中选择，或为它添加一个文件。",
)


@dataclass(frozen=True)
class Picked:
    digest: str
    number: int
    title: str
    link: str
    document: Document


@dataclass(frozen=True)
class Material:
    """`documents` are the sources, and `links` their addresses.

    `own` is what the user gave at the start: an angle, an answer, files of notes.
    """

    topic: str
    language: Language
    documents: list[Document]
    links: list[str]
    voice: str
    unread: list[Phrase]
    own: list[Document] = field(default_factory=list)

    @property
    def text(self) -> str:
        return text_of(self.documents)


def text_of(documents: Sequence[Document]) -> str:
    return "\n\n".join(
        one.text if one.text.startswith(one.title) else f"{one.title}\n\n{one.text}"
        for one in documents
    )


@plugin("content.pick")
async def pick(
    ctx: Context, pick: str, sources: list[str], notes: Sequence[str] = (), angle: str = ""
) -> dict[str, Any] | None:
    """Find the digest's item that the user picked. Ask for one if they gave no file or link."""
    if not pick and (sources or notes):
        return None
    if not pick:
        if not (digests := ctx.ledger.entries("digests")):
            return None
        # The answer means the digest that was shown, even if a newer one has come since.
        key = ctx.reserve(f"digest{ctx.job_id.removeprefix(ctx.run_id)}", digests[0].key)
        items = next(entry for entry in digests if entry.key == key).value["items"]
        language = ctx.language or language_of(angle)
        # An angle may be about an item, or be the whole of the post.
        titles = {_NO_ITEM: _OWN_ALONE.say(language)} if angle.strip() else {}
        titles |= {str(item["number"]): escape(item["title"]) for item in items}
        answer = ctx.question(
            _WHICH.say(language, date=key),
            choices=list(titles),
            body="\n".join(f"{number}. {title}" for number, title in titles.items()),
        )
        if answer == _NO_ITEM:
            return None
        pick = f"{key}#{answer}"
    item = digest.find_item(ctx.ledger, pick)
    return {name: item[name] for name in ("digest", "number", "title", "link", "document")}


@plugin("content.gather_material")
async def gather_material(
    ctx: Context,
    picked: Picked | None,
    sources: list[str],
    topic: str,
    voice: str,
    outbox: Path,
    notes: Sequence[str] = (),
    angle: str = "",
) -> Material:
    """Read the sources, the user's notes and the voice file. With nothing to go on, ask."""
    own = [ctx.own_words(angle, ANGLE)] if angle.strip() else []
    if not (picked or sources or notes or _statements(own)):
        language = ctx.language or language_of(angle + topic)
        answer = ctx.question(_WHAT.say(language), body=_WHAT_BODY.say(language)).strip()
        if _LOCATION.fullmatch(location := answer.strip("\"'")):
            sources = [location]
        else:
            own.append(ctx.own_words(answer, ANSWER))
    noted, unread = await _read(ctx, notes, outbox)
    own += map(ctx.own_words, noted)
    found, unread_sources = await _read(ctx, sources, outbox)
    documents = [picked.document] if picked and picked.document.text else []
    # A file that is both in a folder of sources and named as notes is the user's word.
    documents += [one for one in found if all(one.location != note.location for note in noted)]
    unread = [*unread_sources, *unread]
    if picked and not documents:
        raise Refused(_HEADLINE.fill(title=picked.title))
    said = _statements(own)
    # Words about files that could not be read are not enough to write from.
    if not (documents or (said and (noted or not unread))):
        private = OwnWords(("notes", one) for one in noted).asides
        raise Refused((unread or [_ONLY_ASIDES if private else _NOTHING])[0])
    manner = ""
    if voice:
        read = await ctx.read(Source(voice))
        if not read.document:
            raise Refused(_UNREAD.fill(source=voice, reason=read.reason))
        manner = read.document.text[:_VOICE_CHARACTERS]
    addresses = [picked.link] if picked else []
    addresses += [one.link or one.location for one in documents]
    # A note's file name, such as a date, says less than its first sentence.
    public = OwnWords(("notes", one) for one in noted).notes
    headed = [one for one in public if one.title not in ("", Path(one.location).stem)]
    titles = [one.title for one in ([picked] if picked else [*documents, *headed])]
    return Material(
        topic=" ".join(topic.split()) or (titles[0] if titles else _as_topic(said[0])),
        language=ctx.language_for([*documents, *noted, *own[::-1]][0]),
        documents=documents,
        links=[one for one in dict.fromkeys(addresses) if re.fullmatch(r"https?://\S+", one)],
        voice=manner,
        unread=unread,
        own=own,
    )


async def _read(
    ctx: Context, locations: Sequence[str], outbox: Path
) -> tuple[list[Document], list[Phrase]]:
    """Return the documents, and a line for each source that gave none."""
    if not locations:
        return [], []
    collected = await ctx.collect(locations, exclude=[outbox])
    if len(collected.sources) > _MOST_SOURCES:
        raise Refused(_TOO_MANY.fill(most=_MOST_SOURCES, count=len(collected.sources)))
    found = [*collected.skipped, *await ctx.map(ctx.read, collected.sources)]
    unread = [
        _UNREAD.fill(source=one.source.location, reason=one.reason)
        for one in found
        if not one.document
    ]
    return [one.document for one in found if one.document], unread


def _statements(own: list[Document]) -> list[str]:
    return [one.text for one in OwnWords((channel_of(one), one) for one in own).statements]


def _as_topic(statement: str) -> str:
    short = statement.rstrip(".。")
    return short if len(short) <= _TOPIC_CHARACTERS else f"{short[: _TOPIC_CHARACTERS - 1]}…"


@plugin("content.choose_platforms")
async def choose_platforms(ctx: Context, named: str, at: str, material: Material) -> list[str]:
    """Return the platforms named, else those in the settings, else two that suit the language."""
    known = publishing.platforms(ctx)
    wanted = named.strip() or ctx.settings.get("post_to") or _USUAL[material.language]
    text = ",".join(map(str, wanted)) if isinstance(wanted, list) else str(wanted)
    names = [
        name if name in known else _OTHER_NAMES.get(name, name)
        for name in _BETWEEN.split(text.casefold())
        if name
    ]
    for name in names or [text]:
        if name not in known:
            raise Refused(_UNKNOWN.fill(name=name, known=", ".join(known)))
        publishing.check(ctx, known[name], at or None)
    return list(dict.fromkeys(names))
