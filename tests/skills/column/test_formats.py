"""Columns are read by parsers, so layout, comments, quoting and encoding do not matter."""

import pytest

from gatework.skills.column import formats, type_names
from gatework.skills.column.team_settings import Repository

VIDEO = {"video": {"id": "int", "on": "string"}}


@pytest.mark.parametrize(
    ("format", "text", "tables"),
    [
        ("yaml", "video:\n  columns: [{type: int, name: id}, {name: on, type: string}] # x", VIDEO),
        ("yaml", "a: &a {id: int, on: {type: string}}\nvideo: {fields: *a}", VIDEO),
        (
            "yaml",
            '{"name": "video", "fields": [{"name": "id", "type": ["null", "int"]}]}',
            {"video": {"id": "int"}},
        ),
        (
            "sql",
            '-- old INT,\nCREATE TABLE public.video (id int, PRIMARY KEY (id), "备注" text);\n'
            "GRANT ALL ON video TO x; ALTER TABLE public.video ADD COLUMN at date;",
            {"video": {"id": "INT", "备注": "TEXT", "at": "DATE"}},
        ),
        ("sql", "CREATE TABLE a (b INT, c INT); ALTER TABLE a DROP COLUMN c;", {"a": {"b": "INT"}}),
        (
            "sql",
            "CREATE TABLE `video` (`id` bigint AUTO_INCREMENT COMMENT '编号') ENGINE=InnoDB;",
            {"video": {"id": "BIGINT"}},
        ),
        ("python", "VIDEO_COLUMNS: dict = {'id': int,  # 'x': str\n 'on': 'string'}", VIDEO),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_shared_file_is_read(tmp_path, capsys, format, text, tables, encoding):
    (tmp_path / "all").write_text(text, encoding, newline="\r\n")
    declared = formats.read(Repository(tmp_path, format, "all"), tmp_path)
    assert {one.name: one.columns for one in declared.tables} == tables
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("format", ["yaml", "sql", "python"])
@pytest.mark.parametrize(
    "content", [b"CREATE TABLE a: [(", b"\x00\x01\xff" * 9, b"[" * 5000], ids=len
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, format, content):
    (tmp_path / "all").write_bytes(content)
    declared = formats.read(Repository(tmp_path, format, "all"), tmp_path)
    assert (declared.tables, list(declared.unreadable)) == ([], ["all"])


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        ("整数", "PositiveBigIntegerField", False),
        ("DateTimeField", "timestamp with time zone", False),
        ("DateField", "TIMESTAMP", True),
        ("number", "NUMERIC(10, 2)", False),
        ("str", "character varying(20)", False),
        ("HUGEINT", "int", False),
        ("float", "BIGINT", True),
        ("geometry", "string", False),
    ],
)
def test_types_are_compared_across_vocabularies(one, other, clash):
    assert type_names.clash(one, other) == clash
