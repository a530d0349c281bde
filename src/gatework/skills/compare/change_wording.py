"""How a change is put to the reader: its clause, its subject, and the words that differ."""

from collections.abc import Sequence

from gatework import Language, Phrase

from .findings import Span
from .table_rows import column_name
from .version_text import VersionText
from .word_diff import BAR, shortened, tokens

_MOST_EDITS = 4
_SUBJECT_CHARS = 48
_ADDED = Phrase("Added “{new}”", "新增「{new}」")
_REMOVED = Phrase("Removed “{old}”", "删除「{old}」")
_REPLACED = Phrase("“{old}” became “{new}”", "「{old}」改为「{new}」")
_STRUCK = Phrase("Struck out “{old}”", "划去「{old}」")
_MORE = Phrase("and {count} more", "另有 {count} 处")
_MOVED = Phrase("“{value}” moved from {old} to {new}", "「{value}」从{old}移到了{new}")
_COLUMN = Phrase("column {number}", "第 {number} 列")
_NAMED_COLUMN = Phrase("the column “{name}”", "「{name}」列")
_IN_COLUMN = Phrase("{edit} under “{name}”", "「{name}」列{edit}")
_WAS = Phrase("{new} (was {old})", "{new}（原{old}）")
_COMMA = Phrase(", ", "，")


def clause(old: VersionText, new: VersionText, i: int | None, j: int | None) -> str:
    """Name the clause of passages `i` and `j`, with its old number if that was another."""
    was, now = old.clause(i) if i is not None else "", new.clause(j) if j is not None else ""
    return _WAS.say(new.language, new=now, old=was) if was and now and was != now else now or was


def subject(version: VersionText, index: int, *, quoted: bool) -> str:
    """Say what a passage is about: by its title and row, or else by its opening words.

    Those would only repeat a passage that is `quoted` in the summary.
    """
    passage = version.passages[index]
    row = next((cell for cell in passage.cells if cell), "") if not quoted else ""
    parts = [one for one in (version.title(index), row) if one] or [passage.text] * (not quoted)
    most = _SUBJECT_CHARS // (2 if version.language == "zh" else 1)
    return _COMMA.say(version.language).join(shortened(one, most).rstrip(".。") for one in parts)


def summary(old: str, new: str, edits: Sequence[tuple[Span, Span]], language: Language) -> str:
    """Say what was struck and what took its place."""
    return _joined([_edit(old, new, edit, len(edits), language) for edit in edits], language)


def row_summary(old: VersionText, new: VersionText, i: int, j: int) -> str:
    """Say which cells of a row differ. It is "" where the two tables have other columns."""
    was, now, language = old.passages[i], new.passages[j], new.language
    if not (was.cells and now.cells):
        return ""
    if len(old.passages[was.table].cells) != len(new.passages[now.table].cells):
        return ""
    width = max(len(was.cells), len(now.cells))
    before, after = ([*row.cells, *[""] * width][:width] for row in (was, now))
    differing = [n for n in range(width) if tokens(before[n]) != tokens(after[n])]

    def column(n: int) -> Phrase:
        name = column_name(new.passages, now, n)
        return _NAMED_COLUMN.fill(name=name) if name else _COLUMN.fill(number=n + 1)

    moves = {n: m for n in differing for m in differing if before[n] and before[n] == after[m]}
    said = [
        _MOVED.say(language, value=shortened(before[n], 50), old=column(n), new=column(m))
        for n, m in moves.items()
    ]
    for n in differing:
        left, right = before[n] * (n not in moves), after[n] * (n not in moves.values())
        if len(left + right) > 2 * _SUBJECT_CHARS and left and right:
            return ""
        if left or right:
            edit = _edit(left, right, ((0, len(left)), (0, len(right))), len(differing), language)
            name = column_name(new.passages, now, n)
            said.append(_IN_COLUMN.say(language, edit=edit, name=name) if name else edit)
    return _joined(said, language)


def _edit(old: str, new: str, edit: tuple[Span, Span], count: int, language: Language) -> str:
    was, now = old[slice(*edit[0])], new[slice(*edit[1])]
    if new == f"~~{old}~~" or now == f"~~{was}~~":
        phrase = _STRUCK
    else:
        phrase = _REPLACED if was and now else _REMOVED if was else _ADDED
    most = (100 if count == 1 else 50) // (2 if language == "zh" else 1)
    was, now = (shortened(one.strip(f"{BAR} ") or one, most) for one in (was, now))
    return phrase.say(language, old=was, new=now)


def _joined(said: list[str], language: Language) -> str:
    if len(said) > _MOST_EDITS:
        said = [*said[:_MOST_EDITS], _MORE.say(language, count=len(said) - _MOST_EDITS)]
    lowered = [*said[:1], *(part[0].lower() + part[1:] for part in said[1:])]
    return Phrase("; ", "；").say(language).join(lowered)
