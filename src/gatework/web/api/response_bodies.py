"""Describes what responses hold. The API's own `as_json` methods make them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from gatework.api import Task


class Error(BaseModel):
    code: str
    message: str


class Failed(BaseModel):
    error: Error


class Wait(BaseModel):
    """An approval also has `digest`, `preview`, `remarks` and `options`; a question, `choices`.

    An approval may have `doubts`, `changed_sources` and `failed_redo`.
    """

    model_config = ConfigDict(extra="allow")

    id: str
    run: str
    kind: Literal["approval", "question", "brief"]
    title: str


class Run(BaseModel):
    run: str
    workflow: str
    status: Literal["running", "waiting", "done", "failed", "cancelled"]
    folder: str
    outputs: dict[str, Any]
    waits: list[Wait]
    batches: list[dict[str, Any]]
    usage: dict[str, Any]
    model: str
    created: str
    error: str
    failures: list[dict[str, Any]]
    unknown: list[str]
    protocol: list[dict[str, Any]]
    existing: bool
    machine: str
    approved_with: list[dict[str, Any]]
    remarks: list[str]
    interrupted: bool


class Trace(BaseModel):
    run: str
    source: Any
    path: list[dict[str, Any]]
    tree: dict[str, Any]
    protocol: list[dict[str, Any]]


class Route(BaseModel):
    """With no `workflow`, `choices` describes those to choose from."""

    workflow: str | None
    candidates: list[str]
    scores: dict[str, float]
    inputs: dict[str, Any]
    missing: list[str]
    why: str
    problem: str | None
    routine: dict[str, Any] | None = None
    code: str | None = None
    unused: list[str] = []
    language: str | None = None
    choices: dict[str, str]


class Input(BaseModel):
    type: str
    required: bool
    about: str
    default: Any


class Workflow(BaseModel):
    name: str
    description: str
    inputs: dict[str, Input]


class Board(BaseModel):
    stages: dict[str, list[Task]]
    older: int
    routines: list[dict[str, Any]]


class Hit(BaseModel):
    title: str
    kind: Literal["note", "source"]
    path: str
    source: str
    snippet: str
    marks: list[tuple[int, int]]
    file: str = ""
    place: str = ""
    match: Literal["all", "some", "meaning"] = "all"


class Found(BaseModel):
    hits: list[Hit]


class Chat(BaseModel):
    model_config = ConfigDict(extra="allow")

    agent: str
    conversation: str
    output: Any
    calls: list[dict[str, Any]]
    run: Run | None


class Uploaded(BaseModel):
    paths: list[str]
    folder: str


class Captured(BaseModel):
    run: str
    code: Literal["new", "same", "resumed", "highlights", "selection", "unreadable", "rejected"]
    message: str
