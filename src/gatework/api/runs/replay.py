"""A run's record, replayed so that any step of any round can be looked at."""

import json
from collections import defaultdict
from pathlib import PureWindowsPath

from gatework.flow import RunRecord, Workflow, evaluate
from gatework.flow.journal import Journal
from gatework.flow.scheduler import Decision, EventKind
from gatework.flow.state import Cell
from gatework.store import Database
from gatework.types import GateworkError, Json

_WHOLE_LIST = 50


class Replay(Journal):
    """A journal that remembers superseded rounds, and what the step `watched` was given."""

    def __init__(
        self, db: Database, record: RunRecord, workflow: Workflow, watched: str = ""
    ) -> None:
        self.record, self.workflow, self._watched = record, workflow, watched
        self.given: Json = None
        self.events: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        # By a step's key, the number of the event that last started it.
        self.started_by: dict[str, int] = {}
        super().__init__(db, record.id, workflow, record.inputs)

    def _apply(self, kind: EventKind, key: str, text: str, lenient: bool = False) -> Decision:
        self.events[key].append((kind, text))
        if key == self._watched and kind != "skipped" and (cell := self.scheduler.live(key)):
            self.given = self.arguments(cell)
        decision = super()._apply(kind, key, text, lenient)
        self.started_by |= dict.fromkeys(decision.start, self._length - 1)
        return decision

    def given_to(self, key: str) -> Json:
        return Replay(self._db, self.record, self.workflow, key).given

    def arguments(self, cell: Cell) -> Json:
        step = cell.node.step
        if cell.fan and not step.repeat:
            texts = self._items[cell.key]
            return self._load(texts[0]) if step.called else [self._load(one) for one in texts]
        try:
            return evaluate(step.arguments, self.scope(cell)) or None
        except GateworkError:
            return step.arguments  # The step failed on this, and its error says why.

    def output(self, cell: Cell) -> Json:
        """A long list's results are read item by item, in its inner steps."""
        return None if cell.fan and cell.fan.count > _WHOLE_LIST else self._value(cell)

    def said(self, key: str, *kinds: str) -> list[Json]:
        return [self._load(text) for kind, text in self.events.get(key, ()) if kind in kinds]

    def small_result(self, cell: Cell, key: str) -> Json:
        """Return a step's result if it needs no loading and has `key` at any depth, else None."""
        text = self._texts[cell.key]
        return json.loads(text) if f'"{key}"' in text and '"$blob"' not in text else None

    def label(self, cell: Cell) -> str:
        parts = []
        for frame, fan in reversed(cell.frame.items()):
            if fan.is_list:
                parts.append(f"{frame.index + 1}. {_name(self.item(frame))}")
            elif fan.cell.node.step.repeat:
                parts.append(f"{fan.cell.node.step.name} ↻{frame.index + 1}")
        return " / ".join(parts)


def _name(item: Json) -> str:
    if isinstance(item, dict):
        if named := item.get("title") or item.get("name"):
            item = named
        elif location := item.get("location"):
            item = location if "://" in str(location) else PureWindowsPath(str(location)).name
    text = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:60]}…"
