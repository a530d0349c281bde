"""What rules make of plain words at the design stop. The rest is refused by name."""

import re

from gatework import Phrase
from gatework.text import words as words_of

from ..facts import wishes_in
from ..rule_based.design_values import DECISIONS
from ..rule_based.feedback import adjust, is_met
from ..rule_based.style_tokens import COLOURS, is_always_light, is_dark
from .answers import command, leading_pick, plain
from .choices import Choices

_CLAUSES = re.compile(
    r"[,!，。、！]|(?<=[?？])|\.(?!\w)|\b(?:and|but|then|plus|only|(?<!go )with)\b"
    r"|但是?|不过|并且|而且|然后|还有",
    re.IGNORECASE,
)
_DARKER = re.compile(
    r"(?:make it |a (?:bit|little) |much |slightly |in )*dark(?P<er>er)?"
    r"|(?:颜色|配色|背景)?[要再更稍微]*(?:[深暗](?P<more>一?[点些])|更[深暗]|[换改用]?成?[深暗]色的?)"
)
_KEEP = re.compile(
    r"(?:keep|leave) (?:it|the \w+)(?: as (?:it is|they are))?|the \w+ (?:is|are) (?:fine|good)"
    r"|\w{2}(?:保持)?不变|保[留持]\w{2}"
)
# Rules go by a keyword, so a longer clause may well mean more than they took from it.
_MOST_SURE_WORDS = 4
_ALREADY = Phrase("“{words}”: the design is so already.", "“{words}”：设计已是如此。")
_BY_KEYWORD = Phrase(
    "Rules went by a keyword in “{words}”, and did no more than is listed here.",
    "规则只是按“{words}”中的关键词处理，所作的修改仅限于下面列出的内容。",
)
_BEYOND_RULES = Phrase(
    "rules do not understand this, or can do no more. Open a decision, or use a model",
    "规则无法理解，或无法再改。请打开某项决定来选择，或改用模型",
)
_DARK_ALREADY = Phrase(
    "the colours are dark already, and rules have none darker", "配色已是深色，规则没有更深的方案"
)
_DARK_NAME = Phrase("{name}, dark", "{name}（深色）")
_DARK_LOOK = Phrase("The same hues on a dark ground, at any hour.", "色相不变，始终使用深色底色。")


def follow_by_rules(choices: Choices, line: str) -> list[str]:
    """Carry out what rules understand of a line, and return the clauses that they do not."""
    for wish in wishes_in(line):
        choices.keep_for_facts(wish)
        line = line.replace(wish, ",")
    clauses = (clause.strip() for clause in _CLAUSES.split(line))
    return [clause for clause in clauses if plain(clause) and not _follow(choices, clause)]


def refuse_all(choices: Choices, clauses: list[str]) -> None:
    for clause in clauses:
        choices.refuse(clause, _BEYOND_RULES)


def _follow(choices: Choices, clause: str) -> bool:
    if order := command(clause):
        choices.follow(order)
        return True
    # "Lovely, but make it blue" asks for another look.
    choices.turn.guessed |= choices.turn.agreed
    pick, rest = leading_pick(plain(clause))
    # "3 columns", "the first screen is dull" and 第二个不好看 choose nothing.
    if pick and (_DARKER.fullmatch(rest) or re.match("[换改用加去]|不要.", rest)):
        choices.follow(pick)
        return _wish(choices, rest, clause)
    return _wish(choices, plain(clause), clause)


def _wish(choices: Choices, said: str, clause: str) -> bool:
    if _KEEP.fullmatch(said) or _by_name(choices, said, clause) or _darken(choices, said, clause):
        return True
    before = choices.design
    # Two characters make a usual Chinese word.
    length = len(words_of(said)) if said.isascii() else len(said) / 2
    sure = length <= _MOST_SURE_WORDS
    refused = len(choices.turn.refused)
    if adjusted := adjust(before, said):
        for decision in DECISIONS:
            if adjusted.choices[decision] != before.choices[decision]:
                choices.choose(decision, adjusted.choices[decision], clause)
    elif sure and is_met(choices.turn.before, before, said):
        if before == choices.turn.before:
            choices.turn.notes.append(_ALREADY.fill(words=clause))
    else:
        return False
    if len(choices.turn.refused) > refused:
        return True
    if sure:
        choices.tell_builder(clause)
    else:
        choices.turn.notes.append(_BY_KEYWORD.fill(words=clause))
        choices.turn.guessed = True
    return True


def _by_name(choices: Choices, said: str, clause: str) -> bool:
    name = re.sub(r"^(?:(?:use|choose|pick|take|the) |[选用要])+| one$|那个$", "", said)
    named = {
        decision: one
        for decision, offered in choices.offers.items()
        for one in offered
        if one.name.casefold() == name
    }
    decision = next(iter(named)) if len(named) == 1 else choices.listed
    if decision in named:
        choices.choose(decision, named[decision], clause)
    return decision in named


def _darken(choices: Choices, said: str, clause: str) -> bool:
    """Keep the hues when the wish is relative to them. A bare "dark" is left to `adjust`."""
    colour, language = choices.design.choices["colour"], choices.design.language
    found = _DARKER.fullmatch(said)
    just_chosen = colour != choices.turn.before.choices["colour"]
    if not found or not (found["er"] or found["more"] or "更" in said or just_chosen):
        return False
    if is_always_light(colour.tokens):
        # It has no dark form to take the hues from.
        return False
    if is_dark(colour.tokens):
        choices.refuse(clause, _DARK_ALREADY)
    else:
        tokens = {name: colour.tokens[f"dark_{name}"] for name in COLOURS[:3]}
        name = _DARK_NAME.say(language, name=colour.name)
        choices.choose("colour", colour.varied(name, _DARK_LOOK.say(language), tokens), clause)
    return True
