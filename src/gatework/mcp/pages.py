"""Dividing a result that a client would cut, and keeping its later pages.

The first page has the result's own shape, with its longest parts cut short. Each later page has a
`value` that goes on `at` one place in it: a text or a list is extended, and an object gains fields.
"""

import json
import secrets
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass

from gatework.types import Json, Phrase, Refused

# For the fields that say where a page belongs and how to go on.
_FRAME_BYTES = 1000
_RESULTS_KEPT = 256
# English only: for the client's model.
_GOES_ON = (
    "This is page {number} of {count}, and the next goes on at {at}. Call read_more with "
    "`next_page` before you use this result."
)
_GONE = Phrase(
    "That page is not kept. Fetch the result again; for a run, use show_run.",
    "这一页已不再保留。请重新获取结果；如果是运行，请用 show_run。",
)

_Place = tuple[str | int, ...]


@dataclass(frozen=True)
class _Rest:
    """What is still to be sent of the value `at` a place. Of a list, `sent` items have gone."""

    at: _Place
    value: Json
    sent: int = 0


def size_of(value: Json) -> int:
    """The bytes of a value as clients show it to their model: compact JSON in UTF-8."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return len(text.encode(errors="replace"))


def start_of(text: str, room: int) -> str:
    """Return the longest start of `text` that takes at most `room` bytes; at least a character."""
    ends = range(1, min(len(text), room) + 1)
    return text[: bisect_right(ends, room, key=lambda end: size_of(text[:end])) or 1]


class Pages:
    """The later pages of the latest long results. A call that did work cannot be made again."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, dict[str, dict[str, Json]]] = OrderedDict()

    def first(self, result: dict[str, Json], most_bytes: int) -> dict[str, Json]:
        """Return `result` itself if it fits."""
        if size_of(result) <= most_bytes:
            return result
        parts = list(_divided(result, most_bytes - _FRAME_BYTES))
        pages = [parts[0][1], *({"at": list(at), "value": value} for at, value in parts[1:])]
        key = secrets.token_hex(6)
        for number, following in enumerate(pages[1:], 1):
            at = json.dumps(following["at"], ensure_ascii=False)
            notice = _GOES_ON.format(number=number, count=len(pages), at=at)
            onward = {"incomplete": notice, "next_page": f"{key}-{number + 1}"}
            pages[number - 1] = onward | pages[number - 1]
        self._kept[key] = {f"{key}-{number}": page for number, page in enumerate(pages, 1)}
        if len(self._kept) > _RESULTS_KEPT:
            self._kept.popitem(last=False)
        return pages[0]

    def later(self, page: str) -> dict[str, Json]:
        try:
            return self._kept[page.partition("-")[0]][page]
        except KeyError:
            raise Refused(_GONE) from None


def _divided(result: Json, room: int) -> Iterator[tuple[_Place, Json]]:
    due = [_Rest((), result)]
    while due:
        part, rests = _cut(due[0], room)
        yield due[0].at, part
        due[:1] = rests


def _cut(rest: _Rest, room: int) -> tuple[Json, list[_Rest]]:
    """Return as much as fits, and always something, with what then remains."""
    at, value = rest.at, rest.value
    if size_of(value) <= room or not value or not isinstance(value, str | list | dict):
        return value, []
    if isinstance(value, str):
        part = start_of(value, room)
        return part, [_Rest(at, value[len(part) :])] if len(part) < len(value) else []
    return _cut_list(rest, room) if isinstance(value, list) else _cut_object(rest, room)


def _cut_list(rest: _Rest, room: int) -> tuple[Json, list[_Rest]]:
    """An item is divided only if it is too long by itself."""
    part, rests, left = [], list[_Rest](), room - len("[]")
    for item in rest.value:
        if (left := left - size_of(item) - len(",")) < 0:
            break
        part.append(item)
    if not part:
        item, rests = _cut(_Rest((*rest.at, rest.sent), rest.value[0]), room - len("[]"))
        part.append(item)
    if others := rest.value[len(part) :]:
        rests.append(_Rest(rest.at, others, rest.sent + len(part)))
    return part, rests


def _cut_object(rest: _Rest, room: int) -> tuple[Json, list[_Rest]]:
    """Short fields go first, so that ids, states and the next step are on the first page."""
    part, rests, left = dict[str, Json](), list[_Rest](), room
    sizes = {name: size_of({name: value}) for name, value in rest.value.items()}
    for name in sorted(sizes, key=sizes.__getitem__):
        if sizes[name] <= left:
            part[name], left = rest.value[name], left - sizes[name]
            continue
        # A field is begun only where there is room for a good part of it.
        if not part or left > room // 4:
            inner = _Rest((*rest.at, name), rest.value[name])
            part[name], rests = _cut(inner, left - size_of({name: ""}))
        break
    if others := {name: value for name, value in rest.value.items() if name not in part}:
        rests.append(_Rest(rest.at, others))
    return {name: part[name] for name in rest.value if name in part}, rests
