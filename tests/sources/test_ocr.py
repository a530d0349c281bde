import io
import re
import shutil
import subprocess
import sys

import pypdfium2 as pdfium
import pytest

from gatework.sources import recognition
from gatework.sources.failures import NotRead
from gatework.sources.formats import image, parse
from gatework.sources.recognition.reading_order import Box, lines
from gatework.system.install_command import install_command

from support import need
from support.files import SCAN, make_pdf
from support.recognition import likeness

ENGLISH = [
    "The city bought forty electric buses last",
    "year, and they cost less to run than the old",
    "ones did.",
]
CHINESE = ["这座城市去年购买了四十辆电动公交车，运营成本比", "原来的柴油车低三成。"]


@pytest.fixture
def printed():
    """Print lines on a picture. An empty line leaves a gap."""
    need(recognition.has_ocr() and shutil.which("fc-match"), "no media extra, or no fontconfig")
    from PIL import Image, ImageDraw, ImageFont

    found = subprocess.check_output(["fc-match", "-f", "%{file}", "Noto Sans CJK SC"], text=True)
    font = ImageFont.truetype(need("CJK" in found and found, "no Noto CJK font"), 28)

    def printed(rows, height=760):
        picture = Image.new("RGB", (760, height), "white")
        for index, row in enumerate(rows):
            ImageDraw.Draw(picture).text((50, 60 + index * 40), row, "black", font)
        return picture

    return printed


def saved(picture, kind="PNG"):
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


def refusal(data, hint):
    with pytest.raises(NotRead) as caught:
        parse(data, hint)
    return caught.value


def test_columns_are_read_down_and_tables_across():
    def box(text, left, row, width=400):
        return Box(text, left, left + width, row * 30, 20)

    title = box("A title that runs across both columns", 100, 0, 700)
    left, right = (
        [box(f"Line {row} of the column that starts at {x}", x, row) for row in (1, 2, 3)]
        for x in (0, 450)
    )
    cells = [box(text, x, 4, 60) for text, x in (("Green", 0), ("80", 450))]

    assert [line.text for line in lines([*right, title, *left], 1)] == [
        found.text for found in (title, *left, *right)
    ]
    assert [line.text for line in lines(cells, 1)] == ["Green | 80"]


def test_without_the_extra_the_reason_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    scan = make_pdf(tmp_path / "a.pdf", [SCAN]).read_bytes()
    mixed = parse(make_pdf(tmp_path / "b.pdf", ["Tea grows.", SCAN]).read_bytes(), "pdf")

    for failure in refusal(scan, "pdf"), refusal(b"\x89PNG\r\n\x1a\n", "image"):
        assert failure.code == "needs_ocr"
        assert install_command("media") in failure.reason.zh
    assert mixed.origin == "text"
    assert install_command("media") in mixed.gaps[0].en


@pytest.mark.real_model
@pytest.mark.parametrize("degrees", [3, 90, 270])
def test_a_picture_keeps_its_paragraphs_whichever_way_up_it_is(printed, degrees):
    picture = printed([*ENGLISH, "", *CHINESE]).rotate(degrees, 3, fillcolor="white")
    document = parse(saved(picture), "image")

    [english, chinese] = document.text.split("\n\n")
    assert likeness(english, " ".join(ENGLISH)) > 0.95 and len(english.split()) > 15
    assert likeness(chinese, "".join(CHINESE)) > 0.9
    assert (document.origin, document.gaps) == ("ocr", ())


@pytest.mark.real_model
def test_a_long_screenshot_gives_each_line_once(printed):
    rows = [f"Stop {n}" if 34 < n < 44 or n == 2 else "" for n in range(50)]

    text = parse(saved(printed(rows, 2200)), "image").text

    assert re.findall(r"\d+", text) == re.findall(r"\d+", " ".join(rows))


@pytest.mark.real_model
def test_a_mixed_pdf_keeps_its_pages_in_order_and_names_the_unreadable(printed, tmp_path):
    pdf = pdfium.PdfDocument(make_pdf(tmp_path / "a.pdf", ["Tea grows.", SCAN, "Tea is dried."]))
    pdf.import_pages(pdfium.PdfDocument(saved(printed(CHINESE), "PDF")), index=1)
    pdf.save(file := io.BytesIO())
    document = parse(file.getvalue(), "pdf")

    [first, scanned, last] = document.text.split("\n\n")
    assert (first, last) == ("Tea grows.", "Tea is dried.")
    assert likeness(scanned, "".join(CHINESE)) > 0.9
    assert [mark.label for mark in document.marks] == ["1", "2", "4"]
    assert document.origin == "ocr"
    assert ": 3." in document.gaps[0].en


@pytest.mark.real_model
def test_blank_damaged_and_huge_pictures_each_give_their_reason(printed, monkeypatch):
    blank = saved(printed([], 1400))

    assert refusal(blank, "image").code == "empty"
    assert refusal(blank[:200], "image").code == "broken"
    monkeypatch.setattr(image, "MAX_MEGAPIXELS", 1)
    assert refusal(blank, "image").code == "too_large"
