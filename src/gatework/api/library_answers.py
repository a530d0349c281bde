"""Questions to the library, for a face that knows no skill by name.

A question is a run of the workflow that declares `triggers.question`. If that has an input
`earlier`, an answer can be followed up, and if it has `save`, it can be kept.
"""

from dataclasses import dataclass

from gatework.api.runs.control import show
from gatework.api.runs.run import Run
from gatework.api.runs.start import startable_by_clients
from gatework.effects import Proposal
from gatework.flow import Workflow
from gatework.runtime.home import Home
from gatework.types import Json, Phrase, Refused

_MOST_EARLIER = 5
_RUNS_LOOKED_AT = 200
_NO_WORKFLOW = Phrase(
    "No workflow answers questions. One that does may have a fault: see Workflows.",
    "没有能回答问题的工作流。负责回答的工作流可能有错，请查看“工作流”页。",
)
_NO_QUESTION = Phrase(
    "Run {run} is not a question to the library. See Runs.",
    "运行 {run} 不是向资料库的提问。请查看“运行”页。",
)


@dataclass(frozen=True)
class Asked:
    run: str
    question: str
    created: str


@dataclass(frozen=True)
class Answer:
    """A question's run, as far as it has come. `proposal` is the latest offer to save it."""

    run: Run
    workflow: Workflow
    inputs: dict[str, Json]
    proposal: Proposal | None

    @property
    def question(self) -> str:
        return str(self.inputs.get(self.workflow.triggers.question) or "")

    @property
    def can_follow(self) -> bool:
        return "earlier" in self.workflow.inputs and self.run.status in ("done", "waiting")

    @property
    def can_save(self) -> bool:
        if self.inputs.get("save"):
            return self.run.status == "done" and self.saved in ("rejected", "undone", "failed")
        return "save" in self.workflow.inputs and bool(self.run.outputs.get("found"))

    @property
    def saved(self) -> str:
        return self.proposal.state if self.proposal else ""

    def follow_up(self, question: str) -> dict[str, Json]:
        """Return the inputs that ask `question` in the same place, after this exchange."""
        outputs = self.run.outputs
        said = [point["claim"] for point in outputs["points"]] if outputs.get("found") else []
        earlier = [*self.inputs["earlier"], {"question": self.question, "answer": said}]
        return self._given | {
            self.workflow.triggers.question: question,
            "earlier": earlier[-_MOST_EARLIER:],
        }

    def saving(self) -> dict[str, Json]:
        """Return the inputs that propose this answer as a note. Its model calls are cached."""
        return self._given | {"save": True}

    @property
    def _given(self) -> dict[str, Json]:
        return {name: value for name, value in self.inputs.items() if value and name != "save"}


def answering_workflow(home: Home) -> tuple[str, Workflow]:
    for name, workflow in startable_by_clients(home).items():
        if workflow.triggers.question:
            return name, workflow
    raise Refused(_NO_WORKFLOW, code="unknown-workflow")


async def answer_of(home: Home, run: str) -> Answer:
    record = home.find_run(run)
    workflow = home.runs.workflow(record.id)
    if not workflow.triggers.question:
        raise Refused(_NO_QUESTION.fill(run=record.id), code="unknown-run")
    shown, proposals = await show(home, record.id), home.proposals.of_run(record.id)
    return Answer(shown, workflow, record.inputs, proposals[-1] if proposals else None)


def recent_questions(home: Home, limit: int) -> list[Asked]:
    """Return the latest run of each of the latest questions."""
    takes: dict[str, str] = {}
    found: dict[str, Asked] = {}
    for record in home.runs.list(_RUNS_LOOKED_AT):
        if record.workflow not in takes:
            takes[record.workflow] = home.runs.workflow(record.id).triggers.question
        if question := record.inputs.get(takes[record.workflow]):
            found.setdefault(str(question), Asked(record.id, str(question), record.created))
    return list(found.values())[:limit]
