"""MIME as programs really write it, for mail and MHTML: wrong labels, and bytes in headers."""

import email
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32

from gatework.sources.decoding import decode
from gatework.sources.failures import NotRead

# These are written in ASCII's bytes, so they would pass for UTF-8.
_SEVEN_BIT = re.compile("(cs)?iso-?2022|utf-?7|hz-")


class _RawHeaders(Compat32):
    """The standard policies lose the bytes of a header that is in GBK, or is labelled wrongly."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return re.sub(r"[\r\n\0]", "", value).strip()


def parse(data: bytes) -> Message:
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=_RawHeaders())


def content(part: Message) -> tuple[bytes, str]:
    """Return a part's bytes, without their transfer encoding, and the charset that they are in."""
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    return _unshifted(data, part.get_content_charset() or "")


def header_text(value: str, charset: str = "") -> str:
    """Decode a header's value. Bytes that name no charset are taken to be in `charset`."""
    raw = value.encode("utf-8", "surrogateescape").decode("latin-1")
    try:
        pieces = [
            _piece(piece.encode("latin-1") if isinstance(piece, str) else piece, named or charset)
            for piece, named in decode_header(raw)
        ]
    except (HeaderParseError, NotRead):
        pieces = [raw.encode("latin-1").decode("utf-8", "replace")]
    return " ".join("".join(pieces).split())


def _piece(data: bytes, charset: str) -> str:
    # A language may follow the charset, as in utf-8*en.
    return decode(*_unshifted(data, charset.partition("*")[0]))


def _unshifted(data: bytes, charset: str) -> tuple[bytes, str]:
    if _SEVEN_BIT.match(charset) and data.isascii():
        with suppress(LookupError):
            return data.decode(charset, "replace").encode(errors="replace"), "utf-8"
    return data, charset
