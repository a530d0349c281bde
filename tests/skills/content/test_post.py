import os
from pathlib import Path

import pytest

from gatework import Gatework, NotLanded

from support.doubts import DOUBT, Flaky, doubt
from support.mastodon import TOKEN, Mastodon
from support.notes import ARTICLE, CHINESE, RISE

LINK = "https://example.org/buses"
PAGE = (
    f'<html><head><title>Night buses</title><link rel="canonical" href="{LINK}"></head><body>'
    + "".join(f"<p>{line}</p>" for line in ARTICLE.split("\n\n")[1:])
    + "</body></html>"
)


def piece(kind, text, quote="", starts="nothing"):
    return {"kind": kind, "text": text, "quote": quote, "starts": starts}


FACT = piece("fact", RISE, RISE)
VIEW = piece("opinion", "Cheap fares beat new buses.", starts="paragraph")


def writer(version=lambda request: [FACT, VIEW], draft=(FACT, VIEW)):
    """The verifier passes everything but talk of taxis."""

    def respond(request):
        if "claims" in request.fields:
            return {
                "verdicts": [
                    {
                        "id": c["id"],
                        "verdict": "contradicted" if "axi" in c["claim"] else "supported",
                    }
                    for c in request.field("claims")
                ]
            }
        return {"pieces": list(draft) if request.field("task") == "draft" else version(request)}

    return respond


def tasks(server):
    return [request.fields.get("task", "verify") for request in server.requests]


def texts(run):
    return {version["platform"]: version["text"] for version in run.outputs["versions"]}


@pytest.fixture
def post(save, tmp_path):
    def post(gatework, again=False, **inputs):
        inputs = {"sources": [str(save())], "to": str(tmp_path / "outbox")} | inputs
        return gatework.run("post", inputs, again=again)

    return post


def test_only_the_approved_version_lands_with_its_opinion_marked(post, opened, serve, tmp_path):
    server = serve(writer())
    run = post(opened(server))

    assert texts(run) == dict.fromkeys(("x", "linkedin"), f"{RISE}\n\nMy take: {VIEW['text']}")
    assert f"Opinion, not verified: My take: {VIEW['text']}" in run.waits[0].detail["remarks"]
    assert not (tmp_path / "outbox").exists()

    opened(server).approve(run.outputs["versions"][0]["proposal"])
    run = opened(server).reject(run.outputs["versions"][1]["proposal"])

    [landed] = (tmp_path / "outbox").iterdir()
    assert texts(run)["x"] in landed.read_text(encoding="utf-8")
    assert [version["state"] for version in run.outputs["versions"]] == ["applied", "rejected"]
    assert run.outputs["versions"][0]["receipt"]


def test_feedback_redoes_that_version_alone(post, opened, serve):
    short = piece("fact", "Night bus ridership rose by 30%.", RISE)
    server = serve(writer(lambda request: [short if "feedback" in request.fields else FACT]))
    gatework = opened(server)
    x, linkedin = post(gatework).outputs["versions"]
    server.requests.clear()

    run = gatework.reject(x["proposal"], why="Shorter")

    assert tasks(server) == ["version", "verify"]
    assert server.requests[0].field("previous") == [FACT]
    assert "LinkedIn" not in server.requests[0].user
    assert texts(run) == {"x": short["text"], "linkedin": RISE}
    assert linkedin["proposal"] in [wait.id for wait in run.waits]


@pytest.mark.parametrize(
    "bad",
    [
        piece("fact", "Ridership rose by 80%.", RISE),
        piece("fact", "Taxis lost riders after the city cut the fare.", RISE, "title"),
        piece("opinion", "I think it saved 2 million pounds."),
        piece("opinion", "I think the mayor resigned over it."),
        piece("opinion", "I rode them all winter and loved it."),
        piece("question", "Did you know that Leeds did the same?"),
        piece("tags", "Fares are free now #buses"),
        piece("link", "https://elsewhere.example/buses"),
        piece("opinion", "I think you should read bit.ly/buses."),
    ],
    ids=lambda bad: bad["text"],
)
def test_what_keeps_failing_goes_back_twice_and_is_left_out(post, opened, serve, bad):
    server = serve(writer(lambda request: [bad, FACT], draft=[bad, FACT]))

    run = post(opened(server), platforms="linkedin")

    assert texts(run) == {"linkedin": RISE}
    assert run.outputs["draft"]["text"] == RISE
    assert bad["text"] in next(
        r.field("faults")[0] for r in server.requests if "faults" in r.fields
    )
    assert 2 <= tasks(server).count("version") <= 3
    assert any(remark.startswith("Left out") for remark in run.waits[0].detail["remarks"])


def test_a_version_that_stays_too_long_is_not_proposed_and_the_other_is(post, opened, serve):
    run = post(opened(serve(writer(lambda request: [FACT, *[VIEW] * 9]))))

    assert [version["state"] for version in run.outputs["versions"]] == ["failed", "pending"]
    assert len(run.waits) == 1


def test_a_length_fault_is_mended_by_the_writer(post, opened, serve):
    server = serve(writer(lambda r: [FACT] if "faults" in r.fields else [FACT, *[VIEW] * 9]))

    assert texts(post(opened(server), platforms="Twitter")) == {"x": RISE}


def test_the_voice_file_reaches_the_writer(post, opened, serve, save):
    server = serve(writer())

    post(opened(server), voice=str(save("voice.md", "Dry, with short sentences.")))

    assert all("Dry, with" in r.field("voice") for r in server.requests if "task" in r.fields)


def test_a_covered_topic_is_caught_until_its_posts_are_all_rejected(post, opened, tmp_path):
    gatework = opened()
    first = post(gatework)

    [question] = post(gatework, topic="Something else").waits
    assert first.id in question.title
    assert "x, linkedin" in question.title
    assert gatework.answer(question.id, "no").outputs["versions"] == []

    for wait in first.waits:
        gatework.reject(wait.id)
    third = post(gatework, platforms="x")
    gatework.approve(third.waits[0].id)

    assert "posted for x" in post(gatework).waits[0].title
    assert post(gatework, again=True).waits[0].kind == "approval"
    assert [t["covered"] for t in gatework.run("topics").outputs["topics"]] == [True, True, False]


def test_offline_posts_are_labelled_extracts_with_the_link(post, opened, save):
    run = post(opened(), sources=[str(save("buses.html", PAGE))], platforms="x")

    [version] = run.outputs["versions"]
    assert version["text"].startswith("From the source:\n\n“")
    assert version["text"].endswith(LINK)
    assert version["length"] <= 280


def test_a_chinese_source_gets_chinese_platforms(post, opened, save):
    run = post(opened(), sources=[str(save("公交.md", CHINESE))])

    assert list(texts(run)) == ["wechat", "xiaohongshu"]
    assert len(run.waits) == 2


def test_with_nothing_to_go_on_the_user_picks_from_the_digest(opened, save, tmp_path):
    gatework = opened()
    assert "gatework run digest" in gatework.run("post").waits[0].detail["body"]
    gatework.run("digest", {"sources": [str(save().parent)]})

    [question] = gatework.run("post", {"to": str(tmp_path / "outbox")}).waits
    run = gatework.answer(question.id, "1")

    assert "Night buses in Harwick" in question.detail["body"]
    assert run.outputs["topic"] == "Night buses in Harwick"
    assert gatework.run("topics").outputs["topics"][0]["number"] == 1


@pytest.mark.parametrize("wrong", [{"platforms": "myspace"}, {"at": "soon"}])
def test_a_wrong_platform_or_time_costs_no_call(post, opened, serve, wrong):
    server = serve(writer())

    assert next(iter(wrong.values())) in post(opened(server), **wrong).error
    assert server.requests == []


@pytest.mark.parametrize(
    ("words", "platforms"),
    [
        ("write a post on item 3 for x and linkedin", "x and linkedin"),
        ("用第3条写小红书文案", "小红书"),
    ],
)
def test_a_request_names_its_pick_and_platforms(words, platforms):
    with Gatework() as gatework:
        route = gatework.route(words)

    assert (route.inputs["pick"], route.inputs["platforms"]) == ("3", platforms)


@pytest.mark.parametrize("finished", [False, True])
def test_what_a_halted_thread_leaves_online_is_named(post, opened, serve, monkeypatch, finished):
    model = serve(writer(lambda _: [FACT, VIEW | {"starts": "post"}]))
    monkeypatch.setenv("MASTODON_TOKEN", TOKEN)
    with Mastodon() as server:
        (home := Path(os.environ["GATEWORK_HOME"])).mkdir(exist_ok=True)
        (home / "gatework.toml").write_text(
            f'[skills.content.targets.mastodon]\nkind = "mastodon"\nurl = "{server.url}"', "utf-8"
        )
        gatework, server.plan = opened(model), [None, 422]
        run = post(gatework, platforms="mastodon")
        with pytest.raises(NotLanded, match="1 of 2 parts"):
            gatework.approve(run.waits[0].id)
        run = gatework.show(run.id)
        [first] = [one["url"] for one in server.statuses]
        assert first in " ".join(run.waits[0].detail["remarks"])
        run = (gatework.approve if finished else gatework.reject)(run.waits[0].id)
    assert run.outputs["versions"][0]["left_online"] == ([] if finished else [first])
    assert (first in str(run.outputs["summary"])) != finished


def test_a_doubted_fact_is_shown_at_approval_and_never_posted(post, opened, serve, monkeypatch):
    doubt(monkeypatch, "Ridership")
    gatework = opened(serve(writer()))
    [wait] = post(gatework, platforms="x").waits
    [wait] = gatework.edit(wait, {"text": f"{RISE} I think so."}).waits

    assert wait.detail["doubts"] == [{"point": "1", "claim": RISE, "doubts": [DOUBT]}]
    assert DOUBT not in wait.detail["preview"]
    run = gatework.approve(wait)
    assert run.approved_with[0]["doubts"] == wait.detail["doubts"]
    assert "Doubt: The source says" in (run.folder / "version-x.md").read_text(encoding="utf-8")


def test_a_failed_judge_fails_the_draft_until_it_is_resumed(post, opened, serve):
    judge = Flaky(writer(), fails_on="")
    gatework = opened(serve(judge))
    run = post(gatework, platforms="x")
    assert (run.status, [one.code for one in run.failures]) == ("failed", ["judge-failed"])
    judge.fails_on = None
    assert len(gatework.resume(run.id).waits) == 1


@pytest.mark.parametrize("edited", [True, False])
def test_a_change_whose_check_fails_leaves_the_earlier_post(post, opened, serve, tmp_path, edited):
    short = piece("fact", "Night bus ridership rose by 30%.", RISE)
    script = writer(lambda request: [short if "feedback" in request.fields else FACT])
    gatework = opened(serve(Flaky(script, fails_on=short["text"])))
    [first] = post(gatework, platforms="x").waits

    if edited:
        [wait] = gatework.edit(first, {"text": short["text"]}).waits
    else:
        [wait] = gatework.reject(first, why="Shorter").waits

    assert wait.detail["preview"] == first.detail["preview"]
    assert wait.detail["failed_redo"]["wrote"] == [short["text"] if edited else "Shorter"]
    assert gatework.approve(wait).status == "done"
    [file] = (tmp_path / "outbox").iterdir()
    assert RISE in file.read_text(encoding="utf-8")
