"""What a request says to the workflow that was chosen: each word is used, or is listed."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from gatework.flow import Workflow
from gatework.router.clauses import JOINS, Span, blanked, overlap
from gatework.router.fill_inputs import Found, captured, fill, valued
from gatework.router.grammar import Wording
from gatework.router.leftovers import Leftover, Remainder
from gatework.router.one_off_times import Moment, find_time, stated_time
from gatework.router.output_language import ANSWERS, find_language
from gatework.router.paths_and_links import MARK, QUOTED, Disk, Place, marked, unmarked, unquoted
from gatework.router.plain_questions import question_inputs
from gatework.types import Json, Language, Phrase

_SUBJECT_OR_TIME = Phrase("it may be part of what you want to say", "它也可能是你要说的内容")
_UNCLEAR = Phrase("“{words}” gives no time to go by: {why}.", "无法按“{words}”确定时间：{why}。")
# Where a time can be given, "at Christmas" or "on Tumblr" must not just go by.
_WHEN_OR_WHERE = (
    r"^(?i:on|at|by|next|first|when|after|before|during|over|around)\b"
    r"|^(?:(?:for|to|an?) )?[A-Z]\w+$"
    r"|^an? [A-Z]|[前后时节旦]再?发?$|时候|[月年]底|(?<!转)发$"
)
_FROM_TO = rf"(?i)(?:\bfrom|从) ?{MARK} ?(?:to|到) ?{MARK}"
_EDGES = " ,，、.。;；:：!！"


@dataclass(frozen=True)
class UnclearTime:
    input: str
    words: str
    why: Phrase

    def cause(self) -> Phrase:
        return _UNCLEAR.fill(words=self.words, why=self.why)


@dataclass(frozen=True)
class Reading:
    """`unused` is what nothing will act on. Of that, `weighty` could change what lands, and
    `stray` are the files and KEY=VALUE pairs that fit no input.
    """

    inputs: dict[str, Json] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    weighty: list[str] = field(default_factory=list)
    stray: list[Place] = field(default_factory=list)
    language: Language | None = None
    unclear_time: UnclearTime | None = None


class Reader:
    """Reads one request, once. `text` has a mark for each of the `places`.

    First come the words that mean one thing wherever they stand, such as a time. Patterns see
    commas in their place. One that runs across them takes them as part of its text after all.
    """

    def __init__(
        self,
        workflow: Workflow,
        text: str,
        places: list[Place],
        wording: Wording,
        remainder: Remainder,
        now: datetime,
    ) -> None:
        self._workflow, self._triggers = workflow, workflow.triggers
        self._text, self._places, self._now = text, places, now
        self._denies, self._remainder = wording.denies, remainder
        self._language: Language | None = None
        self._moment: Moment | None = None
        self._stated_time = next(
            (p for p in reversed(places) if p.key and p.key == self._triggers.time), None
        )
        self._unclear: UnclearTime | None = None
        # By kind: "language", "time", "unsupported", "value" or "job", which is another one.
        self._set_apart: list[tuple[str, Found]] = []

    def read(self, disk: Disk) -> Reading:
        self._set_words_apart()
        if self._triggers.question:
            return self._read_question(disk)
        groups = self._groups()
        taken = [
            *self._spans("language", "time", "value", "unsupported"),
            *(g.span for g in groups),
        ]
        texts = self._values() | {one.input: one.value for one in groups}
        if (focus := self._triggers.focus) and focus not in texts:
            asked = self._remainder.questions([*taken, *self._spans("job")])
            if asked:
                words = blanked(self._text, self._spans("language"))
                texts[focus] = " ".join(words[slice(*one)].strip(_EDGES) for one in asked)
                taken += asked
        places = self._for_this_job()
        is_ordered = bool(re.search(_FROM_TO, self._text))
        inputs, stray = fill(self._workflow, texts, self._places, places, is_ordered=is_ordered)
        # A plain name, such as that of a folder here, is a word until an input takes it.
        for place in (one for one in places if one.bare and _holds(inputs, one.value)):
            taken += [one.span() for one in re.finditer(re.escape(place.written), self._text)]
        inputs = self._with_time(inputs)
        further = self._further_names(groups, taken)
        taken += [*further, *self._heeded_denials()]
        left = [*self._remainder.leftovers(taken, self._spans("job"))]
        left += [Leftover(span, weighty=True) for span in further]
        return self._reading(inputs, left, stray)

    def _further_names(self, groups: list[Found], taken: list[Span]) -> list[Span]:
        """An input that takes one name leaves the rest of a list, however common its words."""
        found = []
        for group in (one for one in groups if re.fullmatch(r"\w+", one.value, re.ASCII)):
            start = self._text.rindex(group.value, *group.span)
            found += self._remainder.listed_with((start, start + len(group.value)), taken)
        return found

    def _heeded_denials(self) -> list[Span]:
        """In "for LinkedIn, not X", the list that was given has already left X out."""
        given = self._values().keys() & self._triggers.lists
        if not given:
            return []
        every = valued(self._triggers, self._text, lambda _: False, self._now.date())
        spans = [one.span for one in every if one.input in given]
        for pattern in self._triggers.unsupported:
            matches = re.finditer(pattern.replace("{path}", MARK), self._text, re.IGNORECASE)
            spans += [one.span() for one in matches]
        denied = [one for one in spans if any(map(self._denies, range(*one)))]
        return self._remainder.denials_of(denied)

    def _set_words_apart(self) -> None:
        triggers, text = self._triggers, self._text
        # What is quoted is the user's text, and orders nothing.
        quotes = [one.span() for one in re.finditer(QUOTED, text, re.IGNORECASE)]
        text = blanked(text, quotes, "_")
        if (asked := find_language(text)) and not self._denies(asked[1][0]):
            self._language = asked[0]
            self._set_apart.append(("language", Found("", "", asked[1])))
        for pattern in triggers.unsupported:
            for match in re.finditer(pattern.replace("{path}", MARK), text, re.IGNORECASE):
                if match[0] and not self._denies(match.start()):
                    self._set_apart.append(("unsupported", Found("", "", match.span())))
        text = blanked(text, self._spans("language", "unsupported"), ",")
        for one in valued(triggers, text, self._denies, self._now.date()):
            self._set_apart.append(("value", one))
        for clause in self._remainder.other_jobs(self._spans("language", "value")):
            self._set_apart = [one for one in self._set_apart if not overlap(one[1].span, clause)]
            self._set_apart.append(("job", Found("", "", clause)))
        if triggers.time and not self._stated_time:
            self._moment = find_time(blanked(text, self._spans("value", "job"), "_"), self._now)
            for span in self._moment.spans if self._moment else ():
                self._set_apart.append(("time", Found("", "", span)))

    def _spans(self, *kinds: str) -> list[Span]:
        return [found.span for kind, found in self._set_apart if kind in kinds]

    def _groups(self) -> list[Found]:
        hidden = blanked(self._text, [found.span for _, found in self._set_apart], ",")
        groups = []
        for name, match in captured(self._triggers, hidden, self._denies):
            start, end = match.span(name)
            last = self._end_of_text(start, end)
            if value := unquoted(self._text[start:last].strip(_EDGES.replace("!！", ""))):
                self._give_back((start, last))
                groups.append(
                    Found(name, value, (match.start(), match.end() if last == end else last))
                )
        return groups

    def _end_of_text(self, start: int, end: int) -> int:
        """Leave out last clauses such as ", tomorrow at 9am" and ", thanks"."""
        orders = self._spans("language", "time", "value", "unsupported")
        for clause in reversed(self._remainder.clauses):
            if not start < clause[0] < end:
                continue
            is_order = any(overlap(clause, one) for one in orders)
            if not (
                self._remainder.is_polite(clause)
                or (is_order and self._remainder.asks_nothing(clause, orders))
            ):
                break
            end = clause[0]
        return end

    def _give_back(self, span: Span) -> None:
        """Words inside a text are that text's. At its very end, they may be orders as well."""
        inside = [one for one in self._set_apart if overlap(one[1].span, span)]
        self._set_apart = [one for one in self._set_apart if one not in inside]
        for kind, found in inside:
            is_last = not re.search(r"\w\w", self._text[found.span[1] : span[1]])
            if kind == "value" and is_last and found.input not in self._values():
                self._set_apart.append((kind, found))
            elif kind == "time" and self._moment:
                words = self._written(found.span)
                if (
                    is_last
                    and (self._moment.at or self._moment.problem)
                    and not self._spans("time")
                ):
                    self._unclear = UnclearTime(self._triggers.time, words, _SUBJECT_OR_TIME)
                self._moment = self._time_at(self._spans("time"))

    def _time_at(self, spans: list[Span]) -> Moment | None:
        only = (c if any(a <= at < b for a, b in spans) else "_" for at, c in enumerate(self._text))
        return find_time("".join(only).replace("_", ";"), self._now)

    def _values(self) -> dict[str, str]:
        values: dict[str, list[str]] = {}
        for _, found in sorted(self._set_apart, key=lambda one: one[1].span):
            if found.input:
                values.setdefault(found.input, []).append(found.value)
        return {name: ",".join(dict.fromkeys(all_)) for name, all_ in values.items()}

    def _for_this_job(self) -> list[Place]:
        others = [
            p for one in self._spans("job") for p in marked(self._text[slice(*one)], self._places)
        ]
        return [one for one in self._places if one.key or not any(one is p for p in others)]

    def _with_time(self, inputs: dict[str, Json]) -> dict[str, Json]:
        name, moment = self._triggers.time, self._moment
        words = " … ".join(map(self._written, moment.spans)) if moment else ""
        if self._stated_time:
            words = self._stated_time.value
            moment = stated_time(words, self._now)
        if moment is None:
            return inputs
        inputs = {key: value for key, value in inputs.items() if key != name}
        if moment.problem:
            self._unclear = UnclearTime(name, words, moment.problem)
        return inputs | ({name: moment.at.isoformat()} if moment.at else {})

    def _read_question(self, disk: Disk) -> Reading:
        """All is the question, but for clauses that say how to answer it or what to do next."""
        orders, cut = self._spans("language", "value"), self._spans("job")
        cut += [one for one in self._spans("language") if re.search(ANSWERS, self._written(one))]
        for clause in self._remainder.clauses:
            is_order = any(overlap(clause, one) for one in orders)
            if is_order and self._remainder.asks_nothing(clause, orders):
                cut.append(clause)
        kept = (one for one in self._set_apart if any(overlap(one[1].span, span) for span in cut))
        self._set_apart = list(kept)
        text = blanked(self._text, cut).strip(_EDGES) if cut else self._text
        inputs, stray = question_inputs(
            self._workflow.inputs, self._triggers.question, text, self._places, disk
        )
        jobs = self._spans("job")
        left = self._remainder.leftovers([(0, len(self._text))], jobs)
        return self._reading(self._values() | inputs, list(left), stray)

    def _written(self, span: Span) -> str:
        words = re.sub(f"{JOINS}$", "", self._text[slice(*span)].strip(_EDGES))
        return unmarked(words, self._places).strip(_EDGES)

    def _reading(
        self, inputs: dict[str, Json], left: list[Leftover], stray: list[Place]
    ) -> Reading:
        left += [Leftover(span, weighty=True) for span in self._spans("unsupported")]
        if self._triggers.time:
            left = [
                replace(one, weighty=one.weighty or self._may_be_when(one.span)) for one in left
            ]
        if self._stated_time:
            # It has settled whatever else was said of the time.
            left = [one for one in left if not self._is_only_time(one.span)]
        said = {self._written(one.span): one.weighty for one in sorted(left, key=lambda o: o.span)}
        said = {words: weighty and self._triggers.lands for words, weighty in said.items() if words}
        # Whatever the job, a file that is left out changes its result.
        said |= {place.written: True for place in stray}
        unused = [*said, *([self._unclear.words] if self._unclear else [])]
        language = self._language if self._spans("language") else None
        weighty = [words for words in said if said[words]]
        stray = [place for place in stray if not place.excluded]
        return Reading(inputs, unused, weighty, stray, language, self._unclear)

    def _may_be_when(self, span: Span) -> bool:
        words = self._text[slice(*span)].strip()
        if any(overlap(span, one) for one in self._spans("job")):
            return find_time(words, self._now) is not None
        is_sent_to = self._text[: span[0]].rstrip().endswith(("发", "发到", "发在", "发布到"))
        return is_sent_to or bool(re.search(_WHEN_OR_WHERE, words))

    def _is_only_time(self, span: Span) -> bool:
        words = self._text[slice(*span)]
        moment = find_time(words, self._now)
        spans = [(span[0] + a, span[0] + b) for a, b in moment.spans] if moment else []
        return bool(spans) and self._remainder.asks_nothing(span, spans)


def _holds(inputs: dict[str, Json], value: str) -> bool:
    return any(value == one or (isinstance(one, list) and value in one) for one in inputs.values())
