"""From a topic to one verified post for each platform."""

from .outputs import draft_output, files, list_versions, summarise
from .topic_choice import choose_platforms, gather_material, pick
from .topics import admit, list_topics
from .writer import propose, write_draft, write_version

__all__ = [
    "admit",
    "choose_platforms",
    "draft_output",
    "files",
    "gather_material",
    "list_topics",
    "list_versions",
    "pick",
    "propose",
    "summarise",
    "write_draft",
    "write_version",
]
