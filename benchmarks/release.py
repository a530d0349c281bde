"""Release 0.1.0 as a peer: its source from this clone's history, on the installed libraries."""

import compileall
import io
import os
import subprocess
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMIT = "1b37194"


def environment(scratch: Path) -> dict[str, str]:
    """Return the environment in which `python -m gatework` is release 0.1.0."""
    folder = scratch / "release"
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", COMMIT, "src"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        # Or a run might pay for compiling either tree, where Python is told to keep no bytecode.
        for tree in folder, ROOT:
            compileall.compile_dir(tree / "src", quiet=1)
    return os.environ | {"PYTHONPATH": str(folder / "src")}
