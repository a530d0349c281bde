"""The record of proposals and decisions. Every change of state is a compare-and-set."""

import json
import os
import uuid
from dataclasses import replace
from pathlib import Path

from gatework.effects.reviews import Reviews
from gatework.effects.types import TRANSITIONS, Decider, Decision, Proposal, State
from gatework.store import Database, Row, Values, now
from gatework.types import Draft, Json, Phrase, Refused, derive_id

_MANY = 50
_NO_OPTION = Phrase(
    "{id} has no {option!r} to keep. It offers: {choices}.",
    "{id} 中没有可保留的 {option!r}。可选项：{choices}。",
)
_NOTHING = Phrase("nothing", "无")


def _storable(words: str) -> str:
    """A file's name or a command's argument may hold lone surrogates, which no database takes."""
    return words.encode(errors="backslashreplace").decode()


class Proposals:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)
        self.reviews = Reviews(db)
        self._of_large_run: dict[tuple[object, ...], Proposal] = {}

    @staticmethod
    def id_of(run: str, step: str, name: str) -> str:
        return derive_id(run, step, name, length=10)

    def get(self, id: str) -> Proposal | None:
        return next(iter(self._select("id = ?", id)), None)

    def find(self, prefix: str) -> list[Proposal]:
        """Return the proposals whose id starts with `prefix`."""
        return self._select("id >= ? AND id < ?", prefix, prefix + "z")

    def of_run(self, run: str) -> list[Proposal]:
        """A large run is looked at again and again, so only the rows that changed are loaded."""
        rows = self._db.query("SELECT * FROM proposals WHERE run = ? ORDER BY created, id", (run,))
        if len(rows) < _MANY:
            return [self._proposal(row) for row in rows]
        known, keyed = self._of_large_run, {tuple(row.values()): row for row in rows}
        loaded = {key: known.get(key) or self._proposal(row) for key, row in keyed.items()}
        self._of_large_run = loaded
        return list(loaded.values())

    def unknown(self) -> list[Proposal]:
        return self._select("state = ?", "unknown")

    def turned_down(self) -> list[Proposal]:
        return self._select("state IN ('rejected', 'undone')")

    def landed(self, subject: str) -> list[Proposal]:
        """Return the applied proposals about `subject`, from every run, oldest first."""
        # Asked for the state too, SQLite would take that index, and read all that ever landed.
        return [one for one in self.offered(subject) if one.state == "applied"]

    def offered(self, subject: str) -> list[Proposal]:
        """Return the proposals about `subject`, whatever became of them, oldest first."""
        return self._select("subject = ?", subject)

    def any_has_reason(self, run: str, reasons: tuple[str, str]) -> bool:
        sql = "SELECT 1 AS found FROM proposals WHERE run = ? AND reason IN (?, ?) LIMIT 1"
        return self._db.one(sql, (run, *reasons)) is not None

    def undone_or_restored_in_part(self, run: str, reasons: tuple[str, str]) -> list[str]:
        """Return the ids that have one of these reasons, or were approved after they were gone."""
        rows = self._db.query(
            "SELECT id FROM proposals WHERE run = ? AND (reason IN (?, ?) OR"
            " state IN ('rejected', 'undone') AND 'approved' = (SELECT decision FROM decisions"
            " WHERE proposal = proposals.id ORDER BY decided DESC LIMIT 1))",
            (run, *reasons),
        )
        return [row["id"] for row in rows]

    def last_landed_in(self, folder: Path) -> Proposal | None:
        """Return the latest proposal that wrote a file in `folder`, even if it was undone."""
        rows = self._db.query(
            "SELECT id, receipt FROM proposals WHERE state IN ('applied', 'unknown', 'undone')"
            " ORDER BY created DESC"
        )
        inside = str(folder).rstrip(os.sep) + os.sep
        for row in rows:
            got = self._values.load(row["receipt"])
            if not (isinstance(got, dict) and str(got.get("path")).startswith(inside)):
                continue
            one = self.get(row["id"])
            # An undo itself removes the subfolder that it empties.
            if (one and one.draft.kind == "file") and (
                one.state == "applied" or Path(one.draft.change["folder"]).is_relative_to(folder)
            ):
                return one
        return None

    def lately_landed(self, run: str | None, limit: int) -> list[tuple[str, str, str]]:
        """Return the id, run and time of the latest approvals that stand applied."""
        only, parameters = ("", ()) if run is None else ("AND run = ?", (run,))
        rows = self._db.query(
            "SELECT proposals.id, run, decided FROM decisions CROSS JOIN proposals"
            " WHERE proposals.id = proposal AND decision = 'approved' AND state = 'applied'"
            f" {only} ORDER BY decided DESC LIMIT ?",
            (*parameters, limit),
        )
        # One that failed at first has been approved twice.
        return [*{row["id"]: (row["id"], row["run"], row["decided"]) for row in rows}.values()]

    def offer(
        self, run: str, step: str, slot: str, draft: Draft, found: Json, around: dict[str, Json]
    ) -> Proposal:
        """Record a draft as pending. One that was decided meanwhile is returned as it stands."""
        id = self.id_of(run, step, draft.name)
        digest = derive_id(draft.kind, draft.change, draft.options, found, length=32)
        with self._db.transaction():
            for earlier in self._select("run = ? AND slot = ? AND step <> ?", run, slot, step):
                self.move(earlier, "superseded")
            offered = self._db.execute(
                "INSERT INTO proposals"
                " (id, run, step, slot, subject, state, draft, found, digest, created)"
                " VALUES (?, ?, ?, ?, ?, 'pending', ?, ?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET state = 'pending', kept = '[]',"
                " draft = excluded.draft, found = excluded.found, digest = excluded.digest"
                " WHERE proposals.state IN ('pending', 'stale', 'failed')",
                (
                    *(id, run, step, slot, draft.subject),
                    *(self._dump(draft, around), self._values.dump(found), digest, now()),
                ),
            )
            if offered:
                self.reviews.put(id, draft)
            return self._select("id = ?", id)[0]

    def move(self, proposal: Proposal, state: State, **changes: Json) -> Proposal | None:
        """Change its state, unless that is not allowed or someone else changed it first."""
        if state not in TRANSITIONS[proposal.state]:
            return None
        moved = replace(proposal, state=state, **changes)
        with self._db.transaction():
            changed = self._db.execute(
                "UPDATE proposals SET state = ?, kept = ?, receipt = ?, reason = ?"
                " WHERE id = ? AND state = ? AND digest = ?",
                (
                    *(state, json.dumps(moved.kept), self._values.dump(moved.receipt)),
                    *(_storable(moved.reason), proposal.id, proposal.state, proposal.digest),
                ),
            )
        return moved if changed else None

    def remark(self, proposal: Proposal, reason: str) -> None:
        """Change its reason and nothing else."""
        self._db.execute(
            "UPDATE proposals SET reason = ? WHERE id = ?", (_storable(reason), proposal.id)
        )

    def keep_around(self, proposal: Proposal, **seen: Json) -> Proposal:
        """Add to what was seen around its target."""
        around = proposal.around | seen
        if around != proposal.around:
            with self._db.transaction():
                text = self._dump(proposal.draft, around)
                self._db.execute("UPDATE proposals SET draft = ? WHERE id = ?", (text, proposal.id))
        return replace(proposal, around=around)

    def begin_undo(self, proposal: Proposal, begun: Json, reason: str) -> Proposal:
        """Put it in doubt, unless an earlier undo has, and keep `begun` as its `undo`."""
        with self._db.transaction():
            proposal = self.keep_around(proposal, undo=begun)
            if not self.move(proposal, "unknown", reason=reason):
                self.remark(proposal, reason)
        return replace(proposal, state="unknown", reason=reason)

    def approve(self, proposal: Proposal, by: Decider, keep: tuple[str, ...] = ()) -> bool:
        """Approve exactly what `proposal` shows. Returns False if it no longer waits as shown."""
        if strange := [key for key in keep if key not in proposal.draft.options]:
            choices = ", ".join(proposal.draft.options) or _NOTHING
            raise Refused(_NO_OPTION.fill(id=proposal.id, option=strange[0], choices=choices))
        if proposal.draft.needs_option and not keep:
            return self.decide(proposal, "rejected", by)
        return self.decide(replace(proposal, kept=keep), "approved", by)

    def decide(self, proposal: Proposal, state: State, by: Decider, words: str = "") -> bool:
        """Move a proposal on a person's word, and record whose."""
        with self._db.transaction():
            if not self.move(proposal, state, reason=words):
                return False
            self.record_decision(proposal, state, by, words)
            return True

    def record_decision(
        self, proposal: Proposal, decision: State, by: Decider, words: str = ""
    ) -> None:
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO decisions"
                " (id, proposal, decision, digest, person, face, terminal, relayed, words, decided)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *(uuid.uuid4().hex, proposal.id, decision, proposal.digest),
                    *(by.person, by.face, int(by.terminal), self._values.dump(by.relayed)),
                    *(_storable(words), now()),
                ),
            )

    def reinstate(self, proposal: Proposal, receipt: Json) -> None:
        """Record that it was restored, which makes it the newest version of its subject."""
        with self._db.transaction():
            if self.move(proposal, "applied", receipt=receipt, reason=""):
                sql = "UPDATE proposals SET created = ? WHERE id = ?"
                self._db.execute(sql, (now(), proposal.id))

    def decisions(self, id: str) -> list[Decision]:
        rows = self._db.query("SELECT * FROM decisions WHERE proposal = ? ORDER BY decided", (id,))
        return [
            Decision(
                row["decision"],
                Decider(
                    row["person"],
                    row["face"],
                    bool(row["terminal"]),
                    self._values.load(row["relayed"]),
                ),
                row["words"],
                row["decided"],
            )
            for row in rows
        ]

    def _select(self, where: str, *parameters: str) -> list[Proposal]:
        sql = f"SELECT * FROM proposals WHERE {where} ORDER BY created, id"
        return [self._proposal(row) for row in self._db.query(sql, parameters)]

    def _dump(self, draft: Draft, around: dict[str, Json]) -> str:
        """`around` shares the draft's column."""
        bare = {name: value for name, value in vars(draft).items() if name != "review"}
        return self._values.dump(bare | {"around": around})

    def _proposal(self, row: Row) -> Proposal:
        draft = self._values.load(row["draft"])
        bare: Json = {name: value for name, value in draft.items() if name != "around"}
        return Proposal(
            id=row["id"],
            run=row["run"],
            step=row["step"],
            state=row["state"],
            draft=Draft(**bare | {"remarks": tuple(draft["remarks"])}),
            found=self._values.load(row["found"]),
            digest=row["digest"],
            kept=tuple(json.loads(row["kept"])),
            receipt=self._values.load(row["receipt"]),
            reason=row["reason"],
            around=draft.get("around", {}),
        )
