"""Columns as a constant in Python, such as `COLUMNS = {"likes": int}`, read by `ast`."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from .tables import Table, Unreadable

_WORDS = ("columns", "fields", "schema")


def parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError) as error:
        raise Unreadable(str(error).replace("<unknown>, ", "")) from error
    except MemoryError as error:
        # This is how Python's parser says that an expression is nested too deeply.
        raise Unreadable(str(error) or type(error).__name__) from error


def assignments(body: Iterable[ast.stmt]) -> Iterator[tuple[str, ast.expr]]:
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from ((one.id, node.value) for one in targets if isinstance(one, ast.Name))


def read(path: str, text: str) -> Iterator[Table]:
    """`VIDEO_COLUMNS` declares `video`, and plain `COLUMNS` the dataset that names the file."""
    for name, value in assignments(parse(text).body):
        dataset, _, word = name.lower().rpartition("_")
        if word in _WORDS and isinstance(value, ast.Dict):
            columns = {
                key.value: str(type.value) if isinstance(type, ast.Constant) else ast.unparse(type)
                for key, type in zip(value.keys, value.values, strict=True)
                if isinstance(key, ast.Constant) and isinstance(key.value, str)
            }
            yield Table(dataset or PurePosixPath(path).stem, path, columns, ast.unparse(value))
