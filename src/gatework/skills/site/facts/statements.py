"""What a user states about themselves: whether it is a fact, and where it belongs."""

import re

from ..profile import Section
from .wish_wording import asks, bare, is_look

_STATES = re.compile(
    r"(?i)i(?:['’]ve| have)? (?:(?:also|once|recently|just) )*(?:won|speak|hold|led|ran|built"
    r"|wrote|taught|teach|was (?:awarded|named|elected|promoted)|volunteer(?:ed)?|work(?:ed)? "
    r"(?:at|as|for|on)|(?:receiv|earn|publish|found|graduat|stud[iy]|manag|complet|train)ed) "
    r"|我(?!的)[^不没想觉看]{0,12}?(?:[拿得做当教带办写]过|获得?|[拿得]了|被评|评[为上]|担任|发表"
    r"|出版|毕业于|考[取过]|主持|参加[过了]|创办|会说|擅长|精通)."
)
_BESIDES = re.compile(r"(?i)\balso\b|另外|还有|我还")
_SECTIONS: dict[Section, str] = {
    "award": r"\b(?:won|received|earned|named)\b.*\b(?:awards?|prizes?|medals?|scholarship"
    r"|of the year)\b|\b(?:was awarded|winner of)\b|\b(?:award|prize|medal)\W*(?:\d{4}\W*)?$"
    r"|(?:获|拿|得|评|授予).*(?:奖|优秀|先进|十佳|称号|[冠亚季]军)|奖(?:学金)?\W*$",
    "publication": r"\bpublished\b.*\b(?:papers?|books?|articles?)\b|发表|出版[了过]",
    "volunteer": r"\bvolunteer|志愿者|义工",
    "skills": r"^(?:i )?speaks?\b|\bfluent in\b|^我?(?:会说|擅长|精通)",
}


def stated(clause: str) -> str:
    """Return the fact in a clause such as "I also won …", or nothing."""
    said = bare(clause)
    if not _STATES.match(said) or asks(clause) or is_look(said):
        return ""
    return re.sub(r"^我[还也]?", "", said)


def is_besides(clause: str) -> bool:
    """Say whether a clause is marked as one more thing, and so is no reason for the last."""
    return bool(_BESIDES.search(clause))


def section_for(text: str) -> Section:
    fitting = (name for name, cue in _SECTIONS.items() if re.search(cue, text, re.IGNORECASE))
    return next(fitting, "other")
