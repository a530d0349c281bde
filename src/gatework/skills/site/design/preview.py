"""A page that compares directions on the user's own content. It only shows."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from gatework import Phrase

from ..pictures import published
from ..profile import Profile
from ..rule_based.design_values import TITLES, Design, Direction
from ..rule_based.render import render, templates
from .screens import Screen

_HOW = Phrase(
    "This page only shows. To choose, answer in the conversation, in your own words or with "
    "a number, as in “{example}”.",
    "本页仅供查看。要选定方向，请回到对话中回答，可以用自己的话，也可以写编号，如“{example}”。",
)
_LABELS = {
    "full": Phrase("Open at full size", "全尺寸打开"),
    "chosen": Phrase("Chosen", "已选"),
    "recommended": Phrase("Recommended", "推荐"),
    "phone": Phrase("As on a phone", "手机上的效果"),
    "dark": Phrase("As in dark mode", "深色模式下的效果"),
    "failed": Phrase(
        "This screen failed, so it is not shown. You can still choose it by its description, "
        "or open the decision again for another try.",
        "这个首屏制作失败，因此不予显示。你仍可按文字说明选择它，或再次打开这项决定重试。",
    ),
}
_DRAWN = Phrase(
    "A model drew these first screens on your content. Each that is shown passed the checks.",
    "这些首屏由模型用你的内容绘制，显示出来的都已通过检查。",
)
_SKETCHED = Phrase("These sketches are made by rules.", "这些草图由规则生成。")
# It also holds when a screen is opened by itself, outside the sandbox of its frame.
# English only: it is a header.
_SEALED = (
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
    "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'\">"
)
_LONGEST_PIXELS = 1400


def pictures_of(profile: Profile) -> dict[str, bytes]:
    sources = {asset.path: Path(asset.source) for asset in profile.assets}
    return {path: published(source).data for path, source in sources.items() if source.is_file()}


def sketches(
    profile: Profile, design: Design, decision: str, offered: Sequence[Direction]
) -> list[Screen]:
    """Return each direction as rules would build it."""
    sites = (render(profile, design.choose(decision, one), one_file=True) for one in offered)
    return [Screen(files["index.html"]) for files in sites]


def comparison(
    design: Design,
    decision: str,
    shown: Sequence[tuple[Direction, Screen]],
    pictures: Mapping[str, bytes],
    *,
    drawn: bool,
    chosen: Direction | None,
) -> dict[str, str]:
    """Return index.html, and a page for each screen that passed."""
    language = design.language
    pages = "".join(screen.page for _, screen in shown)
    used = (path for path in pictures if path in pages or quote(path) in pages)
    addresses = {path: _as_address(pictures[path]) for path in used}
    files = {
        f"{number}.html": _sealed(screen.page, addresses)
        for number, (_, screen) in enumerate(shown, 1)
        if screen.page
    }
    title = TITLES[decision].say(language)
    template = templates().get_template("comparison.html")
    files["index.html"] = template.render(
        language=language,
        title=title,
        how=_HOW.say(language, example=f"{title.lower()} {len(shown)}"),
        made=(_DRAWN if drawn else _SKETCHED).say(language),
        labels={key: label.say(language) for key, label in _LABELS.items()},
        shown=shown,
        chosen=chosen,
    )
    return files


def _sealed(page: str, addresses: Mapping[str, str]) -> str:
    """Put the pictures inside the page, since a sandboxed frame may load no local file."""
    for path, address in addresses.items():
        for written in (f"./{quote(path)}", f"./{path}", quote(path), path):
            page = page.replace(written, address)
    return page.replace("<head>", f"<head>\n{_SEALED}", 1)


def _as_address(data: bytes) -> str:
    from PIL import Image

    small = io.BytesIO()
    with Image.open(io.BytesIO(data)) as picture:
        picture.thumbnail((_LONGEST_PIXELS, _LONGEST_PIXELS))
        picture.convert("RGBA").save(small, "WEBP", method=0)
    return f"data:image/webp;base64,{base64.b64encode(small.getvalue()).decode()}"
