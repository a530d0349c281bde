"""Which role a request needs. Whatever is not a plain read, and not listed, needs `approve`."""

import re

from gatework.api.admin.tokens import CAPTURE, OWNER

READING = ("GET", "HEAD")
CAPTURES = "/api/captures"

_OWNERS = re.compile(r"(/api)?/settings(/.*)?")
# Reading these is of no use without the right to run, and a chat is not for every viewer.
_RUNNERS = re.compile(r"/(start|chat|api/chats?|api/uploads)(/.*)?")
_RUNNING = re.compile(
    r"/api/(runs|runs/[^/]+/(resume|cancel|dismiss)|waits/[^/]+/answer|route)|/library/ask"
)


def needed(method: str, path: str) -> str:
    if _OWNERS.fullmatch(path):
        return OWNER
    if _RUNNERS.fullmatch(path):
        return "run"
    if method in READING:
        return "approve" if path == "/extension" else "view"
    if (method, path) == ("POST", CAPTURES):
        return CAPTURE
    return "run" if method == "POST" and _RUNNING.fullmatch(path) else "approve"
