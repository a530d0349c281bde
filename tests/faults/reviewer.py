"""A user who approves notes, and the audit of what lands in their vault."""

from faults import disk
from faults.log import entries, note, of

from gatework import Decider

ME = Decider("me", "python", terminal=True)


async def approve_all(gatework):
    """Also repeats an approval of which the user never saw the end."""
    log = entries()
    ended = {one["name"] for one in of(log, "approved")}
    for id in dict.fromkeys(one["name"] for one in of(log, "approve")):
        if id not in ended:
            await gatework.approve(id, by=ME)
            note("approved", id)
    for wait in await gatework.waits():
        note("approve", wait.id, preview=wait.detail["preview"])
        await gatework.approve(wait, by=ME)
        note("approved", wait.id)


def look():
    runs = [id for (id,) in disk.rows("SELECT id FROM runs")]
    note("disk", "", vault=disk.vault(hidden=False), runs=runs)


def audit_vault(log, titles):
    """At the end the vault has one note of each title, and at no time anything unapproved."""
    approved, before = set(), {}
    for entry in log:
        if entry["what"] == "approve":
            approved.add(entry["preview"])
        elif entry["what"] == "disk":
            for path, text in entry["vault"].items():
                if text not in approved:
                    yield f"unapproved: {path} is in the vault"
            for path in before.keys() - entry["vault"].keys():
                yield f"lost: {path} was in the vault"
            before = entry["vault"]
    texts = disk.vault().values()
    for title in titles:
        if (count := sum(f"\n# {title}\n" in text for text in texts)) != 1:
            yield f"{'twice' if count else 'lost'}: there are {count} notes of {title}"
    if len(texts) > len(titles):
        yield f"wrong: the vault holds {sorted(disk.vault())}"
    for id, status in disk.rows("SELECT id, status FROM runs WHERE status <> 'done'"):
        yield f"stuck: the run {id} ended as {status}"
