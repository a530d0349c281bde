"""Turns a checked note into a proposal, filed by category. No model is involved."""

from dataclasses import dataclass, replace
from pathlib import Path

from gatework import Context, Document, Draft, Phrase, Proposal, Review, Verdict, plugin
from gatework.text.vault_links import root_of

from .admission import PAID, Admission
from .agent_steps import outlasting_an_edit
from .categories import CATEGORIES
from .distilled import Distilled
from .filing import apart_from_the_users, free_path, full_text_path, of_an_earlier_text, replacing
from .history import (
    Known,
    gives_way,
    is_outgrown,
    lacking,
    remember_place,
    standing_note,
    versions,
    with_earlier_highlights,
)
from .later_highlights import shown
from .note import Note, points_of
from .place_links import Places
from .redo import kept_if_sent_back
from .related import related_to
from .saved_note import SavedNote, fields_of, identify
from .shelves import shelf_for
from .style import Style, relative_path
from .vault import surveyed

_NOTHING = Phrase(
    "No point was supported. Approving writes nothing unless you keep one.",
    "没有任何要点得到原文支持。除非保留其中一条，否则批准后不会写入。",
)
_STEERED = Phrase(
    "Without a model, feedback only favours the sentences that use its words.",
    "未使用模型时，反馈只能让含有其中词语的句子优先入选。",
)
_WITH_TEXT = Phrase(
    "The source's full text is saved too, as {path}.", "原文全文将一并保存为 {path}。"
)
_IN_PLACE = Phrase(
    "It keeps that place, so that links to it hold. "
    "Its title is “{title}”, and its category {category}.",
    "文件位置不变，以免已有的链接失效。它的标题是“{title}”，分类是{category}。",
)
_WITH_TAGS = Phrase("Tags: {tags}", "标签：{tags}")


@dataclass(frozen=True)
class Filing:
    """Why no proposal was needed after all, if none was."""

    reason: Phrase | None = None
    code: str = "noted"


@plugin("notes.propose")
async def propose(
    ctx: Context,
    document: Document,
    admission: Admission,
    category: str,
    distilled: Distilled,
    verdicts: list[Verdict],
    warnings: list[Phrase],
    folder: Path,
    feedback: list[str],
    style: Style = Style(),  # noqa: B008
) -> Filing:
    """Offer one note, and wait for the user's decision."""
    verdicts = distilled.verdicts or verdicts
    with kept_if_sent_back(ctx, document, distilled, verdicts):
        if await ctx.decided():
            return Filing()
    language, root = ctx.language_for(document), root_of(folder)
    document = with_earlier_highlights(ctx, document, admission.id, root)
    note = Note(
        *(admission.id, document, distilled, points_of(document, distilled, verdicts, language)),
        category=distilled.refile or _as_filed(ctx, admission.id, root) or category,
        language=language,
        model=distilled.model or ctx.model,
        release=admission.release,
        cautions=[*warnings, *filter(None, [distilled.why_fewer])],
    )
    overtaker = _approved_meanwhile(ctx, document, admission, root)
    admission = replace(admission, earlier=(overtaker,)) if overtaker else admission
    path, remarks = replacing(ctx, document, admission)
    if path is None:
        vault, shelf = surveyed(ctx.run_id, root), shelf_for(ctx, folder, note.category, language)
        wanted = folder / relative_path(ctx, style, note.facts, shelf)
        path = free_path(ctx, apart_from_the_users(wanted, vault, language), document, admission)
        remarks = remarks or of_an_earlier_text(document, vault)
    else:
        remarks.append(_IN_PLACE.fill(title=note.title, category=CATEGORIES[note.category]))
    related, disagreements = await related_to(ctx, note, root)
    if not overtaker and (past := _meanwhile(ctx, note, path, root)):
        return Filing(past.reason, past.code)
    remember_place(ctx, document, note.id)
    if admission.stamp and not ctx.offline:
        ctx.ledger.add(PAID, admission.stamp, True)
    # An earlier note may have been moved out of the folder, to elsewhere in the vault.
    folder = folder if path.is_relative_to(folder) else root
    full_text = full_text_path(ctx, path, note.id, language) if style.keep_text else None
    text, options = note.written(ctx, style, Places(document, path, root), related, full_text)
    relative = path.relative_to(folder).as_posix()
    change: dict[str, object] = {"folder": str(folder), "path": relative, "text": text}
    if full_text:
        beside = full_text.relative_to(folder).as_posix()
        change["beside"] = [{"path": beside, "text": note.full_text()}]
        remarks.append(_WITH_TEXT.fill(path=beside))
    is_empty = not (note.landing or document.highlights)
    remarks += [_NOTHING] * is_empty + [_STEERED] * bool(feedback and ctx.offline)
    remarks += [_WITH_TAGS.fill(tags=", ".join(distilled.tags))] * bool(distilled.tags)
    remarks += shown(document.highlights)
    draft = Draft(
        kind="file",
        title=relative,
        change=change,
        subject=note.id,
        remarks=tuple(remark.say(language) for remark in (*disagreements, *remarks)),
        options=options,
        needs_option=is_empty,
        sole=True,
        review=Review(
            title=note.title,
            warnings=[one.say(language) for one in disagreements],
            points=note.points,
            sources=[document],
            category=note.category,
            categories=CATEGORIES,
            editable="points",
            context=outlasting_an_edit(distilled),
            searchable=True,
            failed_redo=distilled.failed_redo,
        ),
    )
    with kept_if_sent_back(ctx, document, distilled, verdicts):
        gave_way = (await ctx.propose(draft)).state == "superseded"
    past = _meanwhile(ctx, note, path, root) if gave_way else None
    return Filing(past.reason, past.code) if past else Filing()


def _meanwhile(ctx: Context, note: Note, path: Path, root: Path) -> Known | None:
    """Say if another run has landed or offered this note, and this one would be no better."""
    location = note.document.location
    if (found := identify(path)) and (standing := standing_note(ctx, (found[1],))):
        return Known(location, "noted", standing.path)
    offered = versions(ctx, note.id, root)
    waiting = next((one for one in offered if one.state == "pending"), None)
    is_redo = any(one.run == ctx.run_id for one in offered)
    if waiting is None or is_redo or gives_way(ctx, waiting):
        return None
    if _has_more(ctx, note.document, waiting):
        return None
    return Known(location, "waiting", waiting.id)


def _as_filed(ctx: Context, id: str, root: Path) -> str:
    """A note that is only made again for what its source gained stays where the user has it."""
    for last in versions(ctx, id, root)[-1:]:
        if last.run == ctx.run_id or (last.state == "pending" and not gives_way(ctx, last)):
            category = fields_of(last.draft.change["text"]).get("category", "")
            return category if category in CATEGORIES else ""
    return ""


def _approved_meanwhile(
    ctx: Context, document: Document, admission: Admission, root: Path
) -> SavedNote | None:
    """Return the note that this one was to replace while it waited, if that has been saved."""
    for last in [] if admission.earlier else versions(ctx, admission.id, root)[-1:]:
        if last.state == "applied" and _has_more(ctx, document, last):
            found = identify(Path(last.draft.change["folder"], last.draft.change["path"]))
            return found[1] if found and found[0] == admission.id else None
    return None


def _has_more(ctx: Context, document: Document, other: Proposal) -> bool:
    lacks = lacking(document.highlights, [other.draft.change["text"]])
    return bool(lacks) or is_outgrown(ctx, other, document)
