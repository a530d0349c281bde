"""Claims that say more than their source: a limit dropped, or a stronger word put in."""

from collections.abc import Iterator
from typing import NamedTuple

from gatework.evidence.drift.alignment import Pair, governs, share
from gatework.evidence.drift.clauses import Stretch, Word
from gatework.evidence.drift.kinds import Drift, found
from gatework.evidence.drift.lexicon import PAST


class _Limit(NamedTuple):
    """A cue in the source that holds a statement back, and the cues by which a claim keeps it."""

    kind: str
    cue: str
    kept_by: str


# English only: the names of word lists.
_LIMITS = (
    _Limit("hedge", "may", "may soft plan allowed rumour some if"),
    _Limit("plan", "plan", "plan future may soft allowed must"),
    _Limit("attribution", "rumour", "rumour says may"),
)
# Kind, the source's cue, and the stronger one that takes its place.
_SWAPS = (
    ("obligation", "allowed", "must"),
    ("quantifier", "some", "all"),
    ("quantifier", "only", "all"),
    ("quantifier", "if", "all"),
    ("causation", "link", "causes"),
    ("causation", "link", "because"),
)


def dropped(pair: Pair) -> Iterator[Drift]:
    """Yield the hedges, plans and attributions that the claim leaves out."""
    ours, theirs = pair.ours, pair.theirs
    for kind, tag, kept_by in _LIMITS:
        if pair.claim_tags.isdisjoint(kept_by.split()) and any(
            governs(cue, theirs, ours) for cue in theirs.tagged(tag)
        ):
            firm = pair.close and (kind != "plan" or _is_past(ours))
            yield found(kind, ours.text, theirs.text, firm=firm)
    if pair.claim_tags.isdisjoint(("plan", "future", "may", "soft")):
        for cue in theirs.tagged("future"):
            verb = theirs.after(cue)[:1] if cue.text in ("will", "将") else []
            past = [w for w in ours.words if w.key in verb and w.text.endswith("ed")]
            if past or (verb and "已" in ours.text and "已" not in theirs.text):
                passive = any(word.text in ("be", "is", "are") for word in theirs.words)
                yield found("plan", ours.text, theirs.text, firm=pair.close and not passive)
    opening = pair.their_sentence.words[0]
    if "rumour" in opening.tags and pair.claim_tags.isdisjoint(("rumour", "says", "may")):
        yield found("attribution", ours.text, pair.their_sentence.text, firm=pair.close)


def _is_past(clause: Stretch) -> bool:
    return "done" in clause.tags or any(
        word.text.endswith("ed") or word.text in PAST.split() for word in clause.words
    )


def unconditional(pair: Pair) -> Iterator[Drift]:
    """Yield a condition or a setting of which the claim keeps nothing."""
    ours, sentence = pair.our_sentence, pair.their_sentence
    if pair.claim_tags.isdisjoint(("if", "when", "only")):
        for cue in sentence.tagged("if"):
            terms = sentence.after(cue)[:4]
            kept = sum(key in ours.keys for key in terms) * 2 > len(terms)
            if terms and (not kept or cue.text.lower() in ("unless", "except", "除非")):
                guarded = not pair.claim_tags.isdisjoint(("may", "some", "plan"))
                firm = pair.close and share(ours, sentence) >= 0.75 and not guarded
                yield found("condition", ours.text, sentence.text, firm=firm)
    if "setting" in sentence.tags and "setting" not in pair.claim_tags:
        cue = sentence.tagged("setting")[0]
        lead = [word.text.lower() for word in sentence.words if word.end <= cue.start][-3:]
        if not cue.text.isascii() or {"in", "on", "among"}.intersection(lead):
            yield found("condition", ours.text, sentence.text, firm=pair.close)
    is_limited = any(not _counts(cue, pair.theirs) for cue in pair.theirs.tagged("only"))
    if is_limited and pair.claim_tags.isdisjoint(("only", "just", "if")):
        yield found("condition", pair.ours.text, pair.theirs.text, firm=False)


def strengthened(pair: Pair) -> Iterator[Drift]:
    """Yield the strong words that stand where the source has weak ones."""
    ours, theirs = pair.ours, pair.theirs
    for kind, weak, strong in _SWAPS:
        backing = {"causes", "because"} if kind == "causation" else {strong}
        if strong not in ours.tags or weak in ours.tags or backing & theirs.tags:
            continue
        if "not" in ours.tags and kind != "causation":
            continue
        mine, scope = ours.tagged(strong)[0], pair.their_sentence if weak == "link" else theirs
        if cues := [cue for cue in scope.tagged(weak) if governs(cue, scope, pair.our_sentence)]:
            firm = pair.cover >= 0.5 and not backing & pair.their_sentence.tags
            yield found(kind, mine.text, cues[0].text, firm=firm)
    stated = ours.tags.isdisjoint(("link", "may", "plan", "says", "causes", "because"))
    acts = any(word.sign for word in ours.words)
    if stated and acts and "link" in theirs.tags and "link" not in pair.claim_tags:
        governed = any(governs(cue, theirs, ours) for cue in theirs.tagged("link"))
        firm = governed and pair.close and ours.text.isascii()
        if governed or "some" not in pair.claim_tags:
            yield found("causation", ours.text, theirs.text, firm=firm)


def added(pair: Pair, passage_tags: frozenset[str]) -> Iterator[Drift]:
    """Yield the sweeping words for which the source's sentence has no counterpart."""
    for kind, tag, backing in (
        ("exclusive", "only", {"only", "just", "if"}),
        ("exclusive", "top", {"top", "leading"}),
        ("causation", "causes", {"causes", "because"}),
        ("causation", "because", {"causes", "because"}),
    ):
        if tag in pair.ours.tags and not backing & pair.their_sentence.tags:
            cue = pair.ours.tagged(tag)[0]
            is_sweeping = kind == "exclusive" and not _counts(cue, pair.ours)
            firm = is_sweeping and pair.close and not backing & passage_tags
            yield found(kind, cue.text, pair.theirs.text, firm=firm)


def _counts(cue: Word, clause: Stretch) -> bool:
    """As in "only 5%", which comments on a number and excludes nothing."""
    return any(key[0].isdigit() for key in clause.after(cue)[:1])
