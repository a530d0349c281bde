"""What the tools return, kept small: it all goes into a model's context."""

import json
from collections.abc import Sequence
from pathlib import Path

from gatework.api import Run
from gatework.effects import Proposal
from gatework.flow import Workflow
from gatework.runtime.brief_files import parts_of
from gatework.runtime.cautions import KEYS
from gatework.text import estimate_tokens
from gatework.types import Json, Phrase, Refused, Wait

PAGE_CHARS = 12_000
# Clients cut a tool's result at about 25,000 tokens.
_RESULT_TOKENS = 16_000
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


def briefs_json(briefs: Sequence[Wait]) -> dict[str, Json]:
    """Give the instructions once, with as many inputs as fit into a result, and at least one."""
    instructions = parts_of(briefs[0])[0]
    room, given = _RESULT_TOKENS - estimate_tokens(instructions), dict[str, str]()
    for brief in briefs:
        own, input = parts_of(brief)
        tokens = estimate_tokens(input)
        if not given or (own == instructions and tokens <= room):
            given[brief.id] = input
            room -= tokens
    remaining = [brief.id for brief in briefs if brief.id not in given]
    return {"instructions": instructions, "inputs": given, "remaining": remaining}


def page(text: str, offset: int) -> dict[str, Json]:
    if not 0 <= offset <= len(text):
        raise Refused(_BAD_OFFSET.fill(offset=offset, most=len(text)))
    end = offset + PAGE_CHARS
    following = end if end < len(text) else None
    return {"text": text[offset:end], "char_count": len(text), "next_offset": following}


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
            "Give each batch of briefs to a fresh subagent, which calls get_briefs and then "
            "answer_briefs, and nothing else. Without subagents, do so yourself, one batch at a "
            "time, and tell the user that the verifier was not kept apart. Then call show_run."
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
    if run.status == "running":
        return "Call show_run again. If the run was interrupted, resume_run goes on with it."
    unchecked = any(failure.code == "judge-failed" for failure in run.failures)
    return "Mend the cause, then call resume_run." if run.status == "failed" or unchecked else ""
