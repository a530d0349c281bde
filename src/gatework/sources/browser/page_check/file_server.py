"""Answers a page's requests from its files. Nothing else can be reached."""

import mimetypes
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from gatework.sources.browser.page_check import messages
from gatework.types import Json, Phrase

_ORIGIN = "https://site.invalid/"
# Below the top, as on most static hosts, so that a path from `/` shows as broken.
ROOT = f"{_ORIGIN}site/"
_NETWORK = ("http", "https", "ws", "wss", "ftp", "file")


@dataclass(frozen=True)
class Site:
    files: Mapping[str, bytes]

    def address(self, path: str) -> str:
        return ROOT + quote(path)

    def path(self, url: str) -> str | None:
        """Return the file that `url` names, if there is one."""
        if not url.startswith(ROOT):
            return None
        path = unquote(urlsplit(url).path).removeprefix("/site/")
        index = f"{path.rstrip('/')}/index.html".lstrip("/")
        return next((one for one in (path, index) if one in self.files), None)

    def broken(self, links: list[Json], page: str) -> Iterator[tuple[str, Phrase]]:
        """Yield the place and fault of each link into the site that leads nowhere."""
        for link in links:
            if not link["url"].startswith(_ORIGIN):
                continue
            path, anchor = self.path(link["url"]), unquote(urlsplit(link["url"]).fragment)
            if path is None:
                yield link["where"], missing(link["url"])
            elif anchor not in ("", "top") and not anchor.startswith(":~:"):
                named = rf"""\b(id|name)\s*=\s*["']?{re.escape(anchor)}["'\s>]""".encode()
                other = path != page and (
                    not path.endswith(".html") or re.search(named, self.files[path])
                )
                if not (other or (path == page and link["anchored"])):
                    yield link["where"], messages.NO_ANCHOR.fill(path=path, anchor=anchor)


def is_foreign(url: str) -> bool:
    return url.partition(":")[0] in _NETWORK and not url.startswith(_ORIGIN)


def shown(text: str) -> str:
    """Return `text` with the site's addresses as paths."""
    return text.replace(ROOT, "").replace(_ORIGIN, "/")


def missing(url: str) -> Phrase:
    words = messages.MISSING if url.startswith(ROOT) else messages.OUTSIDE
    return words.fill(path=unquote(shown(url)))


def blocked(url: str) -> Phrase:
    return messages.FOREIGN.fill(url=url[:200])


def content_type(path: str) -> str:
    # A table of its own: on Windows, the shared one follows the registry, which may be wrong.
    return mimetypes.MimeTypes().guess_type(path)[0] or "application/octet-stream"
