"""Cuts an answer into wishes by rule. What each one refers to is settled later, with the facts."""

import re
from dataclasses import dataclass, replace

from ..profile import ContactKind
from .agreement import agrees, undoes
from .personal_details import contacts_in
from .wish_wording import (
    ANY_CONTACT,
    FORMS,
    LINES,
    PARTS,
    Verb,
    asks,
    bare,
    is_look,
    unopened,
)

_QUOTED = r'"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」'
_BREAK = re.compile(
    rf"{_QUOTED}|(?P<strong>[\r\n;；]+)"
    r"|(?P<weak>[，。！？]|(?<!\d),|,(?!\d)|(?<=[.!?])\s| (?=please\b|请|隐藏)"
    r"| [-–—] (?=also|please|hide)| (?:and|but|then) | (?=ok\W*$))",
    re.IGNORECASE,
)
_ITEM = rf"(?:(?:my |the |我的)?(?:{ANY_CONTACT})|[FC]?\d+(?: ?[-–~到] ?F?\d+)?)"
# Possessive, or a long number would be tried in every way that it can be cut into several.
_ITEMS = re.compile(rf"(?i)(?:{_ITEM}|[\s,，、和.。]|\band\b|\bor\b)++")
_ABOUT_FACTS = re.compile(
    rf"(?i)(?<![a-z])(?:{ANY_CONTACT}|[FCQ]\d+|headline|summary|name|title|education|skills"
    rf"|awards)(?![a-z])|头衔|简介|名字|姓名|职位|教育|技能|获奖"
    rf"|{PARTS}|(?:{LINES}) about|那一?[条句]"
)
_WORDED = ("reword", "answer", "add")
_LONGEST_CLAUSE = 600


@dataclass(frozen=True)
class Wish:
    """`said` is cut from the answer. `target` names a thing, and `text` is new wording.

    It is `unsure` if rules had to guess where the wording ends. `follows` is the mark before it.
    """

    verb: Verb
    said: str
    target: str = ""
    text: str = ""
    unsure: bool = False
    follows: str = ""


def wishes_in(text: str) -> list[str]:
    """Return the parts of `text` that rules take for wishes about facts, and not about the look."""
    return [wish.said for wish in read_wishes(text) if _is_about_facts(wish)]


def read_wishes(answer: str) -> list[Wish]:
    """Return every part of the answer but its courtesies, in order."""
    wishes: list[Wish] = []
    for mark, clause in _clauses(answer):
        wish = replace(_wish(clause), follows=mark)
        last = wishes[-1] if wishes and not re.search(r"[\r\n;；]", mark) else None
        if last and _goes_on(last, wish):
            wishes[-1] = _joined(last, mark + clause)
        elif bare(clause):
            if last and last.verb in _WORDED and not is_quoted(last.text):
                wishes[-1] = replace(last, unsure=True)
            wishes.append(wish)
    return wishes


def is_quoted(text: str) -> bool:
    return bool(re.fullmatch(rf"(?:{_QUOTED})[.。]?", text))


def unquoted(text: str) -> str:
    return text.rstrip(".。")[1:-1].strip() if is_quoted(text) else text


def addresses_in(text: str) -> list[tuple[ContactKind, str]]:
    """Return the links, email addresses and phone numbers that are spelt out."""
    return [one for one in contacts_in(text)[1] if one[0] in ("link", "email", "phone")]


def _clauses(answer: str) -> list[tuple[str, str]]:
    """Return each clause with the mark before it. Quotation marks keep words together."""
    found, start, previous_end = [], 0, 0
    breaks = [one.span() for one in _BREAK.finditer(answer) if one.lastgroup]
    for end, following in (*breaks, (len(answer), len(answer))):
        if clause := answer[start:end].strip(" \t`"):
            at = answer.index(clause, start)
            found.append((answer[previous_end:at], clause))
            previous_end = at + len(clause)
        start = following
    return found


def _joined(wish: Wish, more: str) -> Wish:
    if wish.text and wish.said.endswith(wish.text):
        return replace(wish, said=wish.said + more, text=wish.text + more)
    return replace(_wish(wish.said + more), follows=wish.follows)


def _goes_on(last: Wish, wish: Wish) -> bool:
    """Say whether a clause is the rest of the wish before it."""
    if not bare(wish.said):
        return False
    if last.verb in _WORDED:
        apart = asks(wish.said) or is_quoted(last.text) or _is_only_a_look(wish)
        # "…, no downtime" only looks like a wish to hide something.
        states = wish.verb in ("other", "link") or (
            wish.said.lower().startswith("no ")
            and not (_is_about_facts(wish) or is_look(wish.said))
        )
        return states and not apart and not _gives_a_link(wish)
    if last.verb not in ("hide", "show", "other"):
        return False
    if last.verb == "other":
        if wish.verb == "ok":
            return not wish.follows.strip() and last.said[-1] not in ".!?"  # As in "not ok".
        # "Add this, ..." and "my email and ..." only make sense with what follows.
        whole = _wish(last.said + wish.follows + wish.said)
        opens = whole.verb in ("add", "hide", "show") and wish.verb in ("other", "link")
        return opens or bool(_ITEMS.fullmatch(bare(last.said)))
    listed = wish.follows.strip() == "and" and not (asks(wish.said) or is_look(wish.said))
    return wish.verb == "other" and (listed or bool(_ITEMS.fullmatch(bare(wish.said))))


def _is_only_a_look(wish: Wish) -> bool:
    return is_look(wish.said) and bool(re.match(r"(?i)(?:make|use|go)\b|[用换]", bare(wish.said)))


def _gives_a_link(wish: Wish) -> bool:
    return wish.verb == "link" and bool(re.match(r"(?i)(?:add|link|my)\b|加|我的", bare(wish.said)))


def _wish(clause: str) -> Wish:
    if agrees(clause):
        return Wish("ok", clause)
    if undoes(clause):
        return Wish("undo", clause)
    wish = _by_form(clause)
    loose = wish.verb in ("other", "show") or (wish.verb == "add" and addresses_in(wish.target))
    if loose and addresses_in(clause) and not is_look(_words(clause)):
        return Wish("link", clause, _words(bare(clause)))
    return wish


def _by_form(clause: str) -> Wish:
    for verb, form in FORMS:
        # New wording keeps its full stop, and a last word such as "too".
        words = unopened(clause) if verb in _WORDED else bare(clause)
        if len(words) > _LONGEST_CLAUSE and not re.match(r"(?i)[FQ] ?\d+ ?[:：=]|add ?:", words):
            break
        if found := form.fullmatch(words):
            parts = {name: text.strip() for name, text in found.groupdict("").items()}
            target = parts.get("target") or parts.get("also", "")
            if within := parts.get("within"):
                target = f"{target} from {within}"
            return Wish(verb, clause, target, parts.get("text", ""))
    return Wish("other", clause)


def _words(clause: str) -> str:
    for _, address in addresses_in(clause):
        clause = clause.replace(address, " ")
    return clause


def _is_about_facts(wish: Wish) -> bool:
    if wish.verb in ("link", "answer"):
        return True
    if wish.verb == "add":
        return not (wish.target and is_look(wish.said))
    if wish.verb == "show":
        return bool(_ITEMS.fullmatch(wish.target)) and not wish.target.isdecimal()
    named = wish.verb in ("hide", "reword") and _ABOUT_FACTS.search(wish.target)
    return bool(named) and not is_look(f"{wish.target} {wish.text}".strip())
