from .collection import Collection as Collection
from .collection import collect as collect
from .files import recheck as recheck
from .http_get import Fetched as Fetched
from .lists.selection import Selection as Selection
from .media_types import detect_media as detect_media
from .reader import Reader as Reader
