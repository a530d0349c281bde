"""Turns a checked note into a proposal, filed by category. No model is involved."""

import hashlib
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from gatework import (
    Context,
    Document,
    Draft,
    Language,
    Phrase,
    Point,
    Review,
    Verdict,
    plugin,
)
from gatework.text import file_name
from gatework.text.verdicts import VERDICTS, doubt_lines

from .categories import CATEGORIES
from .distilled import Distilled
from .note_markdown import QUOTED, write_note
from .quotes import QUOTE, Passages
from .redo import kept_if_sent_back
from .saved_note import SavedNote, identify, is_bare_extract, is_sealed, text_of
from .source_match import Identity
from .vault import NOTED, Admission, standing_note

_UPGRADE = Phrase(
    "Upgrades the extract at {path}. `undo` brings the extract back.",
    "将升级 {path} 处的摘录。用 `undo` 可以恢复摘录。",
)
_REPLACES = Phrase(
    "Replaces the earlier note at {path}. `undo` brings it back.",
    "将替换 {path} 处的旧笔记。用 `undo` 可以恢复。",
)
_BESIDE = Phrase(
    "Your edited note at {path} stays as it is; this one is saved separately.",
    "你修改过的笔记 {path} 保持不变；这一份另存。",
)
_PERHAPS_EDITED = Phrase(
    "The note at {path} may hold edits of yours, so it stays; this one is saved separately.",
    "笔记 {path} 可能经你修改过，因此保持不变；这一份另存。",
)
_NOTHING = Phrase(
    "No point was supported. Approving writes nothing unless you keep one.",
    "没有任何要点得到原文支持。除非保留其中一条，否则批准后不会写入。",
)
_STEERED = Phrase(
    "Without a model, feedback only favours the sentences that use its words.",
    "未使用模型时，反馈只能让含有其中词语的句子优先入选。",
)
_LEFT_OUT = Phrase("{claim} [{verdict}: {reason}]", "{claim}［{verdict}：{reason}］")
_SURPLUS = Phrase("a note holds five points", "一篇笔记最多五条要点")


@dataclass(frozen=True)
class Filing:
    """Why no proposal was needed after all, if none was."""

    reason: Phrase | None = None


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
) -> Filing:
    """Offer one note, and wait for the user's decision."""
    verdicts = distilled.verdicts or verdicts
    with kept_if_sent_back(ctx, document, distilled, verdicts):
        if await ctx.decided():
            return Filing()
    language, category = ctx.language_for(document), distilled.refile or category
    path, remarks = _replacing(ctx, document, admission)
    if path is None:
        shelf = folder / CATEGORIES[category].say(language)
        path = _free_path(ctx, shelf, document, admission)
    # Another run may have landed this very note since this one looked at the vault.
    if (found := identify(path)) and (standing := standing_note(ctx, (found[1],))):
        return Filing(NOTED.fill(path=standing.path))
    note = write_note(
        id=admission.id,
        release=admission.release,
        document=document,
        category=category,
        model=distilled.model or ctx.model,
        language=language,
        verdicts=verdicts,
        extracts=distilled.extracts,
        cautions=[*warnings, *filter(None, [distilled.why_fewer])],
        gaps=[*document.gaps, *distilled.gaps],
    )
    remarks += [_NOTHING] * note.empty + [_STEERED] * bool(feedback and ctx.offline)
    options = {
        v.id: {"title": _left_out(v, language), "offset": len(note.text), "text": note.extras[v.id]}
        for v in verdicts
        if v.id in note.extras
    }
    points = [Point.of(v, [document], v.id if v.id in options else None) for v in verdicts]
    review = Review(
        title=document.title,
        points=[*_extracts(document, distilled, language, len(points) + 1), *points],
        sources=[document],
        category=category,
        categories=CATEGORIES,
        editable="points",
        context={"gaps": [asdict(gap) for gap in distilled.gaps]},
        searchable=True,
        failed_redo=distilled.failed_redo,
    )
    relative = path.relative_to(folder).as_posix()
    draft = Draft(
        kind="file",
        title=relative,
        change={"folder": str(folder), "path": relative, "text": note.text},
        subject=admission.id,
        remarks=tuple(remark.say(language) for remark in remarks),
        options=options,
        needs_option=note.empty,
        review=review,
    )
    with kept_if_sent_back(ctx, document, distilled, verdicts):
        await ctx.propose(draft)
    return Filing()


def _extracts(
    document: Document, distilled: Distilled, language: Language, first: int
) -> list[Point]:
    return [
        Point(
            id=str(number),
            claim=document.text[start:end],
            reason=QUOTED.say(language),
            quote=document.text[start:end],
            start=start,
            end=end,
            place=document.place(start, language),
            extract=True,
        )
        for number, (start, end) in enumerate(distilled.extracts, first)
    ]


def _replacing(
    ctx: Context, document: Document, admission: Admission
) -> tuple[Path | None, list[Phrase]]:
    """Return the earlier note to replace. One that the user has edited is never replaced."""
    written = {one.receipt["sha256"] for one in ctx.landed(admission.id) if one.receipt}
    earlier = [note for note in admission.earlier if Path(note.path).is_file()]
    for note in earlier:
        if _is_unedited(note, document, written):
            remark = _UPGRADE if note.extract and not ctx.offline else _REPLACES
            return Path(note.path), [remark.fill(path=note.path)]
    return None, [
        (_BESIDE if written or note.release else _PERHAPS_EDITED).fill(path=note.path)
        for note in earlier
    ]


def _is_unedited(note: SavedNote, document: Document, written: set[str]) -> bool:
    """The record has the hashes of what this home has `written`. Other notes must show it."""
    text = text_of(note.path)
    if hashlib.sha256(Path(note.path).read_bytes()).hexdigest() in written or is_sealed(text):
        return True
    if written or not is_bare_extract(text, len(document.tags)):
        return False
    return Passages(document.text).agree(QUOTE.findall(text), strictly=False)


def _free_path(ctx: Context, shelf: Path, document: Document, admission: Admission) -> Path:
    """Return a name that no other note has, even on a disk that ignores case."""
    taken = {path.name.casefold(): path for path in shelf.iterdir()} if shelf.is_dir() else {}
    identity = Identity(ctx, document, admission.release)

    def is_its_own(id: str, note: SavedNote) -> bool:
        # The other run may be of another release, which gave the same source another id.
        same = note.source == document.location or note.sha256 == (document.sha256 or None)
        return id == admission.id or bool(same and identity.find({id: [note]}))

    def free(name: str) -> bool:
        if other := taken.get(name.casefold()):
            found = identify(other)
            return bool(found and is_its_own(*found) and standing_note(ctx, (found[1],)))
        return ctx.reserve(str(shelf / name).casefold(), admission.id) == admission.id

    stem = file_name(document.title)
    names = (f"{stem} ({number}).md" if number > 1 else f"{stem}.md" for number in count(1))
    name = next(filter(free, names))
    return taken.get(name.casefold(), shelf / name)


def _left_out(verdict: Verdict, language: Language) -> str:
    reason = _SURPLUS.say(language) if verdict.verdict == "supported" else verdict.reason
    name = VERDICTS[verdict.verdict].say(language)
    said = _LEFT_OUT.say(language, claim=verdict.claim, verdict=name, reason=reason)
    return " ".join([said, *doubt_lines(verdict.doubts, language, reason)])
