"""A library as skills, agents and `search` use it. It knows nothing of workflows."""

import asyncio
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TypeVar

from gatework.library import contents, reading, related, retrieval
from gatework.library.contents import Unread, Written
from gatework.library.embedding import Embedding
from gatework.library.index import Index, opened
from gatework.library.meaning import Meaning, Reach
from gatework.library.question import Question
from gatework.library.update import Update
from gatework.library.word_search import Hit, WordSearch
from gatework.sources import Reader, recheck
from gatework.store import Database
from gatework.types import (
    Document,
    Found,
    Language,
    Passage,
    Phrase,
    Related,
    derive_id,
    spoken_language,
)
from gatework.types.delays import delayed

_T = TypeVar("_T")
FOLDER = "library"
# The number changes with the way in which texts are cut into passages and tokens.
_FORMAT = 3
_POLL_SECONDS = 0.05
_BUSY = Phrase(
    "Another Gatework process is indexing the library. Waiting for it.",
    "另一个 Gatework 进程正在为资料库建立索引，等待其完成。",
)
_ALL = Phrase("Searched by meaning: 100%.", "语义搜索覆盖：100%。")
_SOME = Phrase(
    "Searched by meaning: {share:.0%}. The rest is being prepared in the background, and until "
    "then is found by its words alone. `gatework index` waits for it.",
    "语义搜索覆盖：{share:.0%}。其余部分正在后台准备，在此之前只能按字词找到。"
    "`gatework index` 会等它完成。",
)
_FAILED = Phrase("Searched by meaning: {share:.0%}. {cause}", "语义搜索覆盖：{share:.0%}。{cause}")
_WORDS_ONLY = Phrase(
    "Searched by meaning: 0%, so words do not find the other language. "
    "That search is turned off, or the verify extra is not installed.",
    "语义搜索覆盖：0%，因此无法用一种语言找到另一种语言的内容。"
    "语义搜索已关闭，或尚未安装 verify 扩展。",
)


@dataclass(frozen=True)
class Coverage:
    """What a library holds. `by_meaning` is the share of its passages that have vectors.

    `notice` says that in words. `folders` are where its files were looked for, and `vault` is
    where new notes go.
    """

    files: int
    passages: int
    folders: list[str]
    vault: str
    languages: list[Language]
    unread: list[Unread]
    by_meaning: float
    notice: Phrase


class Libraries:
    """The libraries of one home. `vault` is the setting, and may be empty."""

    def __init__(
        self, home: Path, db: Database, reader: Reader, vault: str, embedding: Embedding | None
    ) -> None:
        self.home, self.db, self.reader, self.vault = home, db, reader, vault
        # A meaning keeps its vectors in memory from one question to the next.
        self.meaning_of = lru_cache(maxsize=2)(
            lambda file: Meaning(file, embedding) if embedding else None
        )

    def of(self, places: Sequence[str] = ()) -> "Library":
        """Return the library of these files and folders, or with none, the user's own."""
        return Library(self, sorted(set(places)))

    def vaults(self, start: Path = Path()) -> list[str]:
        """Return the vault, and then the other folders that notes have landed in."""
        return contents.vaults_of(self.vault, Written(self.db).vaults(), start)

    def open_file(self, path: str) -> reading.OpenFile:
        """Read a file of the user's own library, or one that a proposal landed. This blocks."""
        written = Written(self.db)
        return reading.open_file(
            path, contents.list_vaults(self.vault, written, self.home), written
        )

    def recent(self, limit: int) -> list[reading.Recent]:
        """Return the files of the user's own library that changed last. This blocks."""
        return reading.recent(contents.list_vaults(self.vault, Written(self.db), self.home), limit)


class Library:
    """The vault's Markdown files and the sources behind its notes, or the files that were named."""

    def __init__(self, libraries: Libraries, places: Sequence[str]) -> None:
        self._shared, self._places = libraries, places
        self.name = f"in-{derive_id(places)}" if places else "vault"
        self._file = libraries.home / FOLDER / f"{self.name}-{_FORMAT}.db"
        self._meaning: Meaning | None = libraries.meaning_of(self._file)

    async def update(self, *, wait: bool = False) -> Coverage:
        """Follow what has changed. Missing vectors are left to the background, unless `wait`."""
        return await self._with_vectors(await self._update_words(), wait=wait)

    async def prepare(self, folder: Path) -> None:
        """Follow what has changed, by words alone, with `folder` counted as a vault."""
        await self._update_words([os.path.abspath(folder)])  # noqa: PTH100

    async def related(
        self, document: Document, gist: str, *, within: Path, limit: int = 3
    ) -> list[Related]:
        """Return the Markdown files in `within` that are on a new note's subject, best first.

        `gist` is that note's title, summary and points. Call `prepare` first.
        """
        if not self._file.exists():
            return []
        return await self._read(lambda index: related.find(index, document, gist, within, limit))

    async def sentences(self, note: Related) -> list[str]:
        """Return a file's sentences as it has them. A note's points are a model's wording."""
        if not self._file.exists():
            return []
        return await self._read(lambda index: list(related.sentences_of(index, note.path)))

    async def search(self, question: str, *, earlier: str = "", limit: int = 8) -> Found:
        """Find what may answer `question`, which may follow on from `earlier` ones."""
        asked = Question.of(question, earlier)
        return await self._read(lambda index: retrieval.find(index, asked, self._meaning, limit))

    async def find_words(self, text: str, limit: int) -> tuple[list[Hit], Coverage]:
        """Update, and do what `gatework search` does. Only a search that fails loads the model."""
        coverage, language = await self._update_words(), spoken_language()
        if hits := await self.find_indexed(text, limit):
            return hits, coverage
        coverage, meaning = await self._with_vectors(coverage, wait=False), self._meaning
        near = await self._read(
            lambda index: WordSearch(index, text, language).near(meaning, limit)
        )
        return near, coverage

    async def find_indexed(self, text: str, limit: int) -> list[Hit]:
        """Find the texts that have every word, without looking for files that have changed."""
        language = spoken_language()
        return await self._read(lambda index: WordSearch(index, text, language).exact(limit))

    async def around(self, passage: Passage, *, limit: int = 5) -> list[Passage]:
        """Return the passage before this one in its source, and those that follow it."""
        return await self._read(lambda index: retrieval.around(index, passage, limit))

    async def document(self, passage: Passage) -> Document | None:
        """Return the whole text that a passage is from, unless it has left the library."""

        def read(index: Index) -> Document | None:
            part = retrieval.part_of(index, passage)
            return None if part is None else index.document(part)

        document = await self._read(read)
        return document if document and document.location == passage.source else None

    async def caution(self, passage: Passage) -> Phrase | None:
        """Say if the source behind a note has changed or gone since the note was made."""
        document = await self.document(passage) if passage.note else None
        return await asyncio.to_thread(recheck, document) if document else None

    async def _read(self, work: Callable[[Index], _T]) -> _T:
        if not self._file.exists():
            await self._update_words()

        def read() -> _T:
            with opened(self._file) as index:
                # One state of the index, whoever writes meanwhile.
                index.db.execute("BEGIN")
                return work(index)

        return await asyncio.to_thread(read)

    async def _update_words(self, also: Sequence[str] = ()) -> Coverage:
        with delayed(_BUSY, 2, unless=lambda: is_held):
            while True:
                with self._shared.db.lock_here(f"library-{self.name}") as is_held:
                    if is_held:
                        update = await asyncio.to_thread(self._update, also)
                        unread = await update.run()
                        break
                await asyncio.sleep(_POLL_SECONDS)
        sizes = await self._read(Index.sizes)
        files, vaults = len(update.listing.stamps), update.listing.vaults
        folders, languages = list(self._places or vaults), [key for key in sizes if sizes[key]]
        return Coverage(
            files, sum(sizes.values()), folders, vaults[0], languages, unread, 0.0, _WORDS_ONLY
        )

    def _update(self, also: Sequence[str]) -> Update:
        shared, written = self._shared, Written(self._shared.db)
        if self._places:
            vaults = contents.vaults_of(shared.vault, written.vaults())
            listing = contents.list_places(self._places, vaults, shared.home)
        else:
            listing = contents.list_vaults(shared.vault, written, shared.home, also)
        older = (self._file.parent.glob(f"{self.name}-{number}.*") for number in range(_FORMAT))
        # The first is the index of release 0.1.0.
        for file in chain([shared.home / "search-1.db"], *older):
            with suppress(OSError):
                file.unlink()
        with suppress(OSError):
            # `prune` goes by when it was last used.
            os.utime(self._file)
        return Update(self._file, listing, written, shared.reader)

    async def _with_vectors(self, coverage: Coverage, *, wait: bool) -> Coverage:
        if self._meaning is None:
            return coverage
        reach = await (
            self._meaning.complete() if wait else asyncio.to_thread(self._meaning.catch_up)
        )
        return replace(coverage, by_meaning=reach.share, notice=_notice(reach))


def unused_files(home: Path, before: float) -> list[Path]:
    """Return the files of the indexes that `--in` made, and that were last used before a time."""
    old = [file for file in (home / FOLDER).glob("in-*.db") if file.stat().st_mtime < before]
    return [path for file in old for path in file.parent.glob(f"{file.stem}.*")]


def _notice(reach: Reach) -> Phrase:
    if reach.share == 1:
        return _ALL
    # Rounded down, so that it is never 100% with some missing.
    return (_FAILED if reach.failure else _SOME).fill(
        share=int(reach.share * 100) / 100, cause=reach.failure
    )
