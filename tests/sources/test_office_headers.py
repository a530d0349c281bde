"""Headers and footers, and what a workbook strikes out only on a condition."""

import pytest

from gatework.sources.formats import parse
from gatework.text.body_sentences import statements

from support.office_files import docx_of, odf_of, odf_style, part, rtf_of, word_run, xlsx_of

BODY = "The widget costs 20 dollars per unit."
DRAFT, TERMS = "DRAFT", "The deposit is 10% of the price."


def word():
    def paragraph(*runs):
        return f"<w:p>{''.join(runs)}</w:p>"

    def field(code):
        return f'<w:fldSimple w:instr="{code}">{word_run("7")}</w:fldSimple>'

    number = word_run("Page ") + field("PAGE") + word_run(" of ") + field("NUMPAGES")
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:headerReference w:type="first" r:id="header2"/>'
        '<w:footerReference w:type="default" r:id="footer"/></w:sectPr>'
    )
    return docx_of(
        paragraph(word_run(BODY)) + section,
        header=part("w:hdr", paragraph(word_run(DRAFT)) * 2),
        header2=part("w:hdr", paragraph(word_run("On no page"))),
        footer=part("w:ftr", paragraph(word_run(TERMS), "<w:r><w:tab/></w:r>", number)),
    )


def opendocument():
    number = "第 <text:page-number>7</text:page-number> 页"
    pages = (
        f'<style:master-page style:name="Standard"><style:header><text:p>{DRAFT}</text:p>'
        f"</style:header><style:header-left><text:p>{DRAFT}</text:p></style:header-left>"
        f"<style:footer><text:p>{TERMS}<text:tab/>{number}</text:p></style:footer>"
        '</style:master-page><style:master-page style:name="Unused"><style:header>'
        "<text:p>On no page</text:p></style:header></style:master-page>"
    )
    styles = part("office:document-styles", f"<office:master-styles>{pages}</office:master-styles>")
    return odf_of("text", f"<text:p>{BODY}</text:p>", parts={"styles.xml": styles})


def rich_text():
    number = r"- {\field{\*\fldinst PAGE}{\fldrslt 7}} -"
    return rtf_of(rf"{{\header\pard\plain {DRAFT}\par}}{{\footer {TERMS}\par {number}\par}}{BODY}")


@pytest.mark.parametrize("make", [word, opendocument, rich_text])
def test_each_header_and_footer_is_given_once_outside_the_sentences(make):
    document = parse(make(), "docx")

    assert document.text == f"{DRAFT} | {TERMS}\n\n{BODY}"
    assert [document.text[start:end] for start, end in statements(document)] == [BODY]
    assert (document.title, document.gaps) == ("", ())


def test_the_heading_below_a_header_is_the_title():
    data = rtf_of(r"{\header Draft\par}\pard\outlinelevel0 Prices\par\pard Tea\par")

    assert parse(data, "docx").title == "Prices"


@pytest.mark.parametrize("strikes", [True, False])
def test_conditional_formatting_is_a_gap_if_it_strikes(strikes):
    excel = xlsx_of(
        "<sheetData><row><c><v>77</v></c></row></sheetData>"
        '<conditionalFormatting sqref="A1"><cfRule dxfId="0"/></conditionalFormatting>',
        styles=f"<dxfs><dxf><font>{'<strike/>' if strikes else '<b/>'}</font></dxf></dxfs>",
    )
    calc = odf_of(
        "spreadsheet",
        '<table:table table:name="A"><table:table-row><table:table-cell table:style-name="c">'
        "<text:p>77</text:p></table:table-cell></table:table-row></table:table>",
        odf_style("old", "table-cell", 'style:text-line-through-style="solid"' * strikes)
        + '<style:style style:name="c" style:family="table-cell">'
        '<style:map style:apply-style-name="old"/></style:style>',
    )

    for data in excel, calc:
        assert ["strike out" in gap.en for gap in parse(data, "sheets").gaps] == [True] * strikes
