"""Has dbt or Django itself build a dataset, in a copy, and say which columns it then has."""

from gatework import Context, Workspace

from ..formats import Table
from ..team_settings import Repository
from . import dbt_build, django_migrations
from .probe import Built

__all__ = ["Built", "build", "protected"]


async def build(
    ctx: Context, repository: Repository, space: Workspace, table: Table, column: str, seconds: int
) -> Built:
    """`column` is the new one, or empty before any edit."""
    tool = dbt_build if repository.format == "dbt" else django_migrations
    built: Built = await tool.build(ctx, repository, space, table, column, seconds)
    return built


async def protected(ctx: Context, repository: Repository, base: Workspace) -> list[str]:
    """Return the committed files that no edit may change."""
    if repository.format == "dbt":
        return await dbt_build.protected(ctx, repository, base)
    if repository.format == "django":
        return [path for path in await ctx.workspaces.files(base) if "/migrations/" in f"/{path}"]
    return []
