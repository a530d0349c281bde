"""Checking anyone's claims."""

import asyncio
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gatework.agents import Budget
from gatework.api.runs import start
from gatework.api.runs.batch_rows import checked_rows
from gatework.api.runs.report_path import report_path
from gatework.api.runs.run import Run
from gatework.runtime.home import Home
from gatework.runtime.runner import OnProgress
from gatework.store import write_atomically
from gatework.system.files import absolute
from gatework.types import GateworkError, Json, Phrase, Refused, Verdict

_ROW = Phrase(
    'Write each row as {"id": 1, "source": "text", "claim": "text"}.',
    '请把每一行写成 {"id": 1, "source": "文本", "claim": "文本"}。',
)
_UNFINISHED = Phrase("Not passed: the check is not finished.", "未通过：核查尚未完成。")
_NO_CLAIM = Phrase("Not passed: there was nothing to check.", "未通过：没有可核查的论断。")
_UNSUPPORTED = Phrase(
    "Not passed: claims not supported: {count}.", "未通过：{count} 条论断未获支持。"
)
_DOUBTED = Phrase(
    "Not passed: claims supported with doubts, which need a look: {count}.",
    "未通过：{count} 条论断虽有依据但有疑点，需要人工查看。",
)
_INCOMPLETE = Phrase(
    "Not passed: what was not read may hold other claims, or say otherwise.",
    "未通过：未能读取的部分可能还有其他论断，或有不同的说法。",
)
_RESUME = Phrase("{cause} To go on: {resume}", "{cause} 继续运行：{resume}")
_JUDGE_FAILED = "judge-failed"
_NO_FILE = Phrase(
    "{file} is not a file. Name the text to check.", "{file} 不是文件。请指定要核查的文本。"
)


class Unfinished(GateworkError):
    """A step of a check failed. With it missing, the verdicts would not line up with the claims."""

    def __init__(self, run: Run, resume: str = "") -> None:
        cause, resume = run.error or run.failures[0].message, resume or f"gatework resume {run.id}"
        # At its budget, a run's error names the command that lets it go on.
        named = f"resume {run.id}" in cause
        judged = any(failure.code == _JUDGE_FAILED for failure in run.failures)
        super().__init__(
            cause if named else _RESUME.fill(cause=cause, resume=resume),
            code=_JUDGE_FAILED if judged else None,
        )
        self.run = run


@dataclass(frozen=True)
class Verification:
    """A check's verdicts, in order. There are none yet while its `run` waits."""

    run: Run

    @property
    def verdicts(self) -> list[Verdict]:
        """Here every id is text; `as_json` keeps a batch's ids as they were given."""
        return [
            Verdict(
                **one
                | {
                    "id": str(one["id"]),
                    "layers": tuple(one["layers"]),
                    "doubts": tuple(one.get("doubts", ())),
                }
            )
            for one in self.as_json()
        ]

    @property
    def unread(self) -> list[dict[str, str]]:
        """Each `source` that could not be read, with its `reason`."""
        return list(self.run.outputs.get("unread", ()))

    @property
    def gaps(self) -> list[dict[str, str]]:
        """Each `source`, or the text, of which a part was not read, with the `reason`."""
        return list(self.run.outputs.get("gaps", ()))

    @property
    def notices(self) -> list[Phrase]:
        """What limited the check, and then the judge and the count."""
        outputs = self.run.outputs
        return [Phrase(**line) for line in (*outputs.get("notices", ()), *outputs["summary"])]

    @property
    def report(self) -> Path | None:
        """The HTML report in the run's folder. A batch has none, nor has a run that waits."""
        page = self.run.outputs.get("page")
        return Path(page) if page else None

    @property
    def passed(self) -> bool:
        """Whether there are claims, all are supported with no doubt, and all was read whole."""
        return not self.objections

    @property
    def objections(self) -> list[Phrase]:
        """Why the check has not `passed`."""
        if self.run.status != "done" or self.run.failures:
            return [_UNFINISHED]
        verdicts = self.verdicts
        refused = sum(one.verdict != "supported" for one in verdicts)
        doubted = sum(one.verdict == "supported" and bool(one.doubts) for one in verdicts)
        return [
            *[_NO_CLAIM] * (not verdicts),
            *[_UNSUPPORTED.fill(count=refused)] * bool(refused),
            *[_DOUBTED.fill(count=doubted)] * bool(doubted),
            *[_INCOMPLETE] * bool(self.unread or self.gaps),
        ]

    def as_json(self) -> list[Json]:
        return list(self.run.outputs["verdicts"])


async def verify(
    home: Home,
    file: str | Path,
    against: str | Path | Sequence[str | Path],
    *,
    report: str | Path | None = None,
    again: bool = False,
    budget: Budget | None = None,
    override: str = "",
    on_progress: OnProgress | None = None,
) -> Verification:
    if "://" not in os.fspath(file) and not absolute(file).is_file():
        raise Refused(_NO_FILE.fill(file=file), code="missing")
    target = None
    if report is not None:
        sources = [against] if isinstance(against, str | Path) else against
        target = await asyncio.to_thread(report_path, report, [file, *sources])
    result = await _verify(
        home, "verify", {"file": file, "against": against}, again, budget, override, on_progress
    )
    if target and result.report:
        await asyncio.to_thread(write_atomically, target, result.report.read_bytes())
    return result


async def verify_batch(
    home: Home,
    rows: str | Path | Iterable[Mapping[str, Json]],
    *,
    again: bool = False,
    budget: Budget | None = None,
    override: str = "",
    on_progress: OnProgress | None = None,
) -> Verification:
    checked = checked_rows(rows, {"source": False, "claim": True}, _ROW)
    return await _verify(
        home, "verify-batch", {"rows": checked}, again, budget, override, on_progress
    )


async def _verify(
    home: Home,
    workflow: str,
    inputs: Mapping[str, Json],
    again: bool,
    budget: Budget | None,
    override: str,
    on_progress: OnProgress | None,
) -> Verification:
    run = await start.run(
        home,
        workflow,
        inputs,
        again=again,
        budget=budget,
        override=override,
        on_progress=on_progress,
    )
    if run.error or run.failures:
        raise Unfinished(run)
    return Verification(run)
