"""Everything a person can ask of Gatework, as coroutines.

Each method hands its work to a function that takes the opened home. Beyond starting and showing,
those are imported when they are first called, so that a command pays for what it uses.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

import gatework
from gatework import flow
from gatework.agents import Budget, OnText
from gatework.api.former_methods import former_method
from gatework.api.hosts import TEXT_TOKENS
from gatework.api.language import speaks_its_setting
from gatework.api.review.amending import settled
from gatework.api.runs import control, start
from gatework.api.runs.run import Run
from gatework.api.runs.summary import describe
from gatework.effects import Decider, Proposal
from gatework.runtime.brief_files import Batch
from gatework.runtime.home import Home
from gatework.runtime.runner import OnProgress
from gatework.runtime.settings import Settings
from gatework.runtime.start.input_types import Places, require_any
from gatework.runtime.waits import open_waits
from gatework.types import (
    Extraction,
    Json,
    Language,
    Problem,
    Wait,
    chosen_language,
    speaking,
    spoken_language,
)


@speaks_its_setting
class AsyncGatework:
    """One home and its settings. Keyword arguments are settings, and beat the environment.

    With `wait=False`, a decision is recorded and landed, and its run is left to `go_on`. The `Run`
    that comes back then lists no outputs, waits or failures: `show` has them.
    """

    def __init__(self, home: str | Path | None = None, **settings: Json) -> None:
        with speaking(chosen_language() or settings.get("lang")):
            self.settings = Settings.load({"home": home, **settings}, os.environ)
        self._given = settings

    @cached_property
    def _home(self) -> Home:
        return Home(self.settings, os.environ)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Let go of the database, the browser and the models."""
        if home := vars(self).pop("_home", None):
            await home.close()

    # Jobs

    async def run(
        self,
        workflow: str | Path,
        inputs: Mapping[str, Json] | None = None,
        *,
        ask: bool = False,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Start a workflow, by name or by file, and return when it waits or ends.

        If its target is in progress or done, that run is returned with `existing` set. With `ask`,
        missing inputs become questions. `override` is the reason for passing a closed gate.
        """
        return await start.run(
            self._home,
            workflow,
            inputs or {},
            ask=ask,
            again=again,
            budget=budget,
            override=override,
            on_progress=on_progress,
        )

    async def do(
        self,
        request: str,
        *,
        workflow: str | None = None,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
        yes: bool = False,
    ) -> Run:
        """Start the workflow that a request asks for. Inputs that it lacks become questions.

        Words that nothing acts on are named in the run's `remarks`. If they could change what
        lands, it is refused as `needs-yes`, unless you pass `yes`. That adds no routine.
        """
        from gatework.api.runs.route import do

        return await do(
            self._home,
            request,
            workflow=workflow,
            again=again,
            budget=budget,
            override=override,
            on_progress=on_progress,
            yes=yes,
        )

    async def route(
        self, request: str, *, workflow: str | None = None, look: bool = True
    ) -> gatework.Route:
        """Say which workflow a request asks for, with what, and why. Nothing is started.

        Without `look`, only the words count: none of the user's files is looked at, and no input
        is inferred.
        """
        from gatework.api.runs.route import route

        return route(self._home, request, workflow=workflow, look=look)

    async def notes(
        self,
        *sources: str | Path,
        to: str | Path | None = None,
        selection: gatework.Selection | None = None,
        depth: Literal["brief", "normal", "full"] | None = None,
        keep_text: bool | None = None,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Propose a note for each source. Nothing reaches `to` before `approve`.

        `depth` is how much a note holds, and `keep_text` saves the source's full text beside it.
        Both default to their settings in `[skills.notes]`.
        """
        chosen = {"depth": depth, "keep_text": keep_text}
        inputs = {
            "sources": sources,
            "to": to,
            "selection": asdict(selection or gatework.Selection()),
            **{name: value for name, value in chosen.items() if value is not None},
        }
        return await self.run(
            "notes", inputs, again=again, budget=budget, override=override, on_progress=on_progress
        )

    async def ask(
        self,
        question: str,
        *,
        within: Places = (),
        follows: str = "",
        save: bool = False,
        to: str | Path | None = None,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Answer from the library, or from the files and folders `within`. `outputs` is the answer.

        `follows` names the run of an earlier question, or is `last`. With `save`, the answer is
        proposed as a note in `to`, by default the vault.
        """
        from gatework.api.runs.questions import following

        inputs = following(self._home, follows) if follows else {}
        inputs |= {"question": question, "save": save, "to": to}
        inputs |= {"within": within} if within else {}
        return await self.run(
            "ask", inputs, again=again, budget=budget, override=override, on_progress=on_progress
        )

    async def ask_batch(
        self,
        rows: str | Path | Iterable[Mapping[str, Json]],
        *,
        within: Places = (),
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Answer rows of `id` and `question`, or a JSON Lines file of them, into `answers`."""
        from gatework.api.runs.batch_rows import checked_rows
        from gatework.api.runs.questions import ROW

        inputs = {"rows": checked_rows(rows, {"question": True}, ROW), "within": within or None}
        return await self.run(
            "ask-batch",
            inputs,
            again=again,
            budget=budget,
            override=override,
            on_progress=on_progress,
        )

    async def compare(
        self,
        old: str | Path,
        new: str | Path,
        *,
        question: str = "",
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Report what changed between two versions of a document, and what both still say."""
        require_any(old, new)
        inputs = {"old": old, "new": new, "question": question or None}
        return await self.run(
            "compare",
            inputs,
            again=again,
            budget=budget,
            override=override,
            on_progress=on_progress,
        )

    async def site(
        self,
        resume: str | Path,
        *,
        job: str | Path | None = None,
        materials: Sequence[str | Path] = (),
        to: str | Path | None = None,
        defaults: bool = False,
        builders: Literal["one", "several", "self"] = "one",
        branch: str = "",
        repository: str | Path | None = None,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Propose a personal website. It asks about facts and design first, unless `defaults`."""
        require_any(resume)
        inputs = {
            "resume": resume,
            "job": job,
            "materials": materials or None,
            "to": to,
            "defaults": defaults,
            "builders": builders,
            "branch": branch,
            "repository": repository,
        }
        return await self.run(
            "site", inputs, again=again, budget=budget, override=override, on_progress=on_progress
        )

    async def verify(
        self,
        file: str | Path,
        against: str | Path | Sequence[str | Path],
        *,
        report: str | Path | None = None,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> gatework.Verification:
        """Split a text into claims, and hold each against files, folders and links.

        `report` names an HTML file for the text with its verdicts. If the run waits, only the
        run's folder gets the report, once there are verdicts.
        """
        from gatework.api.runs.verification import verify

        return await verify(
            self._home,
            file,
            against,
            report=report,
            again=again,
            budget=budget,
            override=override,
            on_progress=on_progress,
        )

    async def verify_batch(
        self,
        rows: str | Path | Iterable[Mapping[str, Json]],
        *,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> gatework.Verification:
        """Check rows of `id`, `source` (as text) and `claim`, or a JSON Lines file of them."""
        from gatework.api.runs.verification import verify_batch

        return await verify_batch(
            self._home, rows, again=again, budget=budget, override=override, on_progress=on_progress
        )

    async def chat(
        self,
        agent: str,
        message: str,
        *,
        conversation: str = "",
        grants: Iterable[str | Path] = (),
        again: bool = False,
        on_text: OnText | None = None,
    ) -> gatework.ChatReply:
        """Say one thing to an agent. `conversation` goes on with a chat: its id, or `last`.

        The agent's file tools may read `grants`, each known to it by its file or folder name.
        """
        from gatework.api.chat import chat

        return await chat(
            self._home,
            agent,
            message,
            conversation=conversation,
            grants=grants,
            again=again,
            on_text=on_text,
        )

    # Sources

    async def sources(
        self, *locations: str | Path, selection: gatework.Selection | None = None
    ) -> gatework.Collection:
        """List what would be read, opening lists but no page."""
        from gatework.api.sources import sources

        return await sources(self._home, locations, selection)

    async def extract(self, source: str | Path) -> Extraction:
        """Return one source's text, or why it has none. A list is read as the text that it is."""
        from gatework.api.sources import extract

        return await extract(self._home, source, in_person=True)

    async def estimate(self, collection: gatework.Collection) -> gatework.Estimate:
        """Read a sample of the files, and assume a usual length for each link."""
        from gatework.api.sources import estimate

        return await estimate(self._home, collection, "notes")

    async def search(
        self, text: str, *, limit: int = 20, within: Places = ()
    ) -> list[gatework.Hit]:
        """Find the notes and sources that have every word, or else the nearest, best first.

        Quotes and operators are plain text. `within` names files and folders to search instead.
        """
        from gatework.api.search import search

        return (await search(self._home, text, limit=limit, within=within))[0]

    async def index(self, within: Places = ()) -> gatework.Coverage:
        """Bring the library's index up to date, and wait for all of its vectors."""
        from gatework.api.search import index

        return await index(self._home, within)

    async def log_in(self, url: str = "") -> None:
        """Open Gatework's own browser profile, and return when the user closes the window."""
        from gatework.sources.browser import log_in

        await log_in(self.settings.browser_settings(), url)

    # Review

    async def waits(self, run: str | None = None) -> list[Wait]:
        """Return what waits for a person: proposals with doubts first, and otherwise the oldest."""
        id = None if run is None else self._home.find_run(run).id
        return await asyncio.to_thread(open_waits, self._home, id)

    async def proposals(self, run: str) -> list[Proposal]:
        """Return a run's proposals, whether they wait or have been decided."""
        return self._home.proposals.of_run(await settled(self._home, run))

    async def approve(
        self,
        *shown: str | Wait,
        keep: Sequence[str] = (),
        by: Decider | None = None,
        wait: bool = True,
    ) -> Run:
        """Land proposals and go on with their runs. Returns the run of the last one.

        Given a `Wait`, only the change that it showed is approved. `keep` adds options to a single
        proposal. Raises `NotLanded` if a target had changed or could not be written.
        """
        from gatework.api.review import decisions

        return await decisions.approve(self._home, *shown, keep=keep, by=by, wait=wait)

    async def approve_all(self, run: str, *, by: Decider | None = None) -> Run:
        """Approve every proposal of `run` that waits now."""
        from gatework.api.review import decisions

        return await decisions.approve_all(self._home, run, by=by)

    async def reject(
        self, *shown: str | Wait, why: str = "", by: Decider | None = None, wait: bool = True
    ) -> Run:
        """Drop proposals. With `why`, each is made again with that feedback."""
        from gatework.api.review import decisions

        return await decisions.reject(self._home, *shown, why=why, by=by, wait=wait)

    async def edit(
        self,
        shown: str | Wait,
        edit: str | Mapping[str, Json],
        *,
        by: Decider | None = None,
        wait: bool = True,
    ) -> Run:
        """Have a proposal made again from your own wording.

        `edit` has the `points` to keep, each an `id` and a `claim`, and may have a `category`; or
        it has `text`, or is that text, as its review says. A note's points are verified again, and
        a post keeps your words. No writer is asked, and no round of feedback is used.
        If a note's or a post's check fails, the earlier version waits again, with a `failed_redo`.
        """
        from gatework.api.review import decisions

        return await decisions.edit(self._home, shown, edit, by=by, wait=wait)

    async def undo(self, id: str, *, by: Decider | None = None) -> Run | None:
        """Take back what a proposal landed. Returns its run, unless that has been pruned.

        The id of a note names its latest version.
        """
        from gatework.api.review import decisions

        return await decisions.undo(self._home, id, by=by)

    async def restore(self, id: str, *, by: Decider | None = None) -> Run | None:
        """Land a file again that was undone, dropped or deleted. This is an approval.

        The id of a note names its latest version. Returns its run, unless that has been pruned.
        """
        from gatework.api.review import decisions

        return await decisions.restore(self._home, id, by=by)

    async def resolve(self, id: str, *, happened: bool, by: Decider | None = None) -> Run:
        """Say whether an effect of unknown outcome took place, and go on with its run.

        One that did not is offered for approval again.
        """
        from gatework.api.review import decisions

        return await decisions.resolve(self._home, id, happened=happened, by=by)

    async def answer(self, id: str, text: str, *, wait: bool = True) -> Run:
        """Answer a question or a brief, and go on. An answer never settles an approval."""
        from gatework.api.review.answers import answer

        return await answer(self._home, id, text, wait=wait)

    async def go_on(self, run: str) -> Run:
        """Take a run on until it waits or ends. Unlike `resume`, this tries nothing again."""
        return await control.go_on(self._home, [self._home.find_run(run).id])

    # Hosts

    async def briefs(self, run: str) -> list[Batch]:
        """Return the run's open briefs in batches, with their files written."""
        from gatework.api.hosts.briefs import briefs

        return await briefs(self._home, run)

    async def answer_many(self, answers: Mapping[str, str]) -> gatework.Answered:
        """Keep each valid answer, by its wait's id, and go on. Returns the run of the last one."""
        from gatework.api.review.answers import answer_many

        return await answer_many(self._home, answers)

    async def answer_all(self, run: str) -> gatework.Answered:
        """Take every `answer_file` of the run's open briefs that has been written."""
        from gatework.api.hosts.briefs import answer_all

        return await answer_all(self._home, run)

    async def paste(
        self,
        run: str,
        reply: str | None = None,
        *,
        tokens: int = TEXT_TOKENS,
        language: Language | None = None,
    ) -> gatework.Pasted:
        """Take a chat window's `reply`, if one is given, and return the text to paste next.

        Complete, valid answers are kept. The rest are asked for again, with what to mend.
        """
        from gatework.api.hosts.paste import paste

        return await paste(self._home, run, reply, tokens=tokens, language=language)

    # Runs

    async def show(self, run: str) -> Run:
        """Return a run by its id, the start of its id, or `last`."""
        return await control.show(self._home, await settled(self._home, run))

    async def runs(self, limit: int | None = None) -> list[Run]:
        """Return the runs, newest first."""
        return [describe(self._home, record) for record in self._home.runs.list(limit=limit)]

    async def board(self, *, all: bool = False) -> gatework.Board:
        """Return what is under way or waits, with the latest runs that ended, or `all` of them."""
        from gatework.api.runs.board import board

        return await asyncio.to_thread(board, self._home, all)

    async def report(self, run: str) -> bytes:
        """Return the saved report's bytes. Raises if the file was changed or removed since."""
        return control.report(self._home, run)

    async def trace(self, id: str) -> gatework.Trace:
        """Trace a run, a proposal, a note or a conversation, by its id or the start of it."""
        from gatework.api.trace.provenance import trace

        return await trace(self._home, id)

    async def resume(
        self,
        run: str,
        *,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
        model: str | None = None,
        verifier_model: str | None = None,
    ) -> Run:
        """Go on with an interrupted run, trying failed steps again. Finished steps are kept.

        `budget` sets new totals: what the run has spent still counts. The run keeps the models
        that it began with, unless `model` or `verifier_model` names another.
        """
        run = await settled(self._home, run)
        return await control.resume(
            self._home, run, budget, override, on_progress, model, verifier_model
        )

    async def cancel(self, run: str) -> Run:
        """Stop a run and withdraw what waits. What has landed stays."""
        return await control.cancel(self._home, run)

    # Routines

    async def add_routine(
        self,
        name: str,
        workflow: str | Path,
        inputs: Mapping[str, Json] | None = None,
        *,
        at: str = "",
        cron: str = "",
        watch: str | Path | None = None,
        budget: Budget | None = None,
        only_new: bool = False,
    ) -> gatework.Routine:
        """Have a workflow start daily `at` HH:MM, by `cron`, or when what you `watch` changes.

        `budget` is for each day. With `only_new`, what is in the watched place now is left alone.
        """
        from gatework.api.routines.manage import Terms, add

        terms = Terms(at=at, cron=cron, watch=watch, budget=budget, only_new=only_new)
        return await asyncio.to_thread(add, self._home, name, workflow, inputs or {}, **terms)

    async def routines(self) -> list[gatework.Routine]:
        """Return the routines by name, each with its next time and its last run."""
        from gatework.api.routines.routine import routines

        return await asyncio.to_thread(routines, self._home)

    async def remove_routine(self, name: str) -> None:
        """End a routine. Its runs stay, with whatever they have waiting."""
        from gatework.api.routines.manage import remove

        remove(self._home, name)

    async def run_routines(self, name: str = "") -> list[Run]:
        """Start what is due, or the routine `name` at once. Returns those runs when they rest."""
        from gatework.api.routines.service import run_due

        return await run_due(self._home, name)

    # Workflows and skills

    async def check(self, *paths: str | Path) -> list[Problem]:
        """Return the faults in workflows, cards or skill folders; by default, in all installed."""
        catalogue = self._home.catalogue
        return list(catalogue.problems(catalogue.files(map(Path, paths))))

    async def schema(self) -> dict[str, Json]:
        """Return the JSON Schema of a workflow file, for editors."""
        return flow.json_schema()

    async def graph(self, workflow: str | Path) -> str:
        """Return a workflow, by name or by file, as a Mermaid flowchart."""
        return flow.mermaid(self._home.catalogue.workflow(workflow)[0])

    async def skills(self) -> list[gatework.SkillInfo]:
        """Return the user's skills, then the built-in ones that they do not replace."""
        from gatework.api.admin.skills import skills

        return skills(self._home)

    async def install_skills(
        self, *names: str, to: str | Path | None = None, scope: str = "", host: str = ""
    ) -> list[gatework.Installed]:
        """Copy skills, by default all, into `to` or to where hosts look. Edits are kept."""
        from gatework.api.admin.skills import install_skills

        return install_skills(self._home, names, to, scope, host)

    async def new_skill(self, name: str) -> Path:
        """Make a small working skill in the home, and return its folder."""
        from gatework.api.admin.skills import new_skill

        return new_skill(self._home, name)

    # The home

    async def set_up(self, /, *, keys: Mapping[str, str] = {}, **changes: Json) -> Settings:
        """Test the model, then save these settings for every later use of this home.

        `keys`, by their variables' names, go into the system's credential store; "" removes one.
        What this object has already opened, such as its database, browser and MCP servers, keeps
        its settings until `close`.
        """
        from gatework.api.admin.setup import set_up

        self.settings = self._home.settings = await set_up(self.settings, changes, keys)
        return self.settings

    async def doctor(self, *, language: Language | None = None) -> list[gatework.Finding]:
        """Try the home, the vault, the skills, the browser, the models and the extras."""
        from gatework.api.admin.doctor import examine

        with speaking(language):
            return await examine(self.settings, spoken_language())

    async def backup(self, folder: str | Path | None = None) -> gatework.Backup:
        """Copy the home into a new folder inside `folder`, by default the home's `backups`.

        The copy is itself a home. Other commands may go on meanwhile. It lacks the vault, kept
        keys and the browser's logins, and on PostgreSQL the record.
        """
        from gatework.api.admin.backup import backup

        return await backup(self.settings, folder)

    async def recover(self, backup: str | Path) -> gatework.Recovered:
        """Put a backup's record in place of the home's, and bring back the files that it lacks.

        The record that is replaced is kept. Refuses while another program has the home open.
        """
        from gatework.api.admin.backup import recover

        return await recover(self.settings, backup, self.close)

    async def prune(self, older_than_days: float = 30, *, dry_run: bool = False) -> gatework.Pruned:
        """Free the runs that ended longer ago, with their folders, and older cache and uploads.

        A run that waits, runs or has an effect of unknown outcome stays, as does what has landed,
        and the latest version of a note that was dropped or undone.
        """
        from gatework.api.admin.prune import prune

        return await prune(self._home, older_than_days, dry_run)

    async def add_token(self, name: str, role: str) -> str:
        """Make a token for a person and return it. It cannot be shown again."""
        from gatework.api.admin.tokens import add_token

        return add_token(self._home, name, role)

    async def tokens(self) -> list[gatework.Holder]:
        """Return who has a token, oldest first."""
        from gatework.api.admin.tokens import tokens

        return tokens(self._home)

    async def remove_token(self, name: str) -> None:
        """End a token, and every browser's sign-in with it, in all consoles at once."""
        from gatework.api.admin.tokens import remove_token

        remove_token(self._home, name)

    async def move_to(self, url: str) -> gatework.Moved:
        """Copy the record into an empty PostgreSQL database, and use that from now on.

        The URL is saved as given. The SQLite file stays as a backup, and runs' folders stay too.
        Refuses while a run is executing or another program has the home open.
        """
        from gatework.api.admin.move_to_postgres import move_to

        moved = await move_to(self._home, url, self.close)
        self.settings = replace(self.settings, database_url=url.strip())
        return moved

    async def work(self, on_message: Callable[[str], None] = print) -> None:
        """Take the cluster's steps until cancelled. `on_message` gets lines for a person."""
        from gatework.api.admin.cluster_worker import work

        await work(self._home, on_message)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            return former_method(self, name)


def home_of(client: AsyncGatework) -> Home:
    """For the faces, which call functions of `api` that programs may not rely on."""
    return client._home


def read_settings_again(client: AsyncGatework, chosen: Iterable[str] = ()) -> None:
    """For a face that stays open while the user changes what is saved.

    Flags and variables still win, except over the settings that were just `chosen` in that face.
    """
    for name in chosen:
        client._given.pop(name, None)
        os.environ.pop(f"GATEWORK_{name.upper()}", None)
    client._home.follow(Settings.load({**client._given, "home": client.settings.home}, os.environ))
    client.settings = client._home.settings
