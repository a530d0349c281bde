"""The tables of what steps, skills and kinds of effect keep."""

from gatework.store.tables import Table

TABLES = (
    Table("effect_calls", "proposal = ?", "proposal"),
    Table("effect_notes", "proposal = ?", "proposal"),
    Table("effect_skills", "run = ?", "spent_run"),
    Table("reservations", "run = ?"),
    Table("step_remarks", "run = ?"),
    Table("memories"),
    Table("ledger"),
)
