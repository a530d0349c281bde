"""The numbers, dates and obligations in a passage, and the conditions that two versions share."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gatework.text import notation
from gatework.text.normal_form import standing

from .findings import Span
from .numerals import CHINESE_NUMBER, NUMBER
from .passages import Passage
from .word_diff import tokens

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
DATE = re.compile(
    # The test of the first character only saves time.
    rf"""(?=[\dADFJMNOSTW星周]|{CHINESE_NUMBER}[年月])
    (?<!\d)(?:\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[/.]\d\d?[/.]\d{{4}}
    | \d{{4}}\s*年(?:\s*\d\d?\s*月(?:\s*\d\d?\s*日)?)? | \d\d?\s*月\s*\d\d?\s*[日号]
    | \d\d?(?:st|nd|rd|th)?\s+{_MONTH}(?:,?\s+\d{{4}})?
    | \b{_MONTH}\s+(?:\d{{4}}|\d\d?(?:st|nd|rd|th)?(?:,?\s+\d{{4}})?)
    | \b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day | (?:星期|周)[一二三四五六日]
    | (?:{CHINESE_NUMBER}年)?{CHINESE_NUMBER}月{CHINESE_NUMBER}日)(?!\d)""",
    re.VERBOSE,
)
_DUTY = re.compile(
    r"""\b(?:must|shall|requir(?:es?|ed)|needs?|needed|ha(?:ve|s)\sto|cannot|(?:can|won)['’]t
    |(?:may|will|do|does)\snot|prohibit\w*|forbid\w*|obliged|obligat\w+|liab(?:le|ility)|mandatory
    |responsib\w+|agrees?|only|limited\sto|at\s(?:least|most)|subject\sto|not\s(?:allow|permit)\w*)\b
    | 须|需|应当|不得|不能|不可|禁止|严禁|务必|同意|责任|义务|负责|仅|只能|限于|至少|最多|不超过""",
    re.VERBOSE | re.IGNORECASE,
)
_TERM = re.compile(
    r"""\b(?:should|may(?!\s\d)|not|never|no|appl(?:y|ies)|allow\w*|permit\w*|grants?|rights?|within
    |up\sto|entitled|expected\sto|optional|depends?\son)\b
    | 可以|应|不会|不支持|允许|授予|有权|权利|适用|以内|依赖""",
    re.VERBOSE | re.IGNORECASE,
)
# Words of one group bind alike: "shall" for "must" changes nothing that is owed.
_MODAL = re.compile(
    r"""\b(?:(?P<must>shall|must|will|(?:required|obliged|ha(?:ve|s)|needs?|agrees?)\sto)
    |(?P<may>may(?!\s\d)|can|entitled|allowed|permitted|optional)|(?P<should>should)
    |(?P<no>not|no|never|neither|cannot|\w+n['’]t|prohibited|forbidden)|(?P<only>only))\b
    |(?P<不>不得|不能|不可|不应|不予|不会|不再|不承担|不负责|无权|无[需须]|禁止|严禁)
    |(?P<须>必须|应当|(?<![相对供响适反])应|须|需要?)
    |(?P<可>(?<![认许])可(?!能)|有权|允许)|(?P<仅>仅|只能)""",
    re.VERBOSE | re.IGNORECASE,
)
# In a title, these name the subject and state no duty.
_TOPIC = re.compile(
    r"""\b(?:(?:responsi|lia)bilit(?:y|ies)|obligations?|prohibitions?)\b
    | 责任|义务|须知|需求|负责人
    | ^(?:prohibited|forbidden|required|mandatory|responsible)\s | ^禁止(?:性|行为|事项|条款)""",
    re.VERBOSE | re.IGNORECASE,
)
_PROVISO = re.compile(
    r"\b(?:if|unless|except|when|whenever|provided|until|as long as)\b|如果|若|除|只要|时，|的，",
    re.IGNORECASE,
)
_JOINT = re.compile(
    r"[;；，]|并且|且|并(?=[需须])|,?\s(?:and|but)\s(?![\d$])|,\s(?=(?:needs|requires|must)\s)"
)
_FILLER = re.compile(r"^(?:(?:it|and|but|also|still|[但并且仍然也还]) )+")
_SHORTEST_CLAUSE = 3
_LONGEST_TERM = 20


def figures(text: str) -> list[Span]:
    """Return each whole date, and each number with its currency and unit. They may overlap."""
    return [found.span() for pattern in (DATE, NUMBER) for found in pattern.finditer(text)]


def weight(text: str, spans: Sequence[Span]) -> set[str]:
    """Name the kinds of term that the changed `spans` of `text` touch."""
    spans = [span for span in spans if span[0] < span[1]]
    if not spans:
        return set()
    touched = bytearray(len(text))
    for start, end in spans:
        touched[start:end] = b"\1" * (end - start)
    for start, end in notation.marks(text):
        touched[start:end] = bytes(end - start)
    near = max(0, spans[0][0] - _LONGEST_TERM), spans[-1][1] + _LONGEST_TERM

    def touches(term: re.Pattern[str]) -> list[Span]:
        found = (match.span() for match in term.finditer(text, *near))
        return [(start, end) for start, end in found if 1 in touched[start:end]]

    binding = touches(_TERM) or any(
        1 in touched[start:end] and _DUTY.search(text, start, end) for start, end in _clauses(text)
    )
    dates = touches(DATE)
    for start, end in dates:
        touched[start:end] = bytes(end - start)
    kinds = {"number": touches(NUMBER), "date": dates, "obligation": binding}
    return {name for name, found in kinds.items() if found}


def binds_otherwise(old: str, new: str) -> bool:
    """Whether a word that obliges, allows or forbids came or went, as from "shall not" to "may"."""
    before, after = (
        [found.lastgroup for found in _MODAL.finditer(standing(text).text)] for text in (old, new)
    )
    return before != after


def force(text: str, *, title: bool = False) -> int:
    """Rank a statement as a condition. What is none gets 0."""
    text = _TOPIC.sub("", text) if title else text
    rank = 3 * bool(_DUTY.search(text)) + bool(_TERM.search(text) or _PROVISO.search(text))
    return rank + (2 if rank else 1) * bool(NUMBER.search(text))


def kept_clauses(old: Sequence[Passage], new: Sequence[Passage]) -> list[tuple[str, Passage]]:
    """Return the obligations that stand word for word in sentences that otherwise differ."""
    before = {key for passage in old for key in _duties(passage.text)}
    return [
        (clause, passage)
        for passage in (new if before else ())
        for key, clause in _duties(passage.text).items()
        if key in before
    ]


def _duties(text: str) -> dict[str, str]:
    text = standing(text).text
    # Cut from its "if" or "unless", a clause would say more than the sentence does.
    if not _DUTY.search(text) or _PROVISO.search(text):
        return {}
    found = {}
    for start, end in _clauses(text):
        if _DUTY.search(clause := text[start:end].strip()):
            said = tokens(clause.lower().rstrip(".。"))
            if len(said) >= _SHORTEST_CLAUSE:
                found[_FILLER.sub("", " ".join(said))] = clause
    return found


def _clauses(text: str) -> list[Span]:
    joints = [(0, 0), *(joint.span() for joint in _JOINT.finditer(text)), (len(text), len(text))]
    return [(left[1], right[0]) for left, right in pairwise(joints)]
