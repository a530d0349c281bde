"""PPTX, XLSX and ODS, each in what is particular to it."""

from gatework.sources.formats import parse

from support.office_files import docx_of, odf_of, odf_style, part, pptx_of, xlsx_of


def said(data):
    document = parse(data, "")
    return document.text, [gap.en.partition(".")[0] for gap in document.gaps]


def run(text, settings="<a:rPr/>"):
    return f"<a:r>{settings}<a:t>{text}</a:t></a:r>"


def shape(runs, own="", style=""):
    text = f"<a:lstStyle>{style}</a:lstStyle><a:p>{runs}</a:p>"
    return f"<p:sp><p:nvSpPr>{own}</p:nvSpPr><p:txBody>{text}</p:txBody></p:sp>"


def points(kind, values):
    each = (f'<c:pt idx="{n}"><c:v>{v}</c:v></c:pt>' for n, v in enumerate(values) if v)
    return f"<c:{kind}><c:numLit>{''.join(each)}</c:numLit></c:{kind}>"


def test_a_slide_inherits_marks_from_its_layout_and_shows_its_symbols():
    place = '<p:nvPr><p:ph idx="1"/></p:nvPr>'
    struck = '<a:lvl1pPr><a:defRPr strike="sngStrike"/></a:lvl1pPr>'
    signs = run("a \uf0e0 b", '<a:rPr strike="noStrike"><a:sym typeface="Wingdings"/></a:rPr>')
    layout = part("p:sldLayout", shape("", place, struck))

    assert said(pptx_of(shape(run("old ") + signs, place), slideLayout=layout)) == (
        "~~old~~ a → b",
        [],
    )


def test_a_slide_gives_its_equation_and_not_its_hidden_shapes_or_footer():
    math = "<m:oMath><m:rad><m:e><m:r><m:t>x</m:t></m:r></m:e></m:rad></m:oMath>"
    shapes = (
        '<mc:AlternateContent><mc:Choice Requires="a14">'
        f"{shape(run('So ') + f'<a14:m>{math}</a14:m>')}</mc:Choice>"
        f"<mc:Fallback>{shape(run('Picture'))}</mc:Fallback></mc:AlternateContent>"
        + shape(run("Unseen"), '<p:cNvPr hidden="1"/>')
        + shape(run("Running"), '<p:nvPr><p:ph type="ftr"/></p:nvPr>')
    )

    assert said(pptx_of(shapes)) == (r"So $\sqrt{x}$", [])


def test_a_slides_comments_and_objects_are_named():
    shapes = shape(run("Tea grows. " * 20)) + (
        '<p:graphicFrame><p:oleObj progId="Visio"/></p:graphicFrame>'
    )
    _, gaps = said(pptx_of(shapes, comments=part("p:cmLst", "<p:cm><p:reply/></p:cm>")))

    assert gaps == [
        "Comments were not read (2)",
        "Content of a kind that cannot be read was left out: Visio",
    ]


def test_a_charts_figures_stay_with_their_categories_past_an_empty_cell():
    unit = run("m") + run("2", '<a:rPr baseline="30000"/>')
    series = points("cat", ["May", "June", "July"]) + points("val", ["3", "", "5"])
    chart = f"<c:ser>{series}</c:ser><c:valAx><c:title><a:p>{unit}</a:p></c:title></c:valAx>"
    frame = '<p:graphicFrame><c:chart r:id="chart"/></p:graphicFrame>'

    assert said(pptx_of(frame, chart=part("c:chartSpace", chart))) == (
        "m²\n\nMay | 3\nJune\nJuly | 5",
        [],
    )


def test_scatter_plots_and_smartart_are_read_in_word_too():
    series = f"<c:ser>{points('xVal', ['1.5', '2'])}{points('yVal', ['7', '9'])}</c:ser>"
    node = f"<dgm:pt><dgm:t><a:p>{run('5')}</a:p><a:p>{run('6')}</a:p></dgm:t></dgm:pt>"
    data = docx_of(
        '<w:p><w:r><w:drawing><c:chart r:id="chart"/></w:drawing>'
        '<w:drawing><dgm:relIds r:dm="diagramData"/></w:drawing></w:r></w:p>',
        chart=part("c:chartSpace", series),
        diagramData=part("dgm:dataModel", node),
    )

    assert said(data) == ("1.5 | 7\n2 | 9\n\n- 5 6", [])


def test_a_cells_own_font_marks_its_text_and_its_figure_as_displayed():
    styles = (
        '<fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts>'
        '<cellXfs><xf/><xf fontId="1" numFmtId="9"/><xf fontId="2"/></cellXfs>'
    )
    cells = (
        '<c s="1"><v>0.25</v></c><c s="1" t="s"><v>0</v></c><c t="s"><v>0</v></c>'
        '<c s="2" t="str"><f>A</f><v>ü</v></c>'
    )
    strings = "<si><t>茶_x000D_叶</t><rPh><t>ちゃ</t></rPh></si>"
    book = xlsx_of(f"<sheetData><row>{cells}</row></sheetData>", strings=strings, styles=styles)

    assert said(book) == ("~~25%~~ | ~~茶 叶~~ | 茶 叶 | ✓", [])


def text_cell(place, text):
    return f'<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>'


def test_formulas_without_a_value_comments_and_text_boxes_are_gaps():
    cells = text_cell("A1", "Sum") + '<c><f>1</f></c><c><f>2</f><v/></c><c t="str"><f>3</f><v/></c>'
    book = xlsx_of(
        f"<sheetData><row>{cells}</row></sheetData>",
        comments=part("comments", "<commentList><comment/></commentList>"),
        drawing=part("wsDr", f"<twoCellAnchor><sp><a:p>{run('Draft')}</a:p></sp></twoCellAnchor>"),
    )

    assert said(book)[1] == [
        "Comments were not read (1)",
        "Some formula cells have no saved value (2)",
        "Some text was not read, such as “Draft”",
    ]


def test_hidden_cells_are_a_gap_only_if_they_hold_something_and_merged_ones_never():
    def book(more):
        return xlsx_of(
            '<cols><col min="3" max="16384" hidden="1"/></cols><sheetData>'
            f"<row>{text_cell('A1', 'Tea')}{text_cell('B1', 'Under')}</row>{more}</sheetData>"
            '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'
        )

    gap = ["Hidden or filtered rows and columns were not read"]
    assert said(book('<row hidden="1"><c r="A2"/></row>')) == ("Tea", [])
    assert said(book(f'<row hidden="1">{text_cell("A2", "Rice")}</row>')) == ("Tea", gap)
    assert said(book(f"<row>{text_cell('C2', 'Rice')}</row>")) == ("Tea", gap)


def test_an_ods_file_is_read_as_an_xlsx_file_is():
    def cells(*texts):
        return "".join(f"<table:table-cell><text:p>{t}</text:p></table:table-cell>" for t in texts)

    styles = odf_style("Void", "table-cell", 'style:text-line-through-style="solid"') + (
        '<style:style style:name="Gone" style:family="table">'
        '<style:table-properties table:display="false"/></style:style>'
    )
    sheets = (
        '<table:table table:name="Old" table:style-name="Gone">'
        f"<table:table-row>{cells('secret')}</table:table-row></table:table>"
        '<table:table table:name="New"><table:table-column/>'
        '<table:table-column table:default-cell-style-name="Void"/>'
        '<table:table-column table:visibility="collapse"/>'
        f'<table:table-row>{cells("Tea", "5", "6")}<table:table-cell table:formula="of:=1"/>'
        "</table:table-row></table:table>"
    )
    data = odf_of("spreadsheet", sheets, styles)

    assert said(data) == (
        "Tea | ~~5~~",
        [
            "Hidden sheets were not read: Old",
            "Some formula cells have no saved value (1)",
            "Hidden or filtered rows and columns were not read",
        ],
    )
    assert parse(data, "").place(0) == "sheet “New”"
