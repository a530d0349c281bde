"""A notes run's outputs, for programs and for the closing summary."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gatework import Language, Phrase, Verdict, plugin

from .distilled import SUMMARY
from .intake import Intake
from .note import landing
from .note_markdown import QUOTED
from .run_state import Record, RunInfo, Skip, SourceSteps

_HOW_TO_CHOOSE = Phrase(
    "No model was chosen, so the notes are extracts: quoted sentences, not verified claims. "
    "For written and verified notes, run `gatework setup` or pass --model.",
    "尚未选择模型，因此笔记是原文摘录，并非经过核查的论断。"
    "想要提炼并核查过的笔记，请运行 `gatework setup` 或加上 --model。",
)
_NOTES = Phrase(
    "Notes: {notes} ({pending} waiting, {applied} saved)",
    "笔记：{notes} 篇（待确认 {pending}，已保存 {applied}）",
)
_POINTS = Phrase(
    "Points: {supported} supported, {refused} refused",
    "要点：{supported} 条有依据，{refused} 条未通过",
)
_DOUBTED = Phrase(
    "Supported, but with doubts: {points} (notes: {notes})",
    "有依据但存疑的要点：{points} 条（{notes} 篇笔记）",
)
_SENTENCES = Phrase("Sentences quoted: {count}", "摘录句子：{count} 条")
_SAVED = Phrase("Saved in: {folder}", "保存位置：{folder}")
_BOUND_FOR = Phrase("Once approved, saved in: {folder}", "批准后保存到：{folder}")
_PARTIAL = Phrase("Read only in part: {count}", "仅读取了一部分：{count} 个")
_LEFT_OUT = Phrase("Outside your selection: {count}", "不在所选范围内：{count} 个")
_UNREAD = Phrase("Not read yet: {count}", "尚未读取：{count} 个")
_BEING_MADE = Phrase("Still being made: {count}", "仍在处理：{count} 篇")
_KNOWN = {
    "noted": Phrase(
        "  Already noted: {count}. Use --again to redo them.",
        "  已有笔记：{count} 个。要重做，请加 --again。",
    ),
    "waiting": Phrase(
        "  Already waiting for you: {count}. `gatework review` shows them.",
        "  已在等你确认：{count} 个。用 `gatework review` 查看。",
    ),
    "rejected": Phrase(
        "  Rejected by you: {count}. 00-intake.md lists them, and --again redoes them.",
        "  你驳回过的：{count} 个。见 00-采编清单.md；要重做，请加 --again。",
    ),
    "undone": Phrase(
        "  Undone by you: {count}. 00-intake.md lists them, and --again redoes them.",
        "  你撤销过的：{count} 个。见 00-采编清单.md；要重做，请加 --again。",
    ),
    "deleted": Phrase(
        "  Deleted from the vault: {count}. 00-intake.md lists them, and --again redoes them.",
        "  已从笔记库删除的：{count} 个。见 00-采编清单.md；要重做，请加 --again。",
    ),
    "own": Phrase("  Gatework's own notes: {count}", "  Gatework 自己写的笔记：{count} 个"),
}
_STOPPED = Phrase("Not finished, as the run stopped: {count}", "因运行停止而未完成：{count} 个")
_FAILED = Phrase("Sources that failed: {count}", "处理失败的来源：{count} 个")
_SKIPPED = Phrase("Sources skipped: {count}", "跳过的来源：{count} 个")
_MORE = Phrase("  …and {count} more, in 00-intake.md", "  ……另有 {count} 个，见 00-采编清单.md")
_SKIPS_SHOWN = 8


@plugin("notes.list_notes")
def list_notes(
    collected: Intake | None, study: list[SourceSteps] | None, run: RunInfo
) -> list[dict[str, Any]]:
    record = Record(collected, study, run)
    return [
        {
            "source": item.item.location,
            "title": item.title,
            "id": proposal["draft"]["subject"],
            "category": category_of(item),
            "summary": next((p for p in points if p["id"] == SUMMARY), None),
            "points": [point for point in points if point["id"] != SUMMARY],
            "tags": list(item.distil.tags) if item.distil else [],
            "highlights": list(map(asdict, item.document.highlights)) if item.document else [],
            "gaps": [gap.say(record.language) for gap in gaps_of(item)],
            "proposal": proposal["id"],
            "state": proposal["state"],
            "path": str(Path(*map(proposal["draft"]["change"].get, ("folder", "path")))),
        }
        for item in record.noted
        for proposal, points in [(record.proposal(item), _points(item, run.language))]
    ]


@plugin("notes.list_skipped")
def list_skipped(
    collected: Intake | None, study: list[SourceSteps] | None, run: RunInfo
) -> list[dict[str, str]]:
    record = Record(collected, study, run)
    return [_row(skip, record.spoken) for skip in record.skipped]


@plugin("notes.list_unread")
def list_unread(
    collected: Intake | None, study: list[SourceSteps] | None, run: RunInfo
) -> list[dict[str, str]]:
    """List the sources that the user would have expected a note of, unless a step failed."""
    record = Record(collected, study, run)
    return [
        _row(skip, record.spoken)
        for skip in record.skipped
        if not skip.has_failed and skip.code not in (*_KNOWN, "duplicate", "stopped")
    ]


@plugin("notes.summarise")
def summarise(
    collected: Intake | None, study: list[SourceSteps] | None, run: RunInfo
) -> list[Phrase]:
    record = Record(collected, study, run)
    noted, skipped = record.noted, record.skipped
    states = Counter(record.proposal(item)["state"] for item in noted)
    lines = [_NOTES.fill(notes=len(noted), pending=states["pending"], applied=states["applied"])]
    if record.offline:
        lines.append(
            _SENTENCES.fill(count=sum(len([*i.distil.spans()]) for i in noted if i.distil))
        )
    else:
        good = [v.verdict == "supported" for i in noted for v in i.verdicts]
        lines.append(_POINTS.fill(supported=sum(good), refused=len(good) - sum(good)))
    if doubted := [count for item in noted if (count := _doubted(item))]:
        lines.append(_DOUBTED.fill(points=sum(doubted), notes=len(doubted)))
    if saved := [record.proposal(i) for i in noted if record.proposal(i)["state"] == "applied"]:
        lines.append(_SAVED.fill(folder=saved[0]["draft"]["change"]["folder"]))
    elif waiting := [record.proposal(i) for i in noted if record.proposal(i)["state"] == "pending"]:
        lines.append(_BOUND_FOR.fill(folder=waiting[0]["draft"]["change"]["folder"]))
    if partial := sum(bool(gaps_of(item)) for item in noted):
        lines.append(_PARTIAL.fill(count=partial))
    if record.left_out:
        lines.append(_LEFT_OUT.fill(count=record.left_out))
    if unread := sum(not item.read and not record.skip(item) for item in record.items):
        lines.append(_UNREAD.fill(count=unread))
    unfinished = (i for i in record.items if i.read and not (record.proposal(i) or record.skip(i)))
    if being_made := sum(1 for _ in unfinished):
        lines.append(_BEING_MADE.fill(count=being_made))
    if stopped := sum(skip.code == "stopped" for skip in skipped):
        lines.append(_STOPPED.fill(count=stopped))
        skipped = [skip for skip in skipped if skip.code != "stopped"]
    if failed := [skip for skip in skipped if skip.has_failed]:
        lines += [_FAILED.fill(count=len(failed)), *_with_reasons(failed)]
        skipped = [skip for skip in skipped if not skip.has_failed]
    lines.append(_SKIPPED.fill(count=len(skipped)))
    # On a second run these are most of the list, and would crowd out the real failures.
    counts = Counter(skip.code for skip in skipped)
    counted = [code for code in _KNOWN if counts[code] > (1 if code in ("noted", "own") else 3)]
    lines += [_KNOWN[code].fill(count=counts[code]) for code in counted]
    skipped = sorted((s for s in skipped if s.code not in counted), key=lambda s: s.code in _KNOWN)
    lines += _with_reasons(skipped)
    return lines + record.unavailable + [_HOW_TO_CHOOSE] * (record.offline and bool(noted))


def _row(skip: Skip, language: Language) -> dict[str, str]:
    return {"source": skip.source, "reason": skip.reason.say(language), "code": skip.code}


def _with_reasons(skips: list[Skip]) -> list[Phrase]:
    lines = []
    for skip in skips[:_SKIPS_SHOWN]:
        name = skip.source if "://" in skip.source else Path(skip.source).name
        lines.append(Phrase(f"  {name}: {skip.reason.en}", f"  {name}：{skip.reason.zh}"))
    if len(skips) > _SKIPS_SHOWN:
        lines.append(_MORE.fill(count=len(skips) - _SKIPS_SHOWN))
    return lines


def category_of(item: SourceSteps) -> str:
    """The classifier's category, unless the user's feedback named another."""
    return (item.distil and item.distil.refile) or (item.classify.category if item.classify else "")


def gaps_of(item: SourceSteps) -> list[Phrase]:
    return [gap for part in (item.document, item.distil) if part for gap in part.gaps]


def _doubted(item: SourceSteps) -> int:
    """Count the points that go into the note with a doubt."""
    return sum(
        bool(v.doubts) for v in landing(item.verdicts, item.distil.most if item.distil else 0)
    )


def _points(item: SourceSteps, chosen: Language | None) -> list[dict[str, Any]]:
    points = [asdict(verdict) for verdict in item.verdicts]
    if (document := item.document) and item.distil:
        language = chosen or document.language
        for id, (start, end) in item.distil.spans():
            text = document.text[start:end]
            extract = Verdict(
                *(id, text, "unconfirmed", 1.0, text, QUOTED.say(language)),
                source=document.location,
                start=start,
                end=end,
                place=document.place(start, language),
                origin=document.origin,
            )
            points.append(asdict(extract) | {"extract": True})
    return points
