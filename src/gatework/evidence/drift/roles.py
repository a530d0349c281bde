"""Claims that keep the source's words and exchange their parts."""

from collections import Counter
from collections.abc import Iterator

from gatework.evidence.drift.alignment import Pair, share
from gatework.evidence.drift.clauses import Stretch, Word, weight
from gatework.evidence.drift.kinds import Drift, found


def swaps(pair: Pair) -> Iterator[Drift]:
    """Yield a cause made the effect, or a doer made the one it is done to."""
    ours, theirs = _causal(pair.our_sentence), _causal(pair.their_sentence)
    if ours and theirs:
        crossed = weight(ours[0] & theirs[1]), weight(ours[1] & theirs[0])
        straight = weight(ours[0] & theirs[0]) + weight(ours[1] & theirs[1])
        if min(crossed) >= 1 and sum(crossed) > 2 * straight:
            yield found("roles", pair.our_sentence.text, pair.their_sentence.text, firm=True)
    elif _signs(pair.ours) == _signs(pair.theirs) and exchanged(pair.ours, pair.theirs):
        firm = pair.cover >= 0.8 and share(pair.theirs, pair.ours) >= 0.5
        yield found("roles", pair.ours.text, pair.theirs.text, firm=firm)


def exchanged(ours: Stretch, theirs: Stretch) -> bool:
    """Tell whether the parties on either side of some shared words have changed parts."""
    once = _single(ours) & _single(theirs)
    mine = [word for word in ours.words if word.key in once]
    other = [word for word in theirs.words if word.key in once]
    place = {word.key: at for at, word in enumerate(other)}
    runs: list[list[Word]] = []
    for word in mine:
        if runs and place[word.key] == place[runs[-1][-1].key] + 1:
            runs[-1].append(word)
        else:
            runs.append([word])
    for left, middle, right in zip(runs, runs[1:], runs[2:], strict=False):
        if not place[right[-1].key] < place[middle[0].key] < place[left[0].key]:
            continue
        if any("mutual" in word.tags for word in middle):
            continue
        first = _frame(ours, left[-1], right[0])
        second = _frame(theirs, other[place[right[-1].key]], other[place[left[0].key]])
        if first == second and "and" not in first and min(map(_size, (left, middle, right))) >= 1:
            return True
    return len(runs) == 1 and _voice_differs(ours, theirs, mine, other)


def _voice_differs(ours: Stretch, theirs: Stretch, mine: list[Word], other: list[Word]) -> bool:
    """With the same order of words, "A was sued by B" is the reverse of "A sued B"."""
    agents = [_agent(ours, mine), _agent(theirs, other)]
    plain = theirs if agents[0] else ours
    return sum(agents) == 1 and "by" not in plain.tags and ours.keys == theirs.keys


def _agent(clause: Stretch, shared: list[Word]) -> bool:
    passive = any(word.text in ("was", "were", "is", "are", "been") for word in clause.words)
    return passive and any(
        shared[0].start < cue.start < shared[-1].start and not clause.after(cue)[0][0].isdigit()
        for cue in clause.tagged("by")
    )


def _size(run: list[Word]) -> float:
    return weight(word.key for word in run)


def _frame(clause: Stretch, first: Word, last: Word) -> set[str]:
    """Return the small words between two parties that decide which of them does what."""
    between = [word for word in clause.words if first.end <= word.start < last.start]
    marks = {"of", "s", "from", "to", "in", "for", "的", "是"}
    frame = {word.text for word in between if word.text in marks}
    return frame | {tag for word in between for tag in word.tags if tag in ("by", "and")}


def _single(clause: Stretch) -> set[str]:
    return {key for key, n in Counter(word.key for word in clause.words).items() if key and n == 1}


def _signs(clause: Stretch) -> set[tuple[str, int]]:
    return {(word.key, word.sign) for word in clause.words if word.sign}


def _causal(sentence: Stretch) -> tuple[set[str], set[str]] | None:
    """Return the keys of the cause and of the effect."""
    for cue in sentence.tagged("causes"):
        before, after = set(sentence.before(cue)), set(sentence.after(cue))
        if before and after and "of" not in _next(sentence, cue):
            return before, after
    for cue in sentence.tagged("because"):
        before, after = set(sentence.before(cue)), set(sentence.after(cue))
        commas = [word for word in sentence.words if word.text in ",，" and word.start > cue.start]
        if commas and (not before or cue.text in ("因为", "由于")):
            rest = set(sentence.after(commas[0]))
            return after - rest, before | rest
        if before and after:
            return after, before
    return None


def _next(sentence: Stretch, cue: Word) -> list[str]:
    return [word.text for word in sentence.words if word.start >= cue.end][:1]
