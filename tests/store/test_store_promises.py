"""What callers may rely on, whichever database holds the record."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatework.store import open_database
from gatework.types import Refused

ADD = "INSERT INTO blobs (hash, content) VALUES (?, ?)"


def test_text_comes_back_whole_and_sorts_by_its_bytes(db):
    texts = ["a", "B", "a-b", "ab", "a\0", "a\0b", "a\1", "a\1\1", "a\1\2\0", "字", "100% ?"]
    db.execute_many(ADD, [(text, text) for text in texts])

    assert [row["hash"] for row in db.query("SELECT hash FROM blobs ORDER BY hash")] == sorted(
        texts
    )
    found = db.one("SELECT content, '?%' AS mark FROM blobs WHERE hash = ?", ("a\0b",))
    assert found == {"content": "a\0b", "mark": "?%"}


def test_numbers_keep_64_bits_and_sums_stay_whole(db):
    db.execute("INSERT INTO spending VALUES ('r', '', ?, 0, 0)", (2**62,))
    db.execute("INSERT INTO budgets (run, seconds) VALUES ('r', ?)", (1798219104.123456,))

    total = db.one("SELECT sum(calls) AS n FROM spending")["n"]
    assert (total, type(total)) == (2**62, int)
    assert db.one("SELECT seconds FROM budgets") == {"seconds": 1798219104.123456}


def test_a_subject_may_be_a_very_long_link(db):
    link = random.Random(0).randbytes(8000).hex()
    db.execute(
        "INSERT INTO proposals (id, run, step, slot, subject, state, draft, found, digest, created)"
        " VALUES ('p', '', '', '', ?, '', '', '', '', '')",
        (link,),
    )

    assert db.query("SELECT id FROM proposals WHERE subject = ?", (link,)) == [{"id": "p"}]


def test_a_lock_excludes_its_own_process_and_other_threads(db):
    def free(name):
        with db.lock(name) as held:
            return held

    with db.lock("a"), ThreadPoolExecutor() as pool:
        assert [free("a"), pool.submit(free, "a").result(), free("b")] == [False, False, True]
    assert free("a")


def test_a_missing_extra_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr("gatework.store.factory.find_spec", lambda _: None)

    with pytest.raises(Refused, match=r"pip install .*\[cluster\]"):
        open_database(tmp_path, "postgresql://127.0.0.1/x")
