"""An agent reads plain words. Code holds its reading to those words, and loses none of them."""

import re
from dataclasses import replace
from typing import Any

from gatework import LANGUAGE_NAMES, Claim, Context, Language, Phrase
from gatework.text import words

from ..agent_calls import ask_once
from ..profile import Profile
from .agreement import agrees, is_question
from .amendments import A_WISH, MISSING, Change, Refusal, Understood
from .doubts import Doubt
from .quotes import Span, places
from .wish_wording import asks, bare
from .wishes import Wish, addresses_in, read_wishes
from .wishes_by_rules import UNKNOWN, understand

_AGENT = "wish-reader"
_NOT_SAID = Phrase(
    "the model wrote “{text}”, which is more than you said. Write the exact words",
    "模型写的是“{text}”，超出了你所说的内容。请写出确切的文字",
)


async def read_by_agent(
    ctx: Context, profile: Profile, doubts: list[Doubt], answer: str, language: Language, turn: int
) -> Understood | Phrase:
    """Return why, if the agent failed."""
    asked = {
        "language": LANGUAGE_NAMES[language],
        "facts": _listing(profile, doubts),
        "answer": answer,
    }
    reply = await ask_once(ctx, _AGENT, asked, turn=turn)
    if isinstance(reply, Phrase):
        return reply
    items = reply["wishes"]
    # A wish that is not in the answer is the model's own.
    quoted = [(item, span) for item in items if (span := next(places(item["said"], answer), None))]
    wishes = read_wishes(answer)
    ruled = understand(profile, wishes)
    if not (ruled.changes or ruled.undo) and _only_agrees(answer, quoted):
        return Understood(ok=True)
    heard = understand(profile, _passed_over(wishes, answer, [span for _, span in quoted]))
    heard.ok = ruled.ok
    changes = []
    for item, span in quoted:
        said = answer[slice(*span)]
        if item["do"] == "design":
            heard.looks.append(said)
        elif item["do"] == "cannot":
            why = Phrase(item["why"], item["why"]) if item.get("why") else UNKNOWN
            heard.refused.append(Refusal(said, why))
        elif item["do"] in ("ok", "aside"):
            unruled = any(said in one.said or one.said in said for one in ruled.refused)
            heard.asides += [said] if unruled else []
        else:
            changes.append(_change(profile, item, said))
    faults = await ctx.map(lambda one: _fault(ctx, profile, one, answer), changes)
    heard.refused += [
        Refusal(one.said, why) for one, why in zip(changes, faults, strict=True) if why
    ]
    heard.changes += [one for one, why in zip(changes, faults, strict=True) if not why]
    heard.changes += _still_public(profile, ruled.changes, heard.changes)
    heard.sure = not (heard.changes or heard.asides)
    return heard


def _only_agrees(answer: str, quoted: list[tuple[dict[str, Any], Span]]) -> bool:
    """Say whether the agent found agreement, and no word of the answer is anything else."""
    if {item["do"] for item, _ in quoted} != {"ok"} or is_question(answer):
        return False
    rest = _unread(answer, [span for _, span in quoted])
    return all(agrees(piece) or not words(bare(piece.strip())) for piece in rest.splitlines())


def _unread(answer: str, spans: list[Span]) -> str:
    for start, end in spans:
        answer = answer[:start] + "\n" * (end - start) + answer[end:]
    return answer


def _listing(profile: Profile, doubts: list[Doubt]) -> str:
    lines = []
    for id, title in (("", ""), *((one.id, one.section) for one in profile.entries)):
        lines += [f"\n{id} {title}"] if id else []
        lines += [f"{one.id} {one.kind}: {one.text}" for one in profile.facts if one.entry == id]
    lines.append("")
    for one in profile.contacts:
        label = re.match(r"[^:：\d]+[:：]", one.text) if one.kind == "other" else None
        shown = one.text if one.public else f"{label[0] if label else ''}■"
        lines.append(f"{one.id} {one.kind}, {'public' if one.public else 'private'}: {shown}")
    return "\n".join([*lines, *(f"{doubt.id} {doubt.question}" for doubt in doubts)])


def _passed_over(wishes: list[Wish], answer: str, spans: list[Span]) -> list[Wish]:
    """Return the words that the agent said nothing of. Rules take them, or refuse them."""
    unread = _unread(answer, spans)
    left, start = [], 0
    for wish in wishes:
        start = max(answer.find(wish.said, start), start)
        rest = unread[start : start + len(wish.said)]
        start += len(wish.said)
        if rest == wish.said:
            left.append(wish)
        else:
            # A word or two beside a quote are its "I think" or its "add that".
            pieces = (piece.strip() for piece in rest.splitlines())
            left += [Wish("other", piece) for piece in pieces if len(words(bare(piece))) > 2]
    return left


def _still_public(profile: Profile, ruled: list[Change], made: list[Change]) -> list[Change]:
    """Return the plain wishes to hide a contact that the agent's changes would not honour."""
    untouched = {one.id for one in profile.contacts} - {id for one in made for id in one.ids}
    return [one for one in ruled if one.verb == "hide" and one.ids and set(one.ids) <= untouched]


def _change(profile: Profile, item: dict[str, Any], said: str) -> Change:
    ids = [id.strip().upper() for id in item.get("ids", [])]
    text = " ".join(item.get("text", "").split())
    change = Change(item["do"], said, tuple(ids), text)
    if change.verb == "add":
        entry = next((fact.entry for fact in profile.facts if fact.id in ids[:1]), "".join(ids[:1]))
        kind, section = item.get("kind", "point"), item.get("section", "other")
        return replace(change, ids=(), kind=kind, entry=entry, section=section)
    if change.verb == "hide":
        within = {id: [fact.id for fact in profile.facts if fact.entry == id] for id in ids if id}
        return replace(change, ids=tuple(one for id in ids for one in within.get(id) or [id]))
    return change


async def _fault(ctx: Context, profile: Profile, change: Change, answer: str) -> Phrase | None:
    """Say why a change is not what the user asked for. New wording must rest on their words."""
    if change.verb in ("show", "hide"):
        return None if change.ids else MISSING
    text = change.text
    if not text or (change.verb != "answer" and asks(text) and not _is_quoted_in(text, answer)):
        return A_WISH
    old = [fact.text for fact in profile.facts if fact.id in change.ids]
    known = "\n".join([*old, answer])
    if any(address not in known for _, address in addresses_in(text)):
        return _NOT_SAID.fill(text=text)
    if set(words(text)) <= set(words(known)):
        return None
    [verdict] = await ctx.verify([Claim(text, written_by=_AGENT)], [ctx.own_words(known)])
    return None if verdict.verdict == "supported" else _NOT_SAID.fill(text=text)


def _is_quoted_in(text: str, answer: str) -> bool:
    return bool(re.search(rf'["“「]{re.escape(text)}["”」]', answer))
