"""What a run changed outside, or was to change, each with a way to see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from gatework.effects import Proposal
from gatework.web.pages.library_markdown import note_address

_GROUPS = {
    "applied": "landed",
    **dict.fromkeys(("pending", "approved", "applying", "unknown"), "open"),
}


@dataclass(frozen=True)
class Change:
    """`place` says where it landed, and `link` leads there if a browser can go."""

    title: str
    state: str
    reason: str
    place: str
    link: str


def changes_of(proposals: Sequence[Proposal]) -> dict[str, list[Change]]:
    groups: dict[str, list[Change]] = {"landed": [], "open": [], "dropped": []}
    for one in proposals:
        place, link = _where(one) if one.state == "applied" else ("", "")
        change = Change(one.draft.title, one.state, one.reason, place, link)
        groups[_GROUPS.get(one.state, "dropped")].append(change)
    return groups


def _where(proposal: Proposal) -> tuple[str, str]:
    receipt = proposal.receipt if isinstance(proposal.receipt, dict) else {}
    url, path = str(receipt.get("url", "")), str(receipt.get("path", ""))
    if url.startswith(("https://", "http://")):
        return url, url
    if proposal.draft.kind == "file" and path.lower().endswith(".md"):
        return path, note_address(path)
    parts = (receipt.get(name) for name in ("repository", "branch", "server"))
    return path or " · ".join(str(part) for part in parts if part), ""
