"""What each repository says about a dataset, and whether that is what the job asks for."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gatework import Phrase

from .team_settings import Pipeline

_UNDECLARED = Phrase(
    "{file} must declare {name} in a form that matches {pattern}",
    "{file} 必须声明 {name}，且写法要匹配 {pattern}",
)
_WRONG_TYPE = Phrase(
    "{file} declares {name} as {type}, but it must be {allowed}.",
    "{file} 把 {name} 声明为 {type}，但它必须是 {allowed}。",
)
_UNASKED = Phrase(
    "{file} declares {name}, which was not asked for.", "{file} 声明了未被要求的 {name}。"
)
_WRONG_SOURCE = Phrase("{file} must name the source {source}.", "{file} 必须写明数据源 {source}。")


@dataclass(frozen=True)
class Job:
    """The dataset must end on `source`, with the columns it had `before`, and `column` if named.

    `before` has each repository's names and types, and `kinds` its commonest kind of file.
    """

    dataset: str
    source: str
    column: str
    type: str
    before: dict[str, dict[str, str]]
    kinds: dict[str, str]


def filled(template: str, dataset: str, source: str) -> str:
    return template.replace("{dataset}", dataset).replace("{source}", source)


def columns_in(text: str, pattern: str) -> dict[str, str]:
    return {found["name"]: found["type"] for found in re.finditer(pattern, text, re.MULTILINE)}


def source_in(text: str, pipeline: Pipeline) -> str:
    found = re.search(pipeline.datasets.source, text, re.MULTILINE)
    return found["source"] if found else ""


def declared(pipeline: Pipeline, texts: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Return each repository's columns, given the text of the file that declares them."""
    return {name: columns_in(texts[name], r.column) for name, r in pipeline.repositories.items()}


def disagreements(
    pipeline: Pipeline, job: Job, texts: Mapping[str, str], repository: str
) -> Iterator[Phrase]:
    """Say how `repository` departs from the job, or from the leading repository."""
    columns, leader = declared(pipeline, texts), pipeline.datasets.repository
    own, settings = columns[repository], pipeline.repositories[repository]
    file = filled(settings.declares, job.dataset, job.source)
    wanted = {name: [type] for name, type in job.before[repository].items()}
    if job.column:
        type = job.type or columns[leader].get(job.column, "")
        # Until the leader has chosen a known type, any known type will do.
        types = [type] if type in pipeline.types else pipeline.types
        wanted[job.column] = [one for t in types for one in pipeline.spellings(t, repository)]
    for name, allowed in wanted.items():
        if name not in own:
            yield _UNDECLARED.fill(file=file, name=name, pattern=settings.column)
        elif own[name] not in allowed:
            either = Phrase(" or ".join(allowed), " 或 ".join(allowed))
            yield _WRONG_TYPE.fill(file=file, name=name, type=own[name], allowed=either)
    for name in sorted(own.keys() - wanted.keys()):
        yield _UNASKED.fill(file=file, name=name)
    if repository == leader and source_in(texts[leader], pipeline) != job.source:
        yield _WRONG_SOURCE.fill(file=file, source=job.source)
