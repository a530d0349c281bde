"""The words of a request that nothing will act on, and whether they could change the result."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from gatework.router.clauses import (
    ACTION,
    HAN_RUN,
    JOINS,
    PLAIN_HAN,
    PLAIN_WORDS,
    POLITE,
    Span,
    blanked,
    clauses,
    overlap,
    without,
)
from gatework.router.grammar import stem
from gatework.router.paths_and_links import MARK
from gatework.text.language import HAN
from gatework.text.stopwords import STOP_WORDS

_WORD = rf"[^\W_{HAN}]+"
# How it should be done is a wish, however many example requests have the word.
_MANNER = (
    "short|shorter|long|longer|funny|casual|formal|catchy|simple|hashtags|emoji|again"
    "|nullable|optional|简短|幽默|正式|吸引"
)
_WISHES = frozenset(map(stem, _MANNER.split("|")))
_PLAIN = frozenset(map(stem, (*STOP_WORDS, *PLAIN_WORDS.split()))) - _WISHES
_MANY = r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten|twenty|fifty|hundred)"
_HAN_MANY = "(?:[0-9]+|[一二两三四五六七八九十百千]{2,}|[二两三四五六七八九十])"
_DENIES = (
    r"(?:^|\bbut )\s*(?:(?:don['’]?t|do not)(?! have| know)|not?(?! time| idea)|never|nothing)\b"
    r"|(?<![要用是需])不(?:要|用(?!了)|必|需要|许|准|能|含|包[含括]|[放提写带发])|^\s*别|无需"
)
_LANGUAGES = (
    r"\b(?:in|into|to|and) (?:french|german|spanish|japanese|korean|italian|portuguese|russian"
    r"|arabic|dutch|hindi|cantonese|traditional chinese|both \w+ and \w+)\b|\bbilingual"
    r"|\b(?:and|or) (?:in )?(?:english|chinese)\b|[用成和](?:[日韩法德俄][文语]|西班牙语|粤语|繁体)"
    r"|和[中英]文|双语|中英文"
)
_LATER = (
    r"\b(?:tomorrow|tonight|next (?:week|month|\w+day)|later today)\b(?!['’]s)"
    r"|\d ?[ap]m\b(?! [a-z])"
    r"|\bat \d\d?(?::\d\d|\s*$)|\bin \w+ (?:hours?|minutes)\b"
    r"|(?:^|\s\s)\s*(?:after|before|once|until)\b"
    rf"|(?:[明后][天早晚]|今晚|下周.|稍后|[上下]午{_HAN_MANY}点|(?:小时|分钟)后)(?![{HAN}]{{0,5}}的)"
    r"|^\s*等|[之以]后再?发"
)
# A limit, an amount, a unit, another language, a later time or an identifier.
_WEIGHTY = (
    rf"(?i){_DENIES}|{_LANGUAGES}|{_LATER}|(?a:\b[a-z][a-z0-9]*_\w+)"
    r"|\b(?:only|except|excluding|exclude|without|skip|ignore|omit|hide|remove|avoid|unless"
    r"|leave out|apart from|at (?:most|least)|defaults? (?:to|of|is|\d+))\b"
    rf"|(?<!these )(?<!those )\b(?:(?:under|within|max|top|first|last) )?{_MANY}[ -](?:\w+ )?"
    r"(?:words?|char(?:acter)?s"
    r"|sentences|lines|bullets|points|paragraphs|pages|chapters|items|stories|posts|tweets)\b"
    rf"|\b(?:first|last|top) (?:{_MANY}|half|chapter|section|page)\b"
    r"|\b(?:newest|oldest|latest|most recent) (?:files?|ones?|pdfs?) in\b|[里中下]最[新早旧]的"
    r"|\b(?:chapter|section|page|slide|item|part)s? \d+"
    r"|\bin (?:(?:milli)?seconds|ms|minutes|hours|days|cents|dollars|euros|usd|bytes|percent)\b"
    rf"|只(?![是有])|仅|除了|除外|跳过|忽略|去掉|隐藏|不超过|最多|至少|单位|默认"
    r"|第[0-9一二三四五六七八九十]+[章节页条部]"
    rf"|(?<![这那0-9]){_HAN_MANY} ?个?(?:字|[句点条页章行段](?!的))"
)
# "This long report" and 这篇论文 say what the material is.
_MATERIAL = (
    r"(?i)(?<!\babout )(?<!\bfor )(?<!\bto )(?<!\bwith )(?<!\blike )"
    r"\b(?:the|this|these|those|my|our|their|his|her|\w+['’]s)"
    r"(?: (?!(?:about|for|to|with|in|into|on|from|and|as|so|that|which|by|at|of)\b)[\w'’-]+){1,4}"
    rf"|[这那][两三几0-9]?[篇份个些本堆批][{HAN}]{{1,6}}|(?:[昨前]天|上周|上个?月)的"
)
_LEADS_IN = r"(?i)(?:\b(?:about|for|to|with|in|as|on|at|by|like|so|an?|the|my|our) |[给用]|关于)*$"
_TRAILS = r"(?i)(?:\s|\b(?:in|on|to|of|for|from|with|and|the|my|a)\b)*$"
_ASKS = (
    r"(?i)^\s*(?:wh(?:at|ich|o|en|ere|y)|how|is|are|was|were|do|does|did|has|have|will|any)\b"
    r"|\b(?:whether|if|focus\w*|especially|particularly|regarding|about|in terms of|attention)\b"
    r"|[吗没]\W*$|有没有|是不是|是否|什么|哪|多少|怎[么样]|重点|关注|方面|主要看|尤其|特别是"
)
_AND = r"(?:,? (?:and|&) | ?[、和与及] ?)"
_NAME = r"(?a:\b[a-z]\w*\b)"
_NAME_ENDS = r"(?! (?!(?:to|in|into|on|as|and|please|columns?|fields?|tables?)\b)[a-z])"
# All that stands around the values in "but don't post it on X" or 小红书就不发了.
_ONLY_DENIES = (
    r"(?i)\b(?:not?|don['’]?t|do|never|skip|except|instead of|rather than|but|and|n?or|an?|the|it"
    r"|on|for|to|from|post|publish|send|write|one)\b|不[要用是]?|别|除[了外]|[发写布到在成就先了但和或也]"
    rf"|[\s,，、]|{MARK}"
)


@dataclass(frozen=True)
class Leftover:
    span: Span
    weighty: bool = False


def vocabulary(declared: Iterable[str], requests: str) -> frozenset[str]:
    """Return the words in which a job is asked for: stems, and pairs of Chinese characters.

    A word that only one of its `requests` holds is likely that request's subject.
    """
    lines = Counter(word for line in requests.splitlines() for word in _pieces(line))
    usual = {word for word, count in lines.items() if count > 2}
    return frozenset((_pieces("\n".join(declared)) | usual) - _WISHES)


def _pieces(text: str) -> set[str]:
    pairs = re.findall(f"(?=([{HAN}]{{2}}))", text)
    return {*map(stem, re.findall("[a-z]+", text.lower())), *pairs}


def _pairs(text: str, known: Collection[str]) -> list[Span]:
    pairs = re.finditer(f"(?=([{HAN}]{{2}}))", text)
    return [one.span(1) for one in pairs if one[1] in known]


class Remainder:
    """What is left of a request. `named` is where its job's keywords are, and `words` its job's
    vocabulary. `jobs` are the words that name any job by themselves. If it `reads` files, words
    such as "this long report" only describe those.
    """

    def __init__(
        self,
        text: str,
        named: Sequence[Span],
        words: Collection[str],
        jobs: Collection[str],
        *,
        reads: bool,
    ) -> None:
        self._named, self._words, self._jobs, self._reads = list(named), words, jobs, reads
        self._said = without(POLITE, text)
        self.clauses = list(clauses(text))

    def other_jobs(self, taken: list[Span]) -> list[Span]:
        """Return the clauses after the job's own that open with a verb of another."""
        said, found = blanked(self._said, taken, ","), []
        for start, end in self.clauses:
            if not any(last <= start for _, last in self._named) or said[end - 1] in "?？":
                continue
            opening = re.compile(rf"{JOINS}(?:[把将给][^，,]{{1,12}}?)??(?P<verb>{ACTION})")
            if not (verb := opening.match(said, start, end)):
                continue
            is_own = any(a <= verb.start("verb") < b for a, b in self._named)
            is_own = is_own or (
                verb["verb"].isascii() and stem(verb["verb"].lower()) in self._words
            )
            holds_place = re.search(MARK, said[start:end])
            if not is_own and (holds_place or self._content(said[start:end], ())):
                found.append((start, end))
        return found

    def asks_nothing(self, clause: Span, taken: list[Span]) -> bool:
        rest = blanked(self._said, [*taken, *self._named])[slice(*clause)]
        return not (self._content(rest, self._words) or re.search(f"{_WEIGHTY}|{MARK}", rest))

    def is_polite(self, clause: Span) -> bool:
        return not re.search(rf"\w|{MARK}", self._said[slice(*clause)])

    def questions(self, taken: list[Span]) -> list[Span]:
        """Return the clauses that ask something more than the job does."""
        said, found = blanked(self._said, taken), []
        for clause in self.clauses:
            words = said[self._start(clause) : clause[1]]
            is_apart = clause != self.clauses[0] and not re.search(MARK, words)
            rest = blanked(said, self._named)[slice(*clause)]
            if re.search(_ASKS, words) and (is_apart or self._content(rest, ())):
                found.append((self._start(clause), clause[1]))
        return found

    def listed_with(self, value: Span, taken: list[Span]) -> list[Span]:
        """Return the other names of "tip, tax and fare", when an input has taken only one."""
        before, after = self._said[: value[0]], self._said[value[1] :]
        found = []
        if one := re.search(rf"(?i)((?:{_NAME}(?:, |、))*{_NAME}){_AND}$", before):
            found.append(one.span(1))
        more = rf"(?i)(?:, {_NAME})*(?:{_AND}(?:(?:to |the )*){_NAME})+{_NAME_ENDS}"
        if one := re.match(more, after):
            found.append((value[1], value[1] + one.end()))
        said = blanked(self._said, [*taken, *self._named])
        return [one for one in found if self._content(said[slice(*one)], ())]

    def denials_of(self, values: list[Span]) -> list[Span]:
        """Return the words, to the end of a clause, that do no more than deny these values."""
        said, found = blanked(self._said, values), []
        for start, end in self.clauses:
            denial = re.compile(r"(?i)\b(?:not|except|instead of|rather than)\b|不[要用]")
            inner = denial.search(said, start, end)
            for span in ((start, end), (inner.start() if inner else start, end)):
                is_bare = not without(_ONLY_DENIES, said[slice(*span)]).strip()
                if is_bare and any(overlap(span, one) for one in values):
                    found.append(span)
        return found

    def leftovers(self, taken: list[Span], other_jobs: list[Span]) -> Iterator[Leftover]:
        said = blanked(self._said, taken)
        for clause in self.clauses:
            if clause in other_jobs:
                is_weighty = re.search(f"(?i){_LANGUAGES}", said[slice(*clause)])
                yield Leftover((self._start(clause), clause[1]), bool(is_weighty))
            else:
                yield from self._in_clause(clause, said, taken)

    def _in_clause(self, clause: Span, said: str, taken: list[Span]) -> Iterator[Leftover]:
        start, end = self._start(clause), clause[1]
        words = said[start:end]
        named = [(a - start, b - start) for a, b in self._named if start <= a and b <= end]
        matches = re.finditer(_WEIGHTY, words)
        limits = [(one.end() - len(one[0].lstrip()), one.end()) for one in matches]
        limits = [one for one in limits if not any(a <= one[0] and one[1] <= b for a, b in named)]
        if limits and self._denies_a_job(words):
            return
        has_input = any(overlap(clause, one) for one in taken) or re.search(MARK, words)
        is_job = has_input or clause == self.clauses[0] or (named and not limits)
        rest = blanked(words, [*named, *_pairs(words, self._words)])
        if is_job and self._reads:
            rest = blanked(rest, [one.span() for one in re.finditer(_MATERIAL, words)])
        found = [*limits, *self._content(rest, self._words)]
        if found and not (has_input or (named and is_job)):
            yield Leftover((start, end), bool(limits))
            return
        # What an input has taken parts the clause, as the job's name does outside a limit.
        kept = blanked(self._said, taken, "\0")[start:end]
        first_limit = min(limits)[0] if limits else len(kept)
        kept = blanked(kept, [one for one in named if one[1] <= first_limit], "\0")
        for part in re.finditer(rf"[^\0{MARK[1:-1]}]+", kept):
            if here := [one for one in found if overlap(one, part.span())]:
                first = max(part.start(), min(here)[0])
                lead = re.search(_LEADS_IN, kept[part.start() : first])
                first -= len(lead[0]) if lead else 0
                last = max(b for _, b in here)
                is_weighty = any(one in limits for one in here)
                if is_weighty or words[first:last].isascii():
                    trail = re.search(_TRAILS, kept[last : part.end()])
                    last += trail.start() if trail else 0
                yield Leftover((start + first, start + last), is_weighty)

    def _start(self, clause: Span) -> int:
        joins = re.compile(JOINS).match(self._said, *clause)
        return joins.end() if joins else clause[0]

    def _denies_a_job(self, words: str) -> bool:
        """As "don't compare them" does, which choosing another job has heeded."""
        rest = without(f"(?i){_DENIES}", words)
        left = [stem(rest[a:b].lower()) for a, b in self._content(rest, ())]
        return rest != words and bool(left) and all(word in self._jobs for word in left)

    def _content(self, text: str, known: Collection[str]) -> list[Span]:
        """Return where the words are that are neither plain nor `known`."""
        words = ((one.span(), stem(one[0].lower())) for one in re.finditer(_WORD, text))
        found = [span for span, word in words if word not in _PLAIN and word not in known]
        if not text.isascii():
            plain = [one.span() for one in re.finditer(PLAIN_HAN, text)]
            rest = blanked(text, [*_pairs(text, known), *plain])
            # One character by itself is mostly the end of a known word.
            runs = [one.span() for one in re.finditer(HAN_RUN, rest)]
            found += runs if sum(b - a for a, b in runs) > 1 else []
        return found
