"""The only values that may reach a style sheet, whoever proposed them."""

import re
from collections.abc import Mapping

_HEI = '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Source Han Sans SC"'
# YaHei comes before SimSun, whose hairlines break up on a screen.
_SONG = (
    '"Songti SC", "Noto Serif CJK SC", "Noto Serif SC", "Source Han Serif SC", "Microsoft YaHei"'
)
FONTS = {
    "grotesque": f'"Helvetica Neue", Inter, Arial, "Liberation Sans", {_HEI}, sans-serif',
    "humanist": f'Seravek, "Segoe UI", "Noto Sans", Ubuntu, "Liberation Sans", {_HEI}, sans-serif',
    "serif": '"Iowan Old Style", Charter, "Sitka Text", Cambria, "Noto Serif", '
    f'"Liberation Serif", {_SONG}, serif',
    "mono": 'ui-monospace, "SF Mono", Menlo, "Cascadia Mono", Consolas, "DejaVu Sans Mono", '
    f"{_HEI}, monospace",
}
_CHOICES: dict[str, dict[str, tuple[str, ...]]] = {
    "structure": {"layout": ("timeline", "showcase", "editorial", "card")},
    "typography": dict.fromkeys(("display", "body", "label"), tuple(FONTS)),
    "media": {"media": ("drawn", "type", "pictures")},
    "primary_motion": {"motion": ("rise", "scroll", "still")},
    "secondary_motion": {"motion": ("underline", "marker", "still")},
}
# Of text, in per cent. A typography has a size only if the user asked for one.
SIZES = ("90", "100", "112", "125")
COLOURS = ("paper", "ink", "accent", "dark_paper", "dark_ink", "dark_accent")


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _luminance(colour: str) -> float:
    parts = [value / 255 for value in _channels(colour)]
    red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in parts)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: str, other: str) -> float:
    """Return the WCAG contrast ratio of two `#rrggbb` colours."""
    low, high = sorted((_luminance(one), _luminance(other)))
    return (high + 0.05) / (low + 0.05)


def _mix(base: str, other: str, share: float) -> str:
    pairs = zip(_channels(base), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def palette(tokens: Mapping[str, str], scheme: str = "") -> dict[str, str]:
    """Derive every colour of a page from three. `scheme` is empty or `dark_`."""
    paper, ink, accent = (tokens[scheme + name] for name in COLOURS[:3])
    # A large field of a bright accent would glare on a dark page.
    dark = _luminance(paper) < _luminance(ink)
    return {
        "paper": paper,
        "ink": ink,
        "accent": accent,
        "muted": _mix(ink, paper, 0.28),
        "line": _mix(paper, ink, 0.18),
        "tint": _mix(paper, accent, 0.06),
        "field": _mix(paper, ink, 0.07) if dark else accent,
        "on-field": ink if dark else paper,
        "figure": accent if dark else paper,
    }


def _readable(colours: Mapping[str, str]) -> bool:
    pairs = [(text, back) for text in ("ink", "muted", "accent") for back in ("paper", "tint")]
    pairs.append(("on-field", "field"))
    return all(contrast(colours[text], colours[back]) >= 4.5 for text, back in pairs)


def is_dark(tokens: Mapping[str, str]) -> bool:
    return _luminance(tokens["paper"]) < _luminance(tokens["ink"])


def is_always_light(tokens: Mapping[str, str]) -> bool:
    """Say whether the ground is light even for a visitor in dark mode."""
    return not is_dark(tokens) and not is_dark(palette(tokens, "dark_"))


def legible(tokens: Mapping[str, str]) -> dict[str, str]:
    """Move ink and accent away from their paper until they can be read on it, if they ever can."""
    mended = dict(tokens)
    if not _are_colours(tokens):
        return mended
    for scheme in ("", "dark_"):
        paper = tokens[f"{scheme}paper"]
        pole = max("#000000", "#ffffff", key=lambda one: contrast(one, paper))
        for name, least in ((f"{scheme}ink", 12), (f"{scheme}accent", 5.5)):
            steps = (_mix(tokens[name], pole, share / 20) for share in range(20))
            mended[name] = next((one for one in steps if contrast(one, paper) >= least), pole)
    return mended


def _are_colours(tokens: Mapping[str, str]) -> bool:
    return all(re.fullmatch("#[0-9a-fA-F]{6}", tokens.get(name, "")) for name in COLOURS)


def checked(decision: str, tokens: Mapping[str, str]) -> dict[str, str] | None:
    """Return the decision's tokens, or nothing if one is missing, unknown or hard to read."""
    if decision == "colour":
        if not _are_colours(tokens):
            return None
        readable = _readable(palette(tokens)) and _readable(palette(tokens, "dark_"))
        return {name: tokens[name] for name in COLOURS} if readable else None
    allowed = _CHOICES[decision]
    if all(tokens.get(name) in values for name, values in allowed.items()):
        sized = decision == "typography" and tokens.get("size") in SIZES
        return {name: tokens[name] for name in (*allowed, *(["size"] if sized else []))}
    return None
