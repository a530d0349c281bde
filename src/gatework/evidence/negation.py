"""Quotes cut so that they lose the word that denies them."""

import re
from itertools import pairwise

from gatework.evidence.claim_case import Evidence
from gatework.text.normal_form import plain

NEGATION = re.compile(
    r"\b(?:not(?! (?:only|just|least|surprising))|no(?! (?:doubt|wonder|matter|surprise)|\. ?\d)"
    r"|never|neither|nor|none|nobody|nothing|cannot|hardly|unlikely|untrue|myth|false(?:ly)?"
    r"|den(?:y|ies|ied)|fail(?:s|ed)? to)\b|n['’]t\b(?! (?:only|just))"
    r"|(?<!不得)不(?![仅但断同少过久错管论止只光禁如妨难]|得不)|没(?!想到)|(?<![除是])非(?![常洲])"
    r"|未(?!来|成年)|无(?![论疑数线限人])|否认|谣言|切勿|禁止",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\W*(?:(?:is|was|are|were) (?:simply |just |an? )?(?:not|never|false|untrue|wrong|myth)"
    r"|not\b(?! only)|no\b|的?(?:说法|观点|传言|消息)?(?:[是系]|纯属)?"
    r"(?:谣言|错误的|假的|不实|并?不(?:成立|属实|正确|对|了)|没有(?:根据|依据)))",
    re.IGNORECASE,
)
_BREAK = re.compile(
    r"[,;:!?，；：。！？\n—]|\.(?!\d)|\b(?:but|and|because|although|while|so|however)\b|但|而|因为|所以",
    re.IGNORECASE,
)
_REACH_CHARS = 120


def dropped_negation(claim: str, evidence: Evidence) -> str:
    """Return the denial that stands in the quote's clauses, yet in neither quote nor claim."""
    if NEGATION.search(plain(claim)):
        return ""
    text, start, end = evidence.document.text, evidence.start, evidence.end
    cuts = [_BREAK.split(plain(text[max(0, start - _REACH_CHARS) : start]))[-1]]
    for (_, left), (right, _) in pairwise(evidence.pieces):
        clauses = _BREAK.split(plain(text[left:right]))
        cuts += [clauses[0], clauses[-1]]
    for cut in cuts:
        if NEGATION.search(cut):
            return cut.strip()
    rest = _BREAK.split(plain(text[end - 1 : end + _REACH_CHARS]))[0][1:]
    return rest.strip() if _DENIAL.match(rest) else ""
