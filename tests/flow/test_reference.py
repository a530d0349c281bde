"""The scheduler against a model that walks the file in order, and knows no events or slots."""

import json
from collections import Counter
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.flow import link, parse_workflow
from gatework.flow.graph import graph_of
from gatework.flow.scheduler import Event, Scheduler

RETRIES = 2


def random_steps(random, prefix="s", outer=()):
    steps = {}
    for index in range(random.randint(1, 4)):
        visible, name = [*outer, *steps], f"{prefix}{index}"
        step = {"needs": random.sample(visible, min(len(visible), random.randint(0, 2)))}
        if step["needs"] and random.random() < 0.3:
            step["join"] = "all"
        kind = random.choice(["uses"] * 4 + ["each", "repeat", "workflow"] * (len(prefix) < 5))
        if kind == "uses":
            step["uses"] = "v"
            if visible and random.random() < 0.3:
                step["with"] = {"value": f"{{{{ {random.choice(visible)} }}}}"}
        elif kind == "workflow":
            step["workflow"] = json.dumps({"name": "c", "steps": random_steps(random, f"{name}_")})
        else:
            step[kind] = [] if kind == "each" else {"until": False, "max": 3}
            step["steps"] = random_steps(random, f"{name}_", visible)
        steps[name] = step
    return steps


def fate(seed, key):
    """How a step ends, how often it fails first, and how many items or rounds it has."""
    random = Random(f"{seed}{key}")
    ending = random.choice(["done"] * 7 + ["skipped", "failed"])
    return ending, random.randint(0, RETRIES), random.randint(0, 3)


def model(seed, steps, prefix, outer, states, attempts):
    """Fill in `states` and `attempts`, and say whether one of `steps` failed."""
    seen = dict(outer)
    for name, step in steps.items():
        key = prefix + name
        state, stumbles, count = fate(seed, key)
        read = [text.strip("{ }") for text in step.get("with", {}).values()]
        met = [seen[other] == "done" for other in step["needs"]]
        joined = all(met) if step.get("join") else any(met) or not met
        if any(seen[other] != "done" for other in read) or not joined:
            state = "skipped"
        elif "uses" in step:
            attempts[key] = stumbles + 1
        elif state == "done":
            inner = step.get("steps") or json.loads(step["workflow"])["steps"]
            times = count if "each" in step else max(count, 1) if "repeat" in step else 1
            failed = (
                model(seed, inner, f"{key}[{n}].", seen, states, attempts) for n in range(times)
            )
            if (times and all(list(failed))) if "each" in step else any(failed):
                state = "failed"
        seen[name] = states[key] = state
    return any(seen[name] == "failed" for name in steps)


def next_event(seed, cell, random):
    step = cell.node.step
    ending, stumbles, count = fate(seed, cell.key)
    if cell.state == "waiting":
        return Event("woken", cell.key)
    if random.random() < 0.15:
        return Event("waiting", cell.key)
    if step.uses:
        return Event("retrying" if cell.retried < stumbles else ending, cell.key)
    if cell.fan:
        return Event("repeated" if step.repeat and cell.fan.count < count else "done", cell.key)
    if ending != "done":
        return Event(ending, cell.key)
    if step.each is None:
        return Event("expanded", cell.key, 1)
    return Event("expanded", cell.key, count, random.choice([None, 1, 2]))


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.integers(0, 2**32))
def test_any_order_of_events_and_restarts_ends_as_the_model_does(seed):
    random = Random(seed)
    steps = random_steps(random)
    workflow = parse_workflow(json.dumps({"name": "t", "steps": steps}), "t")
    graph = graph_of(link(workflow, lambda text, _: parse_workflow(text, text)))
    scheduler, log, tried = Scheduler(graph), [], Counter()
    live = scheduler.running()
    while live:
        cell = scheduler.live(live.pop(random.randrange(len(live))))
        log.append(event := next_event(seed, cell, random))
        if cell.node.step.uses and event.kind not in ("waiting", "woken"):
            tried[cell.key] += 1
            assert cell.attempt == tried[cell.key]
        live += scheduler.handle(event).start + [event.key] * (event.kind == "waiting")
        if (chance := random.random()) < 0.05:
            scheduler = Scheduler(graph, json.loads(json.dumps(scheduler.snapshot())))
        elif chance < 0.07:
            scheduler = Scheduler(graph)
            for past in log:
                scheduler.handle(past)
    states, attempts = {}, {}
    model(seed, steps, "", {}, states, attempts)
    assert {cell.key: cell.state for cell in scheduler.top.walk()} == states
    assert tried == attempts
