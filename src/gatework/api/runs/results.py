"""What a run made, in the order in which its workflow wants it seen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from gatework.api.runs.files import run_files
from gatework.api.runs.kept_replays import failures_of
from gatework.api.runs.outcome import standing, unread_sources
from gatework.api.runs.titles import name_of
from gatework.effects import Proposal
from gatework.flow import Failure, RunRecord, Workflow
from gatework.plugins.registry.skills import translated_for
from gatework.plugins.step_remarks import StepRemarks
from gatework.runtime.home import Home
from gatework.types import GateworkError, Json, Phrase, phrase_of

_MOST_UNDECLARED = 12


@dataclass(frozen=True)
class Piece:
    """One thing to look at: a `file` of the run, or else an `output`."""

    title: Phrase
    file: str = ""
    output: str = ""


@dataclass(frozen=True)
class Results:
    """`summary` holds the outputs that stay in sight. `problem` says why there are no outputs.

    `machine` is set if the files are on another one.
    """

    pieces: list[Piece]
    summary: list[Json]
    outputs: dict[str, Json]
    folder: Path
    files: dict[str, Path]
    changes: list[Proposal]
    unread: list[dict[str, Json]]
    failures: list[Failure]
    remarks: list[Phrase]
    error: str
    problem: Phrase | None
    machine: str


def results_of(home: Home, run: str) -> Results:
    record = home.find_run(run)
    workflow, files = home.runs.workflow(record.id), run_files(home, record)
    try:
        outputs, problem = _outputs(home, record, workflow), None
    except GateworkError as error:
        # Its files, changes and failures can still be shown.
        outputs, problem = {}, phrase_of(error)
    pieces = list(_declared(workflow, outputs, files))
    if not workflow.results:
        pieces = list(_undeclared(outputs, files))
    beside = [one.output for one in workflow.results if not one.title]
    if all(one.output != "summary" for one in workflow.results):
        beside.insert(0, "summary")
    remarks = StepRemarks(home.db).of_run(record.id).values()
    there, at_rest = home.machines.elsewhere(record.id), record.status != "running"
    return Results(
        pieces=pieces,
        summary=[outputs[name] for name in beside if outputs.get(name) and at_rest],
        outputs=outputs,
        folder=home.machines.folder(record),
        files=files,
        changes=standing(home.proposals.of_run(record.id)),
        unread=unread_sources(home, record.id, workflow) if at_rest else [],
        failures=failures_of(home, record),
        remarks=[*dict.fromkeys(one for said in remarks for one in said)],
        error=record.error,
        problem=problem,
        machine=there.machine if there else "",
    )


def _outputs(home: Home, record: RunRecord, workflow: Workflow) -> dict[str, Json]:
    # They are costly to compute, and a run under way changes them all the time.
    if record.status == "running" or not home.starts.is_dispatched(record.id):
        return home.views.published(record.id, tuple(workflow.outputs))
    return home.views.outputs(record, home.registry_of(record))


def _declared(
    workflow: Workflow, outputs: Mapping[str, Json], files: Mapping[str, Path]
) -> Iterator[Piece]:
    for result in workflow.results:
        held_back = (result.when and not outputs.get(result.when)) or outputs.get(result.unless)
        if held_back or not result.title:
            continue
        title = translated_for(workflow.file, result.title)
        if _holds_something(outputs.get(result.output)):
            yield Piece(title, output=result.output)
        for pattern in result.files:
            names = [name for name in files if _matches(name, pattern)]
            for name in names:
                yield Piece(_told_apart(title, name, pattern) if names[1:] else title, file=name)


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or (name.count("/") == pattern.count("/") and fnmatchcase(name, pattern))


def _told_apart(title: Phrase, name: str, pattern: str) -> Phrase:
    """Add to the title what the pattern's star stands for."""
    own = name.removeprefix(pattern.partition("*")[0]).removesuffix(pattern.rpartition("*")[2])
    return Phrase(f"{title.en} · {own}", f"{title.zh} · {own}")


def _undeclared(outputs: Mapping[str, Json], files: Mapping[str, Path]) -> Iterator[Piece]:
    """Offer pages, then the views, then those of called workflows. Without any, the outputs."""
    named = {name_of(value) for value in outputs.values() if isinstance(value, str)}

    def rank(name: str) -> tuple[bool, bool, bool, float]:
        path = PurePosixPath(name)
        # Of several folders with a page, the last that was written is what the run came to.
        age = -files[name].stat().st_mtime if path.name == "index.html" else 0
        return name.startswith("steps/"), path.suffix != ".html", path.name not in named, age

    views = [
        name
        for name in files
        if "/" not in name or name.startswith("steps/") or _matches(name, "*/index.html")
    ]
    for name in sorted(views, key=rank)[:_MOST_UNDECLARED]:
        yield Piece(Phrase(name, name), file=name)
    if not any("/" not in name or name.endswith(".html") for name in views):
        made = [name for name in outputs if name != "summary" and _holds_something(outputs[name])]
        for name in sorted(made, key=lambda name: isinstance(outputs[name], int | float)):
            yield Piece(Phrase(name, name), output=name)


def _holds_something(value: Json) -> bool:
    return value not in (None, "", [], {})
