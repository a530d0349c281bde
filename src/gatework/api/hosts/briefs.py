"""Handing briefs to a host, and taking its replies.

A brief's detail has `agent`, `model`, `prompt`, `schema`, `file` and `answer_file`.
`parts_of(wait)` cuts the prompt into `(instructions, input)`.
"""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from gatework.api.review.decisions import Deciding
from gatework.api.runs.run import Run
from gatework.runtime.brief_files import Batch, hand_out, parts_of
from gatework.types import Refused

__all__ = ["Answered", "Batch", "Briefing", "parts_of", "read_answer_file"]

_MOST_BYTES = 4_000_000


@dataclass(frozen=True)
class Answered:
    """`refused` says, by id, what to mend. Those waits are still open."""

    run: Run
    accepted: list[str]
    refused: dict[str, str]


def read_answer_file(path: Path) -> str:
    """Read UTF-8, or the UTF-16 that PowerShell writes."""
    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise Refused(f"{path} is over {_MOST_BYTES // 10**6} MB. Put only the answer in it.")
        wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return content.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise Refused(f"{path} is not UTF-8. Save it again as UTF-8.") from error
    except OSError as error:
        raise Refused(f"{path} cannot be read: {error.strerror}. Check the path.") from error


class Briefing(Deciding):
    async def briefs(self, run: str) -> list[Batch]:
        """Return the run's open briefs in batches, with their files written."""
        shown = await self.show(run)
        self._runner.placing.require_here(shown.id)
        hand_out(shown.waits)
        return shown.batches

    async def answer_many(self, answers: Mapping[str, str]) -> Answered:
        """Keep each valid answer, by its wait's id, and go on. Returns the run of the last one."""
        runs, accepted, refused = [], [], {}
        waits = self._runner.waits.open()
        with self._runner.services.db.transaction():
            for id, text in answers.items():
                try:
                    wait = self._answerable(id, waits)
                    runs.append(wait.run)
                    self._settle(wait, text, waits)
                    accepted.append(id)
                except Refused as error:
                    refused[id] = str(error)
        if refused and not runs:
            raise Refused(next(iter(refused.values())), code="unknown-wait")
        return Answered(await self._go_on(runs), accepted, refused)

    async def answer_all(self, run: str) -> Answered:
        """Take every `answer_file` of the run's open briefs that has been written."""
        shown = await self.show(run)
        self._runner.placing.require_here(shown.id)
        files = {w.id: Path(w.detail["answer_file"]) for w in shown.waits if w.kind == "brief"}
        if not files:
            raise Refused(f"No brief waits in {shown.id}. `gatework show {shown.id}` says more.")
        answers, refused = {}, {}
        for id, file in files.items():
            try:
                if file.exists():
                    answers[id] = read_answer_file(file)
            except Refused as error:
                refused[id] = str(error)
        if not answers and not refused:
            raise Refused(
                f"No reply has been written yet. `gatework briefs {shown.id}` lists the batches, "
                "and each says where its replies go.",
                code="no-answers",
            )
        done = await self.answer_many(answers) if answers else Answered(shown, [], {})
        refused |= {id: f"{why} Its file: {files[id]}" for id, why in done.refused.items()}
        return Answered(done.run, done.accepted, refused)
