"""Holds a finished trial's log against the promises. Every fault is one sentence."""

from collections import Counter

from faults.log import CALLS

_FILES = ("file", "redone", "moved", "blocked")
_LANDED = (*_FILES, "call", "refused", "unanswered", "dropped")
_STATES = sorted(
    [[name, "applied"] for name in _LANDED]
    + [["undone", "undone"], ["rejected", "rejected"], ["redone", "rejected"]]
    + [["ignored", "superseded"]]
)


def audit(log, vault):
    """`vault` maps the name of each file in the target folder to its text."""
    return [*_steps(log), *_effects(log), *_ending(log, vault)]


def _steps(log):
    """A result counts as recorded once it was found on disk, or given to another step."""
    recorded, on_disk = set(), set()
    for entry in log:
        if entry["what"] == "disk":
            for lost in on_disk - set(entry["results"]):
                yield f"lost: {lost} was on disk, and is gone"
            for early in recorded - on_disk - set(entry["results"]):
                yield f"lost: {early} was used before it was on disk"
            on_disk = set(entry["results"])
            recorded = set(on_disk)
        elif entry["what"] == "work":
            if any(result.startswith(entry["name"] + "=") for result in recorded):
                yield f"repeated: {entry['name']} ran again after it was recorded"
            recorded |= set(entry["given"])


def _effects(log):
    approved, said, acts = {}, set(), Counter()
    for entry in log:
        what, name = entry["what"], entry["name"]
        if what == "approve":
            approved[name] = entry["preview"]
        elif what == "said":
            said.add(name)
            approved.pop(name, None)
        elif what == "mishap":
            approved.pop(name, None)
        elif what == "act":
            acts[name] += 1
            if acts[name] > 1:
                yield f"twice: {name} happened again"
            if entry["text"] not in approved.get(name, ""):
                yield f"unapproved: {name} happened without approval"
        elif what == "moved" and entry["old"] == "unknown" and name in set(CALLS) - said:
            yield f"guessed: {name} became {entry['new']} before the user said"
    for name in {"unanswered", "dropped"} - said:
        yield f"guessed: the user was never asked about {name}"
    for name in set(_LANDED) & set(CALLS) - set(acts):
        yield f"missing: {name} never happened"


def _ending(log, vault):
    end = next((entry for entry in log if entry["what"] == "end"), None)
    if end is None:
        yield "stuck: the run never ended"
        return
    if sorted(end["states"]) != _STATES:
        yield f"wrong: the proposals ended as {end['states']}"
    given = next(entry["given"] for entry in log if entry.get("result") == end["name"])
    results = {result.partition("/")[0]: result for result in given}
    if vault != {name: results[name] for name in _FILES}:
        yield f"wrong: the folder holds {vault}"
