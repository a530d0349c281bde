"""Lands a file again as it was, after it was undone, dropped or deleted.

No run is left to offer it again, so a restore that fails leaves its proposal in the state that it
had. The decision is on disk before the act. After a crash the file is looked for, and if it is not
there, restoring again finishes the work.
"""

import re
from contextlib import suppress
from pathlib import Path

from gatework.effects import restore_messages as messages
from gatework.effects.apply_messages import NOT_THERE
from gatework.effects.file_changes import (
    as_bytes,
    encoded,
    files_beside,
    folder_of,
    found_beside,
    path_of,
    read,
)
from gatework.effects.gone_folders import look_at, require_folders
from gatework.effects.proposals import Proposals
from gatework.effects.types import Decider, Effect, Proposal
from gatework.text.front_matter import HEAD_BYTES, NOTE_ID, note_id
from gatework.text.proposal_states import PROPOSAL_STATES
from gatework.text.vault_links import markdown_files, root_of
from gatework.types import GateworkError, Phrase, Refused


def is_note(proposal: Proposal) -> bool:
    return proposal.draft.kind == "file" and bool(re.match(NOTE_ID, proposal.draft.subject))


def latest_version(proposals: Proposals, subject: str) -> Proposal | None:
    """Return the last proposal about `subject` that was neither withdrawn nor sent back."""
    standing = (one for one in reversed(proposals.offered(subject)) if one.state != "superseded")
    return next((one for one in standing if not _was_sent_back(one)), None)


def why_not_restorable(proposal: Proposal) -> Phrase | None:
    """Say what in its record keeps a proposal from being restored, if anything does."""
    id, draft = proposal.id, proposal.draft
    if draft.kind != "file":
        return messages.NOT_A_FILE.fill(id=id, kind=draft.kind)
    if proposal.state not in ("applied", "rejected", "undone"):
        return messages.NOT_GONE.fill(id=id, state=PROPOSAL_STATES[proposal.state])
    if _was_sent_back(proposal):
        return messages.REDONE.fill(id=id, run=proposal.run)
    return messages.EMPTY.fill(id=id) if draft.needs_option and not proposal.kept else None


def restore(proposals: Proposals, effect: Effect, proposal: Proposal, by: Decider) -> None:
    """Call this under the lock for files."""
    if why := why_not_restorable(proposal):
        raise Refused(why, code="not-restorable")
    require_folders(proposals, [proposal])
    path, content = path_of(proposal.draft), encoded(effect.preview(proposal))
    there, found = read(path), as_bytes(proposal.found)
    # Its own bytes are there although it is not applied, if a restore was interrupted.
    interrupted = there == content != found and not _has_landed(proposals, proposal, effect)
    if not interrupted:
        _refuse_taken(proposal, there, content)
        proposal = proposals.keep_around(
            proposal,
            folder=look_at(folder_of(proposal.draft)),
            beside=_others_beside(proposals, proposal),
            vacant=there is None,
        )
    proposals.record_decision(proposal, "approved", by)
    effect.apply(proposal)
    if (receipt := effect.read_back(proposal)) is None:
        message = messages.FAILED.fill(id=proposal.id, cause=NOT_THERE)
        raise GateworkError(message, code="not-restored")
    proposals.reinstate(proposal, receipt)


def settle_restore(proposals: Proposals, effect: Effect, proposal: Proposal) -> None:
    """Record that an interrupted restore has landed, if it has. Call this under the same lock."""
    if _is_begun(proposals, proposal) and not _has_landed(proposals, proposal, effect):
        with suppress(OSError):
            is_new = encoded(effect.preview(proposal)) != as_bytes(proposal.found)
            if is_new and (receipt := effect.read_back(proposal)):
                proposals.reinstate(proposal, receipt)


def _is_begun(proposals: Proposals, proposal: Proposal) -> bool:
    """Whether it was approved again after it was dropped or undone."""
    last = [one.decision for one in proposals.decisions(proposal.id)[-1:]]
    return proposal.state in ("rejected", "undone") and last == ["approved"]


def _was_sent_back(proposal: Proposal) -> bool:
    return proposal.state == "rejected" and bool(proposal.reason)


def _has_landed(proposals: Proposals, proposal: Proposal, effect: Effect) -> bool:
    """Whether it stands applied, or another version with the same text does."""
    files = (one for one in proposals.landed(proposal.draft.subject) if one.draft.kind == "file")
    return effect.preview(proposal) in map(effect.preview, files)


def _refuse_taken(proposal: Proposal, there: bytes | None, content: bytes) -> None:
    id, path, found = proposal.id, path_of(proposal.draft), as_bytes(proposal.found)
    if there == content and (there != found or proposal.state == "applied"):
        raise Refused(messages.STANDS.fill(id=id, path=path), code="not-restorable")
    if there not in (None, found):
        is_same_note = is_note(proposal) and note_id(there or b"") == proposal.draft.subject
        words = messages.OTHER_VERSION if is_same_note else messages.IN_THE_WAY
        raise Refused(words.fill(id=id, path=path), code="in-the-way")
    if is_note(proposal) and (other := _elsewhere(proposal)):
        raise Refused(messages.OTHER_VERSION.fill(id=id, path=other), code="in-the-way")


def _elsewhere(note: Proposal) -> Path | None:
    own = {path_of(note.draft), *files_beside(note.draft)}
    paths = markdown_files(root_of(folder_of(note.draft)))
    return next(
        (one for one in paths if one not in own and _id_in(one) == note.draft.subject), None
    )


def _id_in(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return note_id(file.read(HEAD_BYTES))
    except OSError:
        return ""


def _others_beside(proposals: Proposals, proposal: Proposal) -> dict[str, str]:
    """Return the files beside it that an undo must put back, and not take for its own.

    Its own are there already if it was deleted without them, or if a restore was interrupted.
    """
    found, before = found_beside(proposal.draft, proposals), proposal.around.get("beside", {})
    if _is_begun(proposals, proposal):
        own = {str(path): content for path, content in files_beside(proposal.draft).items()}
        then = {p: before.get(p) if as_bytes(t) == own[p] else t for p, t in found.items()}
        return {path: text for path, text in then.items() if text is not None}
    if proposal.state != "applied":
        return found
    return {path: text for path, text in found.items() if before.get(path) == text}
