"""A run's title and outcome. They are worked out once for each time that the run moves."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from gatework.api.runs.outcome import Outcome, outcome_of
from gatework.api.runs.titles import file_names, title_of
from gatework.flow import RunRecord
from gatework.runtime.home import Home
from gatework.runtime.interruption import is_interrupted
from gatework.types import GateworkError, Json

_AT_ONCE = 200


@dataclass(frozen=True)
class Label:
    title: str
    request: str
    outcome: Outcome
    dismissed: bool


def labels_of(home: Home, runs: Sequence[str]) -> dict[str, Label]:
    """Return the labels by run. One that was pruned meanwhile has none."""
    # Read before the records: a run that moves in between is then labelled again.
    kept = home.runs.labels.of(runs)
    outdated = (home.runs.get(id) for id, one in kept.items() if one.label is None)
    made = {record.id: _made(home, record) for record in outdated if record}
    if made:
        with home.db.transaction():
            for id, (label, words) in made.items():
                outcome = label["outcome"]["name"]
                home.runs.labels.keep(id, kept[id].moved, label, outcome=outcome, words=words)
    return {
        id: Label(label["title"], label["request"], _outcome(home, id, label), one.dismissed)
        for id, one in kept.items()
        if (label := made[id][0] if id in made else one.label)
    }


def update_labels(home: Home) -> None:
    outdated = home.runs.labels.outdated()
    for start in range(0, len(outdated), _AT_ONCE):
        labels_of(home, outdated[start : start + _AT_ONCE])


def _outcome(home: Home, run: str, label: dict[str, Json]) -> Outcome:
    """A process that dies moves no run, so that is never kept."""
    kept = Outcome(**label["outcome"])
    record = home.runs.get(run) if kept.name == "running" else None
    return Outcome("interrupted") if record and is_interrupted(home, record) else kept


def _made(home: Home, record: RunRecord) -> tuple[dict[str, Json], str]:
    """Return a label as it is kept, and the words by which the run is found."""
    start = home.starts.get(record.id)
    routed = start.stages["load"].facts.get("routed") if start else None
    request = str((routed or {}).get("request") or "")
    try:
        workflow = home.runs.workflow(record.id)
        # A path that was not given, such as a setting's, is not what the run is about.
        names = file_names(workflow, start.request.given if start else record.inputs)
        title = title_of(workflow, record.inputs, names, request)
        outcome = outcome_of(home, record, workflow)
    except GateworkError:
        # One run whose record cannot be read must not hide the others.
        names, title, outcome = [], Path(record.folder).name, Outcome(record.status)
    label = {"title": _valid(title), "request": _valid(request), "outcome": asdict(outcome)}
    return label, " ".join([record.id, record.workflow, title, request, *names])


def _valid(text: str) -> str:
    """A file's name need not be valid Unicode, and a page must be."""
    return text.encode(errors="replace").decode()
