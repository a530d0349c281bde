"""A check's outputs, and its readable file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gatework import Document, Language, Phrase, Verdict, plugin
from gatework.text import language_of
from gatework.text.markdown import escape, table
from gatework.text.verdict_list import (
    HEADINGS,
    CheckedWording,
    Kind,
    ListedVerdict,
    grouped,
    kind_of,
    place_of,
    standing_of,
)
from gatework.text.word_differences import Pieces

from .inputs import Sources, Text

# By the report's own groups, so that the two never seem to disagree.
_COUNT = Phrase(
    "Claims: {count} (supported {supported}, supported with doubts {doubted}, "
    "could not be confirmed {unconfirmed}, likely errors {error})",
    "论断：{count} 条（有依据 {supported}，有依据但有疑点 {doubted}，未能证实 {unconfirmed}，"
    "可能有误 {error}）",
)
_JUDGE = Phrase("Judge: {model}", "核查模型：{model}")
_BY_RULES = Phrase(
    "Checked by rules alone, which compare words and figures. No model judged the claims.",
    "仅由规则核查，即比对文字和数字，未请模型判定。",
)
_WITHOUT_JUDGE = Phrase(
    "Checked by rules and a small local model. No large language model judged the claims.",
    "由规则和本机的一个小模型核查，未请大语言模型判定。",
)
_ENTAILMENT = Phrase(
    "“Entailment” is the small local model, which estimates whether a passage supports a claim.",
    "“蕴含模型”指本机的小模型，用来估计原文能否支持一句话。",
)
_NO_ENTAILMENT = Phrase(
    "The small local model that also checks claims could not be used. The run's summary says why.",
    "参与核查的本机小模型未能使用，原因见这次运行的摘要。",
)
_NO_CLAIM = Phrase("The text holds no statement to check.", "文中没有可核查的陈述。")
_UNREAD = Phrase("Not read: {source}: {why}", "未能读取：{source}：{why}")
_GAP = Phrase("Read only in part: {source}: {why}", "仅读取了一部分：{source}：{why}")
_RECOGNISED = Phrase(
    "{source}: its text was recognised from pictures or speech, and may hold errors.",
    "{source}：正文由图片或语音识别而来，可能有误。",
)
_PASSED_OVER = Phrase(
    "Headings, labels, references, code, struck lines and links not checked: {count}",
    "未核查的标题、标签、参考文献、代码、已划去的行和链接：{count} 处",
)
_HEADER = Phrase("No.|Claim|Passage|Source", "序号|论断|原文|来源")
_LABELLED = Phrase("- {label}: {words}", "- {label}：{words}")
_READ_AS = Phrase("{claim} (read as: {words})", "{claim}（理解为：{words}）")
TITLE = Phrase("Verification", "核查表")
NOT_CHECKED = Phrase("Not checked", "未核查")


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


def checked_by(layers: Iterable[str], run: RunInfo) -> list[Phrase]:
    """Say in plain words what checked the claims, given the layers that decided any of them."""
    has_entailment = "entailment" in layers
    if run.judge != "offline":
        who = _JUDGE.fill(model=run.judge)
    else:
        who = _WITHOUT_JUDGE if has_entailment else _BY_RULES
    return [who, _ENTAILMENT] if has_entailment else [who]


def about(check: Verified, run: RunInfo) -> list[Phrase]:
    """Close a saved report. Its reader may have no terminal, so a remedy is left to the summary."""
    unavailable = _NO_ENTAILMENT if check.unavailable else None
    return [*filter(None, [run.isolation, unavailable]), *_closing(check, run)]


def _closing(check: Verified, run: RunInfo) -> list[Phrase]:
    counts = Counter(map(kind_of, check.verdicts))
    return [
        *checked_by((layer for one in check.verdicts for layer in one.layers), run),
        _COUNT.fill(count=len(check.verdicts), **{kind: counts[kind] for kind in HEADINGS}),
    ]


@plugin("verify.list_verdicts")
def list_verdicts(check: Verified | None, text: Text | None = None) -> list[Verdict]:
    """List the verdicts, each with its claim in the writer's own words."""
    if not (check and text and text.written):
        return check.verdicts if check else []
    both = zip(check.verdicts, text.written, strict=True)
    return [replace(verdict, claim=own.words) for verdict, own in both]


@plugin("verify.list_readings")
def list_readings(check: Verified | None, text: Text | None) -> list[CheckedWording]:
    """List the claims that were checked in other words than the writer's."""
    both = zip(check.verdicts, text.written, strict=True) if check and text and text.written else ()
    return [CheckedWording(v.id, v.claim, own.subject) for v, own in both if v.claim != own.words]


@plugin("verify.list_gaps")
def list_gaps(text: Text | None, held: Sources | None) -> list[dict[str, str]]:
    """List what was left out of the text, and of the sources that were read."""
    read: list[Text | Document] = [*filter(None, [text]), *(held.documents if held else ())]
    return [{"source": one.location, "reason": gap.en} for one in read for gap in one.gaps]


@plugin("verify.page_path")
def page_path(check: Verified | None, folder: str) -> str | None:
    return str(Path(folder, "report.html")) if check else None


@plugin("verify.list_unread")
def list_unread(held: Sources | None) -> list[dict[str, Any]]:
    return [{"source": one.source, "reason": one.reason.en} for one in held.unread] if held else []


@plugin("verify.list_notices")
def list_notices(text: Text | None, held: Sources | None, check: Verified | None) -> list[Phrase]:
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
    return [*filter(None, [check.unavailable]), *_closing(check, run)] if check else []


@plugin("verify.verification_file")
def verification_file(
    text: Text | None, held: Sources | None, check: Verified | None, run: RunInfo
) -> str | None:
    if not (text and check):
        return None
    language = language_for(text, run)
    blocks = [f"# {TITLE.say(language)}"]
    for kind, findings in findings_of(text, check).items():
        blocks.append(f"## {HEADINGS[kind].say(language, count=len(findings))}")
        if kind == "supported":
            rows = (_row(finding, language) for finding in findings)
            blocks.append(table(_HEADER.say(language).split("|"), rows))
        else:
            blocks += (block for finding in findings for block in _entry(finding, language))
    lines = [*list_notices(text, held, check), *about(check, run)]
    blocks.append(Phrase("## About this check", "## 核查说明").say(language))
    blocks += (escape(line.say(language)) for line in lines)
    if text.passed_over:
        blocks.append(f"## {NOT_CHECKED.say(language)}")
        blocks.append("\n".join(f"- {escape(line)}" for line in text.passed_over))
    return "\n\n".join(blocks) + "\n"


def language_for(text: Text, run: RunInfo) -> Language:
    return run.language or language_of(" ".join(claim.claim for claim in text.claims))


def findings_of(text: Text, check: Verified) -> dict[Kind, list[ListedVerdict]]:
    return grouped(list_verdicts(check, text), list_readings(check, text))


def _row(finding: ListedVerdict, language: Language) -> list[str]:
    verdict, claim = finding.verdict, finding.verdict.claim
    if finding.read_as:
        claim = _READ_AS.say(language, claim=claim, words=finding.read_as[0][0])
    return [verdict.id, claim, verdict.quote, place_of(verdict, verdict.source, language)]


def _entry(finding: ListedVerdict, language: Language) -> Iterator[str]:
    verdict = finding.verdict
    yield f"### {escape(verdict.id)}. {standing_of(verdict, language)}"
    yield "\n".join(
        _LABELLED.say(language, label=label, words=_marked(pieces))
        for label, pieces in finding.fields(verdict.source, language)
    )


def _marked(pieces: Pieces) -> str:
    written = []
    for words, differs in pieces:
        inner = escape(words)
        if differs:
            # Asterisks take no effect between punctuation and a letter, as in 80%的.
            inner = f"**{inner}**" if re.fullmatch(r"\w(.*\w)?", words) else f"<b>{inner}</b>"
        before, after = words[0].isspace(), words[-1].isspace() and bool(inner)
        written.append(f"{' ' * before}{inner}{' ' * after}")
    return "".join(written).strip()
