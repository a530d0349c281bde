import json

from hypothesis import given
from hypothesis import strategies as st

from gatework.flow import parse_workflow
from gatework.flow.graph import build_graph
from gatework.flow.scheduler import Event, Scheduler


def graph(steps):
    return build_graph(parse_workflow(json.dumps({"name": "t", "steps": steps}), "t").steps)


def step(*needs, **more):
    return {"uses": "v", "needs": list(needs), **more}


def test_a_waiting_item_frees_its_slot_and_queues_for_one_when_woken():
    scheduler = Scheduler(graph({"e": {"each": [], "steps": {"a": step(), "b": step("a")}}}))
    assert scheduler.handle(Event("expanded", "e", 3, 1)).start == ["e[0].a"]
    assert scheduler.handle(Event("done", "e[0].a")).start == ["e[0].b"]
    assert scheduler.handle(Event("waiting", "e[0].b")).start == ["e[1].a"]
    assert scheduler.handle(Event("woken", "e[0].b")).start == []
    assert scheduler.handle(Event("failed", "e[1].a")).start == ["e[0].b"]


def test_going_back_redoes_only_dependants_and_ignores_the_old_round():
    back = {"back_to": "a"}
    steps = {"a": step(), "other": step(), "b": step("a"), "c": step("a", on_reject=back)}
    scheduler = Scheduler(graph(steps))
    scheduler.handle(Event("done", "a"))
    decision = scheduler.handle(Event("sent_back", "c"))
    assert (decision.start, decision.drop) == (["a@2"], ["b", "c"])
    assert not scheduler.accepts(Event("done", "b"))
    assert scheduler.running() == ["other", "a@2"]


def test_finished_items_collapse_in_a_snapshot():
    scheduler = Scheduler(graph({"e": {"each": [], "steps": {"a": step()}}}))
    for key in scheduler.handle(Event("expanded", "e", 2000)).start[:-1]:
        scheduler.handle(Event("done", key))
    assert len(json.dumps(scheduler.snapshot())) < 300


def random_steps(random, prefix="s", outer=()):
    steps = {}
    for index in range(random.randint(1, 4)):
        visible = [*outer, *steps]
        needs = random.sample(visible, min(len(visible), random.randint(0, 2)))
        name = f"{prefix}{index}"
        if len(prefix) < 5 and random.random() < 0.4:
            inner = random_steps(random, f"{name}_", visible)
            kind = random.choice([{"each": []}, {"repeat": {"until": False, "max": 2}}])
            steps[name] = {**kind, "needs": needs, "steps": inner}
        else:
            target = random.choice([name, *(need for need in needs if need in steps)])
            steps[name] = step(*needs, on_reject={"back_to": target, "max": 1})
    return steps


@given(st.randoms(use_true_random=True))
def test_any_run_ends_within_its_limits_and_a_snapshot_changes_no_decision(random):
    shape = graph(random_steps(random))
    steady, restored = Scheduler(shape), Scheduler(shape)
    retries = 2
    while live := [cell for cell in steady.top.walk() if cell.state in ("running", "waiting")]:
        cell = random.choice(live)
        assert all(
            cell.frame.find(name).state in ("done", "skipped", "failed") for name in cell.node.after
        )
        if retries and random.random() < 0.05:
            event, retries = Event("retry"), retries - 1
        elif cell.state == "waiting":
            event = Event("woken", cell.key)
        elif cell.fan:
            kinds = ["done", "failed", *["repeated"] * (cell.fan.count < 2)]
            event = Event(random.choice(kinds), cell.key)
        elif cell.node.step.repeat:
            event = Event("expanded", cell.key, 1)
        elif cell.node.inner:
            event = Event("expanded", cell.key, random.randint(0, 3), random.choice([None, 1, 2]))
        else:
            kinds = ["done"] * 5 + ["skipped", "failed", "waiting", "waiting", "sent_back"]
            event = Event(random.choice(kinds), cell.key)
        if random.random() < 0.3:
            restored = Scheduler(shape, json.loads(json.dumps(restored.snapshot())))
        assert sorted(steady.handle(event).start) == sorted(restored.handle(event).start)
        for fan in (cell.fan for cell in steady.top.walk() if cell.fan and cell.fan.limit):
            busy = [any(cell.state == "running" for cell in item.walk()) for item in fan.frames]
            assert sum(busy) <= fan.limit
    assert {cell.state for cell in steady.top.walk()} <= {"done", "skipped", "failed"}
    assert steady.snapshot() == restored.snapshot()
