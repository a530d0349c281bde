"""What a reviewer is told before and after a yes: doubts, changed sources and a failed redo.

They are added to a wait's detail when it is read, since a source can change at any time. None of
them blocks an approval.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from stat import S_ISREG

from gatework.effects.reviews import Heading, Reviews, SourceFile
from gatework.text.verdicts import doubt_lines
from gatework.types import Json, Language, Phrase, Wait

KEYS = ("doubts", "changed_sources", "failed_redo")
_SOURCES = {
    "changed": Phrase(
        "{source} has changed since it was read. This rests on its earlier text.",
        "{source} 在读取之后已被修改。这里依据的是先前的文字。",
    ),
    "missing": Phrase(
        "{source} was moved, deleted or locked since it was read. This rests on its earlier text.",
        "{source} 在读取之后已被移动、删除或锁定。这里依据的是先前的文字。",
    ),
}
_NOT_EDITED = Phrase(
    "Your edit could not be checked, so this is the version from before it. {error}",
    "你的修改未能核查，这里仍是修改前的版本。{error}",
)
_NOT_REDONE = Phrase(
    "This could not be redone, so it is the version from before your feedback. {error}",
    "未能重做，这里仍是你提意见之前的版本。{error}",
)
_WROTE = Phrase("You wrote: {text}", "你写的是：{text}")
_POINT = Phrase("Point {point}: {claim}", "要点 {point}：{claim}")


class Cautions:
    """`is_here` says whether a run's files are on this machine. Another's cannot be looked at."""

    def __init__(self, reviews: Reviews, is_here: Callable[[str], bool]) -> None:
        self._reviews = reviews
        self._is_here = is_here

    def added(self, waits: Sequence[Wait]) -> list[Wait]:
        """Return the waits with their cautions, those with doubts first."""
        found = self.of({wait.id: wait.run for wait in waits if wait.kind == "approval"})
        told = (replace(w, detail=w.detail | found[w.id]) if w.id in found else w for w in waits)
        return sorted(told, key=lambda wait: "doubts" not in wait.detail)

    def of(self, runs: Mapping[str, str]) -> dict[str, dict[str, Json]]:
        """Given the run of each proposal, return the cautions of those that have any."""
        is_here, look = cache(self._is_here), cache(_looked_at)
        found, looks = {}, {}
        for id, heading in self._reviews.headings([*runs]).items():
            files: tuple[SourceFile, ...] = ()
            if is_here(runs[id]):
                files = tuple(map(look, self._files(id, heading)))
                if files != heading.files:
                    looks[id] = files
            changed = [{"source": one.location, "state": one.state} for one in files if one.state]
            values = zip(KEYS, (heading.doubts, changed, heading.failed_redo), strict=True)
            if cautions := {key: value for key, value in values if value}:
                found[id] = cautions
        self._reviews.keep_files(looks)
        return found

    def _files(self, proposal: str, heading: Heading) -> tuple[SourceFile, ...]:
        if heading.files is None:
            return SourceFile.among(self._reviews.get(proposal).sources)
        return heading.files


def _looked_at(file: SourceFile) -> SourceFile:
    """A file is read again only if its size, times or identity differ from the last look."""
    with suppress(OSError, ValueError):
        # Making a Path for each of thousands of sources would double the time.
        status = os.stat(file.location)  # noqa: PTH116
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        if stamp == file.stamp:
            return file
        # Opening a pipe could wait for ever.
        if S_ISREG(status.st_mode):
            with Path(file.location).open("rb") as opened:
                same = hashlib.file_digest(opened, "sha256").hexdigest() == file.sha256
            return replace(file, stamp=stamp, state="" if same else "changed")
    # With no stamp, since a lock can end without a trace in it.
    return replace(file, stamp="", state="missing")


def caution_lines(detail: Mapping[str, Json], language: Language) -> list[str]:
    """Say the cautions in a wait's detail, or in one of a run's `approved_with`."""
    lines = [*failed_redo_lines(detail, language), *source_lines(detail, language)]
    for point in detail.get("doubts", ()):
        lines.append(_POINT.say(language, point=point["point"], claim=point["claim"]))
        lines += [f"  {line}" for line in doubt_lines(point["doubts"], language)]
    return lines


def source_lines(detail: Mapping[str, Json], language: Language) -> list[str]:
    changed: Iterable[Json] = detail.get("changed_sources", ())
    return [_SOURCES[one["state"]].say(language, source=one["source"]) for one in changed]


def failed_redo_lines(detail: Mapping[str, Json], language: Language) -> list[str]:
    if not (failed := detail.get("failed_redo")):
        return []
    said = (_NOT_EDITED if failed["edit"] else _NOT_REDONE).say(language, error=failed["error"])
    return [said, *(_WROTE.say(language, text=text) for text in failed["wrote"])]
