from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from gatework import Decider, EffectTools, GateworkError, Refused
from gatework.effects import Effects, Proposals
from gatework.plugins.ledger import Ledger
from gatework.skills.content import publishing
from gatework.skills.content.publishing import proposal as post_proposal
from gatework.skills.content.publishing.effect import PostEffect
from gatework.types import speaking

from support.mastodon import TOKEN, Mastodon

ME = Decider("me", "cli", terminal=True)
TEXT = 'Buses <b> & "trams"\n\n早班车 @bo@social.example.org\nhttps://example.com/a?b=1&c=2 #Bus'


def later(**delta):
    return (datetime.now(UTC) + timedelta(**delta)).isoformat(timespec="seconds")


class Desk:
    """The real effect, proposals and ledger, with the settings that a test gives."""

    def __init__(self, db, folder):
        self.folder, self.targets, self.environ = folder, {}, {"MASTODON_TOKEN": TOKEN}
        self.proposals, self.settings = Proposals(db), {"targets": self.targets}
        tools = EffectTools(db, self.environ, self.settings, Ledger(db, "content", "run"))
        self.effects = Effects(db, {"content.post": PostEffect(tools)})

    def offer(self, *parts, platform="mastodon", title="", topic="Buses", at=None, run="run"):
        ctx = SimpleNamespace(
            language=None, settings=self.settings, run_id=run, job_id=run, outside_home=Path
        )
        ctx.home = self.folder
        version = publishing.Version(title, list(parts))
        chosen, outbox = publishing.platforms(ctx)[platform], str(self.folder / "outbox")
        draft = publishing.draft(ctx, chosen, version, topic=topic, at=at, outbox=outbox)
        return self.effects.offer(run, "step", "step", draft)

    def approve(self, proposal):
        self.proposals.approve(proposal, ME)
        return self.effects.land(self.proposals.get(proposal.id))

    def post(self, *parts, **how):
        return self.approve(self.offer(*parts, **how))


@pytest.fixture
def desk(db, tmp_path):
    return Desk(db, tmp_path)


@pytest.fixture
def server(desk):
    with Mastodon() as server:
        desk.targets["mastodon"] = {"kind": "mastodon", "url": server.url, "visibility": "unlisted"}
        desk.targets["x"] = {"kind": "webhook", "url": f"{server.url}/hook/hidden-path"}
        yield server


def test_the_outbox_gets_one_readable_file_for_each_post(desk):
    first = desk.post("One.", "Two.", platform="x", topic='../a: "b"?')
    second = desk.post("One.", "Two.", platform="x", topic='../a: "b"?', run="other")
    path = Path(first.receipt["path"])
    assert path.parent == desk.folder / "outbox" and not set(path.name) & set(':"?')
    assert path.read_text(encoding="utf-8") == "--- 1/2 ---\n\nOne.\n\n--- 2/2 ---\n\nTwo.\n"
    desk.effects.undo(first, ME)
    assert list(path.parent.iterdir()) == [Path(second.receipt["path"])]


def test_undo_spares_an_edited_file(desk):
    done = desk.post("正文", platform="wechat", title="标题")
    Path(done.receipt["path"]).write_text("mine", encoding="utf-8")
    with speaking("zh"), pytest.raises(GateworkError, match="已被修改"):
        desk.effects.undo(done, ME)
    assert Path(done.receipt["path"]).exists()


def test_the_preview_shows_text_lengths_account_and_time_and_sends_nothing(desk, server):
    assert desk.effects.preview(desk.offer("One.", "And two.")) == (
        f"To: @ada on {server.url} (unlisted)\nWhen: as soon as you approve\n\n"
        "--- Part 1 of 2 (length 4/500) ---\nOne.\n\n--- Part 2 of 2 (length 8/500) ---\nAnd two."
    )
    at = later(hours=1)
    assert f"scheduled for {at}" in desk.effects.preview(desk.offer("One.", at=at, run="other"))
    assert server.posts == []


def test_a_thread_is_chained_and_undone(desk, server):
    done = desk.post("第一条", "第二条")
    first, second = server.statuses
    assert done.receipt["url"] == first["url"] and second["in_reply_to_id"] == first["id"]
    assert (second["visibility"], second["language"]) == ("unlisted", "zh")
    desk.effects.undo(done, ME)
    assert server.statuses == []


@pytest.mark.parametrize("fate", ["before", "after", "crash", 500, 429])
@pytest.mark.parametrize("part", [0, 1, 2])
def test_a_thread_goes_on_where_it_stopped_with_no_part_twice(desk, server, part, fate):
    server.plan = [None] * part + [fate]
    done = desk.post(TEXT, "Same.", "Same.")
    server.down, server.keys = False, {}
    if (done := desk.effects.land(done)).state == "failed":
        done = desk.post(TEXT, "Same.", "Same.")
    ids = [one["id"] for one in server.statuses]
    assert done.state == "applied" and done.receipt["ids"] == ids and len(ids) == 3
    assert [one["in_reply_to_id"] for one in server.statuses] == [None, *ids[:2]]


def test_a_halted_thread_says_what_is_online_and_keeps_it_when_rewritten(desk, server):
    server.plan = [None, 422]
    assert "1 of 2 parts are already online" in desk.post("One.", "Two.").reason
    assert desk.post("One.", "Better.").state == "applied"
    assert [one["content"] for one in server.statuses] == ["<p>One.</p>", "<p>Better.</p>"]


def test_a_lost_post_is_found_pages_back_even_if_edited(desk, server):
    server.plan = ["crash"]
    lost = desk.post(TEXT)
    assert lost.state == "unknown"
    server.edit(server.statuses[0], "Reworded.")
    for number in range(90):
        server.publish(f"Other {number}")
    server.down, server.keys = False, {}
    found = desk.effects.land(lost)
    assert found.receipt["ids"] == [server.statuses[0]["id"]] and len(server.posts) == 1
    with pytest.raises(GateworkError, match="edited"):
        desk.effects.undo(found, ME)


def test_a_wrong_word_that_it_did_not_land_sends_nothing_twice(desk, server):
    server.plan = ["crash"]
    desk.effects.resolve(desk.post(TEXT), False, ME)
    server.down, server.keys = False, {}
    assert desk.post(TEXT).state == "applied" and len(server.posts) == 1


@pytest.mark.parametrize("scheduled", [False, True])
def test_an_older_identical_post_is_not_taken_for_a_lost_one(desk, server, scheduled):
    at = later(hours=1) if scheduled else None
    server.publish(TEXT)
    server.schedule(TEXT, later(hours=1))
    server.plan = ["before"]
    assert desk.post(TEXT, at=at).state == "failed"
    assert desk.post(TEXT, at=at).state == "applied"
    assert len({headers["Idempotency-Key"] for headers, _ in server.posts}) == 1
    assert len(server.statuses) + len(server.scheduled) == 3


@pytest.mark.parametrize("published", [False, True])
def test_a_lost_scheduled_post_is_found_waiting_or_published(desk, server, published):
    server.plan = ["crash"]
    lost = desk.post(TEXT, at=later(hours=1))
    for number in range(45):
        server.schedule(f"Other {number}", later(hours=2))
    if published:
        server.publish_scheduled()
    server.down = False
    desk.effects.undo(desk.effects.land(lost), ME)
    assert len(server.posts) == 1 and len(server.statuses + server.scheduled) == 45


def test_undo_finds_a_scheduled_post_that_has_been_published(desk, server):
    done = desk.post(TEXT, at=later(hours=1))
    server.publish_scheduled()
    desk.effects.undo(done, ME)
    assert server.statuses == []


def test_a_post_that_may_be_an_older_scheduled_one_stays_unknown(desk, server):
    server.schedule(TEXT, later(hours=1))
    server.plan = ["crash"]
    lost = desk.post(TEXT, at=later(hours=1))
    server.scheduled.pop()
    server.publish_scheduled()
    server.down = False
    assert desk.effects.land(lost).state == "unknown"


def test_what_cannot_be_scheduled_is_refused_before_approval(desk, server):
    for parts, at, why in [
        (["a"], "2031-01-01T09:00", "time zone"),
        (["a"], "tomorrow", "time zone"),
        (["a"], later(minutes=4), "5 minutes"),
        (["a", "b"], later(hours=1), "thread"),
        (["a" * 501], None, "Cut at least 1"),
    ]:
        with pytest.raises(Refused, match=why):
            desk.offer(*parts, at=at)


def test_an_approval_that_comes_too_late_publishes_nothing(desk, server, monkeypatch):
    offered = desk.offer("One.", at=later(minutes=10))

    class NextDay(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=1)

    monkeypatch.setattr(post_proposal, "datetime", NextDay)
    assert "too soon" in desk.approve(offered).reason and server.posts == []


@pytest.mark.sqlite
@pytest.mark.parametrize(
    ("status", "why"),
    [(401, "MASTODON_TOKEN"), (403, "scopes"), (422, "refused"), (429, "2031-"), (307, "redirect")],
)
def test_refusals_are_explained_and_the_token_goes_nowhere(desk, server, status, why):
    server.plan = [status]
    done = desk.post("One.")
    assert done.state == "failed" and why in done.reason and "/elsewhere" not in server.paths
    files = [path for path in desk.folder.rglob("*") if path.is_file()]
    assert files and not any(TOKEN.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("change", ["account", "visibility", "kind"])
def test_an_approval_is_for_one_target(desk, server, change):
    offered = desk.offer("One.")
    if change == "account":
        desk.environ["MASTODON_TOKEN"] = "token-of-bo"
    elif change == "visibility":
        desk.targets["mastodon"]["visibility"] = "public"
    else:
        desk.targets["mastodon"] = desk.targets["x"]
    assert desk.approve(offered).state == "stale" and server.posts == []


@pytest.mark.parametrize(
    ("table", "why"),
    [
        ("webhook", "table"),
        ({"url": "http://127.0.0.1"}, "`kind`"),
        ({"kind": "mastodon"}, "`url`"),
        ({"kind": "mastodon", "url": "http://127.0.0.1", "token": TOKEN}, "`token`"),
        ({"kind": "mastodon", "url": "http://127.0.0.1", "token_env": TOKEN}, "not its value"),
        ({"kind": "mastodon", "url": "http://social.invalid"}, "https"),
    ],
)
def test_a_wrong_target_is_refused_without_repeating_a_token(table, why):
    ctx = SimpleNamespace(language=None, settings={"targets": {"x": table}})
    with pytest.raises(Refused, match=why) as refused:
        publishing.check(ctx, SimpleNamespace(name="x"), None)
    assert TOKEN not in str(refused.value)


def test_a_webhook_gets_the_post_with_one_key_and_the_secret(desk, server):
    desk.targets["x"]["secret_env"] = "MASTODON_TOKEN"
    server.plan = [403]
    assert desk.post("One.", platform="x").state == "failed"
    done = desk.post("One.", platform="x")
    (first, _), (second, body) = server.posts
    assert first["Idempotency-Key"] == second["Idempotency-Key"] == done.receipt["key"]
    assert body["parts"] == ["One."] and second["Authorization"] == f"Bearer {TOKEN}"
    assert "hidden-path" not in repr(done)


@pytest.mark.parametrize("fate", ["before", "after", 500, 302])
def test_a_webhook_that_cannot_be_asked_stays_unknown_until_a_person_says(desk, server, fate):
    server.plan = [fate]
    lost = desk.effects.land(desk.post("One.", platform="x"))
    assert lost.state == "unknown" and len(server.posts) == 1
    desk.effects.resolve(lost, False, ME)
    assert desk.post("One.", platform="x").state == "applied"
    assert len({headers["Idempotency-Key"] for headers, _ in server.posts}) == 1


@pytest.mark.parametrize(("fate", "state"), [("before", "failed"), ("after", "applied")])
def test_a_webhook_with_a_lookup_is_asked(desk, server, fate, state):
    desk.targets["x"]["lookup"] = f"{server.url}/hook/find"
    server.plan = [fate]
    assert desk.post("One.", platform="x").state == state and len(server.posts) == 1
