"""Whatever people save, turned into documents by rule. Sources are only ever opened to read."""

from gatework.sources.collection import Collection, collect
from gatework.sources.files import recheck
from gatework.sources.http_get import Fetched
from gatework.sources.lists.selection import Selection
from gatework.sources.media_types import detect_media
from gatework.sources.reader import Reader

__all__ = ["Collection", "Fetched", "Reader", "Selection", "collect", "detect_media", "recheck"]
