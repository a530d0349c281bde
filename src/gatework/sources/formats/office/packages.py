"""A ZIP package of XML parts, as Office, OpenDocument and EPUB files are."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import unquote

import anydoc
from lxml import etree

from gatework.sources import failures, limits, line_wraps, metadata
from gatework.types import Phrase

# With less text than a caption for each picture, the pictures carry the content.
_CAPTION_COLUMNS = 100
_EMPTY_ZIP = b"PK\x05\x06" + bytes(18)
_MEDIA = re.compile(r"(^|/)(media|embeddings|fonts|Pictures|ObjectReplacements)/")
# Both limits are the parser's.
_MAX_PART_BYTES = 128 * limits.MEGABYTE
_MAX_DEPTH = 256
TOO_DEEP = failures.FailureKind(
    "too_large",
    "Lists, tables or shapes are nested past the limit of {limit} levels of markup. "
    "Flatten them, or export the file as a PDF.",
    "列表、表格或形状的嵌套超过了 {limit} 层标记的上限。请减少嵌套，或导出为 PDF。",
)
MOSTLY_PICTURES = Phrase(
    "The file is mostly pictures ({count}), and what they show was not read.",
    "文件主要是图片（{count} 张），图片中的内容未读取。",
)


class Relation(NamedTuple):
    kind: str
    name: str


class Package:
    """The parts of a ZIP file that is within the limit. Any other file has no parts."""

    def __init__(self, data: bytes) -> None:
        self.zip = zipfile.ZipFile(io.BytesIO(data if data[:2] == b"PK" else _EMPTY_ZIP))
        entries = self.zip.infolist()
        if sum(entry.file_size for entry in entries) > limits.MAX_UNPACKED_BYTES:
            megabytes = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
            raise failures.UNPACKS_TOO_LARGE(limit=f"{megabytes} MB")
        if any(entry.flag_bits & 1 for entry in entries):
            raise failures.ENCRYPTED()
        self.names = set(self.zip.namelist()) - {""}
        self.changed: dict[str, bytes] = {}
        self.damaged: set[str] = set()

    def xml(self, name: str) -> etree._Element:
        """Return a part's root, which is empty if there is no such part."""
        return self._parsed(name)[0]

    def whole(self, name: str) -> etree._Element:
        """Return the root of a part that holds text, and note it if any of that is lost."""
        if name in self.names and self.zip.getinfo(name).file_size > _MAX_PART_BYTES:
            megabytes = _MAX_PART_BYTES // limits.MEGABYTE
            raise failures.UNPACKS_TOO_LARGE(limit=f"{name}: {megabytes} MB")
        root, errors = self._parsed(name)
        if any("depth" in error for error in errors):
            raise TOO_DEEP(limit=_MAX_DEPTH)
        if errors or root.tag == "none":
            self.damaged.add(name)
        return root

    @contextmanager
    def edited(self, name: str) -> Iterator[etree._Element]:
        """Yield the whole of a part, to be changed in the copy."""
        root = self.whole(name)
        yield root
        if root.tag != "none":
            self.changed[name] = etree.tostring(root, encoding="utf-8")

    def copy(self, changed: Mapping[str, bytes] | None = None) -> bytes:
        """Return the package with its changes, and with these."""
        # Pictures and films are most of a file's size, and only their presence matters.
        parts = dict.fromkeys(filter(_MEDIA.search, self.names), b"")
        parts |= self.changed | dict(changed or {})
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as target:
            for name in sorted(self.names | parts.keys()):
                target.writestr(name, parts[name] if name in parts else self.zip.read(name))
        return copy.getvalue()

    def related(self, name: str) -> dict[str, Relation]:
        """Return the parts that a part refers to, by their ids. "" is the package itself."""
        folder, file = posixpath.split(name)
        found = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")).iterfind("*"):
            if link.get("TargetMode") != "External":
                path = posixpath.join("/", folder, unquote(link.get("Target", "")))
                kind = link.get("Type", "").rpartition("/")[2]
                found[link.get("Id", "")] = Relation(kind, posixpath.normpath(path).lstrip("/"))
        return found

    def part(self, owner: str, kind: str, usual: str = "") -> str:
        """Name the part of this kind that `owner` refers to, or else its usual one, or nothing."""
        names = [link.name for link in self.related(owner).values() if link.kind == kind]
        names.append(posixpath.join(posixpath.dirname(owner), usual))
        return next((name for name in names if name in self.names and name[-1] != "/"), "")

    def property(self, name: str) -> str:
        root = self.xml("meta.xml" if "meta.xml" in self.names else "docProps/core.xml")
        return metadata.meant(root.findtext(f".//{{*}}{name}") or "")

    def _parsed(self, name: str) -> tuple[etree._Element, list[str]]:
        content = self.changed.get(name) or (self.zip.read(name) if name in self.names else b"")
        parser = etree.XMLParser(
            resolve_entities=False, recover=True, remove_comments=True, remove_pis=True
        )
        root: etree._Element | None = None
        # It recovers from anything but a part that begins with a zero byte.
        with suppress(etree.XMLSyntaxError):
            root = etree.fromstring(content or b"<none/>", parser)
        errors = [error.message for error in parser.error_log.filter_from_fatals()]
        return etree.Element("none") if root is None else root, errors


@contextmanager
def opened(data: bytes, label: str) -> Iterator[Package]:
    """Open a package, and turn what goes wrong while reading it into `NotRead`."""
    try:
        yield Package(data)
    except anydoc.EncryptedError as error:
        raise failures.ENCRYPTED() from error
    except anydoc.ResourceLimitError as error:
        if error.limit == "max_xml_depth":
            raise TOO_DEEP(limit=_MAX_DEPTH) from error
        raise failures.UNPACKS_TOO_LARGE(limit=error.limit) from error
    # lxml reads a damaged name or namespace, but raises the last when asked to write one.
    except (anydoc.ConvertError, zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise failures.BROKEN(format=label) from error


def outweigh(pictures: int, text: str) -> bool:
    allowed = pictures * _CAPTION_COLUMNS
    return line_wraps.width(text[:allowed]) < allowed
