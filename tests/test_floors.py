"""What import-linter cannot hold: who queries which table, and what is loaded when."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import gatework
from gatework import AsyncGatework, Context, Gatework

PACKAGE = Path(gatework.__file__).parent
OWNERS = sorted(path.parent.name for path in PACKAGE.glob("*/tables.py"))


@pytest.mark.parametrize("owner", OWNERS)
def test_a_table_is_queried_only_by_the_package_that_owns_it(owner):
    names = "|".join(table.name for table in import_module(f"gatework.{owner}.tables").TABLES)
    query = re.compile(rf"\b(FROM|INTO|UPDATE|JOIN) ({names})\b")

    users = [path for path in PACKAGE.rglob("*.py") if query.search(path.read_text("utf-8"))]

    assert {path.relative_to(PACKAGE).parts[0] for path in users} == {owner}


def test_every_path_that_the_architecture_names_exists():
    root = Path(__file__).parents[1]
    page = (root / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`(\w+/[\w/.]+)`", page)

    assert len(paths) > 30
    assert [one for one in paths if not ((PACKAGE / one).exists() or (root / one).exists())] == []


def test_listing_runs_loads_no_reader_effect_tool_or_router():
    program = "import sys, gatework; gatework.Gatework().runs(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    unused = "sources.reader|plugins.effect_kinds|plugins.context|router|api.admin|api.editor"

    assert "gatework.runtime.home" in done.stdout.decode().split()
    assert re.findall(rf"gatework\.({unused})", done.stdout.decode()) == []


def test_a_run_of_plain_steps_loads_no_model_reader_or_tool(tmp_path):
    file = tmp_path / "plain.yaml"
    file.write_text("name: plain\nsteps: {only: {uses: core.value, with: {value: 1}}}", "utf-8")
    program = (
        "import gc, sys, gatework; run = gatework.Gatework().run(sys.argv[1]);"
        "print(run.status, gc.isenabled(), *sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program, file], capture_output=True, check=True)
    unused = r"agents.backends|sources.reader|plugins.context|plugins.tools.toolbox|system.http"

    assert done.stdout.decode().startswith("done True ")
    assert re.findall(rf"gatework\.(?:{unused})|pydantic|jsonschema", done.stdout.decode()) == []


def test_the_public_classes_have_their_methods_in_sight():
    assert AsyncGatework.__bases__ == Context.__bases__ == (object,)


def test_the_consoles_methods_are_not_offered_but_still_answer_an_older_program(opened, save):
    gatework = opened()
    run = gatework.notes(save())

    assert not {"queue", "run_list"} & {*dir(gatework), *dir(Gatework), *dir(AsyncGatework)}
    assert [row.id for row in gatework.run_list()] == [run.id]
    assert gatework.queue().total == 1
    with pytest.raises(AttributeError, match="no_such_method"):
        gatework.no_such_method()
