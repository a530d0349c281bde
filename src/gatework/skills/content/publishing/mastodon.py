"""The target that publishes through Mastodon's API.

Invariants:
- Before a part is first sent, the ledger holds a mark: the account's newest status, and any
  scheduled ones with the same text. Only what came after the mark can be that part.
- A part with a mark and no id is looked up before it is sent again, because the server forgets an
  idempotency key after an hour.
- A part's key covers the run, the account and the thread up to that part. A thread that stopped
  halfway goes on from there, even if its later parts were rewritten.
"""

import html
import re
from datetime import datetime, timedelta
from typing import Any

from gatework import Context, Draft, EffectTools, GateworkError, Phrase, Proposal
from gatework.skills.content.publishing.http_request import NotDone
from gatework.skills.content.publishing.mastodon_api import Api, Entity
from gatework.skills.content.publishing.proposal import check_time
from gatework.skills.content.publishing.targets import MastodonTarget, fingerprint
from gatework.skills.content.publishing.text_lengths import short_mentions

_MARKS, _IDS, _SENT = "mastodon marks", "mastodon ids", "mastodon sent"
_HALFWAY = Phrase(
    "{error} {done} of {total} parts are already online. Approve again to send only the rest. "
    "Rejecting or cancelling deletes none of them.",
    "{error}共 {total} 条，已发布 {done} 条。再次批准只会发送其余部分；"
    "拒绝或取消不会删除已发布的内容。",
)
_TWIN = Phrase(
    "The account has this text, but another post had it too. Look at the account yourself.",
    "账号中有这段文字，但另一条帖子内容与它相同，无法区分。请到账号中查看。",
)
_OTHER_ACCOUNT = Phrase(
    "The token in {variable} is no longer that of @{name}. Set that account's token again.",
    "{variable} 中的令牌已不属于 @{name}。请重新设置该账号的令牌。",
)
_EDITED = Phrase(
    "{url} was edited after it was published, so nothing was deleted. Delete it yourself.",
    "{url} 发布后被编辑过，因此没有删除任何内容。请自行删除。",
)


def sent_parts(ctx: Context, platform: str) -> dict[str, str]:
    """Return the address of each status that this job has published for `platform`, by its id."""
    sent = [entry.value for entry in reversed(ctx.ledger.entries(_SENT))]
    place = (ctx.job_id, platform)
    return {one["id"]: one["url"] for one in sent if (one["run"], one["platform"]) == place}


class Mastodon:
    def __init__(self, tools: EffectTools, target: MastodonTarget) -> None:
        self._tools = tools
        self._target = target
        self._api = Api(target, tools.secret(target.token_env))

    def observe(self, draft: Draft) -> dict[str, str]:
        account = self._api.get("accounts/verify_credentials")
        return {"id": account["id"], "name": account.get("acct", "")}

    def apply(self, proposal: Proposal) -> None:
        self._tools.remember(proposal, None)
        ids: list[str] = []
        total = len(proposal.draft.change["parts"])
        try:
            for part in range(total):
                parent = ids[-1] if ids else None
                ids.append(self._id(proposal, part, parent) or self._send(proposal, part, parent))
        except GateworkError as error:
            if not ids:
                raise
            raise GateworkError(_HALFWAY.fill(error=error, done=len(ids), total=total)) from error

    def read_back(self, proposal: Proposal) -> dict[str, Any] | None:
        if self._tools.recall(proposal) == "refused":
            return None
        self._same_account(proposal)
        if len(ids := self._ids(proposal)) < len(proposal.draft.change["parts"]):
            return None
        found = self._online(proposal, ids)
        return {"target": "mastodon", "ids": [one["id"] for one in found]} | (
            {key: found[0][key] for key in ("url", "scheduled_at") if found[0].get(key)}
            if found
            else {"deleted": True}
        )

    def undo(self, proposal: Proposal) -> None:
        self._same_account(proposal)
        found = self._online(proposal, self._ids(proposal))
        if edited := next((one for one in found if one.get("edited_at")), None):
            raise GateworkError(_EDITED.fill(url=edited["url"]), code="changed")
        for one in reversed(found):
            folder = "scheduled_statuses" if "params" in one else "statuses"
            self._api.delete(f"{folder}/{one['id']}")

    def _send(self, proposal: Proposal, part: int, parent: str | None) -> str:
        change, key = proposal.draft.change, _key(proposal, part)
        newest = self._api.page(_timeline(proposal), limit="1")
        twins = [one["id"] for one in self._scheduled(change["parts"][part])]
        check_time("mastodon", change["at"])
        mark = {"newest": newest[0]["id"] if newest else None, "twins": twins}
        self._tools.ledger.add(_MARKS, key, mark)
        body = {
            "status": change["parts"][part],
            "visibility": self._target.visibility,
            "language": change["language"],
            "in_reply_to_id": parent,
            "scheduled_at": change["at"],
        }
        try:
            made = self._api.post({name: one for name, one in body.items() if one}, key)
        except NotDone:
            # What refused the post, such as a rate limit, would refuse a lookup too.
            self._tools.remember(proposal, "refused")
            raise
        except GateworkError:
            if found := self._id(proposal, part, parent):
                return found
            raise
        return self._keep(proposal, key, made)

    def _ids(self, proposal: Proposal) -> list[str]:
        ids: list[str] = []
        for part in range(len(proposal.draft.change["parts"])):
            if not (id := self._id(proposal, part, ids[-1] if ids else None)):
                break
            ids.append(id)
        return ids

    def _id(self, proposal: Proposal, part: int, parent: str | None) -> str | None:
        """Return the id of a part that was sent, asking the server if its reply never came."""
        key, change = _key(proposal, part), proposal.draft.change
        if known := self._tools.ledger.get(_IDS, key):
            return str(known.value["id"])
        if not (mark := self._tools.ledger.get(_MARKS, key)):
            return None
        # Scheduled ones first: one that is published meanwhile then shows in the second list.
        waiting = self._scheduled(change["parts"][part])
        left = set(mark.value["twins"]) - {one["id"] for one in waiting}
        taken = [entry.value for entry in self._tools.ledger.entries(_IDS)]
        for one in waiting if change["at"] else ():
            if one["id"] not in mark.value["twins"] and self._note(one) not in taken:
                return self._keep(proposal, key, one)
        found = [o for o in self._published(proposal, part, parent) if self._note(o) not in taken]
        if found and len(found) <= len(left):
            raise GateworkError(_TWIN)
        return self._keep(proposal, key, found[0]) if found else None

    def _online(self, proposal: Proposal, ids: list[str]) -> list[Entity]:
        known = self._tools.ledger.get(_IDS, _key(proposal, 0))
        if not (known and known.value["scheduled"]):
            return [one for id in ids if (one := self._api.find(f"statuses/{id}"))]
        if waiting := self._api.find(f"scheduled_statuses/{ids[0]}"):
            return [waiting]
        # Publishing gives a scheduled post a new id, and nothing links the two.
        found = self._published(proposal, 0, None)
        mark = self._tools.ledger.get(_MARKS, _key(proposal, 0))
        if len(found) > (0 if mark and mark.value["twins"] else 1):
            raise GateworkError(_TWIN)
        return found

    def _published(self, proposal: Proposal, part: int, parent: str | None) -> list[Entity]:
        change, mark = proposal.draft.change, self._tools.ledger.get(_MARKS, _key(proposal, part))
        since = {"since_id": mark.value["newest"]} if mark and mark.value["newest"] else {}
        due = change["at"] and datetime.fromisoformat(change["at"]) - timedelta(minutes=1)
        return [
            one
            for one in self._api.listed(_timeline(proposal), **since)
            if not one.get("reblog")
            and one.get("in_reply_to_id") == parent
            and not (due and datetime.fromisoformat(one["created_at"]) < due)
            and _gist(self._first_text(one)) == _gist(change["parts"][part])
        ]

    def _first_text(self, status: Entity) -> str:
        if status.get("edited_at"):
            status = self._api.history(status["id"])[0]
        return html.unescape(
            re.sub(r"<[^>]*>", "", re.sub(r"<br|</p", r" \g<0>", status["content"]))
        )

    def _scheduled(self, text: str) -> list[Entity]:
        listed = self._api.listed("scheduled_statuses")
        return [one for one in listed if _gist(one["params"]["text"] or "") == _gist(text)]

    def _keep(self, proposal: Proposal, key: str, made: Entity) -> str:
        if "params" not in made:
            place = {"run": _job(proposal), "platform": proposal.draft.change["platform"]}
            status = {"id": made["id"], "url": made.get("url") or made["id"]}
            self._tools.ledger.add(_SENT, key, place | status)
        return str(self._tools.ledger.add(_IDS, key, self._note(made))["id"])

    def _note(self, made: Entity) -> dict[str, Any]:
        return {"server": self._target.url, "id": made["id"], "scheduled": "params" in made}

    def _same_account(self, proposal: Proposal) -> None:
        account = proposal.found["target"]
        if self.observe(proposal.draft)["id"] != account["id"]:
            variable = self._target.token_env
            raise GateworkError(_OTHER_ACCOUNT.fill(variable=variable, name=account["name"]))


def _job(proposal: Proposal) -> str:
    return str(proposal.draft.change.get("job", proposal.run))


def _key(proposal: Proposal, part: int) -> str:
    change = proposal.draft.change
    place = (_job(proposal), change["platform"], change["target"], proposal.found["target"]["id"])
    return fingerprint(place, change["at"], change["parts"][: part + 1])


def _timeline(proposal: Proposal) -> str:
    return f"accounts/{proposal.found['target']['id']}/statuses"


def _gist(text: str) -> str:
    """Drop what rendering changes: spacing, a mention's server and case, and Markdown's marks."""
    return re.sub(r"[\s*_`~]", "", short_mentions(text)).casefold()
