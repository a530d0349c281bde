"""What may be nowhere in a site: private contacts, unmet requirements and foreign links."""

import html
import re
from urllib.parse import unquote

from ..profile import Contact
from . import vocabulary as known
from .restatements import HAN, Facts, bare_link, fold, holds, tokens
from .site_text import unescaped

_GAP = r"[\W_]{0,6}"


def private_patterns(facts: Facts) -> list[tuple[Contact, re.Pattern[str]]]:
    """Return, for each private contact, what finds it in any formatting."""
    found = []
    for contact in facts.profile.contacts:
        # A city that is also an employer's location has been confirmed as a fact.
        confirmed = contact.kind not in ("phone", "email") and holds(
            facts.said, tokens(contact.text)
        )
        if not (contact.public or confirmed) and (pattern := _pattern(contact, facts)):
            found.append((contact, re.compile(pattern)))
    return found


def _pattern(contact: Contact, facts: Facts) -> str:
    text = bare_link(contact.text)
    if contact.kind == "phone":
        # The last digits are the same with and without a country or area code.
        numbers = (re.sub(r"\D", "", one) for one in re.split(r"[,;]|ext|x|转", text))
        return "|".join(_GAP.join(digits[-8:]) for digits in numbers if len(digits) > 5)
    forms = [text]
    if contact.kind == "address":
        streets = [part for part in text.split(",") if re.search(r"\d", part)]
        streets += re.findall(rf"[{HAN}]{{2}}[路街道巷]\s*\d+\s*号", text)
        forms += [s for s in streets if len(tokens(s)) > 2 and not holds(facts.said, tokens(s))]
    gap = rf"{_GAP}(?:(?:at|dot){_GAP})?" if contact.kind == "email" else _GAP
    spelt = (gap.join(re.findall(rf"[{HAN}]|\d+|[^\W\d_{HAN}]+", form)) for form in forms)
    return "|".join(rf"(?<![a-z]){one}(?![a-z])" for one in spelt if one)


def reveals(text: str, pattern: re.Pattern[str]) -> bool:
    plain = fold(unquote(html.unescape(unescaped(text))))
    return bool(pattern.search(plain) or pattern.search(re.sub(r"<[^<>]*>", "", plain)))


def unmet_terms(facts: Facts) -> tuple[list[str], list[str]]:
    """Return the terms of unmatched requirements that no fact holds, and the names among them.

    An ordinary word counts where a visitor reads it. A name counts in comments and code too.
    """
    generic = sorted((w for w in known.JOB_WORDS if not w.isascii()), key=lambda w: (-len(w), w))
    terms: list[str] = []
    for requirement in facts.profile.requirements:
        if requirement.match == "unmatched":
            quote = re.sub("|".join(generic), " ", requirement.quote)
            terms += re.findall(r"[A-Za-z][A-Za-z\d]*[+#]*", quote)
            for run in re.findall(f"[{HAN}]{{2,}}", quote):
                terms += [run[n : n + 4] for n in range(max(1, len(run) - 3))]
    terms = [
        term
        for term in dict.fromkeys(terms)
        if len(term) > 1
        and fold(term) not in known.JOB_WORDS
        and not any(holds(facts.said, tokens(t)) for t in (term, f"{term}s", term.rstrip("s")))
    ]
    names = [t for t in terms if not t.islower() and len(t) > 2 and fold(t) not in known.WEB_WORDS]
    return terms, names


def names_in(text: str, names: list[str]) -> list[str]:
    """A short name must match in case, as `rust` and `spring` are also a colour and a motion."""
    said = tokens(text)
    return [n for n in names if holds(said, tokens(n)) and (len(n) > 6 or n in text)]


def is_foreign(link: str, facts: Facts) -> bool:
    """Say whether `link` leaves the site for an address that the person did not give."""
    link = unquote(link).strip()
    if not re.match(r"(?i)//|(?!data:|javascript:)[a-z][a-z\d+.-]*:", link):
        return False
    if link.lower().startswith(("tel:", "sms:")):
        digits = re.sub(r"\D", "", link)[-8:]
        return not any(digits and digits in re.sub(r"\D", "", text) for text in facts.public)
    address = bare_link(link.partition("?")[0] if link.startswith("mailto:") else link)
    whole = rf"(?<![a-z\d.@-])(?:www\.)?{re.escape(address)}/?(?![a-z\d/@_-]|\.[a-z\d])"
    return not any(re.search(whole, fold(unquote(text))) for text in facts.texts)
