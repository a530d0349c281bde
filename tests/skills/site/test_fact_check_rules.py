from dataclasses import replace

import pytest

from gatework.skills.site.fact_check.restatements import Facts
from gatework.skills.site.fact_check.rules import apply_rules
from gatework.skills.site.fact_check.site_text import Block
from gatework.skills.site.profile import Contact, Fact, Profile, Requirement, ResumeEntry

ROWS = [
    ("name", "Mara Lind", ""),
    ("headline", "Data engineer", ""),
    ("organisation", "Northwind Inc.", "a"),
    ("title", "Junior Analyst", "a"),
    ("period", "2019.03 - 2021.05", "a"),
    ("point", "Cut query time by 40% for 1,200 users.", "a"),
    ("point", "Helped design the billing service.", "a"),
    ("organisation", "Contoso", "b"),
    ("title", "Platform Engineer", "b"),
    ("point", "Moved the warehouse to PostgreSQL; never missed a release.", "b"),
    ("point", "参与设计支付系统，服务 30 万用户", "b"),
    ("point", "Python, SQL, basic Rust", "s"),
]
PROFILE = Profile(
    "en",
    tuple(Fact(f"f{n}", kind, text, (), entry) for n, (kind, text, entry) in enumerate(ROWS)),
    (ResumeEntry("a", "work", "Jobs held"), ResumeEntry("b", "work"), ResumeEntry("s", "skills")),
    (
        Contact("c1", "email", "mara@example.org", (), True),
        Contact("c2", "link", "https://github.com/mara", (), True),
        Contact("c3", "phone", "+1 (415) 555-0132", (), False),
        Contact("c4", "address", "12 Alder Street, Oakland", (), False),
    ),
    (),
    requirements=tuple(
        Requirement("r", quote, "", "bonus_signal", "unmatched", (), (), "")
        for quote in ("Experience with Kubernetes, CSS and Python", "有区块链开发经验")
    ),
)


def page(body):
    return f"<!doctype html><title>Mara Lind — Portfolio</title><h1>Mara Lind</h1>{body}"


def check(body, profile=PROFILE, **files):
    return apply_rules(Facts(profile), {"index.html": page(body)} | files)


@pytest.mark.parametrize(
    "body",
    [
        "<p>Cut query time by <b>40</b>%</p>",
        "<p>Junior Analyst · Northwind, 2019 – 2021</p>",
        "<div><p>1,200</p><p>users</p></div>",
        "<figure><b>40%</b><figcaption>Cut query time by 40% for 1,200 users</figcaption></figure>",
        "<ul><li>Python<li>SQL<li>basic Rust</ul>",
        "<p><span>PostgreSQL</span><span>Python</span></p>",
        "<h2>01 / Jobs held</h2><h2>02 教育经历</h2><p>© 2026 Mara Lind</p>",
        '<a href="mailto:mara@example.org">Email</a> <a href="https://github.com/mara/">GitHub</a>',
        "<h2>Things I have built</h2><h2>Selected Python projects</h2><h2>我做过的事</h2>",
        '<script>"use strict"; q("nav a.open", "(prefers-reduced-motion: reduce)")</script>',
        "<style>/* CSS */ a::after { content: '\\2192'; justify-content: center }</style>",
        "<h3>Contoso</h3><p>Moved the warehouse</p><h3>Northwind Inc.</h3><p>Cut query time</p>",
    ],
)
def test_facts_and_labels_pass_with_no_model(body):
    assert check(body) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        *("Award-winning", "资深专家", "10+ years", "Ten years of work", "Top Python work"),
        *("Senior data engineer", "Work at Google", "I built PostgreSQL", "I have awards"),
        *("Analyst", "Rust", "missed a release", "design the billing service", "设计支付系统"),
        *("服务 30", "Cut query time by 40", "Platform Engineer, Northwind Inc.", "Postgre"),
        "<b>Platform Engineer</b> <i>Northwind Inc.</i>",
    ],
)
def test_boasts_unfaithful_cuts_and_mixed_entries_are_no_labels(text):
    assert any(check(f"<h2>{text}</h2>"))


@pytest.mark.parametrize(
    ("body", "remedy"),
    [
        ("<details><p>Cut query time by 45%</p></details>", "number 45"),
        ('<meta name="description" content="Led 9 teams">', "number 9"),
        ("<style>h1::after { content: '99 clients' }</style>", "number 99"),
        ("<p>Learning kubernetes</p>", "Kubernetes"),
        ("<!-- kubernetes -->", "Kubernetes"),
        ("<p>热爱区块链</p>", "区块链"),
        ('<a href="https://github.com/mar">GitHub</a>', "neither a public contact"),
        ("<script>b.onclick = () => say('Trusted by everyone')</script>", "in the HTML"),
        ("<article><h3>Contoso</h3><p>Cut query time by 40%</p></article>", "“Northwind Inc.”"),
        ('<h3>Contoso</h3><ul><li data-fact="f5">Made queries faster</ul>', "under “Contoso”"),
    ],
)
def test_what_no_judge_may_allow_is_refused_with_its_remedy(body, remedy):
    [untrue], _ = check(body)
    assert remedy in untrue.reason


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("more.html", '<a href="tel:+14155550132">Phone</a>'),
        ("more.html", "<p><b>415</b>&nbsp;<b>555</b>&#45;0132</p>"),
        ("style.css", "/* ４１５.５５５.０１３２ */"),
        ("app.js", 'const home = "12%20alder%20street"'),
    ],
)
def test_a_private_contact_is_found_in_any_formatting_and_never_repeated(path, text):
    [untrue], undecided = check("", **{path: text})
    assert (untrue.where, undecided) == (path, [])
    assert untrue.text in ("[phone]", "[address]")


def test_an_empty_page_lacks_the_name_and_is_told_so_in_the_persons_language():
    [untrue], _ = apply_rules(Facts(replace(PROFILE, language="zh")), {"index.html": ""})
    assert "姓名" in untrue.reason


def test_words_that_only_the_browser_saw_are_checked_too():
    seen = [Block("Mara", "h1", "h1"), Block("Visionary", "p.late", "p")]
    assert apply_rules(Facts(PROFILE), {"index.html": page("")}, seen) == ([], seen[1:])


def test_an_escaped_emoji_in_a_refused_script_leaves_text_that_can_be_stored():
    untrue, _ = apply_rules(Facts(PROFILE), {"a.js": r'say("Best analyst ever \ud83d\ude00")'})
    assert untrue[0].text == "Best analyst ever"
