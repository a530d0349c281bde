"""The process that parses files for a `Pool`. It ends when its standard input does."""

import faulthandler
import json
import os
import signal
import sys
from dataclasses import asdict, replace

from gatework.sources import failures, formats, progress
from gatework.sources.cache import to_json
from gatework.sources.failures import NotRead
from gatework.sources.worker_pool import PROGRESS, REPLY_FOLLOWS
from gatework.system.garbage import collect_seldom
from gatework.types import Document, Json


def main() -> None:
    # Whatever a parser prints, even from C, must not land among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    # Nor on the user's terminal, which is kept for a download's progress bar alone.
    progress.terminals.append(os.fdopen(os.dup(2), "w", errors="replace"))
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)

    def watch() -> None:
        # The pool ends a parser that hangs, unless the pool's own process was killed meanwhile.
        faulthandler.dump_traceback_later(2 * request["timeout_seconds"], exit=True)

    def report() -> None:
        watch()
        replies.write(PROGRESS)
        replies.flush()

    progress.listeners.append(report)
    while line := sys.stdin.buffer.readline():
        request = json.loads(line)
        data = sys.stdin.buffer.read(request["size"])
        watch()
        reply = _answer(data, request)
        faulthandler.cancel_dump_traceback_later()
        replies.write(REPLY_FOLLOWS)
        replies.write(json.dumps(reply, ensure_ascii=False).encode("utf-8", "replace") + b"\n")
        replies.flush()


def _answer(data: bytes, request: Json) -> Json:
    try:
        return {"document": to_json(_parse(data, request))}
    except NotRead as error:
        failure = error
    except Exception as error:
        failure = failures.CRASHED(detail=type(error).__name__)
    return {"code": failure.code, "reason": asdict(failure.reason)}


def _parse(data: bytes, request: Json) -> Document:
    if "hint" in request:
        return formats.parse(data, request["hint"])
    from gatework.sources.browser.captions import first_track
    from gatework.sources.formats.html import read_page

    document = read_page(data, url=request["url"], captions=first_track(request["tracks"]))
    if not document.text:
        raise failures.EMPTY_PAGE()
    return replace(document, media="article") if document.media == "unknown" else document


if __name__ == "__main__":
    # Ctrl-C reaches every process at the terminal; the parent ends its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    main()
