from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.api.runs.route import UNRELATED, installed_router
from gatework.flow import InvalidWorkflow, parse_workflow
from gatework.router import Disk, Router
from gatework.types import Refused

STEPS = "steps: {only: {uses: greet.hello}}\n"
OTHERS = {"": UNRELATED.read_text(encoding="utf-8")}
GREET = f"""name: greet
triggers:
  keywords: [greet, say hello, 打招呼]
  patterns: ['greet (?P<who>\\w+)']
inputs:
  who: {{ask: "Whom?"}}
{STEPS}"""


@pytest.fixture(scope="module")
def router(tmp_path_factory):
    return installed_router(tmp_path_factory.mktemp("home"))


@pytest.fixture
def install(tmp_path):
    def install(name, text):
        folder = tmp_path / "home" / "skills" / name
        (folder / "workflows").mkdir(parents=True)
        (folder / "workflows" / f"{name}.yaml").write_text(text, encoding="utf-8")
        return folder

    return install


@pytest.fixture
def seconds_pass(monkeypatch):
    monkeypatch.setattr("gatework.api.runs.route.monotonic", count().__next__)


def disk(*paths):
    return Disk([path for path in paths if "/" not in path], lambda path: path in paths)


@pytest.mark.parametrize(
    ("words", "workflow"),
    [
        ("sumarize paper.pdf", "notes"),
        ("comapre a.md b.md", "compare"),
        ("summarise ~/verify/diff.pdf and https://example.com/compare", "notes"),
        ("don't compare them, just summarise a.pdf and b.pdf", "notes"),
        ("不要总结，对比 a.md b.md", "compare"),
        ("check my notes against the paper", "verify"),
        ("don't summarise a.pdf", None),
        ("delete my notes", None),
        ("compare flight prices to Tokyo", None),
        ("~/notes/compare.pdf", None),
        ("", None),
    ],
)
def test_only_what_is_asked_for_counts(router, words, workflow):
    assert router.route(words, Disk()).workflow == workflow


@pytest.mark.parametrize(
    ("words", "there", "inputs"),
    [
        ("把~/收藏里的文章整理成笔记存到~/库", [], {"sources": ["~/收藏"], "to": "~/库"}),
        ("把~/收藏整理成笔记", ["~/收藏"], {"sources": ["~/收藏"]}),
        ("把~/docs整理成笔记", [], {"sources": ["~/docs"]}),
        ("把收藏里的文章整理成笔记", ["收藏"], {"sources": ["收藏"]}),
        ("总结D:\\资料\\年报.pdf吧", [], {"sources": ["D:\\资料\\年报.pdf"]}),
        ("总结https://a.cn/x?id=1这篇", [], {"sources": ["https://a.cn/x?id=1"]}),
        ("总结 a.md 存到~/笔记本", ["~/笔记"], {"sources": ["a.md"], "to": "~/笔记本"}),
        ('summarise "my file.pdf" to out/', [], {"sources": ["my file.pdf"], "to": "out/"}),
        ("summarise ~/My Files/a b.md.", ["~/My Files/a b.md"], {"sources": ["~/My Files/a b.md"]}),
        ("make notes of saved", ["notes", "saved"], {"sources": ["saved"]}),
        ("summarise saved into vault", ["vault", "saved"], {"sources": ["saved"], "to": "vault"}),
        ("summarise docs/saved to out/new", [], {"sources": ["docs/saved"], "to": "out/new"}),
        ("summarise a.md and/or b.md", [], {"sources": ["a.md", "b.md"]}),
        ("summarise a.md concurrency=2", [], {"sources": ["a.md"], "concurrency": "2"}),
        ("compare a.md to b.md", [], {"old": "a.md", "new": "b.md"}),
        ("compare old=b.md a.md", [], {"old": "b.md", "new": "a.md"}),
        (
            "对比旧合同.md和新合同.md",
            ["旧合同.md", "新合同.md"],
            {"old": "旧合同.md", "new": "新合同.md"},
        ),
        ("check a.md against b.md, c/", [], {"file": "a.md", "against": ["b.md", "c/"]}),
        ("根据 原文.pdf 核对 摘要.md", [], {"file": "摘要.md", "against": ["原文.pdf"]}),
    ],
)
def test_paths_and_pairs_fill_the_inputs(router, words, there, inputs):
    assert router.route(words, disk(*there)).inputs == inputs


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*"\"'“”=~/\\. \n\0İ\ue000把里到", "a.md", "to", "总结", "C:"])))
def test_any_words_get_a_decision(router, parts):
    assert router.route("".join(parts), disk("a.md", "to"), "notes").workflow == "notes"


@pytest.mark.parametrize(
    ("words", "inputs"),
    [
        ("water the fern", {"plant": "fern"}),
        ("the plant needs a sprinkle", {}),
        ("给盆栽浇个水", {}),
        ("自动灌概", {}),
        ("thirsty cactus, dry soil, windowsill", {}),
        ("water the lawn", None),
        ("the door", None),
    ],
)
def test_parts_match_in_any_order_weak_cues_add_up_and_patterns_only_fill(words, inputs):
    text = f"""name: water
triggers:
  keywords: ["water|sprinkle|浇水 + plant|ferns|盆栽", 自动灌溉]
  patterns: ['the (?P<plant>{{name}})']
  examples: [a thirsty cactus on the windowsill, dry soil]
inputs: {{plant: {{}}}}
{STEPS}"""

    decision = Router({"water": parse_workflow(text, "f")}, OTHERS).route(words, Disk())

    assert (decision.inputs if decision.workflow else None) == inputs


def test_an_edited_workflow_is_read_again(install, tmp_path, seconds_pass):
    file = install("greet", GREET) / "workflows" / "greet.yaml"
    home = tmp_path / "home"
    assert installed_router(home) is installed_router(home)

    file.write_text(GREET.replace("say hello", "salute"), encoding="utf-8")

    assert installed_router(home).route("salute", Disk()).workflow == "greet"


def test_a_file_of_requests_routes_words_that_no_keyword_holds(install, tmp_path, seconds_pass):
    file = install("greet", GREET) / "workflows" / "greet.requests.txt"
    home, words = tmp_path / "home", "welcome our newcomer warmly"
    assert installed_router(home).route(words, Disk()).workflow is None

    lines = ["welcome the guests", "give the newcomer a warm welcome", "receive visitors warmly"]
    file.write_text("\n".join(lines * 4), encoding="utf-8")

    assert installed_router(home).route(words, Disk()).workflow == "greet"


@pytest.mark.parametrize("words", ["translate this article a.pdf", "把 a.pdf 翻译成英文"])
def test_keywords_alone_are_enough_beside_workflows_with_many_examples(install, tmp_path, words):
    install("translate", f"name: translate\ntriggers: {{keywords: [translate, 翻译]}}\n{STEPS}")

    assert installed_router(tmp_path / "home").route(words, Disk()).workflow == "translate"


def test_an_internal_workflow_is_never_chosen():
    def choice(text):
        return Router({"greet": parse_workflow(text, "f")}, OTHERS).route("greet Ann", Disk())

    assert choice(GREET).inputs == {"who": "Ann"}
    assert choice(GREET + "internal: true").workflow is None


@pytest.mark.parametrize(
    ("trigger", "said"),
    [
        ("patterns:\n  - 'a('", "no regular expression"),
        ("patterns:\n  - '(?P<whom>.)'", "Did you mean 'who'"),
        ("kinds:\n  - documnet", "Did you mean 'document'"),
    ],
)
def test_a_bad_trigger_is_reported_with_its_line(trigger, said):
    with pytest.raises(InvalidWorkflow, match=f"f:4: .*{said}"):
        parse_workflow(f"name: a\ntriggers:\n  {trigger}\ninputs: {{who: {{}}}}\n{STEPS}", "f")


def test_other_skills_are_not_imported_and_a_broken_one_stops_nothing(install, opened, save):
    install("broken", "name: [")
    (install("greet", GREET) / "plugins.py").write_text("raise SystemExit", encoding="utf-8")

    route = opened().route(f'compare "{save()}"')

    assert (route.workflow, route.missing) == ("compare", ["new"])


def test_two_close_workflows_are_listed_and_nothing_starts(install, opened):
    install("greet", GREET)
    install("wave", GREET)
    gatework = opened()

    with pytest.raises(Refused, match=r"(?s)More than one.*greet.*wave"):
        gatework.do("greet Ann")
    assert gatework.runs() == []


@pytest.mark.parametrize("words", ["a.md b.md c.md", "a.md and b.md and summarise c.md"])
def test_a_path_that_fits_no_input_is_refused_rather_than_dropped(opened, words):
    with pytest.raises(Refused, match=r"no input for c\.md"):
        opened().do(f"compare {words}")


def test_a_request_starts_its_workflow_and_what_it_lacks_is_asked(opened, save):
    gatework = opened()

    run = gatework.do(f'compare "{save()}"')

    assert (run.workflow, [wait.kind for wait in run.waits]) == ("compare", ["question"])
    assert gatework.answer(run.waits[0].id, str(save("new.md"))).status == "done"


def test_the_command_shows_its_decision_or_lists_what_it_can_do(cli, save):
    source = save("my buses.md")

    shown = cli("do", "summarise", source, "--dry-run", "--json")

    assert (shown["workflow"], shown["missing"]) == ("notes", [])
    assert shown["inputs"]["sources"] == [str(source)]
    assert "summarise" in shown["why"]
    assert "  compare  " in cli("do", "order a pizza", status=2).stderr
