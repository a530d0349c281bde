"""The floor that code sets: every passage that differs between two versions, found by rule."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace

from gatework import Document, Language, Phrase
from gatework.text.normal_form import plain, standing

from . import change_wording
from .figures_and_obligations import binds_otherwise, figures, force, kept_clauses, weight
from .findings import Alignment, Change, Rank, Shared, Span
from .flat_tables import flat_rows
from .passage_pairs import ALIKE, Matching, match
from .passages import Passage
from .reference_changes import Outcome, References
from .table_rows import has_empty_cell
from .version_doubts import UNRELATED, is_stamp, reversal
from .version_text import VersionText
from .word_diff import edits, likeness, shortened, tokens

MOST_SHARED = 25
_MOST_PLAIN = 5
_MOST_MOVES = 5
_LEAST_IN_COMMON = 0.1
_WEIGHTS = ("number", "date", "obligation")
_BOTH = Phrase("Both versions say: {words}", "两个版本都写明：{words}")
_MOVED = Phrase(
    "“{words}” is unchanged, but moved from “{old}” to “{new}”. Check that it means the same.",
    "「{words}」文字未变，但从「{old}」移到了「{new}」，请确认含义是否相同。",
)
_MORE_MOVED = Phrase(
    "Other passages that moved to another heading: {count}", "另有 {count} 处内容移到了其他标题下"
)
_NO_COLUMNS = Phrase(
    "Only one version has the row “{row}” in columns, so a value that moved into an empty cell of "
    "that table would not show. Look at the table yourself.",
    "只有一个版本能读出「{row}」这一行的分列，该表中若有数值移到了空单元格则无法发现。请自行查看该表。",
)
_NO_NUMBERS = Phrase(
    "One version was read without the numbers of its clauses, so its cross-references were not "
    "followed. Check them yourself, or compare a copy in another format.",
    "有一个版本未读到条款编号，因此没有核对交叉引用。请自行核对，或改用其他格式的副本对比。",
)


def align(old: Document, new: Document, language: Language = "en") -> Alignment:
    """Compare two versions, whatever their wrapping, list style, quotation marks and order.

    Quotes are whole sentences cut from the texts. The changes are in order of `Rank`, and within
    one they follow the new version's order.
    """
    before, after, found = _matched(old, new, language)
    references = References(before, after, found)
    found = _with_edited_references(before, after, found)
    warnings = [UNRELATED] * _unrelated(before, after, found) + reversal(old, new)
    warnings += _moves(before, after, found) + _unseen_columns(before, after, found)
    outcomes = references.outcomes
    followed = [(one.repointed, _of_reference(before, after, one)) for one in outcomes]
    return Alignment(
        [change for repointed, change in followed if repointed]
        + _changes(before, after, found, outcomes),
        _shared(before, after, found, {one.now for one in outcomes}),
        warnings + [_NO_NUMBERS] * references.unchecked,
        [change for repointed, change in followed if not repointed],
    )


def _matched(
    old: Document, new: Document, language: Language
) -> tuple[VersionText, VersionText, Matching]:
    """Match the passages. Text that is the other version's table is first cut into its rows."""
    before, after = VersionText(old, language), VersionText(new, language)
    printed = before.printed or after.printed
    found = match(before.passages, after.passages, printed=printed)
    kept = found.runs(edited=False)
    in_new = flat_rows(before.passages, after.passages, kept)
    in_old = flat_rows(after.passages, before.passages, [(b, a) for a, b in kept])
    if in_old or in_new:
        before, after = VersionText(old, language, in_old), VersionText(new, language, in_new)
        found = match(before.passages, after.passages, printed=printed)
    return before, after, found


def _with_edited_references(old: VersionText, new: VersionText, found: Matching) -> Matching:
    """Passages were matched without their references. Those that differ there are not the same."""
    recut = {i for rows, _ in found.rewrapped for i in rows}

    def cited(passage: Passage) -> list[list[str]]:
        return [tokens(passage.text[one.start : one.end]) for one in passage.references]

    edited = {
        i: j
        for i, j in (found.same | found.displaced).items()
        if i not in recut and cited(old.passages[i]) != cited(new.passages[j])
    }
    same = {i: j for i, j in found.same.items() if i not in edited}
    return replace(found, same=same, changed=found.changed | edited)


def _changes(
    old: VersionText, new: VersionText, found: Matching, outcomes: list[Outcome]
) -> list[Change]:
    partners = found.same | found.changed
    anchors = sorted(partners)
    told: dict[int, list[Outcome]] = defaultdict(list)
    for one in outcomes:
        told[one.was].append(one)
    ordered: list[tuple[float, Change]] = []
    for i, j in found.changed.items():
        if change := _edited(old, new, i, j, told[i]):
            ordered.append((j, change))
    for i, span in old.runs([i for i in found.removed if not old.repeats_a_header(i)]):
        above = bisect_right(anchors, i)
        position = partners[anchors[above - 1]] if above else -1
        ordered.append((position + 0.5, _one_sided(old, new, (i, None), span)))
    for j, span in new.runs([j for j in found.added if not new.repeats_a_header(j)]):
        ordered.append((j, _one_sided(old, new, (None, j), span)))
    ranked = [(_rank(change), position, change) for position, change in ordered]
    ranked.sort(key=lambda item: item[:2])
    return [replace(change, rank=rank.value) for rank, _, change in ranked]


def _rank(change: Change) -> Rank:
    if not change.weight:
        return Rank.WORDING
    if "obligation" not in change.weight:
        return Rank.STAMP if is_stamp(change.new_quote or change.old_quote) else Rank.TERM
    if binds_otherwise(change.old_quote, change.new_quote):
        return Rank.BINDING if change.kind == "changed" else Rank.TERM
    return Rank.DUTY if change.weight == ("obligation",) else Rank.TERM


def _placed(
    old: VersionText,
    new: VersionText,
    at: tuple[int | None, int | None],
    was: Span | None,
    now: Span | None,
) -> Change:
    """Return a change with all that says where it is, but no summary yet."""
    (old_quote, old_place), (new_quote, new_place) = old.cut(was), new.cut(now)
    version, index = (old, at[0] or 0) if at[1] is None else (new, at[1])
    return Change(
        "changed" if was and now else "removed" if was else "added",
        "",
        old_quote,
        new_quote,
        old_place,
        new_place,
        was,
        now,
        clause=change_wording.clause(old, new, *at),
        subject=change_wording.subject(version, index, quoted=not (was and now)),
    )


def _worded(change: Change, found: list[tuple[Span, Span]], language: Language) -> Change:
    touched = weight(change.old_quote, [edit[0] for edit in found])
    touched |= weight(change.new_quote, [edit[1] for edit in found])
    return replace(
        change,
        summary=change_wording.summary(change.old_quote, change.new_quote, found, language),
        weight=tuple(name for name in _WEIGHTS if name in touched),
    )


def _one_sided(
    old: VersionText, new: VersionText, at: tuple[int | None, int | None], span: Span
) -> Change:
    change = _placed(old, new, at, *((span, None) if at[1] is None else (None, span)))
    return _worded(change, edits(change.old_quote, change.new_quote), new.language)


def _edited(
    old: VersionText, new: VersionText, i: int, j: int, told: list[Outcome]
) -> Change | None:
    """Return what differs in two passages, besides the references that are `told` of apart."""
    was, now = old.span(i), new.span(j)
    change = _placed(old, new, (i, j), was, now)
    # One sign and spaces stand in for each of those, so that offsets hold.
    before = _blanked(change.old_quote, was[0], [one.old for one in told])
    after = _blanked(change.new_quote, now[0], [one.new for one in told])
    found = edits(before, after, figures)
    if not found or (
        told and old.passages[i].key == new.passages[j].key and _all_told(old, i, told)
    ):
        return None
    change = _worded(change, found, new.language)
    if old.passages[i].tokens == new.passages[j].tokens and any(map(str.isdigit, before)):
        change = replace(change, weight=_WEIGHTS[:1])  # A figure may be what changed its cell.
    by_cells = "" if told else change_wording.row_summary(old, new, i, j)
    return replace(change, summary=by_cells) if by_cells else change


def _all_told(version: VersionText, index: int, told: list[Outcome]) -> bool:
    return len(told) == len(version.passages[index].references)


def _blanked(quote: str, offset: int, spans: list[Span]) -> str:
    for start, end in spans:
        quote = quote[: start - offset] + "§".ljust(end - start) + quote[end - offset :]
    return quote


def _of_reference(old: VersionText, new: VersionText, outcome: Outcome) -> Change:
    at = outcome.was, outcome.now
    return replace(
        _placed(old, new, at, old.span(outcome.was), new.span(outcome.now)),
        summary=outcome.summary.say(new.language),
        weight=("reference",) if outcome.repointed else (),
        rank=(Rank.REFERENCE if outcome.repointed else Rank.WORDING).value,
    )


def _shared(old: VersionText, new: VersionText, found: Matching, told: set[int]) -> list[Shared]:
    """`told` are the new passages whose references moved. Their words alone promise nothing."""
    edited = kept_clauses(
        [old.passages[i] for i in (*found.changed, *found.removed)],
        [new.passages[j] for j in sorted({*found.changed.values(), *found.added} - told)],
    )
    kept = sorted(set(found.same.values()) - told)
    intact = [(new.passages[j].text, new.passages[j]) for j in kept]
    titles = {new.passages[j].start for j in kept if new.is_title(j)}
    ranked: dict[str, tuple[int, Passage]] = {}
    for written, passage in (*edited, *intact):
        words = standing(written).text
        # A line that opens a list says nothing without its items, which may have changed.
        if any(map(str.isalnum, words)) and not words.endswith((":", "：")):
            title = passage.heading or passage.start in titles
            rank = force(plain(words), title=title)
            if not title or (rank > 1 and not passage.cells):
                ranked.setdefault(words, (rank, passage))
    best = sorted(ranked.items(), key=lambda item: -item[1][0])[:MOST_SHARED]
    # The rules do not know every way to state a condition: finding none, show what stayed.
    best = [item for item in best if item[1][0]] or best[:_MOST_PLAIN]
    return [
        Shared(_BOTH.say(new.language, words=" ".join(words.split())), p.text, new.place(p.start))
        for words, (_, p) in best
    ]


def _unrelated(old: VersionText, new: VersionText, found: Matching) -> bool:
    pairs = ((old.passages[i], new.passages[j]) for i, j in found.changed.items())
    common = sum(len(old.passages[i].tokens) for i in (*found.same, *found.displaced))
    common += sum(len(a.tokens) for a, b in pairs if likeness(a.tokens, b.tokens) >= ALIKE)
    smaller = min(sum(len(p.tokens) for p in version.passages) for version in (old, new))
    return common < smaller * _LEAST_IN_COMMON


def _moves(old: VersionText, new: VersionText, found: Matching) -> list[Phrase]:
    moves = [
        _MOVED.fill(
            words=shortened(old.passages[i].text, 100),
            old=shortened(old.passages[old.passages[i].under].text, 60),
            new=shortened(new.passages[new.passages[j].under].text, 60),
        )
        for i, j in sorted(found.displaced.items())[:_MOST_MOVES]
    ]
    more = len(found.displaced) - len(moves)
    return [*moves, _MORE_MOVED.fill(count=more)] if more else moves


def _unseen_columns(old: VersionText, new: VersionText, found: Matching) -> list[Phrase]:
    rows = (
        own[i]
        for was, now in found.runs()
        for own, indexes, other, partners in (
            (old.passages, was, new.passages, now),
            (new.passages, now, old.passages, was),
        )
        for i in indexes
        if has_empty_cell(own, own[i]) and not any(other[j].cells for j in partners)
    )
    row = next(rows, None)
    return [_NO_COLUMNS.fill(row=shortened(row.text, 60))] if row else []
