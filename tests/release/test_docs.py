"""The manual's examples are run, in a folder that has the files which they name."""

import ast
import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from gatework import Gatework
from gatework.cli import build_app

from support.notes import ARTICLE, RISE

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)
# These need a person, a server or a model that answers, so their words are only parsed.
PARSED_ONLY = re.compile(
    r"gatework (serve|worker|mcp|setup|doctor|chat|plan|browser|move|answer|approve|paste)\b"
    r"|--base-url|--home|--install-completion|standup|[<|]|\b[A-Z]{2,}\b"
)
# What the examples' files stand for.
COPIES = {
    "paper.pdf old.pdf new.pdf 2025/terms.pdf": "examples/articles/electric-ferry-report.pdf",
    "appendix.docx 2026/terms.docx": "examples/articles/面包店减少报废的三个步骤.docx",
    "resume.json": "examples/resumes/ines-carvalho.json",
    "resume.md": "examples/resumes/mara-okafor.md",
    "feeds.xml": "examples/feeds/harwick-post.xml",
}
TEXTS = {
    "saved/buses.md Saved/buses.md 收藏/buses.md article.md old/guide.md new/guide.md": ARTICLE,
    "summary.md": RISE,
    "rows.jsonl": json.dumps({"id": "1", "source": ARTICLE, "claim": RISE}),
}


def blocks(page, *languages):
    found = FENCE.findall(page.read_text(encoding="utf-8"))
    return [text for language, text in found if language in languages]


def having(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def commands(text):
    for line in text.replace("\\\n", " ").splitlines():
        if found := re.search(r"(?:^|\| )(gatework .*?)(?: &| +#.*)?$", line):
            yield found[1]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for names, original in COPIES.items():
        for path in (tmp_path / name for name in names.split()):
            path.parent.mkdir(exist_ok=True)
            (shutil.copytree if (ROOT / original).is_dir() else shutil.copy)(ROOT / original, path)
    for names, text in TEXTS.items():
        for path in (tmp_path / name for name in names.split()):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


def parse(words):
    command = get_command(build_app())
    while words and words[0] in getattr(command, "commands", ()):
        command, words = command.commands[words[0]], words[1:]
    known = {"--help", *(name for one in command.params for name in one.opts)}
    assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known
    assert not hasattr(command, "commands") or words[0].startswith("--"), words


@having("sh", "powershell")
def test_commands_run_in_their_order(page, desk):
    for line in (line for text in blocks(page, "sh", "powershell") for line in commands(text)):
        if PARSED_ONLY.search(line):
            parse(shlex.split(re.sub(r"\[(--.*?)\]", r"\1", line))[1:])
        else:
            done = CliRunner().invoke(build_app(), shlex.split(line)[1:])
            assert done.exit_code == 0, f"{line}\n{done.output}"
            if "site" in line.split()[1:3] or "site-" in line:
                settle()


def settle():
    """Do as the reader is told to between commands: take what is recommended, and approve."""
    with Gatework() as gatework:
        while waits := gatework.waits("last"):
            if waits[0].kind == "approval":
                gatework.approve(waits[0])
            else:
                gatework.answer(waits[0].id, "ok")


@having("python")
def test_python_runs(page, desk):
    for text in blocks(page, "python"):
        code = compile(text, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        # A part of a plugin's body has names that only a step can give, so only its imports run.
        if re.search(r"^await ", text, re.M):
            code = "\n".join(re.findall(r"^from .*", text, re.M))
        exec(code, {"__name__": "example"})


@having("yaml")
def test_workflows_pass_their_checks(page, desk):
    [card] = blocks(ROOT / "docs" / "cards.md", "markdown")
    (desk / "agents").mkdir()
    (desk / "agents" / "clerk.md").write_text(card, encoding="utf-8")
    files = []
    for number, text in enumerate(blocks(page, "yaml")):
        if text.startswith("knowledge:"):
            continue
        named = re.match(r"name: (\S+)", text)
        name = named[1] if named else f"part{number}"
        steps = "" if "steps:" in text else "steps:\n  a: {uses: core.value, with: {value: 1}}\n"
        inputs = "inputs: {language: {}}\n" if text.startswith("triggers:") else ""
        files.append(desk / f"{name}.yaml")
        files[-1].write_text(f"{'' if named else f'name: {name}'}\n{text}{inputs}{steps}", "utf-8")
    with Gatework() as gatework:
        assert not files or gatework.check(*files) == []


@having("toml")
def test_settings_load(page, tmp_path):
    for text in blocks(page, "toml"):
        if "project" not in tomllib.loads(text):
            (tmp_path / "gatework.toml").write_text(text, encoding="utf-8")
            with Gatework(tmp_path) as gatework:
                assert gatework.settings.database_url or gatework.runs() == []


@having("json")
def test_json_parses(page):
    assert all(json.loads(text) for text in blocks(page, "json"))


def test_every_example_names_its_language():
    known = {"sh", "powershell", "python", "yaml", "toml", "json", "markdown", "text"}
    used = {(p.name, kind) for p in PAGES for kind, _ in FENCE.findall(p.read_text("utf-8"))}
    assert [(name, kind) for name, kind in used if kind not in known] == []


def test_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
        return {re.sub(r"[^\w\- ]", "", one.lower()).replace(" ", "-") for one in headings}

    broken = []
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []


@pytest.mark.parametrize("name", ["README.md", "README.zh-CN.md"])
def test_each_readme_leads_to_every_page(name):
    linked = set(re.findall(r"\(docs/([\w.-]+\.md)", (ROOT / name).read_text(encoding="utf-8")))
    assert {page.name for page in ROOT.glob("docs/*.md")} - linked == set()
