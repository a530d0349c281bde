"""Keeps working the programs that call what release 0.1.0 had on its class for the console alone.

Those methods were never documented, and the faces call their functions. Add none here.
"""

import inspect
from collections.abc import Awaitable, Callable
from pkgutil import resolve_name
from typing import Any

_FUNCTIONS = {
    "agents": "chat:installed_agents",
    "changes": "runs.run_list:changes",
    "check_chat": "chat:check_chat",
    "check_draft": "editor.workflow_files:check_draft",
    "examine": "review.queue:examine",
    "insert_step": "editor.palette:insertion",
    "interrupted": "runs.run_list:interrupted",
    "open_step": "editor.run_view:open_step",
    "palette": "editor.palette:offers",
    "picture": "editor.run_view:step_states",
    "queue": "review.queue:queue",
    "read_source": "sources:read_source",
    "run_list": "runs.run_list:run_list",
    "run_row": "runs.run_list:run_row",
    "save_workflow": "editor.workflow_files:save_file",
    "start": "runs.start:start_once",
    "started": "runs.start:started_with",
    "token_holder": "admin.tokens:token_holder",
    "workflow_file": "editor.workflow_files:open_file",
    "workflow_files": "editor.workflow_files:list_files",
    "workflow_of": "editor.run_view:workflow_of",
    "workflows": "runs.start:startable",
}


def former_method(client: Any, name: str) -> Callable[..., Awaitable[Any]]:
    """Return the method as a coroutine function bound to an `AsyncGatework`."""
    if name not in _FUNCTIONS:
        raise AttributeError(f"{type(client).__name__!r} object has no attribute {name!r}")
    function = resolve_name(f"gatework.api.{_FUNCTIONS[name]}")

    async def call(*arguments: Any, **keywords: Any) -> Any:
        result = function(client._home, *arguments, **keywords)
        return await result if inspect.isawaitable(result) else result

    return call
