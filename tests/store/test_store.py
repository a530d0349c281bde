import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gatework.store import Database, Values
from gatework.types import GateworkError, Refused

TEXTS = st.sampled_from(["$blob", "$plain", "a", "字" * 3000, '{"$blob":"x"}', "\udc80"])
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=8,
)


def test_any_value_comes_back_as_it_was(db):
    @given(VALUES)
    @example({"$plain": {"$blob": "x"}})
    def check(value):
        assert Values(db).load(Values(db).dump(value)) == value

    check()


def test_a_large_text_is_stored_once_wherever_it_stands(db):
    text = "x" * 100_000
    for value in (text, {"a": [text, 1]}, [{"b": text}]):
        assert len(Values(db).dump(value)) < 200

    assert len(db.query("SELECT hash FROM blobs")) == 1


def test_a_failed_transaction_leaves_nothing(db):
    with pytest.raises(ZeroDivisionError), db.transaction():
        Values(db).dump("x" * 10_000)
        raise ZeroDivisionError

    assert db.query("SELECT hash FROM blobs") == []


@pytest.mark.sqlite
def test_a_database_from_a_newer_version_is_refused_untouched(db):
    db.execute("INSERT INTO migrations VALUES (9999)")
    db.close()
    before = db.path.read_bytes()

    with pytest.raises(Refused, match="newer"):
        Database(db.path)
    assert db.path.read_bytes() == before


def test_a_damaged_database_names_the_remedy(tmp_path):
    (tmp_path / "gatework.db").write_bytes(b"not a database" * 100)

    with pytest.raises(GateworkError, match="backup"):
        Database(tmp_path / "gatework.db")


@pytest.mark.parametrize("value", [{"$blob": 1}, {"$plain": 1}, {None: "x" * 3000, True: 1}])
def test_odd_keys_read_alike_in_whole_and_in_parts(db, value):
    values, plain = Values(db), json.loads(json.dumps(value))
    assert values.load(values.dump(value)) == values.load_parts(values.dump(value), plain) == plain


def test_a_lock_may_have_a_name_that_no_file_can(db):
    with db.lock_here("effect-a/b:c") as first, db.lock_here("effect-a/b:c") as second:
        assert (first, second) == (True, False)


def test_a_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 7, 17))
    with pytest.raises(GateworkError, match=r"needs 3\.24"):
        Database(tmp_path / "gatework.db")


def test_a_passing_lock_excludes_others_and_leaves_no_file(db, tmp_path):
    for _ in range(2):
        with db.passing_lock("call-1") as first, db.passing_lock("call-1") as second:
            assert (first, second) == (True, False)
    assert not [*tmp_path.rglob("call-*")]
