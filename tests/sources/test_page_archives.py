"""MHTML, Safari's archives and SingleFile's. The files in `singlefile/` are that program's own."""

import io
import json
import plistlib
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatework.sources import collect, limits
from gatework.sources.failures import NotRead
from gatework.sources.formats import parse

from support.files import make_pdf

SAVED = Path(__file__).with_name("singlefile")
URL = "https://ferry.example/review"
BOATS = "Two electric boats joined the fleet in March. 夜间航班只在周五运行。"
FILLER = "The harbour authority published its yearly review of the ferry service this week."
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(17)
SHELL = b"<html data-sfz><meta charset=windows-1252><body hidden><div>Please wait...</div>"
# What SingleFile writes before and after its archive.
WRAPPINGS = {
    "zip": (b"", b""),
    "self-extracting": (b"\xef\xbb\xbf<!DOCTYPE html> " + SHELL + b"<!--", b"--></body></html>"),
    "universal": (SHELL + b"<xmp>", b"</xmp><sfz-extra-data>%b</sfz-extra-data>" % (b"A" * 60000)),
    "picture": (PNG + bytes(9000) + b"tEXtZIP\0", bytes(8) + b"IEND\xaeB`\x82"),
    "picture and page": (PNG + b"\0\0\2MtEXtPNG\0" + SHELL + b"<!--", b"-->IEND\xaeB`\x82"),
    "pdf": (b"%PDF-1.4\n%%EOF\n", b""),
}


def page(*paragraphs):
    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    return f"<!doctype html><html><title>Ferries</title><body><article>{body}</article>"


def singlefile(pages, wrapping="zip", root=""):
    before, after = WRAPPINGS[wrapping]
    (file := io.BytesIO()).write(before)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        for depth, (url, markup) in enumerate(pages):
            folder = root + "frames/0/" * depth
            archive.writestr(f"{folder}index.html", markup)
            archive.writestr(f"{folder}manifest.json", json.dumps({"originalUrl": url}))
    return file.getvalue() + after


def resource(data, kind="text/html", charset="", url=URL):
    fields = {"Data": data, "MIMEType": kind, "TextEncodingName": charset, "URL": url}
    return {"WebMainResource": {f"WebResource{key}": value for key, value in fields.items()}}


def webarchive(pages, charset="utf-8", form=plistlib.FMT_BINARY):
    inner = []
    for url, markup in reversed(pages):
        main = resource(markup.encode(charset), charset=charset, url=url)
        inner = [main | {"WebSubframeArchives": inner}]
    return plistlib.dumps(inner[0], fmt=form)


def mime(pages, charset, encoding, sender):
    archive = EmailMessage()
    archive["From"] = sender
    for url, markup in pages:
        archive.add_related(markup, "html", charset, encoding, headers=[f"Content-Location: {url}"])
    archive.set_boundary("part")
    return archive.as_bytes()


def refusal(data, hint=""):
    with pytest.raises(NotRead) as caught:
        parse(data, hint)
    return caught.value


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_what_singlefile_writes_is_read_in_any_wrapping_or_refused_for_its_password(wrapping):
    before, after = WRAPPINGS[wrapping]
    plain, framed, locked = (
        before + (SAVED / f"{name}.zip").read_bytes() + after
        for name in ("plain", "root-folder-and-frames", "password")
    )

    for document in parse(plain, "html"), parse(framed, ""):
        assert document.text.endswith(BOATS)
        assert (document.title, document.link, document.media) == ("Ferry", URL, "article")
    assert (refusal(locked).code, "SingleFile" in refusal(locked).reason.zh) == ("encrypted", True)


def test_an_archive_of_a_site_is_not_taken_for_a_saved_page():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("index.html", page(BOATS))
        archive.writestr("manifest.json", '{"name": "An app"}')

    assert refusal(file.getvalue()).code == "unsupported"


def test_a_saved_page_that_is_cut_short_or_unpacks_too_large_is_refused(monkeypatch):
    data = singlefile([(URL, page(BOATS * 100))], "self-extracting")

    assert refusal(data[:-100], "html").code == "broken"
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    assert refusal(data).code == "too_large"


def test_a_frame_without_an_address_counts_only_where_the_page_has_no_article():
    frame = ("about:srcdoc", page(*[BOATS] * 30))

    assert BOATS in parse(singlefile([(URL, page()), frame]), "").text
    assert BOATS not in parse(singlefile([(URL, page(FILLER * 8)), frame]), "").text


def test_text_in_two_frames_is_named_in_a_gap():
    pages = [(URL, page(FILLER * 8)), (f"{URL}/more", page(BOATS * 30))]

    assert "several frames" in parse(webarchive(pages), "").gaps[0].en


def test_safaris_declared_encoding_overrules_the_pages_own():
    markup = '<meta charset="windows-1252">' + page("Паром ходит только по пятницам.")

    assert "Паром ходит" in parse(webarchive([(URL, markup)], "koi8-r"), "").text


def test_safari_may_have_saved_a_pdf_or_a_text(tmp_path):
    pdf = make_pdf(tmp_path / "a.pdf", [FILLER[:40]]).read_bytes()

    paper = parse(plistlib.dumps(resource(pdf, "application/pdf")), "")
    text = parse(plistlib.dumps(resource("1 <b> 渡輪".encode("big5"), "text/plain", "big5")), "")

    assert (paper.text, paper.media, paper.link) == (FILLER[:40].strip(), "document", URL)
    assert (text.text, text.link) == ("1 <b> 渡輪", URL)


def test_a_damaged_safari_archive_is_called_damaged_and_one_that_holds_itself_is_read():
    looped = resource(page(FILLER, BOATS).encode())
    looped["WebSubframeArchives"] = [looped, looped, "junk"]
    data = plistlib.dumps(looped, fmt=plistlib.FMT_BINARY)

    assert BOATS in parse(data, "").text
    for damaged in data[:-40], plistlib.dumps(["a list"]), b"<plist><dict>":
        assert refusal(damaged, "webarchive").code == "broken"


def test_a_folder_gives_each_archive_as_one_source(tmp_path):
    links = [(URL, "\n".join(f"{URL}/{number}" for number in range(300)))]
    (tmp_path / "a.webarchive").write_bytes(webarchive(links))
    (tmp_path / "b").write_bytes(webarchive(links, form=plistlib.FMT_XML))
    (tmp_path / "c.zip.html").write_bytes(singlefile(links, "universal"))
    (tmp_path / "d.zip").write_bytes(singlefile(links))

    found = collect([str(tmp_path)])

    assert ([one.title for one in found.sources], found.skipped) == (["a", "b", "c.zip", "d"], [])
    assert found.sources[0].media == "article"


WORDS = ["ferry", "a=3D", "From", "渡轮", "周五", "café", "3.5%", "--", "PK", "数量"]
PARAGRAPHS = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=40), max_size=4)
CHARSETS = st.sampled_from(["utf-8", "gb18030"])
ENCODINGS = st.sampled_from(["base64", "quoted-printable", "8bit"])
FORMS = st.sampled_from([plistlib.FMT_BINARY, plistlib.FMT_XML])


@st.composite
def archives(draw):
    """An archive, and the paragraphs of its article, which may lie some frames deep."""
    paragraphs = [f"{FILLER} {n}: {' '.join(words)}." for n, words in enumerate(draw(PARAGRAPHS))]
    paragraphs.append(f"{FILLER} {BOATS}")
    kind = draw(st.sampled_from(["mhtml", "mail", "webarchive", "singlefile"]))
    if kind == "mail":
        pages = [(URL, page(*paragraphs))]
        return mime(pages, draw(CHARSETS), draw(ENCODINGS), "a@ferry.example"), paragraphs
    pages = [(f"{URL}/{depth}", page()) for depth in range(draw(st.integers(0, 2)))]
    pages += [(URL, page(*paragraphs)), ("https://ads.example/", page("Buy a kettle. " * 300))]
    if kind == "mhtml":
        return mime(pages, draw(CHARSETS), draw(ENCODINGS), "Saved by Blink"), paragraphs
    if kind == "webarchive":
        return webarchive(pages, draw(CHARSETS), draw(FORMS)), paragraphs
    wrapping, root = draw(st.sampled_from([*WRAPPINGS])), draw(st.sampled_from(["", "17985_0/"]))
    return singlefile(pages, wrapping, root), paragraphs


@settings(max_examples=80)
@given(archives(), st.sampled_from(["", "html", "plain", "eml", "mhtml", "webarchive", "pdf"]))
def test_any_archive_under_any_name_gives_its_article_back(archive, hint):
    data, paragraphs = archive

    document = parse(data, hint)

    assert (document.text.split("\n\n"), document.gaps) == (paragraphs, ())


@settings(max_examples=80)
@given(archives(), st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_any_damaged_archive_gives_a_text_or_a_reason(archive, share, noise, cut):
    data, _ = archive
    if data.startswith((PNG, b"%PDF")):
        data = data[data.index(b"PK\3\4") :]
    at = int(len(data) * share)

    try:
        said = parse(data[:at] + noise + (b"" if cut else data[at + len(noise) :]), "").text
    except NotRead as failure:
        said = failure.reason.zh
    assert said
