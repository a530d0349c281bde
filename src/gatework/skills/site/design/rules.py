"""Recommend a design from the shape of the content."""

from collections import Counter

from ..profile import Profile
from ..rule_based.design_values import DECISIONS, Design, Direction
from ..rule_based.directions import stock

# What goes with each layout, in the order of the decisions that follow structure.
_COMPANIONS = {
    "timeline": ("ledger", "brick", "drawn", "scroll", "underline"),
    "showcase": ("poster", "cobalt", "drawn", "rise", "marker"),
    "editorial": ("book", "pine", "drawn", "still", "underline"),
    "card": ("ledger", "night", "drawn", "rise", "marker"),
}


def _layouts(profile: Profile) -> list[str]:
    """Rank the layouts, the fittest first."""
    count = Counter(entry.section for entry in profile.entries)
    sparse = len(profile.entries) <= 4 and sum(len(fact.text) for fact in profile.facts) < 500
    fit = {
        "showcase": count["project"] * 1.1 + sum(bool(asset.entry) for asset in profile.assets),
        "timeline": count["work"] + count["volunteer"] * 0.5 + 0.15,
        "editorial": count["publication"] * 1.2 + count["education"] * 0.4,
    }
    ranked = sorted(fit, key=lambda layout: -fit[layout])
    return ["card", *ranked] if sparse else ranked


def directions(profile: Profile, decision: str) -> list[Direction]:
    """Return two or three directions. The first is the recommendation."""
    offered, layouts = stock(decision, profile.language), _layouts(profile)
    if decision == "structure":
        return [offered[layout] for layout in layouts[:3]]
    first = _COMPANIONS[layouts[0]][DECISIONS.index(decision) - 1]
    if decision == "media" and profile.assets:
        first = "pictures"
    elif decision == "media":
        del offered["pictures"]
    # Night is the colour least like the others, so it is always among the three.
    return sorted(offered.values(), key=lambda one: (one.id != first, one.id != "night"))[:3]


def recommend(profile: Profile) -> Design:
    choices = {decision: directions(profile, decision)[0] for decision in DECISIONS}
    return Design(choices, language=profile.language)
