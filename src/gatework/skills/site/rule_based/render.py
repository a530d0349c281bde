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


def _language(profile: Profile) -> str:
    return "zh-Hans" if profile.language == "zh" else "en"


def token_sheet(design: Design) -> str:
    """Return the design's colours and fonts as CSS variables."""
    colours = _tokens(design, "colour")
    faces = _tokens(design, "typography")
    fonts = {role: FONTS[font] for role, font in faces.items() if role != "size"}
    sheet = templates().get_template("tokens.css")
    return sheet.render(light=palette(colours), dark=palette(colours, "dark_"), fonts=fonts)


def screen_page(profile: Profile, design: Design, markup: str, css: str) -> str:
    """Make a page of a body and a style that a model wrote. Neither is checked here."""
    frame = templates().get_template("screen.html")
    return frame.render(
        language=_language(profile),
        title=outline(profile).title,
        tokens=token_sheet(design),
        markup=markup,
        css=css,
    )


def render(profile: Profile, design: Design, *, one_file: bool = False) -> dict[str, str]:
    """Return the page and its style sheet. The caller adds each asset at its `path`."""
    tokens = {decision: _tokens(design, decision) for decision in DECISIONS}
    layout, media = tokens["structure"]["layout"], tokens["media"]["media"]
    content = outline(profile, with_pictures=media == "pictures")
    html = templates().get_template(f"{layout}.html")
    css = templates().get_template("base.css")
    weight, tracking = _CUTS[tokens["typography"]["display"]]
    style = css.render(
        layout=layout,
        tokens=token_sheet(design),
        size=tokens["typography"].get("size"),
        weight=weight,
        tracking=tracking,
        chinese=profile.language == "zh",
        long_name=len(content.title.encode()) > 22,
        primary=tokens["primary_motion"]["motion"],
        secondary=tokens["secondary_motion"]["motion"],
    )
    page = html.render(
        page=content,
        style=style if one_file else "",
        language=_language(profile),
        labels={key: label.say(profile.language) for key, label in _LABELS.items()},
        seed=list(hashlib.sha256(content.title.encode()).digest()) if media != "type" else [],
    )
    return {"index.html": page} if one_file else {"index.html": page, "style.css": style}
