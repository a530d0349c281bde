"""DOCX, ODT and RTF, each in what is particular to it."""

import io
import zipfile

import pytest

from gatework.sources.failures import NotRead
from gatework.sources.formats import parse

from support.files import make_zip
from support.office_files import docx_of, odf_of, odf_style, part, rtf_of
from support.office_files import word_run as run

RAISED = '<w:vertAlign w:val="superscript"/>'
FRACTION = (
    "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num>"
    "<m:den><m:r><m:t>b</m:t></m:r></m:den></m:f></m:oMath>"
)
RUBY = r"EQ \* jc2 \o\ad(\s\up 9(chá),茶)"


def word(*runs, **related):
    return parse(docx_of(f"<w:p>{''.join(runs)}</w:p>", **related), "docx")


def said(document):
    return document.text, [gap.en for gap in document.gaps]


def field(instruction, result="", form=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{form}</w:ffData></w:fldChar></w:r>'
        f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
        + f'<w:r><w:fldChar w:fldCharType="separate"/></w:r>{result}' * bool(result)
        + '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def box(text):
    return f"<w:txbxContent><w:p>{run(text)}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<w:r><w:t>2</w:t><w:noBreakHyphen/><w:t>6</w:t><w:softHyphen/></w:r>", "2‑6"),
        ('<w:r><w:t>5 </w:t><w:sym w:font="Symbol" w:char="F06D"/><w:t>g</w:t></w:r>', "5 μg"),
        (run("10") + run("6", '<w:position w:val="6"/>'), "10⁶"),
        (run("x") + run("2", '<w:position w:val="-3pt"/>'), "x₂"),
        (run("10") + run("6", '<w:position w:val="1"/>'), "106"),
        (run("Level with a picture", '<w:position w:val="12"/>'), "Level with a picture"),
        (f"{run('10')}{run('1', RAISED)}<w:hyperlink>{run('2', RAISED)}</w:hyperlink>", "10¹²"),
        (
            f"<w:r><w:t>喝</w:t><w:ruby><w:rt>{run('chá')}</w:rt>"
            f"<w:rubyBase>{run('茶')}</w:rubyBase></w:ruby><w:t>吧</w:t></w:r>",
            "喝茶吧",
        ),
        (field(RUBY), "茶"),
        (run("5") + field(r'SYMBOL 109 \f "Symbol"'), "5μ"),
        (field("FORMCHECKBOX", form="<w:checkBox><w:checked/></w:checkBox>"), "☒"),
        (field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/></w:checkBox>'), "☐"),
        (
            field(
                "FORMDROPDOWN",
                form='<w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/>'
                '<w:listEntry w:val="Yes"/></w:ddList>',
            ),
            "Yes",
        ),
        (f'<w:fldSimple w:instr="DATE">{run("May")}</w:fldSimple>', "May"),
        (run("5") + field("NOTEREF a", run("3", RAISED)), "5[3]"),
        (run("So ") + FRACTION, r"So $\frac{a}{b}$"),
        (f"<m:oMathPara>{FRACTION}</m:oMathPara>", r"$$\frac{a}{b}$$"),
        (f"<w:moveFrom>{run('old')}</w:moveFrom><w:ins>{run('new')}</w:ins>", "new"),
        ('<w:r><w:pict><v:shape><v:textpath string="Notice"/></v:shape></w:pict></w:r>', "Notice"),
        (
            f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>{box("Once")}'
            f"</w:drawing></mc:Choice><mc:Fallback><w:pict>{box('Once')}</w:pict></mc:Fallback>"
            "</mc:AlternateContent></w:r>",
            "Once",
        ),
    ],
)
def test_docx_reads_as_word_shows_it(markup, text):
    assert said(word(markup)) == (text, [])


def test_a_field_that_is_never_closed_costs_no_later_paragraph():
    opening = '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'

    assert said(word(run("Tea"), opening, "</w:p><w:p>", run("Rice"))) == ("Tea\n\nRice", [])


def test_docx_styles_raise_hide_and_strike_unless_the_run_says_otherwise():
    styles = "".join(
        f'<w:style w:styleId="{name}"><w:basedOn w:val="{base}"/><w:rPr>{own}</w:rPr></w:style>'
        for name, base, own in [
            ("Up", "", RAISED),
            ("Power", "Up", ""),
            ("Aside", "", "<w:vanish/>"),
        ]
    )
    power = '<w:rStyle w:val="Power"/>'
    body = (
        f"<w:p>{run('10')}{run('6', power)}"
        + run("0", power + '<w:vertAlign w:val="baseline"/>')
        + f'</w:p><w:p><w:pPr><w:pStyle w:val="Aside"/></w:pPr>{run("unseen")}'
        + run("seen", '<w:vanish w:val="0"/>')
        + "</w:p>"
    )

    assert said(parse(docx_of(body, styles=part("w:styles", styles)), "")) == ("10⁶0\n\nseen", [])


def test_docx_notes_begin_with_the_marks_that_refer_to_them():
    def notes(kind, *texts):
        each = (f'<w:{kind} w:id="{n}"><w:p>{run(t)}</w:p></w:{kind}>' for n, t in enumerate(texts))
        return part(f"w:{kind}s", "".join(each))

    document = word(
        '<w:r><w:t>Lu</w:t><w:footnoteReference w:customMarkFollows="1" w:id="0"/><w:t>*</w:t>'
        "</w:r>",
        run(" paid 5") + run("[", RAISED),
        '<w:r><w:endnoteReference w:id="0"/></w:r>' + run("]", RAISED) + run(" or 6"),
        '<w:del><w:r><w:footnoteReference w:id="1"/></w:r></w:del>',
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
        footnotes=notes("footnote", "* Author.", "Deleted.", "Coins."),
        endnotes=notes("endnote", "[] Ledger."),
    )

    assert said(document) == (
        "Lu[*] paid 5[2] or 6[1]\n\n[*] Author.\n\n[1] Coins.\n\n[2] Ledger.",
        [],
    )


def test_docx_rows_in_a_content_control_are_read_and_a_merged_cell_once():
    def row(merge, *texts):
        first, second = (f"<w:p>{run(text)}</w:p>" for text in texts)
        return f"<w:tr><w:tc><w:tcPr>{merge}</w:tcPr>{first}</w:tc><w:tc>{second}</w:tc></w:tr>"

    rows = row('<w:vMerge w:val="restart"/>', "Tea", "5") + row("<w:vMerge/>", "Tea", "6")
    table = f"<w:tbl><w:sdt><w:sdtContent>{rows}</w:sdtContent></w:sdt></w:tbl>"

    assert said(parse(docx_of(table), "")) == ("Tea | 5\n| 6", [])


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ('<w:r><w:object><o:OLEObject ProgID="Equation.DSMT4"/></w:object></w:r>', "MathType"),
        (field(r"EQ \f(1,2)"), "EQ field"),
        ('<w:r><w:object><o:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>', "Excel.Sheet"),
        ('</w:p><w:altChunk r:id="a"/><w:p>', "altChunk"),
        (f"<w:novel>{run('Five words are in here')}</w:novel>", "Five words are in here"),
    ],
)
def test_docx_names_what_it_cannot_read(markup, words):
    assert [words in gap.en for gap in word(run("Tea grows. " * 20), markup).gaps] == [True]


def test_a_file_of_nothing_but_unreadable_content_gives_that_as_its_reason():
    with pytest.raises(NotRead, match="altChunk"):
        parse(docx_of('<w:altChunk r:id="a"/>'), "")


def test_comments_are_counted_and_kept_out_of_the_text():
    remark = f"<w:comment><w:p>{run('No')}</w:p></w:comment>"
    note = "<office:annotation><text:p>No</text:p></office:annotation>"
    for document in (
        word(run("Tea grows."), comments=part("w:comments", remark * 2)),
        parse(odf_of("text", f"<text:p>Tea{note * 2} grows.</text:p>"), ""),
        parse(rtf_of("Tea" + r"{\*\atnauthor Lu}\chatn{\*\annotation No}" * 2 + " grows."), ""),
    ):
        assert document.text == "Tea grows."
        assert [gap.zh[:10] for gap in document.gaps] == ["批注未读取（2 条）"]


def test_a_file_that_is_cut_short_says_so():
    whole = zipfile.ZipFile(io.BytesIO(docx_of(f"<w:p>{run('Tea')}</w:p><w:p>{run('Rice')}</w:p>")))
    parts = {name: whole.read(name).partition(b"Rice")[0] for name in whole.namelist()}

    for data in (make_zip(io.BytesIO(), parts).getvalue(), rtf_of(r"Tea\par Rice")[:-5]):
        text, gaps = said(parse(data, ""))
        assert (text, ["damaged" in gap for gap in gaps]) == ("Tea", [True])


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<text:p>10<text:span text:style-name="Power">6</text:span></text:p>', "10⁶"),
        ('<text:p>10<text:span text:style-name="Moved">6</text:span></text:p>', "10⁶"),
        ('<text:p text:style-name="Void">no<text:s/>more</text:p>', "~~no more~~"),
        (
            "<text:p><text:ruby><text:ruby-base>茶</text:ruby-base>"
            "<text:ruby-text>chá</text:ruby-text></text:ruby>叶</text:p>",
            "茶叶",
        ),
        (
            '<office:forms><form:checkbox form:id="a" form:current-state="checked"'
            ' form:label="Yes"/></office:forms><text:p><draw:control draw:control="a"/></text:p>',
            "☒ Yes",
        ),
        (
            "<draw:custom-shape><text:p>5</text:p><text:p>6</text:p></draw:custom-shape>",
            "5\n\n6",
        ),
        (
            '<text:section text:display="none"><text:p>No</text:p></text:section>'
            "<text:user-index><text:index-body><text:p>Tea</text:p></text:index-body>"
            "</text:user-index>",
            "Tea",
        ),
        (
            '<text:p>Lu<text:note><text:note-citation text:label="†"/><text:note-body>'
            "<text:p>Died.</text:p></text:note-body></text:note></text:p>",
            "Lu[†]\n\n[†] Died.",
        ),
        (
            '<text:p>So <draw:frame><draw:object><math xmlns="http://www.w3.org/1998/Math/MathML">'
            "<msup><mi>x</mi><mn>2</mn></msup></math></draw:object></draw:frame></text:p>",
            "So $x^{2}$",
        ),
    ],
)
def test_odt_reads_as_libreoffice_shows_it(markup, text):
    styles = (
        odf_style("Power", "text", parent="raised")
        + odf_style("Moved", "text", 'style:text-position="25% 100%"')
        + odf_style("Void", "paragraph", 'style:text-line-through-style="solid"')
    )

    assert said(parse(odf_of("text", markup, styles), "")) == (text, [])


def test_an_odt_file_with_a_password_is_called_encrypted():
    manifest = "<manifest><encryption-data/></manifest>"
    data = odf_of("text", "", parts={"META-INF/manifest.xml": manifest, "content.xml": "\1\2"})

    with pytest.raises(NotRead, match="password"):
        parse(data, "")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r"10\super\endash 6\nosupersub  m\up6 2\plain  H{\dn4 2}O", "10⁻⁶ m² H₂O"),
        (r"2\_6 ho\-urs \{a\}", "2‑6 hours {a}"),
        (r"{\f3\'b2\'e8\'81A}caf\'e9{\f1\'b3}", "茶丄café≥"),
        (r"\uc2\u33590\'b2\'e8\uc0\u55357\uc1\u56832?", "茶😀"),
        (r"is {\deleted not }liable{\v{\footnote No.}}{\xe\v{Index}}", "is liable"),
        (r"{\header{\shp{\*\shpinst{\shptxt Running\par}}}}Tea", "Running\n\nTea"),
        (r"5{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt 6}}}", "5\n6"),
        (r"a{\*\blob\bin3 }{\}b", "ab"),
        (r'5{\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt\f1}}g', "5μg"),
        (r"{\field{\*\fldinst EQ \\o\\ad(\\s\\up 9(cha),{\f3\'b2\'e8})}{\fldrslt}}", "茶"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}}", "☒"),
        (r"{\field{\*\fldinst{FORMDROPDOWN}{\*\formfield\ffres1{\*\ffl No}{\*\ffl Yes}}}}", "Yes"),
        (r"So {\mmath{\*\moMath{\mf{\mnum{\mr a}}{\mden{\mr b}}}}}", r"So $\frac{a}{b}$"),
    ],
)
def test_rtf_reads_as_word_shows_it(markup, text):
    assert said(parse(rtf_of(markup), "")) == (text, [])


def test_an_old_equation_in_rtf_is_a_gap():
    document = parse(rtf_of(r"So {\object\objemb{\*\objclass Equation.3}{\*\objdata 01}}"), "")

    assert ["MathType" in gap.en for gap in document.gaps] == [True]
