"""A chat window as the model: the user carries a text there, and its reply back."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from gatework.agents.cards import VERIFIER
from gatework.api.hosts.briefs import Briefing, parts_of
from gatework.api.hosts.paste_replies import find_answers
from gatework.api.hosts.paste_texts import Task, batches, compose
from gatework.api.runs.run import Run
from gatework.store import write_atomically
from gatework.types import Json, Language, Refused

TEXT_TOKENS = 20_000
_MOST_REPLY_CHARS = 500_000
_UNFINISHED = "it was cut off, or a quote or bracket in it was never closed"
# What a refusal says to a host, around the fault itself.
_ADVICE = re.compile(r"^The reply to .*? cannot be used: |\. Mend that .*$")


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


class Pasting(Briefing):
    async def paste(
        self,
        run: str,
        reply: str | None = None,
        *,
        tokens: int = TEXT_TOKENS,
        language: Language | None = None,
    ) -> Pasted:
        """Take a chat window's `reply`, if one is given, and return the text to paste next.

        Complete, valid answers are kept. The rest are asked for again, with what to mend.
        """
        shown = await self.show(run)
        self._runner.placing.require_here(shown.id)
        taken = Pasted(shown) if reply is None else await self._take(shown, reply, tokens)
        due = batches(_tasks(taken.run), tokens)
        if not due:
            return taken
        text = compose(due[0], language or self.settings.lang or "en")
        file = _save(shown, f"{_round(shown)}-text.txt", text)
        verifying = due[0][0].agent == VERIFIER
        return replace(taken, text=text, file=file, verifying=verifying, texts=len(due))

    async def _take(self, run: Run, reply: str, tokens: int) -> Pasted:
        tasks = {task.label: task for batch in batches(_tasks(run), tokens) for task in batch}
        if not tasks:
            raise Refused(
                f"Run {run.id} waits for no pasted reply. `gatework review` lists what waits."
            )
        if len(reply) > _MOST_REPLY_CHARS:
            raise Refused(
                f"The reply has over {_MOST_REPLY_CHARS:,} characters. Copy only the last answer."
            )
        found = find_answers(reply, list(tasks))
        if not found:
            raise Refused(
                f"The reply answers no task that waits (such as {next(iter(tasks))}). Copy the "
                f"whole reply to the latest text, which `gatework paste {run.id}` shows again.",
                code="no-answer",
            )
        _save(run, f"{_round(run)}-reply.txt", reply)
        faults = {tasks[label].id: _UNFINISHED for label in found if found[label] is None}
        answers = {
            tasks[label].id: _worded(tasks[label], answer)
            for label, answer in found.items()
            if answer is not None
        }
        mends = _mends(run)
        if answers:
            answered = await self.answer_many(answers)
            run = answered.run
            faults |= {id: _ADVICE.sub("", why) for id, why in answered.refused.items()}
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
