"""What marks, formulas, listings and footnotes become, in each format that is made of HTML."""

import pytest

from gatework.sources import limits
from gatework.sources.formats import parse

from support.files import make_epub, make_zip

BEFORE = "The harbour authority published its yearly review of the ferry service this week."
AFTER = "Until the autumn the timetable stays as it is, and no route will be withdrawn."


@pytest.fixture(params=["html", "mhtml", "epub"])
def read(request, tmp_path):
    def read(markup):
        body = f"<article><p>{BEFORE}</p>{markup}<p>{AFTER}</p></article>"
        data = f"<html><body><nav><a href='/'>Home</a></nav>{body}</body></html>".encode()
        if request.param == "mhtml":
            head = (
                b"Content-Type: multipart/related; boundary=B\n\n--B\nContent-Type: text/html\n\n"
            )
            data = head + data + b"\n--B--\n"
        elif request.param == "epub":
            data = make_epub(tmp_path / "a.epub", {"": body}).read_bytes()
        document = parse(data, request.param)
        assert document.text.startswith(BEFORE) and document.text.endswith(AFTER)
        return document.text[len(BEFORE) : -len(AFTER)].strip(), [g.en for g in document.gaps]

    return read


def markdown(text):
    document = parse(text.encode(), "markdown")
    return document.text, [gap.en for gap in document.gaps]


INLINE = [
    ("10<sup>6</sup> cells", "10⁶ cells"),
    ("10<sup>−</sup><sup>3</sup> mol of CO<sub>2</sub>", "10⁻³ mol of CO₂"),
    ("x<sup>0</sup><sup>.</sup><sup>5</sup> and V<sub>max</sub>", "x^{0.5} and V_{max}"),
    ("2<sup>2<sup>n</sup></sup>", "2^{2ⁿ}"),
    ("the 21<sup>st</sup> Ferry<sup>®</sup>", "the 21st Ferry®"),
    ("in 2020<sup>1,2</sup> fares rose", "in 2020[1,2] fares rose"),
    ("10<span style='vertical-align: super'>6</span>", "10⁶"),
    ("H<span style='position:relative;top:3pt;font-size:70%'>2</span>O", "H₂O"),
    ("10<span style='position:relative;top:-5px;font-size:11px'>6</span>", "10⁶"),
    ("10<span style='font-size:.7em;transform:translateY(-40%)'>6</span>", "10⁶"),
    ("a <span style='position:relative;top:-1px'>12</span> b", "a 12 b"),
    ("25 <sup>o</sup>C, 77<sup>0</sup>F and x<sup>0</sup>C", "25 °C, 77°F and x⁰C"),
    ("<u>&lt;</u> 5, <u>&gt; </u>3 and 2 <u>+</u> 1", "≤ 5, ≥ 3 and 2 ± 1"),
    ("<u>2 <b>+</b> 1</u> and <a style='text-decoration:underline'>+</a>", "2 + 1 and +"),
    ("is <del>not</del> liable", "is ~~not~~ liable"),
    ("<s>$90 <b>a</b> month</s> $60", "~~$90 a month~~ $60"),
    ("<span style='text-decoration:underline line-through'>90</span> 60", "~~90~~ 60"),
    ("5 <font face='Symbol'>m</font>g, <font face='Wingdings'>ü</font>", "5 μg, ✓"),
    ("2\u20116 hours of main\u00adtenance", "2\u20116 hours of maintenance"),
    ("<ruby>港<rp>(</rp><rt>みなと</rt><rp>)</rp></ruby>の船", "港の船"),
    ("He said <q>no</q>", "He said “no”"),
    ("<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math> late", r"$\frac{1}{4}$ late"),
]


@pytest.mark.parametrize(("markup", "text"), INLINE)
def test_a_mark_keeps_its_meaning(read, markup, text):
    assert read(f"<p>{markup}</p>") == (text, [])


@pytest.mark.parametrize(("markup", "text"), INLINE)
def test_markdown_reads_the_same_html_alike(markup, text):
    assert markdown(f"So {markup}") == (f"So {text}", [])


@pytest.mark.parametrize(
    ("css", "markup", "text"),
    [
        (".a{font-size:.58em;position:relative;top:-.33em}", "10<span class=a>5</span>", "10⁵"),
        (".a{font-size:.58em;position:relative;top:.33em}", "V<span class=a>in</span>", "V_{in}"),
        (
            ".a{top:-.2em}span{position:relative}p .b{font-size:70%}",
            "2<span class='a b'>n</span>",
            "2ⁿ",
        ),
        (".a{position:relative;font-size:70%}", "2<span class=a style='top:-3pt'>n</span>", "2ⁿ"),
        (".a{font-size:70%;top:-.4em}", "10<span class=a>5</span>", "105"),
        ("p .a{vertical-align:baseline}.a{vertical-align:super}", "1<span class=a>5</span>", "15"),
        (".a{text-decoration:underline}", "2 <span class=a>+</span> 1", "2 ± 1"),
        (r".a:before{content:'\2212'}", "by <span class=a>4.5</span>%", "by −4.5%"),
        (
            ".a::before{content:'€'}.b::after{content:' kg'}",
            "<b class=a>9</b> a <b class=b>5</b>",
            "€9 a 5 kg",
        ),
        (".a::before{content:attr(data-sign)}", "by <span class=a data-sign=+></span>4", "by +4"),
        (".a::before{content:'-'}.a.b::before{content:none}", "by <b class='a b'>4</b>", "by 4"),
        (
            ".a::before{content:'- '}.b::before{content:'$'}",
            "<b class=a>4</b> <b class=b>ls</b>",
            "4 ls",
        ),
    ],
)
def test_a_style_sheet_is_followed_as_a_browser_does(read, css, markup, text):
    assert read(f"<style>{css}</style><p>It is {markup} now.</p>") == (f"It is {text} now.", [])


def test_what_was_filled_in_is_read_and_what_opens_a_menu_is_not(read):
    form = (
        "<label><input type=checkbox checked>Express</label> <label><input type=radio>Post</label>"
        " for<input value=37> in <select><option>May<option selected>June</select>"
        "<input type=checkbox class=menu-toggle><input type=hidden value=x>"
    )

    assert read(f"<p>{form}</p>") == ("☑ Express ☐ Post for 37 in June", [])


def test_a_style_sheet_can_raise_and_strike(read):
    css = "<style>/* a{} */ .c4{vertical-align:super} p>.old{text-decoration:line-through}</style>"

    assert read(f"{css}<p>10<span class='c4'>6</span> <i class='old'>no</i></p>")[0] == "10⁶ ~~no~~"


def test_a_books_own_style_sheet_is_followed(tmp_path):
    import zipfile

    page = "<link rel='stylesheet' href='s.css'/><title/><p>10<span class='up'>6</span> cells</p>"
    with zipfile.ZipFile(make_epub(tmp_path / "a.epub", {"": page})) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    path = make_zip(tmp_path / "b.epub", parts | {"book/s.css": ".up { vertical-align: super }"})

    assert parse(path.read_bytes(), "epub").text == "10⁶ cells"


def test_struck_blocks_are_struck_line_by_line_and_a_writers_tildes_are_not(read):
    text, _ = read("<del><p>Old rule.</p><ul><li>Old item</li></ul></del><p>好开心~~今天~~</p>")

    assert text == "~~Old rule.~~\n\n- ~~Old item~~\n\n好开心～～今天～～"


def test_marks_are_kept_in_headings_and_cells_and_figures_keep_their_columns(read):
    text, _ = read(
        "<h2>Area in m<sup>2</sup></h2><table><tr><th>Pier</th><th>Old</th><th>New</th></tr>"
        "<tr><td rowspan='2'>East</td><td><s>9</s></td><td>10<sup>3</sup></td></tr>"
        "<tr><td>4</td><td>5</td></tr><tr><td colspan='2'>All</td><td>7</td></tr></table>"
    )

    assert text == "Area in m²\n\nPier | Old | New\nEast | ~~9~~ | 10³\n| 4 | 5\nAll | | 7"


def test_a_list_keeps_the_numbers_that_it_shows(read):
    text, _ = read(
        "<ol type='a' start='2'><li>Fares</li></ol><ol reversed=''><li>Fuel</li><li>Crew</li></ol>"
        "<ol><li value='7'>Piers</li><li>Boats</li></ol>"
    )

    assert text == "b. Fares\n2. Fuel\n1. Crew\n7. Piers\n8. Boats"


V2 = "<msup><mi>v</mi><mn>2</mn></msup>"
ANNOTATED = (
    f"<math><semantics>{V2}<annotation encoding='application/x-tex'>{{}}</annotation>"
    "</semantics></math>"
)


@pytest.mark.parametrize(
    "markup",
    [
        f"<math>{V2}</math>",
        "<m:math><m:msup><m:mi>v</m:mi><m:mn>2</m:mn></m:msup></m:math>",
        "<span class='MathJax_Preview'>v2</span><span class='MathJax'><nobr>v2</nobr></span>"
        "<script type='math/tex'>v^{2}</script>",
        "<mjx-container><mjx-math aria-hidden='true'><mjx-c></mjx-c></mjx-math>"
        f"<mjx-assistive-mml><math>{V2}</math></mjx-assistive-mml></mjx-container>",
        f"<span class='katex'><span class='katex-mathml'>{ANNOTATED.format('v^{2}')}</span>"
        "<span class='katex-html'>v2</span></span>",
        "<span class='mwe-math-element'><span style='display: none'>"
        + ANNOTATED.format(r"{\displaystyle v^{2}}")
        + "</span><img alt='v2' src='a.svg'/></span>",
        "<span class='ztext-math' data-tex='v^{2}'>v2</span>",
        "<img class='latex' alt='v^{2}' src='a.png'/>",
        r"\( v^{2} \)",
    ],
)
def test_a_formula_becomes_tex_once(read, markup):
    assert read(f"<p>It grows as {markup} does.</p>") == ("It grows as $v^{2}$ does.", [])


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        (
            "<mroot><mi>α</mi><mn>3</mn></mroot><mo>≤</mo><mn>5</mn><mo>%</mo>",
            r"\sqrt[3]{\alpha }\leq 5\%",
        ),
        ("<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover>", r"\sum_{i}^{n}"),
        ("<mover><mi>x</mi><mo>¯</mo></mover><mi>sin</mi><mi>y</mi>", r"\overline{x}\sin y"),
        ("<msup><mfenced><mi>a</mi><mi>b</mi></mfenced><mn>2</mn></msup>", "{(a,b)}^{2}"),
        ("<mn>1</mn><mn>2</mn>", r"1\,2"),
        (
            "<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>",
            "{}^{14}C",
        ),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable>",
            r"\begin{matrix}1 & 2\end{matrix}",
        ),
    ],
)
def test_mathml_keeps_its_structure(read, mathml, tex):
    assert read(f"<math display='block'>{mathml}</math>") == (f"$${tex}$$", [])


@pytest.mark.parametrize(
    "markup",
    [
        "<span class='katex'><span class='katex-html'><span>10</span><span>3</span></span></span>",
        "<math><apply><plus/><cn>1</cn><cn>2</cn></apply></math>",
    ],
)
def test_a_formula_that_cannot_be_read_is_a_gap(read, markup):
    text, gaps = read(f"<p>It holds {markup} litres.</p>")

    assert text == "It holds \ufffd litres."
    assert "formulas (1)" in gaps[0]


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td class='gutter'><pre>1\n2</pre></td>\n"
        "<td><pre>if a:\n  b(1)</pre></td></tr></table>",
        "<pre><span class='line'><span class='ln'>1</span>if a:\n</span>"
        "<span class='line'><span class='ln'>2</span>  b(1)\n</span></pre>",
        "<pre><code><span data-line=''>if a:</span><span data-line=''>  b(1)</span></code>"
        "<button>Copy</button><ul class='pre-numbering'><li>1</li><li>2</li></ul></pre>",
        "<pre><code>if a:</code><code>  b(1)</code></pre>",
        "<div class='cm-content'><div class='cm-line'>if a:</div>"
        "<div class='cm-line'>  b(1)</div></div>",
        "<table><tr><td class='blob-num'>1</td><td>if a:</td></tr>"
        "<tr><td class='blob-num'>2</td><td>  b(1)</td></tr></table>",
        "<div><code>if a:<br/>&#160;&#160;b(1)</code></div>",
    ],
)
def test_code_keeps_its_lines_and_loses_its_gutter(read, markup):
    assert read(markup) == ("if a:\n  b(1)", [])


def test_a_listing_keeps_its_empty_lines_and_a_table_its_first_column(read):
    lines = "\n".join(f"<span class='line'>{line}</span>" for line in ("a = 1", "", "2"))
    text, _ = read(f"<pre>{lines}</pre><table><tr><td>1</td><td><code>b</code></td></tr></table>")

    assert text == "a = 1\n\n2\n\n1 | b"


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (
            "<sup id='r'><a href='#n'>3</a></sup>",
            "<ol><li id='n'><p>By tonnage. <a href='#r'>↩︎</a></p></li></ol>",
        ),
        (
            "<a id='r' href='#n'>[3]</a>",
            "<div><p><a id='n' href='#r'>[3]</a> By tonnage.</p></div>",
        ),
        ("<a href='#n'><sup>3</sup></a>", "<p><a name='n'><sup>3</sup></a> By tonnage.</p>"),
        (
            "<a epub:type='noteref' href='#n'>3</a>",
            "<aside id='n' hidden=''><sup>3</sup><p>By tonnage.</p></aside>",
        ),
        (
            "<sup class='reference'><a href='#n'><span>[</span>3<span>]</span></a></sup>",
            "<footer><p id='n'>3. By tonnage.</p></footer>",
        ),
    ],
)
def test_a_footnote_is_kept_and_its_mark_joins_no_figure(read, mark, note):
    text, gaps = read(f"<p>It rose in 2020{mark} again.</p>{note}")

    assert (text, gaps) == ("It rose in 2020[3] again.\n\n[3] By tonnage.", [])


def test_a_sidenote_leaves_its_sentence_and_a_link_to_an_equation_is_no_mark(read):
    text, _ = read(
        "<p>Fares rose<span class='sidenote'>Before the tax, that is.</span> by 5, as "
        "(<a href='#eq1'>1</a>) shows.</p>"
    )

    assert text == "Fares rose by 5, as (1) shows.\n\nBefore the tax, that is."


def test_a_folded_callout_is_read_and_hidden_text_is_not(read):
    text, _ = read(
        "<div class='callout'><div>Warning</div><div class='callout-content' style='display:none'>"
        "<p>No dogs.</p></div></div><p hidden=''>Secret.</p><p style='--x-display: none'>Shown.</p>"
    )

    assert text == "Warning\n\nNo dogs.\n\nShown."


def test_an_embedded_document_and_an_unknown_sign_are_gaps(read):
    _, gaps = read("<p>See <embed src='fares.pdf'/> and <font face='Webdings'>x</font>.</p>")

    assert "PDF, Webdings" in gaps[0]


@pytest.mark.parametrize("opening", ["<font>", "<div>", "<blockquote><b>", "<ul><li>"])
def test_tags_that_are_never_closed_end_nothing(read, opening):
    items = "".join(f"{opening}<p>Item {n} needs 10<sup>3</sup> litres.</p>" for n in range(1500))
    text, gaps = read(items)

    assert [n for n in range(1500) if f"Item {n} needs 10³ litres." not in text] == []
    assert gaps == []


def test_nesting_past_the_limit_keeps_the_words_and_says_that_marks_are_lost(read):
    tags = [f"x-{n}" for n in range(limits.MAX_NESTING)]
    opened, closed = "".join(f"<{t}>" for t in tags), "".join(f"</{t}>" for t in tags[::-1])
    text, gaps = read(f"<div>{opened}It holds 10<sup>3</sup> litres.{closed}</div>")

    assert text.startswith("It holds")
    assert f"more than {limits.MAX_NESTING} deep" in gaps[0]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("is ~~not~~ liable，~~“不”~~负责", "is ~~not~~ liable，~~“不”~~负责"),
        (r"So $a_1 * b_2 * \{c\}$ for $5 and $6", r"So $a_1 * b_2 * \{c\}$ for $5 and $6"),
        ("$$\na\n+ b\n=\nc\n$$", "$$a + b = c$$"),
        (r"So \(x^2\), as \[1\] says", "So $x^2$, as [1] says"),
        ("It is 2*3*4 m, or 2**3**2", "It is 2*3*4 m, or 2**3**2"),
        (
            "In 2020[^1] it rose.\n\n[^1]: Tonnage.\n[^b]: Unused.",
            "In 2020[1] it rose.\n\n[1] Tonnage.\n\n[b] Unused.",
        ),
        (
            "> [!warning]\n> No dogs.\n\n> [!tip]- Early\n> Be early.",
            "Warning\nNo dogs.\n\nEarly\nBe early.",
        ),
        ("[a]: https://example.org/a\n\nSee [this][a] <!-- no\nte --> ![x](y.png)", "See this"),
    ],
)
def test_markdowns_own_marks_keep_their_meaning(source, text):
    assert markdown(source) == (text, [])


@pytest.mark.parametrize("depth", [10, 400])
def test_markdown_is_read_at_any_depth(depth):
    lists = "".join(f"{'  ' * n}- level{n}x\n" for n in range(depth))
    text, gaps = markdown(f"{lists}\n{'> ' * depth}Quoted.\n\nThe fee is 10 dollars.")

    assert [n for n in range(depth) if f"level{n}x" not in text] == []
    assert "Quoted." in text and text.endswith("The fee is 10 dollars.")
    assert gaps == []


@pytest.mark.parametrize(
    ("source", "lost"),
    [
        ("| a | b |\n|-|-|\n| 1 | 2 | not refundable |", "not refundable"),
        ("[Fee]: waived", "waived"),
    ],
)
def test_what_markdown_swallows_is_a_gap(source, lost):
    _, gaps = markdown(f"Terms.\n\n{source}\n")

    assert lost in gaps[0]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>It is <span>1</span><span class='sr-only'>/</span><span>2</span></p>", "It is 1/2"),
        ("<p>It is 2<span class='frac'>3⁄4</span></p>", "It is 2 3⁄4"),
        ("<div style='display:flex'><span>2021</span><span>16</span></div>", "2021 16"),
        ("<p><span>20</span><span>21</span> SO<sup>2−</sup><br/><sub>4</sub></p>", "2021 SO²⁻₄"),
        ("<p>We saw 30<d-footnote>5 sank.</d-footnote> boats.</p>", "We saw 30 boats.\n\n5 sank."),
        (
            '<div role="table"><div role="row"><span role="cell">2020</span>'
            '<span role="cell">15</span></div></div>',
            "2020 | 15",
        ),
        (
            "<table><tr><th>Plan</th><th>Logs</th><th>SSO</th></tr><tr><td><table><tr><td>A</td>"
            "</tr></table></td><td><img alt='No'/></td><td><i class='fa fa-check'></i></td></tr>"
            "</table>",
            "Plan | Logs | SSO\nA | No | ✓",
        ),
        (
            "<pre><span class='line diff remove'>a = 1</span>\n"
            "<span class='line diff add'>a = 2</span></pre>",
            "- a = 1\n+ a = 2",
        ),
        ("<div style='white-space:pre'>if a:\n  b()</div>", "if a:\n  b()"),
        (
            "<div class='latex-rendered' data-attrs='{\"persistentExpression\":\"v^2\"}'></div>",
            "$$v^2$$",
        ),
        ("<iframe srcdoc='&lt;p&gt;It is in a frame.&lt;/p&gt;'></iframe>", "It is in a frame."),
    ],
)
def test_what_only_a_style_or_a_script_sets_apart_is_not_run_together(read, markup, text):
    assert read(markup) == (text, [])


def test_an_archives_style_sheet_is_followed():
    archive = (
        "Content-Type: multipart/related; boundary=B\n\n--B\nContent-Type: text/html\n\n"
        "<p>The tank holds 10<span class='up'>6</span> cells.</p>\n"
        "--B\nContent-Type: text/css\n\n.up { vertical-align: super }\n--B--\n"
    )

    assert parse(archive.encode(), "mhtml").text == "The tank holds 10⁶ cells."
