"""A note in the vault, and what it says of its source and of itself."""

import hashlib
import io
import json
import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from gatework import Refused
from gatework.text import split_front_matter
from gatework.text.charset import decode
from gatework.text.compatibility_forms import normalized
from gatework.text.front_matter import NOTE_ID
from gatework.text.pieces import in_pieces

from .quotes import QUOTE, probe

# Editors and sync tools requote and reorder front matter, so match the line, not the layout.
_FIELD = re.compile(r"^(\w+):[ \t]*(.*(?:\n[ \t]+[^\s-].*)*)", re.M)
_ID = re.compile(r"gw-[0-9a-f]{12}\b")
_CHECKSUM = re.compile(r"^checksum: .*\n", re.M)
HEAD_CHARS = 8192
# The field by which a source's kept text names its note.
FULL_TEXT = "full_text_of"
_FIRST_EXTRACT = re.compile(
    r"---\nid: .*\ntitle:.*\nsource:.*\nauthor:.*\nlink:.*\ndate:.*\ncategory: (\w+)\n"
    r'tags: \["gatework", "\1"(?P<tags>.*)\]\nkind: extract\norigin: \w+\nmodel: "offline"\n---\n'
    r"\n# .*\n(?:\n\*.*\*\n|\n> \[!warning\].*\n(?:> .*\n)*)*"
    r"(?:\n> (?:\\.|(?!==|\[\[|%%)[^\\*`\n])+\n>\n> — .*\n)+"
)


@dataclass(frozen=True)
class SavedNote:
    """A note in the vault. An `extract` was made without a model.

    `source` is None in a survey that 0.1.0 recorded. That release's notes have no `release`,
    `sha256` or `text_id`, so a survey takes `probes` from them: the openings of their quotes.
    """

    path: str
    extract: bool
    source: str | None = None
    link: str = ""
    release: str = ""
    sha256: str = ""
    text_id: str = ""
    probes: tuple[str, ...] = ()


# Three steps ask for it, and for a long text it takes a while.
@lru_cache(maxsize=2)
def text_id(text: str) -> str:
    """The same text has the same id, wherever it was saved and however it is wrapped."""
    digest = hashlib.sha256()
    for piece in in_pieces(text):
        digest.update("".join(normalized(piece).split()).encode(errors="replace"))
    return "gw-" + digest.hexdigest()[:12]


def identify(path: Path, root: Path | None = None, head: str = "") -> tuple[str, SavedNote] | None:
    """Return the id of the note at `path` and what it says, if it is one of Gatework's.

    `root` is the vault's, from which a source inside it is named. `head` saves reading it again.
    """
    head = head or text_of(path, HEAD_CHARS)
    fields = fields_of(head)
    if not (id := _ID.match(fields.get("id", ""))):
        return None
    release, source = fields.get("gatework", ""), fields.get("source", "")
    if root and release and source and not (":" in source or source.startswith(("/", "\\"))):
        source = str(root / source)
    probes = [] if release else [*map(probe, QUOTE.findall(head)[:2])]
    return id[0], SavedNote(
        str(path),
        extract=fields.get("kind") == "extract",
        source=source,
        link=fields.get("link", ""),
        release=release,
        sha256=fields.get("source_sha256", ""),
        text_id=fields.get("text_id", ""),
        probes=tuple(probes),
    )


def is_ours(location: str) -> bool:
    """Whether this is a note, a saved answer or a source's kept text, in whichever vault."""
    if not (location.lower().endswith(".md") and os.path.isfile(location)):  # noqa: PTH113
        return False
    fields = fields_of(text_of(location, HEAD_CHARS))
    return any(re.match(NOTE_ID, fields.get(key, "")) for key in ("id", FULL_TEXT))


def text_of(path: str | os.PathLike[str], most_chars: int = -1) -> str:
    try:
        return io.StringIO(decode(Path(path).read_bytes(), path), None).read(most_chars)
    except (OSError, Refused):
        return ""


def fields_of(note: str) -> dict[str, str]:
    # A note's head may end inside the front matter.
    front, _ = split_front_matter(note + "\n---")
    return {key: _unquoted(value) for key, value in _FIELD.findall(front or "")}


def sealed(note: str) -> str:
    """Add a checksum to the front matter, by which any home can tell that the note is unedited."""
    checksum = hashlib.sha256(note.encode(errors="backslashreplace")).hexdigest()[:12]
    return note.replace("\n---\n", f'\nchecksum: "{checksum}"\n---\n', 1)


def resealed(note: str) -> str:
    return sealed(_CHECKSUM.sub("", note, count=1))


def is_sealed(note: str) -> bool:
    return resealed(note) == note


def is_bare_extract(note: str, tags: int) -> bool:
    """Whether this is an extract by 0.1.0, with its source's `tags` and nothing of the user's."""
    shape = _FIRST_EXTRACT.fullmatch(note)
    return shape is not None and shape["tags"].count(', "') <= tags


def _unquoted(value: str) -> str:
    value = " ".join(line.strip() for line in value.split("\n")).strip()
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    if not value.startswith('"'):
        return "" if value in ("null", "~") else value
    try:
        return str(json.loads(value))
    except ValueError:
        return value.strip('"')
