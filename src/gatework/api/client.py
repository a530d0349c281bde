"""Everything a person can ask of Gatework, as coroutines."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Literal

from gatework import flow
from gatework.agents import Budget
from gatework.api.admin.cluster_worker import Working
from gatework.api.admin.doctor import Finding, examine
from gatework.api.admin.move_to_postgres import Moving
from gatework.api.admin.prune import Pruning
from gatework.api.admin.setup import set_up
from gatework.api.admin.skills import Skills
from gatework.api.admin.tokens import Tokens
from gatework.api.chat import Chatting
from gatework.api.editor.step_view import Canvas
from gatework.api.hosts.briefs import Briefing
from gatework.api.hosts.paste import Pasting
from gatework.api.review.decisions import Deciding
from gatework.api.review.queue import Reviewing
from gatework.api.runs.board import Boarding
from gatework.api.runs.route import Routing
from gatework.api.runs.run import Run
from gatework.api.runs.run_list import Following
from gatework.api.runs.start import Starting
from gatework.api.runs.summary import describe
from gatework.api.runs.verification import Verifying
from gatework.api.search import Searching
from gatework.api.sources import Intake
from gatework.api.trace.lookup import Tracing
from gatework.runtime.catalogue import Catalogue
from gatework.runtime.runner import OnProgress
from gatework.runtime.settings import Settings
from gatework.runtime.start.input_types import require_any
from gatework.runtime.start.protocol import Exists
from gatework.sources import Selection
from gatework.types import Json, Language, Problem, Refused

# What the console, the command line and the MCP server need, and others may not rely on.
INTERNAL = frozenset(
    {
        *("workflow_of", "picture", "open_step", "workflow_files", "workflow_file"),
        *("check_draft", "save_workflow", "palette", "insert_step"),
        *("queue", "examine", "run_list", "run_row", "changes", "interrupted", "agents"),
        *("start", "started", "workflows", "read_source", "token_holder", "check_chat"),
    }
)


class AsyncGatework(
    Canvas,
    Tokens,
    Chatting,
    Pasting,
    Boarding,
    Briefing,
    Deciding,
    Following,
    Intake,
    Moving,
    Pruning,
    Reviewing,
    Routing,
    Searching,
    Skills,
    Starting,
    Tracing,
    Verifying,
    Working,
):
    """One home and its settings. Keyword arguments are settings, and beat the environment."""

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
        create = partial(
            self._runner.create, again=again, budget=budget, ask=ask, override=override
        )
        try:
            record = await asyncio.to_thread(create, workflow, inputs or {})
        except Exists as found:
            return await self._existing(found)
        await self._drive(record, on_progress=on_progress)
        return await self.show(record.id)

    async def notes(
        self,
        *sources: str | Path,
        to: str | Path | None = None,
        selection: Selection | None = None,
        again: bool = False,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Propose a note for each source. Nothing reaches `to` before `approve`."""
        inputs = {"sources": sources, "to": to, "selection": asdict(selection or Selection())}
        return await self.run(
            "notes", inputs, again=again, budget=budget, override=override, on_progress=on_progress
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

    async def report(self, run: str) -> bytes:
        """Return the saved report's bytes. Raises if the file was changed or removed since."""
        record = self._runner.find(run)
        self._runner.placing.require_here(record.id)
        return self._runner.views.report(record, self._runner.registry(record))

    async def runs(self, limit: int | None = None) -> list[Run]:
        """Return the runs, newest first."""
        return [describe(self._runner, record) for record in self._runner.runs.list(limit=limit)]

    async def resume(
        self,
        run: str,
        *,
        budget: Budget | None = None,
        override: str = "",
        on_progress: OnProgress | None = None,
    ) -> Run:
        """Go on with an interrupted run, trying failed steps again. Finished steps are kept.

        `budget` sets new totals: what the run has spent still counts.
        """
        record = self._runner.find(run)
        if record.status == "cancelled":
            raise Refused(f"Run {record.id} was cancelled. Start it anew.")
        try:
            free = self._runner.reopen(record, budget, override)
            free = free and await self._drive(record, retry_failed=True, on_progress=on_progress)
        except Exists as found:
            return await self._existing(found)
        if not free:
            raise Refused(
                f"Another process is already running {record.id}. "
                f"Follow it with `gatework show {record.id}`.",
                code="busy",
            )
        return await self.show(record.id)

    async def cancel(self, run: str) -> Run:
        """Stop a run and withdraw what waits. What has landed stays."""
        record, proposals = self._runner.find(run), self._runner.services.proposals
        with self._runner.services.db.transaction():
            self._runner.runs.cancel(record.id)
            for proposal in proposals.of_run(record.id):
                proposals.move(proposal, "superseded")
        self._runner.publish(record.id)
        await self._export(record.id)
        return await self.show(record.id)

    async def check(self, *paths: str | Path) -> list[Problem]:
        """Return the faults in workflows, cards or skill folders; by default, in all installed."""
        catalogue = Catalogue(self.settings.home)
        return list(catalogue.problems(catalogue.files(map(Path, paths))))

    async def schema(self) -> dict[str, Json]:
        """Return the JSON Schema of a workflow file, for editors."""
        return flow.json_schema()

    async def graph(self, workflow: str | Path) -> str:
        """Return a workflow, by name or by file, as a Mermaid flowchart."""
        return flow.mermaid(Catalogue(self.settings.home).workflow(workflow)[0])

    async def set_up(self, /, **changes: Json) -> Settings:
        """Test the model, then save these settings for every later use of this home."""
        return await set_up(self.settings, changes)

    async def doctor(self, *, language: Language | None = None) -> list[Finding]:
        """Try the home, the vault, the skills, the browser, the models and the extras."""
        return await examine(self.settings, language or self.settings.lang or "en")
