"""`load_knowledge`: the files that a card names, read as the conversation starts."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from gatework.agents import Card
from gatework.agents.tools import Tool, ToolResult, ToolUse
from gatework.flow import InvalidWorkflow
from gatework.flow.yaml_file import read_yaml
from gatework.plugins.registry.skills import INSTRUCTIONS, Skill
from gatework.plugins.tools.make_tool import PAGE, page_of, spec
from gatework.system.files import read_text
from gatework.text import split_front_matter
from gatework.types import Json, Phrase, Refused

NAME = "load_knowledge"
_SKILL = "skill:"
_SKILL_TEXTS = ("**/*.md", "references/**/*.txt", "references/**/*.json", "references/**/*.y*ml")
_ABOUT_CHARS = 100
_DESCRIPTION_CHARS = 1024
_NO_MATCH = Phrase(
    "No knowledge file in {folder} matches {pattern!r}. Add it there, or mend the path.",
    "{folder} 中没有与 {pattern!r} 匹配的知识文件。请在那里添加文件，或修改路径。",
)
_NO_SKILL = Phrase(
    "{root} has no skill {name!r} with a {file}. Put its folder there, or mend the name.",
    "{root} 中没有名为 {name!r} 且带有 {file} 的技能。请把它的文件夹放到那里，或修改名称。",
)


def knowledge_of(card: Card, pattern: str) -> dict[str, str]:
    """Return the text of each file that `pattern` names, by its path in the card's skill.

    `skill:NAME` names the instructions and references of the skill that lies beside the card's.
    """
    own = Skill.around(Path(card.file)).folder
    if pattern.startswith(_SKILL):
        return _skill_texts(own.parent, pattern.removeprefix(_SKILL))
    if not (texts := _texts(own.resolve(), pattern)):
        raise Refused(
            _NO_MATCH.fill(folder=own.resolve(), pattern=pattern), code="unknown-knowledge"
        )
    return texts


def description_of(folder: Path) -> str:
    """Return what a skill's instructions say that it is for, if they can be read."""
    with suppress(Refused):
        return _description(read_text(folder / INSTRUCTIONS))
    return ""


def _skill_texts(root: Path, name: str) -> dict[str, str]:
    if name not in (path.parent.name for path in root.glob(f"*/{INSTRUCTIONS}")):
        raise Refused(
            _NO_SKILL.fill(root=root, name=name, file=INSTRUCTIONS), code="unknown-knowledge"
        )
    folder = (root / name).resolve()
    found = (_texts(folder, pattern) for pattern in (INSTRUCTIONS, *_SKILL_TEXTS))
    return {f"{name}/{path}": text for texts in found for path, text in texts.items()}


def _texts(folder: Path, pattern: str) -> dict[str, str]:
    spelled = PureWindowsPath(pattern)
    inside = spelled.parts and not spelled.anchor and ".." not in spelled.parts
    try:
        found = sorted(folder.glob(spelled.as_posix())) if inside else []
    except ValueError:
        found = []
    files = {
        path.relative_to(folder).as_posix(): path
        for path in found
        if path.is_file() and path.resolve().is_relative_to(folder)
    }
    return {name: read_text(path) for name, path in files.items() if "/." not in f"/{name}"}


def knowledge_tool(card: Card, page_tokens: int, lent: Mapping[str, Path] = {}) -> Tool:
    texts = {name: text for one in card.knowledge for name, text in knowledge_of(card, one).items()}
    texts |= {name: read_text(Path(path)) for name, path in sorted(lent.items())}

    async def load(arguments: dict[str, Json], _: ToolUse) -> ToolResult:
        return ToolResult(page_of(texts[arguments["path"]], arguments, page_tokens))

    listed = "".join(
        f"\n- {name}: {_description(text) or _first_line(text)}" for name, text in texts.items()
    )
    path = {"type": "string", "enum": list(texts)}
    # English only: it describes the tool to a model.
    about = f"Load one of your knowledge files when you need it:{listed}"
    return Tool(spec(NAME, about, ["path"], path=path, page=PAGE), load)


def _first_line(text: str) -> str:
    return next(filter(None, (line.strip("#- ") for line in text.splitlines())), "")[:_ABOUT_CHARS]


def _description(text: str) -> str:
    if front := split_front_matter(text)[0]:
        with suppress(InvalidWorkflow):
            fields, _ = read_yaml(front, INSTRUCTIONS)
            if isinstance(fields, dict):
                return " ".join(str(fields.get("description") or "").split())[:_DESCRIPTION_CHARS]
    return ""
