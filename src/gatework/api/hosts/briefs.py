"""Handing briefs to a host, and taking its replies.

A brief's detail has `agent`, `model`, `prompt`, `schema`, `file` and `answer_file`.
"""

from pathlib import Path

from gatework.api.review.answers import Answered, answer_many
from gatework.api.runs.control import show
from gatework.runtime.brief_files import Batch, hand_out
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
    files = {w.id: Path(w.detail["answer_file"]) for w in shown.waits if w.kind == "brief"}
    if not files:
        raise Refused(_NO_BRIEF.fill(run=shown.id))
    answers, refused = {}, {}
    for id, file in files.items():
        try:
            if file.exists():
                answers[id] = read_answer_file(file)
        except Refused as error:
            refused[id] = say(error)
    if not answers and not refused:
        raise Refused(_NO_REPLY.fill(run=shown.id), code="no-answers")
    done = await answer_many(home, answers) if answers else Answered(shown, [], {})
    refused |= {id: say(_IN_FILE, why=why, file=files[id]) for id, why in done.refused.items()}
    return Answered(done.run, done.accepted, refused)
