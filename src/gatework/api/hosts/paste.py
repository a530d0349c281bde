"""A chat window as the model: the user carries a text there, and its reply back."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from gatework.agents import fault_in
from gatework.agents.cards import VERIFIER
from gatework.api.hosts.paste_replies import find_answers
from gatework.api.hosts.paste_texts import Task, batches, compose
from gatework.api.review.answers import answer_many
from gatework.api.runs.control import show
from gatework.api.runs.run import Run
from gatework.runtime.brief_files import parts_of
from gatework.runtime.home import Home
from gatework.store import write_atomically
from gatework.types import Json, Language, Phrase, Refused, say, spoken_language

_MOST_REPLY_CHARS = 500_000
_UNFINISHED = Phrase(
    "it was cut off, or a quote or bracket in it was never closed",
    "回答被截断了，或其中有引号、括号没有闭合",
)
_NOT_WAITING = Phrase(
    "Run {run} waits for no pasted reply. `gatework review` lists what waits.",
    "运行 {run} 没有在等待粘贴的回复。`gatework review` 会列出所有待办。",
)
_TOO_LONG = Phrase(
    "The reply has over {most:,} characters. Copy only the last answer.",
    "回复超过 {most:,} 个字符。请只复制最后一条回答。",
)
_NO_ANSWER = Phrase(
    "The reply answers no task that waits (such as {label}). Copy the whole reply to the latest "
    "text, which `gatework paste {run}` shows again.",
    "这条回复没有回答任何等待中的任务（例如 {label}）。请完整复制对最新文本的回复；`gatework "
    "paste {run}` 可再次显示该文本。",
)


@dataclass(frozen=True)
class Pasted:
    """The `text` that is due now, saved as `file`; empty if none is.

    `texts` counts this one and the rest of its stage. `accepted` and `refused` name the tasks of
    the reply that was just taken, by their labels.
    """

    run: Run
    text: str = ""
    file: Path | None = None
    verifying: bool = False
    texts: int = 0
    accepted: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Json]:
        run = {"run": self.run.id, "status": self.run.status}
        return vars(self) | run | {"file": self.file and str(self.file)}


async def paste(
    home: Home,
    run: str,
    reply: str | None = None,
    *,
    tokens: int,
    language: Language | None = None,
) -> Pasted:
    shown = await show(home, run)
    home.machines.require_here(shown.id)
    taken = Pasted(shown) if reply is None else await _take(home, shown, reply, tokens)
    due = batches(_tasks(taken.run), tokens)
    if not due:
        return taken
    text = compose(due[0], language or spoken_language())
    file = _save(shown, f"{_round(shown)}-text.txt", text)
    verifying = due[0][0].agent == VERIFIER
    return replace(taken, text=text, file=file, verifying=verifying, texts=len(due))


async def _take(home: Home, run: Run, reply: str, tokens: int) -> Pasted:
    tasks = {task.label: task for batch in batches(_tasks(run), tokens) for task in batch}
    if not tasks:
        raise Refused(_NOT_WAITING.fill(run=run.id))
    if len(reply) > _MOST_REPLY_CHARS:
        raise Refused(_TOO_LONG.fill(most=_MOST_REPLY_CHARS))
    found = find_answers(reply, list(tasks))
    if not found:
        raise Refused(_NO_ANSWER.fill(label=next(iter(tasks)), run=run.id), code="no-answer")
    _save(run, f"{_round(run)}-reply.txt", reply)
    faults = {tasks[label].id: say(_UNFINISHED) for label in found if found[label] is None}
    answers = {
        tasks[label].id: _worded(tasks[label], answer)
        for label, answer in found.items()
        if answer is not None
    }
    mends = _mends(run)
    if answers:
        briefs = {wait.id: wait for wait in home.waits.open(run.id)}
        answered = await answer_many(home, answers)
        run = answered.run
        # The chat's model is told the fault alone, without the advice to a host around it.
        for id, why in answered.refused.items():
            faults[id] = fault_in(answers[id], briefs[id]) if id in briefs else why
    _save(run, "mend.json", json.dumps(mends | faults))
    return Pasted(
        run,
        accepted=[label for label in found if tasks[label].id not in faults],
        refused={label: faults[task.id] for label, task in tasks.items() if task.id in faults},
    )


def _tasks(run: Run) -> list[Task]:
    mends = _mends(run)
    return [
        Task(
            wait.id,
            wait.detail["agent"],
            *parts_of(wait),
            plain=_wants_words(wait.detail["schema"]),
            mend=mends.get(wait.id, ""),
        )
        for wait in run.waits
        if wait.kind == "brief" and wait.detail["model"] == "paste"
    ]


def _wants_words(schema: dict[str, Json]) -> bool:
    return any(one.get("type") == "string" for one in schema.get("anyOf", [schema]))


def _worded(task: Task, answer: Json) -> str:
    if task.plain and "text" in answer:
        return str(answer["text"])
    return json.dumps(answer, ensure_ascii=False)


def _mends(run: Run) -> dict[str, str]:
    file = run.folder / "paste" / "mend.json"
    return dict(json.loads(file.read_bytes())) if file.exists() else {}


def _round(run: Run) -> int:
    return len(list((run.folder / "paste").glob("*-reply.txt"))) + 1


def _save(run: Run, name: str, text: str) -> Path:
    file = run.folder / "paste" / name
    write_atomically(file, text.encode(errors="replace"))
    return file
