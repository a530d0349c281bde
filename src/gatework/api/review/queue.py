"""What waits, as a reviewer sees it: a list, and one item beside its sources."""

import asyncio
import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from gatework.api.review import messages
from gatework.effects import Effect, Heading, Proposal
from gatework.runtime.home import Home
from gatework.runtime.waits import same_question
from gatework.types import (
    SPACE,
    Document,
    Editable,
    GateworkError,
    Json,
    Phrase,
    Point,
    Refused,
    Wait,
    WaitKind,
    joined,
    say,
    spoken_language,
)

_MOST_DECIDED = 10
_DUPLICATES = ("duplicate", "noted")
_log = logging.getLogger(__name__)
_BAD_SECTIONS = Phrase(
    "`sections` of {kind} failed, so its preview is shown: {error}. "
    "Return a (heading, note, text) for each part.",
    "{kind} 的 `sections` 出错，因此改为显示预览：{error}。请为每一部分返回 (标题, 备注, 正文)。",
)


@dataclass(frozen=True)
class Queued:
    """`effect` is empty for a question. `counts` has the verified points by verdict.

    `doubts` counts the points that would land with a doubt. With `failed_redo`, it is the version
    from before an edit or feedback.
    """

    id: str
    run: str
    workflow: str
    kind: WaitKind
    effect: str
    title: str
    category: str
    counts: dict[str, int]
    doubts: int = 0
    failed_redo: bool = False


@dataclass(frozen=True)
class SkippedSource:
    """A source that its run left out."""

    run: str
    source: str
    reason: str
    duplicate: bool


@dataclass(frozen=True)
class Decided:
    """A proposal that has landed, for `undo`."""

    id: str
    run: str
    effect: str
    title: str
    decided: str


@dataclass(frozen=True)
class Queue:
    """`total` counts what passes every filter, of which `items` is one page.

    `categories` and `verdicts` count items whatever category and verdict were asked for, and
    `labels` names the categories. Briefs are for agents, and are only counted.
    """

    items: list[Queued]
    total: int
    categories: dict[str, int]
    verdicts: dict[str, int]
    aside: list[SkippedSource]
    decided: list[Decided]
    briefs: int = 0
    labels: dict[str, Phrase] = field(default_factory=dict)


@dataclass(frozen=True)
class Examined:
    """`wait` is None once it is decided, and `proposal` is None for a question.

    `text` is what an edit starts from, if `editable` is `text`. A skill's effect may give its
    `label`, and `sections` to show in place of its preview: each a heading, a note and a text.
    `detail` is its wait's, even after the decision. `warnings` are among its remarks.
    """

    wait: Wait | None
    proposal: Proposal | None
    points: list[Point]
    sources: list[Document]
    category: str
    categories: dict[str, Phrase]
    editable: Editable
    title: str = ""
    text: str = ""
    label: Phrase | None = None
    sections: Sequence[tuple[Phrase, Phrase | str, str]] = ()
    detail: dict[str, Json] = field(default_factory=dict)
    warnings: Sequence[str] = ()


async def queue(
    home: Home,
    *,
    run: str | None = None,
    kind: str | None = None,
    category: str | None = None,
    verdict: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Queue:
    """List what waits, in the order of `waits`. `kind` is a kind of wait or of effect."""
    run = home.find_run(run).id if run else None
    waiting, labels, briefs = await asyncio.to_thread(_waiting, home, run)
    waiting = [one for one in waiting if not kind or kind in (one.kind, one.effect)]
    chosen = [
        one
        for one in waiting
        if (not category or one.category == category) and (not verdict or verdict in one.counts)
    ]
    items = chosen[max(offset, 0) :][: max(limit, 0)]
    in_view = [run] if run else dict.fromkeys(one.run for one in items)
    return Queue(
        items=items,
        total=len(chosen),
        categories=dict(Counter(one.category for one in waiting if one.category)),
        verdicts=dict(Counter(name for one in waiting for name in one.counts)),
        aside=[one for id in in_view for one in _skipped(home, id)],
        decided=_decided(home, run),
        briefs=briefs,
        labels=labels,
    )


def count_waiting(home: Home) -> int:
    """Return the `total` of the whole queue. This blocks."""
    asked = {same_question(one) for one in home.waits.listed() if one.kind != "brief"}
    return len(asked) + len(home.proposals.unknown())


async def examine(
    home: Home, id: str, *, keep: Sequence[str] = (), answered: bool = False
) -> Examined:
    """Return a wait or a proposal, by its full id, with its points and their sources.

    Its preview and sections are what would land with the options in `keep`. A question that
    no longer waits is refused, unless `answered`.
    """
    proposals = home.proposals
    record, proposal = home.waits.get(id), proposals.get(id)
    wait = record.wait if record and record.state == "open" else None
    asked = record.wait if record and answered else None
    if not (named := wait or (proposal and proposal.draft) or asked):
        raise Refused(
            joined([messages.NO_WAIT.fill(id=id), messages.LISTS], SPACE), code="unknown-wait"
        )
    if wait:
        [wait] = await asyncio.to_thread(home.cautions.added, [wait])
    detail = dict(wait.detail if wait else record.wait.detail if record else {})
    if proposal and wait and keep:
        kept = tuple(key for key in proposal.draft.options if key in keep)
        proposal = replace(proposal, kept=kept)
    # Once its run is pruned, a file has no wait left that holds its preview.
    if proposal and (proposal.kept or (not record and proposal.draft.kind == "file")):
        detail["preview"] = await asyncio.to_thread(home.services.effects.preview, proposal)
    review = proposals.reviews.get(id)
    effect = proposal and _skills_effect(home, proposal.run, proposal.draft.kind)
    return Examined(
        wait=wait,
        proposal=proposal,
        points=list(review.points),
        sources=list(review.sources),
        category=review.category,
        categories=review.categories,
        editable=review.editable if wait else "",
        title=review.title or named.title,
        text=review.text,
        label=getattr(effect, "label", None),
        sections=_sections(effect, proposal) if effect and proposal else (),
        detail=detail,
        warnings=review.warnings,
    )


def effect_labels(home: Home, found: Queue) -> dict[str, Phrase]:
    """Return what skills call their own kinds of effect in a queue. This loads those skills."""
    listed: list[Queued | Decided] = [*found.items, *found.decided]
    runs = {one.effect: one.run for one in listed}
    effects = {kind: _skills_effect(home, run, kind) for kind, run in runs.items()}
    return {kind: label for kind, one in effects.items() if (label := getattr(one, "label", None))}


def _skills_effect(home: Home, run: str, kind: str) -> Effect | None:
    """A skill that is broken or gone by now must not hide what waits."""
    with suppress(GateworkError):
        return home.services.skill_effects.find(run, kind) if "." in kind else None
    return None


def _sections(effect: Effect, proposal: Proposal) -> list[tuple[Phrase, Phrase | str, str]]:
    """If the skill's code fails, the reviewer gets the preview, which every effect has."""
    sections = getattr(effect, "sections", lambda _: ())
    try:
        return [(heading, note, text) for heading, note, text in sections(proposal)]
    except Exception as error:
        _log.warning(say(_BAD_SECTIONS, kind=proposal.draft.kind, error=error))
        return []


def _skipped(home: Home, run: str) -> list[SkippedSource]:
    outputs = home.views.published(run, ("skipped", "unread"))
    listed = (one for value in outputs.values() if isinstance(value, list) for one in value)
    return list(dict.fromkeys(_left_out(run, one) for one in listed))


def _left_out(run: str, entry: Json) -> SkippedSource:
    """Any workflow may have such an output, so nothing about its shape is taken on trust."""
    if not isinstance(entry, dict):
        return SkippedSource(run, str(entry), "", duplicate=False)
    reason = entry.get("reason") or ""
    if isinstance(reason, dict):
        reason = reason.get(spoken_language(), "")
    source = str(entry.get("source") or "")
    return SkippedSource(run, source, str(reason), entry.get("code") in _DUPLICATES)


def _decided(home: Home, run: str | None) -> list[Decided]:
    proposals = home.proposals
    return [
        Decided(id, of, heading.effect, heading.title, when)
        for id, of, when in proposals.lately_landed(run, _MOST_DECIDED)
        if (heading := proposals.reviews.heading(id))
    ]


def _waiting(home: Home, run: str | None) -> tuple[list[Queued], dict[str, Phrase], int]:
    """Return the approvals and questions, the labels of their categories, and how many briefs."""
    proposals = home.proposals
    waits, headings = home.waits.listed(run), proposals.reviews.pending()
    # An unknown outcome fails its run, and so is not among the waits.
    unknown = [one for one in proposals.unknown() if run in (None, one.run)]
    workflows = home.runs.workflow_names([*{w.run for w in waits}, *{p.run for p in unknown}])
    queued: dict[object, Queued] = {
        p.id: Queued(
            p.id, p.run, workflows.get(p.run, ""), "approval", "unknown", p.draft.title, "", {}
        )
        for p in unknown
    }
    labels: dict[str, Phrase] = {}
    for wait in waits:
        if wait.kind == "brief":
            continue
        heading = headings.get(wait.id)
        if heading is None:
            proposal = proposals.get(wait.id)
            heading = Heading(proposal.draft.kind if proposal else "", wait.title, "", None, {})
        if heading.label:
            labels[heading.category] = heading.label
        item = Queued(
            *(wait.id, wait.run, workflows.get(wait.run, ""), wait.kind),
            *(heading.effect, heading.title, heading.category, heading.counts),
            doubts=len(heading.doubts),
            failed_redo=bool(heading.failed_redo),
        )
        queued.setdefault(same_question(wait), item)
    ordered = sorted(queued.values(), key=lambda one: not one.doubts)
    return ordered, labels, sum(wait.kind == "brief" for wait in waits)
