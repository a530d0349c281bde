import asyncio
import subprocess
import sys

import pytest

from gatework.sources import Reader, cache, limits, recheck
from gatework.sources.failures import NotRead
from gatework.sources.worker_pool import Pool
from gatework.types import Document, Phrase, Source

# The real worker, with a parser that hangs or dies on request.
FAULTY = """
import os, time
from gatework.sources import formats, worker
from gatework.sources.progress import progress
parse = formats.parse
faults = {b"hang": lambda: time.sleep(600), b"crash": lambda: os._exit(3)}
faults[b"slow"] = lambda: [progress() or time.sleep(0.1) for _ in range(15)] and ok
ok = parse(b"Ok", "plain")
formats.parse = lambda data, hint: faults.get(data, lambda: parse(data, hint))()
print("noise", end="")
worker.main()
"""


@pytest.fixture
def read(db):
    reader = Reader(db)
    yield lambda location: asyncio.run(reader.read(Source(str(location))))
    asyncio.run(reader.aclose())


def write(path, data=b"Tea grows on hills."):
    path.write_bytes(data)
    return path


def test_the_same_bytes_are_parsed_once_and_keep_their_own_names(read, tmp_path, monkeypatch):
    first = read(write(tmp_path / "one.txt")).document
    monkeypatch.delattr(Pool, "parse")
    second = read(write(tmp_path / "two.txt")).document

    assert (first.title, second.title) == ("one", "two")
    assert (second.text, second.location) == (first.text, str(tmp_path / "two.txt"))


def test_the_cache_serves_neither_another_format_nor_another_version(
    read, db, tmp_path, monkeypatch
):
    assert read(write(tmp_path / "a.txt", b"*Tea*")).document.text == "*Tea*"
    document = read(write(tmp_path / "a.md", b"*Tea*")).document
    assert document.text == "Tea"
    assert cache.find(db, document.sha256, "markdown")
    monkeypatch.setattr(cache, "reader_version", lambda: "next")
    assert cache.find(db, document.sha256, "markdown") is None


def test_each_bad_source_gets_its_code_and_a_reason_in_both_languages(read, tmp_path):
    cases = [
        (tmp_path / "gone.md", "missing"),
        (tmp_path, "unsupported"),
        ("https://example.com/a", "no_browser"),
        ("file:///notes.txt", "unsupported"),
        ("javascript:void(0)", "unsupported"),
        ("http://[broken", "unsupported"),
        (write(tmp_path / "none.txt", b""), "empty"),
        (write(tmp_path / "blank.md", b" \n\n"), "empty"),
        (write(tmp_path / "blank.html", b"<html><body></body></html>"), "empty"),
        (write(tmp_path / "binary.txt", bytes(range(256)) * 8), "unsupported"),
        (write(tmp_path / "cut.pdf", b"%PDF-1.4\n1 0 obj"), "broken"),
        (write(tmp_path / "cut.docx", b"PK\x03\x04 word/"), "broken"),
    ]
    results = [read(location) for location, _ in cases]

    assert [result.code for result in results] == [code for _, code in cases]
    assert all(r.reason.en.isascii() and not r.reason.zh.isascii() for r in results)


def test_a_file_past_the_limit_is_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)

    assert read(write(tmp_path / "a.txt")).code == "too_large"


@pytest.mark.parametrize(
    ("data", "seconds", "code"), [(b"hang", 0.5, "timeout"), (b"crash", 60, "broken")]
)
def test_a_parser_that_hangs_or_crashes_costs_one_source(data, seconds, code):
    pool = Pool(seconds, [sys.executable, "-c", FAULTY])
    with pytest.raises(NotRead) as failure:
        pool.parse(data, "plain")
    pool._timeout_seconds = 60

    assert failure.value.code == code
    assert pool.parse(b"Still here.", "plain").text == "Still here."
    pool.close()


def test_a_worker_that_hangs_ends_itself_when_no_pool_does():
    request = b'{"hint": "plain", "size": 4, "timeout_seconds": 0.05}\nhang'
    command = [sys.executable, "-c", FAULTY]
    worker = subprocess.run(command, input=request, capture_output=True, timeout=120, check=False)

    assert (worker.returncode, worker.stderr) == (1, b"")


def test_recheck_notices_a_changed_or_missing_original(read, tmp_path):
    path = write(tmp_path / "a.txt")
    document = read(path).document

    assert recheck(document) is None
    write(path, b"Coffee.")
    assert "changed" in recheck(document).en
    path.unlink()
    assert "cannot be reached" in recheck(document).en


def test_a_script_with_no_main_guard_reads_once_and_loads_no_parser(tmp_path):
    write(tmp_path / "a.md")
    script = """
import asyncio, pathlib, sys
from gatework.sources import Reader, collect
from gatework.store import Database
reader = Reader(Database(pathlib.Path("store/g.db")))
print(asyncio.run(reader.read(collect(["a.md"]).sources[0])).document.text)
print({"trafilatura", "lxml", "pypdfium2", "anydoc", "playwright"} & sys.modules.keys())
"""
    write(tmp_path / "script.py", script.encode())
    output = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, encoding="utf-8")

    assert output.splitlines() == ["Tea grows on hills.", "set()"]


def test_a_parser_that_reports_progress_may_pass_the_time_limit():
    pool = Pool(60, [sys.executable, "-c", FAULTY])
    pool.parse(b"Started.", "plain")
    pool._timeout_seconds = 1

    assert pool.parse(b"slow", "plain").text == "Ok"
    pool.close()


def test_gaps_that_a_model_might_fill_are_not_cached(db):
    partial = Document("", "Tea.", gaps=(Phrase("Page 2 is a picture.", "第 2 页是图片。"),))
    cache.keep(db, "hash", "pdf", partial)

    assert cache.find(db, "hash", "pdf") is None


@pytest.mark.anyio
@pytest.mark.parametrize("content", ["Tea grows on hills.", "<p>Tea grows on hills.</p>"])
async def test_an_item_that_comes_with_its_text_needs_no_browser(db, content):
    reader = Reader(db)
    source = Source("https://example.com/tea", title="Tea", author="Lu Yu", content=content)
    document = (await reader.read(source)).document
    await reader.aclose()

    assert document.text == "Tea grows on hills."
    assert (document.title, document.author, document.link) == ("Tea", "Lu Yu", source.location)
