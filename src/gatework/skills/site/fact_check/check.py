"""Rules first; then one verification of all that they leave open."""

from gatework import Claim, Context, Document, Look, Phrase, Verdict, Workspace

from ..profile import Profile
from .restatements import Facts, tokens
from .rules import Untrue, apply_rules
from .site_text import Block

_UNSUPPORTED = Phrase(
    "The facts do not confirm this. {reason} Use a fact's own words or a plain section label, "
    "or remove it.",
    "事实无法证实这句话。{reason}请改用事实原文或普通的栏目名称，或者删除。",
)
_CUT = Phrase(
    "This cut drops a unit, a qualifier or part of a name. Show the whole fact: “{fact}”",
    "这样截取丢掉了单位、限定词或名称的一部分。请写出完整的事实：「{fact}」",
)


async def check_page(
    ctx: Context, profile: Profile, site: Workspace, look: Look
) -> tuple[list[Untrue], list[Verdict]]:
    """Return what the site may not say, and the verdicts on what it may say with a doubt.

    The files are always read, since a browser misses what appears only after a click.
    """
    files = {}
    for path in await ctx.workspaces.files(site):
        data = await ctx.workspaces.read(site, path) or b""
        if b"\0" not in data or path.lower().endswith((".html", ".htm", ".css", ".js", ".svg")):
            files[path] = data.decode("utf-8-sig", errors="replace")
    facts = Facts(profile)
    seen = [Block(one.text, one.where, one.tag) for one in look.texts]
    untrue, undecided = apply_rules(facts, files, seen, look.links)
    if not undecided:
        return untrue, []

    texts = list(dict.fromkeys(block.text for block in undecided))
    claims = [Claim(text, written_by="site-builder") for text in texts]
    verdicts = dict(zip(texts, await ctx.verify(claims, [_document(profile)]), strict=True))
    for block in undecided:
        verdict, cut = verdicts[block.text], facts.cut_from(tokens(block.text))
        # Without a judge, a cut would pass merely for being a copy.
        if verdict.verdict != "supported" or (cut and "judge" not in verdict.layers):
            why = _CUT.fill(fact=cut.text) if cut else _UNSUPPORTED.fill(reason=verdict.reason)
            untrue.append(Untrue(block.text, block.where, why.say(profile.language)))
    doubted = [one for one in verdicts.values() if one.verdict == "supported" and one.doubts]
    return list(dict.fromkeys(untrue)), doubted


def _document(profile: Profile) -> Document:
    """A paragraph for each entry, so that a point stays with its employer."""
    entries = {"": [contact.text for contact in profile.contacts if contact.public]}
    entries |= {entry.id: [entry.heading] for entry in profile.entries}
    for fact in profile.facts:
        entries.setdefault(fact.entry, []).append(fact.text)
    text = "\n\n".join("\n".join(filter(None, lines)) for lines in entries.values() if any(lines))
    return Document("", text, language=profile.language)
