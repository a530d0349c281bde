"""Where the design stands while it is talked over, and what each answer did to it."""

from dataclasses import dataclass, field, replace
from typing import cast

from gatework import Phrase

from ..profile import Profile
from ..rule_based.design_values import DECISIONS, TITLES, Builders, Design, Direction
from .answers import Instruction

_NO_SUCH = Phrase(
    "that number is not on offer. Try `open colour`, then `colour 2`",
    "没有这个编号。可以先回答 `打开 配色`，再回答 `配色 2`",
)
_NOT_LISTED = Phrase(
    "no directions have been shown yet. Name the decision, as in `colour 2`, or answer `show me`",
    "还没有列出任何方向。请指明是哪项决定，如 `配色 2`，或回答 `给我看看`",
)
_NO_PICTURES = Phrase(
    "you gave no pictures. Start again with --materials",
    "你没有提供图片。请加上 --materials 重新开始",
)
_ONE_AT_A_TIME = Phrase(
    "one decision is shown at a time. Open this one next",
    "一次只能查看一项决定，请稍后再打开这一项",
)
_NOTHING_TO_UNDO = Phrase("there is no change to take back", "没有可以撤销的修改")
_UNDO = Phrase("undo", "撤销")


@dataclass
class Turn:
    """What one answer did. `refused` holds the user's words, each with why they changed nothing.

    `guessed` is set when words were interpreted, so that the user must see the result first.
    """

    before: Design
    opened: str = ""
    refused: list[tuple[str, Phrase]] = field(default_factory=list)
    notes: list[Phrase] = field(default_factory=list)
    guessed: bool = False
    agreed: bool = False
    back: bool = False
    undone: bool = False

    @property
    def confirms(self) -> bool:
        return self.agreed and not (self.opened or self.refused or self.guessed)


class Choices:
    """`listed` is the decision that was opened last, to which "the second one" refers."""

    def __init__(
        self, profile: Profile, design: Design, offers: dict[str, list[Direction]]
    ) -> None:
        self._has_pictures = bool(profile.assets)
        self._earlier: list[Design] = []
        self._picked: dict[str, Direction] = {}
        self.design = design
        self.offers = {decision: list(offered) for decision, offered in offers.items()}
        self.listed = ""
        self.fact_wishes: list[str] = []
        self.turn = Turn(design)
        for decision in DECISIONS:
            self._offer(decision, design.choices[decision])

    def begin_turn(self) -> None:
        """Call it when the last turn's outcome has been shown, and answered."""
        if self.design != self.turn.before and not self.turn.undone:
            self._earlier.append(self.turn.before)
        self.listed = self.turn.opened or self.listed
        self.turn = Turn(self.design)

    def follow(self, order: Instruction) -> None:
        match order.verb:
            case "ok":
                self.turn.agreed = True
            case "back":
                self.turn.back = True
            case "undo":
                self._undo()
            case "open":
                self._open(order.value or self.listed or "structure")
            case "pick":
                self._pick(order.value or self.listed, order.number)
            case "builders":
                self.design = replace(self.design, builders=cast(Builders, order.value))

    def numbered(self, decision: str, number: int) -> Direction | None:
        offered = self.offers.get(decision, [])
        return offered[number - 1] if 1 <= number <= len(offered) else None

    def choose(self, decision: str, direction: Direction, words: str) -> None:
        """Take a direction, which joins those on offer if it is new."""
        if direction.tokens.get("media") == "pictures" and not self._has_pictures:
            self.refuse(words, _NO_PICTURES)
        else:
            self._offer(decision, direction)
            self._take(decision, direction)

    def chosen(self, decision: str) -> Direction | None:
        """Return the user's choice, or None while the recommendation merely stands."""
        now = self.design.choices[decision]
        return now if now != self.offers[decision][0] or now == self._picked.get(decision) else None

    def tell_builder(self, words: str) -> None:
        if words not in self.design.wishes:
            self.design = replace(self.design, wishes=[*self.design.wishes, words])

    def keep_for_facts(self, words: str) -> None:
        if words not in self.fact_wishes:
            self.fact_wishes.append(words)

    def refuse(self, words: str, why: Phrase) -> None:
        self.turn.refused.append((words, why))

    def _take(self, decision: str, direction: Direction) -> None:
        self._picked[decision] = direction
        self.design = self.design.choose(decision, direction)

    def _offer(self, decision: str, direction: Direction) -> None:
        if direction not in self.offers[decision]:
            self.offers[decision].append(direction)

    def _open(self, decision: str) -> None:
        if self.turn.opened in ("", decision):
            self.turn.opened = decision
        else:
            self.refuse(TITLES[decision].say(self.design.language), _ONE_AT_A_TIME)

    def _pick(self, decision: str, number: int) -> None:
        if not decision:
            self.refuse(str(number), _NOT_LISTED)
        elif direction := self.numbered(decision, number):
            self._take(decision, direction)
        else:
            self.refuse(f"{TITLES[decision].say(self.design.language)} {number}", _NO_SUCH)

    def _undo(self) -> None:
        """Wishes about facts stay: one may be what keeps a contact private."""
        if self._earlier:
            self.design, self.turn.undone = self._earlier.pop(), True
        else:
            self.refuse(_UNDO.say(self.design.language), _NOTHING_TO_UNDO)
