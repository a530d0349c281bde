"""The files that a version points to: its appendices, and whatever it links beside itself."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from gatework import Document, Phrase, Refused
from gatework.text.charset import decode

from .numerals import CHINESE_NUMBER

_SUFFIXES = ("md", "markdown", "txt", "html", "htm", "pdf", "docx", "xlsx", "pptx", "csv", "epub")
_SUFFIX = rf"\.(?:{'|'.join(_SUFFIXES)})"
_APPENDIX = (
    r"(?P<word>(?i:appendix|annex)(?![a-z])|附录|附件)"
    rf"[ _-]?(?P<label>(?:[A-Z]|[IVX]+|\d{{1,2}})(?![A-Za-z\d])|{CHINESE_NUMBER})?"
)
_POINTER = r"(?:\b(?i:see|refer to|in|per)\s+(?i:also\s+)?(?i:the\s+)?|(?:见|参阅|参考)\s*[《「“]?)"
_MENTION = re.compile(_POINTER + _APPENDIX)
_HEADING = re.compile(rf"^[\d. ]*{_APPENDIX}[^\n。]{{0,80}}$", re.MULTILINE)
_NAMED = re.compile(_APPENDIX, re.IGNORECASE)
_NAMED_FILE = re.compile(rf"(?:\b[Ss]ee\s+|见\s*)([\w./-]{{1,200}}{_SUFFIX})(?![A-Za-z])")
_LINK = re.compile(
    rf"""(?:\]\(<?|^\[[^\]\n]+\]:[ \t]*|href=["'])(?![/#])([^:()<>"'#?\n]{{1,200}}{_SUFFIX})"""
    r"""(?=[)>"'#?\s]|$)""",
    re.MULTILINE,
)
_VERSION = re.compile(
    r"(?:(?<![a-z])(?:version|edition|release|v)|版本)[ :：_-]*(\d+(?:\.\d+)*)|(\d+(?:\.\d+)*) ?版",
    re.IGNORECASE,
)
_OPENING_CHARS = 200

_ABSENT = Phrase(
    "{name} refers to it, but no such file lies beside it. Put it there and compare again.",
    "{name} 提到了它，但同一文件夹中没有这个文件。请放入后重新对比。",
)
_AMBIGUOUS = Phrase(
    "{name} refers to it, but several files could be meant: {files}. "
    "Put each version in a folder with its own appendix.",
    "{name} 提到了它，但有多个文件可能是它：{files}。请把每个版本连同其附录放入单独的文件夹。",
)
_OUTSIDE = Phrase(
    "{name} refers to it, but it lies outside that version's folder. Compare it separately.",
    "{name} 提到了它，但它不在该版本所在的文件夹内。请单独对比。",
)


@dataclass(frozen=True)
class Reference:
    """`key` is what the two versions' references to one thing have in common.

    `source` is the file's path, or the words that refer to it. One with a `fault` is not read.
    """

    key: str
    source: str
    fault: Phrase | None = None


def references(document: Document) -> list[Reference]:
    """Return what `document` points to, each file once. Nothing outside its folder is opened."""
    if "://" in document.location:
        return []
    path = Path(document.location)
    found = {one.key: one for one in (_linked(path, link) for link in _links(document))}
    headings = [match for match in _HEADING.finditer(document.text) if match[0][-1] != "."]
    for mention in _MENTION.finditer(document.text):
        key = _key(mention)
        if not any(_answers(key, other) for other in found):
            held = any(h.start() > mention.start() and _answers(key, _key(h)) for h in headings)
            found |= {
                one.key: one for one in _beside(document, mention) if not (held and one.fault)
            }
    return list(found.values())


def version_of(document: Document) -> str:
    """Return the version that a document's opening or its file name gives, if any."""
    return _version(document.text[:_OPENING_CHARS]) or _version(Path(document.location).stem)


def _version(text: str) -> str:
    match = _VERSION.search(text)
    return re.sub(r"(\.0)+$", "", match[1] or match[2]) if match else ""


def _key(match: re.Match[str]) -> str:
    return f"appendix {(match['label'] or '').casefold()}".strip()


def _answers(wanted: str, key: str) -> bool:
    """A bare "the appendix" may be any of them; "Appendix B" is only that one."""
    return key == wanted or key.startswith(f"{wanted} ")


def _links(document: Document) -> list[str]:
    path = Path(document.location)
    links = _NAMED_FILE.findall(document.text)
    is_page = path.suffix.lower() in (".html", ".htm")
    if is_page or document.method == "markdown":
        # The extracted text keeps a link's words and drops its target.
        markup = ""
        with suppress(Refused):  # Its text was read, so only these targets are lost.
            markup = decode(path.read_bytes(), path)
        targets = [unquote(target) for target in _LINK.findall(markup)]
        # A saved page links its whole site, which is no part of the document.
        links += [one for one in targets if not is_page or _NAMED.search(one)]
    return [link for link in links if link.isprintable()]


def _linked(document: Path, link: str) -> Reference:
    path = Path(os.path.normpath(document.parent / link))
    named = _NAMED.search(path.stem)
    key = _key(named) if named else os.path.normpath(link)
    inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(document.parent))
    return Reference(key, str(path), None if inside else _OUTSIDE.fill(name=document.name))


def _beside(document: Document, mention: re.Match[str]) -> list[Reference]:
    path, wanted = Path(document.location), _key(mention)
    words = mention.string[mention.start("word") : mention.end()].strip()
    groups: dict[str, list[Path]] = {}
    for file in sorted(path.parent.glob("[!.~]*")):
        named = _NAMED.search(file.stem)
        if named and file != path and file.suffix[1:].lower() in _SUFFIXES:
            groups.setdefault(_key(named), []).append(file)
    keys = [key for key in groups if _answers(wanted, key)] or list(groups.keys() & {"appendix"})
    if not keys:
        return [Reference(wanted, f"{words} ({path})", _ABSENT.fill(name=path.name))]
    found = []
    for key in keys:
        # Versions that share a folder tell their appendices apart by name.
        files = [file for file in groups[key] if _belongs(file, document)] or groups[key]
        if files[1:]:
            fault = _AMBIGUOUS.fill(name=path.name, files=", ".join(file.name for file in files))
            found.append(Reference(key, f"{words} ({path})", fault))
        else:
            found.append(_linked(path, files[0].name))
    return found


def _belongs(file: Path, document: Document) -> bool:
    version = _version(file.stem)
    if version:
        return version == version_of(document)
    return Path(document.location).stem.casefold() in file.stem.casefold()
