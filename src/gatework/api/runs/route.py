"""A request in words: which workflow it asks for, and starting that workflow."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from time import monotonic

from gatework.agents import Budget
from gatework.api.routines.routine import Routine
from gatework.api.routines.times import local_zone
from gatework.api.runs import start, unused_words
from gatework.api.runs.run import Run
from gatework.flow import Workflow, parse_workflow
from gatework.plugins.registry.skills import BUILT_IN, installed_skills, translated_for
from gatework.plugins.registry.workflows import workflow_files
from gatework.router import (
    Attachment,
    Candidate,
    Decision,
    Disk,
    Router,
    Schedule,
    with_attachments,
)
from gatework.runtime.home import Home
from gatework.runtime.runner import OnProgress
from gatework.runtime.start.starter import Starter
from gatework.system.files import read_text
from gatework.text import language_of
from gatework.types import (
    SPACE,
    Json,
    Language,
    Phrase,
    Refused,
    joined,
    phrase_of,
    say,
    speaking,
    spoken_language,
)

UNRELATED = Path(__file__).parents[2] / "router" / "unrelated.requests.txt"
LONGEST = 2000
_BAD_SCHEDULE = "bad-schedule"
_TOO_LONG = Phrase(
    "A request has at most {most} characters. Put long text in a file, and name the file.",
    "请求最多 {most} 个字符。请把长文本存成文件，再写出文件名。",
)
_UNKNOWN = Phrase(
    "{name!r} is not on offer. Name one of: {names}.", "没有工作流 {name!r}。可选：{names}。"
)
_CHOSEN = Phrase("{name} was chosen by name.", "已指定 {name}。")
_AHEAD = Phrase("{name}: {reasons}.", "{name}：{reasons}。")
_CLOSE = Phrase("More than one workflow fits this request.", "不止一个工作流符合这个请求。")
_NONE = Phrase("No workflow clearly fits this request.", "没有明确符合这个请求的工作流。")
_REMEDY = Phrase(
    "Say it another way, or choose one with --workflow NAME:",
    "请换一种说法，或用 --workflow 名称 指定：",
)


@dataclass(frozen=True)
class Route:
    """With no `workflow`, `choices` describes those to choose from, the likeliest first.

    `problem` is why the workflow would not start as asked, such as a path that does not exist,
    and `code` is its kind. A request with a `cron` expression or a place to `watch` has one:
    `needs-yes`, if nothing else is wrong. Its `routine` is what a yes would add; that takes a
    look at the files.

    `unused` has the parts of the request that nothing will act on. If they could change what
    lands, the code is `needs-yes` too. `unclear_time` says what is wrong with a time that is past
    or ambiguous; its input is the first of `missing`, and the code is `needs-input`.
    `language` is the one that the result was asked for in.
    """

    workflow: str | None
    candidates: list[Candidate]
    inputs: dict[str, Json]
    missing: list[str]
    why: Phrase
    choices: dict[str, str]
    problem: str = ""
    code: str = ""
    cron: str = ""
    watch: str = ""
    routine: Routine | None = None
    unused: list[str] = field(default_factory=list)
    language: Language | None = None
    only_new: bool = False
    unclear_time: Phrase | None = None

    def as_json(self, language: Language = "en") -> dict[str, Json]:
        with speaking(language):
            routine = self.routine.as_json() if self.routine else None
        return {
            "workflow": self.workflow,
            "candidates": [candidate.workflow for candidate in self.candidates],
            "scores": {candidate.workflow: candidate.score for candidate in self.candidates},
            "inputs": self.inputs,
            "missing": self.missing,
            "why": self.why.say(language),
            "problem": self.problem or None,
            "code": (self.code or Refused.code) if self.problem else None,
            "routine": routine,
            "unused": self.unused,
            "language": self.language,
        }

    def refusal(self, language: Language) -> Refused:
        lines = [f"  {name}  {description}" for name, description in self.choices.items()]
        head = f"{self.why.say(language)} {_REMEDY.say(language)}"
        return Refused("\n".join([head, *lines]), code="not-routed")


def route(
    home: Home,
    request: str,
    *,
    workflow: str | None = None,
    look: bool = True,
    now: datetime | None = None,
    attachments: Sequence[Attachment] = (),
) -> Route:
    """A name in the request means the attachment of that name. The others are meant as well."""
    disk = _disk(home) if look else _no_disk(home)
    route = _route(home, request, workflow, disk, now, attachments)
    if route.cron or route.watch or route.code == _BAD_SCHEDULE:
        return _as_routine(home, route, request, workflow, look=look)
    if not (route.workflow and look):
        return route
    try:
        inputs, missing = Starter(home).preview(route.workflow, route.inputs)
    except Refused as error:
        return route if route.problem else replace(route, problem=say(error), code=error.code)
    known = {name: value for name, value in inputs.items() if value is not None}
    if route.unclear_time:
        known.pop(route.missing[0], None)
        missing = list(dict.fromkeys([route.missing[0], *missing]))
    return replace(route, inputs=known, missing=missing)


async def do(
    home: Home,
    request: str,
    *,
    workflow: str | None = None,
    again: bool = False,
    budget: Budget | None = None,
    override: str = "",
    on_progress: OnProgress | None = None,
    yes: bool = False,
    now: datetime | None = None,
) -> Run:
    route = _route(home, request, workflow, _disk(home), now)
    if route.cron or route.watch:
        route = _as_routine(home, route, request, workflow, look=True)
    elif yes and route.code == "needs-yes":
        route = replace(route, problem="", code="")
    if route.problem:
        raise Refused(route.problem, code=route.code or Refused.code)
    if route.workflow is None:
        raise route.refusal(language_for(home, request))
    run = await start.run(
        home,
        route.workflow,
        route.inputs,
        again=again,
        budget=budget,
        override=override,
        on_progress=on_progress,
        ask=True,
        routed={"request": request, **route.as_json()},
        language=route.language,
    )
    if not route.unused:
        return run
    notice = unused_words.notice(route.unused).say(language_for(home, request))
    return replace(run, remarks=[notice, *run.remarks])


def _as_routine(home: Home, route: Route, request: str, chosen: str | None, *, look: bool) -> Route:
    """Give it the problem that keeps every face from doing the work once instead."""
    from gatework.api.runs.routed_routine import RoutedRoutine

    if not route.workflow or (route.problem and route.code != "needs-yes"):
        return route
    language = language_for(home, request)
    routed = RoutedRoutine.of(home, route)
    inputs = installed_router(home.settings.home).workflows[route.workflow].inputs
    watched = [name for name, one in inputs.items() if route.watch and one.type == "paths"][:1]
    missing, routine = [name for name in route.missing if name not in watched], None
    try:
        if look:
            missing = routed.missing()
            routine = None if missing else routed.planned()
    except Refused as error:
        problem = phrase_of(error).say(language)
        return replace(route, missing=missing, problem=problem, code=error.code)
    if look and missing:
        problem = routed.needs_inputs(missing).say(language)
        return replace(route, missing=missing, problem=problem, code="needs-input")
    unused = unused_words.notice(route.unused) if route.unused else ""
    problem = joined([unused, routed.needs_yes(request, chosen)], SPACE).say(language)
    return replace(route, missing=missing, problem=problem, code="needs-yes", routine=routine)


def _route(
    home: Home,
    request: str,
    chosen: str | None,
    disk: Disk,
    now: datetime | None,
    attachments: Sequence[Attachment] = (),
) -> Route:
    language = language_for(home, request)
    if len(request) > LONGEST:
        raise Refused(_TOO_LONG.say(language, most=LONGEST))
    router = installed_router(home.settings.home)
    offered = router.workflows
    if chosen and chosen not in offered:
        message = _UNKNOWN.say(language, name=chosen, names=", ".join(offered))
        raise Refused(message, code="unknown-workflow")
    words, disk = with_attachments(request, disk, attachments) if attachments else (request, disk)
    decision = router.route(words, disk, chosen, now or datetime.now(local_zone()))
    name, ranked = decision.workflow, decision.candidates
    if name is None:
        names = [*(one.workflow for one in ranked), *(() if decision.close else offered)]
        choices = {one: _description(offered[one], language) for one in names}
        why = _CLOSE if decision.close else _NONE
        return _scheduled(Route(None, ranked, {}, [], why, choices), decision.schedule, language)
    declared, reading = offered[name].inputs, decision.reading
    missing = [k for k, one in declared.items() if one.required and k not in reading.inputs]
    why = _CHOSEN.fill(name=name) if chosen else _why(decision)
    route = Route(name, ranked, reading.inputs, missing, why, {})
    route = replace(route, unused=reading.unused, language=reading.language)
    if obstacle := unused_words.obstacle(offered[name], reading, request, chosen):
        route = replace(route, problem=obstacle[0].say(language), code=obstacle[1])
    if (time := reading.unclear_time) and route.code == "needs-input":
        missing = list(dict.fromkeys([time.input, *missing]))
        route = replace(route, missing=missing, unclear_time=time.cause())
    return _scheduled(route, decision.schedule, language)


def _scheduled(route: Route, schedule: Schedule | None, language: Language) -> Route:
    if schedule is None:
        return route
    if schedule.problem:
        problem = schedule.problem.say(language)
        return replace(route, missing=[], problem=problem, code=_BAD_SCHEDULE, unclear_time=None)
    watch = schedule.watch.value if schedule.watch else ""
    return replace(route, cron=schedule.cron, watch=watch, only_new=schedule.only_new)


def language_for(home: Home, request: str) -> Language:
    """Unless the settings name a language, a request in Chinese is answered in Chinese."""
    in_chinese = not home.settings.lang and language_of(request[:LONGEST]) == "zh"
    return "zh" if in_chinese else spoken_language()


def _description(workflow: Workflow, language: Language) -> str:
    return translated_for(workflow.file, workflow.description).say(language)


def _why(decision: Decision) -> Phrase:
    reasons = decision.candidates[0].reasons
    return _AHEAD.fill(name=decision.workflow, reasons=joined(reasons))


def installed_router(home: Path) -> Router:
    """A skill that is added or removed counts at once, and an edited file within a second."""
    names = tuple(entry.name for entry in _entries(str(home / "skills")))
    return _look(home, (names, int(monotonic())))


@lru_cache(maxsize=4)
def _look(home: Path, _when: object) -> Router:
    stamps = []
    for root in (home / "skills", BUILT_IN):
        for skill in _entries(str(root)):
            for entry in (skill, *_entries(f"{skill.path}/workflows")):
                try:
                    status = entry.stat()
                except OSError:
                    continue
                stamps.append((entry.path, status.st_mtime_ns, status.st_size))
    return _router(home, tuple(stamps))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


@lru_cache(maxsize=4)
def _router(home: Path, _stamps: object) -> Router:
    """Workflow files are parsed, not checked: checking would import every skill's Python."""
    files = workflow_files(installed_skills(home))
    workflows, requests = {}, {"": read_text(UNRELATED)}
    for name, file in sorted(files.items()):
        with suppress(Refused):
            workflows[name] = parse_workflow(read_text(file), str(file))
            requests[name] = read_text(file.with_suffix(".requests.txt"))
    return Router(workflows, requests)


def _disk(home: Home) -> Disk:
    try:
        names = [path.name for path in Path().iterdir()]
    except OSError:
        names = []
    # Unlike Path's, these never raise for an unknown `~name` or an impossible name.
    return Disk(
        names,
        lambda path: os.path.exists(os.path.expanduser(path)),  # noqa: PTH110, PTH111
        partial(_has_library, home),
    )


def _no_disk(home: Home) -> Disk:
    return Disk(has_library=lambda: bool(home.settings.vault or _landed_in(home)))


def _has_library(home: Home) -> bool:
    from gatework.library.contents import vaults_of

    return any(map(_entries, vaults_of(home.settings.vault, _landed_in(home))))


def _landed_in(home: Home) -> list[str]:
    from gatework.library.contents import Written

    return list(Written(home.db).vaults()) if home.has_record else []
