"""The files that come with a request, and the names by which the request may mean them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from gatework.text.file_names import numbered


@dataclass(frozen=True)
class Attachment:
    """A file or a folder. `name` is what the user calls it, if the path does not end in that.

    `modified` is in seconds since 1970. `members` are a folder's files, relative to it, with
    slashes. It is `implied` if the request does not name it.
    """

    path: str
    name: str = ""
    modified: float | None = None
    pasted: bool = False
    members: tuple[str, ...] = ()
    implied: bool = False

    @property
    def called(self) -> str:
        return self.name or PurePath(self.path).name


def name_key(name: str) -> str:
    """Case does not count, nor how a system spells accents and separators."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").rstrip("/").lower()


def own_names(attachments: Sequence[Attachment]) -> dict[str, Attachment]:
    """Give each attachment a name that no other has."""
    named, taken = {}, set()
    for one in {one.path: one for one in attachments}.values():
        path = PurePath(one.path)
        name = next(n for n in numbered(path.stem, path.suffix) if name_key(n) not in taken)
        named[name] = one
        taken.add(name_key(name))
    return named


def by_name(attachments: Sequence[Attachment]) -> dict[str, Attachment]:
    """Return what each name means, by its `name_key`."""
    named: dict[str, Attachment] = {}
    for name, one in (*own_names(attachments).items(), *_other_names(attachments)):
        named.setdefault(name_key(name), one)
    return named


def _other_names(attachments: Sequence[Attachment]) -> Iterator[tuple[str, Attachment]]:
    yield from ((one.called, one) for one in attachments)
    for folder in attachments:
        for member in folder.members:
            file = Attachment(str(PurePath(folder.path, member)))
            yield from ((name, file) for name in (f"{folder.called}/{member}", member, file.called))
    for one in attachments:
        stem = PurePath(one.called).stem
        if not one.pasted and len(stem) > 1 and not re.fullmatch(r"[\d\W]+", stem):
            yield stem, one
