"""Which addresses lead to this computer or its network. Only `lookup` asks the system anything."""

import re
import socket
import unicodedata
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote, urlsplit

_LOCAL_NAMES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")
# A fake-IP proxy answers every name from this range, and finds the real address itself.
_FAKE_IPS = ip_network("198.18.0.0/15")
_NAT64 = ip_network("64:ff9b::/96")
_NUMBER = re.compile("0x[0-9a-f]*|[0-9]+")


def host_of(url: str) -> str:
    """Return the host that a browser would visit, or nothing if this is no http(s) address."""
    try:
        parts = urlsplit(url.replace("\\", "/"))
        if parts.scheme not in ("http", "https") or parts.port == 0:
            return ""
    except ValueError:
        return ""
    host = unicodedata.normalize("NFKC", unquote(parts.hostname or ""))
    return host.lower().replace("。", ".").rstrip(".")


def site_of(url: str) -> str:
    """Return a link's front page, with nothing in it that a shell would act on."""
    parts = urlsplit(url.replace("\\", "/"))
    place = re.sub(r"[^\w.:\[\]-]", "", parts.netloc.rpartition("@")[2])
    return f"{parts.scheme}://{place.lower()}/"


def lookup(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except (OSError, ValueError):
        return []


def is_private(url: str, resolve: Callable[[str], Sequence[str]] = lookup) -> bool:
    """A name that does not resolve is public: the browser's proxy may still know it."""
    host = host_of(url)
    try:
        if (literal := _literal(host)) is not None:
            return not _is_public(literal)
    except ValueError:
        return True
    if "." not in host or host.endswith(_LOCAL_NAMES):
        return True
    found = [ip_address(address) for address in resolve(host)]
    if any(address in _FAKE_IPS for address in found):
        # Such a proxy makes up its IPv6 answers too, from a private range of its choice.
        found = [a for a in found if a not in _FAKE_IPS and (a.version == 4 or a.is_loopback)]
    return not all(map(_is_public, found))


def _literal(host: str) -> IPv4Address | IPv6Address | None:
    """Read numbers as browsers do: 127.1, 0x7f.0.0.1, 0177.0.0.1 and 2130706433 are one address."""
    if ":" in host:
        return IPv6Address(host)
    parts = host.split(".")
    if len(parts) > 4 or not all(map(_NUMBER.fullmatch, parts)):
        return None
    *first, last = (
        int(p[2:] or "0", 16) if p.startswith("0x") else int(p, 8 if p[0] == "0" else 10)
        for p in parts
    )
    return IPv4Address(bytes(first) + IPv4Address(last).packed[len(first) :])


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64 or int(address) < 2**32:
            return _is_public(IPv4Address(address.packed[-4:]))
        if inner := address.ipv4_mapped or address.sixtofour:
            return _is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast
