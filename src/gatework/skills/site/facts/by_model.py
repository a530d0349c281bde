"""A model's reading of a resume, held against the resume.

A fact stands only if its quote lies in its own entry's part of the text, and if it either is the
resume's own words or passes the verifier, which sees that part alone.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from gatework import Claim, Context, Document, Phrase, Verdict

from ..profile import FactKind
from .by_rules import Part, parts_of
from .dates import find_period
from .lines import lines_of, tidy
from .personal_details import without_personal
from .profile_builder import ProfileBuilder
from .quotes import Span, overlap, places

_LABEL = re.compile(r"(?<=\s)[^\W\d]{2,20}[:：]")
_NO_QUOTE = Phrase("{text} (not in the resume)", "{text}（简历中找不到）")
_ELSEWHERE = Phrase("{text} (belongs to another entry)", "{text}（不属于该条经历）")
_REFUSED = Phrase("{text} (not verified: {reason})", "{text}（未通过核查：{reason}）")
_PASSED_OVER = Phrase("{text} (passed over by the model)", "{text}（模型未采用）")


@dataclass(frozen=True)
class _Offered:
    kind: FactKind
    text: str
    entry: str
    quote: Span
    part: Span
    verbatim: bool


async def read_by_model(ctx: Context, ruled: ProfileBuilder) -> ProfileBuilder:
    """`ruled` is the rules' reading, which supplies the contacts."""
    document = ruled.document
    parts = parts_of(document)
    shown = _masked(ruled, parts)
    answer: Any = await ctx.ask("resume-reader", {"resume": shown})
    ledger = ProfileBuilder(document, ruled.language)
    cited = {id: one for one, id in ruled.evidence.items()}
    for contact in ruled.contacts:
        where = cited[contact.evidence[0]]
        ledger.contact(contact.kind, contact.text, where, private=not contact.public)
    offered = _offer(ledger, shown, answer["about"], "", (0, len(shown)))
    spans = _spans([entry["opens"] for entry in answer["entries"]], shown, parts)
    for entry, span in zip(answer["entries"], spans, strict=True):
        heading = [part.heading for part in parts if part.start <= span[0]][-1]
        id = ledger.entry(entry["section"], heading)
        offered += _offer(ledger, shown, entry["facts"], id, span)
        # The model never saw the addresses behind linked words.
        for link in (f for f in ruled.facts if f.kind == "link" and f.text not in shown):
            quote = cited[link.evidence[0]].quote
            if (at := document.text.find(quote, *span)) >= 0:
                offered.append(_Offered("link", link.text, id, (at, at + len(quote)), span, True))

    async def verified(one: _Offered) -> Verdict | None:
        if one.verbatim:
            return None
        part = Document(document.location, shown[slice(*one.part)], language=document.language)
        claim = Claim(one.text, shown[slice(*one.quote)], written_by="resume-reader")
        [verdict] = await ctx.verify([claim], [part], require_quote=True)
        return verdict

    kept = []
    for one, verdict in zip(offered, await ctx.map(verified, offered), strict=True):
        if verdict is None or verdict.verdict == "supported":
            doubts = verdict.doubts if verdict else ()
            ledger.fact(one.kind, one.text, ledger.span(*one.quote), one.entry, doubts)
            kept.append(one.quote)
        else:
            ledger.leave(_REFUSED, one.text, reason=verdict.reason)
    _account(ledger, ruled, kept)
    return ledger


def _masked(ruled: ProfileBuilder, parts: list[Part]) -> str:
    """Hide private details from the model. The text keeps its length, so that offsets hold."""
    text = ruled.document.text
    hidden = [span for one in ruled.contacts if not one.public for span in places(one.text, text)]
    hidden += [
        (n.start, n.end) for part in parts if part.section == "references" for n in part.lines
    ]
    for start, end in hidden:
        text = text[:start] + "■" * (end - start) + text[end:]
    return text


def _spans(openings: list[str], text: str, parts: list[Part]) -> list[Span]:
    """Return each entry's part of the text, which is empty if its opening is not there."""
    starts: list[int] = []
    for opening in openings:
        found = [_opening_at(text, start, starts) for start, _ in places(opening, text)]
        free = [start for start in found if start not in starts]
        later = [start for start in free if start > max(starts, default=-1)]
        whole = [s for s in later if tidy(text[s:].partition("\n")[0]) == tidy(opening)]
        starts.append(next(iter(whole or later or free), -1))
    # The rules' cuts count too, or a model could merge two jobs by not naming the second.
    cuts = [
        part.start
        for before, part in pairwise(parts)
        if part.heading != before.heading or any(find_period(n.text) for n in part.opening)
    ]

    def end(start: int) -> int:
        ruled = [cut for cut in cuts if cut > start and not _is_lead(text[start:cut])]
        return min([other for other in starts if other > start] + ruled, default=len(text))

    return [(start, end(start)) if start >= 0 else (0, 0) for start in starts]


def _opening_at(text: str, start: int, taken: list[int]) -> int:
    """An entry opens with its line, unless it is a second label on one, as in a PDF's skills."""
    line = text.rfind("\n", 0, start) + 1
    return start if line in taken and _LABEL.match(text, start) else line


def _is_lead(text: str) -> bool:
    """Whether this is only an opening line, which the rules took for the end of the last entry."""
    return "\n" not in text.strip() and not find_period(text)


def _offer(
    ledger: ProfileBuilder, text: str, facts: list[Any], entry: str, part: Span
) -> list[_Offered]:
    offered = []
    for fact in facts:
        found = list(places(fact["quote"], text))
        inside = [span for span in found if part[0] <= span[0] and span[1] <= part[1]]
        said = tidy(fact.get("text") or fact["quote"]).removeprefix("- ")
        if not inside:
            ledger.leave(_ELSEWHERE if found else _NO_QUOTE, said)
            continue
        start, end = inside[0]
        # Part of a sentence may have lost its "not" or its "helped to", so the whole one is kept.
        if fact["kind"] in ("point", "summary", "headline"):
            start, end = _sentence(text, start, end)
            start, end = max(start, part[0]), min(end, part[1])
        quoted = tidy(text[start:end]).removeprefix("- ")
        verbatim = _bare(said) in (_bare(fact["quote"]), _bare(quoted))
        words = re.sub(r"[\s,，;；|]*■+", "", quoted if verbatim else said).strip()
        offered.append(_Offered(fact["kind"], words, entry, (start, end), part, verbatim))
    return list({(one.kind, one.text): one for one in offered}.values())


def _sentence(text: str, start: int, end: int) -> Span:
    stops = [match.end() for match in re.finditer(r"\n|[。！？|■]|[.!?](?= )|\Z", text)]
    first = max((stop for stop in stops if stop <= start), default=0)
    last = min(stop for stop in stops if stop >= end)
    return first, first + len(text[first:last].rstrip())


def _bare(text: str) -> str:
    return re.sub(r"[\s\-‐–—•●]|[.。]$", "", text)


def _account(ledger: ProfileBuilder, ruled: ProfileBuilder, kept: list[Span]) -> None:
    """List the lines that the rules found something in, and the model did not."""
    quotes = {id: cited.quote for cited, id in ruled.evidence.items()}
    stated = {quotes[fact.evidence[0]] for fact in ruled.facts}
    for line in lines_of(ledger.document):
        used = any(overlap((line.start, line.end), span) for span in kept)
        if not used and ledger.document.text[line.start : line.end] in stated:
            ledger.leave(_PASSED_OVER, without_personal(line.text)[0])
    said = " ".join(fact.text for fact in ledger.facts)
    ledger.left_out += [one for one in ruled.left_out if re.split(r" \(|（", one)[0] not in said]
