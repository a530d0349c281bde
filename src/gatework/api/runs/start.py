"""Starts a run: as the user asks, or once for each key, for a caller that may ask twice."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from gatework.agents import Budget
from gatework.api.runs.control import drive, existing, show
from gatework.api.runs.run import Run
from gatework.flow import Workflow
from gatework.plugins.registry.skills import BUILT_IN
from gatework.plugins.registry.workflows import workflow_files
from gatework.runtime.home import Home
from gatework.runtime.runner import OnProgress
from gatework.runtime.start.starter import Exists, Starter
from gatework.types import Json, Language, Phrase, Refused, derive_id

_KEY_CHARS = 200
_BAD_KEY = Phrase(
    "A key is one line of 1 to {most} characters. Choose another.",
    "key 应为一行文本，长度 1 到 {most} 个字符。请换一个。",
)
_UNKNOWN = Phrase(
    "{name!r} is not an installed workflow. Name one of: {names}.",
    "没有安装工作流 {name!r}。可选：{names}。",
)
_KEY_REUSED = Phrase(
    "The key {key!r} has started a run with other inputs. Use a new key.",
    "key {key!r} 已用其他输入启动过运行。请使用新的 key。",
)
_checked = WeakKeyDictionary[Home, dict[str, Workflow]]()


@dataclass(frozen=True)
class Started:
    """What a run was started with."""

    run: str
    workflow: Workflow
    inputs: dict[str, Json]


async def run(
    home: Home,
    workflow: str | Path,
    inputs: Mapping[str, Json],
    *,
    again: bool,
    budget: Budget | None,
    override: str,
    on_progress: OnProgress | None,
    ask: bool = False,
    routed: Json = None,
    language: Language | None = None,
) -> Run:
    create = partial(_starter(home, language).create, again=again, budget=budget, override=override)
    try:
        record = await asyncio.to_thread(create, workflow, inputs, ask=ask, routed=routed)
    except Exists as found:
        return await existing(home, found)
    await drive(home, record, on_progress=on_progress)
    return await show(home, record.id)


async def start_once(
    home: Home,
    workflow: str | Path,
    inputs: Mapping[str, Json],
    *,
    key: str,
    override: str = "",
    in_person: bool = False,
    ask: bool = False,
    routed: Json = None,
    again: bool = False,
    wait: bool = True,
    language: Language | None = None,
) -> Run:
    """Start a workflow once for each `key`, and return when it waits or ends.

    The same request again gives the same run, and goes on with it if it was interrupted.
    Links given `in_person` may lead to private hosts. With `ask`, missing inputs become
    questions. `routed` is the router's decision. Without `wait`, the run is left to `go_on`.
    """
    if not (key.strip() and key.isprintable() and len(key) <= _KEY_CHARS):
        raise Refused(_BAD_KEY.fill(most=_KEY_CHARS))
    request = derive_id(str(workflow), dict(inputs), *filter(None, [language]), length=32)
    starter, prepared = _starter(home, language), None
    earlier = partial(home.starts.under_key, key)
    try:
        # Outside the transaction, since the gate may wait for its alerts.
        if not earlier():
            prepared = await asyncio.to_thread(
                starter.prepare,
                workflow,
                inputs,
                again=again,
                in_person=in_person,
                routed=routed,
                override=override,
            )
            starter.refuse_unready(prepared, ask=ask)
    except Exists:
        if not earlier():
            raise
    with home.db.transaction():
        if (used := earlier()) is None:
            assert prepared is not None
            record = starter.record(prepared)
            home.starts.put_key(key, request, record.id)
        elif used[0] == request:
            record = home.find_run(used[1])
        else:
            raise Refused(_KEY_REUSED.fill(key=key), code="key-reused")
    if wait and record.status == "running":
        await drive(home, record)
    return await show(home, record.id)


def _starter(home: Home, language: Language | None) -> Starter:
    return Starter(home, replace(home.settings, lang=language) if language else None)


def started_with(home: Home, run: str) -> Started | None:
    """Return what `start_once` was given for a run, or None if the run began in another way."""
    record = home.find_run(run)
    if not home.starts.has_key(record.id):
        return None
    return Started(record.id, home.runs.workflow(record.id), record.inputs)


def startable(home: Home) -> dict[str, Workflow]:
    """Return the installed workflows that pass their checks, by the name that starts them."""
    skills = home.catalogue.skills()
    built_in = [skill for skill in skills if skill.folder.parent == BUILT_IN]
    own = [skill for skill in skills if skill not in built_in]
    fixed, theirs = workflow_files(built_in), workflow_files(own)
    names = {skill.name for skill in built_in}
    is_replaced = fixed.keys() & theirs.keys() or any(skill.name in names for skill in own)
    # The built-in ones cannot change, unless something of the user's stands in for a part of them.
    checked = {} if is_replaced else _checked.setdefault(home, {})
    found = {}
    for name in sorted(fixed | theirs):
        with suppress(Refused):
            found[name] = checked.get(name) or home.catalogue.workflow(name)[0]
    checked.update((name, one) for name, one in found.items() if name in fixed)
    return found


def startable_by_clients(home: Home) -> dict[str, Workflow]:
    """Return those of them that a client may start."""
    return {name: one for name, one in startable(home).items() if not one.internal}


def named_by_client(home: Home, name: str) -> Workflow:
    """Never by file: a workflow brings the Python that lies beside it."""
    workflows = startable_by_clients(home)
    if name not in workflows:
        message = _UNKNOWN.fill(name=name, names=", ".join(workflows))
        raise Refused(message, code="unknown-workflow")
    return workflows[name]
