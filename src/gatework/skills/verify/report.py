"""A check's outputs, and its readable file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gatework import Language, Phrase, Verdict, plugin
from gatework.text import language_of
from gatework.text.markdown import escape, table
from gatework.text.verdicts import VERDICTS, layers_of

from .reading import Held, Text

_COUNT = Phrase(
    "Claims: {count} ({supported} supported, {unconfirmed} unconfirmed, "
    "{contradicted} contradicted)",
    "论断：{count} 条（有依据 {supported}，未证实 {unconfirmed}，与原文矛盾 {contradicted}）",
)
_JUDGE = Phrase("Judge: {model}", "核查模型：{model}")
_NO_JUDGE = Phrase(
    "Judge: none (--verifier-model names one)", "核查模型：无（可用 --verifier-model 指定）"
)
_NO_CLAIM = Phrase("The text holds no statement to check.", "文中没有可核查的陈述。")
_UNREAD = Phrase("Not read: {source}: {why}", "未能读取：{source}：{why}")
# `Verification` knows a gap by how this begins, also in the runs that it finds stored.
_GAP = Phrase("Read only in part: {source}: {why}", "仅读取了一部分：{source}：{why}")
_RECOGNISED = Phrase(
    "{source}: its text was recognised from pictures or speech, and may hold errors.",
    "{source}：正文由图片或语音识别而来，可能有误。",
)
_PASSED_OVER = Phrase(
    "Headings, labels, code, struck lines and bare links not checked: {count}",
    "未核查的标题、标签、代码、已划去的行和链接：{count} 处",
)
_HEADER = Phrase(
    "No.|Claim|Verdict|Score|Reason|Passage|Source|Place|By",
    "序号|论断|结论|得分|理由|原文|来源|位置|判定方式",
)


@dataclass(frozen=True)
class Verified:
    verdicts: list[Verdict]
    warnings: list[Phrase]
    unavailable: Phrase | None


@dataclass(frozen=True)
class RunInfo:
    judge: str
    language: Language | None
    isolation: Phrase | None = None


def closing(verdicts: Sequence[str], unavailable: Phrase | None, run: RunInfo) -> list[Phrase]:
    counts = Counter(verdicts)
    return [
        *filter(None, [unavailable]),
        _NO_JUDGE if run.judge == "offline" else _JUDGE.fill(model=run.judge),
        _COUNT.fill(count=len(verdicts), **{name: counts[name] for name in VERDICTS}),
    ]


@plugin("verify.list_verdicts")
def list_verdicts(check: Verified | None) -> list[Verdict]:
    return check.verdicts if check else []


@plugin("verify.list_unread")
def list_unread(held: Held | None) -> list[dict[str, Any]]:
    return [{"source": one.source, "reason": one.reason.en} for one in held.unread] if held else []


@plugin("verify.list_notices")
def list_notices(text: Text | None, held: Held | None, check: Verified | None) -> list[Phrase]:
    """Say whatever limits the check."""
    lines = []
    if text:
        lines += [_GAP.fill(source=text.location, why=gap) for gap in text.gaps]
        lines += [_PASSED_OVER.fill(count=len(text.passed_over))] * bool(text.passed_over)
        lines += [_NO_CLAIM] * (not text.claims)
    if held:
        lines += [_UNREAD.fill(source=one.source, why=one.reason) for one in held.unread]
        for document in held.documents:
            lines += [_GAP.fill(source=document.location, why=gap) for gap in document.gaps]
            lines += [_RECOGNISED.fill(source=document.location)] * (document.origin != "text")
    return lines + (check.warnings if check else [])


@plugin("verify.summarise")
def summarise(check: Verified | None, run: RunInfo) -> list[Phrase]:
    return closing([v.verdict for v in check.verdicts], check.unavailable, run) if check else []


@plugin("verify.verification_file")
def verification_file(
    text: Text | None, held: Held | None, check: Verified | None, run: RunInfo
) -> str | None:
    if not (text and check):
        return None
    language = run.language or language_of(" ".join(claim.claim for claim in text.claims))
    rows = [
        [
            *(v.id, v.claim, VERDICTS[v.verdict].say(language), f"{v.score:.2f}", v.reason),
            *(v.quote, v.source, v.place, layers_of(v, language)),
        ]
        for v in check.verdicts
    ]
    lines = [
        *list_notices(text, held, check),
        *filter(None, [run.isolation]),
        *summarise(check, run),
    ]
    blocks = [
        Phrase("# Verification", "# 核查表").say(language),
        *(escape(line.say(language)) for line in lines),
        table(_HEADER.say(language).split("|"), rows),
    ]
    if text.passed_over:
        blocks.append(Phrase("## Not checked", "## 未核查").say(language))
        blocks.append("\n".join(f"- {escape(line)}" for line in text.passed_over))
    return "\n\n".join(blocks) + "\n"
