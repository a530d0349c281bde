"""A maker of PDFs, mark by mark. Every glyph is `EM` of its size wide, so that places are known."""

from gatework.sources.formats import parse

EM = 0.6
WIDTH, HEIGHT = 595, 842
_CODE_SPACE = "1 begincodespacerange <0000> <FFFF> endcodespacerange"


def show(text, x, y, size=10, *, font="Latin", turn="1 0 0 1", grey=0):
    """Draw text from left to right. The font "Han" has Chinese and kana, one em wide."""
    if isinstance(text, str):
        text = text.encode("cp1252" if font != "Han" else "utf-16-be")
    return f"BT {grey} g /{font} {size} Tf {turn} {x:.2f} {y:.2f} Tm <{text.hex()}> Tj ET\n"


def line(*parts, x=60, y=700, size=10):
    """Draw a line. A part may be ("^", text), ("_", text), ("~", text) or (font, codes)."""
    drawn = ""
    for part in parts:
        kind, text = ("", part) if isinstance(part, str) else part
        shift = {"^": 0.35, "_": -0.2}.get(kind, 0) * size
        own = size * 0.7 if shift else size
        font = kind if kind.isalnum() else "Latin"
        width = len(text) * own * (1 if font == "Han" else EM)
        drawn += show(text, x, y + shift, own, font=font)
        drawn += rule(x, y + size * 0.28, width) if kind == "~" else ""
        x += width
    return drawn


def lines(texts, *, x=60, y=700, size=10):
    return "".join(
        line(text, x=x, y=y - 1.3 * size * at, size=size) for at, text in enumerate(texts)
    )


def rule(x, y, width):
    return f"0 G 0.5 w {x:.2f} {y:.2f} m {x + width:.2f} {y:.2f} l S\n"


def font(name, *, unicode=None, unnamed=b""):
    """A font that gives `unicode` for some codes, and glyph names of no meaning for `unnamed`."""
    names = " ".join(f"{code} /g{code}x" for code in unnamed)
    return (
        f"/Subtype /Type1 /BaseFont /{name} /FirstChar 0 /LastChar 255 /Widths [{'600 ' * 256}]"
        f" /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [{names}] >>",
        {f"{code:02x}": text for code, text in (unicode or {}).items()},
    )


def string(text):
    return f"<feff{text.encode('utf-16-be').hex()}>"


def annotation(kind, box, rest=""):
    return f"/Subtype /{kind} /Rect [{' '.join(map(str, box))}] {rest}"


def field(name, box, value, kind="Tx", rest=""):
    """A field with no appearance stream. A button's `value` is a name, such as /Yes."""
    given = value if kind == "Btn" or value.startswith("[") else string(value)
    return annotation("Widget", box, f"/FT /{kind} /T {string(name)} /V {given} {rest}")


def make(*pages, annotations=(), fonts=None, form="", rotate=0):
    """Return a PDF. `annotations` go on the first page, and `form` replaces the list of fields."""
    objects = ["", ""]

    def add(body):
        objects.append(body)
        return f"{len(objects)} 0 R"

    def stream(text):
        return add(f"<< /Length {len(text)} >>\nstream\n{text}\nendstream")

    def with_unicode(body, table):
        pairs = "".join(
            f"1 beginbfchar <{code}> <{text.encode('utf-16-be').hex()}> endbfchar\n"
            for code, text in table.items()
        )
        mapping = f"/ToUnicode {stream(f'begincmap {_CODE_SPACE} {pairs} endcmap')}" * bool(table)
        return add(f"<< /Type /Font {body} {mapping} >>")

    every = {
        "Latin": ("/Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding", {}),
        "Han": (
            "/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<<"
            " /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light"
            " /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>]",
            {},
        ),
    } | (fonts or {})
    named = " ".join(f"/{name} {with_unicode(*spec)}" for name, spec in every.items())
    added = [add(f"<< /Type /Annot {body} >>") for body in annotations]
    fields = [at for at, body in zip(added, annotations, strict=True) if "/FT" in body]
    kids = [
        add(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Rotate {rotate}"
            f" /Contents {stream(page)} /Resources << /Font << {named} >> >>"
            f" /Annots [{'' if at else ' '.join(added)}] >>"
        )
        for at, page in enumerate(pages)
    ]
    acroform = f"/AcroForm << /Fields [{' '.join(fields)}] >>" if fields and form == "" else form
    objects[0] = f"<< /Type /Catalog /Pages 2 0 R {acroform or ''} >>"
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    body, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, item in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode("ascii")


def read(*pages, **options):
    return parse(make(*pages, **options), "pdf")


def text_of(*pages, **options):
    """Return the text of a PDF that must be read whole."""
    document = read(*pages, **options)
    assert document.gaps == ()
    return document.text
