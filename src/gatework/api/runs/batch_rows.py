"""The rows of a batch, as given or from a JSON Lines file, checked before a run is recorded."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from gatework.system.files import absolute, read_any_text
from gatework.types import Json, Phrase, Refused

Rows: TypeAlias = str | Path | Iterable[Mapping[str, Json]]

_ROW_NUMBER = Phrase("Row {number}", "第 {number} 行")
_LINE = Phrase("{path}, line {number},", "{path} 第 {number} 行")
_NOT_JSON = Phrase("{where} is not JSON. {row}", "{where}不是 JSON。{row}")
_NO_OBJECT = Phrase("{where} is not an object. {row}", "{where}不是对象。{row}")
_NO_TEXT = Phrase("{where} has no text as its {name}. {row}", "{where}的 {name} 不是文本。{row}")
_NOT_STORABLE = Phrase(
    "{where} holds half a character, or an id that JSON cannot hold. {row}",
    "{where}含有残缺的字符，或 JSON 无法表示的 id。{row}",
)


def checked_rows(rows: Rows, fields: Mapping[str, bool], shape: Phrase) -> list[dict[str, Json]]:
    """Keep each row's `id` and text `fields`. One that is True may not be blank.

    `shape` tells how a row is written.
    """
    given: Iterable[tuple[Json, int, Phrase]]
    if isinstance(rows, str | Path):
        given = _read(absolute(rows), shape)
    else:
        given = ((row, n, _ROW_NUMBER.fill(number=n)) for n, row in enumerate(rows, 1))
    return [_row(row, number, where, fields, shape) for row, number, where in given]


def _read(path: Path, shape: Phrase) -> Iterator[tuple[Json, int, Phrase]]:
    # Not `splitlines`: a JSON string may hold U+2028 as it is.
    for number, line in enumerate(read_any_text(path).split("\n"), 1):
        if not line.strip():
            continue
        where = _LINE.fill(path=path, number=number)
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise Refused(_NOT_JSON.fill(where=where, row=shape), code="bad-row") from error
        yield row, number, where


def _row(
    row: Json, number: int, where: Phrase, fields: Mapping[str, bool], shape: Phrase
) -> dict[str, Json]:
    if not isinstance(row, Mapping):
        raise Refused(_NO_OBJECT.fill(where=where, row=shape), code="bad-row")
    for name, is_needed in fields.items():
        if not isinstance(row.get(name), str) or (is_needed and not row[name].strip()):
            raise Refused(_NO_TEXT.fill(where=where, name=name, row=shape), code="bad-row")
    kept = {"id": row.get("id", number)} | {name: row[name] for name in fields}
    try:
        json.dumps(kept, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, TypeError) as error:
        message = _NOT_STORABLE.fill(where=where, row=shape)
        raise Refused(message, code="bad-row") from error
    return kept
