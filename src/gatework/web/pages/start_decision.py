"""What a request and its files come to: a workflow's filled form, a routine, or a choice."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from gatework.api.routines import times
from gatework.api.routines.routine import occasion
from gatework.api.routines.watched_files import watched_input
from gatework.api.runs.route import Route, route
from gatework.flow import Workflow
from gatework.router import Attachment, Disk, with_attachments
from gatework.router.paths_and_links import find_places
from gatework.types import Json, Phrase, Refused, say
from gatework.web.api.routed_routines import watchable
from gatework.web.pages.start_form import Form, form_of
from gatework.web.request_context import Visit


@dataclass(frozen=True)
class Decision:
    """With no `form`, `fitting` has the workflows that can take all the files and links.

    `absent` are the files that were named, but neither attached nor found. `when` and `first`
    describe a routine.
    """

    route: Route
    form: Form | None = None
    fitting: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    problem: str = ""
    when: Phrase | None = None
    first: datetime | None = None


def decide(
    console: Visit,
    request: str,
    attachments: Sequence[Attachment],
    chosen: str | None,
    offered: Mapping[str, Workflow],
) -> Decision:
    found = route(console.home, request, workflow=chosen, look=False, attachments=attachments)
    if found.workflow is None or found.workflow not in offered:
        fitting = [] if found.candidates else _fitting(console, request, attachments, offered)
        return Decision(found, fitting=fitting)
    if found.code == "bad-schedule":
        return Decision(found, problem=found.problem)
    workflow = offered[found.workflow]
    given, absent = _present(console, workflow, found.inputs)
    try:
        watched = [watched_input(workflow)] if found.watch else []
        when = _occasion(console, found)
    except Refused as error:
        return Decision(found, problem=say(error))
    form = form_of(
        found.workflow,
        workflow,
        console.home.settings,
        given,
        unsettled=found.missing[:1] if found.unclear_time else [],
        without=watched,
    )
    first = times.next_time(found.cron, datetime.now(times.local_zone())) if found.cron else None
    # The router's other problems are about unused words, which the page lists by itself.
    problem = say(found.unclear_time) if found.unclear_time else ""
    return Decision(found, form, [], absent, problem, when, first)


def like_run(console: Visit, run: str, name: str, workflow: Workflow) -> tuple[Form, list[str]]:
    """Return the form with what a run was given, and those of its files that cannot be read."""
    record = console.home.find_run(run)
    start = console.home.starts.get(record.id)
    # What was inferred, such as the day's date, or came from a setting is worked out anew.
    inputs = {
        key: json.dumps(value, ensure_ascii=False) if workflow.inputs[key].type == "json" else value
        for key, value in (start.request.given if start else record.inputs).items()
        if key in workflow.inputs and value is not None
    }
    given, absent = _present(console, workflow, inputs)
    return form_of(name, workflow, console.home.settings, given), absent


def _occasion(console: Visit, found: Route) -> Phrase | None:
    if not (found.cron or found.watch):
        return None
    return occasion(found.cron, found.watch and watchable(console, found.watch))


def _present(
    console: Visit, workflow: Workflow, inputs: Mapping[str, Json]
) -> tuple[dict[str, Json], list[str]]:
    """Return the inputs without the files that cannot be read, and those files."""
    given, absent = dict(inputs), []
    for name, value in inputs.items():
        if workflow.inputs[name].type in ("path", "paths"):
            places = value if isinstance(value, list) else [value]
            absent += [one for one in places if not _is_there(console, one)]
            given[name] = [one for one in places if one not in absent]
    return given, absent


def _is_there(console: Visit, place: str) -> bool:
    """What may not be read counts as absent, so nothing is learnt of other folders."""
    try:
        admitted = console.places.source(place)
    except Refused:
        return False
    return bool(re.search(r"://|[*?]", admitted)) or os.path.lexists(admitted)


def _fitting(
    console: Visit, request: str, attachments: Sequence[Attachment], offered: Mapping[str, Workflow]
) -> list[str]:
    """Return the workflows that can take all the files and links named, the best fit first."""
    places = find_places(*with_attachments(request, Disk(), attachments))[1]
    kinds = {kind for place in places if not place.bare for kind in place.kinds()}
    ranks = {}
    for name, workflow in offered.items():
        if shared := kinds.intersection(workflow.triggers.kinds):
            found = route(console.home, request, workflow=name, look=False, attachments=attachments)
            leaves_a_file = any(place.written in found.unused for place in places)
            if not leaves_a_file and (found.code == "needs-yes" or not found.problem):
                ranks[name] = (len(found.missing), -len(shared))
    return sorted(ranks, key=ranks.__getitem__)
