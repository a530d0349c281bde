"""A request in words to a workflow and its inputs. No model, no I/O, and no skill's vocabulary."""

from gatework.router.attachments import Attachment
from gatework.router.choice import Candidate, Decision, Router
from gatework.router.paths_and_links import Disk, with_attachments
from gatework.router.read_request import Reading, UnclearTime
from gatework.router.schedules import Schedule

__all__ = [
    "Attachment",
    "Candidate",
    "Decision",
    "Disk",
    "Reading",
    "Router",
    "Schedule",
    "UnclearTime",
    "with_attachments",
]
