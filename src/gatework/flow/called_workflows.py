"""Joins a workflow to those that it calls, and keeps their texts with a run."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

from gatework.flow.parse import parse_workflow
from gatework.flow.workflow import InvalidWorkflow, Step, Workflow, line_of
from gatework.types import Phrase, Problem, Refused, say

# Given what a step names and the file that it is in, returns that workflow or raises `Refused`.
Find: TypeAlias = Callable[[str, str], Workflow]
# The calling file, the name that it uses, and the called workflow's text and file.
Call: TypeAlias = tuple[str, ...]

_CYCLE = Phrase(
    "Workflows call each other: {ring}. Use 'repeat' for a loop.",
    "工作流互相调用：{ring}。如需循环，请使用 'repeat'。",
)


def link(workflow: Workflow, find: Find) -> Workflow:
    """Return the workflow with all that it calls, or raise `InvalidWorkflow`."""
    return _Linker(find).workflow(workflow)


def calls_of(workflow: Workflow) -> list[Call]:
    """Return what `restore` needs besides the workflow's own text."""
    calls: list[Call] = []
    seen = [workflow]
    for caller in seen:
        for name, called in caller.calls().items():
            calls.append((caller.file, name, called.text, called.file))
            if called not in seen:
                seen.append(called)
    return calls


@lru_cache(maxsize=32)
def restore(text: str, file: str, calls: tuple[Call, ...]) -> Workflow:
    kept = {(name, caller): source for caller, name, *source in calls}
    return link(parse_workflow(text, file), lambda *call: parse_workflow(*kept[call]))


class _Linker:
    def __init__(self, find: Find) -> None:
        self._find = find
        self._callers: list[Workflow] = []
        self._linked: dict[str, Workflow] = {}

    def workflow(self, workflow: Workflow) -> Workflow:
        if workflow.file not in self._linked:
            self._callers.append(workflow)
            steps = self._steps(workflow.steps)
            self._callers.pop()
            same = steps is workflow.steps
            self._linked[workflow.file] = workflow if same else replace(workflow, steps=steps)
        return self._linked[workflow.file]

    def _steps(self, steps: dict[str, Step]) -> dict[str, Step]:
        """Return the same mapping if nothing in it calls a workflow, so that caches still hit."""
        changed = {}
        for name, step in steps.items():
            if step.workflow:
                changed[name] = replace(step, called=self._called(step, step.workflow))
            elif (inner := self._steps(step.steps)) is not step.steps:
                changed[name] = replace(step, steps=inner)
        return steps | changed if changed else steps

    def _called(self, step: Step, name: str) -> Workflow:
        caller = self._callers[-1]
        line = line_of(caller.lines, (*step.where, "workflow"))
        try:
            called = self._find(name, caller.file)
        except InvalidWorkflow:
            raise
        except Refused as error:
            raise InvalidWorkflow([Problem(caller.file, line, error.code, say(error))]) from error
        files = [one.file for one in self._callers]
        if called.file in files:
            ring = (one.name for one in (*self._callers[files.index(called.file) :], called))
            message = say(_CYCLE, ring=" -> ".join(ring))
            raise InvalidWorkflow([Problem(caller.file, line, "cycle", message)])
        return self.workflow(called)
