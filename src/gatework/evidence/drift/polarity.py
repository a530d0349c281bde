"""Claims that say the opposite: by a denial, an antonym or a reversed limit."""

from collections.abc import Iterator

from gatework.evidence.drift.alignment import Pair, governs
from gatework.evidence.drift.clauses import Stretch, Word, stem
from gatework.evidence.drift.kinds import Drift, found
from gatework.evidence.drift.lexicon import NEGATIVE_PREFIXES
from gatework.evidence.drift.roles import exchanged


def reversals(pair: Pair) -> Iterator[Drift]:
    """Yield a denial or an antonym, unless the two cancel out."""
    ours, theirs = pair.ours, pair.theirs
    opposite = _opposite(ours, theirs) or _prefixed(ours, theirs)
    denied = len(ours.tagged("not")) % 2 != len(theirs.tagged("not")) % 2
    if opposite and not denied and not exchanged(ours, theirs):
        firm = pair.close and bool(_around(ours, opposite[0]) & _around(theirs, opposite[1]))
        yield found("direction", opposite[0].text, opposite[1].text, firm=firm)
    elif denied and not opposite:
        home, other = (ours, theirs) if len(ours.tagged("not")) % 2 else (theirs, ours)
        if any(governs(cue, home, other) for cue in home.tagged("not")):
            excused = bool(other.tags & {"against", "not", "only", "if"} - home.tags)
            excused |= any(word.sign < 0 and word.key not in home.keys for word in other.words)
            excused |= _denied_nearby(pair, home)
            yield found("negation", ours.text, theirs.text, firm=pair.close and not excused)


def bounds(pair: Pair) -> Iterator[Drift]:
    """Yield a floor made a ceiling, or the reverse."""
    if ("not" in pair.ours.tags) != ("not" in pair.theirs.tags):
        return
    for mine, other in (("floor", "ceiling"), ("ceiling", "floor")):
        for word in pair.ours.tagged(mine):
            rivals = _limiting(pair.theirs, other, _limited(pair.ours, word))
            if rivals and not _limiting(pair.theirs, mine, _limited(pair.ours, word)):
                yield found("bound", word.text, rivals[0].text, firm=True)


def _around(clause: Stretch, word: Word) -> set[str]:
    return {*clause.before(word)[:2], *clause.after(word)[:2]}


def _limited(clause: Stretch, word: Word) -> set[str]:
    near = clause.after(word)[:3] + clause.before(word)[:3]
    return {key for key in near if key[0].isdigit()} or set(clause.after(word)[:1])


def _limiting(clause: Stretch, tag: str, amount: set[str]) -> list[Word]:
    return [word for word in clause.tagged(tag) if amount & _limited(clause, word)]


def _denied_nearby(pair: Pair, home: Stretch) -> bool:
    """A break in one sentence and not the other can part a denial from its words."""
    other = pair.their_sentence if home is pair.ours else pair.our_sentence
    return any(governs(cue, other, home) for cue in other.tagged("not"))


def _opposite(ours: Stretch, theirs: Stretch) -> tuple[Word, Word] | None:
    for key in sorted(ours.keys & theirs.keys):
        mine = [word for word in ours.words if word.key == key and word.sign]
        other = [word for word in theirs.words if word.key == key and word.sign]
        if not mine or not other:
            continue
        signs = [word.sign for word in mine], [word.sign for word in other]
        if set(signs[0]).isdisjoint(signs[1]):
            return mine[0], other[0]
        # "Lower doses raise it" mirrors "higher doses cut it", so just one of several must differ.
        changed = [(a, b) for a, b in zip(mine, other, strict=False) if a.sign != b.sign]
        if len(mine) == len(other) and len(changed) == 1:
            return changed[0]
    return None


def _prefixed(ours: Stretch, theirs: Stretch) -> tuple[Word, Word] | None:
    for home, other in ((ours, theirs), (theirs, ours)):
        for word in home.words:
            text = word.text.lower()
            if len(text) < 6 or word.key in other.keys or not text.startswith(NEGATIVE_PREFIXES):
                continue
            roots = {stem(text.removeprefix(prefix)) for prefix in NEGATIVE_PREFIXES} - home.keys
            for rival in other.words:
                if stem(rival.text.lower()) in roots - {stem(text)}:
                    return (word, rival) if home is ours else (rival, word)
    return None
