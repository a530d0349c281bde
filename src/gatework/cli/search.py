"""The commands that search the library, and that bring its index up to date."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from gatework.cli.session import Session
from gatework.types import Phrase

if TYPE_CHECKING:
    from gatework.library import Hit

Within = Annotated[
    list[str] | None,
    typer.Option(
        "--in", metavar="PATH", help="Use this file or folder as the library. Repeatable."
    ),
]
_KINDS = {
    "note": Phrase("{title}  (note{match})", "{title}（笔记{match}）"),
    "source": Phrase("{title}  (source{match})", "{title}（原文{match}）"),
}
_MATCHES = {
    "all": Phrase("", ""),
    "some": Phrase(", some of the words", "，含部分字词"),
    "meaning": Phrase(", by meaning", "，语义相近"),
}
_WHERE = Phrase("  {file}, {place}", "  {file}，{place}")
_NOTHING = Phrase("No note or source has these words.", "笔记及其原文中没有找到这些词。")
_NOT_ALL = Phrase(
    "Nothing has all of these words. These come nearest:",
    "没有同时包含这些词的内容。以下是最接近的：",
)
_UNREAD = Phrase("Not searched: {source}: {reason}", "未搜索：{source}：{reason}")
_SOME_UNREAD = Phrase(
    "Files not searched, or not all of them: {count}. `gatework index` lists them.",
    "有 {count} 个文件未被搜索或未被完整搜索。`gatework index` 会列出它们。",
)
_HOLDS = Phrase(
    "Indexed in {folders}: {files:,} files, {passages:,} passages.",
    "已为 {folders} 建立索引：{files:,} 个文件，{passages:,} 个段落。",
)


def search(
    session: Session,
    text: Annotated[list[str], typer.Argument(help="The words to find, in any order.")],
    limit: Annotated[
        int, typer.Option(min=1, max=200, metavar="N", help="The most results to show.")
    ] = 20,
    within: Within = None,
) -> None:
    """Find words in your notes and in their sources."""
    from gatework.api import search as library
    from gatework.api.blocking import wait_for

    out = session.out
    searching = library.search(session.home, " ".join(text), limit=limit, within=within or ())
    hits, coverage = wait_for(session.gatework, searching)
    is_exact = bool(hits) and hits[0].match == "all"
    if out.as_json:
        out.json([asdict(hit) for hit in hits])
    else:
        if not is_exact:
            out.say(_NOT_ALL if hits else _NOTHING)
        for number, hit in enumerate(hits):
            if number or not is_exact:
                out.say()
            _show(session, hit)
    if not is_exact and coverage.by_meaning < 1 and coverage.passages:
        out.warn(coverage.notice)
    if coverage.unread:
        out.warn(_SOME_UNREAD, count=len({one.source for one in coverage.unread}))


def index(session: Session, within: Within = None) -> None:
    """Bring the library's index up to date, and wait for its search by meaning."""
    out = session.out
    coverage = session.gatework.index(within or ())
    unread = [
        {"source": one.source, "reason": one.reason.say(out.language)} for one in coverage.unread
    ]
    if out.as_json:
        out.json(asdict(coverage) | {"unread": unread, "notice": coverage.notice.say(out.language)})
        return
    for one in unread:
        out.say(_UNREAD, **one)
    folders = ", ".join(coverage.folders)
    out.say(_HOLDS, folders=folders, files=coverage.files, passages=coverage.passages)
    out.say(coverage.notice)


def _show(session: Session, hit: "Hit") -> None:
    out = session.out
    out.say(_KINDS[hit.kind], title=hit.title, match=_MATCHES[hit.match])
    out.say(_WHERE.fill(file=hit.file, place=hit.place) if hit.place else f"  {hit.file}")
    out.say(f"  {hit.snippet}")
