"""Has `manage.py` check a model, write its migration, and apply it to a database in memory."""

import json
from pathlib import Path

from gatework import Context, Workspace

from ..formats import Table, file_text
from ..team_settings import Repository
from .probe import MARK, Built, answer

_PROBE = "gatework_probe.py"


async def build(
    ctx: Context, repository: Repository, space: Workspace, table: Table, column: str, seconds: int
) -> Built:
    script = file_text(Path(__file__).with_name("django_probe.py"))
    asked = {"file": table.file, "model": table.name, "column": column, "mark": MARK}
    ran = await ctx.workspaces.run(
        await ctx.workspaces.write(space, {_PROBE: script}),
        [
            *repository.tool,
            repository.inside("manage.py"),
            *("shell", "--verbosity", "0", "--command"),
            f"__import__('runpy').run_path('{_PROBE}')['main']()",
        ],
        env={"GATEWORK_PROBE": json.dumps(asked), "PYTHONDONTWRITEBYTECODE": "1"} | repository.env,
        timeout_seconds=seconds,
    )
    said, output = answer(ran)
    if said is None:
        return Built(False, ["manage.py makemigrations"], output)
    commands = [f"manage.py {words}" for words in said["ran"]]
    return Built(True, commands, output, said["columns"], said["files"])
