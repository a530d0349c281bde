"""Inputs to start from: the strings in the tests, and the files that the tests build."""

import ast
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_BYTES = 40_000
# Stands before and after each name in an unpacked archive.
PART = b"\n\x1c"
_BUILDING = ("test_office*", "test_pdf*", "test_mail*", "test_page_archives*", "test_highlights*")
_BUILDING += ("test_markup*", "test_formats*")


def strings(*patterns: str) -> Iterator[bytes]:
    """Yield the strings in these Python files, and any other file whole."""
    for file in sorted(file for pattern in patterns for file in ROOT.glob(pattern)):
        if file.suffix != ".py" or not file.is_relative_to(ROOT / "tests"):
            yield file.read_bytes()
            continue
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value[5:]:
                yield node.value.encode(errors="ignore")


def built(out: Path) -> Iterator[bytes]:
    """Yield what the formats' tests hand to a parser. They are run once for each `out`."""
    folder = out / "built"
    if not folder.exists():
        folder.mkdir(parents=True)
        tests = [file for name in _BUILDING for file in (ROOT / "tests/sources").glob(name)]
        with tempfile.TemporaryDirectory() as scratch:
            command = ["pytest", "-q", "-p", __name__, "-m", "not corpus", "--basetemp", scratch]
            variables = {"FUZZ_SEEDS": str(folder), "PYTHONPATH": str(ROOT / "scripts")}
            subprocess.call([sys.executable, "-m", *command, *tests], env=os.environ | variables)
            for file in filter(Path.is_file, Path(scratch).rglob("*")):
                if file.stat().st_size <= MOST_BYTES:
                    _keep(folder, file.read_bytes())
    yield from map(Path.read_bytes, sorted(folder.iterdir()))


def pytest_configure() -> None:
    from gatework.sources import formats

    parse = formats.parse

    def recorded(data: bytes, hint: str) -> object:
        if len(data) <= MOST_BYTES:
            _keep(Path(os.environ["FUZZ_SEEDS"]), data)
        return parse(data, hint)

    formats.parse = recorded


def _keep(folder: Path, data: bytes) -> None:
    (folder / sha256(data).hexdigest()).write_bytes(data)


def unpacked(data: bytes) -> bytes:
    """Lay an archive's parts end to end, since a change to the packed bytes only breaks it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:
                return b""
            return b"".join(PART + n.encode() + PART + archive.read(n) for n in archive.namelist())
    except Exception:  # The tests also build archives that are damaged, in every way.
        return b""


def packed(data: bytes) -> bytes:
    pieces, file = data.split(PART)[1:], io.BytesIO()
    names = (name[:200].decode(errors="ignore") or "part" for name in pieces[::2])
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in dict(zip(names, pieces[1::2], strict=False)).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()
