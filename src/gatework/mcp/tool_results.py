"""What the tools return, kept small: it all goes into a model's context."""

import json
from collections.abc import Sequence
from pathlib import Path

from gatework.api import Run
from gatework.effects import Proposal
from gatework.flow import Workflow
from gatework.mcp.pages import size_of, start_of
from gatework.runtime.brief_files import parts_of
from gatework.runtime.cautions import KEYS
from gatework.types import Json, Phrase, Refused, Wait, derive_id

PAGE_CHARS = 12_000
PROPOSALS_AT_ONCE = 10
_OUTPUT_CHARS = 3_000
_FAILURES = 5
_BAD_OFFSET = Phrase(
    "The offset is {offset}. Give one from 0 to {most}.",
    "offset 为 {offset}。请给出 0 到 {most} 之间的值。",
)


def workflow_json(name: str, workflow: Workflow) -> dict[str, Json]:
    inputs = {
        key: {"type": one.type, "required": one.required, "about": one.description or one.ask}
        | ({} if one.default is None else {"default": one.default})
        for key, one in workflow.inputs.items()
    }
    return {"name": name, "description": workflow.description, "inputs": inputs}


def run_json(run: Run) -> dict[str, Json]:
    """Describe a run without the text of any brief or proposal. What is empty is left out."""
    briefs = of_kind(run, "brief")
    # While briefs wait, the outputs are drafts that nobody has checked.
    outputs = {} if briefs else run.outputs
    long = [name for name, value in outputs.items() if len(as_text(value)) > _OUTPUT_CHARS]
    if run.workflow == "ask":
        # These are the answer itself.
        long = [name for name in long if name not in ("points", "refused")]
    described = {
        "run": run.id,
        "workflow": run.workflow,
        "status": run.status,
        "model": run.model,
        "briefs": [{"agent": batch.agent, "ids": list(batch.briefs)} for batch in run.batches],
        "questions": [
            {"id": wait.id, "question": wait.title, "choices": wait.detail["choices"]}
            | _present(wait, "body", "page")
            for wait in of_kind(run, "question")
        ],
        "proposals": [
            {"id": wait.id, "title": wait.title}
            | ({"cautions": [*cautions]} if (cautions := _present(wait, *KEYS)) else {})
            for wait in of_kind(run, "approval")
        ],
        "approved_with": run.approved_with,
        "outputs": {name: value for name, value in outputs.items() if name not in long},
        "long_outputs": long,
        "files": [] if briefs else files_of(run),
        "error": run.error,
        **({"remarks": run.remarks[:_FAILURES]} if run.remarks else {}),
        "failed_steps": len(run.failures),
        "failures": [failure.message for failure in run.failures[:_FAILURES]],
        "next": _next(run),
    }
    return {name: value for name, value in described.items() if value}


def proposal_json(proposal: Proposal, wait: Wait | None) -> dict[str, Json]:
    described = {"id": proposal.id, "state": proposal.state, "target": target_of(proposal)}
    if wait is None:
        return described
    shown = {"change": "preview", "remarks": "remarks", "left_out": "options"}
    detail = {name: wait.detail[key] for name, key in shown.items()}
    return described | detail | _present(wait, "page", *KEYS)


def _present(wait: Wait, *keys: str) -> dict[str, Json]:
    return {key: wait.detail[key] for key in keys if wait.detail.get(key)}


def target_of(proposal: Proposal) -> str:
    draft = proposal.draft
    if draft.kind == "file":
        return str(Path(draft.change["folder"], draft.change["path"]))
    return draft.title


def proposals_json(described: Sequence[Json], offset: int, room: int) -> dict[str, Json]:
    """Give as many proposals as fit into `room` bytes, and at least one."""
    end = offset + PROPOSALS_AT_ONCE
    while True:
        following = end if end < len(described) else None
        result = {"proposals": list(described[offset:end]), "next_offset": following}
        if end == offset + 1 or size_of(result) <= room:
            return result
        end -= 1


def briefs_json(briefs: Sequence[Wait], known: str, room: int) -> dict[str, Json]:
    """Give as many inputs as fit into `room` bytes, and at least one.

    Their instructions come once, or not at all if `known` is their id.
    """
    instructions = parts_of(briefs[0])[0]
    id = derive_id(instructions, length=8)
    head = {} if known == id else {"instructions": instructions}
    onward = {"instructions_id": id}
    room -= size_of(head | onward | {"inputs": {}, "remaining": [brief.id for brief in briefs]})
    given: dict[str, str] = {}
    for brief in briefs:
        own, input = parts_of(brief)
        size = size_of(input) + len(":")
        if not given or (own == instructions and size <= room):
            given[brief.id] = input
            room -= size
    remaining = [brief.id for brief in briefs if brief.id not in given]
    return head | {"inputs": given, "remaining": remaining} | (onward if remaining else {})


def page(described: dict[str, Json], offset: int, room: int) -> dict[str, Json]:
    """Give `described` with only the page of its `text` that begins at `offset`."""
    text = described["text"]
    if not 0 <= offset <= len(text):
        raise Refused(_BAD_OFFSET.fill(offset=offset, most=len(text)))
    frame = described | {"text": "", "char_count": len(text), "next_offset": 10**12}
    part = start_of(text[offset : offset + PAGE_CHARS], max(room - size_of(frame), room // 2))
    end = offset + len(part)
    return frame | {"text": part, "next_offset": end if end < len(text) else None}


def of_kind(run: Run, kind: str) -> list[Wait]:
    return [wait for wait in run.waits if wait.kind == kind]


def files_of(run: Run) -> list[str]:
    found = () if run.machine else run.folder.glob("*")
    return sorted(one.name for one in found if one.is_file() and not one.is_symlink())


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


# English only: for the client's model.
def _next(run: Run) -> str:
    if of_kind(run, "brief"):
        return (
            "Give each batch of briefs to a fresh subagent, which calls get_briefs (and read_more, "
            "if told to), then answer_briefs once for the batch, and nothing else. Without "
            "subagents, do so yourself, one batch at a time, and tell the user that the verifier "
            "was not kept apart. Then call show_run."
        )
    if of_kind(run, "question"):
        return "Put each question to the user, and pass the reply to answer_question."
    if any(_present(wait, *KEYS) for wait in run.waits):
        return (
            "Nothing has landed of what waits. Some proposals have `cautions`: get them from "
            "show_proposals and tell the user each one, word for word. Then call request_approval."
        )
    if run.waits:
        return "Nothing has landed of what waits. Call request_approval to ask the user."
    if run.interrupted:
        return "The run was interrupted. Call resume_run to go on with it."
    if run.status == "running":
        return "Call show_run again. If the run was interrupted, resume_run goes on with it."
    if run.workflow == "ask" and run.status == "done":
        return (
            "Give the user the `points` as they stand, with title, date, place and `doubts`. "
            "`own` marks their own note, and `disputed` sources that disagree. Name what was "
            "`refused` or `unread`. If `found` is false, say that the library does not say. Add "
            "nothing of your own."
        )
    unchecked = any(failure.code == "judge-failed" for failure in run.failures)
    return "Mend the cause, then call resume_run." if run.status == "failed" or unchecked else ""
