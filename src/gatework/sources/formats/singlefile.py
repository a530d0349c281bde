"""Pages that SingleFile saved as a ZIP archive, alone or at the end of an HTML, PNG or PDF file.

Each page is an `index.html` beside a `manifest.json`, and its frames are under `frames/N/`. The
"universal" kind differs only in what it adds for a browser: its archive is whole.
"""

import io
import json
import re
import zipfile
import zlib
from dataclasses import replace

from gatework.sources import failures, limits
from gatework.sources.failures import FailureKind, NotRead
from gatework.sources.formats.frames import Frame, read_longest
from gatework.types import Document

_PAGE = re.compile(r"(?P<root>[^/]+/)??(?P<frames>(?:frames/\d+/)*)index\.html")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, NotImplementedError)
_ENCRYPTED_FLAG = 1
_PASSWORD = FailureKind(
    "encrypted",
    "SingleFile saved this page with a password. Open it in your browser, and save it again "
    "without one.",
    "这个网页由 SingleFile 加密保存。请在浏览器中打开，再不带密码重新保存。",
)


def holds_page(data: bytes) -> bool:
    """Tell SingleFile's archive from any other, such as a site's with its own manifest."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            folder = _folders(archive)[0]
            return _is_locked(archive, folder) or "originalUrl" in _manifest(archive, folder)
    except (*_DAMAGE, NotRead):
        return False


def read(data: bytes) -> Document:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            folders = _folders(archive)
            if any(_is_locked(archive, folder) for folder in folders):
                raise _PASSWORD()
            if sum(entry.file_size for entry in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
                megabytes = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
                raise failures.UNPACKS_TOO_LARGE(limit=f"{megabytes} MB")
            page, *frames = (_frame(archive, folder) for folder in folders)
            own = re.compile(rf"{re.escape(folders[0])}[^/]+\.css")
            sheets = [
                _unpacked(archive, name) for name in filter(own.fullmatch, archive.namelist())
            ]
            title = _manifest(archive, folders[0]).get("title", "")
    except _DAMAGE as error:
        raise failures.BROKEN(format="SingleFile") from error
    document = read_longest(page, frames, sheets)
    return replace(document, title=document.title or " ".join(title.split()))


def _folders(archive: zipfile.ZipFile) -> list[str]:
    """Return the folder of the page, and then those of its frames."""
    pages = [found for name in archive.namelist() if (found := _PAGE.fullmatch(name))]
    roots = {page["root"] or "" for page in pages if not page["frames"]}
    if len(roots) != 1:
        raise failures.BROKEN(format="SingleFile")
    return sorted(page[0].removesuffix("index.html") for page in pages)


def _is_locked(archive: zipfile.ZipFile, folder: str) -> bool:
    page, manifest = (archive.getinfo(folder + name) for name in ("index.html", "manifest.json"))
    return bool((page.flag_bits | manifest.flag_bits) & _ENCRYPTED_FLAG)


def _frame(archive: zipfile.ZipFile, folder: str) -> Frame:
    address = _manifest(archive, folder).get("originalUrl", "")
    return Frame(address, _unpacked(archive, f"{folder}index.html"))


def _manifest(archive: zipfile.ZipFile, folder: str) -> dict[str, str]:
    name = f"{folder}manifest.json"
    if archive.getinfo(name).file_size > limits.MAX_FETCHED_BYTES:
        raise failures.BROKEN(format="SingleFile")
    fields = json.loads(_unpacked(archive, name))
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {key: value for key, value in pairs if isinstance(value, str)}


def _unpacked(archive: zipfile.ZipFile, name: str) -> bytes:
    entry = archive.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise failures.BROKEN(format="SingleFile")
    # With no size given, an entry that understates its own would be inflated whole.
    with archive.open(entry) as file:
        return file.read(entry.file_size)
