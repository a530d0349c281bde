"""Every drift rule, run over a claim and the clauses that it restates."""

from collections.abc import Iterator

from gatework.evidence.drift import names_and_numbers, polarity, roles, strength
from gatework.evidence.drift.alignment import Pair, align
from gatework.evidence.drift.clauses import Clause, read
from gatework.evidence.drift.kinds import KINDS, Drift
from gatework.text import language_of

# Slight drifts of these kinds are as common in true claims as in false ones.
_FIRM_OR_NOTHING = ("quantifier", "plan", "number", "exclusive")


def drifts(claim: str, passage: str, source: str) -> list[Drift]:
    """Return how `claim` departs from `passage`, a part of `source`: at most one drift of a kind.

    All are `plain` text. The rules compare words, so they find nothing across languages.
    """
    if language_of(claim) != language_of(passage):
        return []
    ours, theirs = read(claim), read(passage)
    claim_tags, passage_tags = _tags(ours), _tags(theirs)
    every = []
    for clause in ours:
        readings = [
            list(_compare(pair, passage_tags, source)) for pair in align(clause, claim_tags, theirs)
        ]
        # Where several clauses might be the one restated, any that agrees clears the claim.
        for drift in readings[0] if readings else ():
            if all(any(each.kind == drift.kind for each in others) for others in readings[1:]):
                every.append(drift)
    every += names_and_numbers.misplaced(claim, ours, passage, theirs)
    every += names_and_numbers.strangers(ours, passage, source)
    every = [drift for drift in every if drift.firm or drift.kind not in _FIRM_OR_NOTHING]
    best: dict[str, Drift] = {}
    for drift in sorted(every, key=lambda each: not each.firm):
        best.setdefault(drift.kind, drift)
    return [best[kind] for kind in KINDS if kind in best]


def _tags(clauses: tuple[Clause, ...]) -> frozenset[str]:
    return frozenset(tag for clause in clauses for tag in clause.own.tags)


def _compare(pair: Pair, passage_tags: frozenset[str], source: str) -> Iterator[Drift]:
    yield from polarity.reversals(pair)
    yield from polarity.bounds(pair)
    yield from strength.dropped(pair)
    yield from strength.unconditional(pair)
    yield from strength.strengthened(pair)
    yield from strength.added(pair, passage_tags)
    yield from roles.swaps(pair)
    yield from names_and_numbers.replaced(pair, source)
