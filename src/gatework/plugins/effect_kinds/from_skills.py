"""Kinds of effect that skills define, and what such an effect is lent."""

from collections.abc import Callable, Mapping
from pathlib import Path

from gatework.effects import Effect, Proposal
from gatework.plugins.ledger import Ledger
from gatework.plugins.policy.secrets import NOT_SET
from gatework.plugins.registry.plugins import Registry
from gatework.plugins.registry.skills import Skill, installed_skills
from gatework.store import Database, Values
from gatework.types import GateworkError, Json, Phrase, derive_id

_SKILL_GONE = Phrase(
    "The skill {skill}, with the effect {kind!r}, is gone. Put it back and try again.",
    "找不到定义了操作 {kind!r} 的技能 {skill}。请放回该技能后重试。",
)


class EffectTools:
    """`settings` is the skill's table in `gatework.toml`, and `ledger` is that of `ctx.ledger`."""

    def __init__(
        self, db: Database, environ: Mapping[str, str], settings: Mapping[str, Json], ledger: Ledger
    ) -> None:
        self._db = db
        self._values = Values(db)
        self._environ = environ
        self.settings = settings
        self.ledger = ledger

    def secret(self, variable: str) -> str:
        """Return an environment variable. Keep it out of drafts, notes, receipts and errors."""
        if not (value := self._environ.get(variable, "").strip()):
            raise GateworkError(NOT_SET.fill(name=variable), code="no-secret")
        return value

    def key(self, proposal: Proposal) -> str:
        """Return an idempotency key, the same at every try of exactly this change."""
        draft = proposal.draft
        return derive_id(proposal.run, proposal.step, draft.name, draft.change, length=32)

    def remember(self, proposal: Proposal, value: Json) -> None:
        """Put a note about this attempt on disk, in place of the last one.

        Once a person has said that an attempt did not happen, the next starts with no note.
        """
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO effect_notes (attempt, proposal, value) VALUES (?, ?, ?)"
                " ON CONFLICT (attempt) DO UPDATE SET value = excluded.value",
                (proposal.id, proposal.id.partition("-")[0], self._values.dump(value)),
            )

    def recall(self, proposal: Proposal) -> Json:
        """Return the note about this attempt, or None."""
        row = self._db.one("SELECT value FROM effect_notes WHERE attempt = ?", (proposal.id,))
        return row and self._values.load(row["value"])


class SkillEffects:
    """Keeps where each kind came from, since a proposal may outlive its process and its run."""

    def __init__(
        self,
        db: Database,
        home: Path,
        environ: Mapping[str, str],
        settings_of: Callable[[str], Mapping[str, Json]],
    ) -> None:
        self._db = db
        self._values = Values(db)
        self._home = home
        self._environ = environ
        self._settings_of = settings_of

    def record(self, run: str, kind: str, skill: Skill) -> None:
        # By name if it is installed, so that the home and Gatework itself may move.
        kept = skill.name if skill in installed_skills(self._home) else str(skill.folder)
        with self._db.transaction():
            self._db.execute(
                "INSERT INTO effect_skills (run, kind, skill) VALUES (?, ?, ?)"
                " ON CONFLICT (run, kind) DO UPDATE SET skill = excluded.skill",
                (run, kind, self._values.dump(kept)),
            )

    def find(self, run: str, kind: str) -> Effect | None:
        """Return the effect as its skill defines it now, or None if no skill ever did."""
        query = "SELECT skill FROM effect_skills WHERE run = ? AND kind = ?"
        if not (row := self._db.one(query, (run, kind))):
            return None
        kept = Path(self._values.load(row["skill"]))
        named = [skill for skill in installed_skills(self._home) if skill.name == kept.name]
        registry = Registry([Skill(kept)] if kept.is_absolute() else named)
        if not (found := registry.effect(kind)):
            raise GateworkError(_SKILL_GONE.fill(skill=kept, kind=kind), code="unknown-effect")
        skill, defined = found
        ledger = Ledger(self._db, skill.name, run)
        return defined.make(
            EffectTools(self._db, self._environ, self._settings_of(skill.name), ledger)
        )
