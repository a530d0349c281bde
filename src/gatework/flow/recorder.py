"""Writes what became of steps into a run's record. Both engines use it, inside a transaction."""

from gatework.flow.journal import Journal
from gatework.flow.runs import Runs
from gatework.flow.scheduler import Decision
from gatework.flow.step_runner import Outcome, failure
from gatework.flow.waits import Waits
from gatework.store import Database


class Recorder:
    def __init__(self, db: Database, run: str, journal: Journal) -> None:
        self._run = run
        self._runs = Runs(db)
        self._waits = Waits(db)
        self._journal = journal

    def record(self, outcome: Outcome, times: tuple[float, float] | None = None) -> Decision:
        """Append an outcome with its waits, unless its round has been superseded."""
        if not self._journal.accepts(outcome):
            return Decision()
        if outcome.kind == "waiting":
            try:
                self._waits.record(self._run, outcome.key, outcome.waits)
            except (TypeError, ValueError) as error:
                self._waits.close(self._run, outcome.key)
                return self.record(failure(outcome.key, error), times)
        elif outcome.kind != "woken" and self._journal.has_waited(outcome.key):
            self._waits.close(self._run, outcome.key)
        decision = self._journal.append(outcome, times)
        for key in decision.drop:
            self._waits.close(self._run, key)
        return decision

    def wake(self, answered: list[str]) -> list[str]:
        """Wake the steps that have an answer. Returns the steps to start."""
        starts = []
        for key in answered:
            cell = self._journal.scheduler.live(key)
            # A step under way may have missed the answer, so it is woken once it waits again.
            if cell is None or cell.state == "waiting":
                self._waits.mark_seen(self._run, key)
                starts += self.record(Outcome("woken", key)).start
        return starts

    def rest(self, halt: str) -> None:
        """Set the status of a run that goes no further. `halt` is why, if it was stopped."""
        top = self._journal.scheduler.top
        failed = next((cell for cell in top.cells.values() if cell.state == "failed"), None)
        error = halt or (f"{failed.key}: {self._journal.error(failed)}" if failed else "")
        # Steps may remain with no wait open, if the last one was settled a moment ago.
        if self._waits.any_open(self._run) or (top.unended and not halt):
            self._runs.set_status(self._run, "waiting", error)
        else:
            self._runs.set_status(self._run, "failed" if error else "done", error)
