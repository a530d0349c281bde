"""What a proposal is, and how its state may change."""

from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from gatework.types import Draft, Json

State: TypeAlias = Literal[
    "pending",
    "approved",
    "applying",
    "applied",
    "rejected",
    "superseded",
    "stale",
    "unknown",
    "failed",
    "undone",
]

# Only a restore leads from `applied`, `rejected` or `undone` to `applied`. An undo leads from
# `applied` through `unknown` to `undone`.
TRANSITIONS: dict[State, frozenset[State]] = {
    "pending": frozenset({"approved", "rejected", "superseded"}),
    "approved": frozenset({"applying", "stale", "failed"}),
    "applying": frozenset({"applied", "stale", "unknown", "failed"}),
    "unknown": frozenset({"applied", "failed", "undone"}),
    "stale": frozenset({"pending", "superseded"}),
    "failed": frozenset({"pending", "superseded"}),
    "applied": frozenset({"unknown", "applied"}),
    "rejected": frozenset({"applied"}),
    "superseded": frozenset(),
    "undone": frozenset({"applied"}),
}


@dataclass(frozen=True)
class Proposal:
    """A recorded draft.

    `found` is the state of the target when it was offered, and `digest` covers that and the exact
    change. `kept` names the options that the reviewer added. `receipt` is what was read back.
    `reason` is the reviewer's feedback, or why it did not land. `around` is what was seen around a
    file, and is no part of the digest: its `folder`, the files `beside` it, and whether a restore
    found its path `vacant`. For any kind, it says who began the last `undo`.
    """

    id: str
    run: str
    step: str
    state: State
    draft: Draft
    found: Json
    digest: str
    kept: tuple[str, ...] = ()
    receipt: Json = None
    reason: str = ""
    around: dict[str, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class Decider:
    """Who decides, through which face, and whether at a terminal.

    `relayed` holds the person's own words, when an agent passes their decision on.
    """

    person: str
    face: str
    terminal: bool = False
    relayed: str = ""


@dataclass(frozen=True)
class Decision:
    """`applied` and `failed` are a person's word on an outcome that was unknown."""

    decision: Literal["approved", "rejected", "undone", "applied", "failed"]
    by: Decider
    words: str
    decided: str


class Effect(Protocol):
    """One kind of side effect. A method that fails raises `GateworkError` or `OSError`.

    An interrupted change that is not there needs a new approval, unless the class says
    `all_or_nothing = True`: that a failed try leaves no trace. A class with `admit(draft)` raises
    there to refuse a draft before anyone is asked to approve it. A skill's own may also have a
    `label` and `sections(proposal)` for the console, as docs/writing-plugins.md describes.
    """

    def observe(self, draft: Draft) -> Json:
        """Return the state of the target, with whatever an undo will need."""

    def preview(self, proposal: Proposal) -> str:
        """Show exactly what would land."""

    def apply(self, proposal: Proposal) -> None:
        """Make the change."""

    def read_back(self, proposal: Proposal) -> Json | None:
        """Ask the target: a receipt if the change is there, else None. Raises if it cannot tell."""

    def undo(self, proposal: Proposal) -> None:
        """Take the change back, or raise if that would lose someone's later work.

        The proposal's state is `unknown` if an earlier try may have done some of this.
        """
