"""A request that holds the very text to work on, as in "verify this: Buses run all night"."""

import re
from collections.abc import Sequence

from gatework.api.runs.route import LONGEST, installed_router, route
from gatework.router import Attachment, Disk
from gatework.router.paths_and_links import MARK, find_places
from gatework.runtime.home import Home

# In UTF-8 bytes, so that fewer Chinese characters than letters make a sentence.
_SENTENCE_BYTES, _PARAGRAPH_BYTES = 20, 300
# Not the colon of a time, a link or a drive.
_ORDER = re.compile(
    r"\s*(?P<order>[^\n]{2,200}?)(?:：|:(?![\d/\\])|\n)\s*(?P<text>\S.*)", re.DOTALL
)


def split(
    home: Home, request: str, attachments: Sequence[Attachment], chosen: str | None
) -> tuple[str, str] | None:
    """Return the order and the text, if the job lacks a file or this is too long for a request."""
    too_long = len(request) > LONGEST
    if (found := _ORDER.match(request)) and (too_long or _is_prose(found["text"])):
        alone = route(home, found["order"], workflow=chosen, look=False, attachments=attachments)
        workflow = installed_router(home.settings.home).workflows.get(alone.workflow or "")
        if workflow and (too_long or any("path" in workflow.inputs[n].type for n in alone.missing)):
            return found["order"].strip(), found["text"].strip()
    return ("", request.strip()) if too_long else None


def _is_prose(text: str) -> bool:
    """As opposed to a list of files, with perhaps some words about them."""
    marked, places = find_places(text, Disk())
    has_files = any(one.key or one.kinds() & {"document", "article", "link"} for one in places)
    size = len(re.sub(rf"{MARK}\W*", "", marked).encode())
    return size >= (_PARAGRAPH_BYTES if has_files else _SENTENCE_BYTES)
