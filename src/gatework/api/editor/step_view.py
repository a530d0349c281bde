"""The methods behind the canvas."""

import asyncio

from gatework.api.editor.palette import Insertion, Offer, insertion, offers
from gatework.api.editor.run_replay import Opened, Picture, Replay, opened, picture
from gatework.api.editor.workflow_files import Checked, Drafts, WorkflowFile
from gatework.api.runs.control import Base
from gatework.api.trace.spans import Span, conversation_trees
from gatework.flow import Workflow


class Canvas(Base):
    async def workflow_of(self, run: str) -> Workflow:
        """Return the run's own copy of its workflow."""
        return self._runner.runs.workflow(self._runner.find(run).id)

    async def picture(self, run: str) -> Picture:
        """Return how each of the run's steps stands."""
        return await asyncio.to_thread(lambda: picture(self._replay(run)))

    async def open_step(self, run: str, path: str, key: str = "") -> Opened:
        """Open a step such as `study.distil`, in the item and round that `key` names.

        Without a key, it is the item that most needs attention, in its latest round.
        """
        return await asyncio.to_thread(lambda: opened(self._replay(run), path, key, self._lineage))

    async def workflow_files(self) -> list[WorkflowFile]:
        """Return the installed workflows, the user's own first."""
        return Drafts(self.settings.home).files()

    async def workflow_file(self, name: str, *, new: bool = False) -> WorkflowFile:
        """Return a workflow to edit. With `new`, a free name gets a small one to start from."""
        return Drafts(self.settings.home).open(name, new=new)

    async def check_draft(self, name: str, text: str) -> Checked:
        """Check text as if it were saved as `name`. Only skills' own workflows are read."""
        return await asyncio.to_thread(Drafts(self.settings.home).check, name, text)

    async def save_workflow(self, name: str, text: str, version: str) -> WorkflowFile:
        """Save a sound workflow in the home, if the file is still at the `version` opened."""

        def save() -> WorkflowFile:
            with self._runner.services.db.lock_here("save-workflow", wait=True):
                return Drafts(self.settings.home).save(name, text, version)

        return await asyncio.to_thread(save)

    async def palette(self) -> list[Offer]:
        """Return the plugins and agents that a step can use."""
        return await asyncio.to_thread(offers, self.settings.home)

    async def insert_step(self, text: str, line: int, kind: str, name: str) -> Insertion:
        """Return the lines that add a plugin's or an agent's step after the step at `line`."""
        return await asyncio.to_thread(insertion, self.settings.home, text, line, kind, name)

    def _replay(self, run: str) -> Replay:
        record = self._runner.find(run)
        return Replay(self._runner.services.db, record, self._runner.runs.workflow(record.id))

    def _lineage(self, run: str, key: str) -> list[Span]:
        services = self._runner.services
        # One step's alone: a long list has thousands of conversations.
        query = "SELECT id FROM conversations WHERE run = ? AND step = ? ORDER BY created, id"
        found = (
            services.agents.conversation(r["id"]) for r in services.db.query(query, (run, key))
        )
        return [span for _, span in conversation_trees(one for one in found if one)]
