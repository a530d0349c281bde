"""Takes a page as the user's browser showed it, and starts its note, once."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import count, takewhile
from urllib.parse import quote

from gatework.api.capture_folder import CaptureFolder, Kept, article_text, marked_snapshots
from gatework.api.runs import control
from gatework.api.runs.start import start_once
from gatework.api.runs.summary import describe
from gatework.effects import Proposal
from gatework.effects.restore import latest_version
from gatework.runtime.home import Home
from gatework.sources import capture_file
from gatework.sources.canonical_urls import for_keeping, is_web_address
from gatework.types import (
    SPACE,
    Extraction,
    GateworkError,
    Highlight,
    Phrase,
    Refused,
    derive_id,
    joined,
    say,
)

_log = logging.getLogger(__name__)
_PAUSE_SECONDS = 0.1
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_DISCARDED = ("rejected", "undone", "deleted")
_NOT_WEB = Phrase(
    "Only a page whose address begins with http:// or https:// can be captured. Give a file to "
    "`gatework notes`.",
    "只能剪藏地址以 http:// 或 https:// 开头的网页。文件请交给 `gatework notes`。",
)
_NOT_STARTED = Phrase(
    "Gatework cannot start a note just now. The terminal that runs `gatework serve` says why. "
    "Put that right, and send the page again.",
    "Gatework 暂时无法开始做笔记。原因见运行 `gatework serve` 的终端，解决后请重新发送。",
)
_CAUSE = Phrase("A captured page could not be taken: {error}", "未能处理剪藏的网页：{error}")
_IN_PART = Phrase("Part of the page was not read:", "网页有一部分没有读到：")
_SAVED = Phrase(
    "Its note was saved. If you have deleted it, `gatework restore {id}` brings it back.",
    "它的笔记已保存。如果你删除了它，可用 `gatework restore {id}` 恢复。",
)
_SAID = {
    "new": Phrase(
        "Gatework has the page. Its note will wait for your review.",
        "Gatework 已收到网页，笔记做好后会等你审核。",
    ),
    "same": Phrase(
        "Gatework already has this page, and makes no second note.",
        "Gatework 已有这个网页，不会再做一篇笔记。",
    ),
    "resumed": Phrase(
        "Gatework already has this page. Its note had failed, and is being tried again.",
        "Gatework 已有这个网页。它的笔记上次没有做成，正在重试。",
    ),
    "highlights": Phrase(
        "What you marked or wrote is being added to this page's note, for your review.",
        "你的标注和批注正在加入这个网页的笔记，之后会等你审核。",
    ),
    "selection": Phrase(
        "No article could be read here, so the note has only what you marked or wrote.",
        "这里读不到正文，因此笔记中只有你的标注和批注。",
    ),
    "unreadable": Phrase("No note can be made.", "无法做笔记。"),
    "rejected": Phrase(
        "You turned down this page's note, so no other is made. `gatework restore {id}` saves it "
        "after all, and a new highlight or comment makes another.",
        "你驳回或撤销过这个网页的笔记，因此不会再做。`gatework restore {id}` 可按原样保存；"
        "新增标注或批注则会重新做一篇。",
    ),
}


@dataclass(frozen=True)
class Captured:
    """`code` says what happened. `files` are those of the page's snapshot, oldest first."""

    run: str
    code: str
    message: Phrase
    files: Sequence[Kept]


async def capture(
    home: Home, url: str, title: str, html: str, highlights: Sequence[str] = (), comment: str = ""
) -> Captured:
    """Keep the page and record its run, which is left to `go_on`. `url` is never fetched."""
    markup = _text(html).encode()
    header = capture_file.Header(
        _address(url), _line(title), capture_file.snapshot_of(markup), _marked(highlights, comment)
    )
    try:
        folder = CaptureFolder(home, header.url)
        async with _alone(home):
            files, is_new = await folder.keep(header, markup)
            run, is_started = await _run_for(home, files)
        found = await folder.read(files[-1])
    except (GateworkError, OSError) as error:
        # The cause may name paths, models or budgets, which a sender of pages may not read.
        _log.warning(say(_CAUSE, error=error))
        raise GateworkError(_NOT_STARTED, code="not-started") from error
    if is_new or is_started:
        code = "highlights" if is_new and files[1:] else "new"
    else:
        code = "resumed" if home.runs.status(run) == "failed" else "same"
    last = _latest_note(home, files) if code in ("new", "same") else None
    if last and last.state in ("rejected", "undone"):
        return Captured(run, "rejected", _SAID["rejected"].fill(id=last.id), files)
    if last and last.state == "applied" and code == "same":
        return Captured(run, code, joined([_SAID[code], _SAVED.fill(id=last.id)], SPACE), files)
    return Captured(run, *_outcome(code, found), files)


async def go_on(home: Home, captured: Captured) -> None:
    """Take the capture's run on until it waits or ends, trying again what had failed."""
    # In order, so that the run with more highlights finds the earlier note and takes its place.
    for earlier in _runs(home, captured.files[:-1]):
        while home.runs.status(earlier) == "running":
            await control.drive(home, home.find_run(earlier))
            await asyncio.sleep(_PAUSE_SECONDS)
    if home.runs.status(captured.run) == "failed":
        await control.resume(home, captured.run, None, "", None)
    elif home.runs.status(captured.run) == "running":
        await control.go_on(home, [captured.run])
    if _has_lost_highlights(home, captured):
        async with _alone(home):
            attempts = _runs(home, captured.files[-1:])
            if attempts[-1] != captured.run:
                return
            run = await _start(home, captured.files[-1], len(attempts), again=True)
        await control.go_on(home, [run])


def unfinished(home: Home, interrupted: Collection[str]) -> list[Captured]:
    """Return the captures with highlights that `go_on` did not see to their end."""
    found = []
    for files in marked_snapshots(home):
        for run in _runs(home, files[-1:])[-1:]:
            captured = Captured(run, "highlights", _SAID["highlights"], files)
            is_cut_off = any(one in interrupted for one in running(home, captured))
            is_done = home.runs.status(run) == "done"
            if is_cut_off or (is_done and _has_lost_highlights(home, captured)):
                found.append(captured)
    return found


def running(home: Home, captured: Captured) -> list[str]:
    return [run for run in _runs(home, captured.files) if home.runs.status(run) == "running"]


def _has_lost_highlights(home: Home, captured: Captured) -> bool:
    """To mark a page whose note was rejected or deleted is to want a note after all."""
    if not captured.files[-1].header.highlights or home.proposals.of_run(captured.run):
        return False
    skipped = describe(home, home.find_run(captured.run)).outputs.get("skipped") or ()
    return any(one["code"] in _DISCARDED for one in skipped)


def _outcome(code: str, found: Extraction) -> tuple[str, Phrase]:
    if found.document is None:
        return "unreadable", joined([_SAID["unreadable"], *filter(None, [found.reason])], SPACE)
    if code == "new" and not article_text(found):
        return "selection", _SAID["selection"]
    # The user is still at the page, where they can log in or unfold the rest.
    if code == "new" and found.document.gaps:
        return code, joined([_SAID[code], _IN_PART, found.document.gaps[0]], SPACE)
    return code, _SAID[code]


@asynccontextmanager
async def _alone(home: Home) -> AsyncIterator[None]:
    """Waiting in threads could take all of them, and the holder needs one to go on."""
    while True:
        with home.db.lock_here("captures") as held:
            if held:
                yield
                return
        await asyncio.sleep(_PAUSE_SECONDS)


async def _run_for(home: Home, files: Sequence[Kept]) -> tuple[str, bool]:
    """Return the run of the last file, and whether it had to be started."""
    runs = _runs(home, files[-1:])
    for last in runs[-1:]:
        if home.runs.status(last) != "cancelled":
            return last, False
    if runs:
        # `notes` would pass over a file that it has read, if its times were the same.
        files[-1].path.touch()
    return await _start(home, files[-1], len(runs)), True


async def _start(home: Home, kept: Kept, attempt: int, *, again: bool = False) -> str:
    inputs, key = {"sources": [str(kept.path)]}, _key(kept, attempt)
    return (await start_once(home, "notes", inputs, key=key, again=again, wait=False)).id


def _key(kept: Kept, attempt: int) -> str:
    line = capture_file.first_line(kept.header).decode()
    return f"capture-{derive_id(str(kept.path), line, length=32)}-{attempt}"


def _runs(home: Home, files: Sequence[Kept]) -> list[str]:
    runs = []
    for kept in files:
        attempts = (home.starts.under_key(_key(kept, attempt)) for attempt in count())
        runs += [used[1] for used in takewhile(bool, attempts) if used]
    return runs


def _proposals(home: Home, files: Sequence[Kept]) -> list[Proposal]:
    return [one for run in _runs(home, files) for one in home.proposals.of_run(run)]


def _latest_note(home: Home, files: Sequence[Kept]) -> Proposal | None:
    """Return the page's saved note, or else the latest version. An addition does not count."""
    for first in _proposals(home, files)[:1]:
        versions = home.proposals.offered(first.draft.subject)[::-1]
        standing = (one for one in versions if one.state in ("applied", "pending"))
        return next(standing, None) or latest_version(home.proposals, first.draft.subject)
    return None


def _address(url: str) -> str:
    url = re.sub(r"\s", lambda space: quote(space[0]), _text(url).strip())
    if not is_web_address(url):
        raise Refused(_NOT_WEB, code="not-a-page")
    return for_keeping(url)


def _marked(highlights: Sequence[str], comment: str) -> tuple[Highlight, ...]:
    texts, note = [*dict.fromkeys(filter(None, map(_line, highlights)))], _text(comment).strip()
    last = Highlight(texts.pop() if texts else "", note)
    return (*map(Highlight, texts), *([last] if last.text or note else []))


def _line(text: str) -> str:
    return " ".join(_text(text).split())


def _text(text: str) -> str:
    return _NOT_TEXT.sub("", text)
