import asyncio
import json
import unicodedata
from email.message import EmailMessage

import pytest

from gatework.sources import Reader, limits, line_wraps
from gatework.sources.failures import NotRead
from gatework.sources.formats import hint_of, parse
from gatework.sources.formats.subtitles import cues
from gatework.types import Source

from support.files import SCAN, make_epub, make_pptx, make_xlsx, make_zip

ARTICLE = "茶树喜欢多雾的山地，叶片生长缓慢，因此保留了更多的香气。采茶的人只取一芽两叶。" * 8
ROWS = [["Kind", "Heat"], ["绿茶, fresh", "80"]]
TABLE = "Kind | Heat\n绿茶, fresh | 80"


def read(path):
    return parse(path.read_bytes(), hint_of(path.suffix))


def refusal(path):
    with pytest.raises(NotRead) as failure:
        read(path)
    return failure.value


def place(document, words):
    return document.place(document.text.index(words))


def test_slides_keep_their_numbers_and_notes_past_blank_and_picture_slides(tmp_path):
    deck = read(make_pptx(tmp_path / "a", ["Pick", "", SCAN, "Roll"], notes={4: "Say why"}))

    assert deck.text == "Pick\n\nRoll\n\nSay why"
    assert [place(deck, w) for w in ("Pick", "Roll", "Say")] == ["slide 1", "slide 4", "slide 4"]
    assert [gap.en[-4:] for gap in deck.gaps] == [": 3."]


def test_files_of_pictures_alone_say_so(tmp_path):
    assert refusal(make_pptx(tmp_path / "a.pptx", [SCAN])).code == "needs_ocr"
    assert refusal(make_epub(tmp_path / "a.epub", {"One": SCAN}, title="Tea")).code == "needs_ocr"
    comic = read(make_epub(tmp_path / "b.epub", {"One": SCAN, "Two": "<p>The end.</p>"}))
    assert "mostly pictures" in comic.gaps[0].en


def test_each_sheet_is_a_named_table_and_hidden_ones_are_a_gap(tmp_path):
    sheets = {"Old": [["secret"]], "茶": ROWS, "Cups": [["Clay", "2"]]}
    book = read(make_xlsx(tmp_path / "a.xlsx", sheets, hidden=["Old"]))

    assert [book.text[b.start : b.end] for b in book.blocks] == [TABLE, "Clay | 2"]
    assert (place(book, "绿茶"), place(book, "Clay")) == ("sheet “茶”", "sheet “Cups”")
    assert "secret" not in book.text
    assert "Old" in book.gaps[0].en
    assert place(read(make_xlsx(tmp_path / "b", {"Only": ROWS})), "Kind") == "sheet “Only”"


@pytest.mark.parametrize("separator", ",;\t")
def test_a_csv_is_a_table_whatever_its_separator(separator):
    text = f'Teas\r\n\r\nKind{separator}Heat\r\n"绿茶, fresh"{separator}80\r\n'

    assert parse(text.encode("utf-16"), "delimited").text == f"Teas\n{TABLE}"


def test_chapters_without_a_heading_take_their_name_from_the_contents(tmp_path):
    chapters = {"1": "<h1>Hills</h1><p>Mist.</p>", "Trays": "<p>Wither.</p>", "Pans": "<p>Pans</p>"}
    book = read(make_epub(tmp_path / "a.epub", chapters, title="Tea", author="Lu Yu"))

    assert book.text == "Hills\n\nMist.\n\nTrays\n\nWither.\n\nPans"
    assert [mark.label for mark in book.marks] == ["Hills", "Trays", "Pans"]
    assert (book.title, book.author) == ("Tea", "Lu Yu")


def test_drm_is_named_and_scrambled_fonts_are_not_taken_for_it(tmp_path):
    def book(algorithm):
        return make_epub(tmp_path / "a.epub", {"One": "<p>Mist.</p>"}, encryption=algorithm)

    assert "DRM" in refusal(book("http://www.w3.org/2001/04/xmlenc#aes128-cbc")).reason.en
    assert "Mist." in read(book("http://www.idpf.org/2008/embedding")).text


def test_rtf_is_read_under_the_name_of_a_word_file():
    assert parse(rb"{\rtf1\ansi Tea grows.\par}", hint_of(".doc")).text == "Tea grows."


@pytest.mark.parametrize("extension", [".pptx", ".xlsx", ".epub", ".mhtml", ".srt"])
def test_a_damaged_file_is_called_damaged(tmp_path, extension):
    path = tmp_path / f"a{extension}"
    path.write_bytes(b"PK and then nothing of the kind")

    assert refusal(path).code == "broken"


def test_an_archive_of_other_files_is_unsupported(tmp_path):
    assert refusal(make_zip(tmp_path / "a.zip", {"foreword/a.txt": "Tea"})).code == "unsupported"


def test_too_many_slides_or_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    (tmp_path / "a.csv").write_text("a,b\n" * 3, encoding="utf-8")

    assert refusal(make_pptx(tmp_path / "a.pptx", ["a", "b"])).code == "too_large"
    assert refusal(make_xlsx(tmp_path / "a.xlsx", {"A": [["a"]] * 3})).code == "too_large"
    assert refusal(tmp_path / "a.csv").code == "too_large"
    assert read(make_xlsx(tmp_path / "b.xlsx", {"A": ROWS})).text == TABLE


def test_an_mhtml_page_gives_its_own_frame_and_not_an_advertisement():
    archive = EmailMessage()
    for address, body in [
        ("https://tea.example/post", '<iframe src="/text"></iframe>'),
        ("https://ads.example/", f"<p>{'Buy a kettle today, and save. ' * 50}</p>"),
        ("https://tea.example/text", f"<p>{ARTICLE}</p>"),
    ]:
        page = f"<html><body>{body}</body></html>"
        archive.add_related(page, "html", "gbk", "base64", headers=[f"Content-Location: {address}"])
    document = parse(archive.as_bytes(), "")

    assert (document.text, document.link) == (ARTICLE, "https://tea.example/post")


def test_cues_run_on_into_sentences_and_keep_their_times():
    srt = (
        "1\n00:01:05,000 --> 00:01:07,000\n<i>Tea grows</i>\n\n"
        "2\n00:01:07,000 --> 00:01:09,000\non hills &amp; slopes.\n\n"
        "3\n01:00:09,000 --> 01:00:11,000\n{\\an8}1984\n"
    )
    document = parse(srt.encode(), "subtitles")

    assert document.text == "Tea grows on hills & slopes.\n\n1984"
    assert [mark.label for mark in document.marks] == ["1:05", "1:07", "1:00:09"]
    assert place(document, "hills") == "at 1:07"


def test_rolling_captions_are_said_once_and_a_repeat_after_a_pause_twice():
    vtt = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n \npick<00:01.500><c> it</c>\n\nNOTE a remark\n\n"
        "second\n00:02.000 --> 00:03.000\npick it\nroll it\n\n00:03.000 --> 00:04.000\n\n"
        "third\n00:09.000 --> 00:10.000\nroll it\n"
    )

    assert cues(vtt) == [(1, "pick it"), (2, "roll it"), (9, "roll it")]


@pytest.mark.parametrize("opening", ["BMW cars", "ID3 tags", "GIF89a is", "OggS is", "FLV files"])
def test_text_that_begins_like_a_signature_is_still_text(opening):
    assert parse(f"{opening} old.".encode(), "plain").text == f"{opening} old."


def test_a_hyphen_after_a_single_letter_is_kept():
    assert not line_wraps.hyphen_is_a_break("to a d-", "dimensional vector", set())
    assert line_wraps.hyphen_is_a_break("to a di-", "mensional vector", set())


@pytest.mark.corpus
@pytest.mark.anyio
async def test_every_document_has_its_expected_outcome(corpus, db):
    def letters(text):
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).casefold()

    folder = corpus / "documents"
    lines = (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    # What a scan gives depends on whether OCR is installed.
    rows = [row for row in map(json.loads, lines) if row["outcome"] != "needs_ocr"]
    reader = Reader(db)
    results = await asyncio.gather(*(reader.read(Source(str(folder / r["file"]))) for r in rows))
    await reader.aclose()

    assert rows
    for row, result in zip(rows, results, strict=True):
        assert (result.code or "text") == row["outcome"], row["file"]
        text = letters(result.document.text) if result.document else ""
        snippets = row["must_contain"] + row["must_not_contain"]
        assert [s for s in snippets if letters(s) in text] == row["must_contain"], row["file"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("你好", "gbk"), ("买牛奶、鸡蛋和面包", "gbk"), ("TODO: 修改", "gbk"), ("會議記錄", "big5")],
)
def test_a_few_words_are_enough_to_tell_their_encoding(text, encoding):
    assert parse(text.encode(encoding), "plain").text == text


def test_a_stray_nul_does_not_change_how_a_short_text_is_read():
    assert parse("茶的做法\0".encode(), "plain").text == "茶的做法"
