"""What a run has found out about each source so far, in one shape for outputs and files."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gatework import Document, Language, Phrase, Source, Verdict

from .admission import Admission
from .agent_steps import Classified
from .distilled import Distilled
from .intake import Intake
from .proposal import Filing

_FAILED = Phrase("The step “{step}” failed: {error}", "步骤「{step}」失败：{error}")
_STOPPED = Phrase("Not finished, because the run stopped.", "运行已停止，未能完成。")
_NO_POINTS = Phrase("Nothing to note. {why}", "没有可记的要点。{why}")


@dataclass(frozen=True)
class Read:
    document: Document | None
    code: str
    reason: Phrase | None


@dataclass(frozen=True)
class Verified:
    verdicts: list[Verdict]
    warnings: list[Phrase]
    unavailable: Phrase | None = None


@dataclass(frozen=True)
class SourceSteps:
    """One source's steps. A step that has not finished is None."""

    item: Source
    read: Read | None = None
    admit: Admission | None = None
    classify: Classified | None = None
    distil: Distilled | None = None
    verify: Verified | None = None
    propose: Filing | None = None
    states: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def document(self) -> Document | None:
        return self.read.document if self.read else None

    @property
    def verdicts(self) -> list[Verdict]:
        return (self.distil.verdicts or self.verify.verdicts) if self.distil and self.verify else []

    @property
    def title(self) -> str:
        written = self.distil.title if self.distil else ""
        return written or (self.document or self.item).title or self.item.location


@dataclass(frozen=True)
class RunInfo:
    id: str
    status: str
    error: str
    model: str
    judge: str
    language: Language | None
    proposals: list[dict[str, Any]]
    isolation: Phrase | None = None


@dataclass(frozen=True)
class Skip:
    source: str
    code: str
    reason: Phrase

    @property
    def has_failed(self) -> bool:
        """Whether one of its steps failed, which the run reports among its failures."""
        return self.code in ("failed", "filtered")


class Record:
    def __init__(
        self, collected: Intake | None, study: list[SourceSteps] | None, run: RunInfo
    ) -> None:
        self.run = run
        self.items = study or []
        self._uncollected = collected.skipped if collected else []
        self._known = collected.known if collected else []
        self.left_out = collected.left_out if collected else 0
        self._proposals = {proposal["draft"]["subject"]: proposal for proposal in run.proposals}
        languages = Counter(item.document.language for item in self.items if item.document)
        self.spoken: Language = run.language or (collected.spoken if collected else "en")
        commonest: Language = "zh" if languages["zh"] > languages["en"] else "en"
        self.language: Language = run.language or (commonest if languages else self.spoken)

    @property
    def offline(self) -> bool:
        return self.run.model == "offline"

    @property
    def unavailable(self) -> list[Phrase]:
        """Why the entailment model was not used, said once however many sources missed it."""
        reasons = (item.verify.unavailable for item in self.items if item.verify)
        return [*filter(None, reasons)][:1]

    @property
    def noted(self) -> list[SourceSteps]:
        return [item for item in self.items if self.proposal(item) and not self.skip(item)]

    @cached_property
    def skipped(self) -> list[Skip]:
        early = [Skip(e.source.location, e.code, e.reason) for e in self._uncollected if e.reason]
        early += [Skip(one.source, one.code, one.reason) for one in self._known]
        return early + [skip for item in self.items if (skip := self.skip(item))]

    def proposal(self, item: SourceSteps) -> dict[str, Any]:
        """Return the latest proposal of this source's note, or nothing."""
        is_taken = item.admit and (item.admit.wanted or item.admit.highlights)
        return self._proposals.get(item.admit.id, {}) if item.admit and is_taken else {}

    def skip(self, item: SourceSteps) -> Skip | None:
        """Say why a source has no note, unless it has one or may still get one."""
        where = item.item.location
        admit = None if item.admit and item.admit.highlights and self.proposal(item) else item.admit
        for outcome in (item.read, admit, item.propose):
            if outcome and outcome.reason:
                return Skip(where, outcome.code, outcome.reason)
        for step, state in item.states.items():
            if state.get("code") == "filtered":
                return Skip(where, "filtered", Phrase(state["error"], state["error"]))
            if state["state"] == "failed":
                return Skip(where, "failed", _FAILED.fill(step=step, error=state["error"]))
        if (
            item.distil
            and item.distil.why_fewer
            and not (item.distil.points or item.distil.extracts)
            and not (item.document and item.document.highlights)
        ):
            return Skip(where, "thin", _NO_POINTS.fill(why=item.distil.why_fewer))
        if self.run.status in ("failed", "cancelled") and not self.proposal(item):
            return Skip(where, "stopped", _STOPPED)
        return None
