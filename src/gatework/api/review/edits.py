"""A reviewer's edit, held against what they were shown."""

from collections.abc import Mapping
from dataclasses import replace

from gatework.types import Edit, Json, Phrase, Point, Refused, Review

_MOST_CLAIM_CHARS = 2000
_MOST_TEXT_CHARS = 50_000
_NOT_EDITABLE = Phrase(
    "This cannot be edited. Reject it with feedback instead.", "此项不能编辑。请驳回并写明意见。"
)
_ONLY_POINTS = Phrase(
    "This is edited point by point, not as one text. Edit it in the console (`gatework serve`), "
    "or reject it with feedback.",
    "此项只能逐条修改要点，不能整篇替换。请在控制台（`gatework serve`）中修改，或驳回并写明意见。",
)
_SHAPE = Phrase(
    "Give an edit as text, or as a mapping with `text` or `points`.",
    "修改应是一段文本，或含 `text` 或 `points` 的映射。",
)
_POINTS = Phrase(
    "An edit lists the points to keep, each with its `id` and `claim`. To keep none, reject it.",
    "修改应列出要保留的要点，每条含 `id` 和 `claim`。若一条都不保留，请直接驳回。",
)
_NO_POINT = Phrase(
    "The point {id!r} is unknown or repeated. Name each of these at most once: {ids}.",
    "要点 {id!r} 不存在或重复。以下编号各限用一次：{ids}。",
)
_WORDING = Phrase(
    "Give `{name}` as text of 1 to {most} characters.", "`{name}` 应为 1 到 {most} 个字符的文本。"
)
_CATEGORY = Phrase(
    "There is no category {name!r}. Choose one of: {names}.", "没有分类 {name!r}。可选：{names}。"
)


def editable_text(review: Review) -> str:
    """Return the text that an edit starts from. Refuses a proposal that has none."""
    if review.editable != "text":
        raise Refused(_ONLY_POINTS if review.editable else _NOT_EDITABLE, code="bad-edit")
    return review.text


def checked(given: str | Mapping[str, Json], review: Review) -> Edit:
    """Return the edit that `given` asks for. What it does not mention stays as it is."""
    if isinstance(given, str):
        editable_text(review)
        given = {"text": given}
    if not isinstance(given, Mapping):
        raise Refused(_SHAPE, code="bad-edit")
    if not review.editable:
        raise Refused(_NOT_EDITABLE, code="bad-edit")
    category = given.get("category") or review.category
    if category not in (review.category, *review.categories):
        raise Refused(
            _CATEGORY.fill(name=category, names=", ".join(review.categories)), code="bad-edit"
        )
    edit = Edit(list(review.points), category, review.text, review.context)
    if review.editable == "text":
        return replace(edit, text=_words(given, "text", _MOST_TEXT_CHARS))
    listed = given.get("points")
    if listed is None and given.get("category"):
        return edit
    if not (isinstance(listed, list) and listed and all(isinstance(p, dict) for p in listed)):
        raise Refused(_POINTS, code="bad-edit")
    shown, points = {point.id: point for point in review.points}, []
    for one in listed:
        if (point := shown.pop(str(one.get("id")), None)) is None:
            ids = ", ".join(point.id for point in review.points)
            raise Refused(_NO_POINT.fill(id=one.get("id"), ids=ids), code="bad-edit")
        points.append(_reworded(point, _words(one, "claim", _MOST_CLAIM_CHARS, point.claim)))
    return replace(edit, points=points)


def _reworded(point: Point, claim: str) -> Point:
    if claim.split() == point.claim.split():
        return point
    claim = " ".join(claim.split())
    return replace(point, claim=claim, verdict="unconfirmed", reason="", extract=False, doubts=())


def _words(given: Mapping[str, Json], name: str, most: int, shown: str = "") -> str:
    text = given.get(name)
    if not (isinstance(text, str) and 0 < len(text.strip()) <= max(most, len(shown))):
        raise Refused(_WORDING.fill(name=name, most=most), code="bad-edit")
    return text.strip()
