"""Where a victim can die. Gatework is wrapped from outside.

A point has a name, and lies just before or after something is made lasting: a commit in the record
or the index, a file, a message. A tick is any statement of SQL, so ticks are dense wherever there
is work. They place a random kill inside that work, however busy the machine is.
"""

import os
import re
import signal
import sqlite3
from pathlib import Path

from faults.log import note

from gatework.effects import Proposals
from gatework.store import Database

_WRITE = re.compile(r"(?:INSERT(?: OR \w+)? INTO|REPLACE INTO|UPDATE|DELETE FROM) (\w+)")
_PLACES = ("vault", "uploads", "runs", "locks")


class Life:
    """`fatal` is the name of a point, or the tick at which to call `tell`.

    A scene may name the `step` that it is at, so that each has its own points in the vault.
    """

    now = None

    def __init__(self, fatal=None, tell=None):
        self.fatal, self.tell = fatal, tell
        self.points, self.ticks, self.step = set(), 0, ""


def reach(point):
    if life := Life.now:
        if life.step and point.endswith(("vault", "file")):
            point = f"{point} at {life.step}"
        life.points.add(point)
        if point == life.fatal:
            os.kill(os.getpid(), signal.SIGKILL)


def watch():
    _watch_statements()
    _watch_files()
    _watch_states()


def _watch_statements():
    connect = sqlite3.connect

    def connecting(*arguments, **options):
        connection, written = connect(*arguments, **options), set()

        def trace(sql):
            # SQLite marks the statements that its own modules make.
            if not (life := Life.now) or sql.startswith("--"):
                return
            life.ticks += 1
            if life.ticks == life.fatal:
                life.tell()
            if found := _WRITE.match(sql):
                written.add(found[1])
            if written and (sql == "COMMIT" or not connection.in_transaction):
                reach(f"before writing {' '.join(sorted(written))}")
                written.clear()
            elif sql == "ROLLBACK":
                written.clear()

        connection.set_trace_callback(trace)
        return connection

    sqlite3.connect = connecting


def _watch_files():
    def watched(act, verb):
        def acting(path, *arguments, **options):
            place = next((name for name in _PLACES if name in path.parts), None)
            if not place or not path.exists():
                return act(path, *arguments, **options)
            reach(f"before {verb} in {place}")
            result = act(path, *arguments, **options)
            reach(f"after {verb} in {place}")
            return result

        return acting

    Path.replace, Path.unlink = watched(Path.replace, "saving"), watched(Path.unlink, "removing")


def _watch_states():
    execute, move, offer, uncommitted = Database.execute, Proposals.move, Proposals.offer, []

    def committing(db, sql, *rest):
        if sql == "BEGIN IMMEDIATE":
            uncommitted.clear()
        changes = list(uncommitted) if sql == "COMMIT" else []
        for draft, old, new in changes:
            reach(f"before {old}>{new} {draft.kind}")
        count = execute(db, sql, *rest)
        for draft, old, new in changes:
            note("moved", draft.title, old=old, new=new)
            reach(f"after {old}>{new} {draft.kind}")
        return count

    def moving(proposals, proposal, state, **changes):
        with proposals._db.transaction():
            if moved := move(proposals, proposal, state, **changes):
                uncommitted.append((proposal.draft, proposal.state, state))
        return moved

    def offering(proposals, run, step, slot, draft, *seen):
        with proposals._db.transaction():
            old = proposals.get(Proposals.id_of(run, step, draft.name))
            new = offer(proposals, run, step, slot, draft, *seen)
            if not old or old.state != new.state:
                uncommitted.append((draft, old.state if old else "new", new.state))
        return new

    Database.execute, Proposals.move, Proposals.offer = committing, moving, offering
