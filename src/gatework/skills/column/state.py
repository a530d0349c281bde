"""The value that passes from step to step."""

import asyncio
from dataclasses import dataclass, field, replace

from gatework import Context, Workspace
from gatework.text.charset import decode

from . import formats
from .formats import Declared, Table, file_text
from .team_settings import Pipeline, load

__all__ = ["Job", "Turn", "Work", "declared_in", "file_text", "filled", "pipeline_of", "text_of"]


@dataclass(frozen=True)
class Job:
    """The dataset must end on `source`, with the columns it had `before`, and `column` if named.

    `before` has each repository's declared names and types, and `built` those that its own tool
    found. `kinds` has its commonest kind of file, and `names` what it calls the dataset.
    """

    dataset: str
    source: str
    column: str
    type: str
    before: dict[str, dict[str, str]]
    kinds: dict[str, str]
    names: dict[str, str] = field(default_factory=dict)
    built: dict[str, dict[str, str]] = field(default_factory=dict)

    def name_in(self, repository: str) -> str:
        return self.names.get(repository, self.dataset)

    def fill(self, template: str, repository: str) -> str:
        return filled(template, self.name_in(repository), self.source)

    def table(self, pipeline: Pipeline, repository: str, declared: Declared) -> Table | None:
        """Return the dataset's declaration, which may lie in a folder named for its source."""
        template = pipeline.repositories[repository].declares
        for table in declared.called(self.name_in(repository)):
            named = formats.match_path(template, table.file) or {}
            if named.get("source", self.source) == self.source:
                return table
        return None


@dataclass(frozen=True)
class Turn:
    """One specialist's accepted edit. `summary` is its own word; the rest is code's."""

    role: str
    task: str
    summary: str
    attempts: int
    feedback: tuple[str, ...] = ()


@dataclass(frozen=True)
class Work:
    """`passed` lists each repository's commands, once all have passed on the final edits.

    `proofs` has what has passed on exactly which files, by a hash of both, so that it is not run
    again. `generated` has the files that a repository's own tool wrote.
    """

    job: Job
    workspaces: dict[str, Workspace]
    turns: tuple[Turn, ...] = ()
    passed: dict[str, list[str]] | None = None
    proofs: dict[str, list[str]] = field(default_factory=dict)
    generated: dict[str, list[str]] = field(default_factory=dict)

    def edited(self, space: Workspace) -> "Work":
        """Give `space` to every part of the pipeline that lies in its repository."""
        spaces = {
            name: space if one.repository == space.repository else one
            for name, one in self.workspaces.items()
        }
        return replace(self, workspaces=spaces, passed=None)


def filled(template: str, dataset: str, source: str) -> str:
    return template.replace("{dataset}", dataset).replace("{source}", source)


def pipeline_of(ctx: Context, work: Work) -> Pipeline:
    """Return the settings for the repositories that have the dataset."""
    return load(ctx.settings, ctx.home).only(work.workspaces)


async def text_of(ctx: Context, workspace: Workspace, path: str) -> str:
    content = await ctx.workspaces.read(workspace, path) or b""
    return decode(content, path).replace("\r\n", "\n")


async def declared_in(ctx: Context, pipeline: Pipeline, name: str, space: Workspace) -> Declared:
    pattern = pipeline.datasets.source if name == pipeline.leader else ""
    async with ctx.workspaces.folder(space) as top:
        return await asyncio.to_thread(formats.read, pipeline.repositories[name], top, pattern)
