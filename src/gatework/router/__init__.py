"""A request in words to a workflow and its inputs. No model, no I/O, and no skill's vocabulary."""

from gatework.router.choice import Candidate, Decision, Router
from gatework.router.paths_and_links import Disk
from gatework.router.read_request import Reading, UnclearTime
from gatework.router.schedules import Schedule

__all__ = ["Candidate", "Decision", "Disk", "Reading", "Router", "Schedule", "UnclearTime"]
