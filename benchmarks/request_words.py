"""Whether a request's words are used or listed, and whether a yes is asked for only when needed.

python benchmarks/request_words.py [--half HALF] [--misses]

A row of request_words.jsonl has a `request`, its `workflow`, and what it should come to: `inputs`,
`language`, `only_new`, parts that are `unused`, and whether to `ask` first. The rows are
model-written and model-labelled. Rules were mended on the half "worked on" alone.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from datetime import datetime, timedelta, timezone
from pathlib import Path

from gatework.api.runs.route import installed_router
from gatework.router import Disk

NOW = datetime(2027, 1, 6, 15, tzinfo=timezone(timedelta(hours=8)))
ROWS = Path(__file__).with_suffix(".jsonl")
PLATFORMS = {
    "twitter": "x",
    "推特": "x",
    "领英": "linkedin",
    "长毛象": "mastodon",
    "小红书": "xiaohongshu",
    "公众号": "wechat",
}
FAULTS = ("not routed", "wrong input", "lost in silence", "needless listing", "needless question")


def same(name, wanted, got):
    if name == "platforms":
        names = re.split(r",? and |[,，、和] ?", got.lower())
        return {PLATFORMS.get(one, one) for one in names} == set(wanted.split(","))
    return wanted in got if name == "question" else wanted == got


def faults(row, decision):
    """A value that is not filled counts as lost, unless something is listed in its place."""
    if decision.workflow != row["workflow"]:
        return {"not routed"}
    reading, schedule, found = decision.reading, decision.schedule, set()
    said = {"language": reading.language, "only_new": schedule and schedule.only_new}
    got = reading.inputs | {name: value for name, value in said.items() if value}
    wanted = row["inputs"] | {name: row[name] for name in said if name in row}
    parts = row.get("unused", [])
    others = [one for one in reading.unused if not any(part in one for part in parts)]
    if any(name not in wanted or not same(name, wanted[name], got[name]) for name in got):
        found.add("wrong input")
    if unfilled := wanted.keys() - got.keys():
        found.add("listed, not filled" if others else "lost in silence")
    if not all(any(part in one for one in reading.unused) for part in parts):
        found.add("lost in silence")
    if others and not unfilled:
        found.add("needless listing")
    asks = bool(reading.weighty or reading.unclear_time or schedule)
    if asks != row.get("ask", False):
        found.add("needless question" if asks else "missed question")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["worked on", "held out"], help="score only this half")
    parser.add_argument("--misses", action="store_true", help="list what was not read rightly")
    options = parser.parse_args()
    rows = [json.loads(line) for line in ROWS.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as home:
        router = installed_router(Path(home))
    for half in [options.half] if options.half else ["worked on", "held out"]:
        own, counts = [row for row in rows if row["half"] == half], Counter()
        for row in own:
            decision = router.route(row["request"], Disk(), now=NOW)
            counts.update((found := faults(row, decision)) or ["all right"])
            if found and options.misses:
                print(f"  {sorted(found)} {row['request']}\n    {decision.workflow}", end=" ")
                print(decision.inputs, decision.unused)
        asked = sum(row.get("ask", False) for row in own)
        kinds = ("all right", *FAULTS, "missed question", "listed, not filled")
        print(f"{half} ({len(own)}, of which {asked} need a question):")
        print("  " + ", ".join(f"{kind} {counts[kind]}" for kind in kinds))


if __name__ == "__main__":
    main()
