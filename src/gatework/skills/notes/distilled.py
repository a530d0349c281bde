"""What was taken from one source."""

from dataclasses import dataclass, field

from gatework import Claim, FailedRedo, Phrase, Verdict


@dataclass(frozen=True)
class Distilled:
    """A model's `points`, or else `extracts`: spans of the source itself.

    `refile` is the category that the user's feedback asked for, if it named one. First points are
    still to be verified, while those of a redo come with their `verdicts`. With a `failed_redo`,
    all the rest is the earlier version. `model` wrote the points; the run may since have another.
    """

    points: list[Claim]
    extracts: list[tuple[int, int]]
    why_fewer: Phrase | None = None
    gaps: tuple[Phrase, ...] = ()
    refile: str = ""
    verdicts: list[Verdict] = field(default_factory=list)
    failed_redo: FailedRedo | None = None
    model: str = ""
