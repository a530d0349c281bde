"""Finds in a request the recurring time or the place to watch, and leaves the job."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from gatework.router import recurrence, watching
from gatework.router.cron import Inexpressible, cron_of
from gatework.router.paths_and_links import QUOTED, Disk, Place, find_places, mark_of, unmarked
from gatework.router.time_words import plain
from gatework.text.normal_form import Rewritten
from gatework.types import Phrase

_NO_CRON = Phrase(
    "“{words}” cannot be made a routine: {why}. Say it another way, or give each time yourself: "
    '`gatework routines add NAME WORKFLOW --cron "0 8 * * *"`.',
    "无法把“{words}”设为例行任务：{why}。请换一种说法，或逐个指定时间："
    '`gatework routines add 名称 工作流 --cron "0 8 * * *"`。',
)
_BOTH = Phrase(
    "A routine has a time or a watched place, and this has both. Leave one out, or add two: "
    "`gatework routines add NAME WORKFLOW` with --cron, and with --watch.",
    "例行任务要么定时，要么监视一个位置，而这个请求两者都有。请去掉一个，或用 "
    "`gatework routines add 名称 工作流` 分别加上 --cron 和 --watch 添加两个。",
)
_ONE_PLACE = Phrase(
    "“{words}” cannot be made a routine: each watches one folder or bookmarks file. Name one by "
    "its path, as in “watch ~/Saved”, or use `gatework routines add NAME WORKFLOW --watch FOLDER`.",
    "无法把“{words}”设为例行任务：每个只能监视一个文件夹或书签文件。请写出一个路径，如"
    "“监控 ~/Saved”，或使用 `gatework routines add 名称 工作流 --watch 文件夹`。",
)
_STOP = Phrase(
    "`do` cannot stop a routine. Find it with `gatework routines list`, and use "
    "`gatework routines remove NAME`.",
    "`do` 不能停止例行任务。请用 `gatework routines list` 查看，"
    "再运行 `gatework routines remove 名称`。",
)
_STOPS = (
    r"(?:please |请|帮我)?(?:(?:stop|cancel|pause|don't|do not)\b(?! forget)|取消|停[止掉]|暂停"
    r"|别再|不要再?|不用再?)[^,;。]*"
)
_ORDERS = r"\b(?:tell me|ask|look up)\b|告诉我|[帮给替]我|[问查搜]1?下|(?:好|行|可以)吗"
_DICTATED = r"(?s:(?:[想就]说|说[：:]|\bsay(?:ing)?:|[：:] ?(?:我|(?:I|[Ww]e|[Mm]y)\b)).*)"
_LEADS = r"(?:\b(?:at|on|in|the|around|by) ){0,3}$|[在于]$"


@dataclass(frozen=True)
class Schedule:
    """It has a `cron` expression, a place to `watch`, or the `problem` that it has neither.

    `job` is the request without the words for those, and may be `empty` of any work. It is
    `ordered` if its words are those of an order, whatever question they hold. With `only_new`,
    what is in the watched place now is to be left alone.
    """

    job: str
    cron: str = ""
    watch: Place | None = None
    problem: Phrase | None = None
    ordered: bool = False
    empty: bool = False
    only_new: bool = False


def find_schedule(request: str, disk: Disk) -> Schedule | None:
    text, places = find_places(request, disk)
    for place in places:
        if place.bare and disk.exists(place.value) and _is_named(place, text):
            text = text.replace(place.written, mark_of(place, places), 1)
    # What is quoted or dictated orders nothing.
    said = plain(re.sub(f"{QUOTED}|{_DICTATED}", lambda one: "_" * len(one[0]), text, flags=re.I))
    words, timed = recurrence.asked_for(said.text)
    folders, watches = watching.watched(said.text, places)

    def written(spans: Iterable[tuple[int, int]]) -> str:
        return unmarked(" … ".join(text[slice(*said.span(*one))] for one in sorted(spans)), places)

    stops = re.match(_STOPS, said.text)
    if stops and (recurrence.mentions(stops[0]) or (watches and watches[0][0] < stops.end())):
        return Schedule(request, problem=_STOP, ordered=True)
    if not (timed or watches):
        return None
    only_new = watching.only_new(said.text) if watches else []
    rest = _without(text, said, [*timed, *watches, *only_new])
    first = min([*timed, *watches])[0]
    cron, problem = "", None
    if timed and watches:
        problem = _BOTH
    elif watches and len(folders) != 1:
        problem = _ONE_PLACE.fill(words=written(watches[:1]))
    elif timed:
        try:
            cron = cron_of(words)
        except Inexpressible as error:
            problem = _NO_CRON.fill(words=written(timed), why=error.why)
    return Schedule(
        unmarked(rest, places),
        cron,
        folders[0] if folders and not problem else None,
        problem,
        bool(re.search(_ORDERS, said.text[first:]) or (watches and first < 4)),
        watching.names_no_job(plain(rest).text),
        bool(only_new),
    )


def _is_named(place: Place, text: str) -> bool:
    """A plain name in the working folder may be any word, so it counts only as what is watched."""
    before, _, _ = text.partition(place.written)
    return bool(
        re.search(r"(?i)(?:watch|monitor|eye on|[监監][控视視]|盯着)(?: the| my)? ?$", before)
    )


def _without(text: str, said: Rewritten, spans: Iterable[tuple[int, int]]) -> str:
    kept = list(text)
    for start, end in spans:
        lead = re.search(_LEADS, said.text[:start])
        first, last = said.span(lead.start() if lead else start, end)
        kept[first:last] = [" ", *[""] * (last - first - 1)]
    return re.sub(r"(?:好|行|可以)[吗嗎]\W*$", "", " ".join("".join(kept).split())).strip(" ,，、")
