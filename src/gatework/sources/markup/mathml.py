"""Presentation MathML as TeX."""

import re
import unicodedata
from collections.abc import Callable

from lxml.html import HtmlElement

_SIGNS = (
    "≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ±pm ∓mp ×times ÷div ⋅cdot "
    "·cdot ∘circ ∞infty ∂partial ∇nabla ∑sum ∏prod ∫int ∬iint ∮oint ∈in ∉notin ⊂subset ⊃supset "
    "⊆subseteq ⊇supseteq ∪cup ∩cap ∅emptyset ∀forall ∃exists ¬neg ∧land ∨lor →to ←leftarrow "
    "↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto …ldots ⋯cdots ⋮vdots ⋱ddots "
    "⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⊗otimes ⊕oplus ⊥perp ∥parallel ∣mid ℏhbar ℓell "
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu "
    "µmu νnu ξxi πpi ρrho σsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta "
    "ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega \\backslash ^hat{} ~sim"
)
_TEX = {sign[0]: f"\\{sign[1:]} " for sign in _SIGNS.split()}
_TEX |= {sign: f"\\{sign}" for sign in "{}%#&_$"} | {"−": "-", "∗": "*", "′": "'", "\xa0": "\\ "}
# The invisible "times" and "of" say nothing, but the invisible plus of 1½ does.
_TEX |= {"\u2061": "", "\u2062": "", "\u2063": "", "\u2064": "+"}
_ACCENTS = {
    **dict.fromkeys("^ˆ\u0302", "hat"),
    **dict.fromkeys("~˜\u0303", "tilde"),
    **dict.fromkeys("¯‾―\u0304\u0305", "overline"),
    **dict.fromkeys("→\u20d7", "vec"),
    **dict.fromkeys("˙\u0307", "dot"),
    "¨": "ddot",
    "ˇ": "check",
    "⏞": "overbrace",
    "⏟": "underbrace",
    "_": "underline",
}
_FUNCTION = re.compile(
    "(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan)h|cot|log|ln|exp|lim|max|min|det|sup"
)
_LARGE = re.compile(r"\\(?:sum|prod|i*o?int|lim|max|min|sup|cup|cap)\s*|\\(?:over|under)brace.*")
_FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
_ENCLOSURES = {"top": "overline", "bottom": "underline", "box": "boxed", "radical": "sqrt"}
_ROWS = {"math", "mrow", "mstyle", "mpadded", "merror", "mtd", "span"}
_SILENT = {"mphantom", "annotation", "annotation-xml", "none", "maligngroup", "malignmark"}


class Unknown(Exception):
    """The formula has an element that is not presentation MathML, or lacks an argument."""


def to_tex(element: HtmlElement) -> str:
    tag = element.tag
    if tag in ("mi", "mn", "mo", "mtext", "ms"):
        return _token(element)
    if tag in _SILENT:
        return ""
    if tag in ("semantics", "maction"):
        return to_tex(element[0]) if len(element) else ""
    parts = [to_tex(child) for child in element]
    if tag in _ROWS:
        return _signs(element.text or "") + _row(parts)
    if tag in _SHAPES:
        count, shape = _SHAPES[tag]
        if count in (0, len(parts)):
            return shape(element, parts)
    raise Unknown(tag)


def _token(element: HtmlElement) -> str:
    text = element.text_content().strip(" \t\n")
    if element.tag in ("mtext", "ms"):
        return f"\\text{{{re.sub(r'[{}$]', '', text)}}}" if text.strip() else "\\ "
    if _FUNCTION.fullmatch(text):
        return f"\\{text} "
    font = _FONTS.get(element.get("mathvariant", ""))
    if element.tag != "mn" and len(text) > 1 and text.isascii() and text.isalpha():
        font = font or "mathrm"
    return f"\\{font}{{{_signs(text)}}}" if font else _signs(text)


def _signs(text: str) -> str:
    # An italic 𝑥 is how some programs write x.
    plain = (
        unicodedata.normalize("NFKC", c) if "MATHEMATICAL ITALIC" in unicodedata.name(c, "") else c
        for c in text.strip()
    )
    return "".join(_TEX.get(c, c) for c in plain)


def _row(parts: list[str]) -> str:
    row = ""
    for part in parts:
        # Two numbers side by side are not one number.
        row += "\\," + part if row[-1:].isdigit() and part[:1].isdigit() else part
    return row


def _base(tex: str) -> str:
    return tex.strip() if re.fullmatch(r"\\[a-zA-Z]+ ?|[\d.]+|.", tex) else f"{{{tex}}}"


def _fraction(element: HtmlElement, parts: list[str]) -> str:
    if re.fullmatch(r"0+(\.0*)?[a-z]*", element.get("linethickness", "")):
        return f"{{{parts[0]} \\atop {parts[1]}}}"
    return f"\\frac{{{parts[0]}}}{{{parts[1]}}}"


def _stacked(base: str, sign: HtmlElement, tex: str, side: str) -> str:
    if accent := _ACCENTS.get(sign.text_content().strip()):
        accent = "underline" if (accent, side) == ("overline", "under") else accent
        return f"\\{accent}{{{base}}}"
    if _LARGE.match(base):
        return f"{base.strip()}{'_' if side == 'under' else '^'}{{{tex}}}"
    return f"\\{side}set{{{tex}}}{{{base}}}"


def _fenced(element: HtmlElement, parts: list[str]) -> str:
    between = _signs(element.get("separators", ",")[:1])
    return (
        _signs(element.get("open", "(")) + between.join(parts) + _signs(element.get("close", ")"))
    )


def _enclosed(element: HtmlElement, parts: list[str]) -> str:
    notation = element.get("notation", "")
    command = "cancel" if "strike" in notation else _ENCLOSURES.get(notation, "boxed")
    return f"\\{command}{{{_row(parts)}}}"


def _multiscripts(element: HtmlElement, parts: list[str]) -> str:
    tags = [child.tag for child in element]
    cut = tags.index("mprescripts") if "mprescripts" in tags else len(parts)
    after, before = (
        "".join(f"{'_^'[n % 2]}{{{tex}}}" for n, tex in enumerate(side) if tex)
        for side in (parts[1:cut], parts[cut + 1 :])
    )
    return ("{}" + before if before else "") + _base("".join(parts[:1])) + after


# How many children the element takes (0 for any number), and its TeX.
_SHAPES: dict[str, tuple[int, Callable[[HtmlElement, list[str]], str]]] = {
    "mfrac": (2, _fraction),
    "msqrt": (0, lambda _, p: f"\\sqrt{{{_row(p)}}}"),
    "mroot": (2, lambda _, p: f"\\sqrt[{p[1]}]{{{p[0]}}}"),
    "msup": (2, lambda _, p: _base(p[0]) + (p[1] if p[1] == "'" else f"^{{{p[1]}}}")),
    "msub": (2, lambda _, p: f"{_base(p[0])}_{{{p[1]}}}"),
    "msubsup": (3, lambda _, p: f"{_base(p[0])}_{{{p[1]}}}^{{{p[2]}}}"),
    "mover": (2, lambda e, p: _stacked(p[0], e[1], p[1], "over")),
    "munder": (2, lambda e, p: _stacked(p[0], e[1], p[1], "under")),
    "munderover": (
        3,
        lambda e, p: _stacked(_stacked(p[0], e[1], p[1], "under"), e[2], p[2], "over"),
    ),
    "mfenced": (0, _fenced),
    "menclose": (0, _enclosed),
    "mmultiscripts": (0, _multiscripts),
    "mprescripts": (0, lambda _, p: ""),
    "mspace": (0, lambda _, p: "\\ "),
    "mtable": (0, lambda _, p: "\\begin{matrix}" + " \\\\ ".join(p) + "\\end{matrix}"),
    "mtr": (0, lambda _, p: " & ".join(p)),
    "mlabeledtr": (0, lambda _, p: " & ".join([*p[1:], *p[:1]])),
}
