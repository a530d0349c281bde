"""The verifier as a step."""

import asyncio
from dataclasses import dataclass

from gatework import sources
from gatework.plugins.context import Context
from gatework.plugins.definition import plugin
from gatework.plugins.upstream_failures import CHECK, quoted
from gatework.text import language_of
from gatework.types import Claim, Document, GateworkError, Language, Phrase, Verdict

_NAMED = Phrase("{source}: {warning}", "{source}：{warning}")
_MOST_NAMED = 10
_NO_CLAIMS = Phrase(
    "There are no claims, so nothing was shown to hold. See why the step was given none.",
    "没有任何论断，因此核查不算通过。请查看该步骤为何没有收到论断。",
)
_NOT_SUPPORTED = Phrase(
    "The sources do not support {count} of {total} claims: {claims}. "
    "Mend or drop those, or add their sources, and run again.",
    "{total} 条论断中有 {count} 条未获来源支持：{claims}。请修改或删除它们，或补充来源后重新运行。",
)


@dataclass(frozen=True)
class Verified:
    """`warnings` names each source whose original has changed or gone since it was read.

    `unavailable` says why the entailment model was not used, if it could not be loaded.
    """

    verdicts: list[Verdict]
    warnings: list[Phrase]
    unavailable: Phrase | None


@plugin(CHECK)
async def verify(
    ctx: Context,
    claims: list[Claim | str],
    against: Document | str | list[Document | str],
    require_quote: bool = False,
    recheck: bool = True,
    require_supported: bool = False,
) -> Verified:
    """Hold each claim against the text that was read. A string is the text, never a path.

    `recheck: false` leaves out the look at whether each source's file has changed, so that the
    step can run on any machine. `require_supported: true` makes it a gate: it fails unless there
    are claims and all are supported.
    """
    documents = [
        Document(f"text {n}", one, language=language_of(one)) if isinstance(one, str) else one
        for n, one in enumerate(against if isinstance(against, list) else [against], 1)
    ]
    stated = [Claim(one) if isinstance(one, str) else one for one in claims]
    verdicts = await ctx.verify(stated, documents, require_quote=require_quote)
    if require_supported:
        _fail_unless_supported(verdicts, ctx.language_for(documents[0]))
    warnings = []
    for document in documents if recheck else ():
        if warning := await asyncio.to_thread(sources.recheck, document):
            named = _NAMED.fill(source=document.location, warning=warning)
            warnings.append(named if isinstance(against, list) else warning)
    return Verified(verdicts, warnings, ctx.entailment_unavailable)


def _fail_unless_supported(verdicts: list[Verdict], language: Language) -> None:
    if not verdicts:
        raise GateworkError(_NO_CLAIMS.say(language), code="not-supported")
    if refused := [one.claim for one in verdicts if one.verdict != "supported"]:
        claims = quoted(refused, _MOST_NAMED)
        message = _NOT_SUPPORTED.fill(count=len(refused), total=len(verdicts), claims=claims)
        raise GateworkError(message.say(language), code="not-supported")
