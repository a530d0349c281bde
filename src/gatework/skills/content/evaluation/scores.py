"""The writer, or the rules, score each item. An item that the user picked scores highest."""

import re
from typing import Any

from gatework import LANGUAGE_NAMES, Context, Language, Phrase, plugin

from ..digest.archive import find_digest, find_item
from ..post.topics import coverage

_TOP = 5
_PICKED = Phrase("You picked it.", "你选中了这一条。")
_RULED = Phrase(
    "By rules. Verified points: {points}; sources: {sources}.",
    "按规则评分。已核查要点 {points} 条，来源 {sources} 个。",
)
_MORE_LIKE = Phrase("More like: {titles}.", "多选类似内容：{titles}。")
_THIN = Phrase("Items with no points to write from: {numbers}.", "没有可用要点的条目：{numbers}。")
_NUMBERS = re.compile(r"[\d\s,，、;；]+")


@plugin("content.score")
async def score(ctx: Context, date: str, picks: str, comment: str) -> dict[str, Any]:
    """Score the digest of `date`, or the latest."""
    entry = find_digest(ctx.ledger, date)
    items = entry.value["items"]
    language = ctx.language or entry.value["language"]
    topics = _written_about(ctx, entry.key, entry.value["date"])
    numbers = {one["number"] for one in topics if one.get("digest") == entry.key}
    # What the user wrote about from elsewhere that day is what the digest lacked.
    titles = [one["topic"] for one in topics if one.get("digest") != entry.key]
    named = re.findall(r"\d+", picks) if _NUMBERS.fullmatch(picks) else [picks.strip()]
    for pick in filter(None, named):
        item = find_item(ctx.ledger, f"{entry.key}#{pick}" if pick.isdigit() else pick)
        if item["digest"] == entry.key:
            numbers.add(item["number"])
        else:
            titles.append(item["title"])
    titles = [item["title"] for item in items if item["number"] in numbers] + titles
    if ctx.offline:
        answer: dict[str, Any] = {"scores": [], "advice": _advice(items, titles, language)}
    else:
        asked = {"task": "evaluate", "language": LANGUAGE_NAMES[language], "picks": titles}
        asked |= {"comment": comment} if comment else {}
        answer = await ctx.ask("writer", asked | {"digest": "\n\n".join(map(_told, items))})
    given = {one["number"]: one for one in answer.get("scores", ())}
    scores = [_scored(item, given, item["number"] in numbers, language) for item in items]
    return {
        "digest": entry.key,
        "language": language,
        "by_rules": ctx.offline,
        "scores": scores,
        "mean": round(sum(one["score"] for one in scores) / len(scores), 1),
        "picks": titles,
        "advice": answer.get("advice", ""),
        "comment": comment,
    }


@plugin("content.record_evaluation")
def record_evaluation(ctx: Context, evaluation: dict[str, Any]) -> dict[str, Any]:
    """Keep the evaluation where the next digest reads it."""
    return dict(ctx.ledger.add("evaluations", ctx.job_id, evaluation))


def _written_about(ctx: Context, digest: str, day: str) -> list[dict[str, Any]]:
    """Return the topics, from this digest or of its day, with a post that the user stands by.

    No feed could have brought one that rests on their own words alone.
    """
    return [
        one.value
        for one in ctx.ledger.entries("topics", limit=200)
        if one.value.get("digest") == digest or one.value["date"] == day
        if not one.value.get("first_hand") and coverage(ctx, one.key, one.value)
    ]


def _scored(
    item: dict[str, Any], given: dict[int, Any], picked: bool, language: Language
) -> dict[str, Any]:
    if picked:
        value, why = _TOP, _PICKED.say(language)
    elif said := given.get(item["number"]):
        value, why = max(1, min(_TOP, said["score"])), said.get("why", "")
    else:
        points = len(item["points"])
        sources = len({item["source"], *(one["source"] for one in item["also"])})
        value = 1 + min(points, 2) + (sources > 1)
        why = _RULED.say(language, points=points, sources=sources)
    named = {"number": item["number"], "title": item["title"]}
    return named | {"score": value, "why": why, "picked": picked}


def _told(item: dict[str, Any]) -> str:
    points = (f"- {point['claim']}" for point in item["points"])
    return "\n".join([f"{item['number']}. {item['title']} ({item['source']})", *points])


def _advice(items: list[dict[str, Any]], picks: list[str], language: Language) -> str:
    thin = ", ".join(str(item["number"]) for item in items if not item["points"])
    said = [_MORE_LIKE.say(language, titles="; ".join(picks))] if picks else []
    return " ".join(said + ([_THIN.say(language, numbers=thin)] if thin else []))
