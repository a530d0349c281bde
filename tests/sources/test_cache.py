import ast
import shutil
import sys
from importlib.metadata import packages_distributions

import pytest

from gatework.sources import cache

# These fetch a source or list its links. What they give is never cached as a document.
OUTSIDE = {"browser", "lists", "http_get.py"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (name.name.partition(".")[0] for name in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_readers_version_covers_every_library_that_a_reader_imports():
    paths = (cache._PACKAGE / "sources").rglob("*.py")
    readers = [p for p in paths if OUTSIDE.isdisjoint(p.relative_to(cache._PACKAGE).parts)]
    modules = {name for path in readers for name in imported(path)} - sys.stdlib_module_names
    installed = packages_distributions()

    used = {name.lower().replace("_", "-") for one in modules for name in installed.get(one, ())}

    assert "selectolax" in used
    assert used - {"gatework", "filelock", "lazy-loader"} - set(cache._PARSERS) == set()


@pytest.mark.parametrize(
    "changed", ["sources/inline_notation.py", "text/language.py", "selectolax"]
)
def test_the_readers_version_changes_with_their_code_or_a_library(changed, tmp_path, monkeypatch):
    for part in cache._OWN_CODE:
        shutil.copytree(cache._PACKAGE / part, tmp_path / part)
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path)
    before, version = cache.reader_version.__wrapped__(), cache._version

    if "/" in changed:
        (tmp_path / changed).write_text("", encoding="utf-8")
    monkeypatch.setattr(cache, "_version", lambda name: "99" if name == changed else version(name))

    assert cache.reader_version.__wrapped__() != before
