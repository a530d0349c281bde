"""Checking anyone's claims."""

import asyncio
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gatework.agents import Budget
from gatework.api.base import Base
from gatework.api.runner import OnProgress
from gatework.api.settings import absolute
from gatework.api.shapes import Run
from gatework.plugins.library import read_text
from gatework.types import GateworkError, Json, Phrase, Refused, Verdict

_ROW = 'Write each row as {"id": 1, "source": "text", "claim": "text"}.'
# How the verify skill begins its notice of a gap. A stored run has no other trace of one.
_GAP = "Read only in part: "
_INCOMPLETE = Phrase(
    "Not passed: what was not read may hold other claims, or say otherwise.",
    "未通过：未能读取的部分可能还有其他论断，或有不同的说法。",
)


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
    def notices(self) -> list[Phrase]:
        """What limited the check, and then the judge and the count."""
        outputs = self.run.outputs
        limits = [Phrase(**line) for line in outputs.get("notices", ())]
        limits += [_INCOMPLETE] * self._has_gap
        return [*limits, *(Phrase(**line) for line in outputs["summary"])]

    @property
    def passed(self) -> bool:
        """Whether there are claims, all are supported, and the text and sources were read whole."""
        names = {one["verdict"] for one in self.as_json()}
        whole = not (self.unread or self._has_gap)
        return self.run.status == "done" and names == {"supported"} and whole

    @property
    def _has_gap(self) -> bool:
        return any(line["en"].startswith(_GAP) for line in self.run.outputs.get("notices", ()))

    def as_json(self) -> list[Json]:
        return list(self.run.outputs["verdicts"])


class Verifying(Base):
    async def verify(
        self,
        file: str | Path,
        against: str | Path | Sequence[str | Path],
        *,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Verification:
        """Split a text into claims, and hold each against files, folders and links."""
        if "://" not in os.fspath(file) and not absolute(file).is_file():
            raise Refused(f"{file} is not a file. Name the text to check.", code="missing")
        return await self._verify(
            "verify", {"file": file, "against": against}, again, budget, override, on_progress
        )

    async def verify_batch(
        self,
        rows: str | Path | Iterable[Mapping[str, Json]],
        *,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Verification:
        """Check rows of `id`, `source` (as text) and `claim`, or a JSON Lines file of them."""
        if isinstance(rows, str | Path):
            checked = list(_read_rows(absolute(rows)))
        else:
            checked = [_row(row, number, f"Row {number}") for number, row in enumerate(rows, 1)]
        return await self._verify(
            "verify-batch", {"rows": checked}, again, budget, override, on_progress
        )

    async def _verify(
        self,
        workflow: str,
        inputs: Mapping[str, Json],
        again: bool,
        budget: Budget | None,
        override: str,
        on_progress: OnProgress | None,
    ) -> Verification:
        record = await asyncio.to_thread(
            self._runner.create, workflow, inputs, again=again, budget=budget, override=override
        )
        await self._drive(record, on_progress=on_progress)
        run = await self.show(record.id)
        # With a step missing, the verdicts would no longer line up with the claims.
        if run.error or run.failures:
            raise GateworkError(run.error or run.failures[0].message)
        return Verification(run)


def _read_rows(path: Path) -> Iterator[dict[str, Json]]:
    # Not `splitlines`: a JSON string may hold U+2028 as it is.
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number},"
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise Refused(f"{where} is not JSON. {_ROW}", code="bad-row") from error
        yield _row(row, number, where)


def _row(row: Json, number: int, where: str) -> dict[str, Json]:
    if not isinstance(row, Mapping):
        raise Refused(f"{where} is not an object. {_ROW}", code="bad-row")
    for name in ("source", "claim"):
        if not isinstance(row.get(name), str) or (name == "claim" and not row[name].strip()):
            raise Refused(f"{where} has no text as its {name}. {_ROW}", code="bad-row")
    kept = {"id": row.get("id", number), "source": row["source"], "claim": row["claim"]}
    try:
        json.dumps(kept, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, TypeError) as error:
        message = f"{where} holds half a character, or an id that JSON cannot hold. {_ROW}"
        raise Refused(message, code="bad-row") from error
    return kept
