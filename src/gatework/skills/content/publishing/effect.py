"""The effect `content.post`: shows a post, and hands it to the target that was approved."""

from typing import Any

from gatework import Draft, EffectTools, Phrase, Proposal, Refused, effect
from gatework.skills.content.publishing.mastodon import Mastodon
from gatework.skills.content.publishing.outbox import Outbox
from gatework.skills.content.publishing.proposal import KIND, check_time
from gatework.skills.content.publishing.targets import (
    MastodonTarget,
    WebhookTarget,
    described,
    target_of,
)
from gatework.skills.content.publishing.webhook import Webhook

_WHERE = {
    "outbox": Phrase("To: the file {path} (nothing is published)", "去向：文件 {path}（不会发布）"),
    "webhook": Phrase(
        "To: the webhook at {url} (cannot be undone)", "去向：{url} 的 webhook（无法撤销）"
    ),
    "mastodon": Phrase(
        "To: @{name} on {url} ({visibility})", "去向：{url} 的 @{name}（{visibility}）"
    ),
}
_NOW = Phrase("When: as soon as you approve", "时间：批准后立即执行")
_AT = Phrase("When: scheduled for {at}", "时间：定时于 {at} 发布")
_PASSED_ON = Phrase(
    "When: as soon as you approve, marked for publishing at {at}",
    "时间：批准后立即交付，并注明计划于 {at} 发布",
)
_TITLE = Phrase("Title", "标题")
_TEXT = Phrase("Text", "正文")
_PART = Phrase("Part {number} of {total}", "第 {number} 条，共 {total} 条")
_HEADING = Phrase("--- {heading} (length {length}) ---", "--- {heading}（长度 {length}）---")
_CHANGED = Phrase(
    "[skills.content.targets.{platform}] no longer names {url} as it did when this was approved. "
    "Put it back, then try again.",
    "[skills.content.targets.{platform}] 已不是批准时的设置（{url}）。请改回后重试。",
)


@effect(KIND, owner="writer")
class PostEffect:
    label = Phrase("Post", "帖子")

    def __init__(self, tools: EffectTools) -> None:
        self._tools = tools

    def observe(self, draft: Draft) -> dict[str, Any]:
        """An approval goes stale if the settings, or the token's account, have changed since."""
        change = draft.change
        now = target_of(self._tools.settings, change["platform"])
        if described(now) != change["target"]:
            return {"moved": True}
        return {"target": self._target(draft).observe(draft)}

    def admit(self, draft: Draft) -> None:
        change = draft.change
        self._target(draft)
        check_time(change["target"]["kind"], change["at"])

    def preview(self, proposal: Proposal) -> str:
        change = proposal.draft.change
        language, target = change["reviewer_language"], change["target"]
        scheduled = target["kind"] == "mastodon"
        name = proposal.found["target"]["name"] if scheduled else ""
        when = _NOW if not change["at"] else _AT if scheduled else _PASSED_ON
        lines = [
            _WHERE[target["kind"]].say(language, path=change.get("path"), name=name, **target),
            when.say(language, at=change["at"]),
        ]
        for heading, length, text in self.sections(proposal):
            lines += ["", _HEADING.say(language, heading=heading, length=length), text]
        return "\n".join(lines)

    def sections(self, proposal: Proposal) -> list[tuple[Phrase, str, str]]:
        """Return the heading, the length and the text of the title and of each part."""
        change = proposal.draft.change
        total = len(change["parts"])
        title = [(_TITLE, change["title_length"], change["title"])] if change["title"] else []
        parts = zip(change["lengths"], change["parts"], strict=True)
        return title + [
            (_PART.fill(number=number, total=total) if total > 1 else _TEXT, length, text)
            for number, (length, text) in enumerate(parts, 1)
        ]

    def apply(self, proposal: Proposal) -> None:
        self._target(proposal.draft).apply(proposal)

    def read_back(self, proposal: Proposal) -> dict[str, Any] | None:
        return self._target(proposal.draft).read_back(proposal)

    def undo(self, proposal: Proposal) -> None:
        self._target(proposal.draft).undo(proposal)

    def _target(self, draft: Draft) -> Outbox | Webhook | Mastodon:
        approved, platform = draft.change["target"], draft.change["platform"]
        if approved["kind"] == "outbox":
            return Outbox()
        now = target_of(self._tools.settings, platform)
        # The variable may by now hold another server's secret, which the old one must not see.
        same = all(described(now).get(key) == approved.get(key) for key in ("kind", "url", "hash"))
        if same and isinstance(now, WebhookTarget):
            return Webhook(self._tools, now)
        if same and isinstance(now, MastodonTarget):
            return Mastodon(self._tools, now)
        raise Refused(_CHANGED.fill(platform=platform, url=approved["url"]))
