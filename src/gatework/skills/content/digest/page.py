"""The digest as a person reads it. Whatever came from a feed stays text."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from gatework import Language, Phrase, plugin
from gatework.text import printable
from gatework.text.markdown import escape
from gatework.text.verdicts import doubt_lines

_TITLE = Phrase("Digest, {date}", "每日简报 {date}")
_BY_RULES = Phrase(
    "Made without a model: ranked by rules, and each point is an extract from its source.",
    "未使用模型：按规则排序，要点均为原文摘录。",
)
_BY_EDITOR = Phrase(
    "Ranked and written by the digest editor. Each point was checked against its source.",
    "由简报编辑排序和撰写，每条要点均已对照原文核查。",
)
_READ = Phrase(
    "It follows the evaluation of the digest of {digest}.", "已参考对 {digest} 简报的评价。"
)
_NOTHING = Phrase("Nothing is new since the last digest.", "自上期简报以来没有新内容。")
_ALSO = Phrase("also in {sources}", "另见 {sources}")
_HEADLINE = Phrase("Headline only: the feed gives no text.", "仅有标题：订阅源未提供正文。")
_OPENED = Phrase("read from its page", "据原文网页")
_TEASER = Phrase("Only the feed's teaser was read.", "只读取了订阅源的摘要。")
_UNOPENED = Phrase(
    "Items whose page could not be used, with the reason in the digest: {numbers}.",
    "以下条目的原文网页未能采用，原因见简报：{numbers}。",
)
_NO_POINTS = Phrase("No point could be confirmed from its text.", "未能从正文中确认任何要点。")
_OTHERS = Phrase("Also new", "其他新内容")
_NOT_AGAIN = Phrase(
    "These did not make the cut, and will not come again.", "以下内容未入选，之后不再出现。"
)
_LEFT_OUT = Phrase("Left out", "未收录")
_BACKLOG = Phrase(
    "Older entries past the limit of one digest, which will not come again: {count}.",
    "超出单期上限的较早条目有 {count} 条，之后不再出现。",
)
_DROPPED = Phrase(
    "Points that their source did not support: {count}.", "原文不支持的要点：{count} 条。"
)
_DOUBTED = Phrase(
    "Items with a doubted point, marked in the digest: {numbers}.",
    "以下条目有存疑的要点，已在简报中标出：{numbers}。",
)
_UNREAD = Phrase("Could not be read", "无法读取的来源")
_NEXT_TIME = Phrase("The next digest tries these again.", "下期简报会重试这些来源。")
_SKIPPED = Phrase("Could not read {source}: {reason}", "无法读取 {source}：{reason}")
_MORE = Phrase("Also new, listed in the digest: {count}.", "另有 {count} 条新内容，已列在简报中。")
_MORE_UNREAD = Phrase("{count} more could not be read.", "另有 {count} 个来源无法读取。")
_SAVED = Phrase("The digest: {path}", "简报：{path}")
_POST = Phrase(
    "To post item N: gatework run post pick=N", "要把第 N 条写成帖子：gatework run post pick=N"
)
_SHOWN = 5


@plugin("content.digest_file")
def digest_file(issue: dict[str, Any] | None = None) -> str | None:
    """Return the digest as Markdown, once it is recorded."""
    return "\n\n".join(_blocks(issue, issue["language"])) + "\n" if issue else None


@plugin("content.digest_summary")
def digest_summary(path: str, issue: dict[str, Any] | None = None) -> list[Phrase] | None:
    """Return the lines that end a run: the items, what failed, and what to do next."""
    if not issue:
        return None
    titles = [printable(f"{item['number']}. {item['title']}") for item in issue["items"]]
    lines = [Phrase(title, title) for title in titles] or [_NOTHING]
    if titles and issue["by_rules"]:
        lines.append(_BY_RULES)
    doubted = [item for item in issue["items"] if any(p.get("doubts") for p in item["points"])]
    if doubted:
        lines.append(_DOUBTED.fill(numbers=", ".join(str(item["number"]) for item in doubted)))
    if unopened := [str(item["number"]) for item in issue["items"] if item.get("unopened")]:
        lines.append(_UNOPENED.fill(numbers=", ".join(unopened)))
    if issue["others"]:
        lines.append(_MORE.fill(count=len(issue["others"])))
    if issue["backlog"]:
        lines.append(_BACKLOG.fill(count=issue["backlog"]))
    lines += [
        _SKIPPED.fill(source=printable(one["source"]), reason=Phrase(**one["reason"]))
        for one in issue["skipped"][:_SHOWN]
    ]
    if more := issue["skipped"][_SHOWN:]:
        lines.append(_MORE_UNREAD.fill(count=len(more)))
    return [*lines, _SAVED.fill(path=path), *([_POST] if titles else [])]


def _blocks(issue: dict[str, Any], language: Language) -> Iterator[str]:
    yield "# " + _TITLE.say(language, date=issue["key"] or issue["date"])
    notes = [(_BY_RULES if issue["by_rules"] else _BY_EDITOR) if issue["items"] else _NOTHING]
    if issue["evaluation"] and issue["items"]:
        notes.append(_READ.fill(digest=issue["evaluation"]["digest"]))
    yield Phrase(" ", "").say(language).join(note.say(language) for note in notes)
    for item in issue["items"]:
        yield from _item(item, language)
    if issue["others"]:
        yield f"## {_OTHERS.say(language)}\n\n{_NOT_AGAIN.say(language)}"
        yield "\n".join(
            f"- {_linked(one['title'], one['link'])} · {escape(one['source'])}"
            for one in issue["others"]
        )
    counts = ((_BACKLOG, issue["backlog"]), (_DROPPED, issue["dropped"]))
    if left := [f"- {said.say(language, count=count)}" for said, count in counts if count]:
        yield f"## {_LEFT_OUT.say(language)}\n\n" + "\n".join(left)
    if issue["skipped"]:
        yield f"## {_UNREAD.say(language)}\n\n{_NEXT_TIME.say(language)}"
        yield "\n".join(
            f"- {escape(s['source'])}: {escape(s['reason'][language])}" for s in issue["skipped"]
        )


def _item(item: dict[str, Any], language: Language) -> Iterator[str]:
    yield f"## {item['number']}. {_linked(item['title'], item['link'])}"
    also = ", ".join(_linked(one["source"], one["link"]) for one in item["also"])
    about = (item["source"], item["date"], _OPENED.say(language) if item.get("opened") else "")
    yield " · ".join(
        filter(None, [*map(escape, about), also and _ALSO.say(language, sources=also)])
    )
    lines = []
    for point in item["points"]:
        lines.append(f"- {escape(point['claim'])}")
        if point["quote"].split() != point["claim"].split():
            lines.append(f"  > {escape(point['quote'])}")
        lines += [f"  - {escape(line)}" for line in doubt_lines(point.get("doubts", ()), language)]
    yield "\n".join(lines) or (_HEADLINE if item["headline_only"] else _NO_POINTS).say(language)
    notes = [gap[language] for gap in item.get("page_gaps", ())]
    if reason := item.get("unopened"):
        notes = [*([] if item["headline_only"] else [_TEASER.say(language)]), reason[language]]
    if notes:
        yield escape(Phrase(" ", "").say(language).join(notes))


def _linked(text: str, link: str) -> str:
    if not link:
        return escape(text)
    label = escape(text.replace("[", "［").replace("]", "］"))
    return f"[{label}]({quote(link, safe='%/:?#@!$&+,;=~', errors='replace')})"
