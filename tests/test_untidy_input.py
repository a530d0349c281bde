"""Input as editors and spreadsheets leave it, and input on which `scripts/fuzz` found a fault."""

import pytest
from fuzz import seeds
from fuzz.targets import TARGETS

from gatework.skills.column import formats
from gatework.skills.column.team_settings import Repository
from gatework.skills.notes.saved_note import identify, is_ours
from gatework.skills.site.design.answers import Instruction, orders
from gatework.skills.site.facts.wishes import read_wishes
from gatework.skills.verify.claims import split_note
from gatework.sources import collect
from gatework.sources.formats import parse
from gatework.sources.formats.pdf.tables import Cell, _grown
from gatework.text.markdown import escape, unescape_prose
from gatework.types import Claim, Highlight

from support import pdfs
from support.office_files import docx_of

NOTE = (
    '---\nid: gw-0123456789ab\nsource: "/资料/夜班公交试点.html"\n---\n\n# 夜班公交试点\n\n'
    "*来源：[a](a.html)*\n\n- 票价降到一元之后，客流量增长了。\n  > 客流量增长了三成。\n"
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_note_is_known_in_whichever_encoding_it_was_last_saved(tmp_path, encoding):
    (path := tmp_path / "a.md").write_text(NOTE, encoding, newline="\r\n")

    id, note = identify(path)

    assert (id, note.source) == ("gw-0123456789ab", "/资料/夜班公交试点.html")
    assert is_ours(str(path))


def test_spaces_at_the_ends_of_a_notes_lines_make_no_claims():
    claims = split_note(NOTE.replace("\n", " \n")).claims

    assert claims == [Claim("票价降到一元之后，客流量增长了。", "客流量增长了三成。")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Highlight;Book Title;Note\none, two;Naps;why\n;;\n", "utf-8-sig"),
        ("Highlight\tBook Title\tNote\r\none, two\tNaps\twhy\r\n \r\n", "utf-16"),
        ('My export\n\nnote ,BOOK TITLE, Highlight\nwhy,Naps, "one, two"\n', "utf-8"),
    ],
)
def test_readwises_export_is_read_after_a_spreadsheet_has_saved_it(tmp_path, text, encoding):
    (path := tmp_path / "readwise.csv").write_bytes(text.encode(encoding))

    [book] = collect([str(path)], join_highlights=True).sources

    assert (book.title, book.highlights) == ("Naps", (Highlight("one, two", "why"),))


def test_an_office_part_of_zero_bytes_costs_only_that_part():
    body = "<w:p><w:r><w:t>Naps help.</w:t></w:r></w:p>"

    assert parse(docx_of(body, styles="\0" * 20), "docx").text == "Naps help."


def test_text_at_no_finite_place_does_not_cost_a_pdf_its_page():
    drawn = pdfs.line("Naps help.") + pdfs.show("Lost", 60, 1e80)

    assert pdfs.text_of(drawn) == "Naps help."


def test_a_line_whose_cells_overlap_begins_no_table():
    overlapping = [Cell([], left, left + 50, 700, 10) for left in (60, 80)]

    grid, members = _grown([overlapping, [Cell([], 60, 90, 0, 10)]], 0, set())

    assert (grid.cells, members) == ([], [])


def test_a_long_number_in_a_wish_does_not_hang():
    wishes = read_wishes(f"hide F3, 4 and my email, {'9' * 80}x")

    assert [(one.verb, one.target) for one in wishes] == [
        ("hide", "F3, 4 and my email"),
        ("other", ""),
    ]


def test_an_escaped_display_formula_stays_text_and_is_read_back():
    assert escape("$$x$$") == r"\$\$x\$\$"
    for text in ("$$x$$", r"$\,\pi$2"):
        assert unescape_prose(escape(text)) == text


def test_a_pasted_answer_reads_as_a_typed_one():
    assert orders("hide\xa0Ine\u0302s\rok") == [Instruction("wish", "hide Inês"), Instruction("ok")]


@pytest.mark.parametrize(
    ("format", "bad", "good"),
    [
        ("python", f"COLUMNS = {'-' * 16_000}1", 'COLUMNS = {"likes": int}'),
        ("sql", "a: &a {: {type: string}}", "create table video (likes int)"),
        ("sql", "create table a (primary key (\0\0id))", "create table video (likes int)"),
    ],
    ids=["python", "sql", "sql-with-zeros"],
)
def test_a_file_that_trips_its_parser_is_named_and_the_rest_are_read(tmp_path, format, bad, good):
    (tmp_path / "bad.txt").write_text(bad)
    (tmp_path / "video.txt").write_text(good)

    declared = formats.read(Repository(tmp_path, format, "*.txt"), tmp_path)

    assert [table.name for table in declared.tables] == ["video"]
    assert list(declared.unreadable) == ["bad.txt"]


@pytest.mark.parametrize("name", [name for name, one in TARGETS.items() if one.frames])
def test_a_target_of_the_fuzzer_still_fits_its_parser(name):
    target = TARGETS[name]

    for frame in target.frames:
        target.run(frame.encode())

    assert [files for files in target.seed_files if not any(seeds.ROOT.glob(files))] == []
