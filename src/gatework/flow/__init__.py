"""Workflow files, their validation, the pure scheduler and the engine that drives it."""

from gatework.flow.called_workflows import link
from gatework.flow.checks import Signature, check
from gatework.flow.diagram import mermaid
from gatework.flow.engine import LocalEngine
from gatework.flow.expressions import evaluate, inputs_read, is_template
from gatework.flow.jobs import Call, Jobs, given_keys, job_id
from gatework.flow.journal import Failure, StepRecord
from gatework.flow.parse import parse_workflow
from gatework.flow.progress import Progress
from gatework.flow.run_labels import RunFilter
from gatework.flow.runs import RunRecord, Runs, RunStatus
from gatework.flow.schema import json_schema
from gatework.flow.step_runner import RunStep, StepCall
from gatework.flow.upstream import Ended
from gatework.flow.waits import WaitRecord, Waits
from gatework.flow.workflow import (
    Computed,
    Input,
    InvalidWorkflow,
    Step,
    Triggers,
    Workflow,
    path_of,
    slot_of,
)

__all__ = [
    "Call",
    "Computed",
    "Ended",
    "Failure",
    "Input",
    "InvalidWorkflow",
    "Jobs",
    "LocalEngine",
    "Progress",
    "RunFilter",
    "RunRecord",
    "RunStatus",
    "RunStep",
    "Runs",
    "Signature",
    "Step",
    "StepCall",
    "StepRecord",
    "Triggers",
    "WaitRecord",
    "Waits",
    "Workflow",
    "check",
    "evaluate",
    "given_keys",
    "inputs_read",
    "is_template",
    "job_id",
    "json_schema",
    "link",
    "mermaid",
    "parse_workflow",
    "path_of",
    "slot_of",
]
