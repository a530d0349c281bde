"""Notes are undone and restored: one that replaced another, one with its full text beside it, one
that was dropped, one deleted and one moved. After each kill the user looks at the runs, and then
repeats the command unless they say that it is done.
"""

import os
from pathlib import Path

from faults import disk
from faults.log import entries, note, of, to_do
from faults.points import Life
from faults.reviewer import ME

from support.routines import article

STEPS = (
    *(("undo", "second"), ("restore", "second"), ("move", "second"), ("undo", "second")),
    *(("undo", "kept"), ("restore", "kept"), ("delete", "kept"), ("restore", "kept")),
    *(("undo", "kept"), ("restore", "dropped")),
)
_GOAL = {"undo": "undone", "restore": "applied"}


async def prepare(open_home):
    """Notes each proposal's files, as they were seen to land."""
    async with open_home() as gatework:
        for name, number, options in (
            ("first", 0, {}),
            ("kept", 1, {"keep_text": True}),
            # It links to the one before, and so differs from the first.
            ("second", 0, {"again": True}),
            ("dropped", 2, {}),
        ):
            source = Path(f"{number}.md")
            source.write_text(article(number), encoding="utf-8")
            [wait] = (await gatework.notes(source, **options)).waits
            before = disk.vault()
            await (gatework.reject if name == "dropped" else gatework.approve)(wait, by=ME)
            files = dict(disk.vault().items() - before.items())
            note("made", name, id=wait.id, run=wait.run, text=wait.detail["preview"], files=files)


async def live(gatework):
    log = entries()
    made = {one["name"]: one for one in of(log, "made")}
    is_after_kill = bool(of(log, "killed"))
    for verb, name in to_do(*STEPS):
        one = made[name]
        note("begun", name, verb=verb)
        Life.now.step = f"step {len(of(entries(), 'done')) + 1}, {verb} {name}"
        if verb in ("move", "delete"):
            for path, text in disk.vault().items():
                if text == one["text"]:
                    _by_hand(verb, Path("vault", path))
        else:
            is_there = one["text"] in disk.vault(hidden=False).values()
            state = await _show(gatework, one) if is_after_kill else ""
            if state != _GOAL[verb] or is_there != (verb == "restore"):
                await getattr(gatework, verb)(one["id"], by=ME)
            await _show(gatework, one)
        is_after_kill = False
        note("ended", name, verb=verb, vault=disk.vault())


def _by_hand(verb, path):
    if verb == "move":
        path.rename("vault/moved.md")
    else:
        os.remove(path)  # noqa: PTH107 - the user's own act is no point


async def _show(gatework, one):
    run = await gatework.show(one["run"])
    [proposal] = await gatework.proposals(one["run"])
    [listed] = run.outputs["notes"]
    states = [proposal.state, listed["state"]]
    note("shown", one["name"], states=states, vault=disk.vault(hidden=False))
    return proposal.state


def look():
    states = dict(disk.rows("SELECT id, state FROM proposals"))
    note("disk", "", states=states, vault=disk.vault(hidden=False))


def audit(log):
    made = {one["name"]: one for one in of(log, "made")}
    known = {text for one in made.values() for text in (one["text"], *one["files"].values())}
    begun, is_deleted = {}, False
    for entry in log:
        what, texts = entry["what"], sorted(entry.get("vault", {}).values())
        if what == "begun":
            begun = entry
            is_deleted = entry["verb"] == "delete" or (is_deleted and entry["verb"] == "restore")
        elif what == "disk":
            if not known.issuperset(texts):
                yield "unapproved: the vault holds what nobody was shown"
            if made["dropped"]["text"] in texts and begun["name"] != "dropped":
                yield "unapproved: the dropped note is in the vault"
            if not {made["first"]["text"], made["second"]["text"]} & set(texts):
                yield "lost: neither version of the replaced note is in the vault"
            for name in made.keys() - {"first"} - ({"kept"} if is_deleted else set()):
                if entry["states"][made[name]["id"]] == "applied" and _lacks(texts, made[name]):
                    yield f"untrue: {name} is on record as applied, and is not there"
        elif what == "shown" and not is_deleted:
            yield from _shown(entry, made[entry["name"]], texts, begun["verb"])
        elif what == "ended" and texts != _wanted(made, len(of(log[: log.index(entry)], "done"))):
            yield f"wrong: after {entry['verb']} {entry['name']} there is {sorted(entry['vault'])}"
    yield from _decisions(made)


def _lacks(texts, one):
    return not {one["text"], *one["files"].values()} <= set(texts)


def _shown(entry, one, texts, verb):
    name, (state, listed) = entry["name"], entry["states"]
    if listed != state:
        yield f"untrue: {name} is {state}, and its run lists it as {listed}"
    if state == "applied" and _lacks(texts, one):
        yield f"untrue: {name} is shown as applied, and is not there"
    if state in ("undone", "rejected") and one["text"] in texts:
        yield f"untrue: {name} is shown as {state}, and is there"
    # Only a part of it, or a file that is no longer where it landed, leaves room for doubt.
    is_in_part = one["text"] in texts and _lacks(texts, one)
    if state == "unknown" and not (verb == "undo" and (is_in_part or "moved.md" in entry["vault"])):
        yield f"untrue: {name} is shown as unknown, though the vault says which"


def _wanted(made, last):
    """Return the texts that the vault has after the step `last`."""
    texts = {name: {one["text"], *one["files"].values()} for name, one in made.items()}
    there = texts["second"] | texts["kept"]
    for verb, name in STEPS[: last + 1]:
        replaced = texts["first"] if name == "second" else set()
        if verb == "undo":
            there = there - texts[name] | replaced
        elif verb == "restore":
            there = there - replaced | texts[name]
        elif verb == "delete":
            there = there - {made[name]["text"]}
    return sorted(there)


def _decisions(made):
    undone = [id for (id,) in disk.rows("SELECT proposal FROM decisions WHERE decision = 'undone'")]
    for name, one in made.items():
        if (count := undone.count(one["id"])) != STEPS.count(("undo", name)):
            yield f"wrong: {name} is on record as undone {count} times"
