"""The grammar of a request: its words, their typos, and which are denied or only mentioned."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from gatework.router.paths_and_links import MARK, Place, marked
from gatework.text.language import HAN
from gatework.text.stopwords import STOP_WORDS

Tokens = tuple[str, ...]

# Left to `re` to compile and keep: classes of Chinese characters are slow to compile.
_TOKEN = rf"\{{\w+}}|{MARK}|[{HAN}]|(?!(?:an?|the)\b)[^\W{HAN}]+|([a-z]+)"
_DENIED = (
    r"(?:\b(?:don['’]?t|(?<!or )(?<!why )not|no(?! time)|never|without|skip|instead of|rather than"
    r"|except|excluding|apart from|other than)"
    r"\b(?! forget| sure| know)|(?<![要用是需])不(?:要|用|是|必|需要|想|做)|无需"
    r"|不(?=[对比总核发])|除了"
    r"|(?<![区差分特类识级个告性])别(?![人的忘]))"
    rf"((?:(?!\b(?:just|but|only)\b|[只就而])(?:[{HAN}]|[a-z'-]++) *|\s+){{1,7}})"
)
_DENIED_AFTER = (
    r"(?<=[,，;；。])([^,，;；。]{1,12}?)"
    r"(?:除外|[就先]?(?:不[要用]?|别)[发写]?了?)(?=$|[,，;；。])"
)
# English phrases may hold two other words, and Chinese ones these characters.
_GAP, _INFIXES = 2, frozenset("一个了下的条篇份些两几")


def tokens(text: str) -> list[tuple[str, int]]:
    """Return word stems and Chinese characters, each with its position. Articles are left out."""
    return [(stem(m[0]), m.start()) for m in re.finditer(_TOKEN, text.lower()) if not m[1]]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    if re.fullmatch(MARK, word):
        return "{path}"
    if "_" in word:
        return "{snake_case}"
    return re.sub(r"(?<=\w{4})(ing|ed|es|e)$|(?<=\w{3})(?<!s)s$", "", word.replace("iz", "is"))


class Wording:
    """`found` holds the `phrases` (listed by first token) that occur, with worth and tokens."""

    def __init__(
        self,
        text: str,
        spellings: Sequence[str],
        phrases: Mapping[str, Collection[Tokens]],
        places: list[Place],
    ) -> None:
        # İ is the one letter whose lower case is longer, which would move every position.
        self._text = text = text.replace("İ", "I").lower()
        denials = (*re.finditer(_DENIED, text), *re.finditer(_DENIED_AFTER, text))
        self._denied = [range(*match.span(1)) for match in denials]
        words = re.finditer("(?<![a-z_])[a-z]{4,}+(?!_)", text)
        self._typos = {m.start(): (m[0], fix) for m in words if (fix := _mend(m[0], spellings))}
        self._tokens = [
            (stem(self._typos[at][1]) if at in self._typos else token, at)
            for token, at in tokens(text)
        ]
        self.asked = re.sub(_DENIED, " ", text)
        self.found: dict[Tokens, list[tuple[float, list[int]]]] = {}
        present = {"{name}", *(token for token, _ in self._tokens)}
        for first, (token, at) in enumerate(self._tokens):
            for phrase in () if self.denies(at) else phrases.get(token, ()):
                # Most phrases fail at once: a short one needs its last token, wherever that is.
                if len(phrase) < 4 and phrase[-1] not in present:
                    continue
                if hit := self._follow(phrase, first):
                    self.found.setdefault(phrase, []).append(hit)
            for place in marked(text[at], places) if token == "{path}" else ():
                # {feed} is a path or link of that kind.
                for kind in {f"{{{one}}}" for one in place.kinds()} & phrases.keys():
                    self.found.setdefault((kind,), []).append((1, [first]))

    def denies(self, position: int) -> bool:
        return any(position in span for span in self._denied)

    def _follow(self, phrase: Tokens, first: int) -> tuple[float, list[int]] | None:
        ahead = [token for token, _ in self._tokens[first : first + len(phrase) + _GAP]]
        chinese, span = not "".join(phrase).isascii(), [first]
        for index, token in enumerate(ahead[1:], first + 1):
            wanted = phrase[len(span)] if len(span) < len(phrase) else ""
            if token == wanted or (wanted == "{name}" and token.isascii()):
                span.append(index)
            elif chinese and token not in _INFIXES:
                break
        slips = sum(self._tokens[index][1] in self._typos for index in span)
        if len(span) < len(phrase):
            # In fewer than four characters, one that differs usually makes another word.
            if not chinese or sum(map(str.__eq__, phrase, ahead)) < max(len(phrase) - 1, 3):
                return None
            span, slips = [*range(first, first + min(len(phrase), len(ahead)))], 2
        return (0.8 if phrase == ("{path}",) else 1) - 0.1 * slips, span

    def holds(self, parts: Sequence[set[Tokens]]) -> tuple[float, list[int]] | None:
        """Return a keyword's worth and tokens, if each part is found in words of its own."""
        worth, span = 1.0, list[int]()
        for part in parts:
            hits = (hit for phrase in part & self.found.keys() for hit in self.found[phrase])
            if not (free := [hit for hit in hits if set(span).isdisjoint(hit[1])]):
                return None
            best = max(free)
            worth, span = worth * best[0], span + best[1]
        return worth, sorted(span)

    def where(self, phrases: Iterable[Tokens]) -> list[tuple[int, int]]:
        """Return the spans that hold these phrases, without their gaps, paths and identifiers."""
        spans: list[tuple[int, int]] = []
        for phrase, (_, indices) in ((one, hit) for one in phrases for hit in self.found[one]):
            own = (i for i, token in zip(indices, phrase, strict=False) if token[0] != "{")
            words = (re.compile(_TOKEN).match(self._text, self._tokens[i][1]) for i in own)
            for word in filter(None, words):
                if re.match(MARK, word[0]):
                    continue
                follows = spans and word.start() - spans[-1][1] in (0, 1)
                spans.append((spans.pop()[0] if follows else word.start(), word.end()))
        return spans

    def quote(self, span: Sequence[int]) -> str:
        """Return these tokens as they were written."""
        said = ""
        for index in span:
            word = re.compile(_TOKEN).match(self._text, self._tokens[index][1])
            said += (" " if index - 1 in span else " … ") + (word[0] if word else "")
        return re.sub(f"(?<=[{HAN}]) (?=[{HAN}])|{MARK}", "", said).strip(" …")


def _mend(word: str, spellings: Sequence[str]) -> str | None:
    """Return the known word that this is a slip for. A short word may only lose or swap letters."""
    from rapidfuzz import distance, process

    most, word = 1 if len(word) < 9 else 2, word.replace("iz", "is")
    near = process.extract(word, spellings, scorer=distance.OSA.distance, score_cutoff=most)
    if word in STOP_WORDS or any(stem(known) == stem(word) for known, _, _ in near):
        return None
    fits = (k for k, _, _ in near if k[0] == word[0] and (word[5:] or set(word) <= set(k)))
    return next(fits, None)
