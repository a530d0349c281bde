"""The settings at the head of a Markdown file."""

import re

_OPENING = re.compile(r"\ufeff?\s*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*\r?$\n?", re.MULTILINE)
NOTE_ID = r"(?:gw|ask)-[0-9a-f]{12}\b"
_ID = re.compile(rf"""^id:[ \t]*["']?({NOTE_ID})""", re.M)
HEAD_BYTES = 8192


def split_front_matter(text: str) -> tuple[str | None, str]:
    """Return the unparsed front matter and the rest of `text`, or None and all of `text`.

    It opens with a `---` line, after any byte order mark and blank lines, and closes with a `---`
    or `...` line. Its lines end in LF; the rest is as it was.
    """
    if (opening := _OPENING.match(text)) and (closing := _CLOSING.search(text, opening.end())):
        return text[opening.end() : closing.start()].replace("\r\n", "\n"), text[closing.end() :]
    return None, text


def note_id(start: bytes) -> str:
    """Return the id of the note or saved answer that begins so, if it is one of Gatework's."""
    # An id is ASCII, so the encoding in which the file was last saved need not be known.
    head = start[:HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore")
    # The head may end inside the front matter.
    found = _ID.search(split_front_matter(f"{head}\n---")[0] or "")
    return found[1] if found else ""
