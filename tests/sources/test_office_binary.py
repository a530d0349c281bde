"""DOC, PPT and XLS. LibreOffice saved each file in the archive from the flat XML beside it."""

import random
import zipfile
from pathlib import Path

import pytest

from gatework.sources.failures import NotRead
from gatework.sources.formats import hint_of, parse

FLATTENED = "Raised, lowered or struck text"


def content(name):
    with zipfile.ZipFile(Path(__file__).with_name("binary_office_files.zip")) as files:
        return files.read(name)


def read(name):
    return parse(content(name), hint_of(Path(name).suffix))


def test_a_doc_file_keeps_its_marks_and_loses_its_hidden_and_deleted_text():
    header, *lines = read("marked.doc").text.split("\n\n")

    assert header == "RUNNING"
    assert lines[:5] == [
        "Title CO₂",
        "10⁶ cells, H₂O, 10⁻¹² and bold italic 面积 5 m² café",
        "is ~~not~~ liable ~~never ever~~ ok",
        "5 μg, 6 μg ✓ 2-6 hyphen 😀",
        "bold paragraph",
    ]
    assert lines[5].startswith("style 10⁹")
    assert lines[5].endswith(" ab cd")
    assert lines[-2:] == ["[2] First x²", "[3] Last."]


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("marked.doc", ["(1)", "MathType", "Text boxes", FLATTENED, "Check boxes", "Chart"]),
        ("marked.ppt", ["(1)", "symbol font", "Save the file as PPTX", "OLE"]),
        ("marked.xls", ["Secret", "(1)", "symbol font", "Save the file as XLSX", "rows"]),
    ],
)
def test_what_a_binary_file_loses_is_named(name, named):
    gaps = read(name).gaps

    assert [words for words, gap in zip(named, gaps, strict=True) if words not in gap.en] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.doc", "RUNNING\n\nPlain bold[1]\n\n[1] A note."),
        ("plain.ppt", "Plain bold"),
        ("plain.xls", "Plain | 2"),
    ],
)
def test_a_binary_file_without_such_things_has_no_gap(name, text):
    assert (read(name).text, read(name).gaps) == (text, ())


@pytest.mark.parametrize("name", ["marked.doc", "marked.xls"])
def test_a_damaged_binary_file_is_read_or_refused_and_never_crashes(name):
    chance, outcomes = random.Random(1), set()
    for _ in range(60):
        data = bytearray(content(name))
        for _ in range(chance.randint(1, 30)):
            data[chance.randrange(512, len(data))] = chance.randrange(256)
        try:
            outcomes.add(parse(bytes(data), hint_of(Path(name).suffix)).method)
        except NotRead as refusal:
            outcomes.add(refusal.code)

    assert "broken" in outcomes
    assert outcomes & {"doc", "xlsx"}
