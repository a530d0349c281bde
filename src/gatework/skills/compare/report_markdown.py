"""A comparison as Markdown."""

from collections.abc import Iterable, Iterator

from gatework.text.markdown import escape

from .findings import Comparison
from .report_outline import ListedChange, Outline, outline


def markdown(comparison: Comparison) -> str:
    """Return the report. What could not be read comes first, and quoted text stays text."""
    return "\n\n".join(_blocks(comparison, outline(comparison))) + "\n"


def _blocks(comparison: Comparison, report: Outline) -> Iterator[str]:
    words, colon = report.words, report.words["colon"]
    doubted = f"**{words['doubt']}**{colon}"
    yield f"# {words['title']}"
    if report.unread:
        yield f"## {words['unread']}"
        yield _list(f"{item.source}{colon}{item.reason}" for item in report.unread)
    yield from report.result
    yield _list(
        [
            f"{words['old']}{colon}{report.files[0]}",
            f"{words['new']}{colon}{report.files[1]}",
            report.maker,
        ]
    )
    if report.warnings:
        yield from (f"## {words['warnings']}", _list(report.warnings))
    if comparison.question:
        yield f"## {words['question']}"
        yield from (f"> {escape(comparison.question)}", escape(report.answer))
    for title, entries in report.sections.items():
        yield f"## {title}"
        for entry in entries:
            yield from _entry(entry, colon, doubted)
    if report.renumbered:
        yield from (f"## {words['renumbered']}", words["as_before"], _list(report.renumbered))
    if report.shared:
        yield from (f"## {words['shared']}", words["selection"])
    for shared, verdict in report.shared:
        notes = " · ".join(filter(None, (verdict, shared.place)))
        line = f"- {escape(shared.summary)}" + (f" ({escape(notes)})" if notes else "")
        repeats = shared.quote in shared.summary
        yield line if repeats else f"{line}\n  > {escape(shared.quote)}"
        yield from (f"  {doubted}{escape(doubt)}" for doubt in shared.doubts)


def _entry(entry: ListedChange, colon: str, doubted: str) -> Iterator[str]:
    change = entry.change
    yield f"### {entry.number}. {escape(entry.heading)}"
    yield escape(" · ".join(filter(None, (*entry.tags.values(), change.reason, change.source))))
    yield from (doubted + escape(doubt) for doubt in change.doubts)
    for side, tag in zip(entry.sides, ("del", "ins"), strict=True):
        if side.pieces:
            place = f" ({escape(side.place)})" if side.place else ""
            quote = "".join(_piece(text, tag if changed else "") for text, changed in side.pieces)
            yield f"> **{side.name}**{place}{colon}{quote}"


def _piece(text: str, tag: str) -> str:
    # Tags, because ** and ~~ do not take effect between Chinese characters and punctuation.
    if tag:
        return f"<{tag}>{escape(text)}</{tag}>"
    return (
        " " * text[0].isspace() + escape(text) + " " * (text[-1].isspace() and not text.isspace())
    )


def _list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)
