"""The design stop as a user meets it: first screens, plain words and the comparison page."""

import json
from pathlib import Path

import pytest
from lxml import html
from PIL import Image

from gatework import Context, Look, Phrase
from gatework.skills.site.design import DECISIONS
from gatework.skills.site.rule_based.directions import stock
from gatework.skills.site.rule_based.style_tokens import contrast, is_dark
from gatework.sources.browser.executables import find_browser

from support import need

PLUGINS = """
from dataclasses import replace

from gatework import Document, plugin
from gatework.skills.site.design import DesignAnswer, ask_design
from gatework.skills.site.facts import read_by_rules
from gatework.skills.site.profile import Asset, Requirement

RESUME = '''# Mara Lind

mara@example.org | +44 20 7946 0958

## Experience

### Engineer, Contoso, 2019 - 2021

- Moved the whole warehouse to PostgreSQL.
'''

@plugin("desk.design")
async def design(ctx, picture: str) -> DesignAnswer:
    profile = read_by_rules(Document("cv.md", RESUME))
    point = (profile.facts[-1].id,)
    job = (
        Requirement("R1", "our database", "", "hard_requirement", "strong_match", point, (), ""),
        Requirement("R2", "Kubernetes", "", "bonus_signal", "unmatched", (), (), ""),
    )
    assets = (Asset(picture, "assets/me.png", 8, 8),) if picture else ()
    return await ask_design(ctx, replace(profile, requirements=job, assets=assets))
"""
WORKFLOW = """
name: look
inputs: {picture: {type: text, default: ""}}
steps:
  design: {uses: desk.design, OWNER with: {picture: "{{ inputs.picture }}"}}
outputs: {design: "{{ design.design }}", fact_wishes: "{{ design.fact_wishes }}"}
"""
GOOD = (
    '<main class="{name}"><h1 data-fact="F1">Mara Lind</h1><p>Engineer</p>{more}'
    '<a href="mailto:mara@example.org">mara@example.org</a></main>'
)


class Studio:
    """Plays the designer, the drawer and the editor, and keeps what each was asked."""

    def __init__(self, flaws=lambda name, fields: "", parts=()):
        self.flaws, self.parts = flaws, parts
        self.designed, self.drawn, self.edited = [], [], []

    def __call__(self, request):
        fields = request.fields
        if "compared" in fields:
            self.drawn.append(fields)
            name = fields["design"][fields["compared"]]["name"]
            if (more := self.flaws(name, fields)) is None:
                return "I cannot draw."
            return {"html": GOOD.format(name=name, more=more), "css": "/* mara@example.org */"}
        if "last_shown" in fields:
            self.edited.append(fields)
            return "Pardon?" if self.parts is None else {"parts": list(self.parts)}
        self.designed.append(request)
        return {
            decision: [
                {"name": f"{decision}-{n}", "description": "", "reason": "", "tokens": one.tokens}
                for n, one in enumerate(stock(decision, "en").values(), 1)
            ][:3]
            for decision in DECISIONS
        }


class Talk:
    def __init__(self, gatework, **inputs):
        self._gatework, self.run = gatework, gatework.run("look", inputs)

    def say(self, *answers):
        for answer in answers:
            self.run = self._gatework.answer(self.run.waits[0].id, answer)
        return self

    @property
    def body(self):
        return self.run.waits[0].detail["body"]

    @property
    def page(self):
        return Path(self.run.waits[0].detail["page"])

    def screens(self):
        return {one.name: one.read_text("utf-8") for one in self.page.parent.glob("?.html")}

    def chosen(self, decision):
        return self.run.outputs["design"]["choices"][decision]


@pytest.fixture
def talk(tmp_path, opened, serve, monkeypatch):
    async def look(*_):
        return Look([], [], [], [], Phrase("Chromium is missing.", "缺少 Chromium。"))

    monkeypatch.setattr(Context, "look", look)

    def talk(studio=None, owner="", **inputs):
        files = {"plugins.py": PLUGINS, "workflows/look.yaml": WORKFLOW.replace("OWNER", owner)}
        for name, text in files.items():
            file = tmp_path / "home" / "skills" / "desk" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        return Talk(opened(studio and serve(studio), verifier_model="offline"), **inputs)

    return talk


def test_screens_are_drawn_when_asked_for_once_and_the_chosen_one_goes_to_the_builder(talk):
    studio = Studio()
    user = talk(studio).say("colour 2")
    assert not studio.drawn

    user.say("给我看看这几个方向")
    for number in (1, 2, 3):
        screen = user.screens()[f"{number}.html"]
        assert f'class="structure-{number}"' in screen
        assert "default-src 'none'" in screen
        assert f"--accent: {stock('colour', 'en')['cobalt'].tokens['accent']}" in screen
    assert html.parse(user.page).xpath("//iframe/@sandbox") == [""] * 3
    assert "no browser looked" in user.body
    assert "7946" not in json.dumps(studio.drawn)

    user.say("the second one", "show me them", "ok")
    assert (len(studio.drawn), studio.edited) == (3, [])
    screen = user.run.outputs["design"]["first_screen"]
    assert '<main class="structure-2"><h1 data-fact="F1">' in screen["html"]
    assert "mara" not in json.dumps(screen).lower()


def test_the_colours_are_compared_on_one_composition(talk):
    studio = Studio()
    user = talk(studio).say("open colour")
    first, *others = studio.drawn
    assert "start" not in first
    assert ['class="colour-1"' in one["start"]["html"] for one in others] == [True, True]
    for number, one in enumerate(list(stock("colour", "en").values())[:3], 1):
        assert f"--paper: {one.tokens['paper']}" in user.screens()[f"{number}.html"]
    assert user.say("structure 3; ok").run.outputs["design"]["first_screen"] == {}


@pytest.mark.parametrize(
    ("flaw", "said"),
    [
        ("<p>Won 12 awards</p>", "No fact holds the number 12"),
        ("<p>+44 20 7946 0958</p>", "private contact"),
        ("<p>Kubernetes</p>", "No confirmed fact mentions"),
        ("<script>document.title = 1</script>", "holds a script"),
        (None, "direction-drawer"),
    ],
)
def test_a_screen_that_fails_is_said_to_have_failed_and_nothing_stands_in(talk, flaw, said):
    studio = Studio(lambda name, fields: flaw if name == "structure-2" else "")
    user = talk(studio).say("open structure")
    page = user.page.read_text("utf-8")
    assert sorted(user.screens()) == ["1.html", "3.html"]
    assert "This screen failed" in page and said in page and "7946" not in page
    assert "Its screen failed" in user.body and said in user.body

    asked = len(studio.drawn)
    assert user.say("2; ok").run.outputs["design"]["first_screen"] == {}
    assert len(studio.drawn) == asked


def test_a_screen_is_repaired_once_and_tried_afresh_when_it_is_opened_again(talk):
    mended_by = {"structure-1": "faults", "structure-2": "attempt", "structure-3": "compared"}
    user = talk(Studio(lambda name, fields: "" if mended_by[name] in fields else "<p>9 cups</p>"))
    assert sorted(user.say("show me").screens()) == ["1.html", "3.html"]
    assert len(user.say("show me").screens()) == 3


def test_a_run_that_may_ask_only_the_designer_says_that_rules_stood_in(talk):
    user = talk(Studio(), owner="owner: designer,").say("open structure")
    assert "rules sketched these" in user.body and len(user.screens()) == 3
    assert "Rules read your answer" in user.say("calmer; ok").body
    assert user.say("ok").run.outputs["design"]["wishes"] == ["calmer"]


def test_a_site_steered_by_plain_words_is_built_from_the_chosen_screen(talk, opened, serve, save):
    studio, built = Studio(), []

    def respond(request):
        if request.tools:
            built.append(request)
            return {"summary": "Nothing written."}
        return studio(request)

    basics = {"name": "Mara Lind", "label": "Engineer", "email": "mara@example.org"}
    work = [{"name": "Contoso", "position": "Engineer", "startDate": "2019-03"}]
    resume = save("resume.json", json.dumps({"basics": basics, "work": work}))
    gatework = opened(serve(respond), verifier_model="offline")
    run = gatework.site(resume, to=resume.parent / "site")
    for answer in ("ok", "show me them", "I like the third one", "hide my email; ok"):
        run = gatework.answer(run.waits[0].id, answer)
    assert 'class="structure-3"' in built[0].field("design")["first_screen"]["html"]
    assert "mara@example.org" not in built[0].user


def test_the_designer_is_told_what_the_job_match_found_but_not_the_jobs_words(talk):
    studio = Studio()
    talk(studio)
    (request,) = studio.designed
    met, unmet = request.field("job_match")
    assert (met["match"], met["shown_by"]) == (
        "strong_match",
        ["Moved the whole warehouse to PostgreSQL."],
    )
    assert unmet["match"] == "unmatched"
    assert "Kubernetes" not in request.user and "our database" not in request.user


def test_a_models_reading_is_shown_back_before_it_counts_and_can_be_undone(talk):
    dusk = {"paper": "#101418", "ink": "#eeeeee", "accent": "#1340c4"}
    change = {"name": "Dusk", "description": "Blue on black.", "tokens": dusk}
    studio = Studio(
        parts=[
            {"words": "the second one", "action": "choose", "decision": "structure", "number": 2},
            {"words": "darker", "action": "change", "decision": "colour", **change},
            {"words": "no motion", "action": "choose", "decision": "primary_motion", "number": 3},
        ]
    )
    user = talk(studio).say("show me them", "the second one but darker; ok")
    assert studio.edited[0]["last_shown"] == "structure"
    changed = user.body.partition("## Changed")[2].partition("## Design")[0]
    assert "structure-2" in changed and "Dusk" in changed and "Your ok was not taken" in changed
    assert "motion" not in changed and "Not done" not in user.body

    assert "Dusk" not in user.say("undo").body
    colour = user.say("the second one but darker", "ok").chosen("colour")["tokens"]
    assert colour["paper"] == dusk["paper"] and contrast(colour["accent"], colour["paper"]) >= 4.5


@pytest.mark.parametrize(
    "parts",
    [
        [],
        None,
        [{"words": "make it sing", "action": "unclear"}],
        [{"words": "make it sing", "action": "keep"}],
        [{"words": "make it sing", "action": "choose", "decision": "voice", "number": 1}],
        [
            {"words": "make it sing", "action": "change", "decision": "colour"}
            | {"description": "Loud.", "tokens": {"paper": "red;}"}}
        ],
    ],
)
def test_whatever_a_model_makes_of_a_wish_it_is_named_and_the_ok_waits(talk, parts):
    user = talk(Studio(parts=parts)).say("make it sing; ok")
    assert "“make it sing”" in user.body and "Your ok was not taken" in user.body


def test_a_wish_about_facts_is_handed_back_even_if_the_model_takes_it_for_a_look(talk):
    parts = [{"words": words, "action": "wish"} for words in ("calmer", "hide my email")]
    outputs = talk(Studio(parts=parts)).say("calmer, and hide my email", "ok").run.outputs
    assert (outputs["fact_wishes"], outputs["design"]["wishes"]) == (["hide my email"], ["calmer"])


def test_a_wish_about_facts_alone_needs_no_model_and_outlives_going_back(talk):
    studio = Studio()
    outputs = talk(studio).say("隐藏邮箱", "back").run.outputs
    assert (outputs, studio.edited) == ({"design": None, "fact_wishes": ["隐藏邮箱"]}, [])


@pytest.mark.parametrize(
    "answer", ["the second one but darker", "第二个，但是深一点", "第二个深一点"]
)
def test_rules_take_a_choice_and_darken_it_in_its_own_hues(talk, answer):
    user = talk().say("show me the colours", answer)
    assert "Brick, dark" in user.body
    tokens = user.say("ok").chosen("colour")["tokens"]
    assert (
        is_dark(tokens) and tokens["accent"] == stock("colour", "en")["brick"].tokens["dark_accent"]
    )


@pytest.mark.parametrize(
    ("answer", "named"),
    [
        ("make it blue and make it sing; ok", "make it sing"),
        ("blue with a spinning globe, ok", "a spinning globe"),
        ("add a blue whale that swims past; ok", "add a blue whale that swims past"),
        ("第二个不好看；好", "第二个不好看"),
        ("use my photo; ok", "use my photo"),
        ("the second one; ok", "2"),
    ],
)
def test_rules_name_what_they_do_not_follow_and_the_ok_beside_it_waits(talk, answer, named):
    user = talk().say(answer)
    assert f"“{named}”" in user.body and "Your ok was not taken" in user.body
    assert named not in user.say("ok").run.outputs["design"]["wishes"]


def test_an_ok_goes_through_beside_wishes_that_rules_understood(talk):
    user = talk().say("please hide my email and make it blue, no animation; ok")
    assert user.run.outputs["fact_wishes"] == ["please hide my email"]
    assert (user.chosen("colour")["id"], user.chosen("primary_motion")["id"]) == ("cobalt", "still")


def test_agreement_that_only_the_editor_understands_goes_through(talk):
    parts = [{"words": "smashing", "action": "keep"}, {"words": "crack on", "action": "agree"}]
    assert (
        talk(Studio(parts=parts)).say("smashing, crack on").chosen("colour")["name"] == "colour-1"
    )
    user = talk(Studio(parts=parts)).say("smashing, crack on, in teal")
    assert "“in teal”" in user.body and "Your ok was not taken" in user.body


@pytest.mark.parametrize(
    "answer", ["第二个吧，不过别用黑底，颜色浅一点，要绿色的", "要绿色的，别用黑底，颜色浅一点"]
)
def test_a_wish_that_the_same_answer_met_is_not_called_undone(talk, answer):
    user = talk().say("show me", answer)
    assert "Not done" not in user.body
    colour = user.say("ok").chosen("colour")
    assert (colour["id"], colour["tokens"]["dark_paper"]) == ("pine+", colour["tokens"]["paper"])


def test_praise_before_a_wish_builds_nothing_yet(talk):
    assert "Your ok was not taken" in talk().say("lovely, but make it blue").body


def test_a_direction_is_only_recommended_until_the_user_chooses(talk):
    user = talk().say("open colour")
    assert html.parse(user.page).xpath("//h2/small/text()") == ["Recommended"]
    assert "(chosen)" not in user.body and "sets off pictures" not in user.body
    user.say("1", "open colour")
    assert html.parse(user.page).xpath("//h2/small/text()") == ["Chosen"]
    assert "(chosen)" in user.body


def test_the_comparison_is_readable_in_the_dark_and_on_a_phone_with_its_pictures(talk, save):
    from playwright.sync_api import sync_playwright

    program = need(find_browser(), "no Chrome, Edge or Chromium")
    picture = save("me.png")
    Image.new("RGB", (8, 8), "red").save(picture)
    url = talk(picture=str(picture)).say("show me").page.as_uri()
    colours = """one => [getComputedStyle(one).color,
        getComputedStyle(document.documentElement).backgroundColor].map(colour => "#" +
        colour.match(/\\d+/g).map(part => (+part).toString(16).padStart(2, "0")).join(""))"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.set_viewport_size({"width": 360, "height": 640})
        page.goto(url)
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            for part in page.locator("h1, h2, p, a, label").all():
                text, ground = part.evaluate(colours)
                assert len(ground) == 7 and contrast(text, ground) >= 4.5
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for frame in page.frames[1:]:
            assert frame.evaluate("[origin, innerWidth]") == ["null", 390]
            assert frame.evaluate("document.images[0].naturalWidth") == 8
            assert (
                frame.evaluate("document.querySelector('.headline').getBoundingClientRect().bottom")
                < 800
            )
        assert len(page.frames) == 4
