"""Handing briefs to a host, and taking its replies.

A brief's detail has `agent`, `model`, `prompt`, `schema`, `file` and `answer_file`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gatework.agents import fault_in
from gatework.api.review.answers import Answered, answer_many
from gatework.api.runs.control import show
from gatework.api.runs.run import Run
from gatework.runtime.brief_files import REPLY_HEADING, Batch, hand_out, replies_in, reply_files
from gatework.runtime.home import Home
from gatework.system.files import unreadable
from gatework.text.charset import decode
from gatework.types import Phrase, Refused, say

_MOST_BYTES = 4_000_000
_TOO_LARGE = Phrase(
    "{path} is over {most} MB. Put only the answer in it.",
    "{path} 超过 {most} MB。请只在其中放入回答。",
)
_NO_BRIEF = Phrase(
    "No brief waits in {run}. `gatework show {run}` says more.",
    "{run} 中没有待回答的任务单。详情见 `gatework show {run}`。",
)
_NO_REPLY = Phrase(
    "No reply has been written yet. `gatework briefs {run}` lists the batches, and each says "
    "where its replies go.",
    "还没有写入任何回复。`gatework briefs {run}` 会列出各批任务单，每一批都注明了回复的位置。",
)
_IN_FILE = Phrase("{why} Its file: {file}", "{why}对应的文件：{file}")
_LEFT_OUT = Phrase(
    "{file} has no reply to {id}. Add it under the line `{heading}`; the brief still waits.",
    "{file} 中没有对 {id} 的回复。请把它写在 `{heading}` 这一行下面；任务单仍在等待。",
)


@dataclass(frozen=True)
class _Reply:
    brief: str
    text: str
    file: Path


def read_answer_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(content) > _MOST_BYTES:
        raise Refused(_TOO_LARGE.fill(path=path, most=_MOST_BYTES // 10**6))
    return decode(content, path).replace("\r\n", "\n")


async def briefs(home: Home, run: str) -> list[Batch]:
    shown = await show(home, run)
    home.machines.require_here(shown.id)
    hand_out(shown.waits)
    return shown.batches


async def answer_all(home: Home, run: str) -> Answered:
    shown = await show(home, run)
    home.machines.require_here(shown.id)
    if not shown.batches:
        raise Refused(_NO_BRIEF.fill(run=shown.id))
    unread: dict[Path, Refused] = {}
    replies = _best(home, shown, list(_written(shown, unread)))
    refused = {id: say(why) for id, why in _missing(shown, unread) if id not in replies}
    if not replies and not refused:
        raise Refused(_NO_REPLY.fill(run=shown.id), code="no-answers")
    answers = {id: reply.text for id, reply in replies.items()}
    done = await answer_many(home, answers) if answers else Answered(shown, [], {})
    for id, why in done.refused.items():
        refused[id] = say(_IN_FILE, why=why, file=replies[id].file)
    return Answered(done.run, done.accepted, refused)


def _own_files(run: Run) -> dict[str, Path]:
    return {w.id: Path(w.detail["answer_file"]) for w in run.waits if w.kind == "brief"}


def _written(run: Run, unread: dict[Path, Refused]) -> Iterator[_Reply]:
    """Yield each reply to a waiting brief, and note in `unread` the files that cannot be read."""
    own = _own_files(run)
    single = {file: id for id, file in own.items() if file.exists()}
    shared = [
        file for folder in {one.parent for one in own.values()} for file in reply_files(folder)
    ]
    for file in (*single, *shared):
        try:
            text = read_answer_file(file)
        except Refused as error:
            unread[file] = error
            continue
        for id, reply in ({single[file]: text} if file in single else replies_in(text)).items():
            # A folder is one agent's, so a writer's file can never hold the verifier's reply.
            if id in own and own[id].parent == file.parent:
                yield _Reply(id, reply, file)


def _best(home: Home, run: Run, replies: list[_Reply]) -> dict[str, _Reply]:
    """A refused reply stays in its file, and may be mended in another. Take the last valid one."""
    waits = {wait.id: wait for wait in home.waits.open(run.id)}
    ranked = sorted(
        (reply for reply in replies if reply.brief in waits),
        key=lambda one: (not fault_in(one.text, waits[one.brief]), one.file.stat().st_mtime_ns),
    )
    best = {reply.brief: reply for reply in ranked}
    return {id: best[id] for id in waits if id in best}


def _missing(run: Run, unread: dict[Path, Refused]) -> Iterator[tuple[str, Phrase | Refused]]:
    """Yield what to say of a brief that turns out to have no reply, though a file was written."""
    own = _own_files(run)
    for batch in run.batches:
        file = batch.answer_file
        for id in batch.briefs:
            if error := unread.get(own[id]) or unread.get(file):
                yield id, error
            elif file.exists():
                yield id, _LEFT_OUT.fill(file=file, id=id, heading=REPLY_HEADING.format(id=id))
