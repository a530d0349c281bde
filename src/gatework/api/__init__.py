"""The one API that every face translates to."""

from gatework.agents import PROVIDERS, Reply, ToolRecord, ToolResult, Usage, found_keys
from gatework.api.admin.doctor import Finding
from gatework.api.admin.move_to_postgres import Moved
from gatework.api.admin.prune import Pruned
from gatework.api.admin.skills import Installed, SkillInfo
from gatework.api.admin.tokens import Holder
from gatework.api.blocking import Gatework
from gatework.api.chat import ChatReply
from gatework.api.client import AsyncGatework
from gatework.api.hosts.briefs import Answered
from gatework.api.hosts.paste import Pasted
from gatework.api.review.decisions import NotLanded
from gatework.api.review.queue import Decided, Examined, Queue, Queued, SkippedSource
from gatework.api.runs.board import Board, Task
from gatework.api.runs.route import Route
from gatework.api.runs.run import Run, extraction_json, wait_json
from gatework.api.runs.run_list import RunRow
from gatework.api.runs.verification import Verification
from gatework.api.search import Hit
from gatework.api.sources import Estimate
from gatework.api.trace.lookup import Trace
from gatework.api.trace.spans import Span
from gatework.effects import Decider
from gatework.flow import Failure, Progress
from gatework.plugins.registry.plugins import read_text
from gatework.router import Candidate
from gatework.runtime.brief_files import Batch
from gatework.runtime.settings import Settings
from gatework.runtime.start.protocol import Exists
from gatework.runtime.start.stages import Stage
from gatework.sources import Collection, Selection
from gatework.system.current_user import current_user
from gatework.types import Point

__all__ = [
    "PROVIDERS",
    "Answered",
    "AsyncGatework",
    "Batch",
    "Board",
    "Candidate",
    "ChatReply",
    "Collection",
    "Decided",
    "Decider",
    "Estimate",
    "Examined",
    "Exists",
    "Failure",
    "Finding",
    "Gatework",
    "Hit",
    "Holder",
    "Installed",
    "Moved",
    "NotLanded",
    "Pasted",
    "Point",
    "Progress",
    "Pruned",
    "Queue",
    "Queued",
    "Reply",
    "Route",
    "Run",
    "RunRow",
    "Selection",
    "Settings",
    "SkillInfo",
    "SkippedSource",
    "Span",
    "Stage",
    "Task",
    "ToolRecord",
    "ToolResult",
    "Trace",
    "Usage",
    "Verification",
    "current_user",
    "extraction_json",
    "found_keys",
    "read_text",
    "wait_json",
]
