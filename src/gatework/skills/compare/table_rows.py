"""Whether two rows with the same words have them in the same cells."""

from collections import defaultdict

from .passages import Passage
from .word_diff import tokens


def moved_rows(
    old: list[Passage], new: list[Passage], pairs: dict[int, int], *, guessed: bool
) -> dict[int, int]:
    """Return the `pairs` of rows in which a value stands in another column.

    A whole table may be cut otherwise: one reader keeps an empty column, and one that has
    `guessed` the columns from a printed page may run two together. Then all its rows agree.
    """
    tables: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for i, j in pairs.items():
        if old[i].cells and new[j].cells and old[i].tokens == new[j].tokens:
            tables[old[i].table, new[j].table][i] = j
    moved: dict[int, int] = {}
    for (head, new_head), rows in tables.items():
        links = {link for i, j in rows.items() for link in _links(old[i], new[j])}
        one_way = [len({link[side] for link in links}) == len(links) for side in (0, 1)]
        agreed = any(one_way) if guessed else all(one_way)
        if not (agreed and len(rows) > 1 and (head in rows or new_head in rows.values())):
            moved |= {i: j for i, j in rows.items() if _columns(old[i]) != _columns(new[j])}
    return moved


def has_empty_cell(side: list[Passage], row: Passage) -> bool:
    """Without its bars, such a row does not say in which columns its values stand."""
    return bool(row.cells) and sum(map(bool, row.cells)) < sum(map(bool, side[row.table].cells))


def column_name(side: list[Passage], row: Passage, column: int) -> str:
    """Return what the table's first row calls a column, or ""."""
    head = side[row.table]
    return head.cells[column] if head is not row and column < len(head.cells) else ""


def _columns(row: Passage) -> list[int]:
    return [column for column, cell in enumerate(row.cells) for _ in tokens(cell)]


def _links(old: Passage, new: Passage) -> set[tuple[int, int]]:
    return set(zip(_columns(old), _columns(new), strict=True))
