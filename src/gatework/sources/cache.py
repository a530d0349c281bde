"""Documents by the hash of their file. Nothing in an entry depends on the file's name or place."""

import functools
import hashlib
import json
import sys
from pathlib import Path

from gatework.sources import recognition
from gatework.store import Database
from gatework.types import Document, Highlight, Json, Mark, Phrase
from gatework.types.documents import Block

# Every library that shapes a document, those that the parsers lean on included.
_PARSERS = (
    *("chardet", "defusedxml", "lxml", "regex", "selectolax"),
    *("firecrawl-anydoc", "olefile", "openpyxl", "pypdfium2"),
    *("linkify-it-py", "markdown-it-py", "mdit-py-plugins", "pyyaml"),
    *("courlan", "dateparser", "htmldate", "trafilatura"),
    *("numpy", "onnxruntime", "pillow", "rapidocr"),
    *("av", "ctranslate2", "faster-whisper", "safetensors", "tokenizers"),
)
_PACKAGE = Path(__file__).parents[1]
_OWN_CODE = ("sources", "text", "types")


def find(db: Database, sha256: str, hint: str) -> Document | None:
    row = db.one(
        "SELECT document FROM extractions WHERE sha256 = ? AND hint = ? AND reader_version = ?",
        (sha256, hint, reader_version()),
    )
    return from_json(json.loads(row["document"])) if row else None


def forget(db: Database, before: str) -> int:
    """Drop the documents that were read before an ISO time, and return how many."""
    return db.execute("DELETE FROM extractions WHERE created < ?", (before.replace("T", " "),))


def keep(db: Database, sha256: str, hint: str, document: Document) -> None:
    # Gaps where no model ran may be for want of one, and such a file is quick to parse again.
    if document.gaps and document.origin == "text":
        return
    db.execute(
        "INSERT INTO extractions (sha256, hint, reader_version, document) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (sha256, hint) DO UPDATE "
        "SET reader_version = excluded.reader_version, document = excluded.document",
        (sha256, hint, reader_version(), json.dumps(to_json(document), ensure_ascii=False)),
    )


def to_json(document: Document) -> Json:
    """As `asdict`, which copies each value and is slow for a document with many marks."""
    nested = ("marks", "gaps", "blocks", "highlights")
    return vars(document) | {name: list(map(vars, getattr(document, name))) for name in nested}


def from_json(fields: Json) -> Document:
    nested = {
        "tags": tuple(fields["tags"]),
        "marks": tuple(Mark(**mark) for mark in fields["marks"]),
        "gaps": tuple(Phrase(**gap) for gap in fields["gaps"]),
        "blocks": tuple(Block(**block) for block in fields["blocks"]),
        "highlights": tuple(Highlight(**one) for one in fields.get("highlights", ())),
    }
    return Document(**(fields | nested))


@functools.cache
def reader_version() -> str:
    """A digest of the readers' code and their libraries' versions: no one has to bump a number."""
    # Python brings parsers of its own, such as for mail, and the tables of Unicode.
    versions = [str(sys.version_info[:2]), *map(_version, _PARSERS), recognition.version()]
    digest = hashlib.sha256(" ".join(versions).encode())
    for path in sorted(path for part in _OWN_CODE for path in (_PACKAGE / part).rglob("*")):
        if path.is_file() and path.parent.name != "__pycache__":
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _version(package: str) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(package)
    except PackageNotFoundError:
        return "absent"
