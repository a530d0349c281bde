"""Weighs what speaks for each workflow, and chooses one only if it is clearly ahead."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from gatework.flow import Workflow
from gatework.router.clauses import blanked, clauses
from gatework.router.grammar import Tokens, Wording, tokens
from gatework.router.leftovers import Remainder, vocabulary
from gatework.router.naive_bayes import Counts
from gatework.router.one_off_times import find_time
from gatework.router.paths_and_links import Disk, Place, find_places, unmarked
from gatework.router.plain_questions import (
    is_plain_question,
    points_at_material,
    without_names,
)
from gatework.router.read_request import Reader, Reading
from gatework.router.schedules import Schedule, find_schedule
from gatework.types import Json, Phrase

# A plain keyword is worth 1. The best score must be `_ENOUGH`, and `_AHEAD` of the next.
_ENOUGH, _AHEAD, _HEARD = 0.9, 0.5, 0.5
_PART, _FURTHER, _LIKENESS, _FILES, _STRANGE, _UNTAUGHT = 0.5, 0.25, 0.8, 0.2, 0.35, 1.5
_DESPITE_A_QUESTION = 1.5
# An input of this name describes another job, so a schedule inside it is that job's.
_GOAL = "goal"
_THEN = r"(?i) ?(?:and\b|then\b|然后|接着|顺便|并|再)"
_QUESTION = Phrase("it is a question", "这是一个问题")
_WATCHES = Phrase("it is the job for a watched place", "监视一个位置时默认做这件事")
_KEYWORD = Phrase("the words “{it}”", "关键词“{it}”")
_ALIKE = Phrase("resembles its example requests", "与它的示例请求相似")
_NAMES = Phrase("names a file or link of the kind {it}", "提到了 {it} 类的文件或链接")
_SHAPE = Phrase("names as many files as it takes", "文件个数相符")

_Evidence = tuple[float, Phrase]
_Kinds = list[set[str]]


@dataclass(frozen=True)
class Candidate:
    workflow: str
    score: float
    reasons: tuple[Phrase, ...]


@dataclass(frozen=True)
class Decision:
    """`workflow` is None if nothing fits or several are `close`.

    With a `schedule`, the work is not to be done now, and a watched place is not among `inputs`.
    """

    workflow: str | None
    candidates: list[Candidate]
    close: bool
    reading: Reading = field(default_factory=Reading)
    schedule: Schedule | None = None

    @property
    def inputs(self) -> dict[str, Json]:
        return self.reading.inputs

    @property
    def unused(self) -> list[str]:
        return self.reading.unused


class Router:
    """`requests` holds example requests by workflow, and under "" those that are for none."""

    def __init__(self, workflows: Mapping[str, Workflow], requests: Mapping[str, str]) -> None:
        self.workflows = {name: one for name, one in workflows.items() if not one.internal}
        self._keywords: dict[str, list[list[set[Tokens]]]] = {}
        self._phrases: dict[str, set[Tokens]] = defaultdict(set)
        self._owners: dict[Tokens, set[str]] = defaultdict(set)
        self._taught, texts, spellings = set(requests), {"": requests.get("", "")}, set()
        for name, one in self.workflows.items():
            self._keywords[name] = [_parts(keyword) for keyword in one.triggers.keywords]
            for phrase in (p for parts in self._keywords[name] for part in parts for p in part):
                self._phrases[phrase[0]].add(phrase)
                self._owners[phrase].add(name)
            words = {w.strip() for k in one.triggers.keywords for w in re.split("[|+]", k)}
            examples = (find_places(example, Disk())[0] for example in one.triggers.examples)
            said = re.sub(r"\{\w+}", "", "\n".join((*words, *examples)))
            spellings |= set(re.findall("[a-z]+", said.lower()))
            if said or name in requests:
                texts[name] = "\n".join((said, one.description, requests.get(name, "")))
        self._spellings, self._counts = sorted(spellings), Counts(texts)
        self._requests = requests
        self._vocabularies: dict[str, frozenset[str]] = {}
        alone = (parts[0] for every in self._keywords.values() for parts in every if not parts[1:])
        self._job_words = {"".join(phrase) for part in alone for phrase in part}

    def route(
        self, request: str, disk: Disk, chosen: str | None = None, now: datetime | None = None
    ) -> Decision:
        """Decide, or with `chosen` only fill in that workflow's inputs.

        A time in words counts from `now`, and is read in its zone.
        """
        now = now or datetime.now().astimezone()
        whole = self._decide(request, disk, chosen, now)
        if (schedule := find_schedule(request, disk)) is None:
            return whole
        goal = whole.inputs.get(_GOAL)
        if isinstance(goal, str) and not find_schedule(request.replace(goal, "…"), disk):
            return whole
        name = whole.workflow
        is_question = self.workflows[name].triggers.question if name else is_plain_question(request)
        if is_question and not schedule.ordered:
            # "What should I eat every morning?" is asked once.
            return whole
        return replace(self._scheduled(schedule, whole, disk, chosen, now), schedule=schedule)

    def _scheduled(
        self, schedule: Schedule, whole: Decision, disk: Disk, chosen: str | None, now: datetime
    ) -> Decision:
        alone = self._decide(schedule.job, disk, chosen, now)
        if chosen or (schedule.watch and alone.workflow and not schedule.empty):
            return alone
        watchers = [name for name, one in self.workflows.items() if one.triggers.watch]
        if not schedule.watch:
            # The time may speak too: "a digest every morning" is one to make, not one to score.
            choice = max(
                alone, whole, key=lambda one: one.candidates[0].score if one.workflow else 0
            )
        elif schedule.empty and watchers:
            ranked = [Candidate(name, _ENOUGH, (_WATCHES,)) for name in watchers]
            choice = Decision(None if ranked[1:] else watchers[0], ranked, bool(ranked[1:]))
        else:
            # The place speaks for the workflows that read files, though it fills no input here.
            choice = self._decide(f'"./{schedule.watch.value}" {schedule.job}', disk, None, now)
        if choice.workflow is None:
            return choice
        filled = self._decide(schedule.job, disk, choice.workflow, now)
        return replace(choice, reading=filled.reading)

    def _decide(self, request: str, disk: Disk, chosen: str | None, now: datetime) -> Decision:
        text, places = find_places(request, disk)
        wording = Wording(text, self._spellings, self._phrases, places)
        files = [place.kinds() for place in places if not place.bare and not place.destination]
        named = {name for phrase in wording.found for name in self._owners[phrase]}
        keyed = {name: _by_keyword(self._keywords[name], wording) for name in named}
        likeness = self._counts.likeness(wording.asked)
        unrelated, weighed = max(0, likeness.pop("")), []
        for name, alike in likeness.items():
            if name in named or alike > unrelated:
                worth = _LIKENESS * (alike - unrelated * (name in self._taught))
                weighed.append(self._weigh(name, keyed.get(name, []), worth, files, bool(places)))
        ranked = sorted((c for c in weighed if c.score >= _HEARD), key=lambda c: -c.score)[:5]
        fits = bool(ranked) and ranked[0].score >= _ENOUGH
        # A rival is close by its score, or because the keywords speak more for it than the leader.
        said = [sum(worth for worth, _ in keyed.get(c.workflow, ())) for c in ranked]
        near = bool(ranked[1:]) and ranked[0].score - ranked[1].score < _AHEAD
        close = fits and (near or max(said[1:], default=0) > said[0] + _PART)
        if not chosen and (taker := self._taker(without_names(text, places, disk), disk, ranked)):
            ranked, close = taker
            fits = True
        if not chosen and (first := self._by_part(text, places, disk, now, fits and not close)):
            ranked = [first, *(one for one in ranked if one.workflow != first.workflow)]
            fits, close = True, False
        if (chosen := chosen or (ranked[0].workflow if fits and not close else None)) is None:
            return Decision(None, ranked, close)
        own = wording.where(phrase for phrase in wording.found if chosen in self._owners[phrase])
        reads = bool(files or self._takes(chosen))
        remainder = Remainder(text, own, self._vocabulary(chosen), self._job_words, reads=reads)
        reader = Reader(self.workflows[chosen], text, places, wording, remainder, now)
        return Decision(chosen, ranked, close, reader.read(disk))

    def _by_part(
        self, text: str, places: list[Place], disk: Disk, now: datetime, is_clear: bool
    ) -> Candidate | None:
        """Choose by the first of two jobs in a row, or, if need be, without the words for when."""
        later = (start for start, _ in [*clauses(text)][1:] if re.match(_THEN, text[start:]))
        if end := next(later, None):
            part = text[:end]
        elif not is_clear and (moment := find_time(text, now)):
            part = blanked(text, moment.spans)
        else:
            return None
        decision = self._decide(unmarked(part, places), disk, None, now)
        name = decision.workflow
        # A part may pass for a question to look up, though the whole is none.
        return (
            decision.candidates[0] if name and not self.workflows[name].triggers.question else None
        )

    def _vocabulary(self, name: str) -> frozenset[str]:
        if name not in self._vocabularies:
            one = self.workflows[name]
            declared = (name, one.description, *one.triggers.examples)
            self._vocabularies[name] = vocabulary(declared, self._requests.get(name, ""))
        return self._vocabularies[name]

    def _taker(
        self, said: tuple[str, list[Place]], disk: Disk, ranked: list[Candidate]
    ) -> tuple[list[Candidate], bool] | None:
        """Put first the workflow that takes a plain question, and say if another is close."""
        text, places = said
        takers = [name for name, one in self.workflows.items() if one.triggers.question]
        if not (takers and is_plain_question(text) and (places or disk.has_library())):
            return None
        own = next((one for one in ranked if one.workflow in takers), Candidate(takers[0], 0, ()))
        rivals = [one for one in ranked if one is not own]
        # A job's words may well be in a question about something else.
        is_close = bool(rivals) and rivals[0].score >= max(_DESPITE_A_QUESTION, own.score)
        if (rivals and points_at_material(text)) or (
            is_close and not self._takes(rivals[0].workflow)
        ):
            return None
        asked = Candidate(own.workflow, max(own.score, _ENOUGH), (*own.reasons, _QUESTION))
        return [asked, *rivals], is_close

    def _takes(self, name: str) -> list[str]:
        inputs = self.workflows[name].inputs.values()
        return [one.type for one in inputs if one.required and "path" in one.type]

    def _weigh(
        self, name: str, evidence: list[_Evidence], alike: float, files: _Kinds, placed: bool
    ) -> Candidate:
        workflow = self.workflows[name]
        takes = self._takes(name)
        scale = 1 if name in self._taught else _UNTAUGHT
        if takes and not placed and evidence and evidence[0][0] <= 1:
            # It works on files and none is named: the request may be about something else.
            scale *= _STRANGE
        if set(workflow.triggers.kinds) == {"folder"} and any("document" in one for one in files):
            # It reads no document, so one that is named is for another job.
            scale *= _STRANGE
        evidence = [*((worth * scale, why) for worth, why in evidence), (alike, _ALIKE)]
        evidence += _by_files(workflow.triggers.kinds, takes, files)
        score = sum(worth for worth, _ in evidence)
        return Candidate(name, round(score, 2), tuple(why for worth, why in evidence if worth > 0))


def _parts(keyword: str) -> list[set[Tokens]]:
    """`a|b + c d` has two parts: one of the words a and b, and the phrase "c d"."""
    return [
        {phrase for one in part.split("|") if (phrase := tuple(token for token, _ in tokens(one)))}
        for part in keyword.split(" + ")
    ]


def _by_keyword(keywords: list[list[set[Tokens]]], wording: Wording) -> list[_Evidence]:
    """Return the best keyword, and up to two more that bring new words."""
    held = ((hit, len(parts)) for parts in keywords if (hit := wording.holds(parts)))
    hits = sorted(((worth + _PART * (n - 1), span) for (worth, span), n in held), reverse=True)
    evidence: list[_Evidence] = []
    used: set[int] = set()
    for worth, span in hits:
        if len(evidence) < 3 and not used.issuperset(span):
            reason = _KEYWORD.fill(it=wording.quote(span))
            evidence.append((worth * (_FURTHER if evidence else 1), reason))
            used.update(span)
    return evidence


def _by_files(kinds: Sequence[str], takes: Sequence[str], files: _Kinds) -> Iterator[_Evidence]:
    if files and kinds:
        shared = sorted(set(kinds) & set().union(*files))
        yield (_FILES, _NAMES.fill(it=shared[0])) if shared else (-_FILES, _NAMES)
    if len(takes) == len(files) > 1:
        yield _FILES, _SHAPE
    elif set(takes) == {"path"} and len(files) > len(takes) > 1:
        yield -_FILES, _SHAPE
