"""The daily digest: what is new in the user's sources, ranked, with verified points."""

from .archive import find_item
from .editor import edit
from .new_stories import gather, today
from .page import digest_file, digest_summary
from .save import record

__all__ = ["digest_file", "digest_summary", "edit", "find_item", "gather", "record", "today"]
