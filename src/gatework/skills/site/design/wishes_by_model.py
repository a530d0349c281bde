"""An agent turns plain words into changes of the design. Code holds each one to the answer."""

import re
from functools import reduce
from typing import Any, get_args

from gatework import LANGUAGE_NAMES, Context, Phrase

from ..agent_calls import ask_once
from ..facts import wishes_in
from ..facts.agreement import is_question
from ..rule_based.design_values import DECISIONS, Builders
from ..rule_based.style_tokens import checked, legible
from .answers import Instruction, command, plain
from .choices import Choices
from .wishes_by_rules import follow_by_rules

_NO_EDITOR = Phrase(
    "Rules read your answer, as the model could not: {error}",
    "模型未能解读你的回答，改由规则解读：{error}",
)
_NO_CHANGE = Phrase("“{words}” was taken to ask for no change.", "“{words}”被理解为无需改动。")
_UNCLEAR = Phrase("not understood. Say it another way", "无法理解，请换个说法")
_PASSED_OVER = Phrase(
    "the model passed over these words. Say them again", "模型漏掉了这些话，请再说一次"
)
_UNUSABLE = Phrase(
    "the model's change could not be shown or read. Say it another way",
    "模型给出的修改无法呈现或难以阅读，请换个说法",
)
_JOINTS = re.compile(
    r"(?i)^(?:\W|\b(?:and|but|with|then|also|so|only|hmm+|um+)\b|但是?|不过|并且|而且|然后|还有|和)+"
    r"|(?:\W|\b(?:and|but|with)\b)+$"
)


async def follow_by_model(ctx: Context, choices: Choices, answer: str, turn: int) -> None:
    """Carry out the answer's words. Whatever they change is to be shown before it counts."""
    about_facts = wishes_in(answer)
    if not _unread(reduce(lambda rest, wish: rest.replace(wish, "\n"), about_facts, answer)):
        for wish in about_facts:
            choices.keep_for_facts(wish)
        return
    guessed, choices.turn.guessed = choices.turn.guessed, True
    read = await ask_once(ctx, "direction-editor", _request(choices, answer), turn=turn)
    if isinstance(read, Phrase):
        choices.turn.notes.append(_NO_EDITOR.fill(error=read))
        for line in answer.splitlines():
            for clause in follow_by_rules(choices, line):
                choices.tell_builder(clause)
        return
    actions = _follow_parts(choices, read["parts"], answer, about_facts)
    if actions - {"keep"} == {"agree"} and not (about_facts or is_question(answer)):
        # Agreement changes nothing, so there is nothing to show back.
        choices.turn.guessed = guessed


def _follow_parts(
    choices: Choices, parts: list[dict[str, Any]], answer: str, about_facts: list[str]
) -> set[str]:
    """Return the actions of the parts that quote the answer."""
    left, actions = answer, set[str]()
    for part in parts:
        quoted = r"\s+".join(map(re.escape, part["words"].split()))
        # A change that quotes nothing of the answer is the model's own idea.
        if not (quoted and (found := re.search(quoted, answer, re.IGNORECASE))):
            continue
        words, action = found[0], part["action"]
        actions.add(action)
        left = left.replace(words, "\n", 1) if words in left else _without(left, words)
        if action == "facts":
            about_facts = [one for one in about_facts if one not in words]
        elif action in ("wish", "unclear") and any(words in one for one in about_facts):
            continue
        _follow(choices, part, words)
    # "Hide my email" must reach the facts, whatever the model made of it.
    for wish in about_facts:
        if not any(kept in wish for kept in choices.fact_wishes):
            choices.keep_for_facts(wish)
            left = left.replace(wish, "\n")
    for words in _unread(left):
        if command(words) == Instruction("ok"):
            choices.follow(Instruction("ok"))
        else:
            choices.refuse(words, _PASSED_OVER)
    return actions


def _unread(left: str) -> list[str]:
    pieces = (_JOINTS.sub("", piece) for piece in left.splitlines())
    return [words for words in pieces if plain(words)]


def _without(left: str, words: str) -> str:
    """Parts may overlap, so take out whatever these words cover of the pieces that are left."""
    return "\n".join(piece for piece in left.splitlines() if piece.strip() not in words)


def _request(choices: Choices, answer: str) -> dict[str, Any]:
    design = choices.design
    return {
        "language": LANGUAGE_NAMES[design.language],
        "directions": {
            decision: [
                {"number": number, "name": one.name, "description": one.description}
                | {"tokens": one.tokens, "chosen": one == design.choices[decision]}
                for number, one in enumerate(offered, 1)
            ]
            for decision, offered in choices.offers.items()
        },
        "last_shown": choices.listed,
        "answer": answer,
    }


def _follow(choices: Choices, part: dict[str, Any], words: str) -> None:
    decision = part.get("decision", "").lower().replace("color", "colour").replace(" ", "_")
    known = decision in DECISIONS
    match part["action"]:
        case "choose" if known and part.get("number"):
            choices.follow(Instruction("pick", decision, part["number"]))
        case "change" if known and part.get("description"):
            _change(choices, decision, part, words)
        case "show" if known or not decision:
            choices.follow(Instruction("open", decision))
        case "builders" if part.get("builders") in get_args(Builders):
            choices.follow(Instruction("builders", part["builders"]))
        case "wish":
            choices.tell_builder(words)
        case "facts":
            choices.keep_for_facts(words)
        case "agree":
            choices.follow(Instruction("ok"))
        case "keep":
            choices.turn.notes.append(_NO_CHANGE.fill(words=words))
        case _:
            reason = part.get("reason", "").rstrip(".。")
            choices.refuse(words, Phrase(reason, reason) if reason else _UNCLEAR)


def _change(choices: Choices, decision: str, part: dict[str, Any], words: str) -> None:
    number = part.get("number")
    start = choices.numbered(decision, number) if number else choices.design.choices[decision]
    if start is None:
        choices.refuse(words, _UNCLEAR)
        return
    tokens = start.tokens | {name: one for name, one in part.get("tokens", {}).items() if one}
    # Models misjudge contrast, and the hue is what the user asked for.
    if safe := checked(decision, legible(tokens) if decision == "colour" else tokens):
        name = part.get("name") or start.name
        choices.choose(decision, start.varied(name, part["description"], safe), words)
    else:
        choices.refuse(words, _UNUSABLE)
