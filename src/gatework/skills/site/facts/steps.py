"""The step that reads a resume, with its materials and the job, into facts."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gatework import (
    LANGUAGE_NAMES,
    Context,
    Document,
    GateworkError,
    Halt,
    Language,
    Phrase,
    Refused,
    Source,
    plugin,
)
from gatework.text.charset import decode

from ..profile import Profile
from .by_model import read_by_model
from .by_rules import fill, require_resume
from .doubts import Doubt, doubts_about
from .job_requirements import demands, rows, unusable
from .materials import Unread, gather
from .profile_builder import ProfileBuilder
from .views import facts_markdown

_LINKED = r'(?<!!)\[([^\[\]\n]+)\]\((https?://[^\s)]+)\)|<a href="(https?://[^"\s]+)">([^<\n]+)</a>'
_NOT_READ = Phrase("{file}: {why}", "{file}：{why}")
_UNREADABLE = Phrase(
    "{file} cannot be read: {why}. Check the path.", "无法读取 {file}：{why}。请检查路径。"
)
_FELL_BACK = Phrase(
    "The model failed, so rules read the resume: {why}", "模型失败，简历改由规则读取：{why}"
)
_TOO_LITTLE = Phrase("too few of its facts held.", "通过核查的事实太少。")
_JOB_FELL_BACK = Phrase(
    "The model failed, so rules matched the job: {why}", "模型失败，职位改由规则匹配：{why}"
)
_BAD_ROW = Phrase(
    "The model's match for “{quote}” (not in the job description, or it names no known fact)",
    "模型对“{quote}”的匹配（岗位描述中找不到，或未指明已有的事实）",
)
_NO_DEMANDS = Phrase("No requirement was found in it.", "其中没有找到职位要求。")


@dataclass(frozen=True)
class ResumeFacts:
    """`remarks` says where the model failed and rules stood in."""

    profile: Profile
    doubts: list[Doubt]
    left_out: list[str]
    unread: list[Unread]
    remarks: list[str] = field(default_factory=list)


@plugin("site.read")
async def read(
    ctx: Context, resume: str, job: str | None = None, materials: list[str] | None = None
) -> ResumeFacts:
    """Read a resume into verified facts, and hold them against the materials and the job."""
    document = await _open(ctx, resume)
    posting = await _open(ctx, job) if job else None
    remarks: list[str] = []
    ledger, method = await _facts(ctx, document, remarks)
    profile, language = ledger.profile(method), ledger.language
    doubts = list(doubts_about(profile, language))
    unread = [Unread(resume, gap.say(language)) for gap in document.gaps]
    if materials:
        more = await gather(ctx, profile, materials, [resume, job or resume], language)
        profile = more.profile
        unread += more.unread
        doubts += more.doubts
        ledger.left_out += more.left_out
    if posting:
        offered = [] if ctx.offline else await _match(ctx, posting, profile, language, remarks)
        profile = replace(profile, requirements=rows(posting, profile, language, offered))
        for quote in unusable(posting, profile, offered):
            ledger.left_out.append(_BAD_ROW.say(language, quote=quote))
        if not profile.requirements:
            unread.append(Unread(posting.location, _NO_DEMANDS.say(language)))
    doubts = [replace(doubt, id=f"Q{number}") for number, doubt in enumerate(doubts, 1)]
    return ResumeFacts(profile, doubts, ledger.left_out, unread, remarks)


async def _open(ctx: Context, location: str) -> Document:
    if location.lower().endswith(".json") and "://" not in location:
        try:
            return Document(location, _as_typed(Path(location)), method="json")
        except OSError as error:
            said = _UNREADABLE.fill(file=location, why=error.strerror)
            raise Refused(said, code="broken") from error
    found = await ctx.read(Source(location))
    if found.document is None:
        raise Refused(
            _NOT_READ.fill(file=location, why=found.reason or found.code), code=found.code
        )
    if found.document.method == "text" and "://" not in location:
        # The general reader joins lines of like length, as in prose. Here each line counts.
        lines = _as_typed(Path(location)).splitlines()
        return replace(found.document, text="\n".join(lines), marks=())
    return found.document


def _as_typed(path: Path) -> str:
    return unicodedata.normalize("NFC", decode(path.read_bytes(), path))


def _links(document: Document) -> dict[str, str]:
    """Only a Markdown file itself still has the addresses behind its linked words."""
    if document.method != "markdown" or "://" in document.location:
        return {}
    found = re.findall(_LINKED, _as_typed(Path(document.location)))
    pairs = {(label or words, link or href) for label, link, href, words in found}
    labels = [label for label, _ in pairs]
    # Words such as "code" that lead to several addresses cannot be told apart.
    return {label: link for label, link in sorted(pairs) if labels.count(label) == 1}


async def _facts(
    ctx: Context, document: Document, remarks: list[str]
) -> tuple[ProfileBuilder, str]:
    links = _links(document)
    ruled = fill(document, ctx.language_for(document), links)
    if (language := ctx.language_for(ruled.document)) != ruled.language:
        ruled = fill(document, language, links)
    if not ctx.offline and document.method != "json":
        try:
            ledger = await read_by_model(ctx, ruled)
        except Halt:
            raise
        except GateworkError as error:
            # The reading is paid for and may be sound, so its check is asked for again.
            if error.code == "judge-failed":
                raise
            remarks.append(_FELL_BACK.say(language, why=error))
        else:
            if ledger.profile().entries and len(ledger.facts) * 2 >= len(ruled.facts):
                require_resume(ledger)
                return ledger, ctx.model
            remarks.append(_FELL_BACK.say(language, why=_TOO_LITTLE))
    require_resume(ruled)
    return ruled, "rules"


async def _match(
    ctx: Context, job: Document, profile: Profile, language: Language, remarks: list[str]
) -> list[Any]:
    input = {
        "language": LANGUAGE_NAMES[language],
        "job": job.text,
        "requirements": [demand.text for demand in demands(job)],
        "facts": facts_markdown(replace(profile, contacts=(), assets=())),
    }
    try:
        return list((await ctx.ask("job-matcher", input))["rows"])
    except Halt:
        raise
    except GateworkError as error:
        remarks.append(_JOB_FELL_BACK.say(language, why=error))
        return []
