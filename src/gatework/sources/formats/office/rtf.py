"""Rewrites an RTF file so that the parser gives what a word processor shows.

The document's text is decoded here and written back as Unicode. All else passes through.
RTF repeats a style's settings wherever it is used, so the style sheet is not needed.
"""

import re
from contextlib import suppress

from gatework.sources import symbol_fonts
from gatework.sources.formats.office import field_codes, headers, style_markers
from gatework.sources.formats.office.findings import Findings
from gatework.sources.formats.office.rtf_state import POSITIONS, SETTINGS, Mode, State, changed


def _each(words: str, mode: Mode) -> dict[str, Mode]:
    return dict.fromkeys(words.split(), mode)


_RUNNING = _each("header headerl headerr headerf footer footerl footerr footerf", "text")
_DESTINATIONS = {
    **_RUNNING,
    **_each("fonttbl", "fonts"),
    **_each("fldinst", "instruction"),
    **_each("mmath", "math"),
    **_each("footnote shptxt result nesttableprops", "text"),
    **_each(
        "colortbl stylesheet info pict object listtext pntext nonshppict sp shpinst listtable "
        "listoverridetable revtbl filetbl template pntxta pntxtb panose falt bkmkstart bkmkend",
        "other",
    ),
    # Comments, and what stands in for a table or a shape in older programs.
    **_each(
        "ftnsep ftnsepc aftnsep aftnsepc annotation atnid atnauthor nonesttables shprslt",
        "dropped",
    ),
}
_SIGNS = {
    "emdash": "—",
    "endash": "–",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "bullet": "•",
    "tab": " ",
    "emspace": " ",
    "enspace": " ",
    "~": " ",
    "_": "\u2011",
    "-": "",
    "\\": "\\",
    "{": "{",
    "}": "}",
}
_OTHERS = ("u", "bin", "ansicpg", "deff", "fcharset", "objclass", "sn")
_IN_RUNNING = {"par": "\n", "row": "\n", "line": " ", "cell": " ", "chpgn": headers.PAGE}
_HEEDED = "|".join(
    [*_DESTINATIONS, *filter(str.isalpha, _SIGNS), *SETTINGS, *POSITIONS, *_OTHERS, *_IN_RUNNING]
)
_TOKEN = re.compile(
    rf"(?P<text>(?:[^\\{{}}]+|\\'[0-9a-fA-F]{{2}})+)|(?P<brace>[{{}}])"
    rf"|\\(?P<word>{_HEEDED})(?![a-zA-Z])(?P<number>-?\d{{1,10}})? ?"
    rf"|(?:\\(?!(?:{_HEEDED})(?![a-zA-Z]))[a-zA-Z]+(?:-?\d+)? ?)+|\\(?P<symbol>.?)",
    re.DOTALL,
)
_HEX = re.compile(r"\\'(..)")
_NOT_PLAIN = re.compile(r"[^ -\[\]-z]")
_CLASS = re.compile(r"\s*([\w.]*)")
_FORM_SETTING = re.compile(r"\\ff(type|res|defres)(\d{1,4})")
_FORM_ENTRY = re.compile(r"\\ffl ((?:[^\\{}]|\\'[0-9a-fA-F]{2})*)")
_CODE_PAGES = {
    77: "mac_roman",
    128: "cp932",
    129: "cp949",
    134: "gb18030",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}
# A form's value when it is the default.
_UNSET = 25


def prepare(data: bytes, found: Findings) -> bytes:
    return _Rewriter(data.decode("latin-1"), found).rewrite().encode("latin-1")


class _Rewriter:
    def __init__(self, source: str, found: Findings) -> None:
        self._source, self._found = source, found
        self._out: list[str] = []
        self._state = State()
        self._stack: list[State] = []
        self._at = self._skip = self._usual_font = 0
        self._code_page = "cp1252"
        self._names: dict[int | None, str] = {}
        self._charsets: dict[int | None, int] = {}
        self._pending: list[str] = []
        self._instruction: list[str] = []
        self._instruction_at = 0
        self._running: list[str] = []

    def rewrite(self) -> str:
        while token := _TOKEN.match(self._source, self._at):
            self._at = token.end()
            name = token["word"] or token["symbol"]
            if self._state.mode in ("text", "fonts", "instruction") and self._read(token, name):
                continue
            # A change of \uc may stand between the halves of one character.
            if self._pending and name != "uc":
                self._flush()
            if token["brace"]:
                self._group(token["brace"])
                continue
            if name:
                self._control(name, int(token["number"]) if token["number"] else None)
            self._pass(self._source[token.start() : self._at])
        self._flush()
        self._found.running += "".join(self._running).split("\n")
        if self._stack:
            self._found.damaged.add("RTF")
        return "".join(self._out)

    def _pass(self, source: str) -> None:
        if self._state.mode != "dropped" and not self._state.running:
            self._out.append(source)

    def _read(self, token: re.Match[str], name: str | None) -> bool:
        """Take a token if it is text."""
        if raw := token["text"]:
            codes = _bytes(raw)
            text, self._skip = self._decoded(codes[self._skip :]), max(0, self._skip - len(codes))
        elif name == "u":
            text, self._skip = chr(int(token["number"] or 0) & 0xFFFF), self._state.fallback
        elif name in _SIGNS:
            text, self._skip = "" if self._skip else _SIGNS[name], max(0, self._skip - 1)
        else:
            return False
        if self._state.mode == "text":
            self._pending.append(text)
            return True
        if self._state.mode == "instruction":
            self._instruction.append(text)
        else:
            self._names[self._state.font] = self._names.get(self._state.font, "") + text
        self._pass(token[0])
        return True

    def _font(self) -> tuple[str, int]:
        number = self._usual_font if self._state.font is None else self._state.font
        return self._names.get(number, "").strip("; "), self._charsets.get(number, 0)

    def _decoded(self, codes: bytes) -> str:
        if codes.isascii():
            return codes.decode()
        name, charset = self._font()
        if symbol_fonts.is_symbolic(name):
            return codes.decode("latin-1")
        # The format names each font's code page, so there is nothing to detect.
        for code_page in (_CODE_PAGES.get(charset, self._code_page), "cp1252"):
            with suppress(UnicodeError, LookupError):
                return codes.decode(code_page)
        return codes.decode("cp1252", "replace")

    def _flush(self) -> None:
        text, state = "".join(self._pending), self._state
        self._pending.clear()
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._write(symbol_fonts.read(text, self._font()[0]), state)

    def _write(self, text: str, state: State) -> None:
        if not text or state.hidden or state.deleted or state.mode != "text":
            return
        look = (state.script or state.moved) | state.struck | state.note | state.underlined
        if state.running:
            self._running.append(style_markers.flagged(text, look))
        else:
            self._found.pieces.append(text)
            self._out.append(
                f"{{\\uc0 {_NOT_PLAIN.sub(_escaped, style_markers.flagged(text, look))}}}"
            )

    def _group(self, brace: str) -> None:
        self._skip = 0
        inner = self._state
        if brace == "{":
            self._stack.append(inner)
        elif self._stack:
            self._state = self._stack.pop()
        # A group that turns out to be dropped has been opened, and so must be closed.
        self._pass(brace)
        if inner.mode == "instruction" and self._state.mode == "text":
            self._field()

    def _field(self) -> None:
        instruction = "".join(self._instruction)
        source = self._source[self._instruction_at : self._at]
        shown = self._chosen(source) or field_codes.drawn(instruction, self._found)
        if self._state.running and headers.COUNTS_PAGES.match(instruction):
            shown = headers.PAGE
        if shown is not None:
            self._write(shown, self._state)
            self._state = self._state._replace(deleted=True)
        elif instruction.lstrip().upper().startswith("NOTEREF"):
            self._state = self._state._replace(note=style_markers.NOTE)
        elif "FORMCHECKBOX" in instruction:
            self._found.unknown.add("FORMCHECKBOX")  # LibreOffice does not write its state.

    def _chosen(self, source: str) -> str:
        """Return what a form's check box or drop-down list shows."""
        form = {name: int(value) for name, value in _FORM_SETTING.findall(source)}
        value = form.get("defres", 0) if form.get("res", _UNSET) == _UNSET else form["res"]
        if form.get("type") == 1:
            return field_codes.box(value == 1)
        return self._decoded(_bytes("".join(_FORM_ENTRY.findall(source)[value : value + 1])))

    def _control(self, name: str, number: int | None) -> None:
        state = self._state
        if name == "bin":
            self._at += max(0, number or 0)
        elif name == "annotation":
            self._found.comments += 1
        if state.mode in ("dropped", "math"):
            return
        if name == "*":
            self._state = state._replace(mode="other")
        elif name in _DESTINATIONS:
            self._enter(name)
        elif name in SETTINGS or name in POSITIONS:
            self._state = changed(state, name, number)
        elif name in _IN_RUNNING:
            self._running += _IN_RUNNING[name] * (state.running and state.mode == "text")
        else:
            self._learn(name, number)

    def _learn(self, name: str, number: int | None) -> None:
        if name == "ansicpg":
            self._code_page = f"cp{number}"
        elif name == "deff":
            self._usual_font = number or 0
        elif name == "fcharset":
            self._charsets[self._state.font] = number or 0
        elif name == "objclass" and (program := _CLASS.match(self._source, self._at)):
            self._found.embedded(program[1])
        elif name == "sn" and self._source.startswith("gtextUNICODE", self._at):
            self._found.unknown.add("WordArt")

    def _enter(self, name: str) -> None:
        state, mode = self._state, _DESTINATIONS[name]
        within_instruction = any(outer.mode == "instruction" for outer in self._stack[-8:])
        if mode in ("text", "math") and (state.hidden or state.deleted):
            mode = "dropped"
        elif mode == "instruction" and not within_instruction:
            self._instruction, self._instruction_at = [], self._at
        elif name == "shptxt":
            # The parser would run the box's first word on from the word before it.
            self._pass("\\shptxt\\line ")
        if name in ("footnote", "shptxt", *_RUNNING):
            state = State(fallback=state.fallback, running=state.running or name in _RUNNING)
            self._running += "\n" * state.running
        self._state = state._replace(mode=mode)


def _bytes(raw: str) -> bytes:
    raw = raw.replace("\r", "").replace("\n", "").replace("\0", "")
    return _HEX.sub(lambda code: chr(int(code[1], 16)), raw).encode("latin-1")


def _escaped(character: re.Match[str]) -> str:
    if (code := ord(character[0])) <= 0xFFFF:
        return f"\\u{code} "
    high, low = divmod(code - 0x10000, 0x400)
    return f"\\u{0xD800 + high} \\u{0xDC00 + low} "
