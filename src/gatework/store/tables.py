"""How each part describes its tables, so that `prune` can free rows without knowing them."""

from typing import Literal, NamedTuple


class Table(NamedTuple):
    """`rows` picks the rows of one run or proposal, as `of` says. Without it, rows are shared.

    The rows of a `spent_run` stay for as long as anything that the run landed can be undone.
    `holds_values` says that its columns may refer to values that are stored by hash.
    """

    name: str
    rows: str = ""
    of: Literal["run", "proposal", "spent_run"] = "run"
    holds_values: bool = True


TABLES = (Table("blobs", holds_values=False), Table("migrations", holds_values=False))
