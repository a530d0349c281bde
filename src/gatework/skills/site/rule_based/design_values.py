"""What the user decides about a site's look."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from gatework import Language, Phrase

Builders: TypeAlias = Literal["one", "several", "self"]

TITLES = {
    "structure": Phrase("Structure", "结构"),
    "typography": Phrase("Typography", "字体"),
    "colour": Phrase("Colour", "配色"),
    "media": Phrase("Media", "图像"),
    "primary_motion": Phrase("Primary motion", "主动效"),
    "secondary_motion": Phrase("Secondary motion", "次动效"),
}
DECISIONS = tuple(TITLES)


@dataclass(frozen=True)
class Direction:
    """One way to settle a decision: words for a builder, and `tokens` that code can render."""

    id: str
    name: str
    description: str
    tokens: dict[str, str] = field(default_factory=dict)
    reason: str = ""

    def varied(self, name: str, description: str, tokens: dict[str, str]) -> "Direction":
        """Return the direction that a user's wish makes of this one."""
        return Direction(f"{self.id}+", name, description, self.tokens | tokens)

    def comes_from(self, other: "Direction") -> bool:
        return self == other or self.id.startswith(f"{other.id}+")


@dataclass(frozen=True)
class Design:
    """A direction for each decision. `wishes` are the user's own words.

    `first_screen` is the `html` and `css` of the screen on which the user saw these choices, if
    they asked to see any. Its words are taken out, so it stays harmless when the facts change.
    """

    choices: dict[str, Direction]
    wishes: list[str] = field(default_factory=list)
    builders: Builders = "one"
    language: Language = "en"
    first_screen: dict[str, str] = field(default_factory=dict)

    def choose(self, decision: str, direction: Direction) -> "Design":
        outdated = decision == "structure" and direction != self.choices[decision]
        return replace(
            self,
            choices=self.choices | {decision: direction},
            first_screen={} if outdated else self.first_screen,
        )
