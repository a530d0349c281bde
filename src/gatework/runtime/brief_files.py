"""Briefs as files, and in batches that one subagent can take.

Agents' file readers cut long lines and large files, so both are kept short here: a long text goes
on in numbered files. English only: models read these.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gatework.agents import pictures
from gatework.agents.messages import Attached
from gatework.plugins.registry.skills import VERIFIER
from gatework.store import write_atomically
from gatework.text import estimate_tokens
from gatework.types import Json, Wait, derive_id

_BATCH_TOKENS, _BATCH_BRIEFS = 80_000, 25
# The least that a host keeps is the 30,000 characters of Claude Code's shell.
_FILE_BYTES, _FILE_LINES, _LINE_CHARS = 29_000, 1500, 1800
# Where a long line is broken, best first: between JSON objects, sentences, words.
_BREAKS = [re.compile(f".+(?:{end})") for end in (r"\},", r"[。！？]|[.!?] ", r"[ ,，]")]

_BATCH = """# A batch of briefs for the {agent}

{who}

Follow the instructions below for each brief by itself, as if you had seen no other. Read no files
but this batch's and the pictures that it names, and run no gatework command. The end of the batch
says where the replies go.

"""
_END = """===== End of the batch =====

Write all the replies to this one file, as UTF-8: {file}
Put each under its own line from this list, and add nothing else. Then say only how many you wrote.

{headings}
"""
REPLY_HEADING = "===== Reply {id} ====="
# Models vary the marks around a heading, and may copy the brief's own.
_HEADING = re.compile(
    r"^[=#*\- \t]*(?:Reply|Brief) ([0-9a-f]{6,})(?: \(\d+ of \d+\))?[=#*\-: \t]*$", re.M | re.I
)
_REPLIES = ".answers.txt"
_ANYONE = "Do no other agent's briefs in this conversation."
_FRESH = (
    "This batch must go to a fresh subagent. If you wrote any of these claims, or saw them being\n"
    "written, stop and say so, unless you have no subagents and will tell the user that."
)


@dataclass(frozen=True)
class Batch:
    """Briefs of one agent, by id. `file` tells a subagent everything; `fresh` wants a new one."""

    agent: str
    file: Path
    briefs: tuple[str, ...]
    fresh: bool

    @property
    def answer_file(self) -> Path:
        """Where all its replies go, each under the line `===== Reply ID =====`."""
        return self.file.with_suffix(_REPLIES)

    def as_json(self) -> dict[str, Json]:
        files = {"file": str(self.file), "answer_file": str(self.answer_file)}
        return vars(self) | files | {"briefs": list(self.briefs)}


def parts_of(wait: Wait) -> tuple[str, str]:
    """Return a brief's instructions and its input. Together they are its `prompt`."""
    prompt, at = wait.detail["prompt"], wait.detail["input_at"]
    return prompt[:at], prompt[at:]


def placed(wait: Wait, run_folder: Path, *, write: bool = True) -> Wait:
    """Return a brief as it is shown: with its files, and without what only checks the reply.

    Its pictures are written here, since what is shown holds only their paths.
    """
    folder = run_folder / "briefs" / wait.detail["agent"]
    kind = "txt" if wait.detail["schema"] == {"type": "string"} else "json"
    detail = {name: value for name, value in wait.detail.items() if name != "check"}
    detail["file"] = str(folder / f"{wait.id}.md")
    detail["answer_file"] = str(folder / f"{wait.id}.answer.{kind}")
    if attached := [Attached(**picture) for picture in detail.pop("attached", ())]:
        if write:
            pictures.write(attached, folder)
        detail["pictures"] = [str(folder / pictures.file_name(picture)) for picture in attached]
        detail["prompt"] += pictures.listing(attached, folder)
    return replace(wait, detail=detail)


def batches_of(waits: Sequence[Wait]) -> list[Batch]:
    """Group the briefs among `waits`, in order, into as few batches as fit a context each."""
    alike: dict[tuple[str, str], list[Wait]] = {}
    for wait in waits:
        if wait.kind == "brief":
            alike.setdefault((wait.detail["agent"], parts_of(wait)[0]), []).append(wait)
    batches = []
    for (agent, _), briefs in sorted(alike.items()):
        folder = Path(briefs[0].detail["file"]).parent
        for ids in _packed(briefs):
            # Named by its briefs, so that no file changes under a subagent that is reading it.
            file = folder / f"batch-{derive_id(ids, length=6)}.md"
            batches.append(Batch(agent, file, ids, fresh=agent == VERIFIER.stem))
    return batches


def hand_out(waits: Sequence[Wait]) -> None:
    """Write each brief among `waits`, and each batch."""
    briefs = {wait.id: wait for wait in waits if wait.kind == "brief"}
    for wait in briefs.values():
        _write(Path(wait.detail["file"]), wait.detail["prompt"])
    for batch in batches_of(waits):
        _write(batch.file, _batch_text(batch, [briefs[id] for id in batch.briefs]))


def reply_files(folder: Path) -> list[Path]:
    """Return those of one agent's batches, past ones too: a batch is renamed as it is answered."""
    return sorted(folder.glob(f"batch-*{_REPLIES}"))


def replies_in(text: str) -> dict[str, str]:
    """Divide a batch's reply file by its headings, so that broken JSON spoils only one reply."""
    _, *parts = _HEADING.split(text)
    return {id.lower(): reply.strip() for id, reply in zip(parts[::2], parts[1::2], strict=True)}


def _packed(briefs: Sequence[Wait]) -> Iterator[tuple[str, ...]]:
    ids: list[str] = []
    tokens = 0
    for wait in briefs:
        size = estimate_tokens(parts_of(wait)[1])
        if ids and (tokens + size > _BATCH_TOKENS or len(ids) == _BATCH_BRIEFS):
            yield tuple(ids)
            ids, tokens = [], 0
        ids.append(wait.id)
        tokens += size
    yield tuple(ids)


def _batch_text(batch: Batch, briefs: Sequence[Wait]) -> str:
    head = _BATCH.format(agent=batch.agent, who=_FRESH if batch.fresh else _ANYONE)
    headings = "\n".join(REPLY_HEADING.format(id=id) for id in batch.briefs)
    end = _END.format(file=batch.answer_file, headings=headings)
    inputs = (
        f"===== Brief {wait.id} ({number} of {len(briefs)}) =====\n\n{parts_of(wait)[1]}\n"
        for number, wait in enumerate(briefs, 1)
    )
    return "".join([head, parts_of(briefs[0])[0], *inputs, end])


def _write(path: Path, text: str) -> None:
    pages = _pages(text)
    paths = [path, *(path.with_suffix(f".{n}.md") for n in range(2, len(pages) + 1))]
    for number, (page, place) in enumerate(zip(pages, paths, strict=True), 1):
        more = number < len(pages)
        onward = f"\n[File {number} of {len(pages)}. Read on in: {paths[number]}]\n" if more else ""
        content = (page + onward).encode()
        if not place.is_file() or place.read_bytes() != content:
            write_atomically(place, content)


def _pages(text: str) -> list[str]:
    pages: list[list[str]] = [[]]
    size = 0
    for line in (short for long in text.rstrip("\n").split("\n") for short in _broken(long)):
        length = len(line.encode()) + 1
        if size + length > _FILE_BYTES or len(pages[-1]) == _FILE_LINES:
            pages.append([])
            size = 0
        pages[-1].append(line)
        size += length
    return ["\n".join(page) + "\n" for page in pages]


def _broken(line: str) -> Iterator[str]:
    while len(line) > _LINE_CHARS:
        found = (pattern.match(line, 0, _LINE_CHARS) for pattern in _BREAKS)
        end = next((match.end() for match in found if match), _LINE_CHARS)
        yield line[:end]
        line = line[end:]
    yield line
