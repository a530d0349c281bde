"""How often the router is right, and how long it takes with 100 workflows installed.

python benchmarks/routing.py [REQUESTS.jsonl] [--misses]

A row is {"request", "workflow"}; null means that no workflow should start. Routing to any other
workflow than the row's is wrong. Asking is right for a null row, and otherwise counted apart.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from rapidfuzz import process

from gatework.api.runs.route import installed_router
from gatework.router import Disk
from gatework.text import language_of

INSTALLED = 100
VERBS = "archive rename print sign merge resize schedule export book order".split()  # noqa: SIM905
NOUNS = "invoice photo meeting ticket receipt server backup playlist flight parcel".split()  # noqa: SIM905
CHINESE_VERBS = "归档 改名 打印 签署 合并 缩放 安排 导出 预订 订购".split()  # noqa: SIM905
CHINESE_NOUNS = "发票 照片 会议 工单 收据 服务器 备份 歌单 航班 包裹".split()  # noqa: SIM905


def add_distractors(home, count):
    for number in random.Random(0).sample(range(100), count):
        v, n = divmod(number, 10)
        verb, noun, chinese = VERBS[v], NOUNS[n], CHINESE_VERBS[v] + CHINESE_NOUNS[n]
        triggers = {
            "keywords": [f"{verb} {noun}", f"{noun} {verb}", chinese],
            "patterns": [rf"\b{verb} {noun} (?P<what>\w+)", rf"{chinese}(?P<what>\w+)"],
            "examples": [
                *(f"{verb} the {noun} from last {when}" for when in ("week", "month", "year")),
                *(f"帮我{chinese}，{when}的那些" for when in ("上周", "上个月", "去年")),
            ],
            "kinds": ["document"],
        }
        name, steps = f"{verb}-{noun}", {"only": {"uses": "core.value"}}
        workflow = {"name": name, "triggers": triggers, "inputs": {"what": {}}, "steps": steps}
        file = home / "skills" / name / "workflows" / f"{name}.yaml"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(workflow, ensure_ascii=False), encoding="utf-8")


def peer_of(router):
    """The workflow of the nearest example."""
    owners = {e: name for name, one in router.workflows.items() for e in one.triggers.examples}
    examples = list(owners)

    def nearest(request):
        found = process.extractOne(request, examples, score_cutoff=50)
        return owners[found[0]] if found else None

    return nearest


def score(title, choose, rows, misses=False):
    counts = defaultdict(Counter)
    for row in rows:
        chosen = choose(row["request"])
        outcome = "right" if chosen == row["workflow"] else "wrong workflow" if chosen else "asked"
        for group in ("all", language_of(row["request"])):
            counts[group][outcome] += 1
        if misses and outcome != "right":
            print(f"  {row['workflow']} -> {chosen}: {row['request']}")
    for group, count in sorted(counts.items()):
        total, kinds = count.total(), ("right", "wrong workflow", "asked")
        shares = ", ".join(f"{kind} {count[kind]} ({count[kind] / total:.1%})" for kind in kinds)
        print(f"{title}, {group} ({total}): {shares}")


def milliseconds(call, rows):
    times = []
    for row in rows:
        start = time.perf_counter()
        call(row["request"])
        times.append(1000 * (time.perf_counter() - start))
    slow = sorted(times)[len(times) * 95 // 100]
    return f"median {statistics.median(times):.2f} ms, p95 {slow:.2f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).with_name("requests.jsonl")
    parser.add_argument("requests", nargs="?", type=Path, default=default)
    parser.add_argument("--misses", action="store_true", help="list what was not routed rightly")
    options = parser.parse_args()
    lines = options.requests.read_text(encoding="utf-8").splitlines()
    every = [json.loads(line) for line in lines if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        router = installed_router(home)
        rows = [row for row in every if row["workflow"] in (None, *router.workflows)]
        print(f"{len(every) - len(rows)} left out, since their workflow is not installed")
        score("router", lambda r: router.route(r, Disk()).workflow, rows, options.misses)
        score("nearest example", peer_of(router), rows)
        add_distractors(home, INSTALLED - len(router.workflows))
        start = time.perf_counter()
        full = installed_router(home)
        print(f"loading {len(full.workflows)} workflows: {time.perf_counter() - start:.2f} s")
        print("router:", milliseconds(lambda r: full.route(r, Disk()), rows))
        whole = milliseconds(lambda r: installed_router(home).route(r, Disk()), rows)
        print("router, looking for edited files first:", whole)
        print("nearest example:", milliseconds(peer_of(full), rows))


if __name__ == "__main__":
    main()
