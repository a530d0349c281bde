"""Checks on what a file says about itself. A doubtful detail is left out, never guessed."""

import re
from datetime import date

from gatework.sources.media_types import is_link

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)")
_PLACEHOLDER = re.compile(
    r"untitled.*|unknown|admin(istrator)?|user|author|owner|title|(word )?document ?\d*"
    r"|无标题.*|未命名.*|microsoft .*|windows (user|用户)|微软用户|about:blank|[\W\d_]*"
    r"|python-docx|openpyxl|powerpoint (presentation|演示文稿)|(slide|幻灯片) ?1"
    r"|(presentation|演示文稿|工作簿)\d*"
    r"|.*\.(xlsx?|docx?|pdf|dvi|tex|indd|pptx?|rtf|html?|md|txt|wps)",
    re.IGNORECASE,
)


def iso_date(text: str) -> str:
    """Return the first date in `text` that is written year first."""
    match = _DATE.search(text)
    try:
        return date(*map(int, match.groups())).isoformat() if match else ""
    except ValueError:
        return ""


def web_link(text: str) -> str:
    text = text.strip()
    return text if is_link(text) and not re.search(r"\s", text) else ""


def meant(text: str) -> str:
    """Return a title or an author, unless it is what a program fills in by itself."""
    text = " ".join(text.split())
    return "" if _PLACEHOLDER.fullmatch(text) else text
