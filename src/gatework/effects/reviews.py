"""What reviewers are shown beside proposals, and their edits."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from gatework.store import Database, Values
from gatework.types import (
    Block,
    Document,
    Draft,
    Edit,
    FailedRedo,
    Highlight,
    Json,
    Mark,
    Phrase,
    Point,
    Review,
)

_IDS_PER_QUERY = 500


@dataclass(frozen=True)
class SourceFile:
    """A source's file as it was read, and its `state` when it last had this `stamp`."""

    location: str
    sha256: str
    stamp: str = ""
    state: Literal["", "changed", "missing"] = ""

    @classmethod
    def among(cls, sources: Iterable[Document]) -> tuple["SourceFile", ...]:
        files = (one for one in sources if one.sha256 and "://" not in one.location)
        return tuple(dict.fromkeys(cls(one.location, one.sha256) for one in files))


@dataclass(frozen=True)
class Heading:
    """What a list of proposals needs, so that it never loads a source's text.

    `counts` has the verified points by verdict. `label` is the category in both languages.
    `doubts` has the doubted points that would land. `files` is None in what 0.1.0 stored.
    """

    effect: str
    title: str
    category: str
    label: Phrase | None
    counts: dict[str, int]
    doubts: list[dict[str, Json]] = field(default_factory=list)
    files: tuple[SourceFile, ...] | None = None
    failed_redo: Json = None

    @classmethod
    def of(cls, draft: Draft) -> "Heading":
        review = draft.review or Review()
        verified = (p for p in review.points if not (p.opinion or p.extract or p.speaker))
        counts = Counter[str](point.verdict for point in verified)
        label = review.categories.get(review.category)
        return cls(
            *(draft.kind, review.title or draft.title, review.category, label, dict(counts)),
            doubts=doubted(point for point in review.points if not point.refused),
            files=SourceFile.among(review.sources),
            failed_redo=review.failed_redo and asdict(review.failed_redo),
        )


def doubted(points: Iterable[Point]) -> list[dict[str, Json]]:
    return [{"point": p.id, "claim": p.claim, "doubts": list(p.doubts)} for p in points if p.doubts]


class Reviews:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._values = Values(db)
        self._pending: dict[str, Heading] = {}

    def put(self, proposal: str, draft: Draft) -> None:
        """Call this in the transaction that records the proposal."""
        review = draft.review or Review()
        shown = (self._values.dump(asdict(one)) for one in (Heading.of(draft), review))
        self._db.execute(
            "INSERT INTO reviews (proposal, heading, review, searchable) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (proposal) DO UPDATE SET heading = excluded.heading,"
            " review = excluded.review, searchable = excluded.searchable",
            (proposal, *shown, int(review.searchable and draft.kind == "file")),
        )

    def get(self, proposal: str) -> Review:
        row = self._db.one("SELECT review FROM reviews WHERE proposal = ?", (proposal,))
        if row is None:
            return Review()
        fields = self._values.load(row["review"])
        fields["points"] = [_point(one) for one in fields["points"]]
        fields["sources"] = [_document(one) for one in fields["sources"]]
        fields["categories"] = {key: Phrase(**one) for key, one in fields["categories"].items()}
        if failed := fields.get("failed_redo"):
            fields["failed_redo"] = FailedRedo(**failed | {"wrote": tuple(failed["wrote"])})
        return Review(**fields)

    def heading(self, proposal: str) -> Heading | None:
        return self.headings([proposal]).get(proposal)

    def headings(self, proposals: Sequence[str]) -> dict[str, Heading]:
        found = {}
        for start in range(0, len(proposals), _IDS_PER_QUERY):
            some = proposals[start : start + _IDS_PER_QUERY]
            marks = ", ".join("?" * len(some))
            query = f"SELECT proposal, heading FROM reviews WHERE proposal IN ({marks})"
            for row in self._db.query(query, some):
                found[row["proposal"]] = self._heading(row["heading"])
        return found

    def keep_files(self, looks: Mapping[str, tuple[SourceFile, ...]]) -> None:
        """Record the latest look at each proposal's files."""
        if not looks:
            return
        with self._db.transaction():
            for id, heading in self.headings([*looks]).items():
                text = self._values.dump(asdict(replace(heading, files=looks[id])))
                self._db.execute("UPDATE reviews SET heading = ? WHERE proposal = ?", (text, id))

    def pending(self) -> dict[str, Heading]:
        """Return the heading of each proposal that waits, by its id."""
        rows = self._db.query(
            "SELECT proposal, heading FROM reviews"
            " WHERE proposal IN (SELECT id FROM proposals WHERE state = 'pending')"
        )
        # The queue is asked for whenever a run moves, and nearly all of it is as it was.
        known, texts = self._pending, (row["heading"] for row in rows)
        self._pending = loaded = {text: known.get(text) or self._heading(text) for text in texts}
        return {row["proposal"]: loaded[row["heading"]] for row in rows}

    def keep_edit(self, proposal: str, edit: Edit) -> None:
        with self._db.transaction():
            text = self._values.dump(asdict(edit))
            self._db.execute("UPDATE reviews SET edit = ? WHERE proposal = ?", (text, proposal))

    def edit(self, proposal: str) -> Json:
        """Return the edit with which a proposal was sent back, as JSON, or None."""
        row = self._db.one("SELECT edit FROM reviews WHERE proposal = ?", (proposal,))
        return self._values.load(row["edit"]) if row else None

    def _heading(self, text: str) -> Heading:
        fields = self._values.load(text)
        if fields.get("files") is not None:
            fields["files"] = tuple(SourceFile(**one) for one in fields["files"])
        return Heading(**fields | {"label": fields["label"] and Phrase(**fields["label"])})


def _point(fields: dict[str, Json]) -> Point:
    return replace(Point(**fields), doubts=tuple(fields.get("doubts", ())))


def _document(fields: dict[str, Json]) -> Document:
    parts = {"marks": Mark, "gaps": Phrase, "blocks": Block, "highlights": Highlight}
    made: Json = {
        name: tuple(kind(**one) for one in fields.get(name, ())) for name, kind in parts.items()
    }
    return Document(**fields | made | {"tags": tuple(fields["tags"])})
