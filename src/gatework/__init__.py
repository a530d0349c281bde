"""Gatework runs AI jobs that you can check.

These names, and `gatework.text`, are the public API. They load on first use, so that a parser's
worker process or `gatework --help` does not pay for the rest.
"""

import importlib
from typing import TYPE_CHECKING

from gatework.system.garbage import not_collecting

if TYPE_CHECKING:
    from gatework.agents import Reply, ToolRecord, ToolResult, Usage
    from gatework.api import (
        Answered,
        AsyncGatework,
        Backup,
        Board,
        ChatReply,
        Estimate,
        Finding,
        Gatework,
        Holder,
        Installed,
        Moved,
        NotLanded,
        Pasted,
        Pruned,
        Recovered,
        Route,
        Routine,
        Run,
        SkillInfo,
        Span,
        Task,
        Trace,
        Verification,
    )
    from gatework.effects import Decider, Proposal
    from gatework.flow import Failure, Progress
    from gatework.library import Coverage, Hit, Library, Unread
    from gatework.plugins import (
        Answer,
        Context,
        EffectTools,
        Entry,
        Ledger,
        Ran,
        Workspace,
        Workspaces,
        effect,
        plugin,
        tool,
    )
    from gatework.router import Candidate
    from gatework.runtime import Batch, Settings, Stage
    from gatework.sources import Collection, Fetched, Selection
    from gatework.types import (
        LANGUAGE_NAMES,
        SPEAKERS,
        Block,
        Claim,
        Disagreement,
        Document,
        Draft,
        Edit,
        Extraction,
        FailedRedo,
        Found,
        GateworkError,
        Halt,
        Highlight,
        Language,
        Look,
        Mark,
        PageFault,
        PageText,
        Passage,
        Phrase,
        Picture,
        Point,
        Problem,
        Refused,
        Related,
        Review,
        SentBack,
        Source,
        Speaker,
        Verdict,
        Wait,
    )

__all__ = [
    "LANGUAGE_NAMES",
    "SPEAKERS",
    "Answer",
    "Answered",
    "AsyncGatework",
    "Backup",
    "Batch",
    "Block",
    "Board",
    "Candidate",
    "ChatReply",
    "Claim",
    "Collection",
    "Context",
    "Coverage",
    "Decider",
    "Disagreement",
    "Document",
    "Draft",
    "Edit",
    "EffectTools",
    "Entry",
    "Estimate",
    "Extraction",
    "FailedRedo",
    "Failure",
    "Fetched",
    "Finding",
    "Found",
    "Gatework",
    "GateworkError",
    "Halt",
    "Highlight",
    "Hit",
    "Holder",
    "Installed",
    "Language",
    "Ledger",
    "Library",
    "Look",
    "Mark",
    "Moved",
    "NotLanded",
    "PageFault",
    "PageText",
    "Passage",
    "Pasted",
    "Phrase",
    "Picture",
    "Point",
    "Problem",
    "Progress",
    "Proposal",
    "Pruned",
    "Ran",
    "Recovered",
    "Refused",
    "Related",
    "Reply",
    "Review",
    "Route",
    "Routine",
    "Run",
    "Selection",
    "SentBack",
    "Settings",
    "SkillInfo",
    "Source",
    "Span",
    "Speaker",
    "Stage",
    "Task",
    "ToolRecord",
    "ToolResult",
    "Trace",
    "Unread",
    "Usage",
    "Verdict",
    "Verification",
    "Wait",
    "Workspace",
    "Workspaces",
    "effect",
    "plugin",
    "tool",
]

# Those that cost least to import come first.
_PARTS = (
    *("types", "plugins", "api", "runtime", "effects"),
    *("sources", "flow", "agents", "router", "library"),
)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            with not_collecting():
                for part in _PARTS:
                    module = importlib.import_module(f"gatework.{part}")
                    if name in module.__all__:
                        return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'gatework' has no attribute {name!r}")
