import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from lxml import html

from gatework import Document, GateworkError
from gatework.skills.site.design import DECISIONS, recommend
from gatework.skills.site.facts import read_by_rules
from gatework.skills.site.profile import Asset, Contact, Fact, Profile, ResumeEntry
from gatework.skills.site.rule_based import adjust, render
from gatework.skills.site.rule_based.directions import stock
from gatework.skills.site.rule_based.outline import address, figure
from gatework.skills.site.rule_based.style_tokens import checked

LAYOUTS = stock("structure", "en")
MARKUP = '<script>alert("x")</script> & {{ 7 * 7 }}'


def person(*sections, language="en"):
    facts = [Fact("n", "name", "Mara Lind", ()), Fact("s", "summary", MARKUP, ())]
    entries = [ResumeEntry(f"e{number}", section) for number, section in enumerate(sections)]
    said = [
        ("title", "Engineer"),
        ("organisation", "Contoso"),
        ("period", "2019 - 2021"),
        ("link", "https://example.org/a/b"),
        ("link", "javascript:alert(1)"),
        ("point", f"Cut costs by 40% with {MARKUP}"),
    ]
    for entry in entries:
        facts += [Fact(f"{entry.id}-{n}", *one, (), entry.id) for n, one in enumerate(said)]
    contacts = (
        Contact("c1", "email", "mara@example.org", (), True),
        Contact("c2", "phone", "555 0100", (), False),
    )
    return Profile(language, tuple(facts), tuple(entries), contacts, ())


FULL = person("work", "project", "education", "publication", "skills", "other")


def page(profile, layout):
    design = recommend(profile).choose("structure", LAYOUTS[layout])
    return html.fromstring(render(profile, design)["index.html"])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_fact_appears_once_as_text_and_nothing_private_does(layout):
    tree = page(FULL, layout)
    shown = [(one.get("data-fact"), one.text_content()) for one in tree.xpath("//*[@data-fact]")]
    assert sorted(shown) == sorted((fact.id, fact.text) for fact in FULL.facts)
    assert not tree.xpath("//script")
    assert "0100" not in html.tostring(tree, encoding="unicode")
    outward = {link for link in tree.xpath("//a/@href") if not link.startswith("#")}
    assert outward == {"mailto:mara@example.org", "https://example.org/a/b"}
    assert tree.xpath("//meta[@name='generator']/@content") == ["Gatework (rules)"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_picture_is_shown_once(layout):
    owners = ["", "", *(entry.id for entry in FULL.entries)]
    assets = tuple(Asset("", f"assets/{n}.png", 4, 3, one) for n, one in enumerate(owners))
    shown = page(replace(FULL, assets=assets), layout).xpath("//img/@src")
    assert sorted(shown) == [asset.path for asset in assets]


def career(*periods):
    facts = [Fact("n", "name", "Mara Lind", ())]
    for n, period in enumerate(periods):
        said = {"title": f"Post {n}", "organisation": f"Firm {n}", "period": period}
        facts += [Fact(f"{n}{kind}", kind, text, (), f"e{n}") for kind, text in said.items()]
    entries = tuple(ResumeEntry(f"e{n}", "work") for n in range(len(periods)))
    return Profile("en", tuple(facts), entries, (), ())


def beside_the_name(profile, layout="showcase"):
    return [one.text_content() for one in page(profile, layout).xpath("//h1/following-sibling::p")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_latest_post_stands_beside_the_name_with_its_dates(layout):
    profile = career("2012 - 2016", "2018 - Present", "2020 - 2021")
    assert beside_the_name(profile, layout) == ["Post 1", "Firm 1 · 2018 - Present"]


def test_a_headline_is_not_repeated_and_a_student_is_shown_by_their_studies():
    profile = career("2019 - 2021")
    headed = replace(profile, facts=(*profile.facts, Fact("h", "headline", "Post 0 at Firm 0", ())))
    assert beside_the_name(headed) == ["Post 0 at Firm 0"]
    student = replace(profile, entries=(ResumeEntry("e0", "education"),))
    assert beside_the_name(student) == ["Firm 0", "Post 0 · 2019 - 2021"]


def test_layouts_differ_in_markup_and_in_reading_order():
    def paths(tree):
        held = tree.xpath("//*[@data-fact]")
        return {(one.tag, *(above.tag for above in one.iterancestors())) for one in held}

    for one, other in combinations([page(FULL, layout) for layout in LAYOUTS], 2):
        assert len(paths(one) & paths(other)) < len(paths(one) | paths(other)) / 4
        assert one.xpath("//@data-fact") != other.xpath("//@data-fact")


def test_the_shape_of_the_content_chooses_the_layout():
    shapes = {
        "timeline": person(*["work"] * 4, "project"),
        "showcase": person("work", *["project"] * 4),
        "editorial": person("work", *["publication"] * 4),
        "card": person("work"),
    }
    assert [recommend(one).choices["structure"].id for one in shapes.values()] == list(shapes)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_page_by_rules_passes_the_check_of_truth(layout):
    from gatework.skills.site.fact_check.restatements import Facts
    from gatework.skills.site.fact_check.rules import apply_rules

    resume = Path(__file__).parents[3] / "examples" / "resumes" / "mara-okafor.md"
    profile = read_by_rules(Document(resume.name, resume.read_text(encoding="utf-8")))
    files = render(profile, recommend(profile).choose("structure", LAYOUTS[layout]))
    assert apply_rules(Facts(profile), files) == ([], [])


def test_every_ready_made_direction_is_valid_and_bad_tokens_never_reach_a_style_sheet():
    for decision in DECISIONS:
        assert all(checked(decision, one.tokens) for one in stock(decision, "en").values())
    brick = stock("colour", "en")["brick"]
    for accent in ("#eeeeaa", "red;}"):
        bad = replace(brick, tokens=brick.tokens | {"accent": accent})
        with pytest.raises(GateworkError, match="colour"):
            render(FULL, recommend(FULL).choose("colour", bad))


def test_only_a_lone_result_is_set_large():
    assert figure("提升210%。") == "210%"
    assert figure("Raised $1.2M in 2020") == "$1.2M"
    assert [figure(one) for one in ("From 20% to 90%", "Python 3.11 in 2021", "10-20%")] == [""] * 3


def test_a_contact_becomes_a_link_of_its_own_kind():
    assert address("+44 (20) 555-0100", "phone") == "tel:+44205550100"
    assert address("example.org/mara") == "https://example.org/mara"
    assert address("data:text/html,x") == address("St.ives", "city") == ""


@pytest.mark.parametrize(
    ("feedback", "changes"),
    [
        ("the projects should stand out", {"structure": "showcase"}),
        ("项目要更突出", {"structure": "showcase"}),
        ("The first screen is dull", {"structure": "showcase"}),
        ("make it blue, and no animation", {"colour": "cobalt", "primary_motion": "still"}),
        ("不要动画", {"primary_motion": "still"}),
        ("keep the colours but change the font", {"typography": "poster"}),
        ("换成深色", {"colour": "night"}),
        ("remove the drawing", {"media": "type"}),
        ("not blue", {}),
        ("the colour should be purple", {}),
        ("mention my dog", {}),
    ],
)
def test_feedback_changes_only_what_it_concerns(feedback, changes):
    before = recommend(person(*["work"] * 5))
    after = adjust(before, feedback)
    assert (after is None) == (not changes)
    chosen = (after or before).choices
    assert {key: one.id for key, one in chosen.items() if one != before.choices[key]} == changes


@pytest.mark.parametrize(
    ("feedback", "hue"),
    [
        ("不要黑色背景，换成浅一点的蓝色", "cobalt"),
        ("no dark background, and make it green", "pine"),
        ("light green", "pine"),
    ],
)
@pytest.mark.parametrize("start", ["brick", "night"])
def test_a_wish_for_a_light_page_holds_in_dark_mode(start, feedback, hue):
    colours = stock("colour", "en")
    design = adjust(recommend(FULL).choose("colour", colours[start]), feedback)

    papers = re.findall(r"--paper: (#\w+)", render(FULL, design)["style.css"])
    light, dark, _print = papers
    assert light == dark == colours[hue].tokens["paper"]
    assert adjust(design, "make it dark").choices["colour"] == colours["night"]
