"""What a conversation gives its caller. All but `output` comes from the record of its tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from gatework.agents import Reply
from gatework.plugins.definition import to_json
from gatework.plugins.tools import workspace_editor
from gatework.plugins.workspaces.trees import Workspace
from gatework.types import Document, Draft, Extraction, Json, Language, Passage

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@dataclass(frozen=True)
class Answer:
    """`missing` is empty if the agent finished, and otherwise names the limit and what is lacking.

    `read` holds each document of which the agent, or one that it asked, saw some part. `unread`
    holds the refused and unreadable paths, with reasons. `drafts` are changes not yet proposed.
    `workspace` is the one that it was given, with its edits. `saw_pictures` is False if it was
    given none, or its model cannot see. `unheeded` is the language that was asked for, if the
    answer is not in it. `passages` are those that the library's tools showed it.
    """

    output: Json
    conversation: str
    parent: str = ""
    parent_turn: int = 0
    missing: str = ""
    read: tuple[Document, ...] = ()
    unread: tuple[Extraction, ...] = ()
    drafts: tuple[Draft, ...] = ()
    workspace: Workspace | None = None
    saw_pictures: bool = False
    unheeded: Language | None = None
    passages: tuple[Passage, ...] = ()

    @classmethod
    def of(cls, reply: Reply, workspace: Workspace | None = None) -> "Answer":
        results = [call.result for call in reply.calls]
        facts = [result.facts for result in results if result.facts]
        seen = [
            _reading().validate_python(one) for one in facts if workspace_editor.NAME not in one
        ]
        read = {document.location: document for one in seen for document in one.read}
        unread = {found.source.location: found for one in seen for found in one.unread}
        drafts = {draft.name: draft for result in results for draft in result.drafts}
        return cls(
            reply.output,
            reply.conversation,
            reply.parent,
            reply.parent_turn,
            reply.missing,
            tuple(read.values()),
            tuple(found for location, found in unread.items() if location not in read),
            tuple(drafts.values()),
            workspace_editor.edited(results, workspace),
            reply.saw_pictures,
            reply.unheeded,
            tuple(dict.fromkeys(passage for one in seen for passage in one.passages)),
        )


@dataclass(frozen=True)
class _Reading:
    read: Sequence[Document]
    unread: Sequence[Extraction]
    passages: Sequence[Passage] = ()


def facts_of(
    read: Sequence[Document], unread: Sequence[Extraction], passages: Sequence[Passage] = ()
) -> Json:
    """Return what a tool read as JSON, so that a replay has the very text that the agent saw."""
    return to_json(_Reading(read, unread, passages))


@cache
def _reading() -> "TypeAdapter[_Reading]":
    from pydantic import TypeAdapter

    return TypeAdapter(_Reading)
