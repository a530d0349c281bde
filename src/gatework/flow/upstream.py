"""Finds the steps that a step's work rests on, however indirectly.

- Of a list, a repeat or a call that came before, that is every inner step that stands.
- Of the lists that the step lies in, it is its own item and no other. An item that was taken from
  an earlier list's results rests on that one entry.
- Of a repeat that it lies in, the round before counts if `previous` is read, but not for a step
  that this round has done anew.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from gatework.flow.state import Cell, Frame
from gatework.flow.workflow import Step
from gatework.types import Json, derive_id

_T = TypeVar("_T")
# An entry, a step's result in it, and a key of that result.
_ENTRY_DEPTH = 2


@dataclass(frozen=True)
class Ended:
    """A step that came before. It was `bypassed` if a step ran with none of its `needs` met."""

    key: str
    step: Step
    state: str
    error: str = ""
    result: Json = None
    bypassed: bool = False


Examine: TypeAlias = Callable[[Ended], _T | None]


class Record(Protocol):
    def error(self, cell: Cell) -> str: ...

    def result(self, cell: Cell) -> Json: ...

    def item(self, frame: Frame) -> Json: ...


class Upstream:
    """It remembers what it has seen, so make a new one whenever steps are done again."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._found: dict[tuple[Examine[Any], Cell], list[Any]] = {}
        self._entries: dict[Cell, dict[str, list[Frame]]] = {}

    def find(self, cell: Cell, examine: Examine[_T]) -> list[_T]:
        """Return what `examine` has to say about each step that `cell` rests on."""
        around = cell.frame.items()
        owners = [cell, *(fan.cell for _, fan in around)]
        found = self._within(cell, examine) if cell.fan else []
        found = [*found, *(one for owner in owners for one in _bypassed(owner, examine))]
        todo = [*_before(cell), *_read_inside(cell)]
        for frame, fan in around:
            for source in _before(fan.cell):
                if fan.is_list and (entries := self._entries_with(source, frame)):
                    found += self._among(entries, examine)
                    todo += [*_before(source), *_read_inside(source)]
                else:
                    todo.append(source)
        reached = _closure(todo)
        reached += _earlier_rounds(cell, [*owners, *reached])
        reached.sort(key=_position)
        return found + [one for source in reached for one in self._within(source, examine)]

    def _within(self, cell: Cell, examine: Examine[_T]) -> list[_T]:
        if cell.state not in ("done", "skipped", "failed"):
            return self._among(cell.fan.standing, examine) if cell.fan else []
        if (examine, cell) not in self._found:
            found = self._among(cell.fan.standing, examine) if cell.fan else []
            # A step that failed through its inner steps has nothing to add to them.
            if not (cell.fan and cell.fan.failed):
                step = cell.node.step
                result = self._record.result(cell) if step.uses or step.called else None
                ended = Ended(cell.key, step, cell.state, self._record.error(cell), result)
                found += filter(None, [examine(ended)])
            self._found[examine, cell] = [*found, *_bypassed(cell, examine)]
        return self._found[examine, cell]

    def _among(self, frames: Iterable[Frame], examine: Examine[_T]) -> list[_T]:
        cells = (cell for frame in frames for cell in frame.cells.values())
        return [one for cell in cells for one in self._within(cell, examine)]

    def _entries_with(self, source: Cell, frame: Frame) -> list[Frame]:
        """Return the items of an earlier list whose results hold the item of `frame`."""
        if not (source.fan and source.fan.is_list and source.state == "done"):
            return []
        if source not in self._entries:
            index = self._entries[source] = defaultdict(list)
            for one, entry in zip(source.fan.frames, self._record.result(source), strict=True):
                for id in {derive_id(part, length=32) for part in _parts(entry, _ENTRY_DEPTH)}:
                    index[id].append(one)
        return self._entries[source].get(derive_id(self._record.item(frame), length=32), [])


def _parts(value: Json, depth: int) -> Iterator[Json]:
    # Equal numbers and empty values say nothing about where an item came from.
    if value and isinstance(value, str | list | dict):
        yield value
    if depth and isinstance(value, dict):
        for part in value.values():
            yield from _parts(part, depth - 1)


def _position(cell: Cell) -> list[tuple[int, int]]:
    """File order, so that a check comes before the steps that pass its verdicts on."""
    outer = _position(cell.frame.fan.cell) if cell.frame.fan else []
    return [*outer, (cell.frame.index, cell.node.position)]


def _before(cell: Cell) -> list[Cell]:
    return [cell.frame.find(name) for name in sorted(cell.node.after)]


def _read_inside(cell: Cell) -> list[Cell]:
    """Return the steps outside `cell` that its inner steps wait for."""
    inner = cell.node.inner
    return [cell.frame.find(name) for name in inner.outside] if inner and cell.fan else []


def _closure(cells: list[Cell]) -> list[Cell]:
    found = list(dict.fromkeys(cells))
    seen = set(found)
    for cell in found:
        for source in (*_before(cell), *_read_inside(cell)):
            if source not in seen:
                seen.add(source)
                found.append(source)
    return found


def _earlier_rounds(cell: Cell, reached: list[Cell]) -> Iterator[Cell]:
    for frame, fan in cell.frame.items():
        if fan.is_list or not frame.index:
            continue
        inside = [one for one in reached if any(frame is own for own, _ in one.frame.items())]
        # Not the step's own list: its other items are nothing to this one.
        owners = {outer.cell for _, outer in cell.frame.items()}
        readers = (part for one in inside for part in ([one] if one in owners else one.walk()))
        if any("previous" in reader.node.reads for reader in readers):
            anew = {one.node.step.name for one in inside if one.frame is frame}
            earlier = fan.frames[frame.index - 1].cells
            yield from (one for name, one in earlier.items() if name not in anew)


def _bypassed(cell: Cell, examine: Examine[_T]) -> Iterator[_T]:
    needs = [cell.frame.find(name) for name in cell.node.step.needs] if cell.excused else []
    if cell.state != "skipped" and all(need.state != "done" for need in needs):
        skipped = (need for need in needs if need.state == "skipped")
        ended = (Ended(one.key, one.node.step, one.state, bypassed=True) for one in skipped)
        yield from filter(None, map(examine, ended))
