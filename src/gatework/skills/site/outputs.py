"""A run's results, read from its latest offer so that they exist while it waits."""

from pathlib import Path
from typing import Any

from gatework import Phrase, plugin

from .state import PAGE
from .versions import listed

_SAVED = Phrase("Version {number} is saved: {page}", "第 {number} 版已保存：{page}")
_LATER = Phrase(
    "To change its colours, layout or words later without starting over: "
    'gatework run site-revise "to={to}" "feedback=…"',
    "以后想改配色、版式或文字，可以在这一版上修改，不必从头再来："
    'gatework run site-revise "to={to}" "feedback=…"',
)
_UNSAVED = Phrase("No version was saved.", "未保存任何版本。")
_ROW = Phrase("Version {number}, by {method}{feedback}", "第 {number} 版，{method}{feedback}")
_BY = {
    "model": Phrase("a model", "模型编写"),
    "rules": Phrase("rules", "规则排版"),
    "self": Phrase("you or your agent", "自行编写"),
}


@plugin("site.output")
def output(run: dict[str, Any], name: str, reading: dict[str, Any] | None = None) -> Any:
    """Return the result called `name`. Before any offer, only what was read is known."""
    offers = [one for one in run["proposals"] if "site" in one["draft"]["change"]]
    if not offers:
        return {"summary": [], **_of_profile(reading["profile"] if reading else {})}.get(name)
    offer = offers[-1]
    kept, saved = offer["draft"]["change"]["site"], offer["state"] == "applied"
    work = kept["work"]
    page = str(Path(kept["to"]) / PAGE) if saved else kept["page"]
    if saved:
        summary = [_SAVED.fill(number=kept["number"], page=page), _LATER.fill(to=kept["to"])]
    elif offer["state"] == "pending":
        summary = [Phrase(remark, remark) for remark in offer["draft"]["remarks"]]
    else:
        summary = [] if run["status"] == "waiting" else [_UNSAVED]
    return {
        **_of_profile(work["reading"]["profile"]),
        "design": work["design"],
        "checks": work["version"]["checks"],
        "method": work["version"]["method"],
        "versions": kept["earlier"] + ([listed(offer["id"], kept)] if saved else []),
        "page": page,
        "summary": summary,
    }[name]


@plugin("site.describe_versions")
def describe_versions(versions: list[dict[str, Any]] | None) -> list[Phrase]:
    """Return a line for each version, once they are listed."""
    if versions is None:
        return []
    return [
        _ROW.fill(
            number=one["number"],
            method=_BY[one["method"]],
            feedback=one["feedback"] and f": {one['feedback']}",
        )
        for one in versions
    ] or [_UNSAVED]


def _of_profile(profile: dict[str, Any]) -> dict[str, Any]:
    return {name: profile.get(name, []) for name in ("facts", "requirements")}
