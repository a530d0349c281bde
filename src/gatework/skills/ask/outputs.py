"""An answer as JSON, and as lines for a person."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from gatework import Coverage, Language, Phrase, plugin
from gatework.text.phrases import joined
from gatework.text.verdicts import VERDICTS, doubt_lines

from .answers import Answer, Cited, Row

_EXTRACTS = Phrase(
    "No model was used. These sentences match best, and may hold the answer:",
    "未使用模型。以下是最匹配的原文句子，答案可能就在其中：",
)
DISPUTED = Phrase("The sources disagree.", "各来源的说法不一致。")
_CLOSEST = Phrase(
    "The library does not seem to say. No model was used; these sentences come closest:",
    "资料库中似乎没有答案。未使用模型；以下是最接近的原文句子：",
)
_SILENT = Phrase("The library does not say.", "资料库中没有相关内容。")
_NO_WORDS = Phrase(
    "No source, and no note of your own, has these words. Ask in other words, or with a model.",
    "来源和你自己的笔记中都没有这些字词。请换个说法，或使用模型来提问。",
)
_NONE_HELD = Phrase(
    "No sentence of the answer passed its check, so there is no answer to show.",
    "回答中没有一句通过核查，因此没有可以给出的答案。",
)
_EMPTY = Phrase(
    "There is nothing to search in {folders}. Approve some notes, set `vault` to your notes "
    "folder, or name files and folders with --in.",
    "{folders} 中没有可搜索的内容。请先批准一些笔记，或把 `vault` 设为你的笔记文件夹，"
    "或用 --in 指定文件和文件夹。",
)
_REFUSED = Phrase(
    "Refused by the check, and no part of the answer:", "以下句子未通过核查，不属于答案："
)
_REFUSAL = Phrase("  - {claim} [{verdict}: {reason}]", "  - {claim}［{verdict}：{reason}］")
_QUOTE = Phrase("   “{quote}”", "   “{quote}”")
_OWN = Phrase("   — Your own note “{title}”", "   — 你自己的笔记《{title}》")
_TITLE = Phrase("   — “{title}”", "   — 《{title}》")
_UNDATED = Phrase("undated", "无日期")
_RECOGNISED = {
    "ocr": Phrase("read from a picture", "由图片识别"),
    "speech": Phrase("read from speech", "由语音识别"),
}
COMMA = Phrase(", ", "，")
_COLUMNS = Phrase("   Columns: {columns}", "   表头：{columns}")
_IN_DISPUTE = Phrase("disputed", "有分歧")
_IN_NOTE = Phrase("   Note: {note}", "   笔记：{note}")
_UNREAD = Phrase("Not searched: {source}: {reason}", "未搜索：{source}：{reason}")
_MORE_UNREAD = Phrase(
    "…and {count} more. `gatework index` lists them all.",
    "……另有 {count} 项。`gatework index` 会全部列出。",
)
_SEARCHED = Phrase("Files searched: {files:,}. {meaning}", "已搜索 {files:,} 个文件。{meaning}")
_ANSWERED = Phrase("Answered: {found} of {total}.", "已回答：{total} 个问题中的 {found} 个。")
_BLANK = Phrase("", "")
_SHOWN_UNREAD = 3


@dataclass(frozen=True)
class Asked:
    """One question of a batch, as far as it has come."""

    check: Answer | None = None


def details(point: Cited, answer: Answer) -> Phrase:
    """Say when and where its source says it. In a dispute, the lack of a date is said too."""
    is_disputed = answer.is_disputed and point.disputed
    date = point.date or (_UNDATED if is_disputed else "")
    marks = [_RECOGNISED.get(point.origin, ""), _IN_DISPUTE if is_disputed else ""]
    return joined([date if date != point.title else "", point.voice, point.place, *marks], COMMA)


@plugin("ask.list_unread")
def list_unread(library: Coverage | None, language: Language | None) -> list[dict[str, str]]:
    unread = library.unread if library else ()
    return [{"source": one.source, "reason": one.reason.say(language or "en")} for one in unread]


@plugin("ask.summarise")
def summarise(
    answer: Answer | None, library: Coverage | None, model: str, saved: list[Phrase] | None
) -> list[Phrase]:
    if not (answer and library):
        return []
    if not library.passages:
        return [_EMPTY.fill(folders=", ".join(library.folders)), *_unread(library)]
    lines = [*_answer(answer, offline=model == "offline"), _BLANK, *answer.cautions]
    return [*lines, *_reach(library), *(saved or ())]


@plugin("ask.list_answers")
def list_answers(
    rows: list[Row],
    asking: list[Asked] | None,
    library: Coverage | None,
    language: Language | None,
) -> list[dict[str, Any]]:
    """Those that are not finished are left out."""
    unread = list_unread(library, language)
    return [
        {"id": row.id, "question": row.question, "found": one.check.found}
        | {name: list(map(asdict, getattr(one.check, name))) for name in ("points", "refused")}
        | {"unread": unread}
        for row, one in zip(rows, asking or (), strict=False)
        if one.check
    ]


@plugin("ask.summarise_batch")
def summarise_batch(
    rows: list[Row], asking: list[Asked] | None, library: Coverage | None, model: str
) -> list[Phrase]:
    answers = [one.check for one in asking or () if one.check]
    if library is None or len(answers) < len(rows):
        return []
    lines = [
        line
        for row, answer in zip(rows, answers, strict=True)
        for line in (
            _same(f"[{row.id}] {row.question}"),
            *_answer(answer, offline=model == "offline"),
            *answer.cautions,
            _BLANK,
        )
    ]
    count = _ANSWERED.fill(found=sum(answer.found for answer in answers), total=len(rows))
    return [*lines, count, *_reach(library)]


def _answer(answer: Answer, *, offline: bool) -> Iterator[Phrase]:
    if not answer.points:
        yield _NO_WORDS if offline else _NONE_HELD if answer.refused else _SILENT
    elif answer.is_extracted:
        yield _EXTRACTS if answer.found else _CLOSEST
    elif answer.is_disputed:
        yield DISPUTED
    for number, point in enumerate(answer.points, 1):
        yield _BLANK
        yield _same(f"{number}. {point.claim}")
        if not point.extract:
            yield _QUOTE.fill(quote=" ".join(point.quote.split()))
        if point.columns:
            yield _COLUMNS.fill(columns=point.columns)
        for doubt in zip(*(doubt_lines(point.doubts, one) for one in ("en", "zh")), strict=True):
            yield Phrase(*(f"   {line}" for line in doubt))
        whose = (_OWN if point.own else _TITLE).fill(title=point.title)
        yield joined([whose, details(point, answer)], COMMA)
        yield _same(f"   {point.source}")
        if point.note:
            yield _IN_NOTE.fill(note=point.note)
        if point.caution:
            yield _same(f"   ! {point.caution}")
    if answer.refused:
        yield from (_BLANK, _REFUSED)
    for one in answer.refused:
        yield _REFUSAL.fill(claim=one.claim, verdict=VERDICTS[one.verdict], reason=one.reason)


def _reach(library: Coverage) -> list[Phrase]:
    return [_SEARCHED.fill(files=library.files, meaning=library.notice), *_unread(library)]


def _unread(library: Coverage) -> list[Phrase]:
    shown, rest = library.unread[:_SHOWN_UNREAD], library.unread[_SHOWN_UNREAD:]
    lines = [_UNREAD.fill(source=one.source, reason=one.reason) for one in shown]
    return lines + [_MORE_UNREAD.fill(count=len(rest))] * bool(rest)


def _same(text: str) -> Phrase:
    return Phrase(text, text)
