"""A page that compares directions on the user's own content. It only shows."""

from collections.abc import Sequence

from gatework import Phrase

from ..profile import Profile
from ..rule_based.design_values import TITLES, Design, Direction
from ..rule_based.render import render, templates

_HOW = Phrase(
    "These sketches are made by rules. To choose, answer in the conversation:",
    "这些草图由规则生成。要选定方向，请在对话中回答：",
)
_FULL = Phrase("Open at full size", "全尺寸打开")


def comparison(
    profile: Profile, design: Design, decision: str, directions: Sequence[Direction]
) -> dict[str, str]:
    """Return index.html, and a whole page for each direction. The caller adds the assets."""
    files: dict[str, str] = {}
    for number, one in enumerate(directions, 1):
        chosen = design.choose(decision, one)
        files |= render(profile, chosen, page=f"{number}.html", style=f"{number}.css")
    language = design.language
    files["index.html"] = (
        templates()
        .get_template("comparison.html")
        .render(
            language=language,
            title=TITLES[decision].say(language),
            how=_HOW.say(language),
            full=_FULL.say(language),
            directions=directions,
        )
    )
    return files
