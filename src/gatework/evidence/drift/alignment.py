"""Which clauses of a passage a claim's clause restates."""

from dataclasses import dataclass

from gatework.evidence.drift.clauses import Clause, Stretch, Word, weight

# A clause that scores this near the best might as well be the one restated.
_RIVAL = 0.85


@dataclass(frozen=True)
class Pair:
    """A clause of the claim beside one of the source. `claim_tags` are those of the whole claim."""

    ours: Stretch
    theirs: Stretch
    our_sentence: Stretch
    their_sentence: Stretch
    claim_tags: frozenset[str]

    @property
    def cover(self) -> float:
        """The share of the claim's clause that the source's clause holds."""
        return share(self.ours, self.theirs)

    @property
    def close(self) -> bool:
        """Whether the wording is so alike that a difference is unlikely to be a paraphrase."""
        shared = weight(self.ours.keys & self.theirs.keys)
        if self.our_sentence.keys == self.their_sentence.keys:
            return True
        return shared >= 2 and self.cover >= 0.5 and share(self.ours, self.their_sentence) >= 0.66


def share(part: Stretch, whole: Stretch) -> float:
    """Return how much of `part` is in `whole`, from 0 to 1."""
    return weight(part.keys & whole.keys) / (weight(part.keys) or 1)


def governs(cue: Word, home: Stretch, other: Stretch) -> bool:
    """Tell whether `other` repeats the words that `cue` applies to in `home`."""
    following = (home.after(cue) or home.before(cue))[: 2 if cue.text.isascii() else 3]
    held = [key in other.keys for key in following]
    return bool(held) and (held[0] or sum(held) * 2 >= len(held))


def align(clause: Clause, claim_tags: frozenset[str], passage: tuple[Clause, ...]) -> list[Pair]:
    """Return the likeliest counterparts of `clause`, the best first; none if nothing is like it."""
    scored = [(_likeness(clause, other), other) for other in passage]
    scored.sort(key=lambda each: -each[0])
    pairs = [
        Pair(clause.own, other.own, clause.sentence, other.sentence, claim_tags)
        for score, other in scored
        if score and score >= _RIVAL * scored[0][0]
    ]
    enough = pairs and weight(clause.sentence.keys & pairs[0].their_sentence.keys) >= 1.5
    enough = enough or (pairs and clause.sentence.keys == pairs[0].their_sentence.keys)
    return pairs if enough and pairs[0].cover >= 0.33 else []


def _likeness(ours: Clause, theirs: Clause) -> float:
    shared = weight(ours.own.keys & theirs.own.keys)
    if not shared:
        return 0
    order = len(ours.own.links & theirs.own.links)
    return shared + 0.2 * order + 0.25 * weight(ours.sentence.keys & theirs.sentence.keys)
