"""Works out how one waiting item is shown."""

from dataclasses import dataclass
from difflib import unified_diff
from itertools import groupby

from gatework.api.review.outcomes import Outcome
from gatework.api.review.queue import Examined
from gatework.api.review.sequels import Sequel
from gatework.effects.file_changes import as_bytes
from gatework.text.charset import decode_or_note
from gatework.types import Document, Json, Phrase, Point
from gatework.web.pages.review_excerpts import Fold, Paragraph, cut, in_context

_EFFECTS = {
    "": Phrase("Question", "提问"),
    "unknown": Phrase("Unknown outcome", "结果未知"),
    "file": Phrase("File", "文件"),
    "folder": Phrase("Folder", "文件夹"),
    "git": Phrase("Commit", "提交"),
    "http": Phrase("Request", "网络请求"),
    "sql": Phrase("SQL", "SQL"),
    "command": Phrase("Command", "命令"),
    "mcp": Phrase("Tool call", "工具调用"),
    "memory": Phrase("Memory", "记忆"),
    "skill": Phrase("Skill", "技能"),
}
_SITE = Phrase("Site", "网站")
_SIGNS = {"+": "added", "-": "removed", "@": "hunk"}


@dataclass(frozen=True)
class Shown:
    """A point. `key` ties it to its marks, and `context` is its quote between its neighbours."""

    point: Point
    key: str
    tone: str
    context: tuple[str, str, str] | None


@dataclass(frozen=True)
class ReviewItem:
    """`kind` is `note`, `question`, `unknown`, `change`, or `text` if its effect gives sections.

    One that no longer waits has a `sequel` if it was sent back or answered, and else an `outcome`.
    `replaced` is its difference from the file that it overwrites. `cautions` are the remarks that
    tell of something that went wrong, or that the skill gave as warnings.
    """

    id: str
    run: str
    kind: str
    label: Phrase | str
    examined: Examined
    detail: dict[str, Json]
    page: str
    points: list[Shown]
    sources: list[tuple[Document, list[Paragraph | Fold]]]
    options: dict[str, str]
    diff: list[tuple[str, str]]
    replaced: list[tuple[str, str]]
    cautions: list[str]
    remarks: list[str]
    sequel: Sequel | None
    outcome: Outcome | None

    @property
    def waits(self) -> bool:
        return not (self.sequel or self.outcome)


def effect_label(effect: str, own: Phrase | None = None) -> Phrase | str:
    """`own` is the label that a skill gives to its kind of effect."""
    return _EFFECTS.get(effect, own or effect)


def item_of(
    examined: Examined, page: str, sequel: Sequel | None, outcome: Outcome | None
) -> ReviewItem | None:
    """Return None for what is not for a person, or was withdrawn."""
    wait, proposal = examined.wait, examined.proposal
    unknown = proposal if proposal and proposal.state == "unknown" else None
    named = unknown or wait or sequel or outcome
    if named is None or (wait and wait.kind == "brief"):
        return None
    effect = "unknown" if unknown else proposal.draft.kind if proposal else ""
    proposed = "text" if examined.sections else "note" if examined.category else "change"
    kind = {"": "question", "unknown": "unknown"}.get(effect, proposed)
    detail = examined.detail
    points = [_shown(one, str(n), examined.sources) for n, one in enumerate(examined.points)]
    label = _SITE if page and kind == "change" else effect_label(effect, examined.label)
    offered = {point.option for point in examined.points}
    troubles = {
        *detail.get("upstream", ()),
        *examined.warnings,
        proposal.reason if proposal else "",
    }
    remarks = detail.get("remarks", ())
    return ReviewItem(
        id=named.id,
        run=named.run,
        kind=kind,
        label=examined.categories.get(examined.category, label),
        examined=examined,
        detail=detail,
        page=page,
        points=points,
        sources=[(one, cut(one, _quotes(points, n))) for n, one in enumerate(examined.sources)],
        options={k: title for k, title in detail.get("options", {}).items() if k not in offered},
        diff=diff_of(detail.get("preview", "")) if kind == "change" else [],
        replaced=_replaced(examined) if wait or (outcome and outcome.restorable) else [],
        cautions=[one for one in remarks if one in troubles],
        remarks=[one for one in remarks if one not in troubles],
        sequel=sequel,
        outcome=outcome,
    )


def diff_of(preview: str) -> list[tuple[str, str]]:
    """Return a diff's lines in runs of one kind, or nothing if `preview` holds no diff."""
    lines, part = [], "same"
    for line in preview.removesuffix("\n").split("\n"):
        if line.startswith("diff --git "):
            part = "file"
        elif line.startswith("@@ -"):
            part = "body"
        # Inside a hunk, `--- x` is the removal of `-- x`, and no file's name.
        lines.append((_SIGNS.get(line[:1], "same") if part == "body" else part, line))
    if part == "same":
        return []
    return [
        (kind, "".join(f"{line}\n" for _, line in run))
        for kind, run in groupby(lines, key=lambda one: one[0])
    ]


def _replaced(examined: Examined) -> list[tuple[str, str]]:
    proposal = examined.proposal
    if not (proposal and proposal.draft.kind == "file" and (found := as_bytes(proposal.found))):
        return []
    old, new = decode_or_note(found).splitlines(), examined.detail.get("preview", "").splitlines()
    # The first two lines would name the files.
    return diff_of("\n".join(list(unified_diff(old, new, lineterm=""))[2:]))


def _shown(point: Point, key: str, sources: list[Document]) -> Shown:
    unverified = {"own": point.speaker, "opinion": point.opinion, "extract": point.extract}
    tone = next((name for name, holds in unverified.items() if holds), point.verdict)
    if point.start is None or point.end is None or point.source >= len(sources):
        return Shown(point, key, tone, None)
    return Shown(point, key, tone, in_context(sources[point.source].text, point.start, point.end))


def _quotes(points: list[Shown], source: int) -> dict[str, tuple[int, int]]:
    return {
        one.key: (one.point.start or 0, one.point.end or 0)
        for one in points
        if one.context and one.point.source == source
    }
