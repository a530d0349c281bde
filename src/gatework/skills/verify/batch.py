"""Many claims, each with the text of its source."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from gatework import Claim, Context, Document, Phrase, Verdict, plugin
from gatework.text import language_of
from gatework.text.verdicts import VERDICTS

from .report import RunInfo, checked_by

_COUNT = Phrase(
    "Claims: {count} ({supported} supported, {unconfirmed} unconfirmed, "
    "{contradicted} contradicted)",
    "论断：{count} 条（有依据 {supported}，未证实 {unconfirmed}，与原文矛盾 {contradicted}）",
)

# A step for each row would cost more than the rules do; one for all would show no progress.
_ROWS_PER_STEP = 40


@dataclass(frozen=True)
class Row:
    id: Any
    source: str
    claim: str


@dataclass(frozen=True)
class Group:
    """The rows that share a source, each as its position, id and claim."""

    source: str
    rows: list[tuple[int, Any, str]]


@dataclass(frozen=True)
class Checked:
    rows: list[tuple[int, dict[str, Any]]]
    unavailable: Phrase | None


@dataclass(frozen=True)
class GroupSteps:
    check: Checked | None = None


@plugin("verify.bundle", anywhere=True)
def bundle(rows: list[Row]) -> list[list[Group]]:
    """Group the rows by source, and the groups into steps."""
    groups: dict[str, Group] = {}
    for position, row in enumerate(rows):
        groups.setdefault(row.source, Group(row.source, [])).rows.append(
            (position, row.id, row.claim)
        )
    bundles: list[list[Group]] = []
    for group in groups.values():
        if not bundles or sum(len(one.rows) for one in bundles[-1]) >= _ROWS_PER_STEP:
            bundles.append([])
        bundles[-1].append(group)
    return bundles


@plugin("verify.check_bundle", anywhere=True)
async def check_bundle(ctx: Context, groups: list[Group]) -> Checked:
    """Verify each group. The rows' ids may repeat, so the verifier never sees them."""

    async def check(group: Group) -> list[Verdict]:
        document = Document("", group.source, language=language_of(group.source))
        return await ctx.verify([Claim(claim) for _, _, claim in group.rows], [document])

    rows = [
        (position, vars(verdict) | {"id": id})
        for group, verdicts in zip(groups, await ctx.map(check, groups), strict=True)
        for (position, id, _), verdict in zip(group.rows, verdicts, strict=True)
    ]
    return Checked(rows, ctx.entailment_unavailable)


@plugin("verify.list_rows")
def list_rows(checking: list[GroupSteps] | None) -> list[dict[str, Any]]:
    rows = dict(row for item in checking or () if item.check for row in item.check.rows)
    return [rows[position] for position in sorted(rows)]


@plugin("verify.summarise_rows")
def summarise_rows(checking: list[GroupSteps] | None, run: RunInfo) -> list[Phrase]:
    reasons = (item.check.unavailable for item in checking or () if item.check)
    rows = list_rows(checking)
    counts = Counter(row["verdict"] for row in rows)
    return [
        *[*filter(None, reasons)][:1],
        *checked_by((layer for row in rows for layer in row["layers"]), run),
        _COUNT.fill(count=len(rows), **{name: counts[name] for name in VERDICTS}),
    ]
