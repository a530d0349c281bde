"""Platform files, and whether a text keeps to one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from gatework import Context, Language, Phrase, Refused
from gatework.skills.content.publishing.text_lengths import Counting, count, links
from gatework.text import split_front_matter
from gatework.text.phrases import joined

_BUILT_IN = Path(__file__).parent.parent / "platforms"

_BAD_FILE = Phrase(
    "The platform file {path} cannot be used: {why}. Mend it or move it away.",
    "平台文件 {path} 无法使用：{why}。请修改或移走该文件。",
)
_SHAPE = Phrase(
    "it needs settings such as `limit: 500` between two `---` lines, then writing guidance",
    "文件开头应是两行 `---` 之间的设置（如 `limit: 500`），其后是写作指南",
)
_WRONG_KEY = Phrase("`{key}`: {why}", "`{key}`：{why}")
_WRONG_VALUE = Phrase("Value error, {why}", "取值有误，{why}")
_NOT_UTF8 = Phrase("it is not saved as UTF-8", "文件不是 UTF-8 编码")
_NOT_YAML = Phrase("its settings are not valid YAML", "设置部分不是有效的 YAML")
_NO_FOLDER = Phrase(
    "There is no folder {path}. Correct `platforms` in [skills.content].",
    "找不到文件夹 {path}。请修改 [skills.content] 中的 `platforms`。",
)
_EMPTY = Phrase("A part is empty. Write it or leave it out.", "有一条内容为空，请补写或删去。")
_TOO_MANY = Phrase(
    "There are {count} parts, and {platform} takes at most {most}. Merge or drop some.",
    "共有 {count} 条，而{platform}最多 {most} 条。请合并或删减。",
)
_TOO_LONG = Phrase(
    "{what} is {length} long as {platform} counts, and the limit is {limit}. Cut at least {over}.",
    "{what}按{platform}的算法长度为 {length}，上限是 {limit}。请至少删去 {over}。",
)
_TITLE, _TEXT = Phrase("The title", "标题"), Phrase("The text", "正文")
_PART = Phrase("Part {number}", "第 {number} 条")
_NEEDS_TITLE = Phrase("{platform} needs a title. Add one.", "{platform}需要标题，请补上。")
_NO_LINKS = Phrase(
    "{platform} takes no links. Remove them, and name the source in words.",
    "{platform}不能放链接。请删去链接，用文字写明出处。",
)


class _Rules(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    title: str
    limit: PositiveInt
    counting: Counting = "characters"
    thread: bool = False
    max_parts: PositiveInt = 25
    title_limit: PositiveInt | None = None
    title_counting: Counting | None = None
    language: Language | None = None
    links: bool = True


class Platform(_Rules):
    """`limit` is for each part. With no `title_limit`, posts there have no title."""

    name: str
    guidance: str


@dataclass(frozen=True)
class Version:
    """The text for one platform: one part, or the posts of a thread."""

    title: str
    parts: list[str]


def platforms(ctx: Context) -> dict[str, Platform]:
    """Return the built-in platforms and the user's, whose files replace those of the same name."""
    chosen = ctx.settings.get("platforms")
    folder = ctx.home / Path(str(chosen or "platforms")).expanduser()
    if chosen and not folder.is_dir():
        raise Refused(_NO_FOLDER.fill(path=folder))
    files = [*sorted(_BUILT_IN.glob("*.md")), *sorted(folder.glob("[!.]*.md"))]
    read = (_read(path) for path in files if path.stem.lower() != "readme")
    return {platform.name: platform for platform in read}


def length(platform: Platform, text: str) -> int:
    return count(platform.counting, text)


def title_length(platform: Platform, title: str) -> int:
    return count(platform.title_counting or platform.counting, title)


def final(platform: Platform, version: Version) -> Version:
    """Return the version as it would be sent, which is what is measured and shown."""
    title = " ".join(version.title.split()) if platform.title_limit else ""
    return Version(title, [part.replace("\r\n", "\n").strip() for part in version.parts])


def faults(platform: Platform, version: Version) -> list[Phrase]:
    """Say what must change before the platform would take this version."""
    version, found = final(platform, version), []
    parts, most = version.parts, platform.max_parts if platform.thread else 1
    if not (parts and all(parts)):
        found.append(_EMPTY)
    if len(parts) > most:
        found.append(_TOO_MANY.fill(count=len(parts), most=most, platform=platform.title))
    sizes = [
        (_PART.fill(number=n) if len(parts) > 1 else _TEXT, length(platform, part), platform.limit)
        for n, part in enumerate(parts, 1)
    ]
    if platform.title_limit:
        sizes.append((_TITLE, title_length(platform, version.title), platform.title_limit))
        if not version.title:
            found.append(_NEEDS_TITLE.fill(platform=platform.title))
    found += [
        _TOO_LONG.fill(what=what, length=n, limit=limit, over=n - limit, platform=platform.title)
        for what, n, limit in sizes
        if n > limit
    ]
    if not platform.links and any(links("\n".join([version.title, *parts]), bare=False)):
        found.append(_NO_LINKS.fill(platform=platform.title))
    return found


def explain(error: ValidationError) -> Phrase:
    """Name each wrong key and what is wrong with it, without repeating its value."""
    found = [_WRONG_KEY.fill(key=one["loc"][-1], why=_why(one)) for one in error.errors()]
    return joined(found)


def _why(fault: Mapping[str, Any]) -> Phrase | str:
    """Our own validators raise a phrase. Pydantic's words have no Chinese."""
    raised = getattr(fault.get("ctx", {}).get("error"), "args", ())
    if raised and isinstance(raised[0], Phrase):
        return _WRONG_VALUE.fill(why=raised[0])
    return str(fault["msg"])


def _read(path: Path) -> Platform:
    import yaml

    why: Phrase | str = _SHAPE
    try:
        front, guidance = split_front_matter(path.read_text(encoding="utf-8-sig"))
        if front and guidance.strip() and isinstance(keys := yaml.safe_load(front), dict):
            rules = _Rules.model_validate({"title": path.stem} | keys)
            return Platform(name=path.stem.lower(), guidance=guidance.strip(), **dict(rules))
    except UnicodeDecodeError:
        why = _NOT_UTF8
    except ValidationError as error:
        why = explain(error)
    # PyYAML lets plain errors out for values such as `2020-13-45` and `!!bool x`.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, RecursionError):
        why = _NOT_YAML
    except OSError as error:
        why = str(error.strerror)
    raise Refused(_BAD_FILE.fill(path=path, why=why), code="bad-platform")
