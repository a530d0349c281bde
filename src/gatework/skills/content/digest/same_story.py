"""When two entries are one story. In doubt they differ: a lost story costs more than a repeat."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote, urlsplit

from gatework.text import content_words, words

from .values import Story

_TRACKING = re.compile(
    r"utm_\w+|at_\w+|share_\w+|(fb|g|d|ms|y|tw|tt)clid|mc_[ce]id|igsh(id)?|_ga|_hs(enc|mi)|mkt_tok"
    r"|ref(_src)?|spm(_id_from)?|vd_source|xtor|cmpid|ncid|smid|chksm|scene"
)
_FROM_A_FEED = re.compile(r"(\w+=)?(rss|atom|feed)([-_]\w+)*|comments|more(-\d+)?|utm_.*", re.I)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# Under this many words, a text is a teaser that other stories may share.
_BODY = 25


def key(kind: str, *parts: object) -> str:
    return hashlib.sha256(ascii((kind, parts)).encode()).hexdigest()[:16]


def web_link(address: str) -> str:
    """Return `address` if a browser can open it over HTTP, else nothing."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        return ""
    return address.strip() if parts.scheme in ("http", "https") and parts.hostname else ""


def link_key(link: str) -> str:
    """Equal for links that differ only in scheme, `www.`, a last slash or tracking parameters."""
    parts = urlsplit(link)
    query = sorted(
        (name, value)
        for name, value in parse_qsl(parts.query, True, errors="backslashreplace")
        if not _TRACKING.fullmatch(name.lower()) and not _FROM_A_FEED.fullmatch(value)
    )
    path = unquote(parts.path, errors="backslashreplace").rstrip("/")
    # A changelog tells its entries apart by the fragment alone.
    fragment = "" if _FROM_A_FEED.fullmatch(parts.fragment) else parts.fragment
    return key("link", parts.netloc.lower().removeprefix("www."), path, query, fragment)


def text_keys(title: str, text: str) -> tuple[str, ...]:
    said = words(text)
    return (key("text", words(title), said),) if len(said) >= _BODY else ()


@dataclass(frozen=True)
class Fingerprint:
    """What of a story is compared."""

    source: str
    title: tuple[str, ...]
    subject: frozenset[str]
    body: frozenset[str]
    runs: frozenset[tuple[str, ...]]
    title_numbers: frozenset[str]
    numbers: frozenset[str]

    @classmethod
    def of(cls, title: str, text: str, source: str) -> "Fingerprint":
        said = words(text)[:1500]
        runs = zip(said, said[1:], said[2:], strict=False) if len(said) >= _BODY else ()
        return cls(
            source,
            tuple(words(title)),
            frozenset(content_words(title)),
            frozenset(content_words(text)),
            frozenset(runs),
            frozenset(_NUMBER.findall(title)),
            frozenset(_NUMBER.findall(text)),
        )

    @classmethod
    def of_story(cls, story: Story) -> "Fingerprint":
        return cls.of(story.document.title, story.document.text, story.source)

    def same_story(self, other: "Fingerprint") -> bool:
        if _each_has_its_own(self.title_numbers, other.title_numbers):
            return False
        # One outlet's headline recurs with new news under it, as in a weekly column.
        titled = self.source != other.source and len(self.subject) >= 4
        titled = titled and self.subject == other.subject
        if not (self.runs and other.runs):
            return titled
        if _each_has_its_own(self.numbers, other.numbers):
            return False
        if titled:
            return _share(self.body, other.body) >= 0.4
        # A template is filled with other names, which stand in both the title and the text.
        if (self.subject & self.body) - other.body and (other.subject & other.body) - self.body:
            return False
        if self.source == other.source and _each_has_its_own(self.subject, other.subject):
            return False
        # A roundup that quotes a whole story is not that story.
        fewer, more = sorted((len(self.runs), len(other.runs)))
        return fewer * 2 >= more and len(self.runs & other.runs) >= 0.8 * fewer


def merged(stories: Sequence[Story]) -> list[Story]:
    """Return each story once, in its fullest telling."""
    groups: list[tuple[Story, Fingerprint]] = []
    for story in sorted(stories, key=lambda one: -len(one.document.text.encode(errors="replace"))):
        own, keys = Fingerprint.of_story(story), set(story.keys)
        for index, (first, theirs) in enumerate(groups):
            if not keys.isdisjoint(first.keys) or own.same_story(theirs):
                groups[index] = joined(first, [story]), theirs
                break
        else:
            groups.append((story, own))
    return [story for story, _ in groups]


def joined(first: Story, others: Iterable[Story]) -> Story:
    keys, also = list(first.keys), list(first.also)
    for other in others:
        keys += other.keys
        also += [one for one in (other.mention, *other.also) if one != first.mention]
    return replace(first, keys=tuple(dict.fromkeys(keys)), also=tuple(dict.fromkeys(also)))


def _each_has_its_own(one: frozenset[str], other: frozenset[str]) -> bool:
    return bool(one - other and other - one)


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))
