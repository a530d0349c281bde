"""Runs in the project's own Python, under `manage.py shell`, in a copy of the repository.

It never opens the project's databases, and never writes outside the copy.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any


def main() -> None:
    from django.core.management import call_command
    from django.db import connections

    asked = json.loads(os.environ["GATEWORK_PROBE"])
    model = _model(Path(asked["file"]), asked["model"])
    app, name = model._meta.app_label, f"{model._meta.model_name}_{asked['column']}"
    call_command("check")
    files = _make_migrations(app, name)
    ran = ["check", f"makemigrations {app}"]
    if all(one.vendor == "sqlite" for one in connections.all()):
        for connection in connections.all():
            connection.close()
            connection.settings_dict["NAME"] = ":memory:"
        call_command("migrate", interactive=False, run_syncdb=True, verbosity=0)
        ran.append("migrate")
    fields = (*model._meta.concrete_fields, *model._meta.many_to_many)
    columns = {one.name: type(one).__name__ for one in fields}
    print(asked["mark"] + json.dumps({"columns": columns, "files": files, "ran": ran}))


# English only: these words stand in a program's output, beside Django's own.
def _model(file: Path, name: str) -> Any:
    from django.apps import apps

    for model in apps.get_models():
        defined = getattr(sys.modules.get(model.__module__), "__file__", None)
        if model.__name__ == name and defined and Path(defined).resolve() == file.resolve():
            return model
    raise SystemExit(
        f"Django did not load {name} from {file.as_posix()}. Is its app in INSTALLED_APPS? "
        "If the project is installed as a package, set PYTHONPATH under `env`."
    )


# English only: as above.
def _make_migrations(app: str, name: str) -> dict[str, str]:
    import importlib

    from django.core.management import call_command
    from django.core.management.commands import makemigrations
    from django.db.migrations.loader import MigrationLoader
    from django.db.migrations.writer import MigrationWriter

    top, written = Path.cwd().resolve(), []
    command = makemigrations.Command()
    write = command.write_migration_files

    def write_inside(changes: dict[str, list[Any]]) -> None:
        for migration in (one for listed in changes.values() for one in listed):
            path = Path(MigrationWriter(migration).path).resolve()
            if top not in path.parents:
                raise SystemExit(f"A migration would be written outside the repository: {path}")
            written.append(path)
        write(changes)

    command.write_migration_files = write_inside
    # That check would connect to the real database.
    MigrationLoader.check_consistent_history = lambda *_: None
    # The header holds the time, and the same edit should give the same commit.
    call_command(command, app, name=name, interactive=False, include_header=False)
    importlib.invalidate_caches()
    return {path.relative_to(top).as_posix(): path.read_text("utf-8") for path in written}
