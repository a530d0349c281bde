"""The value that passes from step to step."""

import re
from dataclasses import dataclass
from pathlib import Path

from gatework import Context, Workspace
from gatework.text.charset import decode

from .declared_schemas import Job, filled
from .team_settings import Pipeline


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
    """`passed` lists each repository's commands, once all have passed on the final edits."""

    job: Job
    workspaces: dict[str, Workspace]
    turns: tuple[Turn, ...] = ()
    passed: dict[str, list[str]] | None = None


async def text_of(ctx: Context, workspace: Workspace, path: str) -> str:
    content = await ctx.workspaces.read(workspace, path) or b""
    return decode(content, path).replace("\r\n", "\n")


def file_text(path: Path) -> str:
    return re.sub("\r\n?", "\n", decode(path.read_bytes(), path))


async def declaring_texts(
    ctx: Context, pipeline: Pipeline, workspaces: dict[str, Workspace], dataset: str, source: str
) -> dict[str, str]:
    return {
        name: await text_of(ctx, workspaces[name], filled(one.declares, dataset, source))
        for name, one in pipeline.repositories.items()
    }
