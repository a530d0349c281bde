"""Turn a profile and a design into a site's files."""

import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from gatework import GateworkError, Phrase

from ..profile import Profile
from .design_values import DECISIONS, Design
from .outline import FIGURE, address, figure, outline
from .style_tokens import FONTS, checked, palette

if TYPE_CHECKING:
    from jinja2 import Environment

_LABELS = {
    "skip": Phrase("Skip to content", "跳到正文"),
    "contact": Phrase("Contact", "联系方式"),
    "top": Phrase("Back to top", "回到顶部"),
}
# Weight and tracking of headlines, by their font.
_CUTS = {
    "grotesque": (700, -0.04),
    "humanist": (600, -0.03),
    "serif": (400, -0.025),
    "mono": (500, -0.05),
}
_CANNOT_SHOW = Phrase(
    "The design's {decision} cannot be shown. Choose another direction.",
    "设计中的 {decision} 无法呈现。请另选一个方向。",
)


@cache
def templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"address": address, "figure": figure, "around_figures": FIGURE.split}
    return environment


def _tokens(design: Design, decision: str) -> dict[str, str]:
    tokens = checked(decision, design.choices[decision].tokens)
    if tokens is None:
        raise GateworkError(_CANNOT_SHOW.fill(decision=decision))
    return tokens


def render(
    profile: Profile, design: Design, *, page: str = "index.html", style: str = "style.css"
) -> dict[str, str]:
    """Return the page and its style sheet. The caller adds each asset at its `path`."""
    tokens = {decision: _tokens(design, decision) for decision in DECISIONS}
    layout, media = tokens["structure"]["layout"], tokens["media"]["media"]
    content = outline(profile, with_pictures=media == "pictures")
    html = templates().get_template(f"{layout}.html")
    css = templates().get_template("base.css")
    weight, tracking = _CUTS[tokens["typography"]["display"]]
    return {
        page: html.render(
            page=content,
            style=style,
            language="zh-Hans" if profile.language == "zh" else "en",
            labels={key: label.say(profile.language) for key, label in _LABELS.items()},
            seed=list(hashlib.sha256(content.title.encode()).digest()) if media != "type" else [],
        ),
        style: css.render(
            layout=layout,
            light=palette(tokens["colour"]),
            dark=palette(tokens["colour"], "dark_"),
            fonts={role: FONTS[font] for role, font in tokens["typography"].items()},
            weight=weight,
            tracking=tracking,
            chinese=profile.language == "zh",
            long_name=len(content.title.encode()) > 22,
            primary=tokens["primary_motion"]["motion"],
            secondary=tokens["secondary_motion"]["motion"],
        ),
    }
