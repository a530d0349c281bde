"""`ctx.workspaces`: edit and test a repository's files without touching the repository."""

from gatework.plugins.workspaces.run_program import Ran
from gatework.plugins.workspaces.workspaces import Workspaces

__all__ = ["Ran", "Workspaces"]
