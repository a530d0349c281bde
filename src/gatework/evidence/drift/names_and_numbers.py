"""Names that the source lacks, and names or numbers that belong to something else in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from gatework.evidence.drift.alignment import Pair
from gatework.evidence.drift.clauses import Clause, Stretch, Word, weight
from gatework.evidence.drift.kinds import Drift, found
from gatework.evidence.drift.lexicon import SURNAMES
from gatework.evidence.figure_match import backs
from gatework.evidence.folded_text import evened, flatten
from gatework.evidence.per_source import per_source
from gatework.evidence.quantities import Quantity, quantities
from gatework.text.normal_form import Rewritten

_NAMED = frozenset(("capital", "place", "weekday"))


def strangers(claim: tuple[Clause, ...], passage: str, source: str) -> Iterator[Drift]:
    """Yield the names that are nowhere in the source."""
    for clause in claim:
        for word in clause.own.words:
            opens = word is clause.sentence.words[0] and word.text.isascii()
            if word.tags & _NAMED and not opens and _absent(word.text, source):
                yield found("name", word.text, passage, firm=False)


def replaced(pair: Pair, source: str) -> Iterator[Drift]:
    """Yield the names that stand where the source's clause has another."""
    ours, theirs = pair.ours, pair.theirs
    for word in ours.words:
        if not word.tags & _NAMED or word.key in pair.their_sentence.keys:
            continue
        for rival in theirs.words:
            sort = rival.tags & _NAMED
            if sort != word.tags & _NAMED or rival.key in pair.our_sentence.keys:
                continue
            alike = word.key[:3] in rival.key or rival.key[:3] in word.key
            alike |= word.text.isupper() != rival.text.isupper()
            if sort != {"capital"} or (not alike and _same_slot(pair, word, rival)):
                known = is_name(word, pair.our_sentence, source)
                known = known and is_name(rival, pair.their_sentence, source)
                if known:
                    # A name that the source also uses may be another way to mean the same party.
                    sure = sort != {"capital"} or ours.keys - theirs.keys == {word.key}
                    firm = (pair.close and sure) or _absent(word.text, source)
                    yield found("name", word.text, rival.text, firm=firm)
    yield from _people(pair, source)


def _same_slot(pair: Pair, word: Word, rival: Word) -> bool:
    before = pair.ours.before(word)[:1], pair.theirs.before(rival)[:1]
    after = pair.ours.after(word)[:1], pair.theirs.after(rival)[:1]
    return any(mine and mine == other for mine, other in (before, after))


def is_name(word: Word, sentence: Stretch, source: str) -> bool:
    """Any word has a capital at the start of a sentence."""
    if word is not sentence.words[0] or word.tags & {"place", "weekday"}:
        return True
    common = word.text.endswith(("s", "ing", "ly", "ed"))
    return not common and word.text.lower() not in _small_words(source)


def _people(pair: Pair, source: str) -> Iterator[Drift]:
    """A Chinese name is a surname and one or two characters, here followed by the same words."""
    name = f"[{SURNAMES}][^\\W\\d]{{1,2}}"
    text = pair.ours.text
    for match, size in product(re.finditer(f"[{SURNAMES}]", text), (2, 3)):
        end = match.start() + size
        mine, rest = text[match.start() : end], text[end : end + 2]
        lead = text[max(0, match.start() - 1) : match.start()]
        rival = re.search(f"{re.escape(lead) or '^'}({name}){re.escape(rest)}", pair.theirs.text)
        # 者 ends no name: “20分钟者” are people.
        if (
            rival
            and rest
            and "者" not in mine
            and mine[:2] not in source
            and rival[1][:2] not in pair.our_sentence.text
        ):
            yield found("name", mine, rival[1], firm=pair.close)


def _absent(name: str, source: str) -> bool:
    return flatten(name).text[:5] not in _flat(source)


@per_source
def _flat(source: str) -> str:
    return evened(Rewritten(source)).text


@per_source
def _small_words(source: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b[a-z]+", source))


def misplaced(
    claim: str, ours: tuple[Clause, ...], passage: str, theirs: tuple[Clause, ...]
) -> Iterator[Drift]:
    """Yield the numbers that the passage states, but of something else."""
    for figure in _figures(claim):
        home = _home(figure, ours)
        if not figure.firm or not home:
            continue
        stated = [(each, at) for each in _figures(passage) if (at := _home(each, theirs))]
        same = [(each, at) for each, at in stated if backs(each, figure)]
        others = [
            (each, at)
            for each, at in stated
            if each.firm and _sort(each) == _sort(figure) and not backs(each, figure)
        ]
        if not same or not others:
            continue
        fit = max(_fit(home, figure, at, each) for each, at in same)
        rival, there = max(others, key=lambda other: _fit(home, figure, other[1], other[0]))
        lead = _fit(home, figure, there, rival) - fit
        if lead >= 1:
            # A claim that gives both numbers in the source's order has only been cut differently.
            kept = any(backs(rival, each) and _home(each, ours) is home for each in _figures(claim))
            words = {key for key in home.keys if not key[0].isdigit()}
            cover = weight(words & there.keys) / (weight(words) or 1)
            firm = not kept and (cover == 1 or (lead >= 1.5 and cover >= 0.6))
            yield found("number", home.text, there.text, firm=firm)
        elif all(_ends_differ(home, figure, at, each) for each, at in same):
            yield found("number", home.text, same[0][1].text, firm=True)


@lru_cache(maxsize=16)
def _figures(text: str) -> tuple[Quantity, ...]:
    return tuple(quantities(text))


def _sort(figure: Quantity) -> tuple[str, bool]:
    kind, value = figure.readings[0]
    return kind, kind == "count" and 1800 < value < 2100


def _home(figure: Quantity, clauses: tuple[Clause, ...]) -> Stretch | None:
    for own, _ in clauses:
        if own.words[0].start < figure.end and figure.start < own.words[-1].end:
            return own
    return None


def _fit(home: Stretch, figure: Quantity, there: Stretch, stated: Quantity) -> float:
    """Score the words that two numbers' clauses share, and more so the words next to them."""
    shared = {key for key in home.keys & there.keys if not key[0].isdigit()}
    near = zip(_beside(home, figure), _beside(there, stated), strict=True)
    return weight(shared) + 0.5 * sum(weight(mine & other & shared) for mine, other in near)


def _beside(clause: Stretch, figure: Quantity) -> tuple[set[str], set[str]]:
    reach = 1 if clause.text.isascii() else 3
    before = [word.key for word in clause.words if word.key and word.end <= figure.start]
    after = [word.key for word in clause.words if word.key and word.start >= figure.end]
    return set(before[-reach:]), set(after[:reach])


def _ends_differ(home: Stretch, figure: Quantity, there: Stretch, stated: Quantity) -> bool:
    """Tell whether one number is where a change began and the other where it ended."""
    return {_end(home, figure), _end(there, stated)} == {"from", "to"}


def _end(clause: Stretch, figure: Quantity) -> str:
    lead = "".join([word.text for word in clause.words if word.end <= figure.start][-1:])
    return {"从": "from", "由": "from", "到": "to", "至": "to"}.get(lead, lead)
