"""What the API returns, and the same as JSON."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from gatework.agents import Usage
from gatework.flow import Failure
from gatework.runtime.brief_files import Batch, batches_of
from gatework.runtime.start.stages import Stage
from gatework.types import Extraction, Json, Language, Wait


@dataclass(frozen=True)
class Run:
    """One execution of a workflow. `outputs` hold what is known so far.

    `unknown` names the proposals of which only the user can say whether they landed.
    `protocol` has the seven stages of its start. `existing` says that a request started nothing,
    since this earlier run has the same target. `machine` is set if `folder` is on another one.
    From an approval, `approved_with` has the `id` and `title` of each proposal that it approved
    with `doubts` or `changed_sources`, and those. `remarks` are what its steps had to say.
    An `interrupted` run has the status `running`, but its process has gone: `resume` goes on.
    """

    id: str
    workflow: str
    status: str
    folder: Path
    outputs: dict[str, Json]
    waits: list[Wait]
    usage: Usage
    model: str
    created: str
    error: str
    failures: list[Failure]
    unknown: list[str] = field(default_factory=list)
    protocol: list[Stage] = field(default_factory=list)
    existing: bool = False
    machine: str = ""
    approved_with: list[dict[str, Json]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    interrupted: bool = False

    @property
    def batches(self) -> list[Batch]:
        """The open briefs, grouped for subagents."""
        return batches_of(self.waits)

    def as_json(self) -> dict[str, Json]:
        return {
            "run": self.id,
            "workflow": self.workflow,
            "status": self.status,
            "folder": str(self.folder),
            "outputs": self.outputs,
            "waits": [wait_json(wait) for wait in self.waits],
            "batches": [batch.as_json() for batch in self.batches],
            "usage": asdict(self.usage),
            "model": self.model,
            "created": self.created,
            "error": self.error,
            "failures": [asdict(failure) for failure in self.failures],
            "unknown": self.unknown,
            "protocol": [stage.as_json() for stage in self.protocol],
            "existing": self.existing,
            "machine": self.machine,
            "approved_with": self.approved_with,
            "remarks": self.remarks,
            "interrupted": self.interrupted,
        }


def wait_json(wait: Wait) -> dict[str, Json]:
    return {"id": wait.id, "run": wait.run, "kind": wait.kind, "title": wait.title, **wait.detail}


def extraction_json(extraction: Extraction, language: Language) -> dict[str, Json]:
    document = extraction.document
    described = ("title", "author", "link", "date", "language")
    return {
        "success": document is not None,
        "text": document.text if document else "",
        "char_count": len(document.text) if document else 0,
        "method": document.method if document else "",
        "media": (document or extraction.source).media,
        "origin": document.origin if document else "text",
        "reason": extraction.reason.say(language) if extraction.reason else "",
        "code": extraction.code,
        "gaps": [gap.say(language) for gap in document.gaps] if document else [],
        **{name: getattr(document, name, "") for name in described},
    }
