"""The five readable files of a notes run, one for each stage."""

from collections.abc import Iterator
from pathlib import PurePath

from gatework import Phrase, plugin
from gatework.text.markdown import escape, table
from gatework.text.verdicts import DOUBTS, LAYERS, VERDICTS, doubt_lines, layers_of

from .categories import CATEGORIES
from .intake import Intake
from .note_markdown import ORIGINS, doubts_under, quoted
from .outputs import category_of, gaps_of
from .run_state import Record, RunInfo, Skip, SourceSteps

_PENDING = Phrase("pending", "待处理")
_ADDITIONS = Phrase("New highlights", "新增标注")
_NONE = Phrase("None.", "无。")
_RELAYED = Phrase(", relayed by an agent: “{words}”", "，由智能体转达：“{words}”")
_MOST_KNOWN = 200
_MANY_KNOWN = Phrase(
    "{count} have a note already, or are notes. The run's output “skipped” lists them.",
    "有 {count} 个已有笔记或本身就是笔记，逐个列在这次运行的输出“skipped”中。",
)
_EXTRACTS = Phrase(
    "No model was chosen, so the notes are extracts: quoted sentences, not verified claims. "
    "For written and verified notes, choose a model.",
    "尚未选择模型，因此笔记是原文摘录，并非经过核查的论断。想要提炼并核查过的笔记，请选择一个模型。",
)
_LONGEST_PATH = 60
_STATES = {
    "pending": Phrase("waiting", "待确认"),
    "approved": Phrase("approved", "已批准"),
    "applying": Phrase("being saved", "正在写入"),
    "applied": Phrase("saved", "已保存"),
    "rejected": Phrase("rejected", "已拒绝"),
    "superseded": Phrase("withdrawn", "已撤回"),
    "stale": Phrase("out of date", "已过期"),
    "unknown": Phrase("outcome unknown", "结果未知"),
    "failed": Phrase("failed", "失败"),
    "undone": Phrase("undone", "已撤销"),
}


@plugin("notes.stage_files")
def stage_files(
    collected: Intake | None, study: list[SourceSteps] | None, run: RunInfo
) -> dict[str, str | None]:
    page = _Pages(Record(collected, study, run))
    stages = {
        Phrase("00-intake.md", "00-采编清单.md"): page.intake,
        Phrase("01-classification.md", "01-整理清单.md"): page.classification,
        Phrase("02-notes.md", "02-笔记.md"): page.notes,
        Phrase("03-verification.md", "03-核查表.md"): page.verification,
        Phrase("04-proposals.md", "04-待确认提案.md"): page.proposals,
    }
    files: dict[str, str | None] = {}
    for name, blocks in stages.items():
        # The majority language can change while an interrupted run reads on.
        files |= dict.fromkeys((name.en, name.zh))
        files[name.say(page.language)] = "\n\n".join(blocks()) + "\n"
    return files


def _briefly(location: str) -> str:
    """Name an upload as the user did, and a long path by its end. A link stays whole."""
    if "://" in location:
        return location
    parts = PurePath(location).parts
    for at in range(1, len(parts) - 1):
        if parts[at - 1] == "uploads" and parts[at].startswith("upload-"):
            return str(PurePath(*parts[at + 1 :]))
    is_long = len(location) > _LONGEST_PATH and len(parts) > 3
    return str(PurePath("…", *parts[-2:])) if is_long else location


class _Pages:
    def __init__(self, record: Record) -> None:
        self._record = record
        self.language = record.language
        self._wanted = [item for item in record.items if item.admit and item.admit.wanted]

    def intake(self) -> Iterator[str]:
        record = self._record
        yield self._say("# Intake", "# 采编清单")
        if record.run.error:
            yield self._say("The run stopped: ", "运行已停止：") + escape(record.run.error)
        yield self._say("## Read", "## 已读取")
        yield self._table(
            Phrase(
                "Title|Source|Media|Method|Characters|Not read",
                "标题|来源|媒介|方法|字数|未读到的部分",
            ),
            [
                [d.title, _briefly(d.location), d.media, d.method, len(d.text), self._gaps(item)]
                for item in record.items
                if (d := item.document) and not record.skip(item)
            ],
        )
        if failed := [skip for skip in record.skipped if skip.has_failed]:
            yield self._say("## Failed", "## 处理失败")
            yield self._reasons(failed)
        yield self._say("## Skipped", "## 已跳过")
        skipped = [skip for skip in record.skipped if skip.code not in ("noted", "own")]
        if (known := len(record.skipped) - len(skipped)) > _MOST_KNOWN:
            yield _MANY_KNOWN.say(self.language, count=known)
        else:
            skipped = record.skipped
        yield self._reasons([skip for skip in skipped if not skip.has_failed])
        if unread := [item for item in record.items if not item.read and not record.skip(item)]:
            yield self._say("## Not read yet", "## 尚未读取")
            yield "\n".join(f"- {escape(_briefly(item.item.location))}" for item in unread)

    def classification(self) -> Iterator[str]:
        yield self._say("# Classification", "# 整理清单")
        yield self._table(
            Phrase("Title|Category|Reason|Decided by", "标题|分类|理由|判定方式"),
            [self._classified(item) for item in self._wanted],
        )

    def notes(self) -> Iterator[str]:
        yield self._say("# Notes", "# 笔记")
        if self._record.offline:
            yield _EXTRACTS.say(self.language)
        for item in self._wanted:
            yield f"## {escape(item.title)}"
            yield from self._note(item)

    def verification(self) -> Iterator[str]:
        yield self._say("# Verification", "# 核查表")
        if self._record.offline:
            yield self._say(
                "Nothing was verified: an extract is cut from its source by code, and makes no "
                "claim of its own.",
                "未作核查：摘录由程序从原文直接截取，本身不提出论断。",
            )
        elif self._record.run.judge == "offline":
            yield self._say(
                "Code looked for each quote and number. No model was asked to judge the claims.",
                "由程序查找每处引文和数字，未请模型判定。",
            )
        else:
            yield self._say(
                "Code looked for each quote and number. Then {model} judged the claims.",
                "先由程序查找每处引文和数字，再由 {model} 判定。",
            ).format(model=escape(self._record.run.judge))
        if isolation := self._record.run.isolation:
            yield isolation.say(self.language)
        yield from (escape(why.say(self.language)) for why in self._record.unavailable)
        for item in self._wanted:
            if not self._record.offline or (item.verify and item.verify.warnings):
                yield f"## {escape(item.title)}"
                yield from self._verified(item)

    def proposals(self) -> Iterator[str]:
        record = self._record
        yield self._say("# Proposals", "# 待确认提案")
        yield self._say(
            "Nothing is saved until you decide. Review each note, and approve it, send it back "
            "with your feedback, or drop it.",
            "你确认之前不会写入任何笔记。审核时可以批准、写下意见后退回，或者丢弃。",
        )
        noted = record.noted
        for key, name in (*CATEGORIES.items(), ("", _ADDITIONS)):
            if items := [item for item in noted if category_of(item) == key]:
                yield f"## {name.say(self.language)}"
                yield self._table(
                    Phrase(
                        "Id|File|State|Points left out|Remarks", "编号|文件|状态|未收录要点|备注"
                    ),
                    [self._proposed(item) for item in items],
                )

    def _reasons(self, skips: list[Skip]) -> str:
        return self._table(
            Phrase("Source|Reason", "来源|原因"),
            [[_briefly(skip.source), skip.reason.say(self.language)] for skip in skips],
        )

    def _classified(self, item: SourceSteps) -> list[object]:
        if not item.classify:
            return [item.title, self._missing(item), "", ""]
        by = (
            LAYERS["rules"].say(self.language) if item.classify.by_rules else self._record.run.model
        )
        category = CATEGORIES[item.classify.category].say(self.language)
        return [item.title, category, item.classify.reason, by]

    def _note(self, item: SourceSteps) -> Iterator[str]:
        if not (item.distil and item.document):
            yield escape(self._missing(item))
            return
        for caution in filter(None, [ORIGINS.get(item.document.origin), item.distil.why_fewer]):
            yield escape(caution.say(self.language))
        for _, (start, end) in item.distil.spans():
            place = item.document.place(start, self.language)
            yield quoted(item.document.text[start:end], escape(place))
        for verdict in item.verdicts:
            name = VERDICTS[verdict.verdict].say(self.language)
            point = f"{verdict.id}. {escape(verdict.claim)} *({name})*"
            quote = [quoted(verdict.quote, escape(verdict.place), "   ")] if verdict.quote else []
            yield "\n".join([point, *doubts_under(verdict, self.language, "   "), *quote])
        if not item.verify:
            yield escape(self._missing(item))

    def _verified(self, item: SourceSteps) -> Iterator[str]:
        if not (item.verify and item.distil):
            yield escape(self._missing(item))
            return
        origin = ORIGINS.get(item.document.origin) if item.document else None
        for warning in filter(None, [origin, *item.verify.warnings]):
            yield f"**{escape(warning.say(self.language))}**"
        rows: list[list[object]] = []
        for verdict, point in zip(item.verdicts, item.distil.points, strict=True):
            given = self._say("Not in the source: ", "原文中没有：") + point.quote
            layers = layers_of(verdict, self.language)
            doubted = verdict.verdict == "supported" and verdict.doubts
            name = DOUBTS["supported"] if doubted else VERDICTS[verdict.verdict]
            doubts = doubt_lines(verdict.doubts, self.language, verdict.reason)
            rows.append(
                [
                    *(verdict.id, verdict.claim, name.say(self.language)),
                    " ".join([verdict.reason, *doubts]),
                    *(verdict.quote or given, verdict.place, layers),
                ]
            )
        if rows:
            header = Phrase(
                "No.|Claim|Verdict|Reason|Quote|Place|By", "序号|论断|结论|理由|引文|位置|判定方式"
            )
            yield self._table(header, rows)

    def _proposed(self, item: SourceSteps) -> list[object]:
        proposal = self._record.proposal(item)
        draft = proposal["draft"]
        decisions = [
            f"{_STATES[one['decision']].say(self.language)}: {one['by']['person']}, "
            f"{one['decided'][:16].replace('T', ' ')} UTC"
            + (_RELAYED.say(self.language, words=one["by"]["relayed"]) * bool(one["by"]["relayed"]))
            for one in proposal["decisions"]
        ]
        return [
            proposal["id"],
            draft["title"],
            _STATES[proposal["state"]].say(self.language),
            len(draft["options"]) - len(proposal["kept"]),
            " ".join([*draft["remarks"], proposal["reason"], *decisions]),
        ]

    def _missing(self, item: SourceSteps) -> str:
        skip = self._record.skip(item)
        return (skip.reason if skip else _PENDING).say(self.language)

    def _gaps(self, item: SourceSteps) -> str:
        return " ".join(gap.say(self.language) for gap in gaps_of(item))

    def _table(self, header: Phrase, rows: list[list[object]]) -> str:
        return (
            table(header.say(self.language).split("|"), rows) if rows else _NONE.say(self.language)
        )

    def _say(self, en: str, zh: str) -> str:
        return Phrase(en, zh).say(self.language)
