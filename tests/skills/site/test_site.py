"""The site skill from resume to folder. Only one test pays for a browser."""

import json
import re
import subprocess
from html import unescape

import pytest

from gatework import Context, Look, NotLanded, Phrase, Refused
from gatework.skills.site.messages import stage_after
from gatework.skills.site.version_diff import changed_sections

from support import need
from support.chat_server import calls
from support.doubts import DOUBT, Flaky, doubt

RESUME = {
    "basics": {
        "name": "Mara Lind",
        "label": "Ferry engineer",
        "email": "mara@example.org",
        "phone": "+47 555 01 234",
    },
    "work": [
        {
            "name": "Fjord Works",
            "position": "Engineer",
            "startDate": "2019-03",
            "highlights": ["Cut charging time by 40% on 6 ferries"],
        }
    ],
    "education": [{"institution": "Bergen College", "studyType": "BSc", "area": "Physics"}],
}
POINT = RESUME["work"][0]["highlights"][0]
LIE = "Won 12 national awards"


def page(main=f'<section id="work"><h2>Fjord Works</h2><p>{POINT}</p></section>'):
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Mara Lind</title>'
        '<link rel="stylesheet" href="style.css"></head>'
        f'<body><header id="top"><h1>Mara Lind</h1></header><main>{main}</main></body></html>'
    )


def write(**files):
    paths = {"page": "index.html", "style": "style.css"}
    return [("workspace_write", {"path": paths[name], "text": t}) for name, t in files.items()]


def edit(path, old, new):
    return [("workspace_edit", {"path": path, "old": old, "new": new})]


def files_in(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir() if path.is_file()}


def text_in(folder):
    return unescape(re.sub("<[^>]*>", "", files_in(folder)["index.html"]))


def remarks(run):
    return "\n".join(run.waits[0].detail["remarks"])


@pytest.fixture(autouse=True)
def no_browser(request, monkeypatch):
    if "browser" in request.fixturenames:
        return

    async def look(*_):
        return Look([], [], [], [], Phrase("Chromium is missing.", "缺少 Chromium。"))

    monkeypatch.setattr(Context, "look", look)


@pytest.fixture
def browser():
    """Leaves the real browser in place."""


@pytest.fixture
def resume(save):
    return save("resume.json", json.dumps(RESUME))


@pytest.fixture
def to(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def studio(serve, opened):
    """A home whose builder makes the edits that `build(fields)` returns."""

    def studio(build, review=lambda fields: []):
        def respond(request):
            if request.tools:
                return {"summary": "Done."} if request.results else calls(*build(request.fields))
            if "problems" in request.schema["properties"]:
                return {"problems": review(request.fields)}
            # The matcher and the designer offer nothing, so their rules decide.
            return {"rows": []} if "rows" in request.schema["properties"] else {}

        server = serve(respond)
        return opened(server, verifier_model="offline"), server

    return studio


def test_the_usual_path_has_three_stops_and_saves_nothing_before_the_last(opened, resume, to):
    gatework = opened()
    run = gatework.site(resume, to=to)
    for number in (1, 2):
        assert f"Step {number} of 3" in run.waits[0].detail["body"]
        run = gatework.answer(run.waits[0].id, "ok")
    assert "Step 3 of 3" in remarks(run)
    assert "No browser looked" in remarks(run)
    assert not to.exists()

    run = gatework.approve(run.waits[0].id)

    assert (run.status, run.outputs["method"]) == ("done", "rules")
    assert run.outputs["page"] == str(to / "index.html")
    assert POINT in text_in(to)
    assert "555" not in files_in(to)["index.html"]


def test_the_user_can_go_back_from_each_later_stop(opened, resume, to):
    gatework = opened()
    run = gatework.site(resume, to=to, defaults=True)
    assert "Public contacts: mara@example.org. Kept private: +47 555 01 234" in remarks(run)

    run = gatework.reject(run.waits[0].id, why="design")
    assert "Step 2 of 3" in run.waits[0].detail["body"]
    run = gatework.answer(run.waits[0].id, "back")
    assert "Step 1 of 3" in run.waits[0].detail["body"]
    for _ in range(2):
        run = gatework.answer(run.waits[0].id, "ok")
    assert "Nothing changed" in remarks(run)
    assert "not reviewed" not in remarks(run)


@pytest.mark.corpus
def test_real_resumes_give_sites_with_their_names_and_schools(opened, corpus, tmp_path):
    gatework = opened()
    for line in (corpus / "resumes" / "expected.jsonl").read_text("utf-8").splitlines():
        expected = json.loads(line)
        to = tmp_path / expected["name"]
        run = gatework.site(corpus / "resumes" / expected["file"], to=to, defaults=True)
        assert run.waits, run.error
        gatework.approve(run.waits[0].id)
        for words in (expected["name"], *expected["organisations"], *expected["schools"]):
            assert words in text_in(to)


def test_a_browser_looks_at_the_page_and_resume_text_stays_text(browser, opened, save, to):
    hostile = "Wrote <script>alert(1)</script> and {{ 7 * 7 }} filters"
    work = [RESUME["work"][0] | {"highlights": [hostile]}]
    gatework = opened()
    run = gatework.site(save("cv.json", json.dumps(RESUME | {"work": work})), to=to, defaults=True)
    run = gatework.approve(run.waits[0].id)

    assert "<script>alert" not in files_in(to)["index.html"]
    assert hostile in text_in(to)
    need(not run.outputs["checks"]["no_browser"], "no Chromium")
    assert len(list((run.folder / "screenshots").iterdir())) >= 3


def test_versions_are_revised_listed_and_restored(opened, resume, to):
    gatework = opened()

    def accept(run):
        gatework.approve(run.waits[0].id)
        return files_in(to)

    first = accept(gatework.site(resume, to=to, defaults=True))
    resume.unlink()
    run = gatework.run("site-revise", {"to": to, "feedback": "more like a sonnet"})
    assert "rules cannot follow" in remarks(run)
    run = gatework.reject(run.waits[0].id, why="make it green")
    assert "style.css" in remarks(run)
    assert accept(run) != first
    assert accept(gatework.run("site-restore", {"to": to, "version": 1})) == first

    versions = gatework.run("site-versions", {"to": to}).outputs["versions"]
    assert [one["number"] for one in versions] == [1, 2, 3]
    assert "one of: 1, 2, 3" in gatework.run("site-restore", {"to": to, "version": 9}).error


def test_edits_by_hand_are_named_before_they_are_replaced_or_else_kept(opened, resume, to):
    gatework = opened()
    run = gatework.site(resume, to=to, defaults=True)
    run = gatework.reject(run.waits[0].id, why="more like a sonnet")
    assert "outside Gatework" not in remarks(run)
    assert gatework.approve(run.waits[0].id).outputs["versions"][0]["feedback"] == ""

    run = gatework.run("site-revise", {"to": to, "feedback": "make it green"})
    assert "outside Gatework" not in remarks(run)
    (to / "index.html").write_text(page(), "utf-8")
    with pytest.raises(NotLanded):
        gatework.approve(run.waits[0].id)
    run = gatework.show(run.id)
    assert "outside Gatework: index.html." in remarks(run)
    gatework.reject(run.waits[0].id)

    run = gatework.run("site-revise", {"to": to, "feedback": "mine", "builders": "self"})
    run = gatework.answer(run.waits[0].id, "done")
    assert "outside Gatework" not in remarks(run)
    assert gatework.approve(run.waits[0].id).status == "done"
    assert files_in(to)["index.html"] == page()


def test_the_branch_is_a_second_proposal(opened, resume, to, tmp_path):
    repository = tmp_path / "pages"
    git = ["git", "-C", str(repository)]
    subprocess.run(["git", "init", "-q", str(repository)], check=True)
    gatework = opened()
    with pytest.raises(Refused, match="repository"):
        gatework.site(resume, to=to, branch="pages")

    run = gatework.site(resume, to=to, defaults=True, branch="pages", repository=repository)
    run = gatework.approve(run.waits[0].id)
    assert not subprocess.check_output([*git, "branch"])
    gatework.approve(run.waits[0].id)

    shown = subprocess.check_output([*git, "show", "pages:index.html"])
    assert shown == (to / "index.html").read_bytes()


def test_a_lie_is_repaired_and_feedback_changes_only_what_it_concerns(studio, resume, to):
    def build(fields):
        if "feedback" in fields:
            return edit("style.css", "2rem", "6rem")
        if "faults" in fields:
            assert LIE in fields["faults"][0]
            return edit("index.html", LIE, POINT)
        return write(page=page().replace(POINT, LIE), style="h1{font-size:2rem}")

    gatework, _ = studio(build)
    run = gatework.site(resume, to=to, defaults=True)
    assert "could not see screenshots" in remarks(run)
    run = gatework.reject(run.waits[0].id, why="the first screen is dull")
    assert "Files changed: style.css." in remarks(run)
    run = gatework.approve(run.waits[0].id)

    assert run.outputs["method"] == "model"
    assert files_in(to) == {"index.html": page(), "style.css": "h1{font-size:6rem}"}


def test_a_builder_that_keeps_lying_gives_way_to_rules_and_never_sees_the_job(
    studio, resume, save, to
):
    job = save("job.md", "# Requirements\n\n- Must know Kubernetes\n- Experience with ferries\n")
    gatework, server = studio(lambda _: write(page=page(f"<p>{LIE}</p>"), style="p{margin:0}"))
    run = gatework.site(resume, job=job, to=to, defaults=True)
    assert "Laid out by rules, because" in remarks(run)
    run = gatework.approve(run.waits[0].id)

    assert run.outputs["method"] == "rules"
    unmatched = [one["quote"] for one in run.outputs["requirements"] if one["match"] == "unmatched"]
    assert "Kubernetes" in " ".join(unmatched)
    asked = [one for one in server.requests if one.tools and not one.results]
    assert len(asked) == 3
    for secret in ("Kubernetes", "555 01"):
        assert secret not in json.dumps(asked) + json.dumps(files_in(to))
    assert LIE not in files_in(to)["index.html"]


def test_a_repair_that_breaks_the_site_leaves_the_last_good_version(studio, resume, to):
    def build(fields):
        return write(page=page(f"<p>{LIE}</p>") if "faults" in fields else page(), style="p{top:0}")

    problem = {"where": "#top", "problem": "It is flat.", "remedy": "Enlarge the name."}
    gatework, _ = studio(build, review=lambda _: [problem])
    run = gatework.site(resume, to=to, defaults=True)
    assert "It is flat." in remarks(run)
    gatework.approve(run.waits[0].id)

    assert files_in(to)["index.html"] == page()


def test_several_builders_each_fill_only_their_own_slot(studio, resume, to):
    def build(fields):
        if "files" not in fields:
            return write(page=page("<!-- education --><!-- work -->"), style="/* plan: x */")
        id, text = ("work", POINT) if "#work" in fields["task"] else ("education", "Bergen College")
        markup = f'<section id="{id}"><p>{text}</p></section>'
        return [
            ("workspace_write", {"path": f"parts/{id}.html", "text": markup}),
            ("workspace_write", {"path": f"parts/{id}.css", "text": f"#{id}{{top:0}}"}),
            *write(style="discarded"),
        ]

    gatework, _ = studio(build)
    run = gatework.site(resume, to=to, defaults=True, builders="several")
    gatework.approve(run.waits[0].id)

    files = files_in(to)
    assert files["index.html"].index("Bergen College") < files["index.html"].index(POINT)
    assert files["style.css"].split() == ["#work{top:0}", "#education{top:0}"]
    assert not (to / "parts").exists()


def test_a_host_edits_a_lent_folder_until_it_passes(opened, resume, to):
    gatework = opened()
    run = gatework.site(resume, to=to, defaults=True, builders="self")
    draft = run.folder / "draft" / "index.html"
    assert "555" not in (run.folder / "guide" / "person.json").read_text("utf-8")

    run = gatework.answer(run.waits[0].id, "done")
    assert "missing" in run.waits[0].detail["body"]
    draft.with_name("style.css").write_text("p{top:0}", "utf-8")
    draft.write_text(page(f"<p>{LIE}</p>"), "utf-8")
    run = gatework.answer(run.waits[0].id, "done")
    assert LIE in run.waits[0].detail["body"]
    draft.write_text(page(), "utf-8")
    run = gatework.answer(run.waits[0].id, "done")
    draft.write_text(page(f"<p>{LIE}</p>"), "utf-8")
    run = gatework.approve(run.waits[0].id)

    assert run.outputs["method"] == "self"
    assert files_in(to)["index.html"] == page()


def test_only_a_bare_name_of_a_stop_goes_back():
    said = ["Facts", "back to the design.", "返回设计", "the design is dull"]
    assert list(map(stage_after, said)) == ["facts", "design", "design", "revise"]


def test_a_change_is_placed_in_its_section():
    assert changed_sections(page(), page().replace("<p>", '<p class="big">')) == ["work"]


def test_a_failed_judge_fails_the_build_or_keeps_the_last_version_and_doubts_are_shown(
    serve, opened, resume, to, monkeypatch
):
    reworded = "Made charging 40% shorter on 6 ferries"

    def respond(request):
        if "claims" in request.fields:
            claims = request.field("claims")
            return {"verdicts": [{"id": one["id"], "verdict": "supported"} for one in claims]}
        if not request.tools:
            return {"problems": []} if "problems" in request.schema["properties"] else {}
        said = "Sped up charging" if "feedback" in request.fields else reworded
        written = write(page=page().replace(POINT, said), style="")
        return {"summary": "Done."} if request.results else calls(*written)

    doubt(monkeypatch, reworded)
    judge = Flaky(respond, fails_on="")
    gatework = opened(serve(judge))
    run = gatework.site(resume, to=to, defaults=True)
    assert (run.waits, [one.code for one in run.failures]) == ([], ["judge-failed"])
    judge.fails_on = "Sped up"
    run = gatework.reject(gatework.resume(run.id).waits[0], why="shorter")

    assert "this is the last good version" in remarks(run)
    assert run.waits[0].detail["doubts"] == [{"point": "1", "claim": reworded, "doubts": [DOUBT]}]
    gatework.approve(run.waits[0])
    assert reworded in text_in(to)


def body(run):
    return run.waits[0].detail["body"]


def answered(gatework, run, *answers):
    for answer in answers:
        run = gatework.answer(run.waits[0].id, answer)
    return run


def test_the_users_own_facts_are_kept_and_listed_as_theirs(opened, resume, to):
    gatework = opened()
    run = answered(
        gatework,
        gatework.site(resume, to=to),
        "F2: Senior Engineer; please hide my email; add that I speak Sami; make it green; ok",
    )
    assert "Step 2 of 3" in body(run)
    assert "Warning: your resume says" not in body(run)
    run = answered(gatework, run, "ok")

    assert "Your own words (not verified): I speak Sami" in remarks(run)
    points = gatework.examine(run.waits[0].id).points
    assert [(one.claim, one.speaker) for one in points] == [
        ("Senior Engineer", "user"),
        ("I speak Sami", "user"),
    ]
    run = gatework.approve(run.waits[0].id)
    assert run.outputs["design"]["choices"]["colour"]["id"] == "pine"
    assert "I speak Sami" in text_in(to)
    for absent in ("mara@", "please", "green"):
        assert absent not in files_in(to)["index.html"]


def test_an_ok_beside_a_wish_that_was_not_understood_waits_and_undo_takes_back(opened, resume, to):
    gatework = opened()
    run = answered(gatework, gatework.site(resume, to=to), "hide my email; make me famous; ok")
    for words in ("Step 1 of 3", "has not counted", "make me famous: not understood"):
        assert words in body(run)
    assert "mara@example.org: **private**" in body(run)
    assert "mara@example.org: **public**" in body(answered(gatework, run, "undo"))


@pytest.mark.parametrize(
    "words", ["change 6 ferries to 9 ferries", "add that I cut charging time on 9 ferries"]
)
def test_a_correction_against_the_resume_is_kept_with_a_warning(opened, resume, to, words):
    gatework = opened()
    run = answered(gatework, gatework.site(resume, to=to), words)
    warning = f"Warning: your resume says “{POINT}”"
    assert warning in body(run)
    run = answered(gatework, run, "ok", "ok")
    assert [one["doubts"] for one in run.waits[0].detail["doubts"]] == [[warning]]
    gatework.approve(run.waits[0].id)
    assert "on 9 ferries" in text_in(to)


def test_wishes_about_facts_are_carried_from_the_design_and_the_result(opened, resume, to):
    link = "https://mara.example/blog"
    gatework = opened()
    run = answered(gatework, gatework.site(resume, to=to), "ok", "show my phone; ok")
    assert "Public: +47 555 01 234" in remarks(run)
    gatework.approve(run.waits[0].id)
    assert "555" in text_in(to)

    feedback = f"add my blog {link}; hide my phone; make it green; sing to me"
    run = gatework.run("site-revise", {"to": to, "feedback": feedback})
    assert f"Your own words (not verified): {link}" in remarks(run)
    assert "rules cannot follow “sing to me”" in remarks(run)
    [point] = gatework.examine(run.waits[0].id).points
    assert point.quote == f"add my blog {link}"
    run = gatework.reject(run.waits[0].id, why="drop F1")
    assert "Not applied: drop F1: the site needs a name" in remarks(run)
    run = gatework.approve(run.waits[0].id)

    assert run.outputs["design"]["choices"]["colour"]["id"] == "pine"
    assert f'href="{link}"' in files_in(to)["index.html"]
    assert "555" not in files_in(to)["index.html"]
    run = gatework.run("site-restore", {"to": to, "version": 1})
    assert "makes +47 555 01 234 public again" in remarks(run)


def test_a_hosts_words_are_marked_as_relayed_and_the_page_is_held_to_them(opened, resume, to):
    gatework = opened(model="host")
    run = gatework.site(resume, to=to, builders="self")
    run = answered(gatework, run, "F2: Ferry designer; make it darker; ok")
    assert "make it darker" in body(run)
    draft = run.folder / "draft"
    (draft / "style.css").write_text("p{top:0}", "utf-8")
    (draft / "index.html").write_text(page("<p>Ferry designer</p><p>mara@example.org</p>"), "utf-8")
    run = answered(gatework, run, "done")
    assert "relayed by an agent (not verified): Ferry designer" in remarks(run)
    assert "The page leaves out the whole entry “Engineer, Fjord Works”" in remarks(run)

    run = gatework.reject(run.waits[0].id, why="show F6")
    assert "Change asked for: show F6" in body(run)
    run = answered(gatework, run, "done")
    run = answered(gatework, gatework.reject(run.waits[0].id, why="hide my email"), "done")
    assert "private contact" in body(run)


def test_a_builder_is_told_of_a_new_link_and_a_hidden_contact_never_stays(
    studio, opened, resume, to
):
    link = "https://mara.example/blog"

    def build(fields):
        if "feedback" not in fields:
            return write(page=page(f"<p>{POINT}</p><p>mara@example.org</p>"), style="p{top:0}")
        if f"+ link {link}" in fields.get("changed_facts", ""):
            return edit("index.html", "</main>", f'<a href="{link}">{link}</a></main>')
        return write(style="p{top:1px}")

    gatework, _ = studio(build)
    run = gatework.site(resume, to=to, defaults=True)
    run = gatework.reject(run.waits[0].id, why=f"add my blog {link}")
    gatework.approve(run.waits[0].id)
    assert link in text_in(to)

    offline = opened().run("site-revise", {"to": to, "feedback": "hide my email"})
    assert "Not applied: “hide my email”" in remarks(offline)
    gatework.reject(offline.waits[0].id)

    run = gatework.run("site-revise", {"to": to, "feedback": "hide my email"})
    assert "Laid out by rules, because" in remarks(run)
    gatework.approve(run.waits[0].id)
    assert "mara@" not in files_in(to)["index.html"]


@pytest.fixture
def listener(serve, opened):
    """A home whose wish-reader answers with these wishes."""

    def listener(*wishes):
        def respond(request):
            if request.tools:
                written = calls(*write(page=page(), style="p{top:0}"))
                return {"summary": "Done."} if request.results else written
            if "wishes" in request.schema["properties"]:
                assert "555" not in request.user
                return {"wishes": list(wishes)} if wishes else {"nonsense": True}
            return {"problems": []} if "problems" in request.schema["properties"] else {}

        return opened(serve(respond), verifier_model="offline")

    return listener


def test_an_agents_reading_is_shown_first_and_held_to_the_users_words(listener, resume, to):
    gatework = listener(
        {"said": "folk may ring me", "do": "show", "ids": ["C2"]},
        {"said": "I sail as well", "do": "add", "text": "I sail"},
        {"said": "I sail as well", "do": "add", "text": "Won 3 regattas"},
        {"said": "make me sound grand", "do": "add", "text": "make me sound grand"},
        {"said": "hide my email", "do": "ok"},
        {"said": "words that nobody said", "do": "hide", "ids": ["N1"]},
        {"said": "think fjords", "do": "design"},
    )
    words = "folk may ring me; I sail as well; make me sound grand; hide my email; think fjords"
    run = answered(gatework, gatework.site(resume, to=to), f"{words} and also feed the dog; ok")

    for shown in (
        "Step 1 of 3",
        "+47 555 01 234: **public**",
        "mara@example.org: **private**",
        "I sail (Your own words)",
        "“Won 3 regattas”, which is more than you said",
        "make me sound grand: this reads as a wish",
        "feed the dog: not understood",
        POINT,
    ):
        assert shown in body(run)
    run = gatework.approve(answered(gatework, run, "ok", "ok").waits[0].id)
    assert run.outputs["design"]["wishes"] == ["think fjords"]


@pytest.mark.parametrize(
    ("answer", "do", "shown"),
    [
        ("Smashing, crack on. Thanks!", "ok", "Step 2 of 3"),
        ("Smashing, crack on", "aside", "not taken for agreement"),
        ("Smashing, crack on?", "ok", "not taken for agreement"),
        ("Hardly Smashing, crack on", "ok", "Step 1 of 3"),
        ("Smashing, crack on; hide my email", "ok", "example.org: **private**"),
    ],
)
def test_an_answer_goes_through_if_the_agent_finds_only_agreement(
    listener, resume, to, answer, do, shown
):
    gatework = listener({"said": "Smashing, crack on", "do": do})
    assert shown in body(answered(gatework, gatework.site(resume, to=to), answer))


def test_feedback_that_an_agent_reads_is_shown_back_before_it_counts(listener, resume, to):
    gatework = listener({"said": "my school is beside the point", "do": "hide", "ids": ["N2"]})
    run = gatework.site(resume, to=to, defaults=True)
    run = gatework.reject(run.waits[0].id, why="my school is beside the point")
    assert "Bergen College" in body(run).partition("Dropped:")[2].splitlines()[0]

    run = gatework.approve(answered(gatework, run, "ok").waits[0].id)
    assert "Bergen College" not in [fact["text"] for fact in run.outputs["facts"]]


def test_rules_read_the_words_if_the_agent_fails(listener, resume, to):
    gatework = listener()
    run = answered(gatework, gatework.site(resume, to=to), "hide my email; sing; ok")
    for shown in ("rules read your words", "sing: not understood", "example.org: **private**"):
        assert shown in body(run)


def test_a_judge_who_finds_an_added_fact_against_the_resume_only_warns(serve, opened, resume, to):
    def respond(request):
        verdict = {"verdict": "contradicted", "quote": POINT, "reason": "It says the opposite."}
        return {"verdicts": [verdict | {"id": one["id"]} for one in request.field("claims")]}

    gatework = opened(serve(respond))
    run = answered(gatework, gatework.site(resume, to=to), "add: I never worked on ferries")
    assert "I never worked on ferries (Your own words) **(Warning: your resume says" in body(run)
