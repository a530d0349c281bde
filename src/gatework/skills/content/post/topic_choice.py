"""What to write about, from which sources, and for which platforms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gatework import Context, Document, Language, Phrase, Refused, Source, plugin
from gatework.text.markdown import escape

from .. import digest, publishing

_MOST_SOURCES = 20
_VOICE_CHARACTERS = 4000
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
_NOTHING = Phrase(
    "There is nothing to write from. Give sources=FILE or a link, or run `gatework run digest`.",
    "没有可用的素材。请用 sources= 给出文件或链接，或先运行 `gatework run digest`。",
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
    """`links` are the sources' own addresses: the only ones that a post may carry."""

    topic: str
    language: Language
    documents: list[Document]
    links: list[str]
    voice: str
    unread: list[Phrase]

    @property
    def text(self) -> str:
        return "\n\n".join(
            one.text if one.text.startswith(one.title) else f"{one.title}\n\n{one.text}"
            for one in self.documents
        )


@plugin("content.pick")
async def pick(
    ctx: Context, pick: str, sources: list[str], notes: Sequence[str] = (), angle: str = ""
) -> dict[str, Any] | None:
    """Find the digest's item that the user picked. Ask for one if there is nothing else."""
    if not pick and sources:
        return None
    if not pick:
        if not (digests := ctx.ledger.entries("digests")):
            raise Refused(_NOTHING)
        # The answer means the digest that was shown, even if a newer one has come since.
        key = ctx.reserve("digest", digests[0].key)
        items = next(entry for entry in digests if entry.key == key).value["items"]
        answer = ctx.question(
            _WHICH.say(ctx.language or "en", date=key),
            choices=[str(item["number"]) for item in items],
            body="\n".join(f"{item['number']}. {escape(item['title'])}" for item in items),
        )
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
    """Read the sources and the voice file."""
    collected = await ctx.collect(sources, exclude=[outbox])
    if len(collected.sources) > _MOST_SOURCES:
        raise Refused(_TOO_MANY.fill(most=_MOST_SOURCES, count=len(collected.sources)))
    found = [*collected.skipped, *await ctx.map(ctx.read, collected.sources)]
    documents = [picked.document] if picked and picked.document.text else []
    documents += [one.document for one in found if one.document]
    unread = [
        _UNREAD.fill(source=one.source.location, reason=one.reason)
        for one in found
        if not one.document
    ]
    if picked and not documents:
        raise Refused(_HEADLINE.fill(title=picked.title))
    if not documents:
        raise Refused((unread or [_NOTHING])[0])
    manner = ""
    if voice:
        read = await ctx.read(Source(voice))
        if not read.document:
            raise Refused(_UNREAD.fill(source=voice, reason=read.reason))
        manner = read.document.text[:_VOICE_CHARACTERS]
    addresses = [picked.link] if picked else []
    addresses += [one.link or one.location for one in documents]
    return Material(
        topic=" ".join(topic.split()) or (picked.title if picked else documents[0].title),
        language=ctx.language_for(documents[0]),
        documents=documents,
        links=[one for one in dict.fromkeys(addresses) if re.fullmatch(r"https?://\S+", one)],
        voice=manner,
        unread=unread,
    )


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
