"""What a question takes over from an earlier one, and how a batch of them is written."""

from gatework.runtime.home import Home
from gatework.types import Json, Phrase, Refused

ROW = Phrase(
    'Write each row as {"id": 1, "question": "text"}.',
    '请把每一行写成 {"id": 1, "question": "文本"}。',
)
_MOST_EARLIER = 5
_NO_QUESTION = Phrase(
    "There is no earlier question to go on from. Ask one without --continue.",
    "没有可以接续的问题。请先去掉 --continue 提问。",
)
_NOT_ASKED = Phrase(
    "Run {run} is not a question. Name a run of `ask`.",
    "运行 {run} 不是提问。请指定一次 `ask` 的运行。",
)


def following(home: Home, run: str) -> dict[str, Json]:
    """Return the inputs that a follow-up takes over from a run, or from the `last` question."""
    if run == "last":
        record = next((one for one in home.runs.list() if one.workflow == "ask"), None)
    else:
        record = home.find_run(run)
    if record is None or record.workflow != "ask" or not record.inputs["question"]:
        raise Refused(_NOT_ASKED.fill(run=run) if record else _NO_QUESTION, code="unknown-run")
    shown = home.views.published(record.id, ("found", "points"))
    answer = [point["claim"] for point in shown["points"]] if shown.get("found") else []
    earlier = [*record.inputs["earlier"], {"question": record.inputs["question"], "answer": answer}]
    return {"earlier": earlier[-_MOST_EARLIER:], "within": record.inputs["within"] or None}
