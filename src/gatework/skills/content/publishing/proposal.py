"""Turns a finished version into a proposal's draft."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from gatework import Context, Draft, Phrase, Refused
from gatework.skills.content.publishing import platforms
from gatework.skills.content.publishing.platforms import Platform, Version
from gatework.skills.content.publishing.targets import (
    MastodonTarget,
    OutboxTarget,
    described,
    fingerprint,
    target_of,
)
from gatework.text import file_name, language_of
from gatework.text.phrases import SPACE, joined

KIND = "content.post"

_TITLE = Phrase("Post for {platform}: {topic}", "{platform}帖子：{topic}")
_BAD_TIME = Phrase(
    "{at} is not a time with a time zone. Write it like 2030-01-31T09:00+08:00.",
    "{at} 不是带时区的时间。请写成 2030-01-31T09:00+08:00 的形式。",
)
_PAST = Phrase("{at} has passed. Choose a later time.", "{at} 已经过去，请选择更晚的时间。")
_TOO_SOON = Phrase(
    "Mastodon schedules a post at least 5 minutes ahead, and {at} is too soon or has passed. "
    "Choose a later time, or none.",
    "Mastodon 的定时发布须至少提前 5 分钟，{at} 太近或已经过去。请改晚一些，或不指定时间。",
)
_NO_THREAD = Phrase(
    "Mastodon cannot schedule a thread. Make it one post, or give no time.",
    "Mastodon 不能定时发布串文。请改成一条，或不指定时间。",
)
_NO_TITLE = Phrase(
    "Mastodon posts have no title, and {platform} needs one. Choose another target for it.",
    "Mastodon 的帖子没有标题，而{platform}需要标题。请为它选择其他发布目标。",
)


def check(ctx: Context, platform: Platform, at: str | None) -> None:
    """Refuse a wrong target or time, before anything is written for it."""
    target = target_of(ctx.settings, platform.name)
    check_time(target.kind, _time(at))


def at_time(ctx: Context, platform: Platform, at: str | None) -> Platform:
    """Return the platform as its target allows it at that time: perhaps without threads."""
    target = target_of(ctx.settings, platform.name)
    single = at and isinstance(target, MastodonTarget)
    return platform.model_copy(update={"thread": False}) if single else platform


def check_time(kind: str, at: str | None) -> None:
    lead, words = (timedelta(minutes=5), _TOO_SOON) if kind == "mastodon" else (timedelta(), _PAST)
    if at and datetime.fromisoformat(at) <= datetime.now(UTC) + lead:
        raise Refused(words.fill(at=at), code="bad-time")


def draft(
    ctx: Context,
    platform: Platform,
    version: Version,
    *,
    topic: str,
    at: str | None,
    outbox: str,
    remarks: Sequence[str] = (),
) -> Draft:
    """Describe the post exactly. The clock plays no part, so a resumed step gets the same draft."""
    version = platforms.final(platform, version)
    written_in = language_of("\n".join(version.parts))
    language = ctx.language or written_in
    if faults := platforms.faults(platform, version):
        raise Refused(joined(faults, SPACE), code="does-not-fit")
    target, at = target_of(ctx.settings, platform.name), _time(at)
    if isinstance(target, MastodonTarget) and at and len(version.parts) > 1:
        raise Refused(_NO_THREAD, code="bad-time")
    if isinstance(target, MastodonTarget) and version.title:
        raise Refused(_NO_TITLE.fill(platform=platform.title), code="bad-target")
    change = {
        "platform": platform.name,
        "topic": topic,
        "title": version.title,
        "title_length": f"{platforms.title_length(platform, version.title)}/{platform.title_limit}"
        if version.title
        else "",
        "parts": version.parts,
        "lengths": [f"{platforms.length(platform, one)}/{platform.limit}" for one in version.parts],
        "language": written_in,
        "reviewer_language": language,
        "at": at,
        "target": described(target),
    }
    if ctx.job_id != ctx.run_id:
        # One run may hold several posts, whose halted threads must not be taken for each other's.
        change["job"] = ctx.job_id
    if isinstance(target, OutboxTarget):
        mark = fingerprint(ctx.job_id, platform.name, version.title, version.parts)[:6]
        name = f"{file_name(f'{platform.name} {version.title or topic}')} {mark}.md"
        change["path"] = str(ctx.outside_home(Path(target.folder or outbox)) / name)
    title = _TITLE.say(language, platform=platform.title, topic=topic)
    return Draft(KIND, title, change, name=platform.name, remarks=tuple(remarks))


def _time(at: str | None) -> str | None:
    if not at:
        return None
    try:
        time = datetime.fromisoformat(at.strip())
    except ValueError:
        time = None
    if time is None or time.tzinfo is None:
        raise Refused(_BAD_TIME.fill(at=at), code="bad-time")
    return time.isoformat(timespec="seconds")
